//! The device and its memory. The shim owns both and lends their handles to
//! plain opencl3, so that the forms that are compared run on one queue and the
//! same addresses.

use std::mem::ManuallyDrop;

use opencl3::command_queue::CommandQueue;
use webcl_shim::{
    Buffer, Context, DeviceType, Events, Image, ImageDescriptor, MemFlags, Options, Queue,
    QueueProperties, Region, WebCl,
};

use crate::Result;
use crate::check::{Expected, POISON};
use crate::workload::{Arg, Memory, Scale, Workload};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum DeviceKind {
    Cpu,
    Gpu,
}

impl DeviceKind {
    /// The problem sizes that suit it.
    pub fn scale(self) -> Scale {
        match self {
            Self::Cpu => Scale::Cpu,
            Self::Gpu => Scale::Gpu,
        }
    }
}

/// Loop iterations for each work-item: far more than any kernel here needs.
const LOOP_BUDGET: u64 = 1 << 24;

/// One device in two contexts, since a loop budget holds for a whole context.
pub struct Contexts {
    pub plain: Device,
    pub budgeted: Device,
}

impl Contexts {
    pub fn open(kind: DeviceKind) -> Result<Self> {
        Ok(Self {
            plain: Device::open(kind, Options::new())?,
            budgeted: Device::open(kind, Options::new().loop_budget(Some(LOOP_BUDGET)))?,
        })
    }
}

pub struct Device {
    pub context: Context,
    pub queue: Queue,
    /// The handles of `context` and `queue`, which the shim releases.
    pub raw_context: ManuallyDrop<opencl3::context::Context>,
    pub raw_queue: ManuallyDrop<CommandQueue>,
}

impl Device {
    /// The first device of this kind, with a queue that times its commands.
    pub fn open(kind: DeviceKind, options: Options) -> Result<Self> {
        Self::on(&WebCl::with_options(options), kind)
    }

    pub fn with_halves(kind: DeviceKind) -> Result<Self> {
        let webcl = WebCl::new();
        webcl.enable_extension("KHR_fp16");
        Self::on(&webcl, kind)
    }

    fn on(webcl: &WebCl, kind: DeviceKind) -> Result<Self> {
        let context = webcl.create_context(match kind {
            DeviceKind::Cpu => DeviceType::Cpu,
            DeviceKind::Gpu => DeviceType::Gpu,
        })?;
        Self::new(context, QueueProperties::PROFILING)
    }

    /// The same device with an ordinary queue.
    pub fn without_profiling(&self) -> Result<Self> {
        Self::new(self.context.clone(), QueueProperties::NONE)
    }

    fn new(context: Context, properties: QueueProperties) -> Result<Self> {
        let device = context.devices().remove(0);
        let queue = context.create_queue(Some(&device), properties)?;
        let id = webcl_shim::raw::device(&device);
        let raw_context = opencl3::context::Context::new(webcl_shim::raw::context(&context), &[id]);
        Ok(Self {
            raw_context: ManuallyDrop::new(raw_context),
            raw_queue: ManuallyDrop::new(CommandQueue::new(webcl_shim::raw::queue(&queue), 3)),
            context,
            queue,
        })
    }

    pub fn name(&self) -> Result<String> {
        Ok(self.raw_device().name()?)
    }

    pub fn driver(&self) -> Result<String> {
        Ok(self.raw_device().driver_version()?)
    }

    fn raw_device(&self) -> opencl3::device::Device {
        opencl3::device::Device::new(self.raw_context.default_device())
    }
}

/// An argument as a kernel takes it.
#[derive(Clone)]
pub enum Value {
    Int(i32),
    Uint(u32),
    Float(f32),
    Local(usize),
    Buffer(Buffer),
    Image(Image, [usize; 2]),
}

/// A workload whose memory is on the device.
pub struct Loaded {
    pub args: Vec<Value>,
    pub global: Vec<usize>,
    pub local: Vec<usize>,
    pub outputs: Vec<Output>,
}

