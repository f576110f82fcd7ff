//! The calls in which the application waits anyway, after which journals are read; and the reference
//! counts that our own objects would show in.

use std::ffi::c_void;

use opencl_sys::*;

use crate::driver::{Object, call};
use crate::journal;

/// Declares hooks that pass a call on, and read the journals if it has blocked.
macro_rules! waits {
    ($($hook:ident = $function:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        pub unsafe extern "C" fn $hook(
            queue: cl_command_queue,
            memory: cl_mem,
            blocks: cl_bool,
            $($name: $type),*
        ) -> $result {
            // SAFETY: the call is passed on.
            let result = unsafe { call!(Object::new(queue), $function(memory, blocks, $($name),*)) };
            if blocks != CL_FALSE {
                journal::collect();
            }
            result
        }
    )*};
}

type Sizes = *const usize;

waits! {
    read_buffer = clEnqueueReadBuffer(
        offset: usize, size: usize, to: *mut c_void,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event
    ) -> cl_int;
    write_buffer = clEnqueueWriteBuffer(
        offset: usize, size: usize, from: *const c_void,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event
    ) -> cl_int;
    read_rectangle = clEnqueueReadBufferRect(
        origin: Sizes, host_origin: Sizes, region: Sizes,
        row: usize, slice: usize, host_row: usize, host_slice: usize, to: *mut c_void,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event
    ) -> cl_int;
    read_image = clEnqueueReadImage(
        origin: Sizes, region: Sizes, row: usize, slice: usize, to: *mut c_void,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event
    ) -> cl_int;
    map_buffer = clEnqueueMapBuffer(
        flags: cl_map_flags, offset: usize, size: usize,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event, status: *mut cl_int
    ) -> *mut c_void;
    map_image = clEnqueueMapImage(
        flags: cl_map_flags, origin: Sizes, region: Sizes, row: *mut usize, slice: *mut usize,
        count: cl_uint, waits: *const cl_event, event: *mut cl_event, status: *mut cl_int
    ) -> *mut c_void;
}

pub unsafe extern "C" fn finish(queue: cl_command_queue) -> cl_int {
    // SAFETY: the call is passed on.
    let status = unsafe { call!(Object::new(queue), clFinish()) };
    journal::collect();
    status
}

/// The application may have learnt in a callback that its launches have ended.
pub unsafe extern "C" fn release_queue(queue: cl_command_queue) -> cl_int {
    journal::collect();
    // SAFETY: the call is passed on.
    unsafe { call!(Object::new(queue), clReleaseCommandQueue()) }
}

pub unsafe extern "C" fn event_info(
    event: cl_event,
    name: cl_uint,
    room: usize,
    value: *mut c_void,
    length: *mut usize,
) -> cl_int {
    // SAFETY: the call is passed on, and has stored a state if it was asked to and succeeds.
    unsafe {
        let status = count_of_event(event, name, room, value, length);
        let is_poll = name == CL_EVENT_COMMAND_EXECUTION_STATUS && !value.is_null();
        if is_poll && status == CL_SUCCESS && value.cast::<cl_int>().read_unaligned() <= CL_COMPLETE
        {
            journal::collect();
        }
        status
    }
}

pub unsafe extern "C" fn wait_for_events(count: cl_uint, events: *const cl_event) -> cl_int {
    // SAFETY: the loader has come here by the first event's table.
    let status = unsafe {
        let wait = Object::new(*events).table().clWaitForEvents;
        wait.map_or(CL_INVALID_OPERATION, |wait| wait(count, events))
    };
    journal::collect();
    status
}

/// Declares hooks that leave our references out of an object's count.
macro_rules! counts {
    ($($hook:ident = $function:ident, $count:ident, $ours:expr;)*) => {$(
        pub unsafe extern "C" fn $hook(
            object: *mut c_void,
            name: cl_uint,
            room: usize,
            value: *mut c_void,
            length: *mut usize,
        ) -> cl_int {
            // SAFETY: the call is passed on, and has stored a count if it was asked to and succeeds.
            unsafe {
                let (object, count) = (Object::new(object), value.cast::<cl_uint>());
                let ours = if name == $count && !count.is_null() { $ours(object) } else { 0 };
                let status = call!(object, $function(name, room, value, length));
                if status == CL_SUCCESS && ours > 0 {
                    count.write_unaligned(count.read_unaligned().saturating_sub(ours as cl_uint));
                }
                status
            }
        }
    )*};
}

counts! {
    context_info = clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, journal::references_to_context;
    count_of_event = clGetEventInfo, CL_EVENT_REFERENCE_COUNT, journal::references_to_event;
    // Our events may refer to it, until their journals are read.
    queue_info = clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT, |_| {
        journal::collect();
        0
    };
}
