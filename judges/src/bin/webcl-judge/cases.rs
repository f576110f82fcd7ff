//! The cases that a command names.

use crate::{Command, Result};
use std::path::Path;
use webcl_judges::case::{Case, Settings};
use webcl_judges::generate::{Family, generate};
use webcl_judges::improvise;

pub struct Cases<'c> {
    command: &'c Command,
    /// Those from files, with their names. Generated ones are made when they are wanted.
    read: Vec<(String, Case)>,
}

impl Command {
    /// The contents of a file, and the settings that it and the command ask for.
    pub fn read(&self, path: &Path) -> Result<(Vec<u8>, Case)> {
        let bytes = std::fs::read(path)?;
        let mut case: Case = String::from_utf8_lossy(&bytes).parse()?;
        let Settings {
            extensions,
            defines,
            ..
        } = improvise::settings(&bytes);
        case.settings
            .extensions
            .extend(extensions.into_iter().chain(self.enable.clone()));
        case.settings.defines.extend(defines);
        case.settings.without = self.without.clone().or(case.settings.without);
        Ok((bytes, case))
    }

    fn cases_in(&self, path: &Path) -> Result<Vec<Case>> {
        let (bytes, case) = self.read(path)?;
        if self.improvise {
            Ok(improvise::cases(&bytes, &case.settings)?)
        } else if case.launches.is_empty() {
            Err("there is no `//: launch`; --improvise makes some up".into())
        } else {
            Ok(vec![case])
        }
    }
}

impl<'c> Cases<'c> {
    pub fn new(command: &'c Command) -> Result<Self> {
        let mut read = Vec::new();
        for path in &command.files {
            for case in command
                .cases_in(path)
                .map_err(|why| format!("{}: {why}", path.display()))?
            {
                let kernel = case
                    .settings
                    .kernel
                    .as_ref()
                    .map_or(String::new(), |name| format!(" ({name})"));
                read.push((format!("{}{kernel}", path.display()), case));
            }
        }
        Ok(Self { command, read })
    }

    pub fn count(&self) -> u64 {
        if self.command.files.is_empty() {
            self.command.count
        } else {
            self.read.len() as u64
        }
    }

    /// The name and the case at a position in the run.
    pub fn get(&self, position: u64) -> (String, Case) {
        let Command {
            seed,
            first,
            family,
            without,
            ..
        } = self.command;
        self.read
            .get(position as usize)
            .cloned()
            .unwrap_or_else(|| {
                let number = first + position;
                let family = family.unwrap_or(Family::of(number));
                let mut case = generate(*seed, number, family);
                case.settings.without.clone_from(without);
                (format!("{family:?}-{seed}-{number}").to_lowercase(), case)
            })
    }
}
