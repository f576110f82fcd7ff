//! What one root's objects and pending commands hold, counted against the embedder's limit.
//!
//! CPU drivers allocate until the system kills the process, so the shim counts for itself. The
//! page's *data*, in buffers and images, is counted exactly, and so are pending transfers.
//! *Overhead*, which is what the shim, the driver and a binding keep for each object and command,
//! is estimated. Without a limit nothing here is counted.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::consts::COMPLETE;
use crate::error::{Error, ErrorKind, Result};
use crate::event::Progress;
use crate::memory::Storage;
use crate::object::lock;

/// Room beyond the limit for all but data, so that a modest page can fill the limit with data.
const FREE_ROOM: u64 = 8 << 20;

/// The bytes that an object or a command holds.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    data: usize,
    /// Copies of data on their way, which may use the free room too.
    transit: usize,
    overhead: usize,
}

impl Cost {
    /// A memory object, sampler, event, command or callback.
    pub(crate) const OBJECT: Self = Self::overhead(2 << 10);
    pub(crate) const QUEUE: Self = Self::overhead(16 << 10);
    pub(crate) const CONTEXT: Self = Self::overhead(64 << 10);

    const fn overhead(overhead: usize) -> Self {
        Self {
            data: 0,
            transit: 0,
            overhead,
        }
    }

    /// A source or build options, which are kept as given, as decoded, and in parts.
    pub(crate) fn text(text: &str) -> Self {
        Self::OBJECT.plus_overhead(3 * text.len())
    }

    /// What is kept of an accepted program, here and in the driver, by the text that it became.
    pub(crate) fn build(rewritten: &str) -> Self {
        Self::overhead(512 << 10).plus_overhead(8 * rewritten.len())
    }

    /// A kernel, whose table of recent launches is the most of it.
    pub(crate) fn kernel(parameters: usize) -> Self {
        Self::overhead(32 << 10).plus_overhead(4096 * parameters)
    }

    /// With the entries of a wait list, each of which links two commands.
    pub(crate) fn plus_waits(self, count: usize) -> Self {
        self.plus_overhead(128 * count)
    }

    pub(crate) fn plus_data(mut self, bytes: usize) -> Self {
        self.data = self.data.saturating_add(bytes);
        self
    }

    pub(crate) fn plus_transit(mut self, bytes: usize) -> Self {
        self.transit = self.transit.saturating_add(bytes);
        self
    }

    pub(crate) fn plus_overhead(mut self, bytes: usize) -> Self {
        self.overhead = self.overhead.saturating_add(bytes);
        self
    }
}

/// A number of bytes that may be held at once.
pub(crate) struct Allowance(Arc<AtomicU64>);

/// Bytes taken from an [`Allowance`], and given back on drop.
pub(crate) struct Charge {
    left: Arc<AtomicU64>,
    bytes: u64,
}

impl Allowance {
    pub(crate) fn new(bytes: u64) -> Self {
        Self(Arc::new(AtomicU64::new(bytes)))
    }

    pub(crate) fn take(&self, bytes: usize) -> Option<Charge> {
        let bytes = bytes as u64;
        let less = |left: u64| left.checked_sub(bytes);
        let taken = self
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, less);
        taken.ok().map(|_| Charge {
            left: Arc::clone(&self.0),
            bytes,
        })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.left.fetch_add(self.bytes, Ordering::Relaxed);
    }
}

/// A [`Cost`] that is counted until the last clone of this is dropped.
#[derive(Clone, Default)]
pub(crate) struct Receipt {
    _charges: Option<Arc<[Charge; 2]>>,
}

/// What a command holds until it ends: its own cost, and memory objects that may be released.
pub(crate) struct Bill {
    pub(crate) _receipt: Receipt,
    pub(crate) _storage: Vec<Arc<Storage>>,
}

/// Commands that end in order, oldest first.
type Sequence = VecDeque<(Arc<Progress>, Bill)>;

/// The embedder's limit, and how much of it is left.
pub(crate) struct Budget {
    limit: u64,
    data: Allowance,
    everything: Allowance,
    pending: Mutex<FxHashMap<u64, Sequence>>,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Self {
        Self {
            limit,
            data: Allowance::new(limit),
            everything: Allowance::new(limit.saturating_add(FREE_ROOM)),
            pending: Mutex::default(),
        }
    }

    /// Counts `cost`, which is that of `what`.
    pub(crate) fn charge(&self, what: &str, cost: Cost) -> Result<Receipt> {
        let contents = cost.data.saturating_add(cost.transit);
        let all = contents.saturating_add(cost.overhead);
        let take = || Some([self.data.take(cost.data)?, self.everything.take(all)?]);
        let charges = take().or_else(|| {
            self.sweep();
            take()
        });
        let charges = charges.ok_or_else(|| {
            let (kind, bytes) = match contents {
                0 => (ErrorKind::OutOfHostMemory, cost.overhead),
                _ => (ErrorKind::MemObjectAllocationFailure, contents),
            };
            let message = format!(
                "{what} of {bytes} bytes would exceed the embedder's limit on memory ({} bytes); \
                 release objects that are not needed, or let pending commands end",
                self.limit
            );
            Error::new(kind, message)
        })?;
        Ok(Receipt {
            _charges: Some(Arc::new(charges)),
        })
    }

    /// Keeps `bill` until `command` has ended. Commands with one `sequence` end in order.
    pub(crate) fn defer(&self, sequence: u64, command: Arc<Progress>, bill: Bill) {
        let mut pending = lock(&self.pending);
        if pending.len() == pending.capacity() {
            sweep(&mut pending);
            // At least half is left free, so that a sweep costs a constant per command.
            let unfinished = pending.len();
            pending.reserve(unfinished + 1);
        }
        let sequence = pending.entry(sequence).or_default();
        drop_ended(sequence, Progress::status);
        sequence.push_back((command, bill));
    }

    /// Gives back what ended commands held. The driver is asked, and not waited for to call back,
    /// so a page that has seen a command end can count on its room.
    pub(crate) fn sweep(&self) {
        sweep(&mut lock(&self.pending));
    }
}

fn sweep(pending: &mut FxHashMap<u64, Sequence>) {
    pending.retain(|_, sequence| {
        drop_ended(sequence, Progress::poll);
        !sequence.is_empty()
    });
}

fn drop_ended(sequence: &mut Sequence, status: fn(&Progress) -> i32) {
    let has_ended = |(command, _): &(Arc<Progress>, Bill)| status(command) <= COMPLETE;
    while sequence.front().is_some_and(has_ended) {
        sequence.pop_front();
    }
}
