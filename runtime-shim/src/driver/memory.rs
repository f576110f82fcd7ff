//! Buffers, images and samplers. No memory that a page can read has its old contents.

use std::ptr;

use opencl3::types::{cl_buffer_region, cl_context, cl_image_desc, cl_image_format};
use opencl3::{command_queue as cl_queue, memory as cl};

use super::{Context, Device, Event, Queue, failed, handle, number};
use crate::consts::{DEVICE_VERSION, DRIVER_VERSION, IMAGE_ELEMENT_SIZE, MEM_CONTEXT};
use crate::error::{Result, ensure};
use crate::{ChannelOrder, ChannelType, DeviceType, ImageDescriptor, MemFlags};

/// Above this size, a device with memory of its own clears it sooner than zeros are sent to it.
const FILL_ON_DEVICE: usize = 4 << 20;

handle!(
    /// A `cl_mem`.
    Mem,
    cl::release_mem_object
);

/// A `cl_sampler`.
pub(crate) struct Sampler(pub(super) cl::Sampler);

// SAFETY: a sampler never changes after it is made.
unsafe impl Sync for Sampler {}

impl Mem {
    /// A buffer that holds a copy of `contents`.
    ///
    /// It is read-write for the driver whatever the page's flags say: a kernel can ignore them,
    /// and OpenCL leaves undefined what happens then.
    pub(crate) fn buffer(context: &Context, contents: &[u8]) -> Result<Self> {
        let flags = cl::CL_MEM_READ_WRITE | cl::CL_MEM_COPY_HOST_PTR;
        let host = contents.as_ptr().cast_mut().cast();
        // SAFETY: the driver only reads `contents`, and only during the call.
        unsafe { cl::create_buffer(context.0, flags, contents.len(), host) }
            .map(Self)
            .map_err(failed("clCreateBuffer"))
    }

    /// A buffer of zeros.
    pub(crate) fn zeroed_buffer(context: &Context, device: &Device, size: usize) -> Result<Self> {
        if size > FILL_ON_DEVICE && device.kind != DeviceType::Cpu {
            Self::filled_on_device(context, device, size)
        } else {
            Self::buffer(context, &crate::host::zeroed(size)?)
        }
    }

    fn filled_on_device(context: &Context, device: &Device, size: usize) -> Result<Self> {
        let buffer = Self::uninitialised(context.0, size)?;
        let queue = Queue::new(context, device, 0)?;
        let zero = [0u8];
        // SAFETY: the one-byte pattern is copied during the call, and the range is the buffer.
        unsafe {
            cl_queue::enqueue_fill_buffer(
                queue.0,
                buffer.0,
                zero.as_ptr().cast(),
                1,
                0,
                size,
                0,
                ptr::null(),
            )
        }
        .map(Event)
        .map_err(failed("clEnqueueFillBuffer"))?
        .wait()?;
        Ok(buffer)
    }

    /// A buffer in this one's context, for a caller that writes all of it before reading any.
    pub(crate) fn scratch(&self, size: usize) -> Result<Self> {
        let context =
            cl::get_mem_object_data(self.0, MEM_CONTEXT).map_err(failed("clGetMemObjectInfo"))?;
        Self::uninitialised(
            ptr::with_exposed_provenance_mut(number(&context) as usize),
            size,
        )
    }

    fn uninitialised(context: cl_context, size: usize) -> Result<Self> {
        // SAFETY: the callers' context is alive, and there is no host pointer.
        unsafe { cl::create_buffer(context, cl::CL_MEM_READ_WRITE, size, ptr::null_mut()) }
            .map(Self)
            .map_err(failed("clCreateBuffer"))
    }

    pub(crate) fn sub_buffer(&self, origin: usize, size: usize) -> Result<Self> {
        let region = cl_buffer_region { origin, size };
        let kind = cl::CL_BUFFER_CREATE_TYPE_REGION;
        // SAFETY: a `cl_buffer_region` is what that kind of sub-buffer takes.
        unsafe {
            cl::create_sub_buffer(
                self.0,
                cl::CL_MEM_READ_WRITE,
                kind,
                (&raw const region).cast(),
            )
        }
        .map(Self)
        .map_err(failed("clCreateSubBuffer"))
    }

