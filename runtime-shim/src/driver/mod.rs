//! Every call into OpenCL, and all of the crate's `unsafe`.
//!
//! This module owns reference counts and host pointers. It assumes that its callers have applied
//! WebCL's rules: ranges lie inside their objects, objects share a context, and a kernel is the
//! rewriter's output, launched with true sizes.

#![allow(unsafe_code)]

mod commands;
mod exit;
mod hardware;
mod kernel;
mod memory;

use std::ffi::c_void;
use std::ptr;

use opencl3::context::context as cl_context;
use opencl3::{command_queue as cl_queue, event as cl_event};

pub(crate) use self::commands::{Download, Place, scratch_for_copy};
pub(crate) use self::exit::guard_thread;
pub use self::hardware::Device;
pub(crate) use self::hardware::{Platform, platforms};
pub(crate) use self::kernel::{Kernel, Program};
pub(crate) use self::memory::{Mem, Sampler};
use crate::callback::{self, Task};
use crate::consts::COMPLETE;
use crate::error::{Error, Result};

/// Declares the owner of one reference to an OpenCL object.
macro_rules! handle {
    ($(#[$doc:meta])* $type:ident, $release:path $(, $first:path)?) => {
        $(#[$doc])*
        pub(crate) struct $type(pub(in crate::driver) *mut std::ffi::c_void);

        // SAFETY: OpenCL objects are not tied to a thread.
        unsafe impl Send for $type {}
        // SAFETY: OpenCL calls are thread-safe, but for `clSetKernelArg`, whose wrappers take
        // `&mut self`.
        unsafe impl Sync for $type {}

        impl Drop for $type {
            fn drop(&mut self) {
                $($first(self);)?
                if !crate::driver::exit::has_begun() {
                    // SAFETY: this is the reference that creation gave, and it is given up once.
                    let _ = unsafe { $release(self.0) };
                }
            }
        }
    };
}

use handle;

handle!(
    /// A `cl_context`.
    Context,
    cl_context::release_context
);
handle!(
    /// A `cl_command_queue`.
    Queue,
    cl_queue::release_command_queue,
    exit::unwatch
);
handle!(
    /// A `cl_event` of a command.
    Event,
    cl_event::release_event
);

/// Names the OpenCL function in an error.
fn failed(call: &'static str) -> impl Fn(i32) -> Error {
    move |code| Error::driver(call, code)
}

/// The `index`th integer of `width` bytes in the answer to a query; zero if there is none.
fn integer(bytes: &[u8], index: usize, width: usize) -> u64 {
    let mut value = [0; 8];
    if let Some(bytes) = bytes
        .get(index * width..(index + 1) * width)
        .filter(|_| width <= 8)
    {
        value[..width].copy_from_slice(bytes);
    }
    u64::from_le_bytes(value)
}

/// The answer to a query that gives one integer, of whatever width.
fn number(bytes: &[u8]) -> u64 {
    integer(bytes, 0, bytes.len())
}

/// The answer to a query that gives a string.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_end_matches('\0')
        .trim()
        .to_owned()
}

impl Context {
    pub(crate) fn new(platform: &Platform, devices: &[&Device]) -> Result<Self> {
        let devices: Vec<_> = devices.iter().map(|device| device.id.id()).collect();
        let properties = [
            cl_context::CL_CONTEXT_PLATFORM,
            platform.id.id() as isize,
            0,
        ];
        cl_context::create_context(&devices, properties.as_ptr(), None, ptr::null_mut())
            .map(Self)
            .map_err(failed("clCreateContext"))
    }
}

impl Queue {
    pub(crate) fn new(context: &Context, device: &Device, properties: u32) -> Result<Self> {
        // SAFETY: the context is alive, and the device is one of its own.
        #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
        unsafe { cl_queue::create_command_queue(context.0, device.id.id(), properties.into()) }
            .map(Self)
            .inspect(exit::watch)
            .map_err(failed("clCreateCommandQueue"))
    }

    pub(crate) fn flush(&self) -> Result<()> {
        cl_queue::flush(self.0).map_err(failed("clFlush"))
    }

    pub(crate) fn finish(&self) -> Result<()> {
        cl_queue::finish(self.0).map_err(failed("clFinish"))
    }

    /// Posts `task` to the callback thread once `event`, a command of this queue, has ended.
    pub(crate) fn when_ended(&self, event: &Event, task: Task) {
        extern "C" fn notify(_event: *mut c_void, _status: i32, task: *mut c_void) {
            // SAFETY: `task` is the box made below, and the driver calls once per registration.
            callback::post(*unsafe { Box::from_raw(task.cast::<Task>()) });
        }

        let task = Box::into_raw(Box::new(task)).cast();
        if cl_event::set_event_callback(event.0, COMPLETE, notify, task).is_err() {
            // The task may own memory that the command uses, so it cannot just be dropped.
            let _ = self.finish();
            notify(event.0, COMPLETE, task);
        }
        // A driver may sit on a command until it is flushed. Failure shows in the event.
        let _ = self.flush();
    }

    /// Keeps `resources` alive until `event`, a command of this queue, has ended.
    pub(crate) fn keep_for(&self, event: &Event, resources: impl Send + 'static) {
        self.when_ended(event, Box::new(move || drop(resources)));
    }
}

impl Event {
    /// The execution status. If the driver cannot tell, its error code, which is a failure too.
    pub(crate) fn status(&self) -> i32 {
        cl_event::get_event_data(self.0, crate::consts::EVENT_COMMAND_EXECUTION_STATUS)
            .map_or_else(|code| code, |bytes| number(&bytes) as i32)
    }

    pub(crate) fn wait(&self) -> Result<()> {
        cl_event::wait_for_events(&[self.0]).map_err(failed("clWaitForEvents"))
    }

    pub(crate) fn profiling_info(&self, name: u32) -> Result<u64> {
        cl_event::get_event_profiling_data(self.0, name)
            .map(|bytes| number(&bytes))
            .map_err(failed("clGetEventProfilingInfo"))
    }
}

/// The events that a command waits for.
#[derive(Default)]
pub(crate) struct WaitList<'a> {
    events: smallvec::SmallVec<[*mut c_void; 4]>,
    borrowed: std::marker::PhantomData<&'a Event>,
}

impl<'a> WaitList<'a> {
    pub(crate) fn of(event: &'a Event) -> Self {
        let mut list = Self::default();
        list.push(event);
        list
    }

    pub(crate) fn push(&mut self, event: &'a Event) {
        self.events.push(event.0);
    }

    /// The count and the pointer, which OpenCL wants null for an empty list.
    fn raw(&self) -> (u32, *const *mut c_void) {
        match self.events.len() {
            0 => (0, ptr::null()),
            count => (count as u32, self.events.as_ptr()),
        }
    }
}

macro_rules! as_raw {
    ($($type:ident),*) => {$(
        impl $type {
            pub(crate) fn as_raw(&self) -> *mut c_void {
                self.0
            }
        }
    )*};
}

as_raw!(Context, Queue, Mem);
