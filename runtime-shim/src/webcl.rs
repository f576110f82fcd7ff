//! The root object.

use std::sync::{Arc, Mutex, OnceLock};

use crate::budget::{Budget, Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::error::{Result, ensure, error};
use crate::extension::{self, Extension, Extensions};
use crate::object::{Registry, identity, lock, next_id};
use crate::program::Builders;
use crate::{Context, Device, DeviceType, Event, Options, Platform, driver};

/// The specification's `webcl`. Make one for each page or worker: enabled extensions, the memory
/// limit and [`release_all`](Self::release_all) reach no further than one of these.
#[derive(Clone)]
pub struct WebCl(Arc<Inner>);

identity!(WebCl);

struct Inner {
    id: u64,
    options: Options,
    budget: Option<Budget>,
    builders: Builders,
    contexts: Registry,
    platforms: OnceLock<Vec<PlatformState>>,
}

/// What one root knows of a platform or a device, beyond what the hardware says.
pub(crate) struct State {
    pub(crate) id: u64,
    pub(crate) enabled: Mutex<Extensions>,
}

impl State {
    pub(crate) fn enable(&self, extension: Extension) {
        let mut enabled = lock(&self.enabled);
        enabled.insert(extension);
    }
}

pub(crate) struct PlatformState {
    pub(crate) hardware: &'static driver::Platform,
    pub(crate) own: State,
    pub(crate) devices: Vec<State>,
}

impl Default for WebCl {
    fn default() -> Self {
        Self::new()
    }
}

impl WebCl {
    /// A root with the default options. OpenCL is not loaded until it is needed.
    pub fn new() -> Self {
        Self::with_options(Options::new())
    }

    /// A root with the embedder's options.
    pub fn with_options(options: Options) -> Self {
        driver::guard_thread();
        Self(Arc::new(Inner {
            id: next_id(),
            budget: (options.memory_limit < u64::MAX).then(|| Budget::new(options.memory_limit)),
            builders: Builders::default(),
            options,
            contexts: Registry::default(),
            platforms: OnceLock::new(),
        }))
    }

    /// The platforms that have a usable device, those with a GPU first.
    ///
    /// The list is never empty: without any, the error is `DEVICE_NOT_FOUND` and says what to
    /// install.
    pub fn platforms(&self) -> Result<Vec<Platform>> {
        let count = driver::platforms(self.options().cpu_as_gpu)?.len();
        Ok((0..count)
            .map(|index| Platform::new(self.clone(), index))
            .collect())
    }

    /// A context for the devices of type `kind` on the first platform that has any.
    pub fn create_context(&self, kind: DeviceType) -> Result<Context> {
        forbid_in_callback("createContext")?;
        ensure!(
            kind != DeviceType::All,
            InvalidDeviceType,
            "{kind} needs a platform, since a context cannot span several"
        );
        let devices = self
            .platforms()?
            .iter()
            .find_map(|platform| platform.devices(kind).ok());
        Context::new(
            &devices.ok_or_else(|| error!(DeviceNotFound, "no platform has a {kind} device"))?,
        )
    }

    /// A context for `devices`, which must be of one platform.
    pub fn create_context_for(&self, devices: &[Device]) -> Result<Context> {
        ensure!(
            devices
                .iter()
                .all(|device| device.platform().root() == self),
            InvalidDevice,
            "a device belongs to another WebCL instance"
        );
        Context::new(devices)
    }

    /// The extensions that every device supports.
    pub fn supported_extensions(&self) -> Vec<&'static str> {
        extension::names(self.supported())
    }

    /// Enables an extension on every platform and device, for the contexts made from now on.
    /// Returns `false`, having changed nothing, unless all of them support it.
    pub fn enable_extension(&self, name: &str) -> bool {
        extension::find(self.supported(), name).is_some()
            && self
                .platforms()
                .iter()
                .flatten()
                .all(|platform| platform.enable_extension(name))
    }

    /// Blocks until the commands of `events` have ended. User events are not allowed.
    pub fn wait_for_events(&self, events: &[Event]) -> Result<()> {
        crate::event::wait_for_all(events)
    }

    /// Calls `callback` when all of `events` have ended, with an error if one of them failed.
    /// It is dropped uncalled if all of them have been released by then.
    pub fn when_complete(
        &self,
        events: &[Event],
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        crate::event::when_all_ended(events, Box::new(callback))
    }

    /// Releases every context of this root, and everything made from them.
    pub fn release_all(&self) {
        self.0.contexts.release_all();
        if let Some(budget) = self.budget() {
            budget.sweep();
        }
    }

    fn supported(&self) -> Extensions {
        extension::common(self.platforms().iter().flatten().map(Platform::supported))
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// `None` unless the embedder has set a limit on memory.
    pub(crate) fn budget(&self) -> Option<&Budget> {
        self.0.budget.as_ref()
    }

    /// Counts `cost`, which is that of `what`, against the embedder's limit.
    pub(crate) fn charge(&self, what: &str, cost: Cost) -> Result<Receipt> {
        self.budget()
            .map_or(Ok(Receipt::default()), |budget| budget.charge(what, cost))
    }

    pub(crate) fn builders(&self) -> &Builders {
        &self.0.builders
    }

    pub(crate) fn contexts(&self) -> &Registry {
        &self.0.contexts
    }

    pub(crate) fn platform_state(&self, index: usize) -> &PlatformState {
        let state = || State {
            id: next_id(),
            enabled: Mutex::default(),
        };
        let describe = |hardware: &'static driver::Platform| PlatformState {
            hardware,
            own: state(),
            devices: hardware.devices.iter().map(|_| state()).collect(),
        };
        let all = || {
            driver::platforms(self.options().cpu_as_gpu)
                .unwrap_or_default()
                .iter()
                .map(describe)
                .collect()
        };
        &self.0.platforms.get_or_init(all)[index]
    }
}
