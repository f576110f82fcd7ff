//! Running the program, as if the command were not in between.

use std::io::{self, ErrorKind};
use std::mem::zeroed;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::ptr::null_mut;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

use super::Failure;

/// How long a report may lie unread.
const INTERVAL: libc::timespec = libc::timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};

/// Runs a program to its end, calling `look` now and then and afterwards. Gives its status as a shell would.
pub fn supervise(mut command: Command, mut look: impl FnMut()) -> Result<u8, Failure> {
    // SAFETY: these only change sets that are ours, and the signals of this process, which has one thread.
    let (watched, before) = unsafe {
        let (mut watched, mut before) = (zeroed(), zeroed());
        for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2] {
            libc::sigaddset(&raw mut watched, signal);
        }
        libc::sigprocmask(libc::SIG_BLOCK, &raw const watched, &raw mut before);
        (watched, before)
    };
    // SAFETY: both calls may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::sigprocmask(libc::SIG_SETMASK, &raw const before, null_mut());
            libc::prctl(libc::PR_SET_PDEATHSIG, SIGKILL);
            Ok(())
        })
    };
    let action = format!("run `{}`", command.get_program().display());
    let mut child = command.spawn().map_err(|cause: io::Error| Failure {
        status: if cause.kind() == ErrorKind::NotFound {
            127
        } else {
            126
        },
        ..Failure::of(&action, cause)
    })?;
    loop {
        let ended = child
            .try_wait()
            .map_err(|cause| Failure::of(&action, cause))?;
        look();
        if let Some(status) = ended {
            return Ok(status
                .code()
                .or(status.signal().map(|it| 128 + it))
                .unwrap_or(1) as u8);
        }
        // SAFETY: the child has not been waited for, so its id is still its own.
        unsafe {
            let mut info: libc::siginfo_t = zeroed();
            let signal = libc::sigtimedwait(&raw const watched, &raw mut info, &INTERVAL);
            // A terminal has sent its signal to the program too.
            if signal > 0 && signal != SIGCHLD && info.si_code != libc::SI_KERNEL {
                libc::kill(child.id() as libc::pid_t, signal);
            }
        }
    }
}
