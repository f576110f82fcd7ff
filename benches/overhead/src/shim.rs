//! Kernels that go through the shim, as a page's do.

use webcl_shim::consts::{PROFILING_COMMAND_END, PROFILING_COMMAND_START};
use webcl_shim::{Event, Events, Kernel, LocalMemory, NdRange};

use crate::Result;
use crate::device::{Device, Loaded, Value};

pub struct ShimKernel(pub Kernel);

pub fn range(work: &Loaded) -> NdRange {
    NdRange::new(&work.global).local(&work.local)
}

impl ShimKernel {
    pub fn new(device: &Device, source: &str, name: &str) -> Result<Self> {
        let program = device.context.create_program(source)?;
        program.build(None, "")?;
        Ok(Self(program.create_kernel(name)?))
    }

    pub fn set_args(&self, args: &[Value]) -> Result<()> {
        for (index, arg) in args.iter().enumerate() {
            match arg {
                Value::Int(value) => self.0.set_arg(index, value),
                Value::Uint(value) => self.0.set_arg(index, value),
                Value::Float(value) => self.0.set_arg(index, value),
                Value::Local(bytes) => self.0.set_arg(index, LocalMemory(*bytes)),
                Value::Buffer(buffer) => self.0.set_arg(index, buffer),
                Value::Image(image, _) => self.0.set_arg(index, image),
            }?;
        }
        Ok(())
    }

    pub fn enqueue(&self, device: &Device, work: &Loaded) -> Result<()> {
        Ok(device
            .queue
            .enqueue_kernel(&self.0, range(work), Events::NONE)?)
    }

    /// Runs once, and returns the device's time in nanoseconds.
    pub fn time(&self, device: &Device, range: NdRange) -> Result<u64> {
        let event = Event::new();
        (device.queue).enqueue_kernel(&self.0, range, Events::signal(&event))?;
        device.queue.finish()?;
        // A spent loop budget shows only in the event.
        event.wait()?;
        let start = event.profiling_info(PROFILING_COMMAND_START)?;
        Ok(event.profiling_info(PROFILING_COMMAND_END)? - start)
    }
}
