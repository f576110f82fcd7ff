//! The real drivers, called past the hooks.

mod calls;
pub mod load;

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys::cl_icd::cl_icd_dispatch as Table;
use opencl_sys::{CL_SUCCESS, cl_int};
use webcl_shim::Result;
use webcl_shim::plan::driver_error;

pub use self::calls::Read;

/// Calls a driver's own function, with the object as its first argument.
macro_rules! call {
    ($object:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        let object: $crate::driver::Object = $object;
        let function = object.table().$function;
        function.expect(concat!("the driver has no ", stringify!($function)))(object.raw(), $($argument),*)
    }};
}
pub(crate) use call;

/// An object of a driver, which someone keeps alive while it is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object(*mut c_void);

// SAFETY: OpenCL objects are not tied to a thread.
unsafe impl Send for Object {}
// SAFETY: OpenCL calls are thread-safe, but for those on one kernel, which are made under its lock.
unsafe impl Sync for Object {}

/// Which function answers a query.
#[derive(Clone, Copy)]
pub enum Of {
    Platform,
    Device,
    Context,
    Queue,
    Memory,
    Image,
    Sampler,
    Program,
    Kernel,
    Event,
}

impl Object {
    /// # Safety
    ///
    /// `raw` is an object of a loaded driver, and lives as long as OpenCL requires for each use.
    pub unsafe fn new(raw: *mut c_void) -> Self {
        Self(raw)
    }

    pub fn raw(self) -> *mut c_void {
        self.0
    }

    pub fn driver(self) -> &'static load::Driver {
        // SAFETY: under cl_khr_icd, each object starts with a pointer to its driver's table.
        load::driver_with(unsafe { *self.0.cast::<*mut Table>() })
    }

    pub fn table(self) -> &'static Table {
        &self.driver().own
    }

    /// Fills in as much of `answer` as it takes, and gives its whole length; 0 if there is none.
    fn ask(self, of: Of, name: u32, answer: &mut [u8]) -> usize {
        let table = self.table();
        let function = match of {
            Of::Platform => table.clGetPlatformInfo,
            Of::Device => table.clGetDeviceInfo,
            Of::Context => table.clGetContextInfo,
            Of::Queue => table.clGetCommandQueueInfo,
            Of::Memory => table.clGetMemObjectInfo,
            Of::Image => table.clGetImageInfo,
            Of::Sampler => table.clGetSamplerInfo,
            Of::Program => table.clGetProgramInfo,
            Of::Kernel => table.clGetKernelInfo,
            Of::Event => table.clGetEventInfo,
        };
        let (mut length, room) = (0, answer.len());
        let place = if room == 0 {
            null_mut()
        } else {
            answer.as_mut_ptr().cast()
        };
        // SAFETY: the driver writes no more than `room` bytes.
        let status = function.map(|it| unsafe { it(self.0, name, room, place, &raw mut length) });
        if status == Some(CL_SUCCESS) {
            length
        } else {
            0
        }
    }

    pub fn bytes(self, of: Of, name: u32) -> Vec<u8> {
        let mut answer = vec![0; self.ask(of, name, &mut [])];
        self.ask(of, name, &mut answer);
        answer
    }

    /// A string, without its end.
    pub fn string(self, of: Of, name: u32) -> Vec<u8> {
        let mut bytes = self.bytes(of, name);
        bytes.truncate(bytes.iter().position(|&it| it == 0).unwrap_or(bytes.len()));
        bytes
    }

    pub fn text(self, of: Of, name: u32) -> String {
        String::from_utf8_lossy(&self.string(of, name)).into_owned()
    }

    /// An answer of up to eight bytes; zero if there is none.
    pub fn number(self, of: Of, name: u32) -> usize {
        let mut answer = [0; size_of::<usize>()];
        self.ask(of, name, &mut answer);
        usize::from_le_bytes(answer)
    }

    pub fn numbers(self, of: Of, name: u32) -> Vec<usize> {
        let bytes = self.bytes(of, name);
        bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(usize::from_le_bytes)
            .collect()
    }

    /// The answer to a query for another object.
    pub fn related(self, of: Of, name: u32) -> Option<Self> {
        let address = self.number(of, name);
        (address != 0).then_some(Self(address as *mut c_void))
    }

    pub fn all_related(self, of: Of, name: u32) -> Vec<Self> {
        let addresses = self.numbers(of, name).into_iter();
        addresses.map(|it| Self(it as *mut c_void)).collect()
    }
}

type Release = Option<unsafe extern "C" fn(*mut c_void) -> cl_int>;

/// A reference of ours to an object.
pub struct Owned(Object, Release);

impl std::ops::Deref for Owned {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and is given up once.
        self.1.map(|release| unsafe { release(self.0.0) });
    }
}

fn checked(function: &str, status: cl_int) -> Result<()> {
    match status {
        CL_SUCCESS => Ok(()),
        _ => Err(driver_error(function, status)),
    }
}
