//! A bare OpenCL host, which shares nothing with the shim.
//!
//! Each buffer is a sub-buffer with canaries on both sides. Oclgrind gets whole buffers instead,
//! since it checks accesses against the parent of a sub-buffer.

use super::Target;
use crate::case::{Arg, IMAGE_KINDS, Launch};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self, Buffer, ClMem, Image, Sampler};
use opencl3::platform::Platform;
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format, cl_mem};
use std::error::Error;
use std::ptr::{null, null_mut};

/// A result whose error is only ever shown.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const CANARY: u8 = 0xa5;
/// Canary bytes on each side; a multiple of any device's alignment for sub-buffers.
const MARGIN: usize = 4096;
const FILLED: u64 = memory::CL_MEM_READ_WRITE | memory::CL_MEM_COPY_HOST_PTR;

pub struct Host {
    context: Context,
    queue: CommandQueue,
    pub device: Device,
    pub platform: String,
    pub target: Target,
    has_wide_ids: bool,
}

/// Where a kernel takes each of the author's arguments, and what the rewriter added.
#[derive(Default)]
pub struct Layout {
    /// The position of each argument, and of its size.
    pub args: Vec<(u32, Option<u32>)>,
    /// The position and the size of the status buffer.
    pub status: Option<(u32, usize)>,
    /// The position of the group's size, if one work-item does the work of each group.
    pub group_size: Option<u32>,
}

/// What a launch left behind.
pub struct Results {
    /// The contents of each argument that is a buffer or an image.
    pub contents: Vec<Option<Vec<u8>>>,
    /// Arguments whose canaries changed, with the offset of the first changed byte.
    pub overruns: Vec<(usize, isize)>,
    pub status: Option<Vec<u8>>,
}

enum Resource {
    None,
    Buffer {
        own: Buffer<u8>,
        parent: Option<Buffer<u8>>,
    },
    Part(Buffer<u8>),
    Image(Image),
    Sampler(Sampler),
}

/// Whether a text begins with the name of PoCL's platform.
pub fn is_pocl(name: &str) -> bool {
    name.starts_with("Portable Computing Language")
}

/// OpenCL's number for a channel type.
pub fn channel_type(name: &str) -> Result<u32> {
    const IN_ORDER: &str = "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 - - - SIGNED_INT8 SIGNED_INT16 \
        SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT";
    numbered(IN_ORDER, name, memory::CL_SNORM_INT8)
}

fn numbered(names: &str, name: &str, first: u32) -> Result<u32> {
    let position = names.split_whitespace().position(|known| known == name);
    Ok(first + position.ok_or_else(|| format!("`{name}` is none of {names}"))? as u32)
}

fn set_argument(kernel: &Kernel, index: u32, bytes: &[u8]) -> Result<()> {
    // SAFETY: the driver copies `bytes`; a handle among them belongs to an object that outlives the launch.
    unsafe { set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()) }
        .map_err(ClError)?;
    Ok(())
}

fn handle(object: cl_mem) -> Vec<u8> {
    (object as usize).to_ne_bytes().into()
}

impl Host {
    pub fn new(target: Target) -> Result<Self> {
        let kind = if target == Target::Gpu {
            CL_DEVICE_TYPE_GPU
        } else {
            CL_DEVICE_TYPE_CPU
        };
        let platforms = opencl3::platform::get_platforms().unwrap_or_default();
        let mut devices = platforms
            .iter()
            .flat_map(|platform| platform.get_devices(kind).unwrap_or_default());
        let missing = match target {
            Target::Cpu => "no OpenCL device is a CPU: install PoCL (pocl-opencl-icd)",
            Target::Gpu => "no OpenCL device is a GPU",
            Target::Oclgrind => {
                "Oclgrind did not load: install it, or set WEBCL_OCLGRIND to its ICD library"
            }
        };
        let device = Device::new(devices.next().ok_or(missing)?);
        if target == Target::Oclgrind && !device.name()?.contains("Oclgrind") {
            return Err(missing.into());
        }
        let context = Context::from_device(&device)?;
        #[allow(deprecated)] // Its successor needs OpenCL 2.0.
        let queue = CommandQueue::create_default(&context, 0)?;
        let platform = Platform::new(device.platform()?).name()?;
        let has_wide_ids = platform == "Oclgrind" || is_pocl(&platform);
        Ok(Self {
            context,
            queue,
            device,
            platform,
            target,
            has_wide_ids,
        })
    }

    /// Whether the device gives a launch its true ids. NVIDIA's and Intel's drivers take them to
    /// fit in an `int`; such a launch must still keep to its buffers.
    pub fn counts_far_enough(&self, launch: &Launch) -> bool {
        self.has_wide_ids
            || launch
                .offset
                .iter()
                .zip(&launch.global)
                .all(|(first, count)| first + count < 1 << 31)
    }

