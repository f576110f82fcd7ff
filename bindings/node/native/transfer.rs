//! Reads and writes of host arrays. `reads.ts` says how a non-blocking read reaches its array.

use napi_derive::napi;
use webcl_shim::{self as shim, CallbackScope, PendingRead};

use crate::addon::Addon;
use crate::error::{Failure, Result};
use crate::queue::{Events, Rect};
use crate::table::Id;
use crate::values::{Size, coordinates};
use crate::view::HostArray;

#[napi(
    discriminant = "kind",
    discriminant_case = "camelCase",
    object_to_js = false
)]
pub enum Region {
    Span {
        buffer: Id,
        offset: Size,
        bytes: Size,
    },
    Rect {
        buffer: Id,
        device: Rect,
        host: Rect,
        size: Vec<Size>,
    },
    Image {
        image: Id,
        origin: Vec<Size>,
        size: Vec<Size>,
        pitch: Size,
    },
}

impl Addon {
    fn region(&self, region: Region) -> Result<shim::Region<'_>> {
        Ok(match region {
            Region::Span {
                buffer,
                offset,
                bytes,
            } => shim::Region::buffer(self.table.get(buffer)?, offset.0, bytes.0),
            Region::Rect {
                buffer,
                device,
                host,
                size,
            } => shim::Region::rect(
                self.table.get(buffer)?,
                device.convert()?,
                host.convert()?,
                coordinates(&size)?,
            ),
            Region::Image {
                image,
                origin,
                size,
                pitch,
            } => shim::Region::image(
                self.table.get(image)?,
                coordinates(&origin)?,
                coordinates(&size)?,
                pitch.0,
            ),
        })
    }

    fn pending(&self, read: Id) -> Result<PendingRead> {
        let found = self.reads.get(&read).cloned();
        found.ok_or_else(|| Failure::internal("no such read is pending"))
    }
}

#[napi]
impl Addon {
    #[napi(catch_unwind)]
    pub fn write(
        &self,
        queue: Id,
        region: Region,
        events: Events,
        blocking: bool,
        data: HostArray,
    ) -> Result<()> {
        let region = self.region(region)?;
        self.command(queue, events, |queue, events| {
            if blocking {
                queue.write(region, data.view(), events)
            } else {
                queue.enqueue_write(region, data.view(), events)
            }
        })
    }

    #[napi(catch_unwind)]
    pub fn read(
        &self,
        queue: Id,
        region: Region,
        events: Events,
        mut into: HostArray,
    ) -> Result<()> {
        let region = self.region(region)?;
        self.command(queue, events, |queue, events| {
            queue.read(region, into.view_mut(), events)
        })
    }

    #[napi(catch_unwind)]
    pub fn start_read(
        &mut self,
        queue: Id,
        region: Region,
        events: Events,
        into: HostArray,
    ) -> Result<Id> {
        let region = self.region(region)?;
        let read = self.command(queue, events, |queue, events| {
            queue.enqueue_read(region, into.view(), events)
        })?;
        self.last_read += 1;
        self.reads.insert(self.last_read, read);
        Ok(self.last_read)
    }

    #[napi(catch_unwind)]
    pub fn ended_reads(&self) -> Vec<Id> {
        // From the newest back, so that none is found to have ended without those it waited for.
        let ended = self
            .reads
            .iter()
            .rev()
            .filter(|(_, read)| read.is_finished());
        let mut ids: Vec<_> = ended.map(|(&id, _)| id).collect();
        ids.reverse();
        ids
    }

    #[napi(catch_unwind)]
    pub fn collect_read(&mut self, read: Id, mut into: HostArray) {
        if let Some(read) = self.reads.remove(&read) {
            // A failed read shows in its event, and an array that has shrunk has nothing to show.
            let _ = read.copy_to(into.view_mut());
        }
    }

    /// The program has not asked to block, so this is allowed even in a callback.
    #[napi(catch_unwind)]
    pub fn wait_for_read(&mut self, read: Id) -> Result<()> {
        let read = self.pending(read)?;
        let in_callback = self.scope.take().is_some();
        let waited = read.copy_to(&mut [0_u8; 0]);
        self.scope = in_callback.then(CallbackScope::enter);
        if read.is_finished() {
            Ok(())
        } else {
            Ok(waited?)
        }
    }
}
