//! Programs. The driver builds the application's own first, and its verdict and log stand.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::slice::from_raw_parts;

use opencl_sys::*;

use super::{answer, list};
use crate::driver::{Object, Of, call};
use crate::program::{self, Header};

type Notify = Option<unsafe extern "C" fn(cl_program, *mut c_void)>;

/// # Safety
///
/// `first` is null, or the start of `count` objects.
unsafe fn objects(first: *const *mut c_void, count: cl_uint) -> Vec<Object> {
    // SAFETY: the caller's promise.
    unsafe {
        list(first, count)
            .iter()
            .map(|&it| Object::new(it))
            .collect()
    }
}

/// # Safety
///
/// `first` is null, or the start of a C string.
unsafe fn text(first: *const c_char) -> String {
    match first.is_null() {
        true => String::new(),
        // SAFETY: the caller's promise.
        false => unsafe { CStr::from_ptr(first) }
            .to_string_lossy()
            .into_owned(),
    }
}

/// A callback may make kernels, so it is called here, once the twin is there too.
///
/// # Safety
///
/// The callback and its data are the application's.
unsafe fn conclude(program: cl_program, has_run: bool, (notify, data): (Notify, *mut c_void)) {
    if let Some(notify) = notify.filter(|_| has_run) {
        // SAFETY: the caller's promise.
        unsafe { notify(program, data) };
    }
}

/// Data without a callback is a mistake, which is left for the driver to report.
fn stray_data(notify: Notify, data: *mut c_void) -> *mut c_void {
    if notify.is_none() { data } else { null_mut() }
}

pub unsafe extern "C" fn create_with_binary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    status: *mut cl_int,
) -> cl_program {
    // SAFETY: the driver has accepted the lists, if it has made a program.
    unsafe {
        let made = call!(
            Object::new(context),
            clCreateProgramWithBinary(count, devices, lengths, binaries, statuses, status)
        );
        if !made.is_null() {
            let contents = list(binaries, count).iter().zip(list(lengths, count));
            let contents = contents.map(|(&first, &length)| from_raw_parts(first, length));
            program::loaded(
                Object::new(made),
                objects(devices, count).into_iter().zip(contents),
            );
        }
        made
    }
}

pub unsafe extern "C" fn retain(program: cl_program) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        program::retain(Object::new(program));
        call!(Object::new(program), clRetainProgram())
    }
}

pub unsafe extern "C" fn release(program: cl_program) -> cl_int {
    // SAFETY: the call is passed on.
    unsafe {
        program::release(Object::new(program));
        call!(Object::new(program), clReleaseProgram())
    }
}

pub unsafe extern "C" fn build(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    // SAFETY: the arguments are read once the driver has accepted them.
    unsafe {
        let object = Object::new(program);
        let mut status = call!(
            object,
            clBuildProgram(count, devices, options, None, stray_data(notify, data))
        );
        if status == CL_SUCCESS && !program::built(object, objects(devices, count), &text(options))
        {
            status = CL_BUILD_PROGRAM_FAILURE;
        }
        conclude(
            program,
            matches!(status, CL_SUCCESS | CL_BUILD_PROGRAM_FAILURE),
            (notify, data),
        );
        status
    }
}

pub unsafe extern "C" fn compile(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    header_count: cl_uint,
    headers: *const cl_program,
    names: *mut *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    // SAFETY: the arguments are read once the driver has accepted them.
    unsafe {
        let (object, stray) = (Object::new(program), stray_data(notify, data));
        let status = call!(
            object,
            clCompileProgram(
                count,
                devices,
                options,
                header_count,
                headers,
                names,
                None,
                stray
            )
        );
        if status == CL_SUCCESS {
            let named = list(names, header_count)
                .iter()
                .zip(objects(headers, header_count));
            let headers: Vec<_> = named
                .map(|(&name, header)| Header {
                    name: text(name).into(),
                    contents: header.string(Of::Program, CL_PROGRAM_SOURCE),
                })
                .collect();
            program::compiled(object, objects(devices, count), &text(options), &headers);
        }
        let has_run = matches!(
            status,
            CL_SUCCESS | CL_COMPILE_PROGRAM_FAILURE | CL_BUILD_PROGRAM_FAILURE
        );
        conclude(program, has_run, (notify, data));
        status
    }
}

pub unsafe extern "C" fn link(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    input_count: cl_uint,
    inputs: *const cl_program,
    notify: Notify,
    data: *mut c_void,
    result: *mut cl_int,
) -> cl_program {
    // SAFETY: the arguments are read once the driver has accepted them.
    unsafe {
        let (mut status, stray) = (CL_SUCCESS, stray_data(notify, data));
        let made = call!(
            Object::new(context),
            clLinkProgram(
                count,
                devices,
                options,
                input_count,
                inputs,
                None,
                stray,
                &raw mut status
            )
        );
        if status == CL_SUCCESS {
            let is_library = text(options)
                .split_whitespace()
                .any(|it| it == "-create-library");
            let inputs = objects(inputs, input_count);
            if !program::linked(
                Object::new(made),
                objects(devices, count),
                &inputs,
                is_library,
            ) {
                status = CL_LINK_PROGRAM_FAILURE;
            }
        }
        answer(result, status);
        conclude(
            made,
            matches!(status, CL_SUCCESS | CL_LINK_PROGRAM_FAILURE),
            (notify, data),
        );
        made
    }
}

pub unsafe extern "C" fn info(
    program: cl_program,
    name: cl_program_info,
    room: usize,
    value: *mut c_void,
    length: *mut usize,
) -> cl_int {
    // SAFETY: the driver has filled in the binaries whose places are not null.
    unsafe {
        let program = Object::new(program);
        let status = call!(program, clGetProgramInfo(name, room, value, length));
        if status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && !value.is_null() {
            let sizes = program.numbers(Of::Program, CL_PROGRAM_BINARY_SIZES);
            let places = list(
                value.cast::<*const u8>(),
                sizes.len().min(room / size_of::<usize>()) as u32,
            );
            let devices = program.all_related(Of::Program, CL_PROGRAM_DEVICES);
            for ((&first, size), device) in places.iter().zip(sizes).zip(devices) {
                if !first.is_null() {
                    program::saved(program, device, from_raw_parts(first, size));
                }
            }
        }
        status
    }
}

/// A build that `--strict` has failed says so, and why.
pub unsafe extern "C" fn build_info(
    program: cl_program,
    device: cl_device_id,
    name: cl_program_build_info,
    room: usize,
    value: *mut c_void,
    length: *mut usize,
) -> cl_int {
    // SAFETY: no more is written than there is room for.
    unsafe {
        let program = Object::new(program);
        let ours = match (name, program::refusal(program, Object::new(device))) {
            (CL_PROGRAM_BUILD_STATUS, Some(_)) => CL_BUILD_ERROR.to_le_bytes().to_vec(),
            (CL_PROGRAM_BUILD_LOG, Some(it)) => {
                format!("webcl-run --strict: {}\n{}\0", it.message, it.detail).into()
            }
            _ => {
                return call!(
                    program,
                    clGetProgramBuildInfo(device, name, room, value, length)
                );
            }
        };
        if !value.is_null() {
            if room < ours.len() {
                return CL_INVALID_VALUE;
            }
            ours.as_ptr()
                .copy_to_nonoverlapping(value.cast(), ours.len());
        }
        answer(length, ours.len());
        CL_SUCCESS
    }
}
