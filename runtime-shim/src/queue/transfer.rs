//! Reads and writes between a memory object and the host.
//!
//! A blocking transfer borrows the host's array. A non-blocking one owns its memory, so nothing
//! that happens to the array meanwhile can matter.

use std::sync::{Arc, OnceLock};

use super::{Layout, Queue, Rect, Ticket};
use crate::budget::{Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::consts::*;
use crate::driver::{Download, Place};
use crate::error::{Result, ensure, error};
use crate::event::{Progress, Work};
use crate::memory::Storage;
use crate::{Buffer, Element, Events, Image, View, ViewMut};

/// What a transfer moves, and where that lies in the host's array.
///
/// A `&Buffer` converts to as many of its first bytes as the array has, and an `&Image` to all of
/// its pixels.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a>(Shape<'a>);

#[derive(Clone, Copy, Debug)]
enum Shape<'a> {
    Span {
        buffer: &'a Buffer,
        offset: usize,
        len: Option<usize>,
    },
    Rect {
        buffer: &'a Buffer,
        in_buffer: Rect,
        in_host: Rect,
        size: [usize; 3],
    },
    Image {
        image: &'a Image,
        origin: [usize; 2],
        size: [usize; 2],
        row_pitch: usize,
    },
}

impl<'a> Region<'a> {
    /// `len` bytes at `offset` of a buffer, and at the start of the array.
    pub fn buffer(buffer: &'a Buffer, offset: usize, len: usize) -> Self {
        Self(Shape::Span {
            buffer,
            offset,
            len: Some(len),
        })
    }

    /// A box of `[bytes, rows, slices]`.
    pub fn rect(buffer: &'a Buffer, in_buffer: Rect, in_host: Rect, size: [usize; 3]) -> Self {
        Self(Shape::Rect {
            buffer,
            in_buffer,
            in_host,
            size,
        })
    }

    /// `[columns, rows]` of pixels. In the array, rows start `host_row_pitch` bytes apart, or
    /// have no gaps if that is 0.
    pub fn image(
        image: &'a Image,
        origin: [usize; 2],
        size: [usize; 2],
        host_row_pitch: usize,
    ) -> Self {
        Self(Shape::Image {
            image,
            origin,
            size,
            row_pitch: host_row_pitch,
        })
    }

    fn check(self, queue: &Queue, array: View<'_>) -> Result<Checked> {
        queue.raw()?;
        let (context, limit) = (queue.context(), array.bytes.len());
        Ok(match self.0 {
            Shape::Span {
                buffer,
                offset,
                len,
            } => {
                let storage = buffer.0.storage_in(context, "the buffer")?;
                let len = len.unwrap_or(limit);
                array.check_whole("numBytes", len)?;
                Checked {
                    storage,
                    place: Place::Buffer(Layout::checked_span(
                        "the buffer",
                        buffer.size(),
                        offset,
                        len,
                    )?),
                    host: Layout::checked_span("hostPtr", limit, 0, len)?,
                    read: COMMAND_READ_BUFFER,
                    write: COMMAND_WRITE_BUFFER,
                }
            }
            Shape::Rect {
                buffer,
                in_buffer,
                in_host,
                size,
            } => {
                let storage = buffer.0.storage_in(context, "the buffer")?;
                array.check_whole("hostRowPitch", in_host.row_pitch)?;
                array.check_whole("hostSlicePitch", in_host.slice_pitch)?;
                Checked {
                    storage,
                    place: Place::Buffer(Layout::checked(
                        "the buffer",
                        buffer.size(),
                        in_buffer,
                        size,
                    )?),
                    host: Layout::checked("hostPtr", limit, in_host, size)?,
                    read: COMMAND_READ_BUFFER_RECT,
                    write: COMMAND_WRITE_BUFFER_RECT,
                }
            }
            Shape::Image {
                image,
                origin,
                size,
                row_pitch,
            } => {
                let storage = image.object.storage_in(context, "the image")?;
                array.check_whole("hostRowPitch", row_pitch)?;
                let (place, size) = image.place("the image", origin, size)?;
                let host = Layout::checked(
                    "hostPtr",
                    limit,
                    Rect::at([0; 3]).pitches(row_pitch, 0),
                    size,
                )?;
                Checked {
                    storage,
                    place,
                    host,
                    read: COMMAND_READ_IMAGE,
                    write: COMMAND_WRITE_IMAGE,
                }
            }
        })
    }
}

impl<'a> From<&'a Buffer> for Region<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self(Shape::Span {
            buffer,
            offset: 0,
            len: None,
        })
    }
}

impl<'a> From<&'a Image> for Region<'a> {
    fn from(image: &'a Image) -> Self {
        Self::image(
            image,
            [0, 0],
            [image.descriptor.width, image.descriptor.height],
            0,
        )
    }
}

/// A region that fits both its memory object and its array.
struct Checked {
    storage: Arc<Storage>,
    place: Place,
    host: Layout,
    /// The command's type, for each direction.
    read: u32,
    write: u32,
}

impl Queue {
    /// Reads `region` into `array`, and returns when that is done.
    pub fn read<'r, 'v>(
        &self,
        region: impl Into<Region<'r>>,
        array: impl Into<ViewMut<'v>>,
        events: Events<'_>,
    ) -> Result<()> {
        let array = array.into();
        let Checked {
            storage,
            place,
            host,
            read,
            ..
        } = region.into().check(self, array.as_view())?;
        Ticket::new(self, read, events)?
            .block(|raw, waits| raw.read_now(storage.locate(place), array.bytes, &host, waits))
    }

