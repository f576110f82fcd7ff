//! Our own objects in a context of the application's, for one device. They go with its last twin.

use std::sync::{Arc, Mutex, Weak};

use opencl_sys::CL_CONTEXT_REFERENCE_COUNT;
use webcl_shim::Result;

use crate::driver::{Object, Of, Owned};
use crate::lock;

/// How many empty journals are kept for later launches.
const SPARE: usize = 64;

pub struct Scratch {
    pub context: Object,
    pub device: Object,
    /// Each program that we have built holds a clone.
    pub programs: Arc<()>,
    queue: Mutex<Option<Arc<Owned>>>,
    /// Buffers of zeros, with their sizes.
    buffers: Mutex<Vec<(Owned, usize)>>,
}

static ALL: Mutex<Vec<Weak<Scratch>>> = Mutex::new(Vec::new());

fn all_in(context: Object) -> Vec<Arc<Scratch>> {
    let mut all: Vec<_> = lock(&ALL).iter().filter_map(Weak::upgrade).collect();
    all.retain(|it| it.context == context);
    all
}

impl Scratch {
    pub fn of(context: Object, device: Object) -> Arc<Self> {
        let known = all_in(context).into_iter().find(|it| it.device == device);
        known.unwrap_or_else(|| {
            let new = Arc::new(Self {
                context,
                device,
                programs: Arc::default(),
                queue: Mutex::default(),
                buffers: Mutex::default(),
            });
            let mut all = lock(&ALL);
            all.retain(|it| it.strong_count() > 0);
            all.push(Arc::downgrade(&new));
            new
        })
    }

    /// A queue in which nothing of the application's can be ahead.
    pub fn queue(&self) -> Result<Arc<Owned>> {
        let mut queue = lock(&self.queue);
        Ok(Arc::clone(match &*queue {
            Some(queue) => queue,
            None => queue.insert(Arc::new(self.context.create_queue(self.device)?)),
        }))
    }

    pub(super) fn buffer(&self, bytes: usize) -> Result<Owned> {
        let spare = lock(&self.buffers)
            .extract_if(.., |it| it.1 == bytes)
            .next();
        spare.map_or_else(|| self.context.create_zeroed_buffer(bytes), |it| Ok(it.0))
    }

    pub(super) fn keep(&self, buffer: Owned, bytes: usize) {
        let mut buffers = lock(&self.buffers);
        if buffers.len() == SPARE {
            buffers.remove(0);
        }
        buffers.push((buffer, bytes));
    }
}

/// How much of a context's count is ours. What is cheap to make again is let go, and whether a program
/// counts is up to the driver.
pub(super) fn references_to(context: Object) -> usize {
    let mut programs = 0;
    for scratch in all_in(context) {
        lock(&scratch.buffers).clear();
        lock(&scratch.queue).take();
        programs += Arc::strong_count(&scratch.programs) - 1;
    }
    let count = || context.number(Of::Context, CL_CONTEXT_REFERENCE_COUNT);
    let (before, _another) = (count(), context.create_program(";"));
    if count() > before { programs } else { 0 }
}
