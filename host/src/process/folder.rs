//! Removes a worker's folder, however deep the worker has made it.

use std::path::Path;
use std::{fs, io};

/// Folders are moved to the top before they are emptied, so no path is long and nothing recurses.
pub(super) fn remove(top: &Path) -> io::Result<()> {
    // The worker has ended, so it cannot take names in here.
    let heap = tempfile::tempdir_in(top)?.keep();
    let (mut folder, mut moved) = (top.to_owned(), 0_u64);
    for emptied in 0.. {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if entry.path() != heap {
                fs::rename(entry.path(), heap.join(moved.to_string()))?;
                moved += 1;
            }
        }
        if emptied > 0 {
            fs::remove_dir(&folder)?;
        }
        if emptied == moved {
            break;
        }
        folder = heap.join(emptied.to_string());
    }
    fs::remove_dir(heap)?;
    fs::remove_dir(top)
}
