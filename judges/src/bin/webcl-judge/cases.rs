//! The cases that a command names.

use crate::{Command, Forms, Print, Result};
use clap::ValueEnum;
use std::path::Path;
use webcl_judges::case::{Case, Form, Settings};
use webcl_judges::generate::{Family, generate};
use webcl_judges::improvise;
use webcl_judges::trial::Target;

pub struct Cases<'c> {
    command: &'c Command,
    /// Those from files, with their names. Generated ones are made when they are wanted.
    read: Vec<(String, Case)>,
}

impl Command {
    /// Overrides the settings of a case with those of the command.
    fn apply(&self, settings: &mut Settings) {
        settings.without = self.without.clone().or(settings.without.take());
        settings.driver = self.driver.clone().or(settings.driver.take());
        settings.tripwires |= self.tripwires;
        settings.form = match self.form {
            Some(Forms::Shim) => Form::Shim,
            Some(Forms::Named) => Form::Named,
            Some(Forms::Unknown) => Form::Unknown,
            Some(Forms::All) | None => settings.form,
        };
    }

    /// A case in each form that is to be judged, with its name.
    pub fn forms(&self, name: String, mut case: Case) -> Vec<(String, Case)> {
        let has_device = self.print.is_none() && !self.audit && !self.no_barriers;
        if !has_device && !matches!(self.print, Some(Print::Case)) {
            let driver = if self.target() == Target::Gpu {
                "gpu"
            } else {
                "pocl"
            };
            case.settings.driver.get_or_insert_with(|| driver.into());
        }
        let Some(Forms::All) = self.form else {
            return vec![(name, case)];
        };
        let in_form = |&form: &Form| {
            let mut case = case.clone();
            case.settings.form = form;
            (format!("{name}-{form}"), case)
        };
        Form::value_variants().iter().map(in_form).collect()
    }

    /// The contents of a file, and the settings that it and the command ask for.
    pub fn read(&self, path: &Path) -> Result<(Vec<u8>, Case)> {
        let bytes = std::fs::read(path)?;
        let mut case: Case = String::from_utf8_lossy(&bytes).parse()?;
        let Settings {
            profile,
            extensions,
            defines,
            ..
        } = improvise::settings(&bytes);
        case.settings
            .extensions
            .extend(extensions.into_iter().chain(self.enable.clone()));
        case.settings.defines.extend(defines);
        case.settings.profile = self.std.clone().or(profile).or(case.settings.profile);
        self.apply(&mut case.settings);
        Ok((bytes, case))
    }

    fn cases_in(&self, path: &Path) -> Result<Vec<Case>> {
        let (bytes, case) = self.read(path)?;
        if self.improvise || self.no_barriers && case.launches.is_empty() {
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

    /// The case at a position in the run, in each form that is to be judged, with its name.
    pub fn get(&self, position: u64) -> Vec<(String, Case)> {
        let command = self.command;
        let number = command.first + position;
        let (name, mut case) = self
            .read
            .get(position as usize)
            .cloned()
            .unwrap_or_else(|| {
                let (seed, family) = (command.seed, command.family.unwrap_or(Family::of(number)));
                let mut case = generate(seed, number, family);
                command.apply(&mut case.settings);
                (format!("{family:?}-{seed}-{number}").to_lowercase(), case)
            });
        // Oclgrind sees what a real driver hides, so it takes turns with their forms.
        if command.target() == Target::Oclgrind && case.settings.driver.is_none() {
            let turn = [Some("pocl"), None, Some("gpu")][number as usize % 3];
            case.settings.driver = turn.map(String::from);
        }
        command.forms(name, case)
    }
}