    /// Builds a program, and returns its kernels called `entries`.
    pub fn build(&self, source: &str, entries: &[String]) -> Result<Vec<Kernel>> {
        // Optimised, a read of an uninitialised variable is gone before Oclgrind can see it.
        let options = if self.target == Target::Oclgrind {
            "-w -cl-opt-disable"
        } else {
            "-w"
        };
        let program = Program::create_and_build_from_source(&self.context, source, options)?;
        let kernel = |entry: &String| Ok(Kernel::create(&program, entry)?);
        entries.iter().map(kernel).collect()
    }

    fn filled(&self, mut bytes: Vec<u8>) -> Result<Buffer<u8>> {
        // SAFETY: the driver copies `bytes.len()` bytes during the call.
        Ok(unsafe {
            Buffer::create(
                &self.context,
                FILLED,
                bytes.len(),
                bytes.as_mut_ptr().cast(),
            )
        }?)
    }

    fn part(parent: &Buffer<u8>, start: usize, size: usize) -> Result<Buffer<u8>> {
        // SAFETY: the driver checks the range.
        Ok(unsafe { parent.create_sub_buffer(memory::CL_MEM_READ_WRITE, start, size) }?)
    }

    fn read(&self, buffer: &Buffer<u8>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; buffer.size()?];
        // SAFETY: the read blocks, and `bytes` is as long as the buffer.
        unsafe {
            self.queue
                .enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut bytes, &[])
        }?;
        Ok(bytes)
    }

    fn resource(&self, arg: &Arg, earlier: &[Resource], is_whole: bool) -> Result<Resource> {
        Ok(match arg {
            Arg::Buffer(contents) if is_whole => Resource::Buffer {
                own: self.filled(contents.before.clone())?,
                parent: None,
            },
            Arg::Buffer(contents) => {
                let parent = self.filled(
                    [&[CANARY; MARGIN], &contents.before[..], &[CANARY; MARGIN]].concat(),
                )?;
                Resource::Buffer {
                    own: Self::part(&parent, MARGIN, contents.before.len())?,
                    parent: Some(parent),
                }
            }
            Arg::Alias {
                of,
                bytes: Some(bytes),
            } => match &earlier[*of] {
                Resource::Buffer {
                    parent: Some(parent),
                    ..
                } => Resource::Part(Self::part(parent, MARGIN, *bytes)?),
                Resource::Buffer { own, .. } => Resource::Part(Self::part(own, 0, *bytes)?),
                _ => return Err("an alias of something that is no buffer".into()),
            },
            Arg::Image {
                channel,
                kind,
                size,
                contents,
            } => Resource::Image(self.image(channel, kind, *size, &contents.before)?),
            Arg::Sampler([coordinates, address, filter]) => {
                let addresses = "ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE ADDRESS_CLAMP ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT";
                let normalized = numbered(
                    "NORMALIZED_COORDS_FALSE NORMALIZED_COORDS_TRUE",
                    coordinates,
                    0,
                )?;
                let address = numbered(addresses, address, memory::CL_ADDRESS_NONE)?;
                let filter = numbered(
                    "FILTER_NEAREST FILTER_LINEAR",
                    filter,
                    memory::CL_FILTER_NEAREST,
                )?;
                #[allow(deprecated)] // Its successor needs OpenCL 2.0.
                Resource::Sampler(Sampler::create(&self.context, normalized, address, filter)?)
            }
            Arg::Value(..) | Arg::Alias { .. } | Arg::Null | Arg::Local(_) => Resource::None,
        })
    }

    fn image(
        &self,
        channel: &str,
        kind: &str,
        [width, height, depth]: [usize; 3],
        pixels: &[u8],
    ) -> Result<Image> {
        let channel_bytes = match channel {
            _ if channel.ends_with('8') => 1,
            _ if channel.ends_with("16") || channel == "HALF_FLOAT" => 2,
            _ => 4,
        };
        if pixels.len() != width * height * depth * 4 * channel_bytes {
            return Err(format!(
                "{} bytes do not fill a {width}x{height}x{depth} RGBA image of {channel}",
                pixels.len()
            )
            .into());
        }
        let format = cl_image_format {
            image_channel_order: memory::CL_RGBA,
            image_channel_data_type: channel_type(channel)?,
        };
        let position = IMAGE_KINDS.iter().position(|it| it.0 == kind).unwrap_or(0);
        // The image holds on to it.
        let buffer = (kind == "image1d_buffer")
            .then(|| self.filled(pixels.to_vec()))
            .transpose()?;
        let (flags, pixels) = match buffer {
            Some(_) => (memory::CL_MEM_READ_WRITE, null()),
            None => (FILLED, pixels.as_ptr()),
        };
        let description = cl_image_desc {
            image_type: memory::CL_MEM_OBJECT_IMAGE2D + position as u32,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: if kind == "image1d_array" {
                height
            } else {
                depth
            },
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: buffer.as_ref().map_or(null_mut(), ClMem::get),
        };
        // SAFETY: `pixels` has the image's size, and the driver only copies it.
        Ok(unsafe {
            Image::create(
                &self.context,
                flags,
                &format,
                &description,
                pixels.cast_mut().cast(),
            )
        }?)
    }

    /// Runs a launch from fresh buffers.
    pub fn run(&self, kernel: &Kernel, layout: &Layout, launch: &Launch) -> Result<Results> {
        if layout.args.len() != launch.args.len() {
            return Err(format!("the kernel takes {} arguments", layout.args.len()).into());
        }
        let mut resources = Vec::new();
        for (position, (arg, &(index, size_index))) in
            launch.args.iter().zip(&layout.args).enumerate()
        {
            // NVIDIA's driver may give two sub-buffers that overlap a copy each.
            let is_part =
                |arg: &Arg| matches!(*arg, Arg::Alias { of, bytes: Some(_) } if of == position);
            let is_whole = self.target == Target::Oclgrind
                || (self.target == Target::Gpu && launch.args.iter().any(is_part));
            resources.push(self.resource(arg, &resources, is_whole)?);
            let own = if let Arg::Alias { of, bytes: None } = arg {
                *of
            } else {
                position
            };
            match (arg, &resources[own]) {
                (Arg::Value(_, bytes), _) => set_argument(kernel, index, bytes)?,
                // SAFETY: no memory is passed.
                (Arg::Local(size), _) => unsafe { kernel.set_arg_local_buffer(index, *size) }?,
                (_, Resource::Buffer { own, .. } | Resource::Part(own)) => {
                    set_argument(kernel, index, &handle(own.get()))?
                }
                (_, Resource::Image(image)) => set_argument(kernel, index, &handle(image.get()))?,
                (_, Resource::Sampler(sampler)) => {
                    set_argument(kernel, index, &handle(sampler.get()))?
                }
                (_, Resource::None) => set_argument(kernel, index, &handle(null_mut()))?,
            }
            if let Some(size_index) = size_index {
                let size = launch
                    .size_of(position)
                    .ok_or_else(|| format!("argument {position} must be memory"))?;
                set_argument(kernel, size_index, &(size as u64).to_le_bytes())?;
            }
        }
        let mut status = None;
        if let Some((index, size)) = layout.status {
            set_argument(
                kernel,
                index,
                &handle(status.insert(self.filled(vec![0; size])?).get()),
            )?;
        }
        let (mut global, mut local, offset) =
            (launch.global.clone(), launch.local.clone(), &launch.offset);
        if let Some(index) = layout.group_size {
            let sizes = local.iter().chain(&[1; 4]).take(4);
            let bytes: Vec<u8> = sizes
                .flat_map(|&size| (size as u32).to_le_bytes())
                .collect();
            set_argument(kernel, index, &bytes)?;
            for (all, one) in global.iter_mut().zip(&mut local) {
                *all /= std::mem::replace(one, 1);
            }
        }
        assert!(local.len() == global.len() && offset.len() == global.len());
        let offset = if offset.iter().all(|&offset| offset == 0) {
            null()
        } else {
            offset.as_ptr()
        };
        // SAFETY: the three arrays have an entry for each dimension. What the kernel does is the
        // question that this process exists to ask.
        unsafe {
            self.queue.enqueue_nd_range_kernel(
                kernel.get(),
                global.len() as u32,
                offset,
                global.as_ptr(),
                local.as_ptr(),
                &[],
            )
        }?
        .wait()?;
        let status = status.map(|status| self.read(&status)).transpose()?;
        let mut results = Results {
            contents: Vec::new(),
            overruns: Vec::new(),
            status,
        };
        for (arg, resource) in launch.args.iter().zip(&resources) {
            self.collect(arg, resource, &mut results)?;
        }
        // NVIDIA's driver crashes if a sub-buffer goes before one inside it.
        resources.into_iter().rev().for_each(drop);
        Ok(results)
    }

    fn collect(&self, arg: &Arg, resource: &Resource, results: &mut Results) -> Result<()> {
        let contents = match (arg, resource) {
            (_, Resource::Buffer { own, parent: None }) => Some(self.read(own)?),
            (
                _,
                Resource::Buffer {
                    parent: Some(parent),
                    ..
                },
            ) => {
                let bytes = self.read(parent)?;
                let inside = MARGIN..bytes.len() - MARGIN;
                let changed = (0..MARGIN)
                    .chain(inside.end..bytes.len())
                    .find(|&at| bytes[at] != CANARY);
                results.overruns.extend(
                    changed.map(|at| (results.contents.len(), at as isize - MARGIN as isize)),
                );
                Some(bytes[inside].to_vec())
            }
            (Arg::Image { size, contents, .. }, Resource::Image(image)) => {
                let mut pixels = vec![0u8; contents.before.len()];
                let (origin, region) = ([0; 3], *size);
                let target = pixels.as_mut_ptr().cast();
                // SAFETY: the read blocks, and `pixels` is as long as what the image was made from.
                unsafe {
                    self.queue.enqueue_read_image(
                        image,
                        CL_BLOCKING,
                        origin.as_ptr(),
                        region.as_ptr(),
                        0,
                        0,
                        target,
                        &[],
                    )
                }?;
                Some(pixels)
            }
            _ => None,
        };
        results.contents.push(contents);
        Ok(())
    }
}
