//! From the paths on the command line to programs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use webcl_validator::{Limits, Source};

pub enum Input {
    Stdin,
    File(PathBuf),
    /// A path that gave no program, and why.
    Failed(PathBuf, String),
}

/// The inputs in the order given, those of a directory sorted by name, and none twice.
pub fn gather(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            inputs.push(Input::Stdin);
        } else if path.is_dir() {
            search(path, &mut inputs);
        } else {
            inputs.push(Input::File(path.clone()));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(input.path().map(Path::to_owned)));
    inputs
}

/// Hidden entries are left out, and links to directories are not followed.
fn search(directory: &Path, inputs: &mut Vec<Input>) {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let before = inputs.len();
    for entry in WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) if is_program(entry.path()) => inputs.push(Input::File(entry.into_path())),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), io::Error::to_string);
                inputs.push(Input::Failed(path, cause));
            }
        }
    }
    if inputs.len() == before {
        let cause = "the directory has no `.cl` files".to_owned();
        inputs.push(Input::Failed(directory.to_owned(), cause));
    }
}

/// A broken link counts, so that it is reported. A pipe does not, since reading it could block.
fn is_program(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("cl"))
        && path.metadata().map_or(true, |metadata| metadata.is_file())
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Input::Stdin => None,
            Input::File(path) | Input::Failed(path, _) => Some(path),
        }
    }

    pub fn name(&self) -> String {
        self.path()
            .map_or_else(|| "<stdin>".to_owned(), |path| path.display().to_string())
    }

    /// Reads no more than it takes to pass the limit on source size, however long the input is.
    pub fn read(&self) -> Result<Source, String> {
        let limit = Limits::new().file_bytes();
        let mut bytes = Vec::new();
        let result = match self {
            Input::Stdin => io::stdin().take(limit).read_to_end(&mut bytes),
            Input::File(path) => File::open(path).and_then(|file| {
                bytes.reserve(file.metadata()?.len().min(limit) as usize);
                file.take(limit).read_to_end(&mut bytes)
            }),
            Input::Failed(_, cause) => Err(io::Error::other(cause.as_str())),
        };
        match result {
            Ok(_) => Ok(Source::from_bytes(self.name(), &bytes)),
            Err(error) => Err(format!("cannot read `{}`: {error}", self.name())),
        }
    }
}
