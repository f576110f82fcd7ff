//! The platforms and devices of this machine, found once per process.

use std::sync::OnceLock;

use opencl3::device as cl_device;
use opencl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED;
use opencl3::platform::platform as cl_platform;
use webcl_rewriter::Driver;

use super::{integer, number, text};
use crate::consts::*;
use crate::error::{Result, ensure, error};
use crate::{DeviceType, QueueProperties};

const INSTALL: &str = "install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and \
    Ubuntu: `apt install ocl-icd-libopencl1 pocl-opencl-icd`; Fedora: `dnf install ocl-icd pocl`)";

const POCL: &str = "Portable Computing Language";

/// The most pixels along a side of an image for which the rewriter's coordinates are exact.
const MAX_IMAGE_SIDE: u64 = 1 << 20;

/// The largest work-group of a CPU that is shown as a GPU.
const DISGUISED_GROUP: usize = 256;

/// A platform with at least one usable device.
#[derive(Clone)]
pub(crate) struct Platform {
    pub(super) id: opencl3::platform::Platform,
    pub(crate) devices: Vec<Device>,
}

/// A usable device, and the limits that commands are checked against.
#[derive(Clone)]
pub struct Device {
    pub(super) id: cl_device::Device,
    pub(crate) kind: DeviceType,
    /// What programs are told that it is.
    pub(crate) shown_kind: DeviceType,
    pub(crate) driver: Driver,
    pub(crate) has_fp16: bool,
    pub(crate) has_fp64: bool,
    pub(crate) queue_properties: QueueProperties,
    pub(crate) compute_units: usize,
    /// The largest work-group.
    pub max_group: usize,
    /// The largest group that the driver may make when it is left to choose.
    pub(crate) drivers_max_group: usize,
    /// Whether every kernel can have groups of `max_group`, so that none need be built to ask.
    pub(crate) max_group_is_fixed: bool,
    pub(crate) max_items: [usize; 3],
    pub(crate) max_image: [usize; 2],
    pub(crate) global_bytes: u64,
    pub(crate) max_alloc_bytes: u64,
    pub(crate) local_bytes: u64,
    pub(crate) parameter_bytes: u64,
    pub(crate) constant_bytes: u64,
    pub(crate) constant_args: usize,
    pub(crate) sub_buffer_alignment: usize,
    /// Whether sub-buffers must not overlap each other.
    pub(crate) crashes_on_overlap: bool,
    /// Where a work-group's private memory is on a thread's stack, how much it may take.
    pub(crate) group_stack_bytes: Option<u64>,
}

/// The usable platforms, those with a GPU first. Never empty: the error says what to install.
pub(crate) fn platforms(cpu_as_gpu: bool) -> Result<&'static [Platform]> {
    // Once, and on one thread: drivers set themselves up in these calls, and not all of them
    // take a lock to do it.
    static PLATFORMS: OnceLock<Result<Vec<Platform>>> = OnceLock::new();
    static DISGUISED: OnceLock<Vec<Platform>> = OnceLock::new();
    let real = PLATFORMS.get_or_init(discover);
    let real = real.as_deref().map_err(Clone::clone)?;
    Ok(match cpu_as_gpu {
        true => DISGUISED.get_or_init(|| real.iter().cloned().map(Platform::disguise).collect()),
        false => real,
    })
}

fn discover() -> Result<Vec<Platform>> {
    let ids = match cl_platform::get_platform_ids() {
        Err(DLOPEN_RUNTIME_LOAD_FAILED) => {
            return Err(error!(
                DeviceNotFound,
                "the OpenCL library was not found; {INSTALL}"
            ));
        }
        ids => ids.unwrap_or_default(),
    };
    ensure!(
        !ids.is_empty(),
        DeviceNotFound,
        "no OpenCL driver was found; {INSTALL}"
    );
    let mut platforms: Vec<_> = ids.into_iter().filter_map(Platform::describe).collect();
    ensure!(
        !platforms.is_empty(),
        DeviceNotFound,
        "no OpenCL driver has a 64-bit, little-endian device with OpenCL 1.2 or later, images and \
         64-bit integers; {INSTALL}"
    );
    platforms.sort_by_key(|platform| platform.devices[0].kind != DeviceType::Gpu);
    Ok(platforms)
}

