//! How a host supplies the files that a program includes.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Reads files for `#include`. The validator works out the paths, and reads nothing itself.
///
/// A path is a name from the program joined to the folder of the including file, or to an
/// [include path](crate::Options::include_path). It can be absolute or hold `..`, and diagnostics
/// quote what is read. So a resolver for untrusted programs must serve only what they may see.
///
/// ```
/// use std::path::Path;
/// use webcl_validator::{Options, Source, validate};
///
/// let options = Options::new().resolver(|path: &Path| {
///     Ok((path == Path::new("scale.h")).then(|| b"#define SCALE 2".to_vec()))
/// });
/// let text = "#include \"scale.h\"\nkernel void k(global int *a) { a[0] *= SCALE; }";
/// assert!(validate(&Source::new("k.cl", text), &options).program().is_some());
/// ```
pub trait Resolver: Send + Sync {
    /// The file as it was saved, or `None` if there is none, and the search is to go on. One
    /// validation asks once for each path, and needs no more than
    /// [`Limits::file_bytes`](crate::Limits::file_bytes).
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>>;

    /// A name that all paths to one file share, for `#pragma once`. Without one, paths are compared
    /// once their `.` and `..` are resolved.
    fn identity(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

impl<F: Fn(&Path) -> io::Result<Option<Vec<u8>>> + Send + Sync> Resolver for F {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        self(path)
    }
}

/// What the options say of files.
#[derive(Clone, Default)]
pub(crate) struct Files {
    pub resolver: Option<Arc<dyn Resolver>>,
    pub include_paths: Vec<PathBuf>,
    pub preludes: Vec<PathBuf>,
    pub skips_cycles_in_preludes: bool,
}

// Released `Options` are unwind-safe. They hold no state that a resolver's panic could break.
impl UnwindSafe for Files {}
impl RefUnwindSafe for Files {}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files")
            .field("include_paths", &self.include_paths)
            .field("preludes", &self.preludes)
            .finish_non_exhaustive()
    }
}

/// A path with its `.` and `..` resolved as far as its text allows.
#[doc(hidden)]
pub fn normalize_path(path: &Path) -> PathBuf {
    use std::path::Component::{CurDir, Normal, ParentDir, RootDir};
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (CurDir, _) | (ParentDir, Some(RootDir)) => {}
            (ParentDir, Some(Normal(_))) => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
