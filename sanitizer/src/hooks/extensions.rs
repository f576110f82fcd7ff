//! Functions of extensions that give a kernel memory, or run it, without going through the table.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null;

use opencl_sys::*;

use super::launches::as_it_is;
use crate::channel::Cause;
use crate::driver::load::Driver;
use crate::driver::{Object, call};
use crate::{kernel, lock};

const POINTER_SETTERS: [&CStr; 3] = [
    c"clSetKernelArgMemPointerINTEL",
    c"clSetKernelArgSVMPointerARM",
    c"clSetKernelArgDevicePointerEXT",
];
const RECORD_LAUNCH: &CStr = c"clCommandNDRangeKernelKHR";

/// What to give the application where a driver has given `function`.
fn extension(driver: &Driver, name: &CStr, function: *mut c_void) -> *mut c_void {
    let hooks = [
        (POINTER_SETTERS[0], set_pointer::<0> as *mut c_void),
        (POINTER_SETTERS[1], set_pointer::<1> as *mut c_void),
        (POINTER_SETTERS[2], set_pointer::<2> as *mut c_void),
        (RECORD_LAUNCH, record_launch as *mut c_void),
    ];
    match hooks.into_iter().find(|it| it.0 == name) {
        Some((name, hook)) if !function.is_null() => {
            let mut known = lock(&driver.extensions);
            known.retain(|it| it.0 != name);
            known.push((name, function as usize));
            hook
        }
        _ => function,
    }
}

pub unsafe extern "C" fn address(platform: cl_platform_id, name: *const c_char) -> *mut c_void {
    // SAFETY: the call is passed on, and a name that the driver has found is a C string.
    unsafe {
        let platform = Object::new(platform);
        match call!(platform, clGetExtensionFunctionAddressForPlatform(name)) {
            none if none.is_null() => none,
            function => extension(platform.driver(), CStr::from_ptr(name), function),
        }
    }
}

/// The function of that name in the driver of a kernel; null if there is none.
///
/// # Safety
///
/// `kernel` is null or a kernel.
unsafe fn own(kernel: cl_kernel, name: &CStr) -> *const c_void {
    if kernel.is_null() {
        return null();
    }
    // SAFETY: the caller's promise.
    let known = lock(&unsafe { Object::new(kernel) }.driver().extensions);
    known
        .iter()
        .find(|it| it.0 == name)
        .map_or(null(), |it| it.1 as *const c_void)
}

unsafe extern "C" fn set_pointer<const WHICH: usize>(
    kernel: cl_kernel,
    index: cl_uint,
    pointer: usize,
) -> cl_int {
    type Function = unsafe extern "C" fn(cl_kernel, cl_uint, usize) -> cl_int;
    // SAFETY: each of these functions has that type.
    unsafe {
        let function =
            transmute::<*const c_void, Option<Function>>(own(kernel, POINTER_SETTERS[WHICH]));
        let status = function.map_or(CL_INVALID_KERNEL, |it| it(kernel, index, pointer));
        if status == CL_SUCCESS {
            kernel::with(Object::new(kernel), |it| it.set_shared(index));
        }
        status
    }
}

type Pointer = *mut c_void;

unsafe extern "C" fn record_launch(
    buffer: Pointer,
    queue: Pointer,
    properties: Pointer,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: Pointer,
    global: Pointer,
    local: Pointer,
    count: cl_uint,
    waits: Pointer,
    point: Pointer,
    handle: Pointer,
) -> cl_int {
    #[rustfmt::skip]
    type Function = unsafe extern "C" fn(
        Pointer, Pointer, Pointer, cl_kernel, cl_uint, Pointer, Pointer, Pointer, cl_uint, Pointer, Pointer, Pointer,
    ) -> cl_int;
    let notice = Cause::CommandBuffer.notice("a launch is recorded in a command buffer", "");
    // SAFETY: cl_khr_command_buffer gives the function that type.
    as_it_is(Some(notice), CL_INVALID_OPERATION, || unsafe {
        let function = transmute::<*const c_void, Option<Function>>(own(kernel, RECORD_LAUNCH));
        function.map_or(CL_INVALID_KERNEL, |it| {
            it(
                buffer, queue, properties, kernel, dimensions, offset, global, local, count, waits,
                point, handle,
            )
        })
    })
}
