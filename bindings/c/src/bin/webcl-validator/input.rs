//! Reading the program, and the files that it and `-include` name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use webcl_validator::Resolver;

/// Reading stops here, far beyond what the validator accepts, so that no input is endless.
const MOST_BYTES: u64 = 64 << 20;

/// A file, or for `-` the standard input.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path)?),
    };
    input
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)
        .map(|_| bytes)
}

pub(crate) struct Files;

impl Resolver for Files {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        path.is_file()
            .then(|| read(&Path::new(".").join(path)))
            .transpose()
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}
