//! From a kernel's arguments and a range to the form of it that runs.
//!
//! What is worked out for one launch is kept for the next, until something changes that it rests
//! on. A repeated launch compares its range, looks at its objects and calls the driver: it
//! allocates nothing, and sets only the arguments that are new.

use std::sync::Arc;

use webcl_rewriter::{AddressSpace, Arg as Fact, Variant};

use super::args::{Named, Value};
use super::instance::{Instance, Resources};
use crate::Queue;
use crate::budget::{Cost, Receipt};
use crate::error::{Result, error};
use crate::event::Progress;
use crate::object::lock;
use crate::plan::{Choice, Objects, Plans, Question, Setup, check_objects};
use crate::program::{Attachment, Executable};
use crate::queue::Ticket;
use crate::range::NdRange;

pub(super) type Target = crate::plan::Target<Instance>;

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
    /// The in-order queue whose copies of the present `constant` arguments can be used again.
    copied_on: Option<u64>,
    _attachment: Attachment,
    _receipt: Receipt,
}

impl State {
    pub(super) fn new(
        targets: Vec<Option<Target>>,
        arity: usize,
        attachment: Attachment,
        receipt: Receipt,
    ) -> Self {
        Self {
            targets,
            values: vec![None; arity],
            stamps: vec![0; arity],
            facts: vec![Fact::Other; arity],
            objects: None,
            plans: Plans::default(),
            last: None,
            held: Resources::default(),
            copied_on: None,
            _attachment: attachment,
            _receipt: receipt,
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
            if matches!(value, Value::Buffer(_)) {
                self.copied_on = None;
            }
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
        mut ticket: Ticket<'_>,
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
        self.bill(queue, member, &plan.setup, &mut ticket)?;
        let Target {
            executable,
            index,
            instances,
        } = target(&mut self.targets, member)?;
        let (info, setup) = (&executable.kernels()[*index], &plan.setup);
        let reports = info.status_index.is_some();
        let (instance, held) = (&mut instances[plan.instance], &mut self.held);
        let result = instance
            .bind(info, setup, &self.values, &self.stamps, held)
            .and_then(|()| {
                if reports || ticket.is_observed() || !held.are_plain(setup) {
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
    /// context may have more queues, so it keeps its arguments and relies on being alone no more.
    fn hold(
        &mut self,
        queue: &Queue,
        member: usize,
        range: &NdRange,
        mut ticket: Ticket<'_>,
    ) -> Result<Option<Arc<Progress>>> {
        let Choice { setup, instance } = self.plan(member, false, range)?;
        self.bill(queue, member, &setup, &mut ticket)?;
        let target = target(&mut self.targets, member)?;
        let shared = target.instances[instance].for_held_launches()?;
        let values = (target.info().args.iter().enumerate())
            .zip(self.values.iter().flatten())
            .map(|((position, parameter), value)| {
                value.retained(Named(position, parameter)).map(Some)
            })
            .collect::<Result<Vec<_>>>()?;
        let (executable, index) = (Arc::clone(&target.executable), target.index);
        let (queue, stamps) = (queue.clone(), self.stamps.clone());
        let launch = ticket.hold(Box::new(move |raw, waits| {
            let (mut instance, mut held) = (lock(&shared), Resources::default());
            instance.bind(
                &executable.kernels()[index],
                &setup,
                &values,
                &stamps,
                &mut held,
            )?;
            instance.launch(&setup, &mut held, (&queue, raw), waits)
        }));
        Ok(target.info().status_index.map(|_| launch))
    }

    /// Counts a launch against the embedder's limit, with its arguments and any new copies of them.
    fn bill(
        &mut self,
        queue: &Queue,
        member: usize,
        setup: &Setup,
        ticket: &mut Ticket<'_>,
    ) -> Result<()> {
        if queue.context().budget().is_none() {
            return Ok(());
        }
        let in_order = queue.is_in_order().then(|| queue.id());
        let copies = setup.copies_constants && (in_order.is_none() || in_order != self.copied_on);
        let parameters = &target(&mut self.targets, member)?.info().args;
        let mut cost = Cost::OBJECT.plus_overhead(parameters.len() * 2 * size_of::<Value>());
        let mut storage = Vec::new();
        for (parameter, value) in parameters.iter().zip(self.values.iter().flatten()) {
            let Some(object) = value.memory() else {
                continue;
            };
            // One that has been released is reported when it is bound.
            storage.extend(object.storage("").ok());
            if copies && parameter.address_space == AddressSpace::Constant {
                cost = cost.plus_overhead(object.size);
            }
        }
        ticket.bill("a launch", cost, storage)?;
        self.copied_on = in_order.filter(|_| setup.copies_constants);
        Ok(())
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
        let bound = self
            .values
            .iter()
            .map(|value| value.as_ref().map(Value::bound));
        let objects = check_objects(target.info(), bound, target.executable.device())?;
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
