//! Kernels and their arguments. The application's own kernel gets each too, and so can always run.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use opencl_sys::*;

use super::{answer, list};
use crate::driver::{Object, call};
use crate::kernel::{self, Given};
use crate::program;

pub unsafe extern "C" fn create(
    program: cl_program,
    name: *const c_char,
    status: *mut cl_int,
) -> cl_kernel {
    // SAFETY: the call is passed on, and what it makes is a kernel.
    unsafe {
        let program = Object::new(program);
        if program::is_refused(program) {
            answer(status, CL_INVALID_PROGRAM_EXECUTABLE);
            return null_mut();
        }
        let made = call!(program, clCreateKernel(name, status));
        if !made.is_null() {
            kernel::created(Object::new(made), program);
        }
        made
    }
}

pub unsafe extern "C" fn create_all(
    program: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    count: *mut cl_uint,
) -> cl_int {
    // SAFETY: on success, the driver has stored that many kernels, unless there is no list.
    unsafe {
        let (program, mut made) = (Object::new(program), 0);
        if program::is_refused(program) {
            return CL_INVALID_PROGRAM_EXECUTABLE;
        }
        let status = call!(
            program,
            clCreateKernelsInProgram(room, kernels, &raw mut made)
        );
        if status == CL_SUCCESS {
            for &kernel in list(kernels, made.min(room)) {
                kernel::created(Object::new(kernel), program);
            }
            answer(count, made);
        }
        status
    }
}

pub unsafe extern "C" fn clone(kernel: cl_kernel, status: *mut cl_int) -> cl_kernel {
    // SAFETY: the call is passed on, and what it makes is a kernel.
    unsafe {
        let made = call!(Object::new(kernel), clCloneKernel(status));
        if !made.is_null() {
            kernel::cloned(Object::new(made), Object::new(kernel));
        }
        made
    }
}

pub unsafe extern "C" fn retain(kernel: cl_kernel) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        kernel::retain(Object::new(kernel));
        call!(Object::new(kernel), clRetainKernel())
    }
}

pub unsafe extern "C" fn release(kernel: cl_kernel) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        kernel::release(Object::new(kernel));
        call!(Object::new(kernel), clReleaseKernel())
    }
}

pub unsafe extern "C" fn set_arg(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    // SAFETY: the driver has read that many bytes, and where the parameter takes an object, has taken
    // them for one.
    unsafe {
        let kernel = Object::new(kernel);
        let status = call!(kernel, clSetKernelArg(index, size, value));
        if status == CL_SUCCESS {
            let bytes = list(value.cast::<u8>(), size as u32);
            let handle = bytes.try_into().map_or(0, usize::from_le_bytes);
            let object = (handle != 0).then(|| Object::new(handle as *mut c_void));
            kernel::with(kernel, |it| {
                it.set(
                    index,
                    Given {
                        size,
                        bytes,
                        object,
                    },
                )
            });
        }
        status
    }
}

pub unsafe extern "C" fn set_shared_pointer(
    kernel: cl_kernel,
    index: cl_uint,
    pointer: *const c_void,
) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        let status = call!(
            Object::new(kernel),
            clSetKernelArgSVMPointer(index, pointer)
        );
        if status == CL_SUCCESS {
            kernel::with(Object::new(kernel), |it| it.set_shared(index));
        }
        status
    }
}

pub unsafe extern "C" fn set_exec_info(
    kernel: cl_kernel,
    name: cl_kernel_exec_info,
    size: usize,
    value: *const c_void,
) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        let status = call!(Object::new(kernel), clSetKernelExecInfo(name, size, value));
        if status == CL_SUCCESS {
            kernel::with(Object::new(kernel), |it| it.follows_pointers = true);
        }
        status
    }
}

pub unsafe extern "C" fn release_sampler(sampler: cl_sampler) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        let sampler = Object::new(sampler);
        kernel::release_sampler(sampler);
        call!(sampler, clReleaseSampler())
    }
}