impl Platform {
    fn describe(id: opencl3::types::cl_platform_id) -> Option<Self> {
        let ids = cl_device::get_device_ids(id, cl_device::CL_DEVICE_TYPE_ALL).ok()?;
        let name = text(&cl_platform::get_platform_data(id, PLATFORM_NAME).unwrap_or_default());
        let describe = |id| {
            let data = |name| cl_device::get_device_data(id, name).unwrap_or_default();
            Device::describe(id, &name, data)
        };
        let mut devices: Vec<_> = ids.into_iter().filter_map(describe).collect();
        devices.sort_by_key(|device| device.kind != DeviceType::Gpu);
        (!devices.is_empty()).then(|| Self {
            id: id.into(),
            devices,
        })
    }

    fn disguise(mut self) -> Self {
        for device in &mut self.devices {
            if device.kind == DeviceType::Cpu {
                device.shown_kind = DeviceType::Gpu;
                device.max_group = device.max_group.min(DISGUISED_GROUP);
                device.max_items = device.max_items.map(|most| most.min(DISGUISED_GROUP));
            }
        }
        self
    }

    pub(crate) fn text(&self, name: u32) -> String {
        text(&cl_platform::get_platform_data(self.id.id(), name).unwrap_or_default())
    }
}

impl Device {
    /// `None` for a device on which the rewriter's promises would not hold, or which lacks what
    /// WebCL requires. `data` answers queries about it.
    pub fn describe(
        id: opencl3::types::cl_device_id,
        platform: &str,
        data: impl Fn(u32) -> Vec<u8>,
    ) -> Option<Self> {
        let get = |name| number(&data(name));
        let version = text(&data(DEVICE_VERSION));
        let extensions = text(&data(DEVICE_EXTENSIONS));
        let has = |name| extensions.split(' ').any(|extension| extension == name);
        let usable = cfg!(target_endian = "little")
            && get(DEVICE_ADDRESS_BITS) == 64
            && get(DEVICE_ENDIAN_LITTLE) != 0
            && get(DEVICE_AVAILABLE) != 0
            && get(DEVICE_COMPILER_AVAILABLE) != 0
            && get(DEVICE_IMAGE_SUPPORT) != 0
            && (text(&data(DEVICE_PROFILE)) == "FULL_PROFILE" || has("cles_khr_int64"))
            && !["OpenCL 1.0", "OpenCL 1.1"]
                .iter()
                .any(|old| version.starts_with(old));
        if !usable {
            return None;
        }
        let kind = [DeviceType::Cpu, DeviceType::Gpu, DeviceType::Accelerator]
            .into_iter()
            .find(|&kind| get(DEVICE_TYPE) & u64::from(u32::from(kind)) != 0)?;
        let items = data(DEVICE_MAX_WORK_ITEM_SIZES);
        Some(Self {
            id: id.into(),
            kind,
            shown_kind: kind,
            driver: Driver::identify(
                platform,
                &text(&data(DRIVER_VERSION)),
                kind != DeviceType::Cpu,
            ),
            has_fp16: has("cl_khr_fp16"),
            has_fp64: has("cl_khr_fp64"),
            queue_properties: QueueProperties::from_driver(get(DEVICE_QUEUE_PROPERTIES)),
            compute_units: get(DEVICE_MAX_COMPUTE_UNITS).max(1) as usize,
            max_group: get(DEVICE_MAX_WORK_GROUP_SIZE) as usize,
            drivers_max_group: get(DEVICE_MAX_WORK_GROUP_SIZE) as usize,
            max_group_is_fixed: kind == DeviceType::Cpu && platform == POCL,
            crashes_on_overlap: platform == "NVIDIA CUDA",
            max_items: [0, 1, 2].map(|axis| integer(&items, axis, size_of::<usize>()) as usize),
            max_image: [DEVICE_IMAGE2D_MAX_WIDTH, DEVICE_IMAGE2D_MAX_HEIGHT]
                .map(|name| get(name).min(MAX_IMAGE_SIDE) as usize),
            global_bytes: get(DEVICE_GLOBAL_MEM_SIZE),
            max_alloc_bytes: get(DEVICE_MAX_MEM_ALLOC_SIZE),
            local_bytes: get(DEVICE_LOCAL_MEM_SIZE),
            parameter_bytes: get(DEVICE_MAX_PARAMETER_SIZE),
            constant_bytes: get(DEVICE_MAX_CONSTANT_BUFFER_SIZE),
            constant_args: get(DEVICE_MAX_CONSTANT_ARGS) as usize,
            // Never less than a `long16` needs: the rewriter takes buffers to start so aligned.
            sub_buffer_alignment: (get(DEVICE_MEM_BASE_ADDR_ALIGN) as usize / 8).max(128),
            group_stack_bytes: (kind != DeviceType::Gpu).then(group_stack_bytes),
        })
    }

