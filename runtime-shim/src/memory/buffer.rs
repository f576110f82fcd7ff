//! `WebCLBuffer`.

use std::sync::Arc;

use super::{Backing, MemoryObject};
use crate::budget::Cost;
use crate::consts::MEM_OBJECT_BUFFER;
use crate::error::{Result, ensure, error};
use crate::object::{Release, identity};
use crate::queue::Layout;
use crate::{Context, Info, MemFlags, driver};

/// Bytes in a device's global memory.
#[derive(Clone)]
pub struct Buffer(pub(crate) Arc<MemoryObject>);

identity!(Buffer);

impl Buffer {
    pub(crate) fn new(
        context: &Context,
        flags: MemFlags,
        size: usize,
        data: Option<&[u8]>,
    ) -> Result<Self> {
        let raw_context = context.raw()?;
        let limit = context.max_alloc_bytes();
        ensure!(
            (1..=limit).contains(&(size as u64)),
            InvalidBufferSize,
            "sizeInBytes is {size}, and must be from 1 to DEVICE_MAX_MEM_ALLOC_SIZE ({limit})"
        );
        let too_short = |len| {
            error!(
                InvalidHostPtr,
                "hostPtr has {len} bytes, and sizeInBytes is {size}"
            )
        };
        let data = data
            .map(|data| data.get(..size).ok_or_else(|| too_short(data.len())))
            .transpose()?;
        let (charge, receipt) = context.charge_memory("a buffer", size)?;
        let raw = match data {
            Some(data) => driver::Mem::buffer(&raw_context, data)?,
            None => driver::Mem::zeroed_buffer(&raw_context, context.members()[0].hardware, size)?,
        };
        Ok(Self(MemoryObject::new(
            context,
            flags,
            size,
            None,
            raw,
            (Backing::Own(charge), receipt),
        )))
    }

    /// A buffer that shares `size` bytes of this one, from `origin` on. It keeps them alive when
    /// this one is released.
    pub fn create_sub_buffer(&self, flags: MemFlags, origin: usize, size: usize) -> Result<Self> {
        let (this, storage) = (&self.0, self.0.storage("the buffer")?);
        ensure!(
            this.parent.is_none(),
            InvalidMemObject,
            "a sub-buffer cannot have sub-buffers"
        );
        ensure!(
            this.flags == MemFlags::ReadWrite || this.flags == flags,
            InvalidValue,
            "a {} buffer cannot have a {flags} sub-buffer",
            this.flags
        );
        Layout::checked_span("the buffer", this.size, origin, size)?;
        for member in this.context.members() {
            let alignment = member.hardware.sub_buffer_alignment;
            ensure!(
                origin.is_multiple_of(alignment),
                MisalignedSubBufferOffset,
                "origin is {origin}, and must be a multiple of {alignment} bytes"
            );
        }
        let is_fragile =
            (this.context.members().iter()).any(|member| member.hardware.crashes_on_overlap);
        let claim = is_fragile.then(|| storage.regions.claim(origin..origin + size));
        let claim = claim.transpose()?;
        let receipt = this.context.charge("a sub-buffer", Cost::OBJECT)?;
        let raw = storage.raw.sub_buffer(origin, size)?;
        let parent = Some((self.clone(), origin));
        Ok(Self(MemoryObject::new(
            &this.context,
            flags,
            size,
            parent,
            raw,
            (Backing::Parent(storage, origin, claim), receipt),
        )))
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Answers one of the `MEM_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        self.0.info(MEM_OBJECT_BUFFER, name)
    }

    /// Releases the buffer. Commands that are already enqueued keep its memory until they end.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.0.is_released()
    }
}
