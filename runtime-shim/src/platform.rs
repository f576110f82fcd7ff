//! `WebCLPlatform`.

use crate::consts::*;
use crate::error::{Result, ensure};
use crate::extension::{self, Extension, Extensions};
use crate::info::unknown_query;
use crate::object::{identity, lock};
use crate::webcl::PlatformState;
use crate::{Context, Device, DeviceType, Info, WebCl};

pub(crate) const PROFILE: &str = "WEBCL_PROFILE";
pub(crate) const VERSION: &str = "WebCL 1.0";
/// What stands for every vendor while system information is masked.
pub(crate) const VENDOR: &str = "WebCL";

/// An OpenCL driver.
#[derive(Clone)]
pub struct Platform {
    root: WebCl,
    index: usize,
}

identity!(Platform, |this| this.state().own.id);

impl Platform {
    pub(crate) fn new(root: WebCl, index: usize) -> Self {
        Self { root, index }
    }

    /// The devices of type `kind`. The default device is the first GPU, or else the first device.
    pub fn devices(&self, kind: DeviceType) -> Result<Vec<Device>> {
        let devices: Vec<_> = match kind {
            DeviceType::All => self.all_devices().collect(),
            DeviceType::Default => self.all_devices().take(1).collect(),
            _ => self
                .all_devices()
                .filter(|device| {
                    [device.hardware().kind, device.hardware().shown_kind].contains(&kind)
                })
                .collect(),
        };
        ensure!(
            !devices.is_empty(),
            DeviceNotFound,
            "the platform has no {kind} device"
        );
        Ok(devices)
    }

    /// A context for this platform's devices of type `kind`.
    pub fn create_context(&self, kind: DeviceType) -> Result<Context> {
        Context::new(&self.devices(kind)?)
    }

    /// Answers one of the `PLATFORM_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        let unmasked = lock(&self.state().own.enabled).contains(Extension::SystemInfo);
        let real = || unmasked.then(|| self.state().hardware.text(name));
        Ok(Info::String(match name {
            PLATFORM_PROFILE => prefixed(PROFILE, real()),
            PLATFORM_VERSION => prefixed(VERSION, real()),
            PLATFORM_NAME => real().unwrap_or_else(|| "WebCL platform".into()),
            PLATFORM_VENDOR => real().unwrap_or_else(|| VENDOR.into()),
            PLATFORM_EXTENSIONS => prefixed(&self.supported_extensions().join(" "), real()),
            _ => return Err(unknown_query("a platform", name)),
        }))
    }

    /// The extensions that every device of this platform supports.
    pub fn supported_extensions(&self) -> Vec<&'static str> {
        extension::names(self.supported())
    }

    /// Enables an extension on this platform and its devices, for the contexts made from now on.
    /// Returns `false`, having changed nothing, unless all of them support it.
    pub fn enable_extension(&self, name: &str) -> bool {
        let Some(extension) = extension::find(self.supported(), name) else {
            return false;
        };
        self.state().own.enable(extension);
        self.state()
            .devices
            .iter()
            .for_each(|device| device.enable(extension));
        true
    }

    fn all_devices(&self) -> impl Iterator<Item = Device> {
        (0..self.state().devices.len()).map(|index| Device::new(self.clone(), index))
    }

    pub(crate) fn supported(&self) -> Extensions {
        extension::common(self.all_devices().map(|device| device.supported()))
    }

    pub(crate) fn root(&self) -> &WebCl {
        &self.root
    }

    pub(crate) fn state(&self) -> &PlatformState {
        self.root.platform_state(self.index)
    }
}

/// The start that the specification fixes for an answer, then the driver's own if it is unmasked.
pub(crate) fn prefixed(fixed: &str, real: Option<String>) -> String {
    real.map_or_else(|| fixed.into(), |real| format!("{fixed} {real}"))
}
