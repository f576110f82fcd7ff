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
use super::plans::{Choice, Plans, Question};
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
    plans: Plans,
    /// The device and the instance of the last launch.
    last: Option<(usize, usize)>,
    held: Resources,
    _attachment: Arc<()>,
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

    /// Checks a launch against the device, and says how to run it.
    fn choose(&mut self, facts: &[Fact], objects: Objects, range: &NdRange) -> Result<Choice> {
        let device = self.executable.device;
        let mut grid = range.check(device, self.required_group())?;
        limits::fit_private(self.info(), &mut grid, device)?;
        let instance = self.fastest(facts, objects, &grid)?;
        limits::check_local(
            self.info(),
            self.instances[instance].local_bytes,
            objects,
            device,
        )?;
        let setup = Setup {
            grid,
            copies_constants: objects.constants_can_change,
        };
        Ok(Choice { setup, instance })
    }

    /// The position of the fastest instance that is safe for this launch.
    fn fastest(&mut self, facts: &[Fact], objects: Objects, grid: &Grid) -> Result<usize> {
        let device = self.executable.device;
        let group = grid.group_size().unwrap_or(1);
        if self.executable.max_variants > 0 {
            let wide = |sizes: [usize; 3]| sizes.map(|size| size as u64);
            let launch = Launch::new(facts, wide(grid.global))
                .offset(wide(grid.offset))
                .local_size(grid.local.map(wide))
                .distinct_buffers(objects.distinct)
                .on_gpu(device.kind == DeviceType::Gpu);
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
            plans: Plans::default(),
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
            self.plans.facts_changed();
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
        let context = queue.context();
        let Some(clearance) = ticket.clearance() else {
            return self.hold(queue, member, range, ticket);
        };
        // Planning can mean a build, which is too long to pin memory for. So it is done first, and
        // again in the one case in a context's life where a second queue comes in between.
        let (plan, _pinned) = loop {
            let alone = !context.concurrency().is_possible();
            let plan = self.plan(member, alone, range)?;
            let pinned = context.pin_memory();
            if alone != context.concurrency().is_possible() {
                break (plan, pinned);
            }
        };
        let Target {
            executable,
            index,
            instances,
        } = target(&mut self.targets, member)?;
        let (info, setup) = (&executable.kernels()[*index], &plan.setup);
        let reports = info.status_index.is_some();
        let (instance, held) = (&mut instances[plan.instance], &mut self.held);
        let result = instance
            .bind(info, &self.values, &self.stamps, held)
            .and_then(|()| {
                if reports || ticket.has_event() || !held.are_plain(setup) {
                    let launch = ticket.run(clearance, |raw, waits| {
                        instance.launch(setup, held, (queue, raw), waits)
                    })?;
                    Ok(reports.then_some(launch))
                } else {
                    ticket.run_unobserved(clearance, |raw, waits| {
                        raw.launch_unobserved(&instance.raw, &setup.grid, waits)
                    })?;
                    Ok(None)
                }
            });
        held.clear();
        result
    }

    /// Leaves a launch at the gate. By the time it runs, the arguments may have changed and the
    /// context may have more queues, so it gets a driver kernel of its own and relies on neither.
    fn hold(
        &mut self,
        queue: &Queue,
        member: usize,
        range: &NdRange,
        ticket: Ticket<'_>,
    ) -> Result<Option<Arc<Progress>>> {
        let Choice { setup, instance } = self.plan(member, false, range)?;
        let target = target(&mut self.targets, member)?;
        let variant = target.instances[instance].variant.clone();
        let mut own = Instance::new(&target.executable, target.index, variant)?;
        let (queue, mut held) = (queue.clone(), Resources::default());
        own.bind(target.info(), &self.values, &self.stamps, &mut held)?;
        let launch = ticket.hold(Box::new(move |raw, waits| {
            own.launch(&setup, &mut held, (&queue, raw), waits)
        }));
        Ok(target.info().status_index.map(|_| launch))
    }

    /// How to launch. `alone` says that no other command can run at the same time.
    fn plan(&mut self, member: usize, alone: bool, range: &NdRange) -> Result<Choice> {
        let mut objects = match self.objects {
            Some((checked_for, objects)) if checked_for == member => objects,
            _ => self.check_objects(member)?,
        };
        objects.distinct &= alone;
        objects.constants_can_change |= !alone;
        let question = Question {
            member,
            objects,
            range: *range,
        };
        let choice = self.plans.get_or_choose(&question, &self.facts, || {
            target(&mut self.targets, member)?.choose(&self.facts, objects, range)
        })?;
        self.last = Some((member, choice.instance));
        Ok(choice)
    }

    fn check_objects(&mut self, member: usize) -> Result<Objects> {
        let target = target(&mut self.targets, member)?;
        let objects = limits::check_objects(target.info(), &self.values, target.executable.device)?;
        self.objects = Some((member, objects));
        Ok(objects)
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
