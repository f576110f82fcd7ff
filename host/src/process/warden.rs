//! The process between the embedder and the worker.
//!
//! A worker that is stuck or taken over will not end by itself, and an embedder that is killed can
//! remove no files. So this one waits for either to end, and then kills and removes all that is left.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use webcl_shim::ErrorKind;

use super::{Orders, WORKER, confine};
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
    let removed = std::fs::remove_dir_all(folder);
    let mut lifeline = std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?);
    lifeline.write_all(encode(&verdict).as_bytes()).and(removed)
}

fn guard(orders: &Orders) -> io::Result<Failure> {
    confine::close_inherited_files()?;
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

    let mut words = Vec::new();
    let overflowed = watch(pid, orders.memory, &mut output, &mut words);
    // The worker is not reaped yet, so its number cannot have gone to another process.
    kill_process_group(pid, Signal::KILL)?;
    let status = worker.wait()?;
    // The output ends when the last process of the group has, and then no more files can appear.
    while listen(&mut output, &mut words)? {}

    if overflowed? {
        let why = format!("its process used more than {} MiB", orders.memory >> 20);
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

/// Waits until the worker or the embedder has ended, or the worker has used too much memory: then true.
fn watch(
    worker: Pid,
    memory: u64,
    output: &mut PipeReader,
    words: &mut Vec<u8>,
) -> io::Result<bool> {
    // Our copy would hide the worker's end from the embedder.
    rustix::stdio::dup2_stdout(io::stderr())?;
    let lifeline = io::stdin();
    let has_exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while waitid(WaitId::Pid(worker), has_exited)?.is_none() {
        if resident_bytes(worker)? > memory {
            return Ok(true);
        }
        let mut files = [lifeline.as_fd(), output.as_fd()]
            .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&INTERVAL)))?;
        let [cut, spoke] = files.map(|file| !file.revents().is_empty());
        if cut || spoke && !listen(output, words)? {
            break;
        }
    }
    Ok(false)
}

/// Keeps the last of what the worker prints. Returns false at the end.
fn listen(output: &mut PipeReader, words: &mut Vec<u8>) -> io::Result<bool> {
    let mut more = [0; 1 << 12];
    let count = output.read(&mut more)?;
    words.extend(&more[..count]);
    words.drain(..words.len().saturating_sub(LAST_WORDS));
    Ok(count > 0)
}

fn resident_bytes(process: Pid) -> io::Result<u64> {
    let counts = std::fs::read_to_string(format!("/proc/{process}/statm"))?;
    let pages: u64 = (counts
        .split(' ')
        .nth(1)
        .and_then(|pages| pages.parse().ok()))
    .ok_or_else(|| io::Error::other("cannot measure its memory"))?;
    Ok(pages * rustix::param::page_size() as u64)
}
