//! From a kernel's arguments and a range to the form of it that runs.
//!
//! What is worked out for one launch is kept for the next, until something changes that it rests
//! on. A repeated launch compares its range, looks at its objects and calls the driver: it
//! allocates nothing, and sets only the arguments that are new.

use std::sync::Arc;

use webcl_rewriter::{Arg as Fact, KernelInfo, Launch, Variant};

use super::args::Value;
use super::instance::{Instance, Resources, Setup};
use super::limits::{self, Objects};
use super::range::NdRange;
use crate::driver::Grid;
use crate::error::{Result, ensure, error};
use crate::event::Progress;
use crate::program::Executable;
use crate::queue::Ticket;
use crate::{DeviceType, Queue};

/// A kernel on one device.
pub(super) struct Target {
    pub(super) executable: Arc<Executable>,
    /// Its position in the manifest.
    pub(super) index: usize,
    instances: Vec<Instance>,
}

/// All that an unreleased kernel holds.
pub(super) struct State {
    /// For each device of the context.
    pub(super) targets: Vec<Option<Target>>,
    pub(super) values: Vec<Option<Value>>,
    /// For each argument, how often it has changed.
    stamps: Vec<u64>,
    facts: Vec<Fact>,
    /// The device for which the objects among `values` were checked, and what was found.
    objects: Option<(usize, Objects)>,
    plan: Option<Plan>,
    /// The device and the instance of the last launch.
    last: Option<(usize, usize)>,
    held: Resources,
    _attachment: Arc<()>,
}

/// How to run `range` on the `member`th device, while `facts` and `objects` stay as they are.
struct Plan {
    member: usize,
    objects: Objects,
    range: NdRange,
    setup: Setup,
    instance: usize,
}

impl Target {
    pub(super) fn new(executable: Arc<Executable>, index: usize) -> Self {
        Self {
            executable,
            index,
            instances: Vec::new(),
        }
    }

    pub(super) fn info(&self) -> &KernelInfo {
        &self.executable.kernels()[self.index]
    }

    pub(super) fn required_group(&self) -> Option<[usize; 3]> {
        self.info()
            .required_group_size
            .map(|sizes| sizes.map(|size| size as usize))
    }

    /// The checked form, built now if need be.
    pub(super) fn checked(&mut self) -> Result<&Instance> {
        let position = self.instance(None)?;
        Ok(&self.instances[position])
    }

    fn find(&self, variant: Option<&Variant>) -> Option<usize> {
        self.instances
            .iter()
            .position(|instance| instance.variant.as_ref() == variant)
    }

    fn instance(&mut self, variant: Option<Variant>) -> Result<usize> {
        if let Some(position) = self.find(variant.as_ref()) {
            return Ok(position);
        }
        self.instances
            .push(Instance::new(&self.executable, self.index, variant)?);
        Ok(self.instances.len() - 1)
    }

    /// The position of the fastest instance that is safe for this launch.
    fn choose(&mut self, facts: &[Fact], objects: Objects, grid: &Grid) -> Result<usize> {
        let device = self.executable.device;
        let group = grid.group_size().unwrap_or(1);
        if self.executable.max_variants > 0 {
            let wide = |sizes: [usize; 3]| sizes.map(|size| size as u64);
            let launch = Launch::new(facts, wide(grid.global))
                .offset(wide(grid.offset))
                .local_size(grid.local.map(wide))
                .distinct_buffers(objects.distinct)
                .on_cpu(device.kind == DeviceType::Cpu);
            if let Some(wanted) = self.executable.rewritten.select(self.index, &launch) {
                let position = match self.find(Some(&wanted)) {
                    Some(position) => position,
                    None => self.instance(self.executable.variant_for(self.index, &wanted))?,
                };
                // A variant may need more registers than the checked form, whose limit the page sees.
                if group <= self.instances[position].max_group {
                    return Ok(position);
                }
            }
        }
        let position = self.instance(None)?;
        let limit = self.instances[position].max_group;
        ensure!(
            group <= limit,
            InvalidWorkGroupSize,
            "a work-group of {group} is too large: KERNEL_WORK_GROUP_SIZE of `{}` is {limit}",
            self.info().name
        );
        Ok(position)
    }
}

impl State {
    pub(super) fn new(targets: Vec<Option<Target>>, arity: usize, attachment: Arc<()>) -> Self {
        Self {
            targets,
            values: vec![None; arity],
            stamps: vec![0; arity],
            facts: vec![Fact::Other; arity],
            objects: None,
            plan: None,
            last: None,
            held: Resources::default(),
            _attachment: attachment,
        }
    }

