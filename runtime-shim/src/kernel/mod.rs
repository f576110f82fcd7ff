//! `WebCLKernel`. Callers see the author's parameters only.

mod args;
mod constants;
mod instance;
mod state;

use std::sync::{Arc, Mutex};

use webcl_rewriter::ArgInfo as Parameter;

pub use self::args::{Arg, ArgInfo, LocalMemory};
use self::args::{Named, Value};
use self::state::{State, Target};
use crate::budget::Cost;
use crate::consts::*;
use crate::error::{Result, ensure, error};
use crate::event::Progress;
use crate::info::unknown_query;
use crate::object::{Release, identity, lock, next_id};
use crate::plan::limits;
use crate::program::{Attachment, Executable};
use crate::queue::Ticket;
use crate::{Context, Device, Info, NdRange, Program, Queue};

/// OpenCL 3.0's `CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE`.
const DEVICE_PREFERRED_MULTIPLE: u32 = 0x1067;

/// A kernel function, and the arguments for its next launch.
///
/// Threads that share a kernel share its arguments. Each can make one of its own from the same
/// program: what the driver builds is kept with the program.
#[derive(Clone)]
pub struct Kernel(Arc<Inner>);

identity!(Kernel);

struct Inner {
    id: u64,
    program: Program,
    name: String,
    parameters: Vec<Parameter>,
    state: Mutex<Option<State>>,
}

impl Release for Inner {
    fn release(&self) {
        let state = lock(&self.state).take();
        drop(state);
    }
}

impl Kernel {
    /// `executables` has an entry for each device of the context.
    pub(crate) fn new(
        program: &Program,
        name: &str,
        executables: &[Option<Arc<Executable>>],
        attachment: Attachment,
    ) -> Result<Self> {
        let target = |executable: &Option<Arc<Executable>>| {
            let executable = executable.as_ref()?;
            let index = executable
                .kernels()
                .iter()
                .position(|kernel| kernel.name == name)?;
            Some(Target::new(Arc::clone(executable), index))
        };
        let targets: Vec<_> = executables.iter().map(target).collect();
        let Some(first) = targets.iter().flatten().next() else {
            let kernels = executables
                .iter()
                .flatten()
                .take(1)
                .flat_map(|executable| executable.kernels());
            let names: Vec<_> = kernels.map(|kernel| kernel.name.as_str()).collect();
            return Err(error!(
                InvalidKernelName,
                "the program has no kernel {name:?}; its kernels are {names:?}"
            ));
        };
        let parameters = first.info().args.clone();
        let signature = |parameter: &Parameter| {
            (
                parameter.kind,
                parameter.address_space,
                parameter.access,
                parameter.element,
            )
        };
        let agrees = |target: &&Target| {
            target
                .info()
                .args
                .iter()
                .map(signature)
                .eq(parameters.iter().map(signature))
        };
        ensure!(
            targets.iter().flatten().filter(agrees).count() == executables.iter().flatten().count(),
            InvalidKernelDefinition,
            "`{name}` does not have the same parameters on every device"
        );
        let receipt = program
            .context()
            .charge("a kernel", Cost::kernel(parameters.len()))?;
        let state = Mutex::new(Some(State::new(
            targets,
            parameters.len(),
            attachment,
            receipt,
        )));
        let inner = Arc::new(Inner {
            id: next_id(),
            program: program.clone(),
            name: name.to_owned(),
            parameters,
            state,
        });
        program.context().adopt(&inner);
        Ok(Self(inner))
    }

