//! Shuts the worker off from all that it does not need, before any driver is loaded.
//!
//! Each limit holds for the threads and programs that the driver starts later, and none can be lifted.

mod files;
mod syscalls;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;

use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::{Confinement, Orders};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The variables that choose and tune drivers start with one of these.
const DRIVER_VARIABLES: [&str; 9] = [
    "OCL_ICD_",
    "OPENCL_VENDOR_PATH",
    "LD_LIBRARY_PATH",
    "POCL_",
    "CL_CONFIG_",
    "CUDA_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "RUSTICL_",
    "OCLGRIND_",
];
/// The variables that say where drivers write. A shared cache would let one instance plant code for others.
const FOLDER_VARIABLES: [&str; 5] = [
    "HOME",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
];

/// The largest file that the worker may write.
const FILE_BYTES: u64 = 1 << 30;
/// Private memory that is set aside but never touched, such as most of each thread's stack.
const UNTOUCHED_BYTES: u64 = 4 << 30;

/// The whole environment of a child whose own folder is `folder`.
pub(super) fn environment(folder: &Path) -> impl Iterator<Item = (OsString, OsString)> {
    let is_for_drivers = |(name, _): &(OsString, OsString)| {
        let name = name.to_string_lossy();
        DRIVER_VARIABLES.iter().any(|start| name.starts_with(start))
    };
    // The child has another current folder. CUDA's loader needs the slash at the end kept.
    let anchor = |(name, value): (OsString, OsString)| match std::path::absolute(&value) {
        Ok(path) if name == "OCL_ICD_VENDORS" && path.exists() => (name, path.into()),
        _ => (name, value),
    };
    (std::env::vars_os().filter(is_for_drivers).map(anchor))
        .chain(FOLDER_VARIABLES.map(|name| (name.into(), folder.into())))
        .chain([("PATH".into(), "/usr/bin:/bin".into())])
}

/// Closes what the embedder left open across `exec`, which no rule about paths would cover.
#[allow(unsafe_code, reason = "closing by number is a foreign interface")]
pub(super) fn close_inherited_files() -> std::io::Result<()> {
    let numbers: Vec<i32> = std::fs::read_dir("/proc/self/fd")?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: the process has just started, so nothing in it owns these. One was the
        // listing's own, and is closed already.
        unsafe { libc::close(number) };
    }
    Ok(())
}

/// Confines this process, which must have one thread, to its current folder and the driver's files.
pub(super) fn enter(orders: &Orders) -> Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // If the machine runs out of memory, this process should be the one to go. It is only advice.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    // The warden looks only now and then, and this stops what comes between. Address space is not
    // limited, since GPU drivers reserve terabytes of it.
    lower(
        Resource::Data,
        orders.memory.saturating_add(UNTOUCHED_BYTES),
    )?;
    lower(Resource::Fsize, FILE_BYTES)?;
    lower(Resource::Core, 0)?;
    if orders.confinement == Confinement::Off {
        return Ok(());
    }

    // All are tried, so that `IfPossible` gets those that the system has.
    let layers = [
        drop_privileges(),
        files::restrict(&orders.readable).map_err(|cause| format!("Landlock: {cause}").into()),
        syscalls::restrict().map_err(|cause| format!("seccomp: {cause}").into()),
    ];
    match orders.confinement {
        Confinement::Required => layers.into_iter().collect(),
        _ => Ok(()),
    }
}

fn lower(resource: Resource, limit: u64) -> Result<()> {
    let limit = Some(
        process::getrlimit(resource)
            .current
            .map_or(limit, |now| now.min(limit)),
    );
    Ok(process::setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}

/// Leaves a worker of root's no more power than another user's.
fn drop_privileges() -> Result<()> {
    thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    let sets = CapabilitySets {
        effective: none,
        permitted: none,
        inheritable: none,
    };
    Ok(thread::set_capabilities(None, sets)?)
}
