//! Transfers, copies, markers and barriers.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use opencl3::command_queue as cl;
use opencl3::types::CL_NON_BLOCKING;

use super::{Event, Mem, Queue, WaitList, failed};
use crate::consts::COMPLETE;
use crate::error::Result;
use crate::queue::Layout;

/// Part of a memory object, already checked against its bounds.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// Bytes of a buffer.
    Buffer(Layout),
    /// Pixels of an image.
    Image {
        origin: [usize; 3],
        size: [usize; 3],
    },
}

/// A memory object and a part of it.
type Located<'a> = (&'a Mem, Place);

/// Host memory that the driver writes while Rust holds no reference to it.
struct Staging(NonNull<[u8]>);

// SAFETY: it is a `Box<[u8]>` that is read only after its one writer has finished.
unsafe impl Send for Staging {}
// SAFETY: as above.
unsafe impl Sync for Staging {}

impl Drop for Staging {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and the command keeps an `Arc` while it runs.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// A read into memory of its own.
pub(crate) struct Download {
    event: Arc<Event>,
    staging: Arc<Staging>,
}

impl Download {
    pub(crate) fn event(&self) -> &Arc<Event> {
        &self.event
    }

    /// What was read, once the command has completed.
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: the command was the only writer, and it is complete.
        (self.event.status() == COMPLETE).then(|| unsafe { self.staging.0.as_ref() })
    }
}

/// The buffer that a copy must go through, if any. Within one buffer, drivers refuse differing
/// pitches and guess at overlap.
pub(crate) fn scratch_for_copy((src, from): Located<'_>, dst: &Mem) -> Option<Layout> {
    match from {
        Place::Buffer(shape) if src.0 == dst.0 && !shape.is_one_row() => Some(shape.packed()),
        _ => None,
    }
}

