//! The functions that take the place of a driver's own.
//!
//! The application calls each as OpenCL specifies, which is what their `unsafe` rests on. A hook reads
//! an argument only as the driver would, and where it can, only once the driver has accepted it.

mod extensions;
mod kernels;
mod launches;
mod programs;
mod waits;

use opencl_sys::cl_icd::cl_icd_dispatch as Table;

pub fn install(table: &mut Table) {
    macro_rules! replace {
        ($($entry:ident => $hook:path,)*) => {
            $(if table.$entry.is_some() {
                table.$entry = Some($hook);
            })*
        };
    }
    replace! {
        clCreateProgramWithBinary => programs::create_with_binary,
        clRetainProgram => programs::retain,
        clReleaseProgram => programs::release,
        clBuildProgram => programs::build,
        clCompileProgram => programs::compile,
        clLinkProgram => programs::link,
        clGetProgramInfo => programs::info,
        clGetProgramBuildInfo => programs::build_info,
        clCreateKernel => kernels::create,
        clCreateKernelsInProgram => kernels::create_all,
        clCloneKernel => kernels::clone,
        clRetainKernel => kernels::retain,
        clReleaseKernel => kernels::release,
        clSetKernelArg => kernels::set_arg,
        clSetKernelArgSVMPointer => kernels::set_shared_pointer,
        clSetKernelExecInfo => kernels::set_exec_info,
        clReleaseSampler => kernels::release_sampler,
        clEnqueueNDRangeKernel => launches::range,
        clEnqueueTask => launches::task,
        clFinish => waits::finish,
        clWaitForEvents => waits::wait_for_events,
        clReleaseCommandQueue => waits::release_queue,
        clEnqueueReadBuffer => waits::read_buffer,
        clEnqueueWriteBuffer => waits::write_buffer,
        clEnqueueReadBufferRect => waits::read_rectangle,
        clEnqueueReadImage => waits::read_image,
        clEnqueueMapBuffer => waits::map_buffer,
        clEnqueueMapImage => waits::map_image,
        clGetContextInfo => waits::context_info,
        clGetCommandQueueInfo => waits::queue_info,
        clGetEventInfo => waits::event_info,
        clGetExtensionFunctionAddressForPlatform => extensions::address,
    }
}

/// Stores a result that the caller may not want.
///
/// # Safety
///
/// `place` is null, or may be written.
unsafe fn answer<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write_unaligned(value) };
    }
}

/// # Safety
///
/// `first` is null, or the start of `count` elements.
unsafe fn list<'a, T>(first: *const T, count: u32) -> &'a [T] {
    match first.is_null() {
        true => &[],
        // SAFETY: the caller's promise.
        false => unsafe { std::slice::from_raw_parts(first, count as usize) },
    }
}
