//! The files that a source includes, and the one that it came from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::{env, fs, io};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;
use webcl_validator::{Resolver, normalize_path};

use crate::{digest, lock};

/// How far the search for a source's file goes.
const SEARCH_DEPTH: usize = 4;
const SEARCHED_ENTRIES: usize = 10_000;

/// One that was passed to `clCompileProgram`.
pub struct Header {
    pub name: PathBuf,
    pub contents: Vec<u8>,
}

/// Each file as it was when the source was compiled, since it may be gone when that is linked.
#[derive(Clone)]
pub struct Files(Arc<Mutex<Seen>>);

struct Seen {
    contents: FxHashMap<PathBuf, Option<Vec<u8>>>,
    new_text: String,
}

impl Files {
    /// The folder in which the headers that were passed seem to be.
    pub const PASSED: &str = "<headers>";

    pub fn new(headers: &[Header]) -> Self {
        let path = |name| normalize_path(&Path::new(Self::PASSED).join(name));
        // Of two with one name, the first counts.
        let contents = headers
            .iter()
            .rev()
            .map(|it| (path(&it.name), Some(it.contents.clone())));
        Self(Arc::new(Mutex::new(Seen {
            contents: contents.collect(),
            new_text: headers
                .iter()
                .map(|it| String::from_utf8_lossy(&it.contents) + "\n")
                .collect(),
        })))
    }

    /// The text of the files that have been read since the last call.
    pub fn take_new_text(&self) -> String {
        std::mem::take(&mut lock(&self.0).new_text)
    }
}

impl Resolver for Files {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let path = if path.starts_with(Self::PASSED) {
            &normalize_path(path)
        } else {
            path
        };
        let mut seen = lock(&self.0);
        if !seen.contents.contains_key(path) {
            let contents = path.is_file().then(|| fs::read(path)).transpose()?;
            seen.new_text
                .extend(contents.iter().map(|it| String::from_utf8_lossy(it) + "\n"));
            seen.contents.insert(path.into(), contents);
        }
        Ok(seen.contents[path].clone())
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

/// OpenCL is given only text. This is the file of kernels that has that text, below the current folder
/// or the application's; or else a number.
pub fn name_of(source: &[u8]) -> String {
    static NEARBY: LazyLock<Vec<(PathBuf, u64)>> = LazyLock::new(|| {
        let own = env::current_exe()
            .ok()
            .and_then(|it| Some(it.parent()?.to_owned()));
        let folders = [PathBuf::from(".")].into_iter().chain(own);
        let walk = |folder| {
            WalkDir::new(folder)
                .max_depth(SEARCH_DEPTH)
                .same_file_system(true)
        };
        let entries = folders.flat_map(|it| walk(it).into_iter().flatten().take(SEARCHED_ENTRIES));
        let holds_kernels =
            |path: &Path| path.extension().is_some_and(|it| it == "cl" || it == "ocl");
        let mut found: Vec<_> = entries
            .filter(|it| holds_kernels(it.path()))
            .filter_map(|it| Some((normalize_path(it.path()), it.path().metadata().ok()?.len())))
            .collect();
        found
            .sort_by_key(|(path, _)| (path.is_absolute(), path.components().count(), path.clone()));
        found
    });
    static NUMBERS: LazyLock<Mutex<FxHashMap<u64, usize>>> = LazyLock::new(Mutex::default);

    // Applications add or drop a last line ending.
    let has_it = |(path, size): &&(PathBuf, u64)| {
        size.abs_diff(source.len() as u64) <= 2
            && path.is_file()
            && fs::read(path).is_ok_and(|it| it.trim_ascii_end() == source.trim_ascii_end())
    };
    if let Some((path, _)) = NEARBY.iter().find(has_it) {
        return path.to_string_lossy().into_owned();
    }
    let mut numbers = lock(&NUMBERS);
    let next = numbers.len() + 1;
    format!(
        "<program {}>",
        numbers.entry(digest(source)).or_insert(next)
    )
}
