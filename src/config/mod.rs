//! `webcl.toml`: finding the one for each file, and what it says of that file.

mod parse;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glob::{MatchOptions, Pattern};
use webcl_validator::{Resolver, Source, normalize_path};

use crate::disk::Disk;
use crate::settings::Settings;

const NAME: &str = "webcl.toml";

#[derive(Default)]
struct Config {
    /// Absolute.
    folder: PathBuf,
    settings: Settings,
    exclude: Paths,
    overrides: Vec<(Paths, Settings)>,
}

/// Patterns for paths below the folder of a configuration.
#[derive(Default)]
struct Paths(Vec<Pattern>);

impl Paths {
    /// As in `.gitignore`, a pattern without `/` matches at any depth, and a folder stands for all in it.
    fn add(&mut self, text: &str) -> Result<(), String> {
        let trimmed = text.trim_end_matches('/');
        let pattern = match trimmed.contains('/') {
            true => trimmed
                .trim_start_matches("./")
                .trim_start_matches('/')
                .to_owned(),
            false => format!("**/{trimmed}"),
        };
        let pattern = Pattern::new(&pattern)
            .map_err(|error| format!("in the pattern `{text}`: {}", error.msg))?;
        self.0.push(pattern);
        Ok(())
    }

    fn contains(&self, path: &Path) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let matches = |path| {
            self.0
                .iter()
                .any(|pattern| pattern.matches_path_with(path, options))
        };
        path.ancestors().any(matches)
    }
}

/// The configuration of each folder that has been asked about.
pub struct Configs {
    is_wanted: bool,
    by_folder: HashMap<PathBuf, Option<Rc<Config>>>,
}

impl Configs {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            is_wanted,
            by_folder: HashMap::new(),
        }
    }

    pub fn settings(&mut self, file: &Path) -> Result<Settings, String> {
        let Some((config, path)) = self.of_file(file)? else {
            return Ok(Settings::default());
        };
        let overrides = config
            .overrides
            .iter()
            .filter(|(paths, _)| paths.contains(&path));
        Ok(
            overrides.fold(config.settings.clone(), |settings, (_, later)| {
                settings.then(later)
            }),
        )
    }

    pub fn excludes(&mut self, file: &Path) -> Result<bool, String> {
        Ok(self
            .of_file(file)?
            .is_some_and(|(config, path)| config.exclude.contains(&path)))
    }

    /// The nearest configuration above a file, and the file's path below it.
    fn of_file(&mut self, file: &Path) -> Result<Option<(Rc<Config>, PathBuf)>, String> {
        let Some(file) = std::path::absolute(file).ok().filter(|_| self.is_wanted) else {
            return Ok(None);
        };
        let file = normalize_path(&file);
        for folder in file.ancestors().skip(1) {
            if !self.by_folder.contains_key(folder) {
                self.by_folder
                    .insert(folder.to_owned(), load(folder)?.map(Rc::new));
            }
            if let Some(config) = &self.by_folder[folder] {
                let below = file.strip_prefix(&config.folder).unwrap_or(&file);
                return Ok(Some((config.clone(), below.to_owned())));
            }
        }
        Ok(None)
    }
}

fn load(folder: &Path) -> Result<Option<Config>, String> {
    let shown = from_here(folder);
    let path = shown.join(NAME);
    let bytes = match Disk.read(&path) {
        Ok(Some(bytes)) => bytes,
        // Where it cannot even be seen, such as in a folder that may not be entered, there is none.
        Err(error) if path.exists() => {
            return Err(format!("cannot read `{}`: {error}", path.display()));
        }
        _ => return Ok(None),
    };
    let config = parse::config(&Source::from_bytes(path.to_string_lossy(), &bytes), &shown)?;
    Ok(Some(Config {
        folder: folder.to_owned(),
        ..config
    }))
}

/// A folder as reports are to name the files in it: by a relative path, if it is above or below this one.
fn from_here(folder: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match (folder.strip_prefix(&here), here.strip_prefix(folder)) {
        (Ok(below), _) => below.to_owned(),
        (_, Ok(way_down)) => way_down.components().map(|_| "..").collect(),
        _ => folder.to_owned(),
    }
}