    pub(crate) fn as_raw(&self) -> *mut std::ffi::c_void {
        self.id.id()
    }

    /// The answer to a numeric query; zero if the driver does not know it.
    pub(crate) fn number(&self, name: u32) -> u64 {
        number(&cl_device::get_device_data(self.id.id(), name).unwrap_or_default())
    }

    pub(crate) fn text(&self, name: u32) -> String {
        text(&cl_device::get_device_data(self.id.id(), name).unwrap_or_default())
    }
}

/// Half of the stack that a driver's thread has, leaving the rest for the compiler's temporaries.
fn group_stack_bytes() -> u64 {
    // Intel's runtime makes its threads with 4 MiB, whatever the system's default is.
    default_thread_stack().min(4 << 20) / 2
}

#[cfg(target_os = "linux")]
fn default_thread_stack() -> u64 {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let mut bytes = 0;
    // SAFETY: the attributes are read and destroyed only after they were initialised.
    unsafe {
        if libc::pthread_attr_init(attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstacksize(attributes.as_ptr(), &raw mut bytes);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    (bytes as u64).max(128 << 10)
}

/// The smaller of the defaults of macOS and Windows.
#[cfg(not(target_os = "linux"))]
fn default_thread_stack() -> u64 {
    512 << 10
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A CPU of `platform` that has what WebCL needs, but for `changes` to its answers.
    fn device(platform: &str, changes: &[(u32, &[u8])]) -> Option<Device> {
        let usual: [(u32, &[u8]); 4] = [
            (DEVICE_VERSION, b"OpenCL 1.2"),
            (DEVICE_PROFILE, b"FULL_PROFILE\0"),
            (DEVICE_ADDRESS_BITS, &[64]),
            (DEVICE_TYPE, &[2]),
        ];
        let data = |name| {
            let answer = changes.iter().chain(&usual).find(|answer| answer.0 == name);
            answer.map_or(vec![1], |answer| answer.1.to_vec())
        };
        Device::describe(std::ptr::null_mut(), platform, data)
    }

    #[test]
    fn a_device_needs_images_and_64_bit_integers() {
        let embedded: (u32, &[u8]) = (DEVICE_PROFILE, b"EMBEDDED_PROFILE\0");
        assert!(device("", &[]).is_some());
        assert!(device("", &[(DEVICE_IMAGE_SUPPORT, &[0])]).is_none());
        assert!(device("", &[embedded]).is_none());
        assert!(device("", &[embedded, (DEVICE_EXTENSIONS, b"a cles_khr_int64\0")]).is_some());
    }

    #[test]
    fn images_are_no_larger_than_coordinates_are_exact() {
        let sides: [(u32, &[u8]); 2] = [
            (DEVICE_IMAGE2D_MAX_WIDTH, &(1u64 << 24).to_le_bytes()),
            (DEVICE_IMAGE2D_MAX_HEIGHT, &65536u64.to_le_bytes()),
        ];
        assert_eq!(device("", &sides).unwrap().max_image, [1 << 20, 65536]);
    }

    #[test]
    fn only_pocl_on_a_cpu_is_not_asked_for_a_kernels_group_size() {
        let is_fixed = |platform, kind| {
            device(platform, &[(DEVICE_TYPE, &[kind])])
                .unwrap()
                .max_group_is_fixed
        };
        assert!(is_fixed(POCL, 2));
        assert!(!is_fixed(POCL, 4));
        assert!(!is_fixed("Apple", 2));
    }
}