/// An argument that the kernel writes.
pub struct Output {
    pub position: usize,
    pub expected: Expected,
    bytes: usize,
    /// What it holds before a launch, if the kernel works in place.
    pristine: Option<Buffer>,
}

impl Loaded {
    pub fn new(device: &Device, workload: &Workload) -> Result<Self> {
        let mut loaded = Self {
            args: Vec::new(),
            global: workload.global.clone(),
            local: workload.local.clone(),
            outputs: Vec::new(),
        };
        for arg in &workload.args {
            let value = match *arg {
                Arg::Int(value) => Value::Int(value),
                Arg::Uint(value) => Value::Uint(value),
                Arg::Float(value) => Value::Float(value),
                Arg::Local(bytes) => Value::Local(bytes),
                Arg::Memory(ref memory) => loaded.upload(device, memory)?,
            };
            loaded.args.push(value);
        }
        Ok(loaded)
    }

    fn upload(&mut self, device: &Device, memory: &Memory) -> Result<Value> {
        let (context, flags) = (&device.context, MemFlags::ReadWrite);
        let value = match (memory.image, &memory.initial) {
            (Some(size @ [width, height]), pixels) => {
                let descriptor = ImageDescriptor::new(width, height);
                let image = match pixels {
                    Some(pixels) => context.create_image_from(flags, descriptor, pixels),
                    None => context.create_image(flags, descriptor),
                };
                Value::Image(image?, size)
            }
            (None, Some(contents)) => Value::Buffer(context.create_buffer_from(flags, contents)?),
            (None, None) => Value::Buffer(context.create_buffer(flags, memory.bytes)?),
        };
        if let Some(expected) = memory.expected.clone() {
            let pristine =
                (memory.initial.as_ref()).map(|bytes| context.create_buffer_from(flags, bytes));
            self.outputs.push(Output {
                position: self.args.len(),
                expected,
                bytes: memory.bytes,
                pristine: pristine.transpose()?,
            });
        }
        Ok(value)
    }

    /// Makes sure that the buffers' contents have reached the device.
    pub fn settle(&self, device: &Device) -> Result<()> {
        let sink = device.context.create_buffer(MemFlags::ReadWrite, 1)?;
        for arg in &self.args {
            if let Value::Buffer(buffer) = arg {
                (device.queue).enqueue_copy_buffer((buffer, 0), (&sink, 0), 1, Events::NONE)?;
            }
        }
        Ok(device.queue.finish()?)
    }

    /// Undoes the work of an in-place kernel, so that each launch has the same to do.
    pub fn restore(&self, device: &Device) -> Result<()> {
        for output in &self.outputs {
            if let (Some(from), Value::Buffer(to)) = (&output.pristine, &self.args[output.position])
            {
                (device.queue).enqueue_copy_buffer((from, 0), (to, 0), to.size(), Events::NONE)?;
            }
        }
        Ok(device.queue.finish()?)
    }

    /// Leaves nothing of an earlier launch's result. `scratch` is overwritten.
    pub fn poison(&self, device: &Device, scratch: &mut Vec<u8>) -> Result<()> {
        for output in self.outputs.iter().filter(|o| o.pristine.is_none()) {
            scratch.clear();
            scratch.resize(output.bytes, POISON);
            let region = self.args[output.position].region();
            device.queue.write(region, &*scratch, Events::NONE)?;
        }
        self.restore(device)
    }

    pub fn read(&self, device: &Device, output: &Output, into: &mut Vec<u8>) -> Result<()> {
        into.resize(output.bytes, 0);
        let region = self.args[output.position].region();
        Ok(device.queue.read(region, into, Events::NONE)?)
    }
}

impl Value {
    fn region(&self) -> Region<'_> {
        match self {
            Self::Buffer(buffer) => buffer.into(),
            Self::Image(image, size) => Region::image(image, [0, 0], *size, 0),
            _ => unreachable!("only buffers and images have contents"),
        }
    }
}
