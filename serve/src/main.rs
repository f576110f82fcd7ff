//! `webcl-serve`: serves a folder on loopback, and gives its pages WebCL.
#![forbid(unsafe_code)]

#[cfg(target_os = "linux")]
mod server;

#[cfg(not(target_os = "linux"))]
mod server {
    pub fn run() -> Result<(), String> {
        Err("each page gets a confined process, and that needs Linux".into())
    }
}

fn main() -> std::process::ExitCode {
    let Err(problem) = server::run() else {
        return std::process::ExitCode::SUCCESS;
    };
    eprintln!("webcl-serve: {problem}");
    2.into()
}
