//! Queues, and the commands that do not touch a host array.

use napi_derive::napi;
use webcl_shim::{self as shim, Context, NdRange, Queue};

use crate::addon::Addon;
use crate::error::Result;
use crate::table::Id;
use crate::values::{Fault, Size, coordinates, sizes};

#[napi(object, object_to_js = false)]
pub struct Events {
    pub wait_list: Vec<Id>,
    pub event: Option<Id>,
}

#[napi(object, object_to_js = false)]
pub struct Rect {
    pub origin: Vec<Size>,
    pub row_pitch: Size,
    pub slice_pitch: Size,
}

impl Rect {
    pub(crate) fn convert(&self) -> Result<shim::Rect> {
        Ok(
            shim::Rect::at(coordinates(&self.origin)?)
                .pitches(self.row_pitch.0, self.slice_pitch.0),
        )
    }
}

#[napi(object, object_to_js = false)]
pub struct Range {
    pub dimensions: Size,
    pub offset: Option<Vec<Size>>,
    pub global: Vec<Size>,
    pub local: Option<Vec<Size>>,
}

impl Addon {
    /// Looks up a command's queue and events, and has `enqueue` issue it.
    pub(crate) fn command<T>(
        &self,
        queue: Id,
        events: Events,
        enqueue: impl FnOnce(&Queue, shim::Events<'_>) -> shim::Result<T>,
    ) -> Result<T> {
        let wait_list = self.table.events(&events.wait_list)?;
        let event = events.event.map(|id| self.table.event(id)).transpose()?;
        Ok(enqueue(
            self.table.get(queue)?,
            shim::Events::new(&wait_list, event),
        )?)
    }

    fn queue(&self, queue: Id) -> Result<&Queue> {
        self.table.get(queue)
    }
}

#[napi]
impl Addon {
    #[napi(catch_unwind)]
    pub fn create_queue(&mut self, context: Id, device: Option<Id>, properties: u32) -> Result<Id> {
        let context = self.table.get::<Context>(context)?;
        let queue = context.create_queue(self.table.device(device)?, properties.try_into()?)?;
        Ok(self.table.add(queue))
    }

    #[napi(catch_unwind)]
    pub fn copy_buffer(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_offset: Size,
        to_offset: Size,
        bytes: Size,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, from_offset.0);
        let to = (self.table.get(to)?, to_offset.0);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer(from, to, bytes.0, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn copy_buffer_rect(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_rect: Rect,
        to_rect: Rect,
        size: Vec<Size>,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, from_rect.convert()?);
        let to = (self.table.get(to)?, to_rect.convert()?);
        let size = coordinates(&size)?;
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer_rect(from, to, size, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn copy_image(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        from_origin: Vec<Size>,
        to_origin: Vec<Size>,
        size: Vec<Size>,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, coordinates(&from_origin)?);
        let to = (self.table.get(to)?, coordinates(&to_origin)?);
        let size = coordinates(&size)?;
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_image(from, to, size, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn copy_image_to_buffer(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        origin: Vec<Size>,
        size: Vec<Size>,
        offset: Size,
        events: Events,
    ) -> Result<()> {
        let from = (self.table.get(from)?, coordinates(&origin)?);
        let (to, size) = ((self.table.get(to)?, offset.0), coordinates(&size)?);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_image_to_buffer(from, to, size, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn copy_buffer_to_image(
        &self,
        queue: Id,
        from: Id,
        to: Id,
        offset: Size,
        origin: Vec<Size>,
        size: Vec<Size>,
        events: Events,
    ) -> Result<()> {
        let to = (self.table.get(to)?, coordinates(&origin)?);
        let (from, size) = ((self.table.get(from)?, offset.0), coordinates(&size)?);
        self.command(queue, events, |queue, events| {
            queue.enqueue_copy_buffer_to_image(from, to, size, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn launch(&self, queue: Id, kernel: Id, range: Range, events: Events) -> Result<()> {
        let kernel = self.table.get(kernel)?;
        let range = NdRange::from_parts(
            range.dimensions.0,
            range.offset.as_deref().map(sizes).as_deref(),
            &sizes(&range.global),
            range.local.as_deref().map(sizes).as_deref(),
        );
        self.command(queue, events, |queue, events| {
            queue.enqueue_kernel(kernel, range, events)
        })
    }

    #[napi(catch_unwind)]
    pub fn marker(&self, queue: Id, event: Id) -> Result<()> {
        Ok(self
            .queue(queue)?
            .enqueue_marker(self.table.event(event)?)?)
    }

    #[napi(catch_unwind)]
    pub fn barrier(&self, queue: Id) -> Result<()> {
        Ok(self.queue(queue)?.enqueue_barrier()?)
    }

    #[napi(catch_unwind)]
    pub fn enqueue_wait(&self, queue: Id, events: Vec<Id>) -> Result<()> {
        Ok(self
            .queue(queue)?
            .enqueue_wait_for_events(&self.table.events(&events)?)?)
    }

    #[napi(catch_unwind)]
    pub fn finish(&self, queue: Id, ticket: Option<f64>) -> Result<()> {
        let queue = self.queue(queue)?;
        Ok(match ticket {
            Some(ticket) => queue.when_finished(self.ticket(ticket).callback()),
            None => queue.finish(),
        }?)
    }

    #[napi(catch_unwind)]
    pub fn flush(&self, queue: Id) -> Result<()> {
        Ok(self.queue(queue)?.flush()?)
    }

    #[napi(catch_unwind)]
    pub fn take_faults(&self, queue: Id) -> Result<Vec<Fault>> {
        let reports = self.queue(queue)?.take_reports()?;
        Ok(reports.into_iter().flat_map(Fault::all_in).collect())
    }
}
