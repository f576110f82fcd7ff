//! The process between the embedder and the worker.
//!
//! A worker that is stuck or taken over will not end by itself, and an embedder that is killed can
//! remove no files. So this one waits for either to end, and then kills and removes all that is left.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process_group, set_child_subreaper, waitid,
};
use webcl_shim::ErrorKind;

use super::usage::{MAX_THREADS, Usage};
use super::{Orders, WORKER, confine, folder};
use crate::protocol::{Failure, encode};

/// How often the worker's memory is measured.
const INTERVAL: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// How much of the worker's output is kept, to explain a crash.
const LAST_WORDS: usize = 1000;

/// Standard input is the lifeline, standard output is for the worker, and the folder is the current one.
pub(super) fn run(orders: &Orders) -> io::Result<()> {
    let folder = std::env::current_dir()?;
    let verdict = guard(orders).unwrap_or_else(Failure::unstarted);
    let mut lifeline = std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let told = lifeline.write_all(encode(&verdict).as_bytes());
    folder::remove(&folder).and(told)
}

fn guard(orders: &Orders) -> io::Result<Failure> {
    confine::close_inherited_files()?;
    set_child_subreaper(Some(getpid()))?;
    let (mut output, writer) = io::pipe()?;
    let mut worker = Command::new("/proc/self/exe")
        .arg0("webcl-host")
        .args([WORKER, &encode(orders)])
        .stdin(io::stdout().as_fd().try_clone_to_owned()?)
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .process_group(0)
        .spawn()?;
    let pid = Pid::from_child(&worker);
    outlast_polite_signals();

    let mut words = Vec::new();
    let excess = watch(pid, orders.memory, &mut output, &mut words);
    // The worker is not reaped yet, so its number cannot have gone to another process.
    kill_process_group(pid, Signal::KILL)?;
    let status = worker.wait()?;
    // The output ends when the last process of the group has, and then no more files can appear.
    while listen(&mut output, &mut words)? {}

    if let Some(excess) = excess? {
        let why = format!("its process used more than {excess}");
        return Ok(Failure::loss(ErrorKind::OutOfHostMemory, why));
    }
    let mut why = format!("its process ended with {status}");
    // What a driver prints tells which driver it is.
    if orders.options.system_info && !words.is_empty() {
        let words =
            String::from_utf8_lossy(&words).replace(|c: char| c.is_control() && c != '\n', " ");
        why += &format!(", after printing:\n{}", words.trim_end());
    }
    Ok(Failure::loss(ErrorKind::ImplementationFailure, why))
}

/// Stopping a service signals all its processes, and this one must be the last to end.
#[allow(unsafe_code, reason = "signals are a foreign interface")]
fn outlast_polite_signals() {
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
        // SAFETY: no handler is installed.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Waits until the worker or the embedder has ended, or the worker has passed a limit, which it gives.
fn watch(
    worker: Pid,
    memory: u64,
    output: &mut PipeReader,
    words: &mut Vec<u8>,
) -> io::Result<Option<String>> {
    // Our copy would hide the worker's end from the embedder.
    rustix::stdio::dup2_stdout(io::stderr())?;
    let lifeline = io::stdin();
    let has_exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut last_total = 0;
    while waitid(WaitId::Pid(worker), has_exited)?.is_none() {
        let usage = Usage::of(worker);
        // For a moment, a process that is about to run the linker counts as much as the worker.
        let lasting = std::mem::replace(&mut last_total, usage.total).min(usage.total);
        if usage.largest.max(lasting) > memory {
            return Ok(Some(format!("{} MiB", memory >> 20)));
        } else if usage.threads > MAX_THREADS {
            return Ok(Some(format!("{MAX_THREADS} threads")));
        }
        let mut files = [lifeline.as_fd(), output.as_fd()]
            .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&INTERVAL)))?;
        let [cut, spoke] = files.map(|file| !file.revents().is_empty());
        if cut || spoke && !listen(output, words)? {
            break;
        }
    }
    Ok(None)
}

/// Keeps the last of what the worker prints. Returns false at the end.
fn listen(output: &mut PipeReader, words: &mut Vec<u8>) -> io::Result<bool> {
    let mut more = [0; 1 << 12];
    let count = output.read(&mut more)?;
    words.extend(&more[..count]);
    words.drain(..words.len().saturating_sub(LAST_WORDS));
    Ok(count > 0)
}
