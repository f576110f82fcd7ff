//! The files that the worker may use, enforced by Landlock.

use std::env;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, make_bitflags, path_beneath_rules,
};

use super::Result;

/// The newest rights that the rules below were tested with. Older kernels enforce those they have.
const TESTED: ABI = ABI::V6;

/// Libraries, the places of vendors' drivers, and the linker that PoCL runs.
const CODE: &[&str] = &[
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/bin/ld",
    "/usr/local/nvidia",
    "/usr/local/cuda",
    "/opt/rocm",
    "/opt/amdgpu",
    "/opt/intel",
];
/// Drivers' data, and what they read to learn of the processors, memory and devices.
const DATA: &[&str] = &[
    "/etc/ld.so.cache",
    "/etc/OpenCL",
    "/usr/share/pocl",
    "/usr/share/libdrm",
    "/usr/share/nvidia",
    "/dev/urandom",
    "/dev/zero",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/devices",
    "/proc/modules",
    "/proc/driver",
    "/proc/sys/vm",
    "/proc/sys/kernel/osrelease",
    "/sys/devices",
    "/sys/bus/pci",
    "/sys/class/drm",
    "/sys/class/kfd",
    "/sys/kernel/mm",
    "/sys/module",
];
/// Devices besides `/dev/nvidia*`. NVIDIA's driver also fails unless it can name its threads.
const DEVICES: &[&str] = &["/dev/null", "/dev/kfd", "/proc/self/task"];
/// What a driver installed under a prefix, as conda's are, uses beside its `lib`.
const UNDER_PREFIX: &[&str] = &[
    "bin",
    "share/pocl",
    "x86_64-conda-linux-gnu",
    "aarch64-conda-linux-gnu",
];

pub(super) fn restrict(also_readable: &[PathBuf]) -> Result<()> {
    let code = (CODE.iter().map(PathBuf::from))
        .chain(drivers())
        .chain(also_readable.iter().cloned());
    let devices = (DEVICES.iter().map(PathBuf::from))
        .chain(entries("/dev", |name| name.starts_with("nvidia")))
        .chain(entries("/dev/dri", |name| name.starts_with("renderD")));
    let read = make_bitflags!(AccessFs::{ReadFile | ReadDir});
    let operate = read | make_bitflags!(AccessFs::{WriteFile | Truncate | IoctlDev});
    let keep = read
        | make_bitflags!(AccessFs::{WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});

    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        // Where the kernel lacks these, the filter of system calls does their work alone.
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(TESTED))?
        .handle_access(AccessNet::from_all(TESTED))?
        .scope(Scope::from_all(TESTED))?
        .create()?
        .add_rules(path_beneath_rules(code, read | AccessFs::Execute))?
        .add_rules(path_beneath_rules(DATA, read))?
        .add_rules(path_beneath_rules(devices, operate))?
        .add_rules(path_beneath_rules(["."], keep))?
        .restrict_self()?;
    Ok(())
}

/// The files that the OpenCL loader will be led to by the environment, and those installed with them.
fn drivers() -> Vec<PathBuf> {
    let paths = |name| env::split_paths(&env::var_os(name).unwrap_or_default()).collect::<Vec<_>>();
    let is_icd = |name: &str| name.ends_with(".icd");
    let is_library = |name: &str| name.ends_with(".so") || name.contains(".so.");

    let mut allowed = Vec::new();
    let mut libraries = paths("OCL_ICD_FILENAMES");
    let system = vec!["/etc/OpenCL/vendors".into()];
    // Each is a folder of lists, one list or one library. A list holds the name of a library.
    for vendors in [
        paths("OCL_ICD_VENDORS"),
        paths("OPENCL_VENDOR_PATH"),
        system,
    ]
    .concat()
    {
        let lists = entries(&vendors, is_icd)
            .chain(is_icd(&vendors.to_string_lossy()).then(|| vendors.clone()));
        let named = lists.filter_map(|list| std::fs::read_to_string(list).ok());
        libraries.extend(named.map(|name| PathBuf::from(name.trim())));
        libraries.extend(is_library(&vendors.to_string_lossy()).then(|| vendors.clone()));
        allowed.push(vendors);
    }

    for library in libraries
        .into_iter()
        .filter(|library| library.is_absolute())
    {
        let lib = library
            .ancestors()
            .find(|folder| folder.ends_with("lib") || folder.ends_with("lib64"))
            .filter(|folder| *folder != Path::new("/var/lib"));
        if let Some((lib, prefix)) = lib.zip(lib.and_then(Path::parent)) {
            allowed.push(lib.into());
            allowed.extend(UNDER_PREFIX.iter().map(|part| prefix.join(part)));
        }
        allowed.push(library);
    }
    // Such a folder may hold anything else besides.
    for folder in paths("LD_LIBRARY_PATH") {
        allowed.extend(entries(folder, is_library));
    }
    allowed
}

/// What is in `folder` under a name that is `wanted`; nothing if there is no such folder.
fn entries(
    folder: impl AsRef<Path>,
    wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = PathBuf> {
    (std::fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(move |entry| wanted(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}
