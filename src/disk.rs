//! Reading files, and supplying those that programs include.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use webcl_validator::{Limits, Resolver};

/// Reads no more than it takes to pass the limit on source size, however long the input is.
pub fn drain(input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let limit = Limits::new().file_bytes();
    let mut bytes = Vec::with_capacity(expected.min(limit) as usize);
    input.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    drain(&file, file.metadata()?.len())
}

/// The file system, but for pipes and devices, which could block.
pub struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        match path.metadata() {
            Ok(found) if found.is_file() => read(path).map(Some),
            Ok(found) if !found.is_dir() => Err(io::Error::other("it is not a regular file")),
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Err(error)
            }
            _ => Ok(None),
        }
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}
