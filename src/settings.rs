//! What the command line, or a part of a `webcl.toml`, says of the language.

use std::path::PathBuf;

use webcl_validator::{Code, Extension, Level, Options, Profile, Source, validate};

use crate::args::{Args, Warning};
use crate::disk::Disk;

#[derive(Clone, Default)]
pub struct Settings {
    pub profile: Option<Profile>,
    pub extensions: Vec<Extension>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub include_paths: Vec<PathBuf>,
    pub preludes: Vec<PathBuf>,
    pub all_warnings: Option<bool>,
    /// Of two for one code, the later counts.
    pub rules: Vec<(Code, Level)>,
}

impl Settings {
    pub fn of(args: &Args) -> Self {
        let mut settings = Self {
            profile: args.std,
            extensions: args.enable.clone(),
            defines: args.defines.clone(),
            include_paths: args.include_paths.clone(),
            preludes: args.preludes.clone(),
            ..Self::default()
        };
        for warning in &args.warnings {
            match *warning {
                Warning::All(on) => settings.all_warnings = Some(on),
                Warning::Rule(code, level) => settings.rules.push((code, level)),
                Warning::Error => {}
            }
        }
        settings
    }

    /// Both, with `later` deciding where they differ.
    pub fn then(&self, later: &Self) -> Self {
        let is_kept = |define: &&String| {
            !later
                .defines
                .iter()
                .any(|it| macro_name(it) == macro_name(define))
        };
        Self {
            profile: later.profile.or(self.profile),
            extensions: [&self.extensions[..], &later.extensions].concat(),
            defines: self
                .defines
                .iter()
                .filter(is_kept)
                .chain(&later.defines)
                .cloned()
                .collect(),
            include_paths: [&later.include_paths[..], &self.include_paths].concat(),
            preludes: [&self.preludes[..], &later.preludes].concat(),
            all_warnings: later.all_warnings.or(self.all_warnings),
            rules: [&self.rules[..], &later.rules].concat(),
        }
    }

    /// Without `warns`, no rule is on that could make an error of a warning.
    pub fn options(&self, warns: bool) -> Result<Options, String> {
        let profile = self.profile.unwrap_or_default();
        if let Some(extension) = self
            .extensions
            .iter()
            .find(|&&it| !profile.has_extension(it))
        {
            return Err(format!(
                "WebCL has no extension `{extension}`; it needs `--std CL1.2`"
            ));
        }
        let mut options = with_defines(&self.defines).profile(profile);
        options = self
            .extensions
            .iter()
            .copied()
            .fold(options, Options::enable);
        options = self
            .include_paths
            .iter()
            .fold(options, Options::include_path);
        options = self.preludes.iter().fold(options, Options::prelude);
        if profile != Profile::WebCl || !self.include_paths.is_empty() || !self.preludes.is_empty()
        {
            options = options.resolver(Disk);
        }
        if warns {
            options = options.all_warnings(self.all_warnings == Some(true));
            options = self
                .rules
                .iter()
                .fold(options, |options, &(code, level)| options.rule(code, level));
        }
        Ok(options)
    }
}

/// Fails for a definition that would be wrong in every program.
pub fn check_defines(defines: &[String]) -> Result<(), String> {
    if defines.is_empty() {
        return Ok(());
    }
    let validation = validate(&Source::new("", ""), &with_defines(defines));
    let error = validation.diagnostics().iter().find(|it| it.is_error());
    error.map_or(Ok(()), |error| Err(error.message().to_owned()))
}

fn with_defines(defines: &[String]) -> Options {
    defines.iter().fold(Options::new(), Options::definition)
}

fn macro_name(define: &str) -> &str {
    define.split(['=', '(']).next().unwrap_or(define).trim()
}