    pub(super) fn set(&mut self, index: usize, value: Value, fact: Fact) {
        if self.values[index].as_ref() == Some(&value) {
            return;
        }
        if !matches!(value, Value::Bytes(_)) {
            self.objects = None;
        }
        if fact != self.facts[index] {
            self.plan = None;
        }
        (self.values[index], self.facts[index]) = (Some(value), fact);
        self.stamps[index] += 1;
    }

    /// The program and the variant that the last launch ran, unless it ran the checked form.
    pub(super) fn last_variant(&self) -> Option<(&Executable, &Variant)> {
        let (member, instance) = self.last?;
        let target = self.targets[member].as_ref()?;
        Some((
            &target.executable,
            target.instances[instance].variant.as_ref()?,
        ))
    }

    /// Launches on the `member`th device. Returns the launch's progress if it makes a report.
    pub(super) fn launch(
        &mut self,
        queue: &Queue,
        member: usize,
        range: &NdRange,
        ticket: Ticket<'_>,
    ) -> Result<Option<Arc<Progress>>> {
        let objects = match self.objects {
            Some((checked_for, objects)) if checked_for == member => objects,
            _ => self.check_objects(member)?,
        };
        let Plan {
            setup, instance, ..
        } = match &self.plan {
            Some(plan)
                if (plan.member, plan.objects) == (member, objects) && plan.range == *range =>
            {
                plan
            }
            _ => {
                let plan = self.make_plan(member, objects, range)?;
                &*self.plan.insert(plan)
            }
        };
        let instance = *instance;
        let Target {
            executable,
            index,
            instances,
        } = target(&mut self.targets, member)?;
        let (info, index) = (&executable.kernels()[*index], *index);
        let reports = info.status_index.is_some();
        let progress = if let Some(clearance) = ticket.clearance() {
            let (instance, held) = (&mut instances[instance], &mut self.held);
            let _pinned = queue.context().pin_memory();
            let result = instance
                .bind(info, &self.values, &self.stamps, held)
                .and_then(|()| {
                    if reports || ticket.has_event() || !held.are_plain() {
                        ticket
                            .run(clearance, |raw, waits| {
                                instance.launch(setup, held, (queue, raw), waits)
                            })
                            .map(Some)
                    } else {
                        ticket
                            .run_unobserved(clearance, |raw, waits| {
                                raw.launch_unobserved(&instance.raw, &setup.grid, waits)
                            })
                            .map(|()| None)
                    }
                });
            held.clear();
            result?
        } else {
            // The arguments may change before this runs, so it gets a driver kernel of its own.
            let mut own = Instance::new(executable, index, instances[instance].variant.clone())?;
            let (queue, setup, mut held) = (queue.clone(), *setup, Resources::default());
            own.bind(info, &self.values, &self.stamps, &mut held)?;
            Some(ticket.hold(Box::new(move |raw, waits| {
                own.launch(&setup, &mut held, (&queue, raw), waits)
            })))
        };
        self.last = Some((member, instance));
        Ok(progress.filter(|_| reports))
    }

    fn check_objects(&mut self, member: usize) -> Result<Objects> {
        let target = target(&mut self.targets, member)?;
        let objects = limits::check_objects(target.info(), &self.values, target.executable.device)?;
        self.objects = Some((member, objects));
        Ok(objects)
    }

    fn make_plan(&mut self, member: usize, objects: Objects, range: &NdRange) -> Result<Plan> {
        let target = target(&mut self.targets, member)?;
        let device = target.executable.device;
        let mut grid = range.check(device, target.required_group())?;
        limits::fit_private(target.info(), &mut grid, device)?;
        let instance = target.choose(&self.facts, objects, &grid)?;
        limits::check_local(
            target.info(),
            target.instances[instance].local_bytes,
            objects,
            device,
        )?;
        let setup = Setup {
            grid,
            writes_constant: objects.writes_constant,
        };
        Ok(Plan {
            member,
            objects,
            range: *range,
            setup,
            instance,
        })
    }
}

fn target(targets: &mut [Option<Target>], member: usize) -> Result<&mut Target> {
    targets[member].as_mut().ok_or_else(|| {
        error!(
            InvalidProgramExecutable,
            "the program is not built for the queue's device"
        )
    })
}
