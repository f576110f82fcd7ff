//! The journals that launches write to, and when they are read.
//!
//! A launch adds no command: it only passes a buffer, which the launches of one kernel on one queue
//! share. When the application has waited for something, or exits, the journals whose launches have
//! all ended are read, through a queue of ours. The others take no more launches, so their turn comes.

mod report;
mod scratch;

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use opencl_sys::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROPERTIES};
use webcl_rewriter::Journal as Layout;
use webcl_shim::Result;

pub use self::scratch::Scratch;
use crate::driver::{Object, Of, Owned, Read};
use crate::lock;
use crate::program::Executable;
use crate::session::session;

/// How long an exit waits for launches that the application has left running.
const PATIENCE: Duration = Duration::from_secs(5);

/// With more journals than this, a new one waits for a round of reading, and none is closed.
const MANY: usize = 64;
/// The microseconds for which a round waits for its reads, so that a crash just after it loses nothing.
/// A read that takes longer is behind the application's own work, which must not be waited for.
static READ_WAIT: AtomicU64 = AtomicU64::new(250_000);

pub struct Journal {
    executable: Arc<Executable>,
    kernel: usize,
    buffer: Owned,
    queue: Object,
    is_in_order: bool,
    /// When these have ended, so have all its launches.
    events: VecDeque<Owned>,
    launches: u64,
    is_closed: bool,
    /// Of its header, and then of the whole if that shows a finding.
    read: Option<Read>,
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
            (it.kernel, it.queue, it.is_closed) == (kernel, queue, false)
                && Arc::ptr_eq(&it.executable, executable)
        };
        if let Some(position) = unread.iter().rposition(fits) {
            return Ok(unread.swap_remove(position));
        }
        let is_due = unread.len() % MANY == MANY - 1;
        drop(unread);
        if is_due {
            collect();
        }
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
            is_closed: false,
            read: None,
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

    /// Takes the next step of reading, if the last is done. Whether all has been reported.
    fn advance(&mut self) -> Result<bool> {
        let layout = self.executable.rewritten.journal(self.kernel);
        let bytes = match self.read.as_ref().map(Read::bytes).transpose()? {
            None => Layout::HEADER_BYTES,
            Some(None) => return Ok(false),
            Some(Some(header)) if Layout::is_empty(header) => return Ok(true),
            Some(Some(header)) if header.len() < layout.bytes() => layout.bytes(),
            Some(Some(whole)) => {
                for finding in layout.read(whole) {
                    report::send(finding, &self.executable.kernels()[self.kernel].name);
                }
                return Ok(true);
            }
        };
        let queue = self.executable.builder.scratch.queue()?;
        self.read = Some(queue.start_read(*self.buffer, bytes)?);
        Ok(false)
    }

    /// Gives its buffer back, if that is still all zeros.
    fn recycle(self) {
        let header = self.read.as_ref().and_then(|it| it.bytes().ok()?);
        if header.is_some_and(Layout::is_empty) {
            let bytes = self.executable.rewritten.journal(self.kernel).bytes();
            self.executable.builder.scratch.keep(self.buffer, bytes);
        }
    }
}

/// Reports what the launches that have ended have found.
pub fn collect() {
    if OWNER.get().is_some() {
        // The lock is gone by now, since a release may call the application, and that may come here.
        read_ended().into_iter().for_each(Journal::recycle);
    }
}

/// Gives the journals that are done with.
fn read_ended() -> Vec<Journal> {
    let _reading = lock(&READING);
    let mut ended: Vec<_> = {
        let mut unread = lock(&UNREAD);
        let has_room = unread.len() < MANY;
        let has_ended = |it: &mut Journal| {
            let has_ended = it.events.iter().all(|it| it.has_ended());
            it.is_closed |= has_ended || has_room;
            has_ended
        };
        unread.extract_if(.., has_ended).collect()
    };
    let is_done = |it: &mut Journal| match it.advance() {
        Ok(true) => {
            session().counts.unread.fetch_sub(it.launches, Relaxed);
            true
        }
        Ok(false) => false,
        // It stays in the count of those that were not read.
        Err(_) => true,
    };
    let (start, wait) = (Instant::now(), READ_WAIT.load(Relaxed));
    let mut done = Vec::new();
    loop {
        done.extend(ended.extract_if(.., is_done));
        if ended.is_empty() {
            return done;
        }
        if start.elapsed() > Duration::from_micros(wait) {
            READ_WAIT.store((wait / 16).max(200), Relaxed);
            lock(&UNREAD).append(&mut ended);
            return done;
        }
        thread::yield_now();
    }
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
