//! The exported functions. The headers document them.
//!
//! # Safety
//!
//! Each function assumes what the headers ask of its caller: a pointer is null, or else valid for
//! the call and for the size stated beside it. Handles and single results are taken as
//! `Option<&T>`, which has the ABI of a nullable pointer, so that most functions hold no `unsafe`.
//! Every body that could panic runs inside [`guard`].
#![allow(non_snake_case)]

mod kernels;
mod launch;
mod log;
mod options;
mod resolver;
mod validate;

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use webcl_rewriter::{ArgInfo, KernelInfo};

use webcl_clv_engine::{Failure, Output, Program};

const CL_SUCCESS: i32 = 0;

/// OpenCL's error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
enum Error {
    OutOfResources = -5,
    InvalidValue = -30,
    InvalidSampler = -41,
    InvalidBuildOptions = -43,
    InvalidProgram = -44,
    InvalidKernelName = -46,
    InvalidArgIndex = -49,
    InvalidArgValue = -50,
    InvalidKernelArgs = -52,
    InvalidWorkDimension = -53,
    InvalidWorkGroupSize = -54,
    InvalidOperation = -59,
    InvalidGlobalWorkSize = -63,
}

impl From<Failure> for Error {
    fn from(_: Failure) -> Self {
        Self::OutOfResources
    }
}

type Result<T> = std::result::Result<T, Error>;

/// A `clv_program`.
type Handle<'a> = Option<&'a Program>;

/// Where the caller wants a result, if anywhere.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Hosts share one program among threads.
const _: fn(&Program) -> &(dyn Send + Sync) = |program| program;

/// Keeps a panic from reaching the host.
fn guard<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::OutOfResources))
}

/// Runs the body of a function that returns an error code.
fn status(body: impl FnOnce() -> Result<()>) -> i32 {
    guard(body).map_or_else(|error| error as i32, |()| CL_SUCCESS)
}

/// Runs the body of a function that returns a count or an error code.
fn count(body: impl FnOnce() -> Result<usize>) -> i32 {
    let count = guard(|| i32::try_from(body()?).map_err(|_| Error::OutOfResources));
    count.unwrap_or_else(|error| error as i32)
}

/// Runs the body of a function that returns a `cl_bool`, which is false on any error.
fn truth(body: impl FnOnce() -> Result<bool>) -> u32 {
    u32::from(guard(body) == Ok(true))
}

/// Stores a result that the caller may do without.
fn offer<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// Stores a result that the caller must take.
fn give<T>(out: Out<'_, T>, value: T) -> Result<()> {
    out.ok_or(Error::InvalidValue)?.write(value);
    Ok(())
}

/// The three parameters through which a string is returned.
struct Text<'a> {
    capacity: usize,
    buffer: *mut c_char,
    size: Out<'a, usize>,
}

impl<'a> Text<'a> {
    /// # Safety
    ///
    /// `buffer` is null, or writable for `capacity` bytes while the result lives.
    unsafe fn new(capacity: usize, buffer: *mut c_char, size: Out<'a, usize>) -> Self {
        Self {
            capacity,
            buffer,
            size,
        }
    }

    fn set(self, text: impl AsRef<[u8]>) -> Result<()> {
        let text = text.as_ref();
        if !self.buffer.is_null() {
            if self.capacity <= text.len() {
                return Err(Error::InvalidValue);
            }
            // SAFETY: `new` promises `capacity` bytes, which is more than the text, and the text is
            // the library's own memory, so the two do not overlap.
            unsafe {
                ptr::copy_nonoverlapping(text.as_ptr().cast(), self.buffer, text.len());
                self.buffer.add(text.len()).write(0);
            }
        }
        offer(self.size, text.len() + 1);
        Ok(())
    }
}

/// # Safety
///
/// `text` is null, or a string that ends in NUL and lasts for `'a`.
unsafe fn string<'a>(text: *const c_char) -> Result<&'a str> {
    if text.is_null() {
        return Err(Error::InvalidValue);
    }
    // SAFETY: it is not null, so the caller vouches for it.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Error::InvalidValue)
}

/// `None` for a null pointer to more than no items, and for a length that no array has.
///
/// # Safety
///
/// `first` is null, or points to `length` items that last for `'a`.
unsafe fn array<'a, T>(first: *const T, length: usize) -> Option<&'a [T]> {
    if length == 0 {
        return Some(&[]);
    }
    isize::try_from(length.checked_mul(size_of::<T>())?).ok()?;
    // SAFETY: it is not null, so the caller vouches for it.
    (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, length) })
}

fn open(program: Handle<'_>) -> Result<&Program> {
    program.ok_or(Error::InvalidProgram)
}

fn output(program: Handle<'_>) -> Result<&Output> {
    let output = open(program)?.output.as_ref();
    output.ok_or(Error::InvalidOperation)
}

fn kernel_info(program: Handle<'_>, kernel: u32) -> Result<&KernelInfo> {
    let kernel = open(program)?.kernels().get(kernel as usize);
    kernel.ok_or(Error::InvalidValue)
}

fn arg_info(program: Handle<'_>, kernel: u32, arg: u32) -> Result<&ArgInfo> {
    let arg = kernel_info(program, kernel)?.args.get(arg as usize);
    arg.ok_or(Error::InvalidArgIndex)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code() {
        assert_eq!(status(|| panic!("a fault")), -5);
        assert_eq!(count(|| panic!("a fault")), -5);
        assert_eq!(truth(|| panic!("a fault")), 0);
    }
}