    /// An image that holds a copy of `pixels`, whose rows have no gaps between them.
    pub(crate) fn image(
        context: &Context,
        flags: MemFlags,
        descriptor: &ImageDescriptor,
        pixel_size: usize,
        pixels: &[u8],
    ) -> Result<Self> {
        assert_eq!(
            pixels.len(),
            descriptor.width * descriptor.height * pixel_size
        );
        let format = cl_image_format {
            image_channel_order: descriptor.channel_order.into(),
            image_channel_data_type: descriptor.channel_type.into(),
        };
        // SAFETY: the fields are integers and a pointer, all of which may be zero.
        let mut shape: cl_image_desc = unsafe { std::mem::zeroed() };
        shape.image_type = cl::CL_MEM_OBJECT_IMAGE2D;
        shape.image_width = descriptor.width;
        shape.image_height = descriptor.height;
        let flags = u64::from(u32::from(flags)) | cl::CL_MEM_COPY_HOST_PTR;
        let host = pixels.as_ptr().cast_mut().cast();
        // SAFETY: the driver only reads `pixels`, during the call, and they are a whole image.
        let image = unsafe {
            cl::create_image(context.0, flags, &raw const format, &raw const shape, host)
        }
        .map(Self)
        .map_err(failed("clCreateImage"))?;
        // Every later transfer is measured with our size, so the driver's must be the same.
        let theirs =
            cl::get_image_data(image.0, IMAGE_ELEMENT_SIZE).map_err(failed("clGetImageInfo"))?;
        ensure!(
            number(&theirs) == pixel_size as u64,
            ImageFormatNotSupported,
            "the driver lays out this format in a way of its own"
        );
        Ok(image)
    }
}

impl Context {
    /// The formats of 2D images that both the driver and WebCL know.
    pub(crate) fn image_formats(
        &self,
        flags: MemFlags,
    ) -> Result<Vec<(ChannelOrder, ChannelType)>> {
        let flags = u32::from(flags).into();
        let formats = cl::get_supported_image_formats(self.0, flags, cl::CL_MEM_OBJECT_IMAGE2D)
            .map_err(failed("clGetSupportedImageFormats"))?;
        let known = |format: &cl_image_format| {
            let order = format.image_channel_order.try_into().ok()?;
            Some((order, format.image_channel_data_type.try_into().ok()?))
        };
        Ok(formats.iter().filter_map(known).collect())
    }
}

impl Device {
    /// Whether the driver lists `format`, and yet kernels cannot use it. Before version 7, PoCL
    /// reads a constant from an image with one channel of halves, and loses what is written to it.
    pub(crate) fn mishandles(&self, format: &ImageDescriptor) -> bool {
        let major = || {
            self.text(DRIVER_VERSION)
                .split('.')
                .next()?
                .parse::<u32>()
                .ok()
        };
        matches!(format.channel_order, ChannelOrder::R | ChannelOrder::A)
            && format.channel_type == ChannelType::HalfFloat
            && self.text(DEVICE_VERSION).to_lowercase().contains("pocl")
            && major() < Some(7)
    }
}

impl Sampler {
    pub(crate) fn new(
        context: &Context,
        normalized: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Self> {
        // opencl3 makes samplers only for its own context type, which must not release ours.
        let borrowed = std::mem::ManuallyDrop::new(opencl3::context::Context::new(context.0, &[]));
        #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
        cl::Sampler::create(&borrowed, normalized.into(), addressing, filter)
            .map(Self)
            .map_err(|error| failed("clCreateSampler")(error.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::{Place, WaitList, platforms};
    use crate::queue::Layout;

    /// CPU devices never take this path by themselves.
    #[test]
    fn a_buffer_filled_on_the_device_is_zero() {
        let platform = &platforms(false).unwrap()[0];
        let device = &platform.devices[0];
        let context = Context::new(platform, &[device]).unwrap();
        let queue = Queue::new(&context, device, 0).unwrap();
        drop(Mem::buffer(&context, &[0xAA; 4099]).unwrap());
        let buffer = Mem::filled_on_device(&context, device, 4099).unwrap();
        let layout = Layout::span(0, 4099);
        let place = Place::Buffer(layout);
        let read = queue
            .download((&buffer, place), &layout, &WaitList::default())
            .unwrap();
        read.event().wait().unwrap();
        assert_eq!(read.bytes().unwrap(), [0; 4099]);
    }
}
