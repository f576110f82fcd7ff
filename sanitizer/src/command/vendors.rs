//! The list of drivers that loaders read, and our copy of it.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io, iter};

/// Libraries that the loaders of Khronos and CUDA open too, and others do not.
pub const NAMED: &str = "OCL_ICD_FILENAMES";
/// Enough to find one order of six files, nearly always.
const ATTEMPTS: usize = 4000;

pub struct Entry {
    file: PathBuf,
    pub library: PathBuf,
}

pub fn named() -> impl Iterator<Item = PathBuf> {
    let paths: Vec<_> = env::split_paths(&env::var_os(NAMED).unwrap_or_default()).collect();
    paths.into_iter().filter(|it| !it.as_os_str().is_empty())
}

fn is_entry(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "icd")
}

fn entries_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.flatten().map(|it| it.path());
    Ok(paths.filter(|it| is_entry(it)).collect())
}

/// The drivers in the system's folder, or in the one that the user has chosen.
pub fn listed() -> Vec<Entry> {
    let variable = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let usual = variable("OPENCL_VENDOR_PATH").unwrap_or_else(|| "/etc/OpenCL/vendors".into());
    let chosen = variable("OCL_ICD_VENDORS").unwrap_or_else(|| usual.clone());
    // Debian's loader also takes one library, or one entry.
    let files = match entries_in(&chosen) {
        Ok(files) => files,
        Err(_) if !is_entry(&chosen) => {
            return vec![Entry {
                file: chosen.clone(),
                library: chosen,
            }];
        }
        Err(_) if chosen.exists() => vec![chosen],
        Err(_) => vec![usual.join(chosen)],
    };
    let read = |file| {
        Some(Entry {
            library: fs::read_to_string(&file).ok()?.trim().into(),
            file,
        })
    };
    files.into_iter().filter_map(read).collect()
}

/// Lists our library and then the others. Their order decides which platform is an application's
/// first. Some loaders sort the names and some take them as the file system gives them, so names
/// are tried until both orders are what they were.
pub fn write(folder: &Path, ours: &Path, others: &[Entry]) -> io::Result<()> {
    let rank = |entry: &Entry| 1 + others.iter().filter(|it| it.file < entry.file).count();
    let ranked: Vec<_> = iter::once((0, ours))
        .chain(others.iter().map(|it| (rank(it), &*it.library)))
        .collect();
    for attempt in 1..=ATTEMPTS {
        let path = |rank| folder.join(format!("{rank:03}-{attempt}.icd"));
        // Some file systems give the newest first.
        for at in 0..ranked.len() {
            let (rank, library) = ranked[if attempt % 2 == 0 {
                at
            } else {
                ranked.len() - 1 - at
            }];
            fs::write(path(rank), [library.as_os_str().as_bytes(), b"\n"].concat())?;
        }
        let found = entries_in(folder)?;
        if attempt == ATTEMPTS || found.iter().cloned().eq(ranked.iter().map(|it| path(it.0))) {
            break;
        }
        found.into_iter().try_for_each(fs::remove_file)?;
    }
    Ok(())
}
