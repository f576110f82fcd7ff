//! The driver's handles, so that a benchmark can run unprotected kernels on the very same queue
//! and memory. Each is valid until its object is released, and is null after that.
#![doc(hidden)]

use std::ffi::c_void;
use std::ptr::null_mut;

use crate::{Buffer, Context, Device, Image, Queue};

/// The `cl_device_id`.
pub fn device(device: &Device) -> *mut c_void {
    device.hardware().as_raw()
}

/// The `cl_context`.
pub fn context(context: &Context) -> *mut c_void {
    context.raw().map_or(null_mut(), |raw| raw.as_raw())
}

/// The `cl_command_queue`.
pub fn queue(queue: &Queue) -> *mut c_void {
    queue.raw().map_or(null_mut(), |raw| raw.as_raw())
}

/// The `cl_mem`.
pub fn buffer(buffer: &Buffer) -> *mut c_void {
    buffer
        .0
        .storage("")
        .map_or(null_mut(), |storage| storage.raw.as_raw())
}

/// The `cl_mem`.
pub fn image(image: &Image) -> *mut c_void {
    image
        .object
        .storage("")
        .map_or(null_mut(), |storage| storage.raw.as_raw())
}
