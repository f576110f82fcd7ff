//! Queues, and the commands that do not touch a host array.

use webcl_shim::{self as shim, Context, Diagnostic, Queue};

use super::Session;
use crate::protocol::{Events, Fault, Id, NdRange, Rect, Result, StrayAccess, Ticket};

impl From<Rect> for shim::Rect {
    fn from(rect: Rect) -> Self {
        Self::at(rect.origin).pitches(rect.row_pitch, rect.slice_pitch)
    }
}

/// The faults of one launch.
fn faults(report: shim::Report) -> impl Iterator<Item = Fault> {
    let at = |place: &Diagnostic, access| Fault {
        message: place.to_string(),
        line: place.location().line(),
        column: place.location().column(),
        access,
    };
    let stray = report.fault.map(|fault| {
        let access = StrayAccess {
            object: fault.object,
            offset: fault.offset as f64,
            width: fault.width as f64,
            size: fault.size as f64,
            work_item: fault.work_item.map(|id| id as f64),
        };
        at(&fault.diagnostic, Some(access))
    });
    let spent = report.budget_spent.map(|place| at(&place, None));
    stray.into_iter().chain(spent)
}

impl Session {
    /// Looks up a command's queue and events, and has `enqueue` issue it.
    pub(super) fn command<T>(
        &self,
        queue: Id,
        events: Events,
        enqueue: impl FnOnce(&Queue, shim::Events<'_>) -> shim::Result<T>,
    ) -> Result<T> {
        let wait_list = self.table.events(&events.wait_list)?;
        let event = events.event.map(|id| self.table.event(id)).transpose()?;
        let events = shim::Events::new(&wait_list, event.as_ref());
        Ok(enqueue(self.queue(queue)?, events)?)
    }

    fn queue(&self, queue: Id) -> Result<&Queue> {
        self.table.get(queue)
    }

    pub(crate) fn create_queue(
        &mut self,
        context: Id,
        device: Option<Id>,
        properties: u32,
    ) -> Result<Id> {
        let context = self.table.get::<Context>(context)?;
        let queue = context.create_queue(self.table.device(device)?, properties.try_into()?)?;
        Ok(self.table.add(queue))
    }

    pub(crate) fn copy_buffer(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_offset: usize,
        to_offset: usize,
        bytes: usize,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, from_offset);
        let to = (self.table.get(to)?, to_offset);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer(from, to, bytes, events)
        })
    }

    pub(crate) fn copy_buffer_rect(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_rect: Rect,
        to_rect: Rect,
        size: [usize; 3],
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, from_rect.into());
        let to = (self.table.get(to)?, to_rect.into());
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer_rect(from, to, size, events)
        })
    }

    pub(crate) fn copy_image(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_origin: [usize; 2],
        to_origin: [usize; 2],
        size: [usize; 2],
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, from_origin);
        let to = (self.table.get(to)?, to_origin);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_image(from, to, size, events)
        })
    }

    pub(crate) fn copy_image_to_buffer(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        origin: [usize; 2],
        size: [usize; 2],
        offset: usize,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, origin);
        let to = (self.table.get(to)?, offset);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_image_to_buffer(from, to, size, events)
        })
    }

    pub(crate) fn copy_buffer_to_image(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        offset: usize,
        origin: [usize; 2],
        size: [usize; 2],
        events: Events,
    ) -> Result<()> {
        let to = (self.table.get(to)?, origin);
        let from = (self.table.get(from)?, offset);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer_to_image(from, to, size, events)
        })
    }

    pub(crate) fn launch(
        &self,
        queue: Id,
        kernel: Id,
        range: NdRange,
        events: Events,
    ) -> Result<()> {
        let kernel = self.table.get(kernel)?;
        let range = shim::NdRange::from_parts(
            range.dimensions,
            range.offset.as_deref(),
            &range.global,
            range.local.as_deref(),
        );
        self.command(queue, events, |queue, events| {
            let Some(jobs) = &self.jobs else {
                return queue.enqueue_kernel(kernel, range, events);
            };
            jobs.add_launch(queue.enqueue_watched_kernel(kernel, range, events)?);
            Ok(())
        })
    }

    pub(crate) fn marker(&self, queue: Id, event: Id) -> Result<()> {
        Ok(self
            .queue(queue)?
            .enqueue_marker(&self.table.event(event)?)?)
    }

    pub(crate) fn barrier(&self, queue: Id) -> Result<()> {
        Ok(self.queue(queue)?.enqueue_barrier()?)
    }

    pub(crate) fn enqueue_wait(&self, queue: Id, events: Vec<Id>) -> Result<()> {
        Ok(self
            .queue(queue)?
            .enqueue_wait_for_events(&self.table.events(&events)?)?)
    }

    pub(crate) fn finish(&self, queue: Id, ticket: Option<Ticket>) -> Result<()> {
        let promise = ticket.map(|ticket| self.promise(ticket));
        let queue = self.queue(queue)?;
        Ok(match promise {
            Some(promise) => queue.when_finished(|end| promise.keep(end)),
            None => queue.finish(),
        }?)
    }

    pub(crate) fn flush(&self, queue: Id) -> Result<()> {
        Ok(self.queue(queue)?.flush()?)
    }

    pub(crate) fn take_faults(&self, queue: Id) -> Result<Vec<Fault>> {
        let reports = self.queue(queue)?.take_reports()?;
        Ok(reports.into_iter().flat_map(faults).collect())
    }
}
