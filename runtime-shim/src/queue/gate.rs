//! Holds back the commands that wait for a user event.
//!
//! The driver never sees a user event. What it does when one fails is "implementation-defined",
//! and includes hanging and losing the context. So a command that depends on one stays here until
//! it is set, and is then submitted or failed. Every other command goes straight to the driver,
//! which therefore only ever has work that will end without the host's help.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::waiting::Waiting;
use crate::consts::COMPLETE;
use crate::driver::{self, WaitList};
use crate::error::{Error, Result, error};
use crate::event::{DEPENDENCY_FAILED, Progress, Stage, Submitted, Work};
use crate::object::lock;

/// Gives a command to the driver.
pub(crate) type Job = Box<dyn FnOnce(&driver::Queue, &WaitList<'_>) -> Result<Work> + Send>;

/// The error for a blocking call that only a user event could end.
pub(crate) fn would_hang() -> Error {
    error!(
        InvalidOperation,
        "this would block behind a user event that has not been set; use a callback"
    )
}

/// How a command is ordered among the others of its queue.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    /// It waits for all earlier commands.
    pub(crate) follows: bool,
    /// All later commands wait for it.
    pub(crate) precedes: bool,
    /// Those that are held behind it fail if it does.
    pub(crate) fails_later: bool,
}

/// How many of one queue's commands are held. Changed only under the gate's lock.
#[derive(Default)]
pub(crate) struct Backlog {
    all: AtomicUsize,
    preceding: AtomicUsize,
}

impl Backlog {
    /// Whether a new command must wait for one that is held.
    pub(crate) fn delays(&self, order: Order) -> bool {
        let count = if order.follows {
            &self.all
        } else {
            &self.preceding
        };
        count.load(Ordering::Acquire) > 0
    }

    fn counts(&self, order: Order) -> impl Iterator<Item = &AtomicUsize> {
        std::iter::once(&self.all).chain(order.precedes.then_some(&self.preceding))
    }
}

/// A command that is not yet with the driver.
pub(crate) struct Held {
    pub(crate) queue: Arc<driver::Queue>,
    pub(crate) backlog: Arc<Backlog>,
    pub(crate) order: Order,
    pub(crate) wait_list: Vec<Arc<Progress>>,
    pub(crate) progress: Arc<Progress>,
    pub(crate) job: Job,
}

/// What a wait list allows.
pub(crate) enum Readiness {
    /// The command can go to the driver, to wait there for these.
    Ready(Vec<Arc<Submitted>>),
    Waiting,
    Failed,
}

impl Readiness {
    pub(crate) fn of(wait_list: &[Arc<Progress>]) -> Self {
        let (mut submitted, mut waiting) = (Vec::new(), false);
        for progress in wait_list {
            // The stage is read first: it may move on, but a failure is never missed.
            match (progress.stage(), progress.status()) {
                (_, ..0) => return Self::Failed,
                (Stage::Waiting, _) => waiting = true,
                (Stage::Submitted(command), _) => submitted.push(command),
                (Stage::Settled(_), _) => {}
            }
        }
        if waiting {
            Self::Waiting
        } else {
            Self::Ready(submitted)
        }
    }
}

/// Runs `job` on `queue`, to start after the commands `after`.
pub(crate) fn submit<T>(
    queue: &Arc<driver::Queue>,
    after: &[Arc<Submitted>],
    job: impl FnOnce(&driver::Queue, &WaitList<'_>) -> Result<T>,
) -> Result<T> {
    let mut waits = WaitList::default();
    for command in after {
        // OpenCL asks for this before one queue waits for another.
        if !Arc::ptr_eq(&command.queue, queue) {
            command.queue.flush()?;
        }
        waits.push(command.last_event());
    }
    job(queue, &waits)
}

/// The held commands of one context.
#[derive(Default)]
pub(crate) struct Gate(Mutex<Waiting>);

impl Gate {
    /// Holds `command`, or lets it go at once if the last obstacle has just gone.
    pub(crate) fn hold(&self, command: Held) {
        let mut waiting = lock(&self.0);
        let delayed = command.backlog.delays(command.order);
        for count in command.backlog.counts(command.order) {
            count.fetch_add(1, Ordering::Release);
        }
        match command.readiness(delayed) {
            Readiness::Waiting => waiting.insert(command),
            readiness => drop(command.let_go(readiness)),
        }
    }

    /// Sets a user event's status, and lets go what that frees. Returns `false` if it was set.
    pub(crate) fn open(&self, user_event: &Arc<Progress>, status: i32) -> bool {
        let mut waiting = lock(&self.0);
        if !user_event.advance(Stage::Settled(status)) {
            return false;
        }
        waiting.wake_dependents(user_event, status < COMPLETE);
        while let Some((number, command, readiness)) = waiting.take_next() {
            let (progress, backlog) = (Arc::clone(&command.progress), Arc::clone(&command.backlog));
            let fails_later = command.order.fails_later;
            let submitted = command.let_go(readiness);
            waiting.wake_dependents(&progress, !submitted);
            if !submitted && fails_later {
                waiting.fail_after(&backlog, number);
            }
        }
        true
    }

    /// Returns once no other thread is part of the way through letting commands go.
    pub(crate) fn settle(&self) {
        drop(lock(&self.0));
    }
}

impl Held {
    /// A command keeps its place even when it is bound to fail, so that events end in order.
    pub(super) fn readiness(&self, delayed: bool) -> Readiness {
        if delayed {
            Readiness::Waiting
        } else {
            Readiness::of(&self.wait_list)
        }
    }

    /// Submits or fails the command. Returns whether the driver has it.
    fn let_go(self, readiness: Readiness) -> bool {
        let stage = match readiness {
            Readiness::Ready(after) => match submit(&self.queue, &after, self.job) {
                Ok(work) => {
                    // The page may have flushed while this was held. Failure shows in the event.
                    let _ = self.queue.flush();
                    Stage::Submitted(Arc::new(Submitted {
                        queue: self.queue,
                        work,
                    }))
                }
                Err(cause) => Stage::Settled(cause.kind().code().unwrap_or(DEPENDENCY_FAILED)),
            },
            _ => Stage::Settled(DEPENDENCY_FAILED),
        };
        let submitted = matches!(stage, Stage::Submitted(_));
        self.progress.advance(stage);
        for count in self.backlog.counts(self.order) {
            count.fetch_sub(1, Ordering::Release);
        }
        submitted
    }
}
