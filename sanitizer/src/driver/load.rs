//! Our face to the application's loader, and the loading of the drivers that it would have found.

use std::ffi::{CStr, c_char, c_void};
use std::mem::{offset_of, transmute};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{copy_nonoverlapping, null_mut};
use std::sync::{Mutex, OnceLock};
use std::{env, fs, io};

use libloading::os::unix::{Library, RTLD_LAZY};
use opencl_sys::*;

use super::{Object, Table, call};
use crate::channel::{Cause, Message};
use crate::hooks;
use crate::session::Session;

const NO_PLATFORM: cl_int = -1001;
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
    lookup: Lookup,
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

/// The one symbol that every loader asks a driver for.
///
/// # Safety
///
/// `name` ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void {
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(name) };
    match text.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => list_platforms as *mut c_void,
        b"clGetPlatformInfo" => platform_info as *mut c_void,
        // With these, a loader would make tables of its own.
        other if other.starts_with(b"clIcd") => null_mut(),
        _ => {
            let drivers = DRIVERS.get().into_iter().flatten();
            // SAFETY: the caller's promise.
            let mut found =
                drivers.map(|it| hooks::extension(it, text, unsafe { (it.lookup)(name) }));
            found.find(|it| !it.is_null()).unwrap_or_default()
        }
    }
}

unsafe extern "C" fn list_platforms(
    room: cl_uint,
    list: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    static PLATFORMS: OnceLock<Vec<Object>> = OnceLock::new();
    let platforms = PLATFORMS.get_or_init(|| Session::open().map(start).unwrap_or_default());
    // SAFETY: the loader passes null, or room for what it asks.
    unsafe {
        for (at, platform) in platforms.iter().enumerate().take(room as usize) {
            list.add(at).write(platform.raw());
        }
        hooks::answer(count, platforms.len() as cl_uint);
    }
    match platforms.len() {
        0 => NO_PLATFORM,
        _ => CL_SUCCESS,
    }
}

unsafe extern "C" fn platform_info(
    platform: cl_platform_id,
    name: cl_platform_info,
    room: usize,
    value: *mut c_void,
    length: *mut usize,
) -> cl_int {
    // SAFETY: the platform is one that we listed, and the rest is passed on.
    unsafe {
        call!(
            Object::new(platform),
            clGetPlatformInfo(name, room, value, length)
        )
    }
}

/// Loads and hooks the drivers, and gives the platforms that the loader does not know yet.
fn start(session: &Session) -> Vec<Object> {
    // Some loaders have opened these already, and others ignore them.
    let named = env::var_os("OCL_ICD_FILENAMES").unwrap_or_default();
    let named = env::split_paths(&named).map(|path| (path, libc::RTLD_NOLOAD));
    let listed = session
        .settings
        .drivers
        .iter()
        .map(|path| (path.clone(), 0));
    let (mut drivers, mut platforms) = (Vec::<Driver>::new(), Vec::new());
    for (path, flags) in named.chain(listed) {
        let known = drivers.len();
        for (platform, driver) in open(&path, flags).unwrap_or_default() {
            let earlier = drivers.iter().position(|it| it.table == driver.table);
            if flags == 0 && earlier.is_none_or(|at| at >= known) {
                platforms.push(platform);
            }
            drivers.extend(earlier.is_none().then_some(driver));
        }
    }
    for driver in DRIVERS.get_or_init(|| drivers) {
        if let Err(cause) = driver.hook() {
            let message = format!("a driver's functions cannot be replaced: {cause}");
            session.send(&Message::Notice(Cause::Device.notice(message, "")));
            if session.settings.strict {
                platforms.retain(|it| it.driver().table != driver.table);
            }
        }
    }
    platforms
}

/// The platforms of a library. As a loader does, this passes over one that is no driver.
fn open(path: &Path, flags: i32) -> Option<Vec<(Object, Driver)>> {
    if path.as_os_str().as_bytes().is_empty() {
        return None;
    }
    // SAFETY: the application's loader would have done all this. cl_khr_icd gives the functions' types.
    unsafe {
        let library = Box::leak(Box::new(Library::open(Some(path), RTLD_LAZY | flags).ok()?));
        let lookup: Lookup = *library.get(c"clGetExtensionFunctionAddress").ok()?;
        let list = lookup(c"clIcdGetPlatformIDsKHR".as_ptr());
        let list = transmute::<*mut c_void, Option<ListPlatforms>>(list)?;
        let mut count = 0;
        list(0, null_mut(), &raw mut count);
        let mut platforms = vec![null_mut(); count as usize];
        let status = list(count, platforms.as_mut_ptr(), null_mut());
        let describe = |platform| (Object::new(platform), Driver::of(platform, lookup));
        (status == CL_SUCCESS).then(|| platforms.into_iter().map(describe).collect())
    }
}

impl Driver {
    /// # Safety
    ///
    /// `platform` is a driver's.
    unsafe fn of(platform: cl_platform_id, lookup: Lookup) -> Self {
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
                lookup,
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
