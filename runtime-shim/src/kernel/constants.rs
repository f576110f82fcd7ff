//! Copies of `constant` arguments that nothing else can reach.
//!
//! A kernel is given these when the page's own buffers [could change](crate::queue::Concurrency)
//! under it: through another of its arguments, or by a command that runs at the same time.

use std::sync::Arc;

use crate::driver::{self, Place, WaitList};
use crate::error::Result;
use crate::memory::Storage;
use crate::queue::Layout;

/// A `constant` argument of a launch.
pub(super) struct Constant {
    /// Among the author's parameters.
    pub(super) position: usize,
    pub(super) storage: Arc<Storage>,
    pub(super) size: usize,
}

/// The copies that one driver kernel last read, one for each `constant` parameter.
#[derive(Default)]
pub(super) struct Copies {
    /// The in-order queue that used them. Only it can write them again without racing a reader.
    queue: Option<u64>,
    buffers: Vec<(driver::Mem, usize)>,
}

impl Copies {
    /// Starts copying each of `constants`, and gives the copy with the event that fills it.
    /// `in_order` is the id of the queue, if it runs one command at a time.
    pub(super) fn fill(
        &mut self,
        constants: &[Constant],
        (queue, in_order): (&driver::Queue, Option<u64>),
        waits: &WaitList<'_>,
    ) -> Result<Vec<(&driver::Mem, driver::Event)>> {
        let sizes = self.buffers.iter().map(|(_, size)| *size);
        if in_order.is_none()
            || in_order != self.queue
            || !sizes.eq(constants.iter().map(|constant| constant.size))
        {
            let new = |constant: &Constant| {
                Ok((constant.storage.raw.scratch(constant.size)?, constant.size))
            };
            *self = Self {
                queue: in_order,
                buffers: constants.iter().map(new).collect::<Result<_>>()?,
            };
        }
        let pairs = constants.iter().zip(&self.buffers);
        pairs
            .map(|(constant, (copy, size))| {
                let all = Place::Buffer(Layout::span(0, *size));
                Ok((
                    copy,
                    queue.copy(constant.storage.locate(all), (copy, all), waits)?,
                ))
            })
            .collect()
    }
}
