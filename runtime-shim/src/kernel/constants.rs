//! Keeps `constant` memory constant while a kernel reads it.
//!
//! A compiler may load from `constant` memory twice where the source does so once. If the memory
//! changed between the two, the index that was checked would not be the one that is used. A page
//! can change it through another argument of the same launch, or with a command that runs at the
//! same time. Where either is possible, the kernel is given a copy that nothing else can reach.
//! A context with one in-order queue, which is the usual kind, needs none.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use crate::consts::COMPLETE;
use crate::driver::{self, Place, WaitList};
use crate::error::Result;
use crate::memory::Storage;
use crate::object::lock;
use crate::queue::Layout;

/// Whether two commands of a context can run at once.
#[derive(Default)]
pub(crate) struct Concurrency(Mutex<Queues>);

#[derive(Default)]
enum Queues {
    #[default]
    None,
    /// One in-order queue, and its last launch that read the page's own `constant` buffers.
    One(Weak<driver::Queue>, Option<driver::Event>),
    /// More. New queues must still wait for that launch.
    Concurrent(Option<driver::Event>),
}

/// While this is held, the context's commands run one at a time and it gets no new queue.
pub(super) struct Alone<'a>(MutexGuard<'a, Queues>);

impl Concurrency {
    /// Takes note of a new queue, before it has any command.
    pub(crate) fn admit(&self, queue: &Arc<driver::Queue>, in_order: bool) -> Result<()> {
        let mut queues = lock(&self.0);
        *queues = match std::mem::take(&mut *queues) {
            Queues::None if in_order => Queues::One(Arc::downgrade(queue), None),
            Queues::None => Queues::Concurrent(None),
            Queues::One(first, reader) => {
                // Failure shows in the reader's event. Freeing a queue flushes it too.
                let _ = first.upgrade().map(|first| first.flush());
                Queues::Concurrent(reader)
            }
            concurrent => concurrent,
        };
        match &*queues {
            Queues::Concurrent(Some(reader)) if reader.status() > COMPLETE => {
                queue.barrier(&WaitList::of(reader)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Lets go of the last launch if it has ended, since its event keeps the driver's queue and
    /// context alive.
    pub(crate) fn forget_ended(&self) {
        if let Queues::One(_, reader) | Queues::Concurrent(reader) = &mut *lock(&self.0) {
            reader.take_if(|reader| reader.status() <= COMPLETE);
        }
    }

    pub(super) fn alone(&self) -> Option<Alone<'_>> {
        let queues = lock(&self.0);
        matches!(*queues, Queues::One(..)).then_some(Alone(queues))
    }
}

impl Alone<'_> {
    /// Runs `launch`, which reads the page's own buffers as `constant`, and has any queue that is
    /// made later wait for it.
    pub(super) fn launch(
        mut self,
        launch: impl FnOnce() -> Result<driver::Event>,
    ) -> Result<driver::Event> {
        let launch = launch()?;
        if let Queues::One(_, reader) = &mut *self.0 {
            *reader = Some(launch.retain()?);
        }
        Ok(launch)
    }
}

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
