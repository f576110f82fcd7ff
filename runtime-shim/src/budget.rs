//! What one root's objects and pending commands hold, counted against the embedder's limit.
//!
//! CPU drivers allocate until the system kills the process, so the shim counts for itself. The
//! page's *data* is counted exactly. *Overhead*, which is what the shim, the driver and a binding
//! keep for each object and command, is estimated. Without a limit nothing here is counted.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::consts::COMPLETE;
use crate::error::{Error, ErrorKind, Result};
use crate::event::Progress;
use crate::memory::Storage;
use crate::object::lock;

/// Overhead that is not counted, so that a page with few objects can fill the limit with data.
const FREE_OVERHEAD: u64 = 8 << 20;

/// The bytes that an object or a command holds.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    data: usize,
    overhead: usize,
}

impl Cost {
    /// A memory object, sampler, event, command or callback.
    pub(crate) const OBJECT: Self = Self::overhead(2 << 10);
    pub(crate) const CONTEXT: Self = Self::overhead(64 << 10);

    const fn overhead(overhead: usize) -> Self {
        Self { data: 0, overhead }
    }

    /// A program, which keeps its text as given, as decoded, and as an index of lines.
    pub(crate) fn program(text: &str) -> Self {
        Self::OBJECT.plus_overhead(3 * text.len())
    }

    /// What is kept of an accepted program, here and in the driver, by the text that it became.
    pub(crate) fn build(rewritten: &str) -> Self {
        Self::overhead(256 << 10).plus_overhead(16 * rewritten.len())
    }

    pub(crate) fn kernel(parameters: usize) -> Self {
        Self::overhead(8 << 10).plus_overhead(512 * parameters)
    }

    /// With the entries of a wait list, each of which links two commands.
    pub(crate) fn plus_waits(self, count: usize) -> Self {
        self.plus_overhead(64 * count)
    }

    pub(crate) fn plus_data(mut self, bytes: usize) -> Self {
        self.data = self.data.saturating_add(bytes);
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
    data_and_overhead: Allowance,
    pending: Mutex<FxHashMap<u64, Sequence>>,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Self {
        Self {
            limit,
            data: Allowance::new(limit),
            data_and_overhead: Allowance::new(limit.saturating_add(FREE_OVERHEAD)),
            pending: Mutex::default(),
        }
    }

    /// Counts `cost`, which is that of `what`.
    pub(crate) fn charge(&self, what: &str, cost: Cost) -> Result<Receipt> {
        let all = cost.data.saturating_add(cost.overhead);
        let take = || {
            Some([
                self.data.take(cost.data)?,
                self.data_and_overhead.take(all)?,
            ])
        };
        let charges = take().or_else(|| {
            self.sweep();
            take()
        });
        let charges = charges.ok_or_else(|| {
            let (kind, bytes) = match cost.data {
                0 => (ErrorKind::OutOfHostMemory, cost.overhead),
                data => (ErrorKind::MemObjectAllocationFailure, data),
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
        let sequence = pending.entry(sequence).or_default();
        drop_ended(sequence, Progress::status);
        sequence.push_back((command, bill));
    }

    /// Gives back what ended commands held. The driver is asked, and not waited for to call back,
    /// so a page that has seen a command end can count on its room.
    pub(crate) fn sweep(&self) {
        lock(&self.pending).retain(|_, sequence| {
            drop_ended(sequence, Progress::poll);
            !sequence.is_empty()
        });
    }
}

fn drop_ended(sequence: &mut Sequence, status: fn(&Progress) -> i32) {
    let has_ended = |(command, _): &(Arc<Progress>, Bill)| status(command) <= COMPLETE;
    while sequence.front().is_some_and(has_ended) {
        sequence.pop_front();
    }
}
