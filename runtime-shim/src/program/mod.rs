//! `WebCLProgram`.

mod background;
mod build;
mod builder;
mod compile;
mod stack;
mod validation;

use std::sync::{Arc, Mutex};

use webcl_validator::Source;

pub(crate) use self::background::Builders;
use self::build::Purpose;
pub(crate) use self::builder::{Builder, Executable};
use self::compile::{Verdict, render};
pub use self::stack::with_room;
pub use self::validation::ValidationInfo;
use crate::budget::{Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::consts::*;
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::info::unknown_query;
use crate::object::{Release, Slot, identity, lock, next_id};
use crate::{Context, Device, Diagnostic, Info, Kernel, driver};

/// Source code, and what has been built from it for each device.
#[derive(Clone)]
pub struct Program(Arc<Inner>);

identity!(Program);

struct Inner {
    id: u64,
    context: Context,
    live: Slot<Live>,
}

struct Live {
    /// As the page gave it; `source` has been decoded for the validator.
    text: String,
    source: Source,
    context: Arc<driver::Context>,
    state: Mutex<State>,
    _receipt: Receipt,
}

#[derive(Default)]
struct State {
    /// One for each device of the context.
    builds: Vec<Build>,
    latest: Option<(Verdict, Receipt)>,
    /// Each unreleased kernel holds a clone.
    attachment: Arc<()>,
}

#[derive(Clone, Default)]
struct Build {
    busy: Option<Purpose>,
    options: String,
    options_receipt: Receipt,
    verdict: Option<Verdict>,
    executable: Option<Arc<Executable>>,
    /// For `verdict` and `executable`.
    receipt: Receipt,
}

/// Keeps a program from being built again, and its builds counted even if it is released.
#[derive(Clone)]
pub(crate) struct Attachment {
    _token: Arc<()>,
    _builds: Vec<Receipt>,
}

impl Release for Inner {
    fn release(&self) {
        self.live.release();
    }
}

impl Program {
    pub(crate) fn new(context: &Context, name: &str, text: &str) -> Result<Self> {
        let raw_context = context.raw()?;
        ensure!(!text.is_empty(), InvalidValue, "source is empty");
        let builds = vec![Build::default(); context.members().len()];
        let live = Slot::new(Live {
            _receipt: context.charge("a program", Cost::text(text))?,
            text: text.to_owned(),
            source: Source::new(name, text),
            context: raw_context,
            state: Mutex::new(State {
                builds,
                ..State::default()
            }),
        });
        let inner = Arc::new(Inner {
            id: next_id(),
            context: context.clone(),
            live,
        });
        context.adopt(&inner);
        Ok(Self(inner))
    }

    /// Validates and rewrites the program for `devices`, or for all of the context's.
    ///
    /// The error for a rejected program has the diagnostics in its message. The driver's own
    /// compiler does not run until a kernel is launched.
    pub fn build(&self, devices: Option<&[Device]>, options: &str) -> Result<()> {
        self.live()?;
        forbid_in_callback("build without a callback")?;
        self.begin(devices, options, Purpose::Build)?.run()
    }

    /// As [`build`](Self::build), on another thread. A root runs two such builds at a time, and
    /// the rest wait their turn. Wrong arguments are an error at once;
    /// `callback` gets the verdict, unless the program has been released by then.
    pub fn build_in_background(
        &self,
        devices: Option<&[Device]>,
        options: &str,
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        self.begin(devices, options, Purpose::Build)?
            .spawn(callback)
    }

    /// The errors and warnings of the last build for `device`: its build log, as data.
    pub fn diagnostics(&self, device: &Device) -> Result<Vec<Diagnostic>> {
        Ok(self
            .build_for(device)?
            .verdict
            .map_or_else(Vec::new, |verdict| verdict.diagnostics.to_vec()))
    }

    /// The kernel that the author called `name`.
    pub fn create_kernel(&self, name: &str) -> Result<Kernel> {
        let (executables, attachment) = self.executables()?;
        Kernel::new(self, name, &executables, attachment)
    }

    /// Every kernel that is the same on all devices that the program is built for.
    pub fn create_kernels(&self) -> Result<Vec<Kernel>> {
        let (executables, attachment) = self.executables()?;
        let kernels = executables
            .iter()
            .flatten()
            .take(1)
            .flat_map(|executable| executable.kernels());
        let differs = |error: &Error| error.kind() != ErrorKind::OutOfHostMemory;
        kernels
            .map(|kernel| Kernel::new(self, &kernel.name, &executables, attachment.clone()))
            .filter(|kernel| !kernel.as_ref().is_err_and(differs))
            .collect()
    }

    /// Answers `PROGRAM_CONTEXT`, `PROGRAM_NUM_DEVICES`, `PROGRAM_DEVICES` or `PROGRAM_SOURCE`.
    pub fn info(&self, name: u32) -> Result<Info> {
        let live = self.live()?;
        Ok(match name {
            PROGRAM_CONTEXT => Info::Context(self.context().clone()),
            PROGRAM_NUM_DEVICES => Info::size(self.context().members().len()),
            PROGRAM_DEVICES => Info::Devices(self.context().devices()),
            PROGRAM_SOURCE => Info::text(&live.text),
            _ => return Err(unknown_query("a program", name)),
        })
    }

    /// Answers one of the `PROGRAM_BUILD_*` queries of [`consts`](crate::consts).
    pub fn build_info(&self, device: &Device, name: u32) -> Result<Info> {
        let build = self.build_for(device)?;
        Ok(match name {
            PROGRAM_BUILD_STATUS => Info::Int(match build {
                Build {
                    busy: Some(Purpose::Build),
                    ..
                } => BUILD_IN_PROGRESS,
                Build {
                    executable: Some(_),
                    ..
                } => BUILD_SUCCESS,
                Build {
                    verdict: Some(_), ..
                } => BUILD_ERROR,
                _ => BUILD_NONE,
            }),
            PROGRAM_BUILD_OPTIONS => Info::String(build.options),
            PROGRAM_BUILD_LOG => Info::String(render(
                build
                    .verdict
                    .iter()
                    .flat_map(|verdict| &*verdict.diagnostics),
            )),
            _ => return Err(unknown_query("a program's build", name)),
        })
    }

    /// Releases the program. Its kernels go on working.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.0.live.is_released()
    }

    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    fn live(&self) -> Result<Arc<Live>> {
        self.0
            .live
            .get()
            .ok_or_else(|| error!(InvalidProgram, "the program has been released"))
    }

    fn build_for(&self, device: &Device) -> Result<Build> {
        let live = self.live()?;
        let member = self.context().position(device)?;
        Ok(lock(&live.state).builds[member].clone())
    }

    /// What is built for each device, and what a kernel must hold while it uses that.
    fn executables(&self) -> Result<(Executables, Attachment)> {
        let live = self.live()?;
        let state = lock(&live.state);
        let executables: Executables = state
            .builds
            .iter()
            .map(|build| build.executable.clone())
            .collect();
        ensure!(
            executables.iter().any(Option::is_some),
            InvalidProgramExecutable,
            "the program has not been built successfully"
        );
        let attachment = Attachment {
            _token: Arc::clone(&state.attachment),
            _builds: state
                .builds
                .iter()
                .map(|build| build.receipt.clone())
                .collect(),
        };
        Ok((executables, attachment))
    }
}

/// One entry for each device of the context.
type Executables = Vec<Option<Arc<Executable>>>;
