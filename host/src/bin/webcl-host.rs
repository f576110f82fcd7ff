//! The child process, for an embedder that cannot be its own: Node.js, or a test.

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    webcl_host::run_if_child();
    eprintln!("webcl-host is started by a program that isolates WebCL; see docs/isolation.md");
    std::process::ExitCode::from(2)
}