    /// Writes `region` from `array`, and returns when that is done.
    pub fn write<'r, 'v>(
        &self,
        region: impl Into<Region<'r>>,
        array: impl Into<View<'v>>,
        events: Events<'_>,
    ) -> Result<()> {
        let array = array.into();
        let Checked {
            storage,
            place,
            host,
            write,
            ..
        } = region.into().check(self, array)?;
        Ticket::new(self, write, events)?
            .block(|raw, waits| raw.write_now(storage.locate(place), array.bytes, &host, waits))
    }

    /// Starts reading `region`. `array` is only measured now; the result is copied to it later,
    /// with [`PendingRead::copy_to`].
    pub fn enqueue_read<'r, 'v>(
        &self,
        region: impl Into<Region<'r>>,
        array: impl Into<View<'v>>,
        events: Events<'_>,
    ) -> Result<PendingRead> {
        let Checked {
            storage,
            place,
            host,
            read,
            ..
        } = region.into().check(self, array.into())?;
        let mut ticket = Ticket::new(self, read, events)?;
        let cost = Cost::OBJECT.plus_transit(host.packed().end());
        let receipt = ticket.bill("a read", cost, [Arc::clone(&storage)])?;
        let download = Arc::new(OnceLock::new());
        let slot = Arc::clone(&download);
        let progress = ticket.enqueue(move |raw, waits| {
            let started = raw.download(storage.locate(place), &host, waits)?;
            Ok(Work::Read(Arc::clone(slot.get_or_init(|| started).event())))
        })?;
        Ok(PendingRead {
            progress,
            download,
            host,
            _receipt: receipt,
        })
    }

    /// Starts writing `region` from a copy of what `array` holds now.
    pub fn enqueue_write<'r, 'v>(
        &self,
        region: impl Into<Region<'r>>,
        array: impl Into<View<'v>>,
        events: Events<'_>,
    ) -> Result<()> {
        let array = array.into();
        let checked = region.into().check(self, array)?;
        let (rows, host) = (checked.host, checked.host.packed());
        let copy = || rows.gather(array.bytes);
        self.upload(Checked { host, ..checked }, host.end(), copy, events)
    }

    /// Starts writing `region` from `array`, which is not copied, and is freed afterwards.
    pub fn enqueue_write_owned<'r, T: Element>(
        &self,
        region: impl Into<Region<'r>>,
        array: Vec<T>,
        events: Events<'_>,
    ) -> Result<()> {
        let checked = region.into().check(self, (&array).into())?;
        let bytes = array.capacity() * size_of::<T>();
        self.upload(checked, bytes, || Ok(array), events)
    }

    /// `data` gives memory of `bytes` bytes, once the embedder's limit is known to have room for it.
    fn upload<T: Element>(
        &self,
        checked: Checked,
        bytes: usize,
        data: impl FnOnce() -> Result<Vec<T>>,
        events: Events<'_>,
    ) -> Result<()> {
        let Checked {
            storage,
            place,
            host,
            write,
            ..
        } = checked;
        let mut ticket = Ticket::new(self, write, events)?;
        ticket.bill(
            "a write",
            Cost::OBJECT.plus_transit(bytes),
            [Arc::clone(&storage)],
        )?;
        let data = data()?;
        ticket
            .enqueue(move |raw, waits| {
                raw.upload(storage.locate(place), data, &host, waits)
                    .map(Work::Plain)
            })
            .map(drop)
    }
}

/// A non-blocking read. It may be dropped at any time, and holds the bytes that it reads until then.
#[derive(Clone)]
#[must_use = "nothing reaches the array without `copy_to`"]
pub struct PendingRead {
    progress: Arc<Progress>,
    /// Set once the driver has the command.
    download: Arc<OnceLock<Download>>,
    host: Layout,
    _receipt: Receipt,
}

impl std::fmt::Debug for PendingRead {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingRead")
            .field("status", &self.progress.status())
            .finish_non_exhaustive()
    }
}

impl PendingRead {
    /// Whether the read has ended, well or badly, so that [`copy_to`](Self::copy_to) will not block.
    pub fn is_finished(&self) -> bool {
        self.progress.poll() <= COMPLETE
    }

    /// Calls `callback` once the read has ended.
    pub fn when_finished(&self, callback: impl FnOnce() + Send + 'static) {
        self.progress.when_ended(Box::new(callback));
    }

    /// Waits for the read, and copies the result to its region of `array`. Other bytes are left
    /// alone, and so are all if the read failed or `array` has become too short.
    pub fn copy_to<'v>(&self, array: impl Into<ViewMut<'v>>) -> Result<()> {
        let array = array.into().bytes;
        if self.progress.status() > COMPLETE {
            forbid_in_callback("waiting for a read")?;
            self.progress.wait()?;
        }
        self.progress.outcome()?;
        let end = self.host.end();
        ensure!(
            end <= array.len(),
            InvalidValue,
            "hostPtr has {} bytes, and the read needs {end}",
            array.len()
        );
        if let Some(bytes) = self.download.get().and_then(Download::bytes) {
            self.host.scatter(bytes, array);
            return Ok(());
        }
        Err(error!(
            ImplementationFailure,
            "the driver ended a read without completing it"
        ))
    }
}