impl Queue {
    /// Starts reading `place` into new memory, as rows of `shape`'s size with no gaps.
    pub(crate) fn download(
        &self,
        (mem, place): Located<'_>,
        shape: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Download> {
        let packed = shape.packed();
        let bytes = crate::host::zeroed(packed.end())?.into_boxed_slice();
        let staging = Arc::new(Staging(NonNull::from(Box::leak(bytes))));
        // SAFETY: the memory holds `packed`, lives as long as the command, and is not read
        // until that is complete.
        let event = unsafe { self.read((mem, place), staging.0.as_ptr().cast(), &packed, waits) }?;
        self.keep_for(&event, Arc::clone(&staging));
        Ok(Download {
            event: Arc::new(event),
            staging,
        })
    }

    /// Starts writing the part `host` of `data` to `place`.
    pub(crate) fn upload<T: crate::Element>(
        &self,
        (mem, place): Located<'_>,
        data: Vec<T>,
        host: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        assert!(host.end() <= size_of_val(data.as_slice()));
        // SAFETY: `data` holds `host`, and its heap memory is left alone until the command ends.
        let event = unsafe { self.write((mem, place), data.as_ptr().cast(), host, waits) }?;
        self.keep_for(&event, data);
        Ok(event)
    }

    /// Reads `place` into the part `host` of `data`, and returns when that has ended.
    pub(crate) fn read_now(
        &self,
        (mem, place): Located<'_>,
        data: &mut [u8],
        host: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        assert!(host.end() <= data.len());
        // SAFETY: `data` holds `host`, and stays borrowed until the command has ended.
        self.outwait(unsafe { self.read((mem, place), data.as_mut_ptr(), host, waits) }?)
    }

    /// Writes the part `host` of `data` to `place`, and returns when that has ended.
    pub(crate) fn write_now(
        &self,
        (mem, place): Located<'_>,
        data: &[u8],
        host: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        assert!(host.end() <= data.len());
        // SAFETY: `data` holds `host`, and stays borrowed until the command has ended.
        self.outwait(unsafe { self.write((mem, place), data.as_ptr(), host, waits) }?)
    }

    /// Waits for `event`. If the wait itself fails the command may be running yet, so the whole
    /// queue is drained.
    fn outwait(&self, event: Event) -> Result<Event> {
        event.wait().inspect_err(|_| drop(self.finish()))?;
        Ok(event)
    }

    /// # Safety
    /// The part `host` of the memory at `base` must be the command's alone until it ends, and
    /// have the size of `place`.
    unsafe fn read(
        &self,
        (mem, place): Located<'_>,
        base: *mut u8,
        host: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        let (count, list) = waits.raw();
        let to: *mut c_void = base.wrapping_add(host.start).cast();
        // SAFETY: the caller vouches for `to`; the arrays are read during the call only.
        let event = unsafe {
            match place {
                Place::Buffer(from) if from.is_one_row() => cl::enqueue_read_buffer(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    from.start,
                    from.size[0],
                    to,
                    count,
                    list,
                ),
                Place::Buffer(from) => cl::enqueue_read_buffer_rect(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    from.origin().as_ptr(),
                    [0; 3].as_ptr(),
                    from.size.as_ptr(),
                    from.row_pitch,
                    from.slice_pitch,
                    host.row_pitch,
                    host.slice_pitch,
                    to,
                    count,
                    list,
                ),
                Place::Image { origin, size } => cl::enqueue_read_image(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    origin.as_ptr(),
                    size.as_ptr(),
                    host.row_pitch,
                    0,
                    to,
                    count,
                    list,
                ),
            }
        };
        event.map(Event).map_err(failed("clEnqueueRead"))
    }

    /// # Safety
    /// The part `host` of the memory at `base` must stay unchanged until the command ends, and
    /// have the size of `place`.
    unsafe fn write(
        &self,
        (mem, place): Located<'_>,
        base: *const u8,
        host: &Layout,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        let (count, list) = waits.raw();
        let from: *mut c_void = base.wrapping_add(host.start).cast_mut().cast();
        // SAFETY: the caller vouches for `from`; the arrays are read during the call only.
        let event = unsafe {
            match place {
                Place::Buffer(to) if to.is_one_row() => cl::enqueue_write_buffer(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    to.start,
                    to.size[0],
                    from,
                    count,
                    list,
                ),
                Place::Buffer(to) => cl::enqueue_write_buffer_rect(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    to.origin().as_ptr(),
                    [0; 3].as_ptr(),
                    to.size.as_ptr(),
                    to.row_pitch,
                    to.slice_pitch,
                    host.row_pitch,
                    host.slice_pitch,
                    from,
                    count,
                    list,
                ),
                Place::Image { origin, size } => cl::enqueue_write_image(
                    self.0,
                    mem.0,
                    CL_NON_BLOCKING,
                    origin.as_ptr(),
                    size.as_ptr(),
                    host.row_pitch,
                    0,
                    from,
                    count,
                    list,
                ),
            }
        };
        event.map(Event).map_err(failed("clEnqueueWrite"))
    }

    /// Starts a copy between two places of one size that do not overlap.
    pub(crate) fn copy(
        &self,
        (src, from): Located<'_>,
        (dst, to): Located<'_>,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        if let Some(packed) = scratch_for_copy((src, from), dst) {
            let scratch = src.scratch(packed.end())?;
            let between = (&scratch, Place::Buffer(packed));
            let filled = self.copy((src, from), between, waits)?;
            return self.copy(between, (dst, to), &WaitList::of(&filled));
        }
        let (count, list) = waits.raw();
        let (queue, src, dst) = (self.0, src.0, dst.0);
        // SAFETY: the objects are alive, and the arrays are read during the call only.
        let event = unsafe {
            match (from, to) {
                (Place::Buffer(from), Place::Buffer(to)) if from.is_one_row() => {
                    cl::enqueue_copy_buffer(
                        queue,
                        src,
                        dst,
                        from.start,
                        to.start,
                        from.size[0],
                        count,
                        list,
                    )
                }
                (Place::Buffer(from), Place::Buffer(to)) => cl::enqueue_copy_buffer_rect(
                    queue,
                    src,
                    dst,
                    from.origin().as_ptr(),
                    to.origin().as_ptr(),
                    from.size.as_ptr(),
                    from.row_pitch,
                    from.slice_pitch,
                    to.row_pitch,
                    to.slice_pitch,
                    count,
                    list,
                ),
                (Place::Image { origin, size }, Place::Buffer(to)) => {
                    cl::enqueue_copy_image_to_buffer(
                        queue,
                        src,
                        dst,
                        origin.as_ptr(),
                        size.as_ptr(),
                        to.start,
                        count,
                        list,
                    )
                }
                (Place::Buffer(from), Place::Image { origin, size }) => {
                    cl::enqueue_copy_buffer_to_image(
                        queue,
                        src,
                        dst,
                        from.start,
                        origin.as_ptr(),
                        size.as_ptr(),
                        count,
                        list,
                    )
                }
                (Place::Image { origin: from, size }, Place::Image { origin: to, .. }) => {
                    cl::enqueue_copy_image(
                        queue,
                        src,
                        dst,
                        from.as_ptr(),
                        to.as_ptr(),
                        size.as_ptr(),
                        count,
                        list,
                    )
                }
            }
        };
        event.map(Event).map_err(failed("clEnqueueCopy"))
    }

    /// A command that ends when all before it have.
    pub(crate) fn marker(&self) -> Result<Event> {
        // SAFETY: the list is empty.
        unsafe { cl::enqueue_marker_with_wait_list(self.0, 0, std::ptr::null()) }
            .map(Event)
            .map_err(failed("clEnqueueMarkerWithWaitList"))
    }

    /// Makes later commands wait for `waits`, or for all earlier commands if it is empty.
    pub(crate) fn barrier(&self, waits: &WaitList<'_>) -> Result<Event> {
        let (count, list) = waits.raw();
        // SAFETY: the list borrows living events.
        unsafe { cl::enqueue_barrier_with_wait_list(self.0, count, list) }
            .map(Event)
            .map_err(failed("clEnqueueBarrierWithWaitList"))
    }
}
