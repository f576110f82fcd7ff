//! Whether a launch has its buffers to itself.
//!
//! A compiler may load twice, where the source loads once, from memory that it is told cannot
//! change: `constant` memory, and what a variant marks `restrict`. If that memory did change
//! between the two, the index that was checked would not be the one that is used. While a context
//! has a single in-order queue, no other command can change it. After that, launches are given
//! copies of `constant` memory, and no variant relies on its buffers being distinct.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::consts::COMPLETE;
use crate::driver::{self, WaitList};
use crate::error::Result;
use crate::object::lock;

/// The queues that a context has had.
#[derive(Default)]
pub(crate) struct Concurrency {
    /// Once set, it stays set.
    possible: AtomicBool,
    queues: Mutex<Queues>,
}

#[derive(Default)]
enum Queues {
    #[default]
    None,
    One(Arc<driver::Queue>),
    /// With an event that ends after the launches that were made while there was one.
    Several(Option<driver::Event>),
    Closed,
}

impl Concurrency {
    /// Whether two commands can run at once. A launch may rely on `false` only if it saw that
    /// while it had [pinned](crate::Context::pin_memory) the context's memory.
    pub(crate) fn is_possible(&self) -> bool {
        self.possible.load(Ordering::Relaxed)
    }

    /// Takes note of a new queue, and has it wait for the launches that were promised no company.
    pub(crate) fn admit(
        &self,
        queue: &Arc<driver::Queue>,
        in_order: bool,
        outwait_pins: impl FnOnce(),
    ) -> Result<()> {
        let mut queues = lock(&self.queues);
        if in_order && matches!(*queues, Queues::None) {
            *queues = Queues::One(Arc::clone(queue));
            return Ok(());
        }
        self.possible.store(true, Ordering::Relaxed);
        outwait_pins();
        match &*queues {
            Queues::None => *queues = Queues::Several(None),
            Queues::One(first) => {
                let fence = first.marker()?;
                first.flush()?;
                *queues = Queues::Several(Some(fence));
            }
            Queues::Several(_) => {}
            Queues::Closed => return Err(crate::context::released()),
        }
        match &*queues {
            Queues::Several(Some(fence)) if fence.status() > COMPLETE => {
                queue.barrier(&WaitList::of(fence)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Lets go of the driver's objects, for a context that can make no more queues.
    pub(crate) fn close(&self) {
        *lock(&self.queues) = Queues::Closed;
    }
}
