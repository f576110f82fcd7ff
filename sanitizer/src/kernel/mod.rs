//! The application's kernels, and the launch of their twins.

mod args;
mod instance;

use std::sync::{Arc, LazyLock, Mutex};

use opencl_sys::*;
use rustc_hash::FxHashMap;
use webcl_rewriter::Arg as Fact;
use webcl_shim::plan::{Grid, Objects, Plans, Question, Target, check_objects};
use webcl_shim::{NdRange, Result};

use self::args::{Argument, Value};
pub use self::args::{Given, release_sampler};
use self::instance::Instance;
use crate::channel::{Cause, Notice};
use crate::driver::{Object, Of, Owned};
use crate::journal::Journal;
use crate::{digest, lock, program};

pub struct Kernel {
    name: String,
    program: Object,
    context: Option<Object>,
    /// For each device, the position of its twin; none if the program could not be protected there.
    devices: FxHashMap<Object, Option<usize>>,
    twins: Vec<Target<Instance>>,
    arguments: Vec<Option<Argument>>,
    /// For each argument, how often it has been set.
    stamps: Vec<u64>,
    facts: Vec<Fact>,
    /// The twin for which the objects among the arguments were checked, and what was found.
    objects: Option<(usize, Objects)>,
    plans: Plans,
    /// It may reach shared virtual memory that is no argument.
    pub follows_pointers: bool,
    /// The digests of the notices that it has given.
    told: Vec<u64>,
}

/// Why a launch has not been made.
pub struct Unprotected {
    /// Unless that has been said.
    pub notice: Option<Notice>,
    /// What to fail with under `--strict`.
    pub status: cl_int,
}

/// A kernel, with the application's count of references to it.
type Counted = (usize, Arc<Mutex<Kernel>>);

static KERNELS: LazyLock<Mutex<FxHashMap<Object, Counted>>> = LazyLock::new(Mutex::default);

pub fn with<T>(kernel: Object, action: impl FnOnce(&mut Kernel) -> T) -> Option<T> {
    let known = Arc::clone(&lock(&KERNELS).get(&kernel)?.1);
    Some(action(&mut lock(&known)))
}

pub fn created(kernel: Object, program: Object) {
    let name = kernel.text(Of::Kernel, CL_KERNEL_FUNCTION_NAME);
    let arity = kernel.number(Of::Kernel, CL_KERNEL_NUM_ARGS);
    let (mut devices, mut twins) = (FxHashMap::default(), Vec::new());
    for (device, twin) in program::attach(program) {
        let Ok(twin) = twin else {
            devices.insert(device, None);
            continue;
        };
        let mut kernels = twin.kernels().iter();
        if let Some(index) = kernels.position(|it| it.name == name && it.args.len() == arity) {
            devices.insert(device, Some(twins.len()));
            twins.push(Target::new(twin, index));
        }
    }
    let new = Kernel {
        name,
        program,
        context: kernel.related(Of::Kernel, CL_KERNEL_CONTEXT),
        devices,
        twins,
        arguments: vec![None; arity],
        stamps: vec![0; arity],
        facts: vec![Fact::Other; arity],
        objects: None,
        plans: Plans::default(),
        follows_pointers: false,
        told: Vec::new(),
    };
    lock(&KERNELS).insert(kernel, (1, Arc::new(Mutex::new(new))));
}

pub fn cloned(clone: Object, kernel: Object) {
    with(kernel, |old| {
        created(clone, old.program);
        with(clone, |new| {
            (new.arguments, new.stamps) = (old.arguments.clone(), old.stamps.clone());
            (new.facts, new.follows_pointers) = (old.facts.clone(), old.follows_pointers);
        });
    });
}

pub fn retain(kernel: Object) {
    if let Some((references, _)) = lock(&KERNELS).get_mut(&kernel) {
        *references += 1;
    }
}

pub fn release(kernel: Object) {
    let mut kernels = lock(&KERNELS);
    let left = kernels.get_mut(&kernel).map(|(references, _)| {
        *references -= 1;
        *references
    });
    let gone = (left == Some(0)).then(|| kernels.remove(&kernel));
    // Releasing a twin calls the driver, which may call the application.
    drop(kernels);
    drop(gone);
}

impl Drop for Kernel {
    fn drop(&mut self) {
        program::release(self.program);
    }
}

