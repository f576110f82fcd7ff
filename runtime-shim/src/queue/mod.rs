//! `WebCLCommandQueue`: its life, launches and synchronisation. Transfers and copies have files
//! of their own.

mod concurrency;
mod copy;
mod gate;
mod launch;
mod layout;
mod reports;
mod ticket;
mod transfer;
mod waiting;

use std::cell::OnceCell;
use std::sync::{Arc, Mutex};

pub(crate) use self::concurrency::Concurrency;
use self::gate::{Backlog, Order};
pub(crate) use self::gate::{Gate, would_hang};
pub use self::launch::Launch;
pub(crate) use self::layout::Layout;
pub use self::layout::Rect;
use self::reports::Reports;
pub(crate) use self::ticket::Ticket;
pub use self::transfer::{PendingRead, Region};
use crate::budget::{Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::consts::*;
use crate::error::{Result, ensure, error};
use crate::event::{Progress, Work};
use crate::info::unknown_query;
use crate::object::{Release, Slot, identity, lock, next_id};
use crate::{
    Context, Device, Event, Events, Info, Kernel, NdRange, QueueProperties, Report, driver,
};

const MARKER: Order = Order {
    follows: true,
    precedes: false,
    fails_later: false,
};
const BARRIER: Order = Order {
    follows: true,
    precedes: true,
    fails_later: false,
};
const WAIT: Order = Order {
    follows: false,
    precedes: true,
    fails_later: true,
};

/// Commands for one device.
#[derive(Clone)]
pub struct Queue(Arc<Inner>);

identity!(Queue);

struct Inner {
    id: u64,
    context: Context,
    /// The position of the device in the context.
    member: usize,
    properties: QueueProperties,
    raw: Slot<driver::Queue>,
    receipt: Slot<Receipt>,
    backlog: Arc<Backlog>,
    reports: Mutex<Reports>,
}

impl Release for Inner {
    fn release(&self) {
        // Others may keep the driver's queue alive, and so put off the flush that freeing it does.
        let _ = self.raw.get().map(|raw| raw.flush());
        self.raw.release();
        self.receipt.release();
        let reports = std::mem::take(&mut *lock(&self.reports));
        drop(reports);
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.release();
    }
}

impl Queue {
    pub(crate) fn new(
        context: &Context,
        device: Option<&Device>,
        properties: QueueProperties,
    ) -> Result<Self> {
        let raw_context = context.raw()?;
        forbid_in_callback("createCommandQueue")?;
        let members = context.members();
        let suits = |&member: &usize| {
            members[member]
                .hardware
                .queue_properties
                .contains(properties)
        };
        let member = match device {
            Some(device) => Some(context.position(device)?).filter(suits),
            None => (0..members.len()).find(suits),
        };
        let bits = u32::from(properties);
        let member = member.ok_or_else(|| {
            error!(
                InvalidQueueProperties,
                "the device does not support properties {bits:#x}"
            )
        })?;
        let receipt = Slot::new(context.charge("a command queue", Cost::QUEUE)?);
        let raw = Arc::new(driver::Queue::new(
            &raw_context,
            members[member].hardware,
            bits,
        )?);
        let in_order = !properties.contains(QueueProperties::OUT_OF_ORDER);
        context
            .concurrency()
            .admit(&raw, in_order, || context.outwait_pins())?;
        let inner = Arc::new(Inner {
            id: next_id(),
            context: context.clone(),
            member,
            properties,
            raw: Slot::new(raw),
            receipt,
            backlog: Arc::default(),
            reports: Mutex::default(),
        });
        context.adopt(&inner);
        Ok(Self(inner))
    }

    /// Launches `kernel` over `range`, with the arguments that it has now.
    ///
    /// The driver compiles a form of the kernel the first time that a launch needs it, so such a
    /// launch takes as long as a build does in OpenCL.
    pub fn enqueue_kernel(
        &self,
        kernel: &Kernel,
        range: NdRange,
        events: Events<'_>,
    ) -> Result<()> {
        self.launch(
            kernel,
            &range,
            Ticket::new(self, COMMAND_NDRANGE_KERNEL, events)?,
        )
    }

    /// As [`enqueue_kernel`](Self::enqueue_kernel), for an embedder that times launches. The page
    /// can neither see nor release what this returns.
    pub fn enqueue_watched_kernel(
        &self,
        kernel: &Kernel,
        range: NdRange,
        events: Events<'_>,
    ) -> Result<Launch> {
        let progress = OnceCell::new();
        let ticket = Ticket::new(self, COMMAND_NDRANGE_KERNEL, events)?;
        self.launch(kernel, &range, ticket.watched(&progress))?;
        let progress = progress.into_inner();
        progress
            .map(Launch)
            .ok_or_else(|| error!(ImplementationFailure, "the launch was not watched"))
    }

    fn launch(&self, kernel: &Kernel, range: &NdRange, ticket: Ticket<'_>) -> Result<()> {
        let has_event = ticket.has_event();
        if let Some(reporting) = kernel.launch(self, self.0.member, range, ticket)? {
            lock(&self.0.reports).watch(reporting, has_event);
        }
        Ok(())
    }

    /// Populates `event` with a command that ends when all earlier commands have.
    pub fn enqueue_marker(&self, event: &Event) -> Result<()> {
        self.marker(Events::signal(event)).map(drop)
    }

    /// Makes later commands wait for all earlier ones.
    pub fn enqueue_barrier(&self) -> Result<()> {
        let ticket = Ticket::new(self, COMMAND_MARKER, Events::NONE)?.ordered(BARRIER);
        ticket
            .enqueue(|raw, waits| raw.barrier(waits).map(Work::Plain))
            .map(drop)
    }

    /// Makes later commands wait for `events`.
    pub fn enqueue_wait_for_events(&self, events: &[Event]) -> Result<()> {
        let ticket = Ticket::new(self, COMMAND_MARKER, Events::after(events))?.ordered(WAIT);
        ensure!(!events.is_empty(), InvalidValue, "eventWaitList is empty");
        ticket
            .enqueue(|raw, waits| raw.barrier(waits).map(Work::Plain))
            .map(drop)
    }

    /// Has the device start on the commands enqueued so far.
    pub fn flush(&self) -> Result<()> {
        self.raw()?.flush()
    }

    /// Blocks until all commands have ended.
    ///
    /// If one of them waits for a user event that is not set, this is an error and not a hang.
    pub fn finish(&self) -> Result<()> {
        let raw = self.raw()?;
        forbid_in_callback("finish without a callback")?;
        self.context().gate().settle();
        if self.0.backlog.delays(MARKER) {
            return Err(would_hang());
        }
        raw.finish()?;
        self.check_budget()
    }

    /// Whether a command waits behind a user event that is not set.
    pub fn is_held(&self) -> bool {
        self.0.backlog.delays(MARKER)
    }

    /// Calls `callback` when all commands enqueued so far have ended, with what
    /// [`finish`](Self::finish) would return, unless the queue has been released by then.
    pub fn when_finished(&self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        let queue = self.clone();
        self.marker(Events::NONE)?.when_ended(Box::new(move || {
            if !queue.is_released() {
                callback(queue.check_budget());
            }
        }));
        Ok(())
    }

    /// The faults and spent budgets of the launches that have ended since the last call, oldest
    /// first. At most 64 are kept.
    pub fn take_reports(&self) -> Result<Vec<Report>> {
        self.raw()?;
        Ok(lock(&self.0.reports).take())
    }

    /// Answers one of the `QUEUE_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        self.raw()?;
        Ok(match name {
            QUEUE_CONTEXT => Info::Context(self.context().clone()),
            QUEUE_DEVICE => Info::Device(self.context().members()[self.0.member].device.clone()),
            QUEUE_PROPERTIES => Info::number(self.0.properties),
            _ => return Err(unknown_query("a command queue", name)),
        })
    }

    /// Releases the queue. Its commands still run.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.0.raw.is_released()
    }

    pub(crate) fn properties(&self) -> QueueProperties {
        self.0.properties
    }

    fn marker(&self, events: Events<'_>) -> Result<Arc<Progress>> {
        Ticket::new(self, COMMAND_MARKER, events)?
            .ordered(MARKER)
            .enqueue(|raw, _| raw.marker().map(Work::Plain))
    }

    /// Fails, once, after a launch with no event has spent its loop budget: results that were cut
    /// short must not pass for whole ones.
    fn check_budget(&self) -> Result<()> {
        match lock(&self.0.reports).take_untold() {
            Some(place) => Err(error!(
                OutOfResources,
                "a launch spent its loop budget\n{place}"
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn raw(&self) -> Result<Arc<driver::Queue>> {
        self.0
            .raw
            .get()
            .ok_or_else(|| error!(InvalidCommandQueue, "the command queue has been released"))
    }

    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    pub(crate) fn is_in_order(&self) -> bool {
        !self.0.properties.contains(QueueProperties::OUT_OF_ORDER)
    }
}