    /// Sets the `index`th argument for the launches from now on.
    pub fn set_arg<'a>(&self, index: usize, arg: impl Into<Arg<'a>>) -> Result<()> {
        self.set(index, arg.into())
    }

    fn set(&self, index: usize, arg: Arg<'_>) -> Result<()> {
        self.with_state(|state| {
            let parameter = self.parameter(index)?;
            let value = Value::new(arg, Named(index, parameter), self.context())?;
            let fact = value.fact(parameter);
            state.set(index, value, fact);
            Ok(())
        })
    }

    /// Describes the `index`th parameter.
    pub fn arg_info(&self, index: usize) -> Result<ArgInfo> {
        self.with_state(|_| self.parameter(index).map(ArgInfo::of))
    }

    /// Answers `KERNEL_FUNCTION_NAME`, `KERNEL_NUM_ARGS`, `KERNEL_CONTEXT` or `KERNEL_PROGRAM`.
    pub fn info(&self, name: u32) -> Result<Info> {
        self.with_state(|_| match name {
            KERNEL_FUNCTION_NAME => Ok(Info::text(&self.0.name)),
            KERNEL_NUM_ARGS => Ok(Info::size(self.0.parameters.len())),
            KERNEL_CONTEXT => Ok(Info::Context(self.context().clone())),
            KERNEL_PROGRAM => Ok(Info::Program(self.0.program.clone())),
            _ => Err(unknown_query("a kernel", name)),
        })
    }

    /// Answers one of the other `KERNEL_*` queries of [`consts`](crate::consts). `device` may be
    /// left out if the program is built for just one.
    ///
    /// Except on PoCL, `KERNEL_WORK_GROUP_SIZE` has the driver build the checked program.
    pub fn work_group_info(&self, device: Option<&Device>, name: u32) -> Result<Info> {
        self.with_state(|state| {
            let local_arguments =
                limits::local_argument_bytes(state.values.iter().flatten().map(Value::bound));
            let target = self.target(state, device)?;
            let hardware = target.executable.builder.device;
            Ok(match name {
                KERNEL_WORK_GROUP_SIZE => Info::size(target.max_group()?),
                KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                    Info::UInt(match hardware.number(DEVICE_PREFERRED_MULTIPLE) {
                        0 => target.checked()?.raw.work_group_info(hardware, name)?,
                        multiple => multiple,
                    })
                }
                KERNEL_COMPILE_WORK_GROUP_SIZE => {
                    Info::Sizes(target.required_group().unwrap_or([0; 3]))
                }
                KERNEL_LOCAL_MEM_SIZE => {
                    Info::UInt(target.info().local_bytes.saturating_add(local_arguments))
                }
                KERNEL_PRIVATE_MEM_SIZE => Info::UInt(target.info().private_bytes),
                _ => return Err(unknown_query("a kernel's work-group", name)),
            })
        })
    }

    /// Whether the last launch ran a variant, and not the checked kernel. A variant keeps the checks
    /// that its launch needs. This is for tests and benchmarks, and is no part of WebCL.
    pub fn ran_variant(&self) -> bool {
        lock(&self.0.state)
            .as_ref()
            .is_some_and(|state| state.last_variant().is_some())
    }

    /// The source of the variant that the last launch ran.
    #[doc(hidden)]
    pub fn last_variant_source(&self) -> Option<String> {
        let state = lock(&self.0.state);
        let (executable, variant) = state.as_ref()?.last_variant()?;
        Some(executable.rewritten.variant_source(variant))
    }

    /// Releases the kernel. Launches that are already enqueued are not affected.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        lock(&self.0.state).is_none()
    }

    /// Launches on the `member`th device of the context of `queue`. Returns the launch's progress if it makes
    /// a report.
    pub(crate) fn launch(
        &self,
        queue: &Queue,
        member: usize,
        range: &NdRange,
        ticket: Ticket<'_>,
    ) -> Result<Option<Arc<Progress>>> {
        self.with_state(|state| {
            queue.context().check_owns("the kernel", self.context())?;
            state.launch(queue, member, range, ticket)
        })
    }

    fn with_state<T>(&self, action: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        action(
            lock(&self.0.state)
                .as_mut()
                .ok_or_else(|| error!(InvalidKernel, "the kernel has been released"))?,
        )
    }

    fn target<'s>(&self, state: &'s mut State, device: Option<&Device>) -> Result<&'s mut Target> {
        let target = match device {
            Some(device) => state.targets[self.context().position(device)?].as_mut(),
            None => {
                let count = state.targets.iter().flatten().count();
                ensure!(
                    count == 1,
                    InvalidDevice,
                    "device is null, and the kernel is built for {count}"
                );
                state.targets.iter_mut().flatten().next()
            }
        };
        target.ok_or_else(|| error!(InvalidDevice, "the kernel is not built for the device"))
    }

    fn parameter(&self, index: usize) -> Result<&Parameter> {
        let Inner {
            name, parameters, ..
        } = &*self.0;
        parameters.get(index).ok_or_else(|| {
            error!(
                InvalidArgIndex,
                "index is {index}, and `{name}` has {} arguments",
                parameters.len()
            )
        })
    }

    fn context(&self) -> &Context {
        self.0.program.context()
    }
}
