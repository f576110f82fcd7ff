//! The journals that launches write to, and when they are read.
//!
//! A launch adds no command: it only passes a buffer, which the launches of one kernel on one queue
//! share. When the application has waited for something, or exits, the journals whose launches have
//! all ended are read, through a queue of ours.

mod report;
mod scratch;

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use opencl_sys::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROPERTIES};
use webcl_rewriter::Journal as Layout;
use webcl_shim::Result;

pub use self::scratch::Scratch;
use crate::driver::{Object, Of, Owned};
use crate::lock;
use crate::program::Executable;
use crate::session::session;

/// How long an exit waits for launches that the application has left running.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Journal {
    executable: Arc<Executable>,
    kernel: usize,
    buffer: Owned,
    queue: Object,
    is_in_order: bool,
    /// When these have ended, so have all its launches.
    events: VecDeque<Owned>,
    launches: u64,
}

/// The journals with launches, but for those that a thread has in hand.
static UNREAD: Mutex<Vec<Journal>> = Mutex::new(Vec::new());
/// Held while journals are read, so that no thread goes on before its own have been.
static READING: Mutex<()> = Mutex::new(());
/// The process whose launches these are. One that it forks has no working driver.
static OWNER: OnceLock<u32> = OnceLock::new();

impl Journal {
    /// The journal for a launch, which is the caller's until it is put back.
    pub fn take(executable: &Arc<Executable>, kernel: usize, queue: Object) -> Result<Self> {
        let mut unread = lock(&UNREAD);
        let fits = |it: &Self| {
            (it.kernel, it.queue) == (kernel, queue) && Arc::ptr_eq(&it.executable, executable)
        };
        if let Some(position) = unread.iter().rposition(fits) {
            return Ok(unread.swap_remove(position));
        }
        drop(unread);
        OWNER.get_or_init(|| {
            // SAFETY: the library is never unloaded. Being late, this runs before the driver's own handlers.
            unsafe { libc::atexit(at_exit) };
            process::id()
        });
        let properties = queue.number(Of::Queue, CL_QUEUE_PROPERTIES) as u64;
        Ok(Self {
            buffer: executable
                .builder
                .scratch
                .buffer(executable.rewritten.journal(kernel).bytes())?,
            executable: Arc::clone(executable),
            kernel,
            queue,
            is_in_order: properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0,
            events: VecDeque::new(),
            launches: 0,
        })
    }

    pub fn buffer(&self) -> Object {
        *self.buffer
    }

    pub fn watch(&mut self, launch: Owned) {
        while self
            .events
            .pop_front_if(|it| self.is_in_order || it.has_ended())
            .is_some()
        {}
        self.events.push_back(launch);
        self.launches += 1;
        session().counts.unread.fetch_add(1, Relaxed);
    }

    pub fn put_back(self) {
        lock(&UNREAD).push(self);
    }

    fn read(self) -> Result<()> {
        let (layout, scratch) = (
            self.executable.rewritten.journal(self.kernel),
            &self.executable.builder.scratch,
        );
        let queue = scratch.queue()?;
        if Layout::is_empty(&queue.read(*self.buffer, Layout::HEADER_BYTES)?) {
            scratch.keep(self.buffer, layout.bytes());
        } else {
            for finding in layout.read(&queue.read(*self.buffer, layout.bytes())?) {
                report::send(finding, &self.executable.kernels()[self.kernel].name);
            }
        }
        session().counts.unread.fetch_sub(self.launches, Relaxed);
        Ok(())
    }
}

/// Reports what the launches that have ended have found.
pub fn collect() {
    if OWNER.get().is_none() {
        return;
    }
    let _reading = lock(&READING);
    let has_ended = |it: &mut Journal| it.events.iter().all(|it| it.has_ended());
    let mut ended: Vec<_> = lock(&UNREAD).extract_if(.., has_ended).collect();
    for journal in &mut ended {
        journal.events.clear();
    }
    // One that cannot be read stays in the count of those that were not.
    ended.into_iter().for_each(|journal| drop(journal.read()));
}

extern "C" fn at_exit() {
    let start = Instant::now();
    while OWNER.get() == Some(&process::id()) && start.elapsed() < PATIENCE {
        collect();
        if lock(&UNREAD).is_empty() {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

pub fn references_to_event(event: Object) -> usize {
    let unread = lock(&UNREAD);
    unread
        .iter()
        .flat_map(|it| &it.events)
        .filter(|it| ***it == event)
        .count()
}

pub fn references_to_context(context: Object) -> usize {
    collect();
    scratch::references_to(context)
}
