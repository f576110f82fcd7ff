//! Our face to the application's loader, and the hooking of the drivers that it is about to load.

use std::ffi::{CStr, c_char, c_void};
use std::mem::{offset_of, transmute};
use std::path::Path;
use std::ptr::{copy_nonoverlapping, null_mut};
use std::sync::{Mutex, Once, OnceLock};
use std::{fs, io};

use libloading::Library;
use opencl_sys::*;

use super::Table;
use crate::channel::{Cause, Message};
use crate::hooks;
use crate::session::Session;

/// In the first entry of a table, asks the loader to make a table of its own, which would lack the hooks.
const ICD2_TAG: usize = 0x4F50_454E_434C_3331;

type Lookup = unsafe extern "C" fn(*const c_char) -> *mut c_void;
type ListPlatforms = unsafe extern "C" fn(cl_uint, *mut cl_platform_id, *mut cl_uint) -> cl_int;

pub struct Driver {
    /// The address of the table that its objects point to, and how many bytes of it there are.
    table: usize,
    length: usize,
    /// That table as it was.
    pub own: Table,
    /// The functions of extensions that the application has been given hooks for.
    pub extensions: Mutex<Vec<(&'static CStr, usize)>>,
}

// SAFETY: a table holds only addresses of functions.
unsafe impl Sync for Driver {}
// SAFETY: as above.
unsafe impl Send for Driver {}

static DRIVERS: OnceLock<Vec<Driver>> = OnceLock::new();

pub(super) fn driver_with(table: *mut Table) -> &'static Driver {
    let mut drivers = DRIVERS.wait().iter();
    (drivers.find(|it| it.table == table as usize)).expect("only our drivers' tables lead here")
}

/// The first thing that a loader asks of a driver. We offer nothing, so it goes on to the others.
#[unsafe(no_mangle)]
pub extern "C" fn clGetExtensionFunctionAddress(_: *const c_char) -> *mut c_void {
    static START: Once = Once::new();
    START.call_once(|| Session::open().into_iter().for_each(start));
    null_mut()
}

fn start(session: &Session) {
    let mut drivers = Vec::<Driver>::new();
    for driver in session
        .settings
        .drivers
        .iter()
        .filter_map(|it| open(it))
        .flatten()
    {
        let is_new = drivers.iter().all(|it| it.table != driver.table);
        drivers.extend(is_new.then_some(driver));
    }
    for driver in DRIVERS.get_or_init(|| drivers) {
        if let Err(cause) = driver.hook() {
            let message = format!("a driver's functions cannot be replaced: {cause}");
            session.send(&Message::Notice(Cause::Device.notice(message, "")));
            if session.settings.strict {
                std::process::abort();
            }
        }
    }
}

/// The table of each of a library's platforms. As a loader does, this passes over one that is no driver.
fn open(path: &Path) -> Option<Vec<Driver>> {
    // SAFETY: the application's loader does all this too. cl_khr_icd gives the functions' types.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path).ok()?));
        let lookup: Lookup = *library.get(c"clGetExtensionFunctionAddress").ok()?;
        let list = lookup(c"clIcdGetPlatformIDsKHR".as_ptr());
        let list = transmute::<*mut c_void, Option<ListPlatforms>>(list)?;
        let mut count = 0;
        list(0, null_mut(), &raw mut count);
        let mut platforms = vec![null_mut(); count as usize];
        let status = list(count, platforms.as_mut_ptr(), null_mut());
        (status == CL_SUCCESS).then(|| platforms.into_iter().map(|it| Driver::of(it)).collect())
    }
}

impl Driver {
    /// # Safety
    ///
    /// `platform` is a driver's.
    unsafe fn of(platform: cl_platform_id) -> Self {
        // SAFETY: the platform starts with a pointer to a table, which has at least the entries of its
        // version of OpenCL. Null is valid for each of the others.
        unsafe {
            let table = *platform.cast::<*mut Table>();
            let mut version = [0_u8; 1024];
            if let Some(ask) = (*table).clGetPlatformInfo {
                ask(
                    platform,
                    CL_PLATFORM_VERSION,
                    version.len(),
                    version.as_mut_ptr().cast(),
                    null_mut(),
                );
            }
            let length = match &version["OpenCL ".len()..][..3] {
                b"1.2" => offset_of!(Table, clCreateCommandQueueWithProperties),
                b"2.0" => offset_of!(Table, clCloneKernel),
                [b'2'..=b'9', ..] => offset_of!(Table, clCreateProgramWithIL),
                _ => offset_of!(Table, clCreateSubBuffer),
            };
            let mut own: Table = std::mem::zeroed();
            copy_nonoverlapping(table.cast::<u8>(), (&raw mut own).cast(), length);
            Self {
                table: table as usize,
                length,
                own,
                extensions: Mutex::default(),
            }
        }
    }

    fn hook(&self) -> io::Result<()> {
        let mut hooked = self.own;
        hooks::install(&mut hooked);
        if hooked
            .clGetPlatformIDs
            .is_some_and(|it| it as usize == ICD2_TAG)
        {
            (hooked.clGetPlatformIDs, hooked.clUnloadCompiler) = (None, None);
        }
        let (end, maps) = (self.table + self.length, fs::read("/proc/self/maps")?);
        // A table may be constant, and share its page with code.
        for line in String::from_utf8_lossy(&maps).lines() {
            let mut fields = line.split(['-', ' ']);
            let mut address = || usize::from_str_radix(fields.next()?, 16).ok();
            let (Some(from), Some(to)) = (address(), address()) else {
                continue;
            };
            let rights = line.split(' ').nth(1).unwrap_or_default();
            if from < end && self.table < to && !rights.contains('w') {
                let run = if rights.contains('x') {
                    libc::PROT_EXEC
                } else {
                    0
                };
                let rights = libc::PROT_READ | libc::PROT_WRITE | run;
                // SAFETY: this only adds a right.
                if unsafe { libc::mprotect(from as *mut c_void, to - from, rights) } != 0 {
                    return Err(io::Error::last_os_error());
                }
            }
        }
        // SAFETY: the table is writable and that long, and the application has no object to call it by yet.
        unsafe {
            copy_nonoverlapping(
                (&raw const hooked).cast::<u8>(),
                self.table as *mut u8,
                self.length,
            )
        };
        Ok(())
    }
}
