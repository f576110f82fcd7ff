//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ColorChoice, Parser, ValueEnum, ValueHint};
use clap_complete::Shell;
use webcl_rewriter::Driver;
use webcl_validator::{Code, Extension, Level, Profile, Style};

use crate::launch::LaunchArgs;
use crate::rules;

const EXIT_STATUS: &str = "Exit status: 0 if every program is accepted, 1 if one is rejected, \
                           2 for wrong usage or a file that cannot be read or written.";

/// Checks OpenCL C against the rules of WebCL, and rewrites it to touch only its own memory.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS, args_override_self = true)]
pub struct Args {
    /// Files, directories to search for *.cl, or - for standard input
    #[arg(
        value_name = "PATH",
        value_hint = ValueHint::AnyPath,
        required_unless_present_any = ["explain", "completions"]
    )]
    pub paths: Vec<PathBuf>,

    /// The language: what a browser accepts, or all of OpenCL C 1.2 [default: webcl]
    #[arg(long, alias = "cl-std", value_name = "webcl|CL1.2")]
    pub std: Option<Profile>,

    /// Follow `#include`, and look in this directory too
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub include_paths: Vec<PathBuf>,

    /// Follow `#include`, and read this file before each program; also spelt -include
    #[arg(long = "include", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub preludes: Vec<PathBuf>,

    /// Read no webcl.toml
    #[arg(long)]
    pub no_config: bool,

    /// Let programs use an extension, by its WebCL or OpenCL name
    #[arg(long, value_name = "EXT", value_delimiter = ',', value_parser = ExtensionParser)]
    pub enable: Vec<Extension>,

    /// Define a macro, as 1 if no value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,

    /// How to report: human and short go to standard error, json and sarif to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Colour the human format
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,

    /// Report no warnings
    #[arg(short = 'w')]
    pub no_warnings: bool,

    /// -Wall looks for likely mistakes, -WCODE and -Wno-CODE switch one warning on and off, and -Werror
    /// or -Werror=CODE makes errors of warnings
    #[arg(short = 'W', value_name = "all|error|no-CODE")]
    pub warnings: Vec<Warning>,

    /// Write to FILE what would go to standard output; it is replaced whole or not at all
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// Explain a diagnostic code, or `all` of them
    #[arg(long, value_name = "CODE", conflicts_with_all = ["paths", "output"])]
    pub explain: Option<String>,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,

    /// Print the safe program, or the manifest that says how to launch it
    #[arg(long, value_name = "WHAT", help_heading = "Rewriting")]
    pub emit: Option<Emit>,

    /// Rewrite for one OpenCL driver only; a CPU driver then gets no barrier
    #[arg(long, value_name = "NAME", value_parser = driver_parser(), help_heading = "Rewriting")]
    pub driver: Option<Driver>,

    /// Have each kernel record its first stray access in a status buffer, an added parameter
    #[arg(long, help_heading = "Rewriting")]
    pub report_faults: bool,

    /// Stop the loops of a work-item after N iterations in all; adds the status buffer
    #[arg(long, value_name = "N", help_heading = "Rewriting")]
    pub loop_budget: Option<u64>,

    /// Do `half` arithmetic with floats, for a driver without cl_khr_fp16
    #[arg(long, help_heading = "Rewriting")]
    pub emulate_fp16: bool,

    /// List each access, with whether its check is removed, removed at launch or kept
    #[arg(long, conflicts_with = "emit", help_heading = "Rewriting")]
    pub explain_checks: bool,

    /// Have libclang compile the safe program, as a second opinion
    #[arg(long, help_heading = "Rewriting")]
    pub cross_check: bool,

    #[command(flatten)]
    pub launch: LaunchArgs,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Short,
    Json,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    Source,
    Manifest,
}

/// What follows `-W`.
#[derive(Clone, Copy, PartialEq)]
pub enum Warning {
    All(bool),
    Error,
    Rule(Code, Level),
}

impl std::str::FromStr for Warning {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let (name, level) = match (word, word.strip_prefix("no-"), word.strip_prefix("error=")) {
            ("all" | "no-all", off, _) => return Ok(Self::All(off.is_none())),
            ("error", ..) => return Ok(Self::Error),
            (_, Some(name), _) => (name, Level::Allow),
            (.., Some(name)) => (name, Level::Deny),
            _ => (word, Level::Warn),
        };
        Ok(Self::Rule(rules::warning(name)?, level))
    }
}

/// Compilers spell some long options with one dash, which clap would read as a row of short ones.
pub fn with_two_dashes(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    words.scan(true, |are_options, word| {
        *are_options &= word != "--";
        let name = word.to_str().and_then(|word| word.split('=').next());
        let is_long = *are_options && matches!(name, Some("-include" | "-cl-std" | "-std"));
        let mut spelt = OsString::from(if is_long { "-" } else { "" });
        spelt.push(word);
        Some(spelt)
    })
}

impl Args {
    /// Refuses the combinations that clap cannot see.
    pub fn check_usage(&self, inputs: usize) -> Result<(), String> {
        let has_output = self.emit.is_some() || self.explain_checks || self.style().is_none();
        if self.emit.is_some() && inputs > 1 {
            Err(format!(
                "`--emit` takes one program, but there are {inputs}; run it once for each"
            ))
        } else if self.output.is_some() && !has_output {
            Err("`-o` has nothing to write; add `--emit source` or `--emit manifest`".to_owned())
        } else if self.explain_checks && self.format == Format::Sarif {
            Err("`--explain-checks` has no SARIF form; use `--format json`".to_owned())
        } else {
            Ok(())
        }
    }

    /// How to show diagnostics, unless the format is for machines.
    pub fn style(&self) -> Option<Style> {
        match self.format {
            Format::Human if self.is_colored() => Some(Style::Colored),
            Format::Human => Some(Style::Plain),
            Format::Short => Some(Style::Short),
            Format::Json | Format::Sarif => None,
        }
    }

    fn is_colored(&self) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                variable("NO_COLOR").is_empty()
                    && variable("TERM") != "dumb"
                    && std::io::stderr().is_terminal()
            }
        }
    }
}

fn driver_parser() -> impl TypedValueParser<Value = Driver> {
    PossibleValuesParser::new(Driver::names()).try_map(|name| name.parse::<Driver>())
}

/// Takes every spelling that [`Extension`] does, and offers the WebCL names to help and completion.
#[derive(Clone)]
struct ExtensionParser;

impl TypedValueParser for ExtensionParser {
    type Value = Extension;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Extension, clap::Error> {
        (|name: &str| name.parse::<Extension>()).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            Extension::ALL.iter().map(|e| PossibleValue::new(e.name())),
        ))
    }
}