impl Kernel {
    pub fn set(&mut self, index: u32, given: Given<'_>) {
        let parameter = self
            .twins
            .first()
            .and_then(|it| it.info().args.get(index as usize));
        if let Some((parameter, context)) = parameter.zip(self.context) {
            let (argument, fact) = Argument::new(parameter, given, context);
            self.store(index as usize, argument, fact);
        }
    }

    pub fn set_shared(&mut self, index: u32) {
        if (index as usize) < self.arguments.len() {
            self.store(index as usize, Argument::SHARED, Fact::Other);
        }
    }

    fn store(&mut self, index: usize, argument: Argument, fact: Fact) {
        if self.arguments[index]
            .as_ref()
            .is_none_or(|old| old.bound != argument.bound)
        {
            self.objects = None;
        }
        if fact != self.facts[index] {
            self.plans.facts_changed();
        }
        (self.arguments[index], self.facts[index]) = (Some(argument), fact);
        self.stamps[index] += 1;
    }

    /// Launches the twin. `enqueue` is told whether an event is needed, and then gives one.
    pub fn launch(
        &mut self,
        queue: Object,
        range: &NdRange,
        number: u64,
        enqueue: impl FnOnce(Object, &Grid, bool) -> Result<Option<Owned>>,
    ) -> Result<(), Unprotected> {
        let device = queue.related(Of::Queue, CL_QUEUE_DEVICE);
        let twin = device.and_then(|it| program::for_device(&self.devices, it).copied());
        let is_shared = |it: &Argument| matches!(it.value, Value::Shared);
        let (cause, why, status) = match twin {
            // Its build has had a notice.
            Some(None) => {
                return Err(Unprotected {
                    notice: None,
                    status: CL_INVALID_PROGRAM_EXECUTABLE,
                });
            }
            None => (Cause::Launch, "it has no twin for this device".into(), None),
            _ if self.follows_pointers || self.arguments.iter().flatten().any(is_shared) => (
                Cause::SharedMemory,
                "it uses shared virtual memory".into(),
                None,
            ),
            Some(Some(twin)) => match self.launch_twin(twin, queue, range, number, enqueue) {
                Ok(()) => return Ok(()),
                Err(error) => (
                    Cause::Launch,
                    error.message().to_owned(),
                    error.kind().code(),
                ),
            },
        };
        let notice = cause.notice(
            format!("a launch of `{}` cannot be checked: {why}", self.name),
            "",
        );
        let key = digest(&notice.message);
        let is_new = !self.told.contains(&key);
        self.told.extend(is_new.then_some(key));
        Err(Unprotected {
            notice: is_new.then_some(notice),
            status: status.unwrap_or(CL_INVALID_OPERATION),
        })
    }

    fn launch_twin(
        &mut self,
        member: usize,
        queue: Object,
        range: &NdRange,
        number: u64,
        enqueue: impl FnOnce(Object, &Grid, bool) -> Result<Option<Owned>>,
    ) -> Result<()> {
        let target = &mut self.twins[member];
        let objects = match self.objects {
            Some((checked_for, objects)) if checked_for == member => objects,
            _ => {
                let bound = self
                    .arguments
                    .iter()
                    .map(|it| it.as_ref().map(|it| it.bound));
                check_objects(target.info(), bound, target.executable.device())?
            }
        };
        self.objects = Some((member, objects));
        let question = Question {
            member,
            objects,
            range: *range,
        };
        let choice = (self.plans).get_or_choose(&question, &self.facts, || {
            target.choose(&self.facts, objects, range)
        })?;

        let Target {
            executable,
            index,
            instances,
        } = target;
        let (info, instance) = (
            &executable.kernels()[*index],
            &mut instances[choice.instance],
        );
        instance.bind(info, &choice.setup, &self.arguments, &self.stamps)?;
        let take = || Journal::take(executable, *index, queue);
        let mut journal = instance.keeps_journal.then(take).transpose()?;
        let launched = instance
            .bind_journal(info, journal.as_ref().map(Journal::buffer), number)
            .and_then(|()| enqueue(*instance.raw, &choice.setup.grid, journal.is_some()));
        let result = launched.map(|event| {
            journal
                .iter_mut()
                .zip(event)
                .for_each(|(it, event)| it.watch(event))
        });
        journal.into_iter().for_each(Journal::put_back);
        result
    }
}
