//! What we make and do with a driver on our own account.

use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};

use opencl_sys::*;
use webcl_shim::Result;

use super::{Object, Of, Owned, call, checked};

/// Calls a function that makes an object, and whose last parameter is for its status.
macro_rules! create {
    ($object:expr, $function:ident($($argument:expr),*), $release:ident) => {{
        let mut status = CL_SUCCESS;
        let made = call!($object, $function($($argument,)* &raw mut status));
        checked(stringify!($function), status).map(|()| Owned(Object(made), $object.table().$release))
    }};
}

/// Our text has no NUL, and that of the application has come as C strings.
fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// A context.
impl Object {
    pub fn create_program(self, source: &str) -> Result<Owned> {
        let source = c_string(source);
        let mut strings = [source.as_ptr()];
        // SAFETY: there is one string, which ends in a NUL.
        unsafe {
            create!(
                self,
                clCreateProgramWithSource(1, strings.as_mut_ptr(), null()),
                clReleaseProgram
            )
        }
    }

    pub fn build(self, device: Self, source: &str, options: &str) -> Result<Owned> {
        let (program, options) = (self.create_program(source)?, c_string(options));
        // SAFETY: there is one device, and the call returns when the build is done.
        let status = unsafe {
            call!(
                *program,
                clBuildProgram(1, &raw const device.0, options.as_ptr(), None, null_mut())
            )
        };
        checked("clBuildProgram", status).map(|()| program)
    }

    pub fn create_queue(self, device: Self) -> Result<Owned> {
        // SAFETY: only handles are passed.
        unsafe {
            create!(
                self,
                clCreateCommandQueue(device.0, 0),
                clReleaseCommandQueue
            )
        }
    }

    pub fn create_zeroed_buffer(self, bytes: usize) -> Result<Owned> {
        let mut zeros = vec![0_u8; bytes];
        let (flags, contents) = (CL_MEM_COPY_HOST_PTR, zeros.as_mut_ptr().cast());
        // SAFETY: the driver copies that many bytes before it returns.
        unsafe {
            create!(
                self,
                clCreateBuffer(flags, bytes, contents),
                clReleaseMemObject
            )
        }
    }

    pub fn create_clamping_sampler(self, normalized: u32, filter: u32) -> Result<Owned> {
        // SAFETY: only numbers are passed.
        unsafe {
            create!(
                self,
                clCreateSampler(normalized, CL_ADDRESS_CLAMP_TO_EDGE, filter),
                clReleaseSampler
            )
        }
    }
}

/// A program or a kernel.
impl Object {
    pub fn create_kernel(self, name: &str) -> Result<Owned> {
        let name = c_string(name);
        // SAFETY: the name ends in a NUL.
        unsafe { create!(self, clCreateKernel(name.as_ptr()), clReleaseKernel) }
    }

    /// `bytes` are what the parameter takes: a value, or the handle of an object or null.
    pub fn set_arg(self, index: u32, bytes: &[u8]) -> Result<()> {
        // SAFETY: the driver copies that many bytes. Callers pass handles only for objects.
        let status = unsafe {
            call!(
                self,
                clSetKernelArg(index, bytes.len(), bytes.as_ptr().cast())
            )
        };
        checked("clSetKernelArg", status)
    }

    pub fn set_object(self, index: u32, object: Option<Self>) -> Result<()> {
        self.set_arg(index, &object.map_or(0, |it| it.0 as usize).to_le_bytes())
    }

    pub fn set_local(self, index: u32, bytes: usize) -> Result<()> {
        // SAFETY: no pointer is passed.
        checked("clSetKernelArg", unsafe {
            call!(self, clSetKernelArg(index, bytes, null()))
        })
    }

    pub fn local_bytes(self, device: Self) -> Result<u64> {
        let mut bytes = 0_u64;
        let place = (&raw mut bytes).cast();
        // SAFETY: the answer has eight bytes.
        let status = unsafe {
            call!(
                self,
                clGetKernelWorkGroupInfo(device.0, CL_KERNEL_LOCAL_MEM_SIZE, 8, place, null_mut())
            )
        };
        checked("clGetKernelWorkGroupInfo", status).map(|()| bytes)
    }
}

/// A queue or an event.
impl Object {
    /// Launches one work-item of a kernel of ours.
    pub fn run_once(self, kernel: Self) -> Result<()> {
        let one = [1].as_ptr();
        // SAFETY: each list has the length that is given for it.
        let status = unsafe {
            call!(
                self,
                clEnqueueNDRangeKernel(kernel.0, 1, null(), one, one, 0, null(), null_mut())
            )
        };
        checked("clEnqueueNDRangeKernel", status)
    }

    /// Starts to read the start of a buffer.
    pub fn start_read(self, buffer: Self, length: usize) -> Result<Read> {
        let (mut bytes, mut event) = (vec![0; length], null_mut());
        let place = bytes.as_mut_ptr().cast();
        // SAFETY: there is room, which `Read` keeps until the command has ended.
        unsafe {
            let status = call!(
                self,
                clEnqueueReadBuffer(
                    buffer.0,
                    CL_FALSE,
                    0,
                    length,
                    place,
                    0,
                    null(),
                    &raw mut event
                )
            );
            checked("clEnqueueReadBuffer", status)?;
            call!(self, clFlush());
            let event = Owned::event(event, false);
            Ok(Read { bytes, event })
        }
    }

    pub fn finish(self) -> Result<()> {
        // SAFETY: only a handle is passed.
        checked("clFinish", unsafe { call!(self, clFinish()) })
    }

    /// Whether an event's command is over, well or badly.
    pub fn has_ended(self) -> bool {
        self.number(Of::Event, CL_EVENT_COMMAND_EXECUTION_STATUS) as cl_int <= CL_COMPLETE
    }
}

impl Owned {
    /// # Safety
    ///
    /// `event` is a driver's. Unless it `is_shared`, the caller's reference to it becomes ours.
    pub unsafe fn event(event: *mut c_void, is_shared: bool) -> Self {
        let event = Object(event);
        if is_shared {
            // SAFETY: the caller has a reference.
            unsafe { call!(event, clRetainEvent()) };
        }
        Self(event, event.table().clReleaseEvent)
    }
}

/// A read that may be under way.
pub struct Read {
    bytes: Vec<u8>,
    event: Owned,
}

impl Read {
    /// What was read, once it has been.
    pub fn bytes(&self) -> Result<Option<&[u8]>> {
        match self
            .event
            .number(Of::Event, CL_EVENT_COMMAND_EXECUTION_STATUS) as cl_int
        {
            CL_COMPLETE => Ok(Some(&self.bytes)),
            status => checked("clEnqueueReadBuffer", status.min(CL_SUCCESS)).map(|()| None),
        }
    }
}

impl Drop for Read {
    fn drop(&mut self) {
        if !self.event.has_ended() {
            std::mem::take(&mut self.bytes).leak();
        }
    }
}
