//! Buffers, images and samplers.

mod buffer;
mod image;
mod regions;
mod sampler;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use self::buffer::Buffer;
pub use self::image::{Image, ImageDescriptor};
pub use self::sampler::Sampler;
use crate::budget::{Charge, Receipt};
use crate::consts::*;
use crate::driver::{self, Place};
use crate::error::{Result, error};
use crate::info::unknown_query;
use crate::object::{Release, Slot, next_id};
use crate::{Context, Info, MemFlags};

/// What buffers and images have in common: `WebCLMemoryObject`.
pub(crate) struct MemoryObject {
    pub(crate) id: u64,
    pub(crate) context: Context,
    pub(crate) flags: MemFlags,
    pub(crate) size: usize,
    /// For a sub-buffer, its parent and its offset there.
    parent: Option<(Buffer, usize)>,
    released: AtomicBool,
    storage: Slot<Storage>,
}

/// A driver's memory object, and what must last as long as it does.
pub(crate) struct Storage {
    pub(crate) raw: driver::Mem,
    backing: Backing,
    /// Those of its sub-buffers, where the driver needs them kept apart.
    regions: regions::Regions,
    _receipt: Receipt,
}

enum Backing {
    Own(#[expect(dead_code, reason = "kept for its `Drop`")] Charge),
    /// The parent's storage, and the offset there.
    Parent(
        Arc<Storage>,
        usize,
        #[expect(dead_code, reason = "kept for its `Drop`")] Option<regions::Claim>,
    ),
}

impl Storage {
    /// The object that owns the bytes of `place`, and their place in it.
    ///
    /// Only launches are given a sub-buffer: PoCL 3.1 crashes on one in rectangle and image copies.
    pub(crate) fn locate(&self, place: Place) -> (&driver::Mem, Place) {
        match (&self.backing, place) {
            (Backing::Parent(parent, offset, _), Place::Buffer(layout)) => {
                (&parent.raw, Place::Buffer(layout.shifted(*offset)))
            }
            _ => (&self.raw, place),
        }
    }
}

impl Release for MemoryObject {
    fn release(&self) {
        self.released.store(true, Ordering::Relaxed);
        self.context.outwait_pins();
        self.storage.release();
    }
}

impl MemoryObject {
    fn new(
        context: &Context,
        flags: MemFlags,
        size: usize,
        parent: Option<(Buffer, usize)>,
        raw: driver::Mem,
        (backing, receipt): (Backing, Receipt),
    ) -> Arc<Self> {
        let storage = Slot::new(Storage {
            raw,
            backing,
            regions: Default::default(),
            _receipt: receipt,
        });
        let object = Arc::new(Self {
            id: next_id(),
            context: context.clone(),
            flags,
            size,
            parent,
            released: AtomicBool::new(false),
            storage,
        });
        context.adopt(&object);
        object
    }

    /// An object with the same storage that nothing can release. The caller knows this one as `what`.
    pub(crate) fn retained(&self, what: impl std::fmt::Display) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            context: self.context.clone(),
            parent: self.parent.clone(),
            released: AtomicBool::new(false),
            storage: Slot::new(self.storage(what)?),
            ..*self
        }))
    }

    pub(crate) fn is_released(&self) -> bool {
        self.released.load(Ordering::Relaxed)
    }

    /// The context of this object, which the caller knows as `what`, unless it is released.
    pub(crate) fn owner(&self, what: &str) -> Result<&Context> {
        if self.is_released() {
            Err(released(what))
        } else {
            Ok(&self.context)
        }
    }

    /// The storage of this object, which the caller knows as `what`.
    pub(crate) fn storage(&self, what: impl std::fmt::Display) -> Result<Arc<Storage>> {
        self.storage.get().ok_or_else(|| released(what))
    }

    /// The storage of the argument `what` of a command in `context`.
    pub(crate) fn storage_in(&self, context: &Context, what: &str) -> Result<Arc<Storage>> {
        let storage = self.storage(what)?;
        context.check_owns(what, &self.context)?;
        Ok(storage)
    }

    /// The id of the object that owns these bytes, and where they start in it.
    pub(crate) fn root(&self) -> (u64, usize) {
        self.parent
            .as_ref()
            .map_or((self.id, 0), |(parent, offset)| (parent.id(), *offset))
    }

    fn info(&self, kind: u32, name: u32) -> Result<Info> {
        self.storage("the memory object")?;
        Ok(match name {
            MEM_TYPE => Info::number(kind),
            MEM_FLAGS => Info::number(self.flags),
            MEM_SIZE => Info::size(self.size),
            MEM_CONTEXT => Info::Context(self.context.clone()),
            MEM_ASSOCIATED_MEMOBJECT => self
                .parent
                .as_ref()
                .map_or(Info::Null, |(parent, _)| Info::Buffer(parent.clone())),
            MEM_OFFSET => Info::size(self.root().1),
            _ => return Err(unknown_query("a memory object", name)),
        })
    }
}

fn released(what: impl std::fmt::Display) -> crate::Error {
    error!(InvalidMemObject, "{what} has been released")
}
