//! `WebCLDevice`, and the masking of what would identify the machine.

use crate::consts::*;
use crate::error::Result;
use crate::extension::{self, Extension, Extensions};
use crate::info::unknown_query;
use crate::object::{identity, lock};
use crate::plan::limits;
use crate::platform::{PROFILE, VENDOR, VERSION, prefixed};
use crate::webcl::State;
use crate::{DeviceType, Info, Platform, driver};

/// The bits of a floating-point configuration that WebCL names.
const FP_CONFIG_BITS: u64 = 0x7F;
/// Subnormals, infinities and NaNs, all modes of rounding, and a fused multiply-add.
const EMULATED_HALF_CONFIG: u64 = 0x3F;
const EXEC_KERNEL: u64 = 1;

/// A processor that runs kernels.
#[derive(Clone)]
pub struct Device {
    platform: Platform,
    index: usize,
}

identity!(Device, |this| this.state().id);

impl Device {
    pub(crate) fn new(platform: Platform, index: usize) -> Self {
        Self { platform, index }
    }

    /// The platform that this device belongs to.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    /// Answers one of the `DEVICE_*` queries of [`consts`](crate::consts), or `DRIVER_VERSION`.
    ///
    /// Until `WEBCL_system_info` is enabled, details that identify the machine are fixed or
    /// rounded. The queries of `KHR_fp16` and `KHR_fp64` give 0 until they, or it, are enabled.
    pub fn info(&self, name: u32) -> Result<Info> {
        let (hardware, enabled) = (self.hardware(), self.enabled());
        let unmasked = enabled.contains(Extension::SystemInfo);
        let text = || unmasked.then(|| hardware.text(name));
        let number_if = |shown: bool| if shown { hardware.number(name) } else { 0 };
        let (fp16, fp64) = (
            unmasked || enabled.contains(Extension::Fp16),
            unmasked || enabled.contains(Extension::Fp64),
        );
        let emulates = fp16 && !hardware.has_fp16 && self.supported().contains(Extension::Fp16);
        Ok(match name {
            DEVICE_PROFILE => Info::String(prefixed(PROFILE, text())),
            DEVICE_VERSION => Info::String(prefixed(VERSION, text())),
            DEVICE_OPENCL_C_VERSION => Info::String(prefixed("WebCL C 1.0", text())),
            DEVICE_NAME => {
                Info::String(text().unwrap_or_else(|| masked_name(hardware.shown_kind).into()))
            }
            DEVICE_VENDOR => Info::String(text().unwrap_or_else(|| VENDOR.into())),
            DRIVER_VERSION => Info::String(text().unwrap_or_else(|| "1.0".into())),
            DEVICE_EXTENSIONS => {
                Info::String(prefixed(&self.supported_extensions().join(" "), text()))
            }
            DEVICE_PLATFORM => Info::Platform(self.platform.clone()),
            DEVICE_TYPE => Info::number(hardware.shown_kind),

            DEVICE_VENDOR_ID
            | DEVICE_MAX_CLOCK_FREQUENCY
            | DEVICE_GLOBAL_MEM_CACHE_SIZE
            | DEVICE_PROFILING_TIMER_RESOLUTION => Info::UInt(number_if(unmasked)),
            DEVICE_ERROR_CORRECTION_SUPPORT => Info::Bool(number_if(unmasked) != 0),
            DEVICE_MAX_COMPUTE_UNITS => Info::UInt(coarse(hardware.compute_units as u64, unmasked)),
            DEVICE_MAX_MEM_ALLOC_SIZE => Info::UInt(self.max_alloc_bytes()),
            // The specification wants a quarter of this to fit in one allocation.
            DEVICE_GLOBAL_MEM_SIZE => Info::UInt(
                coarse(hardware.global_bytes, unmasked)
                    .min(self.max_alloc_bytes().saturating_mul(4)),
            ),

            DEVICE_HALF_FP_CONFIG if emulates => Info::UInt(EMULATED_HALF_CONFIG),
            DEVICE_PREFERRED_VECTOR_WIDTH_HALF if emulates => {
                self.info(DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT)?
            }
            DEVICE_NATIVE_VECTOR_WIDTH_HALF if emulates => {
                self.info(DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)?
            }
            DEVICE_PREFERRED_VECTOR_WIDTH_HALF | DEVICE_NATIVE_VECTOR_WIDTH_HALF => {
                Info::UInt(number_if(fp16))
            }
            DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE | DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => {
                Info::UInt(number_if(fp64))
            }
            DEVICE_HALF_FP_CONFIG => Info::UInt(number_if(fp16) & FP_CONFIG_BITS),
            DEVICE_DOUBLE_FP_CONFIG => Info::UInt(number_if(fp64) & FP_CONFIG_BITS),
            DEVICE_SINGLE_FP_CONFIG => Info::UInt(hardware.number(name) & FP_CONFIG_BITS),

            // What the driver has beyond WebCL is left out.
            DEVICE_EXECUTION_CAPABILITIES => Info::UInt(EXEC_KERNEL),
            DEVICE_QUEUE_PROPERTIES => Info::number(hardware.queue_properties),
            DEVICE_IMAGE3D_MAX_WIDTH | DEVICE_IMAGE3D_MAX_HEIGHT | DEVICE_IMAGE3D_MAX_DEPTH => {
                Info::UInt(0)
            }
            DEVICE_MAX_WORK_ITEM_DIMENSIONS => Info::UInt(3),
            DEVICE_MAX_WORK_GROUP_SIZE => Info::size(hardware.max_group),
            DEVICE_MAX_WORK_ITEM_SIZES => Info::Sizes(hardware.max_items),
            DEVICE_MEM_BASE_ADDR_ALIGN => Info::size(hardware.sub_buffer_alignment * 8),

            // So is what the rewriter needs for itself.
            DEVICE_IMAGE2D_MAX_WIDTH => Info::size(hardware.max_image[0]),
            DEVICE_IMAGE2D_MAX_HEIGHT => Info::size(hardware.max_image[1]),
            DEVICE_MAX_PARAMETER_SIZE => Info::UInt(limits::max_parameter_bytes(hardware)),
            DEVICE_LOCAL_MEM_SIZE => Info::UInt(limits::max_local_bytes(hardware)),

            DEVICE_AVAILABLE
            | DEVICE_COMPILER_AVAILABLE
            | DEVICE_IMAGE_SUPPORT
            | DEVICE_HOST_UNIFIED_MEMORY
            | DEVICE_ENDIAN_LITTLE => Info::Bool(hardware.number(name) != 0),
            DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
            | DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
            | DEVICE_ADDRESS_BITS
            | DEVICE_MAX_READ_IMAGE_ARGS
            | DEVICE_MAX_WRITE_IMAGE_ARGS
            | DEVICE_MAX_SAMPLERS
            | DEVICE_GLOBAL_MEM_CACHE_TYPE
            | DEVICE_GLOBAL_MEM_CACHELINE_SIZE
            | DEVICE_MAX_CONSTANT_BUFFER_SIZE
            | DEVICE_MAX_CONSTANT_ARGS
            | DEVICE_LOCAL_MEM_TYPE => Info::UInt(hardware.number(name)),
            _ => return Err(unknown_query("a device", name)),
        })
    }

