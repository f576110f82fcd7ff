//! Programs, kernels and launches.

use std::ffi::{CString, c_void};
use std::ptr;

use opencl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
use opencl3::{kernel as cl_kernel, program as cl_program};

use super::{
    Context, Device, Event, Mem, Queue, Sampler, WaitList, exit, failed, handle, number, text,
};
use crate::consts::PROGRAM_BUILD_LOG;
use crate::error::{Result, error};
use crate::plan::Grid;

handle!(
    /// A `cl_program` that is built for one device.
    Program,
    cl_program::release_program
);
handle!(
    /// A `cl_kernel`.
    Kernel,
    cl_kernel::release_kernel
);

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| error!(ImplementationFailure, "{text:?} holds a NUL"))
}

impl Program {
    /// Builds `source`. The driver's log names its version and paths, so an error includes it
    /// only if `show_log` is set.
    pub(crate) fn build(
        context: &Context,
        device: &Device,
        source: &str,
        options: &str,
        show_log: bool,
    ) -> Result<Self> {
        let _busy = exit::Busy::new();
        exit::check()?;
        let program = cl_program::create_program_with_source(context.0, &[source])
            .map(Self)
            .map_err(failed("clCreateProgramWithSource"))?;
        let device = device.id.id();
        match cl_program::build_program(
            program.0,
            &[device],
            &c_string(options)?,
            None,
            ptr::null_mut(),
        ) {
            Ok(()) => Ok(program),
            Err(code) => {
                let log = cl_program::get_program_build_data(program.0, device, PROGRAM_BUILD_LOG);
                let detail = match log {
                    Ok(log) if show_log => format!(":\n{}", text(&log)),
                    _ => "; its log is shown to embedders that allow system information".into(),
                };
                Err(error!(
                    BuildProgramFailure,
                    "the driver could not build the program (code {code}){detail}"
                ))
            }
        }
    }

    pub(crate) fn kernel(&self, entry: &str) -> Result<Kernel> {
        cl_kernel::create_kernel(self.0, &c_string(entry)?)
            .map(Kernel)
            .map_err(failed("clCreateKernel"))
    }
}

impl Kernel {
    pub(crate) fn work_group_info(&self, device: &Device, name: u32) -> Result<u64> {
        cl_kernel::get_kernel_work_group_data(self.0, device.id.id(), name)
            .map(|bytes| number(&bytes))
            .map_err(failed("clGetKernelWorkGroupInfo"))
    }

    /// Sets a parameter that is a number or a vector.
    pub(crate) fn set_value(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        self.set(index, bytes.len(), bytes.as_ptr().cast())
    }

    pub(crate) fn set_local(&mut self, index: usize, size: usize) -> Result<()> {
        self.set(index, size, ptr::null())
    }

    /// The kernel does not keep `mem` alive: the caller must, at each launch that uses it.
    pub(crate) fn set_mem(&mut self, index: usize, mem: &Mem) -> Result<()> {
        self.set(index, size_of_val(&mem.0), (&raw const mem.0).cast())
    }

    /// The kernel does not keep `sampler` alive: the caller must, until each launch has ended.
    pub(crate) fn set_sampler(&mut self, index: usize, sampler: &Sampler) -> Result<()> {
        let sampler = sampler.0.get();
        self.set(index, size_of_val(&sampler), (&raw const sampler).cast())
    }

    fn set(&mut self, index: usize, size: usize, value: *const c_void) -> Result<()> {
        // SAFETY: the four callers pass null or `size` readable bytes, which are copied during
        // the call; `&mut self` keeps other threads from this kernel.
        unsafe { cl_kernel::set_kernel_arg(self.0, index as u32, size, value) }
            .map_err(failed("clSetKernelArg"))
    }
}

impl Queue {
    pub(crate) fn launch(
        &self,
        kernel: &Kernel,
        grid: &Grid,
        waits: &WaitList<'_>,
    ) -> Result<Event> {
        let mut event = ptr::null_mut();
        self.enqueue_kernel(kernel, grid, waits, Some(&mut event))
            .map(|()| Event(event))
    }

    /// Spares the driver making an event, which is a good part of the cost of a launch.
    pub(crate) fn launch_unobserved(
        &self,
        kernel: &Kernel,
        grid: &Grid,
        waits: &WaitList<'_>,
    ) -> Result<()> {
        self.enqueue_kernel(kernel, grid, waits, None)
    }

    fn enqueue_kernel(
        &self,
        kernel: &Kernel,
        grid: &Grid,
        waits: &WaitList<'_>,
        event: Option<&mut *mut c_void>,
    ) -> Result<()> {
        assert!(grid.dimensions <= 3);
        exit::guard_thread();
        exit::check()?;
        let (count, list) = waits.raw();
        let local = grid
            .local
            .as_ref()
            .map_or(ptr::null(), |local| local.as_ptr());
        // cl3 does not mark this `unsafe`, but it is. Each array has enough elements, and what
        // the kernel touches is the rewriter's promise, given the true sizes that have been set.
        let code = cl3::load_library().as_ref().ok().and_then(|opencl| {
            opencl.clEnqueueNDRangeKernel(
                self.0,
                kernel.0,
                grid.dimensions as u32,
                grid.offset.as_ptr(),
                grid.global.as_ptr(),
                local,
                count,
                list,
                event.map_or(ptr::null_mut(), ptr::from_mut),
            )
        });
        match code.unwrap_or(DLOPEN_FUNCTION_NOT_AVAILABLE) {
            0 => Ok(()),
            code => Err(failed("clEnqueueNDRangeKernel")(code)),
        }
    }
}
