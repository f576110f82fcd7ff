//! The steps that every command goes through: its events are checked, it is given to the driver
//! or held, and its event is populated.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Queue;
use super::gate::{self, Held, Job, Order, Readiness};
use crate::budget::{Bill, Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::driver::{self, WaitList};
use crate::error::Result;
use crate::event::{self, Claim, Command, Events, Progress, Stage, Submitted, Work};
use crate::memory::Storage;
use crate::object::next_id;

/// Leave to enqueue one command.
pub(crate) struct Ticket<'a> {
    queue: &'a Queue,
    raw: Arc<driver::Queue>,
    kind: u32,
    order: Order,
    wait_list: Vec<Arc<Progress>>,
    claim: Option<Claim<'a>>,
    /// `None` for a command that blocks, and where the embedder has set no limit.
    bill: Option<Bill>,
    watcher: Option<&'a OnceCell<Arc<Progress>>>,
}

/// Proof that a command need not be held: what it must wait for in the driver.
pub(crate) struct Clearance(Vec<Arc<Submitted>>);

impl<'a> Ticket<'a> {
    /// For a command of the type `kind` that is ordered as the queue's properties say.
    pub(crate) fn new(queue: &'a Queue, kind: u32, events: Events<'a>) -> Result<Self> {
        let raw = queue.raw()?;
        let wait_list = match events.wait_list {
            [] => Vec::new(),
            list => event::resolve(list, Some(queue.context()))?,
        };
        let claim = events
            .event
            .map(|event| event.claim(queue.context()))
            .transpose()?;
        let in_order = queue.is_in_order();
        let order = Order {
            follows: in_order,
            precedes: in_order,
            fails_later: false,
        };
        Ok(Self {
            queue,
            raw,
            kind,
            order,
            wait_list,
            claim,
            bill: None,
            watcher: None,
        })
    }

    /// Orders the command more strictly than the queue would.
    pub(crate) fn ordered(mut self, order: Order) -> Self {
        self.order.follows |= order.follows;
        self.order.precedes |= order.precedes;
        self.order.fails_later |= order.fails_later;
        self
    }

    /// Has the command's progress put in `watcher`.
    pub(crate) fn watched(mut self, watcher: &'a OnceCell<Arc<Progress>>) -> Self {
        self.watcher = Some(watcher);
        self
    }

    pub(crate) fn has_event(&self) -> bool {
        self.claim.is_some()
    }

    /// Whether anything needs to know when the command ends.
    pub(crate) fn is_observed(&self) -> bool {
        self.has_event() || self.bill.is_some() || self.watcher.is_some()
    }

    /// Counts the command, `what`, against the embedder's limit until it ends, and likewise the
    /// memory that it uses, even if that is released.
    pub(crate) fn bill(
        &mut self,
        what: &str,
        cost: Cost,
        storage: impl IntoIterator<Item = Arc<Storage>>,
    ) -> Result<Receipt> {
        let Some(budget) = self.queue.context().budget() else {
            return Ok(Receipt::default());
        };
        let receipt = budget.charge(what, cost.plus_waits(self.wait_list.len()))?;
        self.bill = Some(Bill {
            _receipt: receipt.clone(),
            _storage: storage.into_iter().collect(),
        });
        Ok(receipt)
    }

    /// `Some` if the command can go to the driver now.
    pub(crate) fn clearance(&self) -> Option<Clearance> {
        if self.queue.0.backlog.delays(self.order) {
            return None;
        }
        match Readiness::of(&self.wait_list) {
            Readiness::Ready(after) => Some(Clearance(after)),
            _ => None,
        }
    }

    /// Gives the command to the driver.
    pub(crate) fn run(
        self,
        clearance: Clearance,
        job: impl FnOnce(&driver::Queue, &WaitList<'_>) -> Result<Work>,
    ) -> Result<Arc<Progress>> {
        let work = gate::submit(&self.raw, &clearance.0, job)?;
        let submitted = Submitted {
            queue: Arc::clone(&self.raw),
            work,
        };
        Ok(self.populate(Progress::of_command(Stage::Submitted(Arc::new(submitted)))))
    }

    /// Gives the driver a command that has no event, and keeps no track of it.
    pub(crate) fn run_unobserved(
        self,
        clearance: Clearance,
        job: impl FnOnce(&driver::Queue, &WaitList<'_>) -> Result<()>,
    ) -> Result<()> {
        debug_assert!(!self.is_observed());
        gate::submit(&self.raw, &clearance.0, job)
    }

    /// Leaves the command at the gate.
    pub(crate) fn hold(mut self, job: Job) -> Arc<Progress> {
        let progress = Progress::of_command(Stage::Waiting);
        self.queue.context().gate().hold(Held {
            queue: Arc::clone(&self.raw),
            backlog: Arc::clone(&self.queue.0.backlog),
            order: self.order,
            wait_list: std::mem::take(&mut self.wait_list),
            progress: Arc::clone(&progress),
            job,
        });
        self.populate(progress)
    }

    /// Runs or holds a command that owns all that it needs.
    pub(crate) fn enqueue(
        mut self,
        job: impl FnOnce(&driver::Queue, &WaitList<'_>) -> Result<Work> + Send + 'static,
    ) -> Result<Arc<Progress>> {
        if self.bill.is_none() {
            self.bill("a command", Cost::OBJECT, [])?;
        }
        match self.clearance() {
            Some(clearance) => self.run(clearance, job),
            None => Ok(self.hold(Box::new(job))),
        }
    }

    /// Runs a command that returns only when it has ended. Such a command is never held.
    pub(crate) fn block(
        self,
        job: impl FnOnce(&driver::Queue, &WaitList<'_>) -> Result<driver::Event>,
    ) -> Result<()> {
        forbid_in_callback("a blocking transfer")?;
        event::check_blocking(&self.wait_list)?;
        let clearance = self.clearance().or_else(|| {
            self.queue.context().gate().settle();
            self.clearance()
        });
        let (queue, wait_list) = (self.queue, self.wait_list.clone());
        self.run(clearance.ok_or_else(gate::would_hang)?, |raw, waits| {
            job(raw, waits).map(Work::Plain)
        })?;
        wait_list
            .iter()
            .try_for_each(|progress| progress.outcome())?;
        queue.check_budget()
    }

    fn populate(self, progress: Arc<Progress>) -> Arc<Progress> {
        if let Some(watcher) = self.watcher {
            watcher.get_or_init(|| Arc::clone(&progress));
        }
        if let Some(bill) = self.bill
            && let Some(budget) = self.queue.context().budget()
        {
            let sequence = if self.queue.is_in_order() {
                self.queue.id()
            } else {
                next_id()
            };
            budget.defer(sequence, Arc::clone(&progress), bill);
        }
        if let Some(claim) = self.claim {
            claim.populate(Command {
                context: self.queue.context().clone(),
                queue: Some(self.queue.clone()),
                kind: self.kind,
                progress: Arc::clone(&progress),
            });
        }
        progress
    }
}
