//! Reads and writes of host arrays. A non-blocking read waits here until it is collected.

use webcl_shim::{self as shim, Image};

use super::Session;
use crate::protocol::{Array, Events, Failure, Id, Region, Result, Rows};

impl Session {
    fn region(&self, region: Region) -> Result<shim::Region<'_>> {
        Ok(match region {
            Region::Span {
                buffer,
                offset,
                bytes,
            } => shim::Region::buffer(self.table.get(buffer)?, offset, bytes),
            Region::Rect {
                buffer,
                device,
                host,
                size,
            } => shim::Region::rect(self.table.get(buffer)?, device.into(), host.into(), size),
            Region::Image {
                image,
                origin,
                size,
                pitch,
            } => shim::Region::image(self.table.get(image)?, origin, size, pitch),
        })
    }

    fn rows(&self, region: Region) -> Result<Rows> {
        let pixel = match region {
            Region::Image { image, .. } => {
                self.table.get::<Image>(image)?.descriptor()?.pixel_size()
            }
            _ => None,
        };
        Ok(Rows::of(&region, pixel.unwrap_or(1)))
    }

    pub(crate) fn write(
        &self,
        queue: Id,
        region: Region,
        events: Events,
        blocking: bool,
        data: Array<'_>,
    ) -> Result<()> {
        let (region, data) = (self.region(region)?, data.view()?);
        self.command(queue, events, |queue, events| {
            if blocking {
                queue.write(region, data, events)
            } else {
                queue.enqueue_write(region, data, events)
            }
        })
    }

    pub(crate) fn read(
        &self,
        queue: Id,
        region: Region,
        events: Events,
        mut into: Array<'_>,
    ) -> Result<Rows> {
        let (part, into) = (self.region(region)?, into.view_mut()?);
        self.command(queue, events, |queue, events| {
            queue.read(part, into, events)
        })?;
        self.rows(region)
    }

    pub(crate) fn start_read(
        &mut self,
        queue: Id,
        region: Region,
        events: Events,
        into: Array<'_>,
    ) -> Result<Id> {
        let (part, into) = (self.region(region)?, into.view()?);
        let read = self.command(queue, events, |queue, events| {
            queue.enqueue_read(part, into, events)
        })?;
        self.last_read += 1;
        self.reads
            .insert(self.last_read, (read, self.rows(region)?));
        Ok(self.last_read)
    }

    pub(crate) fn ended_reads(&self) -> Result<Vec<Id>> {
        // From the newest back, so that none is found to have ended without those it waited for.
        let ended = self
            .reads
            .iter()
            .rev()
            .filter(|(_, (read, _))| read.is_finished());
        let mut ids: Vec<_> = ended.map(|(&id, _)| id).collect();
        ids.reverse();
        Ok(ids)
    }

    pub(crate) fn collect_read(&mut self, read: Id, mut into: Array<'_>) -> Result<Option<Rows>> {
        let into = into.view_mut()?;
        let (read, rows) = self.reads.remove(&read).ok_or_else(not_pending)?;
        // A failed read shows in its event, and an array that has shrunk has nothing to show.
        Ok(read.copy_to(into).is_ok().then_some(rows))
    }

    pub(crate) fn wait_for_read(&self, read: Id) -> Result<()> {
        let (read, _) = self.reads.get(&read).ok_or_else(not_pending)?;
        let waited = read.copy_to(&mut [0_u8; 0]);
        if read.is_finished() {
            Ok(())
        } else {
            Ok(waited?)
        }
    }
}

fn not_pending() -> Failure {
    Failure::internal("no such read is pending")
}
