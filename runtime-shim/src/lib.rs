//! The WebCL 1.0 API on OpenCL.
//!
//! Every argument is checked before the driver sees it, and every program is validated and
//! rewritten so that it touches only its own memory. Callers see the author's kernels and
//! arguments; the shim adds the sizes and picks the fastest safe form of a kernel at each launch.
//!
//! ```
//! use webcl_shim::{DeviceType, Events, MemFlags, NdRange, QueueProperties, WebCl};
//!
//! let context = WebCl::new().create_context(DeviceType::Default)?;
//! let queue = context.create_queue(None, QueueProperties::NONE)?;
//! let program = context.create_program("kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }")?;
//! program.build(None, "")?;
//!
//! let mut numbers = [1, 2, 3];
//! let buffer = context.create_buffer_from(MemFlags::ReadWrite, &numbers)?;
//! let kernel = program.create_kernel("twice")?;
//! kernel.set_arg(0, &buffer)?;
//! // Far too many work-items: those past the end change nothing.
//! queue.enqueue_kernel(&kernel, NdRange::new([1024]), Events::NONE)?;
//! queue.read(&buffer, &mut numbers, Events::NONE)?;
//! assert_eq!(numbers, [2, 4, 6]);
//! # Ok::<(), webcl_shim::Error>(())
//! ```
//!
//! Objects are handles: cheap to clone, `Send` and `Sync`, and equal when they are the same
//! object. An object's resources are freed by `release`, or when its last handle is dropped.
//! OpenCL is loaded at run time, so a program that links this crate starts without it.
#![deny(unsafe_code)]

mod budget;
mod callback;
pub mod consts;
mod context;
mod device;
mod driver;
mod enums;
mod error;
mod event;
mod extension;
mod host;
mod info;
mod kernel;
mod memory;
mod object;
mod options;
pub mod plan;
mod platform;
mod program;
mod queue;
mod range;
pub mod raw;
mod webcl;

pub use callback::CallbackScope;
pub use context::Context;
pub use device::Device;
pub use enums::{
    AddressingMode, ChannelOrder, ChannelType, DeviceType, FilterMode, MemFlags, QueueProperties,
};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Events, UserEvent};
pub use host::{Element, ElementType, View, ViewMut};
pub use info::Info;
pub use kernel::{Arg, ArgInfo, Kernel, LocalMemory};
pub use memory::{Buffer, Image, ImageDescriptor, Sampler};
pub use options::Options;
pub use platform::Platform;
pub use program::{Program, ValidationInfo};
pub use queue::{Launch, PendingRead, Queue, Rect, Region};
pub use range::NdRange;
pub use webcl::WebCl;
pub use webcl_rewriter::{Fault, Status as Report};
pub use webcl_validator::Diagnostic;
