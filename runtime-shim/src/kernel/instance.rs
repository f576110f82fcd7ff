//! One of the driver's kernels, and the arguments that it has been given.

use std::sync::{Arc, Mutex};

use webcl_rewriter::{AddressSpace, KernelInfo, Variant};

use super::args::{Named, Value};
use super::constants::{Constant, Copies};
use crate::consts::{KERNEL_LOCAL_MEM_SIZE, KERNEL_WORK_GROUP_SIZE};
use crate::driver::{self, WaitList};
use crate::error::Result;
use crate::event::Work;
use crate::memory::Storage;
use crate::plan::{self, Instance as _, Setup};
use crate::program::{Builder, Executable};
use crate::queue::Layout;
use crate::{Queue, Report};

/// The driver's objects that a launch's arguments name. While these are held, a release on
/// another thread cannot free them.
#[derive(Default)]
pub(super) struct Resources {
    storage: Vec<Arc<Storage>>,
    constants: Vec<Constant>,
    samplers: Vec<Arc<driver::Sampler>>,
}

impl Resources {
    /// Whether a launch has nothing to do for these but to keep them until it is enqueued.
    pub(super) fn are_plain(&self, setup: &Setup) -> bool {
        !self.needs_copies(setup) && self.samplers.is_empty()
    }

    fn needs_copies(&self, setup: &Setup) -> bool {
        setup.copies_constants && !self.constants.is_empty()
    }

    /// Lets go, keeping the room for the next launch.
    pub(super) fn clear(&mut self) {
        self.storage.clear();
        self.constants.clear();
        self.samplers.clear();
    }
}

pub(super) struct Instance {
    executable: Arc<Executable>,
    /// The kernel's position in the manifest.
    kernel: usize,
    pub(super) variant: Option<Variant>,
    max_group: usize,
    local_bytes: u64,
    pub(super) raw: driver::Kernel,
    /// For each argument, the stamp of the value that `raw` has; 0 for none.
    stamps: Vec<u64>,
    /// For each pointer, the size that `raw` has; 0 for none.
    sizes: Vec<usize>,
    /// The work-group size that `raw` has, if it takes one.
    group: Option<[usize; 3]>,
    copies: Copies,
    for_held_launches: Option<Arc<Mutex<Self>>>,
}

impl plan::Instance for Instance {
    type Builder = Builder;

    fn new(executable: &Arc<Executable>, kernel: usize, variant: Option<Variant>) -> Result<Self> {
        let arity = executable.kernels()[kernel].args.len();
        let raw = executable.with_form(kernel, variant.as_ref(), driver::Program::kernel)?;
        Ok(Self {
            executable: Arc::clone(executable),
            kernel,
            copies: Copies::default(),
            for_held_launches: None,
            variant,
            max_group: raw.work_group_info(executable.device(), KERNEL_WORK_GROUP_SIZE)? as usize,
            local_bytes: raw.work_group_info(executable.device(), KERNEL_LOCAL_MEM_SIZE)?,
            raw,
            stamps: vec![0; arity],
            sizes: vec![0; arity],
            group: None,
        })
    }

    fn variant(&self) -> Option<&Variant> {
        self.variant.as_ref()
    }

    fn max_group(&self) -> usize {
        self.max_group
    }

    fn local_bytes(&self) -> u64 {
        self.local_bytes
    }
}

impl Instance {
    /// A second kernel of this form, which launches share once they are let through the gate.
    /// They do not get one each, since PoCL searches all of a program's kernels to free one.
    pub(super) fn for_held_launches(&mut self) -> Result<Arc<Mutex<Self>>> {
        if let Some(shared) = &self.for_held_launches {
            return Ok(Arc::clone(shared));
        }
        let second = Self::new(&self.executable, self.kernel, self.variant.clone())?;
        Ok(Arc::clone(
            self.for_held_launches.insert(Arc::new(Mutex::new(second))),
        ))
    }

    /// Sets the arguments whose stamps have changed, each pointer together with its size, and
    /// takes hold of the objects that the launch needs. Memory that was bound before is only
    /// seen to be unreleased, so the caller must have [pinned](crate::Context::pin_memory) it.
    pub(super) fn bind(
        &mut self,
        kernel: &KernelInfo,
        setup: &Setup,
        values: &[Option<Value>],
        stamps: &[u64],
        held: &mut Resources,
    ) -> Result<()> {
        if let Some((index, [x, y, z])) = kernel.group_size_index.zip(setup.group)
            && self.group.take() != setup.group
        {
            let lanes = [x, y, z, 0].map(|size| (size as u32).to_le_bytes());
            self.raw.set_value(index as usize, lanes.as_flattened())?;
        }
        self.group = setup.group;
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
                    let is_constant = parameter.address_space == AddressSpace::Constant;
                    if !stale && !is_constant && !object.is_released() {
                        continue;
                    }
                    let storage = object.storage(named)?;
                    if stale {
                        self.raw.set_mem(index, &storage.raw)?;
                    }
                    if is_constant {
                        held.constants.push(Constant {
                            position,
                            storage,
                            size: object.size,
                        });
                    } else {
                        held.storage.push(storage);
                    }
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
            if let Some(size_index) = parameter.size_index
                && self.sizes[position] != size
            {
                self.sizes[position] = 0;
                self.raw
                    .set_value(size_index as usize, &(size as u64).to_le_bytes())?;
                self.sizes[position] = size;
            }
            self.stamps[position] = stamps[position];
        }
        Ok(())
    }

    /// Launches the kernel, whose arguments are bound and `held`.
    pub(super) fn launch(
        &mut self,
        setup: &Setup,
        held: &mut Resources,
        (queue, raw): (&Queue, &driver::Queue),
        waits: &WaitList<'_>,
    ) -> Result<Work> {
        let Self {
            executable, kernel, ..
        } = self;
        let (info, grid) = (&executable.kernels()[*kernel], &setup.grid);
        let status = match info.status_index {
            Some(index) => {
                let buffer = driver::Mem::buffer(&executable.builder.context, &[0; Report::BYTES])?;
                self.raw.set_mem(index as usize, &buffer)?;
                Some(buffer)
            }
            None => None,
        };

        let launch = if !held.needs_copies(setup) {
            raw.launch(&self.raw, grid, waits)?
        } else {
            let in_order = queue.is_in_order().then(|| queue.id());
            let copies = self.copies.fill(&held.constants, (raw, in_order), waits)?;
            let mut filled = WaitList::default();
            for (constant, (copy, event)) in held.constants.iter().zip(&copies) {
                self.stamps[constant.position] = 0;
                self.raw
                    .set_mem(info.args[constant.position].index as usize, copy)?;
                filled.push(event);
            }
            raw.launch(&self.raw, grid, &filled)?
        };
        if !held.samplers.is_empty() {
            // OpenCL has a command keep its memory objects alive, but PoCL's do not keep samplers.
            raw.keep_for(&launch, std::mem::take(&mut held.samplers));
        }

        let Some(buffer) = status else {
            return Ok(Work::Plain(launch));
        };
        let all = Layout::span(0, Report::BYTES);
        let status = raw.download(
            (&buffer, driver::Place::Buffer(all)),
            &all,
            &WaitList::of(&launch),
        )?;
        Ok(Work::Reporting {
            launch,
            status,
            program: Arc::clone(&executable.rewritten),
            kernel: *kernel,
        })
    }
}
