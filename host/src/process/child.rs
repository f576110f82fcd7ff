//! Starts the warden, and ends it.

use std::fs::Permissions;
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tempfile::TempDir;

use super::window::Window;
use super::{CAN_BE_CHILD, Isolation, WARDEN, confine, folder};
use crate::lock;
use crate::protocol::{Failure, Options, decode, encode};

/// How long the warden has to end the worker, which may be stuck in a driver of the kernel's.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Child {
    pub(super) id: u32,
    pub(super) calls: UnixStream,
    pub(super) news: UnixStream,
    /// When this closes, however that comes about, the warden cleans up and writes its verdict.
    lifeline: UnixStream,
    warden: Mutex<Option<(process::Child, TempDir)>>,
}

impl Child {
    pub(super) fn start(options: Options, isolation: &Isolation) -> io::Result<(Self, Window)> {
        let orders = isolation.orders(options)?;
        let (calls, their_calls) = UnixStream::pair()?;
        let (news, their_news) = UnixStream::pair()?;
        let (lifeline, their_lifeline) = UnixStream::pair()?;
        lifeline.set_read_timeout(Some(PATIENCE))?;
        let window = Window::offer(orders.memory, &calls, their_news.as_fd())?;

        let program = match &isolation.program {
            Some(program) => std::path::absolute(program)?,
            None if CAN_BE_CHILD.load(Ordering::Relaxed) => "/proc/self/exe".into(),
            None => return Err(io::Error::other("`main` must call `run_if_child` first")),
        };
        let folder = tempfile::Builder::new()
            .prefix("webcl-host-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .map_err(|cause| io::Error::other(format!("no folder in TMPDIR: {cause}")))?;
        let warden = Command::new(&program)
            .arg0("webcl-host")
            .args([WARDEN, &encode(&orders)])
            .current_dir(folder.path())
            .env_clear()
            .envs(confine::environment(folder.path()))
            .envs(isolation.variables.iter().cloned())
            .stdin(OwnedFd::from(their_lifeline))
            .stdout(OwnedFd::from(their_calls))
            .stderr(Stdio::null())
            // A signal to the embedder's group, such as Ctrl-C, must leave the warden to clean up.
            .process_group(0)
            .spawn()
            .map_err(|cause| io::Error::other(format!("{}: {cause}", program.display())))?;
        let child = Self {
            id: warden.id(),
            calls,
            news,
            lifeline,
            warden: Mutex::new(Some((warden, folder))),
        };
        Ok((child, window))
    }

    /// Ends both processes and removes their folder. Returns what the warden saw, if it could say.
    pub(super) fn end(&self) -> Option<Failure> {
        let (mut warden, folder) = lock(&self.warden).take()?;
        // Each step fails only if what it is to end has ended already.
        let _ = self.lifeline.shutdown(Shutdown::Write);
        let mut verdict = Vec::new();
        let has_ended = (&self.lifeline)
            .take(1 << 16)
            .read_to_end(&mut verdict)
            .is_ok();
        let _ = self.calls.shutdown(Shutdown::Both);
        let _ = self.news.shutdown(Shutdown::Both);
        if verdict.is_empty() {
            let _ = warden.kill();
        }
        let folder = folder.keep();
        let is_clean = has_ended && !folder.exists();
        let mut finish = move || drop((warden.wait(), folder::remove(&folder)));
        if is_clean {
            finish();
        } else {
            // The worker chose how many files there are, so the caller does not wait for them.
            let _ = std::thread::Builder::new().spawn(finish);
        }
        decode(&verdict).ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}
