//! Kernels that go straight to the driver, through plain opencl3.
//!
//! Nothing here checks a kernel. It is sound for this benchmark's own, whose
//! workloads keep every access inside its buffer.

use std::ptr;

use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::program::Program;

use crate::Result;
use crate::device::{Device, Loaded, Value};

/// Whether each pointer parameter is followed by its size.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    Absent,
    Injected,
}

pub struct RawKernel {
    kernel: Kernel,
    sizes: Sizes,
}

pub fn build(device: &Device, source: &str) -> Result<Program> {
    Program::create_and_build_from_source(&device.raw_context, source, "-w")
        .map_err(|log| format!("the driver's build failed\n{log}").into())
}

impl RawKernel {
    pub fn new(device: &Device, source: &str, name: &str, sizes: Sizes) -> Result<Self> {
        let kernel = Kernel::create(&build(device, source)?, name)?;
        Ok(Self { kernel, sizes })
    }

    pub fn set_args(&self, args: &[Value]) -> Result<()> {
        let mut index = 0;
        for arg in args {
            let mut size = None;
            match arg {
                Value::Int(value) => self.set(index, value)?,
                Value::Uint(value) => self.set(index, value)?,
                Value::Float(value) => self.set(index, value)?,
                Value::Image(image, _) => self.set(index, &webcl_shim::raw::image(image))?,
                Value::Buffer(buffer) => {
                    self.set(index, &webcl_shim::raw::buffer(buffer))?;
                    size = Some(buffer.size());
                }
                Value::Local(bytes) => {
                    // SAFETY: no pointer is passed, and the driver checks index and size.
                    unsafe { self.kernel.set_arg_local_buffer(index, *bytes)? };
                    size = Some(*bytes);
                }
            }
            index += 1;
            if let (Some(size), Sizes::Injected) = (size, self.sizes) {
                self.set(index, &(size as u64))?;
                index += 1;
            }
        }
        Ok(())
    }

    pub fn set<T: Copy>(&self, index: u32, value: &T) -> Result<()> {
        // SAFETY: callers pass a scalar of the parameter's type or a live `cl_mem`.
        Ok(unsafe { self.kernel.set_arg(index, value) }?)
    }

    pub fn enqueue(&self, device: &Device, work: &Loaded) -> Result<Event> {
        // SAFETY: `global` and `local` have one length, and the kernel stays
        // inside the buffers, which `work` keeps alive.
        Ok(unsafe {
            device.raw_queue.enqueue_nd_range_kernel(
                self.kernel.get(),
                work.global.len() as u32,
                ptr::null(),
                work.global.as_ptr(),
                work.local.as_ptr(),
                &[],
            )
        }?)
    }

    /// Runs once, and returns the device's time in nanoseconds.
    pub fn time(&self, device: &Device, work: &Loaded) -> Result<u64> {
        let event = self.enqueue(device, work)?;
        device.raw_queue.finish()?;
        Ok(event.profiling_command_end()? - event.profiling_command_start()?)
    }
}
