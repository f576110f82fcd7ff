//! All that is done to one program.

use webcl_rewriter::{Access, Cost, Warnings};
use webcl_validator::{Diagnostic, Source};

use crate::Status;
use crate::args::{Args, Emit, Warning};
use crate::inputs::Input;
use crate::settings::{self, Settings};
use webcl_validate::cross_check::cross_check;
use webcl_validate::libclang::Clang;

#[derive(Default)]
pub struct Outcome {
    pub name: String,
    pub status: Status,
    /// Why there is no verdict.
    pub failure: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// What `--emit` asked for.
    pub emitted: Option<String>,
    /// What `--explain-checks` asked for.
    pub accesses: Option<Vec<Access>>,
    /// What else is paid for, if a launch is described.
    pub costs: Option<Vec<Cost>>,
}

impl Outcome {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub struct Checker<'a> {
    args: &'a Args,
    /// What the command line says, which counts for more than a `webcl.toml`.
    settings: Settings,
}

impl<'a> Checker<'a> {
    /// Fails for what would be wrong with every program: a bad `-D`, or a missing libclang.
    pub fn new(args: &'a Args) -> Result<Self, String> {
        settings::check_defines(&args.defines)?;
        if args.cross_check {
            Clang::load()
                .map_err(|problem| format!("`--cross-check` needs libclang: {problem}"))?;
        }
        Ok(Self {
            args,
            settings: Settings::of(args),
        })
    }

    pub fn check(&self, input: &Input) -> Outcome {
        let mut outcome = Outcome {
            name: input.name(),
            ..Outcome::default()
        };
        outcome.failure = input
            .read()
            .and_then(|(source, settings)| self.judge(&source, settings, &mut outcome))
            .err();
        if outcome.failure.is_some() {
            outcome.status = Status::Failed;
        } else if outcome.has_errors() {
            outcome.status = Status::Rejected;
        }
        outcome
    }

    fn judge(
        &self,
        source: &Source,
        configured: &Settings,
        outcome: &mut Outcome,
    ) -> Result<(), String> {
        let args = self.args;
        let warnings = match (args.no_warnings, args.warnings.contains(&Warning::Error)) {
            (true, _) => Warnings::Ignore,
            (_, true) => Warnings::Deny,
            _ => Warnings::Report,
        };
        let language = configured.then(&self.settings).options(!args.no_warnings)?;
        let options = webcl_rewriter::Options::new()
            .emulate_fp16(args.emulate_fp16)
            .report_faults(args.report_faults)
            .loop_budget(args.loop_budget);
        let options = args
            .driver
            .into_iter()
            .fold(options, webcl_rewriter::Options::driver);
        if args.emit.is_none() && !args.explain_checks && !args.cross_check {
            outcome.diagnostics = webcl_rewriter::check(source, &language, &options, warnings);
            return Ok(());
        }
        let compiled = webcl_rewriter::compile(source, &language, &options, warnings);
        outcome.diagnostics = compiled.diagnostics;
        let Some((program, rewritten)) = compiled.program.zip(compiled.rewritten) else {
            return Ok(());
        };
        if self.args.cross_check
            && let Some(disagreement) =
                cross_check(&program, rewritten.source(), language.chosen_profile())?
        {
            outcome.diagnostics.push(disagreement);
            return Ok(());
        }
        outcome.emitted = self.args.emit.map(|emit| match emit {
            Emit::Source => rewritten.source().to_owned(),
            Emit::Manifest => rewritten.manifest().to_json().trim_end().to_owned() + "\n",
        });
        match args
            .launch
            .explain(&rewritten)
            .map_err(|problem| format!("{}: {problem}", outcome.name))?
        {
            Some(launch) => {
                (outcome.accesses, outcome.costs) = (Some(launch.accesses), Some(launch.costs))
            }
            None => outcome.accesses = args.explain_checks.then(|| rewritten.accesses()),
        }
        Ok(())
    }
}
