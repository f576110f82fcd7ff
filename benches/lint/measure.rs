//! CPU time and memory, of this process and of others.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

pub const MIB: f64 = (1 << 20) as f64;

/// Seconds of CPU time that `work` takes, on all threads: libclang parses on one of its own.
pub fn cpu_time(work: impl FnOnce()) -> f64 {
    let now = || {
        let mut time = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        // SAFETY: the pointer is to a live `timespec`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
    };
    let start = now();
    work();
    now() - start
}

pub struct Usage {
    /// User and system time, from the start of the process to its end.
    pub seconds: f64,
    /// The peak resident size. Linux counts this process's own towards it, if that is larger.
    pub bytes: f64,
    /// `None` if a signal ended it.
    pub status: Option<i32>,
}

/// Runs a command without its output.
pub fn process(command: &mut Command) -> Result<Usage, String> {
    let child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let id = child
        .map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?
        .id();
    let mut status = 0;
    // SAFETY: `rusage` is all integers, the pointers are to live values, and nothing else waits for
    // this child.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id as i32, &mut status, 0, &mut usage), usage)
    };
    if waited < 0 {
        return Err(std::io::Error::last_os_error().to_string());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    Ok(Usage {
        seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        bytes: usage.ru_maxrss as f64 * 1024.0,
        status: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
    })
}

/// Has the system end a command that takes far too much time or memory.
pub fn confine(command: &mut Command, seconds: u64, bytes: u64) -> &mut Command {
    let limit = move || {
        for (resource, most) in [
            (libc::RLIMIT_CPU, seconds),
            (libc::RLIMIT_AS, bytes),
            (libc::RLIMIT_CORE, 0),
        ] {
            let limit = libc::rlimit {
                rlim_cur: most,
                rlim_max: most,
            };
            // SAFETY: the pointer is to a live `rlimit`.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        Ok(())
    };
    // SAFETY: the closure makes only system calls, which is safe between `fork` and `exec`.
    unsafe { command.pre_exec(limit) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Lint,
    AllWarnings,
    Rewrite,
}

/// The library's part of `webcl-validate FILE`, or of the same with `-Wall` or `--emit source`.
/// Gives whether the program is accepted.
pub fn check(bytes: &[u8], work: Work) -> bool {
    let source = webcl_validator::Source::from_bytes("program.cl", bytes);
    let language = webcl_validator::Options::new().all_warnings(work == Work::AllWarnings);
    let (options, warnings) = Default::default();
    if work == Work::Rewrite {
        let compiled = webcl_rewriter::compile(&source, &language, &options, warnings);
        return std::hint::black_box(compiled).rewritten.is_some();
    }
    let diagnostics = webcl_rewriter::check(&source, &language, &options, warnings);
    !diagnostics
        .iter()
        .any(webcl_validator::Diagnostic::is_error)
}
