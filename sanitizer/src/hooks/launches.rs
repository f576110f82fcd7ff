//! Launches. One that cannot be protected goes to the driver as it is, which then gives its own errors.

use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::Relaxed;

use opencl_sys::*;
use webcl_shim::NdRange;
use webcl_shim::plan::{Grid, driver_error};

use super::list;
use crate::channel::{Message, Notice};
use crate::driver::{Object, Owned, call};
use crate::kernel::{self, Unprotected};
use crate::session::session;

pub unsafe extern "C" fn range(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // SAFETY: each list of sizes is null or has `dimensions` elements, and a grid's have three.
    unsafe {
        let queue = Object::new(queue);
        let original = || {
            call!(
                queue,
                clEnqueueNDRangeKernel(
                    kernel, dimensions, offset, global, local, count, waits, event
                )
            )
        };
        // No work-item would run.
        if !(1..=3).contains(&dimensions)
            || global.is_null()
            || list(global, dimensions).contains(&0)
        {
            return original();
        }
        let [offset, global, local] = [offset, global, local].map(|it| list(it, dimensions));
        let range = NdRange::from_parts(global.len(), Some(offset), global, Some(local));
        let twin = |twin: Object, grid: &Grid, event| {
            let (offset, global) = (grid.offset.as_ptr(), grid.global.as_ptr());
            let local = grid.local.as_ref().map_or(null(), |it| it.as_ptr());
            call!(
                queue,
                clEnqueueNDRangeKernel(
                    twin.raw(),
                    dimensions,
                    offset,
                    global,
                    local,
                    count,
                    waits,
                    event
                )
            )
        };
        launch((queue, kernel), &range, event, twin, original)
    }
}

pub unsafe extern "C" fn task(
    queue: cl_command_queue,
    kernel: cl_kernel,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // SAFETY: the call is passed on, for one kernel or the other.
    unsafe {
        let queue = Object::new(queue);
        let run = |kernel, event| call!(queue, clEnqueueTask(kernel, count, waits, event));
        let range = NdRange::new([1]).local([1]);
        launch(
            (queue, kernel),
            &range,
            event,
            |twin, _, event| run(twin.raw(), event),
            || run(kernel, event),
        )
    }
}

/// # Safety
///
/// `event` is null or may be written, and on success `twin` stores an event where it is told to.
unsafe fn launch(
    (queue, kernel): (Object, cl_kernel),
    range: &NdRange,
    event: *mut cl_event,
    twin: impl Fn(Object, &Grid, *mut cl_event) -> cl_int,
    original: impl FnOnce() -> cl_int,
) -> cl_int {
    let counts = session().counts;
    let number = counts.numbered.fetch_add(1, Relaxed) + 1;
    let enqueue = |kernel, grid: &Grid, needs_event: bool| {
        let mut own = null_mut();
        let place = if event.is_null() && needs_event {
            &raw mut own
        } else {
            event
        };
        match twin(kernel, grid, place) {
            CL_SUCCESS => {
                // SAFETY: the caller's promise.
                Ok(needs_event.then(|| unsafe { Owned::event(*place, !event.is_null()) }))
            }
            status => Err(driver_error("clEnqueueNDRangeKernel", status)),
        }
    };
    // SAFETY: this only looks the kernel up.
    let known = unsafe { Object::new(kernel) };
    let status = match kernel::with(known, |it| it.launch(queue, range, number, enqueue)) {
        Some(Ok(())) => {
            counts.checked.fetch_add(1, Relaxed);
            CL_SUCCESS
        }
        Some(Err(Unprotected { notice, status })) => as_it_is(notice, status, original),
        None => original(),
    };
    if status != CL_SUCCESS {
        let _ = (counts.numbered).compare_exchange(number, number - 1, Relaxed, Relaxed);
    }
    status
}

/// Runs and counts what cannot be protected, or under `--strict` gives `refusal`.
pub(super) fn as_it_is(
    notice: Option<Notice>,
    refusal: cl_int,
    run: impl FnOnce() -> cl_int,
) -> cl_int {
    let session = session();
    let (count, status) = match session.settings.strict {
        true => (&session.counts.refused, refusal),
        false => match run() {
            CL_SUCCESS => (&session.counts.unprotected, CL_SUCCESS),
            failure => return failure,
        },
    };
    count.fetch_add(1, Relaxed);
    if let Some(notice) = notice {
        session.send(&Message::Notice(notice));
    }
    status
}
