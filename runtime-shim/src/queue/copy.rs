//! Copies from one memory object to another.

use std::sync::Arc;

use super::{Layout, Queue, Rect, Ticket};
use crate::budget::Cost;
use crate::consts::*;
use crate::driver::{self, Place};
use crate::error::{Result, ensure};
use crate::event::Work;
use crate::memory::MemoryObject;
use crate::{Buffer, Events, Image};

impl Queue {
    /// Copies `len` bytes.
    pub fn enqueue_copy_buffer(
        &self,
        (src, src_offset): (&Buffer, usize),
        (dst, dst_offset): (&Buffer, usize),
        len: usize,
        events: Events<'_>,
    ) -> Result<()> {
        self.copy(COMMAND_COPY_BUFFER, &src.0, &dst.0, events, || {
            let from = Layout::checked_span("srcBuffer", src.size(), src_offset, len)?;
            let to = Layout::checked_span("dstBuffer", dst.size(), dst_offset, len)?;
            apart((src, from), (dst, to))
        })
    }

    /// Copies a box of `[bytes, rows, slices]`.
    pub fn enqueue_copy_buffer_rect(
        &self,
        (src, src_rect): (&Buffer, Rect),
        (dst, dst_rect): (&Buffer, Rect),
        size: [usize; 3],
        events: Events<'_>,
    ) -> Result<()> {
        self.copy(COMMAND_COPY_BUFFER_RECT, &src.0, &dst.0, events, || {
            let from = Layout::checked("srcBuffer", src.size(), src_rect, size)?;
            let to = Layout::checked("dstBuffer", dst.size(), dst_rect, size)?;
            apart((src, from), (dst, to))
        })
    }

    /// Copies `[columns, rows]` of pixels between images of one format.
    pub fn enqueue_copy_image(
        &self,
        (src, src_origin): (&Image, [usize; 2]),
        (dst, dst_origin): (&Image, [usize; 2]),
        size: [usize; 2],
        events: Events<'_>,
    ) -> Result<()> {
        self.copy(COMMAND_COPY_IMAGE, &src.object, &dst.object, events, || {
            ensure!(
                src.descriptor.has_format_of(&dst.descriptor),
                ImageFormatMismatch,
                "srcImage is {} and dstImage is {}",
                src.descriptor.format_name(),
                dst.descriptor.format_name()
            );
            let (from, _) = src.place("srcImage", src_origin, size)?;
            let (to, _) = dst.place("dstImage", dst_origin, size)?;
            let meet = |axis: usize| src_origin[axis].abs_diff(dst_origin[axis]) < size[axis];
            ensure!(
                !(src == dst && meet(0) && meet(1)),
                MemCopyOverlap,
                "the source and the destination overlap"
            );
            Ok((from, to))
        })
    }

    /// Copies `[columns, rows]` of pixels to a buffer, with no gaps between rows.
    pub fn enqueue_copy_image_to_buffer(
        &self,
        (src, src_origin): (&Image, [usize; 2]),
        (dst, dst_offset): (&Buffer, usize),
        size: [usize; 2],
        events: Events<'_>,
    ) -> Result<()> {
        self.copy(
            COMMAND_COPY_IMAGE_TO_BUFFER,
            &src.object,
            &dst.0,
            events,
            || {
                let (from, [row, rows, _]) = src.place("srcImage", src_origin, size)?;
                let to = Layout::checked_span("dstBuffer", dst.size(), dst_offset, row * rows)?;
                Ok((from, Place::Buffer(to)))
            },
        )
    }

    /// Copies `[columns, rows]` of pixels from a buffer that has no gaps between rows.
    pub fn enqueue_copy_buffer_to_image(
        &self,
        (src, src_offset): (&Buffer, usize),
        (dst, dst_origin): (&Image, [usize; 2]),
        size: [usize; 2],
        events: Events<'_>,
    ) -> Result<()> {
        self.copy(
            COMMAND_COPY_BUFFER_TO_IMAGE,
            &src.0,
            &dst.object,
            events,
            || {
                let (to, [row, rows, _]) = dst.place("dstImage", dst_origin, size)?;
                let from = Layout::checked_span("srcBuffer", src.size(), src_offset, row * rows)?;
                Ok((Place::Buffer(from), to))
            },
        )
    }

    fn copy(
        &self,
        kind: u32,
        src: &MemoryObject,
        dst: &MemoryObject,
        events: Events<'_>,
        places: impl FnOnce() -> Result<(Place, Place)>,
    ) -> Result<()> {
        self.raw()?;
        let src = src.storage_in(self.context(), "the source")?;
        let dst = dst.storage_in(self.context(), "the destination")?;
        let (from, to) = places()?;
        let scratch = driver::scratch_for_copy(src.locate(from), dst.locate(to).0);
        let cost = Cost::OBJECT.plus_transit(scratch.map_or(0, |layout| layout.end()));
        let mut ticket = Ticket::new(self, kind, events)?;
        ticket.bill("a copy", cost, [&src, &dst].into_iter().map(Arc::clone))?;
        ticket
            .enqueue(move |raw, waits| {
                raw.copy(src.locate(from), dst.locate(to), waits)
                    .map(Work::Plain)
            })
            .map(drop)
    }
}

/// Checks that the two share no byte, even through sub-buffers.
fn apart((src, from): (&Buffer, Layout), (dst, to): (&Buffer, Layout)) -> Result<(Place, Place)> {
    let ((src_root, src_start), (dst_root, dst_start)) = (src.0.root(), dst.0.root());
    ensure!(
        src_root != dst_root || !from.shifted(src_start).overlaps(&to.shifted(dst_start)),
        MemCopyOverlap,
        "the source and the destination overlap"
    );
    Ok((Place::Buffer(from), Place::Buffer(to)))
}
