//! Removes a worker's folder, however deep the worker has made it.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::{fs, io};

/// Folders are moved to the top before they are emptied, so no path is long and nothing recurses.
/// Nothing is made, so it works on a full disk.
pub(super) fn remove(top: &Path) -> io::Result<()> {
    // The worker cannot have guessed these names.
    let mark = format!("{:016x}-", RandomState::new().hash_one(()));
    let place = |number: u64| top.join(format!("{mark}{number}"));
    let (mut folder, mut moved) = (top.to_owned(), 0);
    for emptied in 0.. {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if !entry.file_name().to_string_lossy().starts_with(&mark) {
                fs::rename(entry.path(), place(moved))?;
                moved += 1;
            }
        }
        if emptied > 0 {
            fs::remove_dir(&folder)?;
        }
        if emptied == moved {
            break;
        }
        folder = place(emptied);
    }
    fs::remove_dir(top)
}