    /// The extensions that can be enabled on this device.
    pub fn supported_extensions(&self) -> Vec<&'static str> {
        extension::names(self.supported())
    }

    /// Enables an extension for the contexts made from now on. Returns whether it is supported.
    pub fn enable_extension(&self, name: &str) -> bool {
        extension::find(self.supported(), name)
            .inspect(|&extension| self.state().enable(extension))
            .is_some()
    }

    pub(crate) fn supported(&self) -> Extensions {
        let options = self.platform.root().options();
        let mut supported = Extensions::from(Extension::ValidationInfo);
        supported.set(
            Extension::Fp16,
            self.hardware().has_fp16 || options.emulate_fp16,
        );
        supported.set(Extension::Fp64, self.hardware().has_fp64);
        supported.set(Extension::SystemInfo, options.system_info);
        supported.set(Extension::HtmlImage | Extension::HtmlVideo, options.html);
        supported
    }

    pub(crate) fn enabled(&self) -> Extensions {
        *lock(&self.state().enabled)
    }

    /// The largest allocation. It is enforced as it is reported, or probing would unmask it.
    pub(crate) fn max_alloc_bytes(&self) -> u64 {
        coarse(
            self.hardware().max_alloc_bytes,
            self.enabled().contains(Extension::SystemInfo),
        )
    }

    pub(crate) fn hardware(&self) -> &'static driver::Device {
        &self.platform.state().hardware.devices[self.index]
    }

    fn state(&self) -> &State {
        &self.platform.state().devices[self.index]
    }
}

fn masked_name(kind: DeviceType) -> &'static str {
    match kind {
        DeviceType::Cpu => "WebCL CPU",
        DeviceType::Gpu => "WebCL GPU",
        _ => "WebCL accelerator",
    }
}

/// `value`, rounded down to a power of two unless it is unmasked.
fn coarse(value: u64, unmasked: bool) -> u64 {
    match value.checked_ilog2() {
        Some(log) if !unmasked => 1 << log,
        _ => value,
    }
}
