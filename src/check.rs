//! All that is done to one program.

use webcl_rewriter::Access;
use webcl_validator::{Code, Diagnostic, Options, Program, Source, validate};

use crate::Status;
use crate::args::{Args, Emit};
use crate::inputs::Input;
use crate::libclang::Clang;

/// Errors of libclang that one diagnostic shows.
const SHOWN_CLANG_ERRORS: usize = 5;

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
}

impl Outcome {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub struct Checker<'a> {
    args: &'a Args,
    options: Options,
}

impl<'a> Checker<'a> {
    /// Fails for what would be wrong with every program: a bad `-D`, or a missing libclang.
    pub fn new(args: &'a Args) -> Result<Self, String> {
        let mut options = args
            .enable
            .iter()
            .copied()
            .fold(Options::new(), Options::enable);
        for define in &args.defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            options = options.define(name, value);
        }
        if !args.defines.is_empty() {
            let validation = validate(&Source::new("", ""), &options);
            if let Some(error) = validation.diagnostics().iter().find(|d| d.is_error()) {
                return Err(error.message().to_owned());
            }
        }
        if args.cross_check {
            Clang::load()
                .map_err(|problem| format!("`--cross-check` needs libclang: {problem}"))?;
        }
        Ok(Self { args, options })
    }

    pub fn check(&self, input: &Input) -> Outcome {
        let mut outcome = Outcome {
            name: input.name(),
            ..Outcome::default()
        };
        outcome.failure = input
            .read()
            .and_then(|source| self.judge(&source, &mut outcome))
            .err();
        if outcome.failure.is_some() {
            outcome.status = Status::Failed;
        } else if outcome.has_errors() {
            outcome.status = Status::Rejected;
        }
        outcome
    }

    fn judge(&self, source: &Source, outcome: &mut Outcome) -> Result<(), String> {
        let args = self.args;
        let validation = validate(source, &self.options);
        let mut diagnostics = validation.diagnostics().to_vec();
        if args.no_warnings {
            diagnostics.retain(Diagnostic::is_error);
        } else if let Some(program) = validation.program() {
            diagnostics.extend(webcl_rewriter::lint(program));
            diagnostics.sort_by_key(|diagnostic| diagnostic.location().range().start);
        }
        if args.warnings_are.is_some() {
            diagnostics = diagnostics
                .into_iter()
                .map(Diagnostic::into_error)
                .collect();
        }
        outcome.diagnostics = diagnostics;
        let rewrites = args.emit.is_some()
            || args.explain_checks
            || args.cross_check
            || args.report_faults
            || args.loop_budget.is_some();
        match validation.program() {
            Some(program) if rewrites && !outcome.has_errors() => self.rewrite(program, outcome),
            _ => Ok(()),
        }
    }

    fn rewrite(&self, program: &Program, outcome: &mut Outcome) -> Result<(), String> {
        let options = webcl_rewriter::Options::new()
            .report_faults(self.args.report_faults)
            .loop_budget(self.args.loop_budget);
        let rewritten = match webcl_rewriter::rewrite(program, &options) {
            Ok(rewritten) => rewritten,
            Err(refusal) => {
                outcome.diagnostics.push(refusal);
                return Ok(());
            }
        };
        if self.args.cross_check
            && let Some(disagreement) = cross_check(program, rewritten.source())?
        {
            outcome.diagnostics.push(disagreement);
            return Ok(());
        }
        outcome.emitted = self.args.emit.map(|emit| match emit {
            Emit::Source => rewritten.source().to_owned(),
            Emit::Manifest => rewritten.manifest().to_json().trim_end().to_owned() + "\n",
        });
        outcome.accesses = self.args.explain_checks.then(|| rewritten.accesses());
        Ok(())
    }
}

fn cross_check(program: &Program, emitted: &str) -> Result<Option<Diagnostic>, String> {
    let errors = Clang::load()?.parse(emitted, &[])?.errors();
    Ok((!errors.is_empty()).then(|| {
        let message = "libclang does not compile the rewritten program".to_owned();
        let diagnostic =
            program
                .tree
                .sources
                .diagnostic(Code::CrossCheck, Default::default(), message);
        errors
            .into_iter()
            .take(SHOWN_CLANG_ERRORS)
            .fold(diagnostic, Diagnostic::with_note)
    }))
}
