//! From the paths on the command line to programs.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use webcl_validator::Source;

use crate::config::Configs;
use crate::disk;
use crate::settings::Settings;

pub enum Input {
    /// With what its `webcl.toml` says of it.
    Stdin(Settings),
    File(PathBuf, Settings),
    /// A path that gave no program, and why.
    Failed(PathBuf, String),
}

/// The inputs in the order given, those of a directory sorted by name, and none twice.
pub fn gather(paths: &[PathBuf], configs: &mut Configs) -> Result<Vec<Input>, String> {
    let mut inputs = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            inputs.push(Input::Stdin(configs.settings(path)?));
        } else if path.is_dir() {
            search(path, configs, &mut inputs)?;
        } else {
            inputs.push(Input::File(path.clone(), configs.settings(path)?));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(input.path().map(Path::to_owned)));
    Ok(inputs)
}

/// Hidden and excluded entries are left out, and links to directories are not followed.
fn search(directory: &Path, configs: &mut Configs, inputs: &mut Vec<Input>) -> Result<(), String> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut is_empty = true;
    for entry in WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) if is_program(entry.path()) => {
                if !configs.excludes(entry.path())? {
                    let settings = configs.settings(entry.path())?;
                    inputs.push(Input::File(entry.into_path(), settings));
                }
            }
            Ok(_) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), io::Error::to_string);
                if !configs.excludes(&path)? {
                    inputs.push(Input::Failed(path, cause));
                }
            }
        }
        is_empty = false;
    }
    if is_empty {
        let cause = "the directory has no `.cl` files".to_owned();
        inputs.push(Input::Failed(directory.to_owned(), cause));
    }
    Ok(())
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
            Input::Stdin(_) => None,
            Input::File(path, _) | Input::Failed(path, _) => Some(path),
        }
    }

    pub fn name(&self) -> String {
        self.path()
            .map_or_else(|| "<stdin>".to_owned(), |path| path.display().to_string())
    }

    /// The program, and its settings.
    pub fn read(&self) -> Result<(Source, &Settings), String> {
        let fail =
            |cause: &dyn std::fmt::Display| format!("cannot read `{}`: {cause}", self.name());
        let (bytes, settings) = match self {
            Input::Stdin(settings) => (disk::drain(io::stdin(), 0), settings),
            Input::File(path, settings) => (disk::read(path), settings),
            Input::Failed(_, cause) => return Err(fail(cause)),
        };
        let bytes = bytes.map_err(|error| fail(&error))?;
        Ok((Source::from_bytes(self.name(), &bytes), settings))
    }
}
