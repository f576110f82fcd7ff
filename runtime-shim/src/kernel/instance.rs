//! One of the driver's kernels, and the arguments that it has been given.

use std::sync::Arc;

use webcl_rewriter::{KernelInfo, Variant};

use super::args::{Named, Value};
use super::range::Grid;
use crate::Report;
use crate::consts::{KERNEL_LOCAL_MEM_SIZE, KERNEL_WORK_GROUP_SIZE};
use crate::driver::{self, WaitList};
use crate::error::Result;
use crate::event::Work;
use crate::memory::Storage;
use crate::program::Executable;
use crate::queue::Layout;

/// The driver's objects that a launch's arguments name. While these are held, a release on
/// another thread cannot free them.
#[derive(Default)]
pub(super) struct Resources {
    storage: Vec<Arc<Storage>>,
    samplers: Vec<Arc<driver::Sampler>>,
}

impl Resources {
    /// Lets go, keeping the room for the next launch.
    pub(super) fn clear(&mut self) {
        self.storage.clear();
        self.samplers.clear();
    }
}

pub(super) struct Instance {
    pub(super) variant: Option<Variant>,
    /// The largest group that the driver takes for this form.
    pub(super) max_group: usize,
    /// The local memory of its variables, by the driver's count.
    pub(super) local_bytes: u64,
    pub(super) raw: driver::Kernel,
    /// For each argument, the stamp of the value that `raw` has; 0 for none.
    stamps: Vec<u64>,
}

impl Instance {
    pub(super) fn new(
        executable: &Executable,
        kernel: usize,
        variant: Option<Variant>,
    ) -> Result<Self> {
        let raw = executable.kernel(kernel, variant.as_ref())?;
        Ok(Self {
            variant,
            max_group: raw.work_group_info(executable.device, KERNEL_WORK_GROUP_SIZE)? as usize,
            local_bytes: raw.work_group_info(executable.device, KERNEL_LOCAL_MEM_SIZE)?,
            raw,
            stamps: vec![0; executable.kernels()[kernel].args.len()],
        })
    }

    /// Takes hold of the objects in `values`, and sets the arguments whose stamps have changed,
    /// each pointer together with its size.
    pub(super) fn bind(
        &mut self,
        kernel: &KernelInfo,
        values: &[Option<Value>],
        stamps: &[u64],
        held: &mut Resources,
    ) -> Result<()> {
        for (position, (parameter, value)) in
            kernel.args.iter().zip(values.iter().flatten()).enumerate()
        {
            let (named, index) = (Named(position, parameter), parameter.index as usize);
            let stale = self.stamps[position] != stamps[position];
            if stale {
                // If the driver refuses part of what follows, nothing is known of this argument.
                self.stamps[position] = 0;
            }
            let size = match value {
                Value::Buffer(crate::Buffer(object))
                | Value::Image(crate::Image { object, .. }) => {
                    let storage = object.storage(named)?;
                    if stale {
                        self.raw.set_mem(index, &storage.raw)?;
                    }
                    held.storage.push(storage);
                    object.size
                }
                Value::Sampler(sampler) => {
                    let sampler = sampler.raw(named)?;
                    if stale {
                        self.raw.set_sampler(index, &sampler)?;
                    }
                    held.samplers.push(sampler);
                    0
                }
                Value::Local(bytes) if stale => {
                    self.raw.set_local(index, *bytes).map(|()| *bytes)?
                }
                Value::Bytes(bytes) if stale => self.raw.set_value(index, bytes).map(|()| 0)?,
                Value::Local(_) | Value::Bytes(_) => continue,
            };
            if stale && let Some(size_index) = parameter.size_index {
                self.raw
                    .set_value(size_index as usize, &(size as u64).to_le_bytes())?;
            }
            self.stamps[position] = stamps[position];
        }
        Ok(())
    }

    /// Launches the kernel, whose arguments are bound and `held`.
    pub(super) fn launch(
        &mut self,
        (executable, kernel): (&Executable, usize),
        grid: &Grid,
        held: &mut Resources,
        queue: &driver::Queue,
        waits: &WaitList<'_>,
    ) -> Result<Work> {
        let status = match executable.kernels()[kernel].status_index {
            Some(index) => {
                let buffer = driver::Mem::buffer(&executable.context, &[0; Report::BYTES])?;
                self.raw.set_mem(index as usize, &buffer)?;
                Some(buffer)
            }
            None => None,
        };
        let launch = queue.launch(
            &self.raw,
            grid.dimensions,
            (&grid.offset, &grid.global, grid.local.as_ref()),
            waits,
        )?;
        if !held.samplers.is_empty() {
            // OpenCL has a command keep its memory objects alive, but PoCL's do not keep samplers.
            queue.keep_for(&launch, std::mem::take(&mut held.samplers));
        }
        let Some(buffer) = status else {
            return Ok(Work::Plain(launch));
        };
        let all = Layout::span(0, Report::BYTES);
        let place = (&buffer, driver::Place::Buffer(all));
        let status = queue.download(place, &all, &WaitList::of(&launch))?;
        Ok(Work::Reporting {
            launch,
            status,
            program: Arc::clone(&executable.rewritten),
            kernel,
        })
    }
}
