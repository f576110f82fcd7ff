//! The stages in their order, for the command, the shim and libclv alike.

use webcl_validator::{Diagnostic, Program, Source, Validation};

use crate::driver::Workaround;
use crate::refusal::Result;
use crate::{Options, Rewritten, barriers, defend, entry, form, halves, lower, size};

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are reported.
    #[default]
    Report,
    /// They are left out, as with `-w`.
    Ignore,
    /// They are errors, as with `-Werror`.
    Deny,
}

/// The verdict on a source, and what was made of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// Errors and warnings, in order of position.
    pub diagnostics: Vec<Diagnostic>,
    /// The validated program, if there is no error.
    pub program: Option<Program>,
    /// The safe program, if there is no error.
    pub rewritten: Option<Rewritten>,
}

/// Validates a source and makes it safe.
///
/// ```
/// use webcl_rewriter::{Options, Warnings, compile};
/// use webcl_validator::Source;
///
/// let source = Source::new("k.cl", "kernel void k(global int *a, int i) { a[i] = 1; }");
/// let compiled = compile(&source, &Default::default(), &Options::new(), Warnings::Report);
/// assert_eq!(compiled.rewritten.unwrap().manifest().kernels[0].entry, "k");
/// ```
pub fn compile(
    source: &Source,
    language: &webcl_validator::Options,
    options: &Options,
    warnings: Warnings,
) -> Compilation {
    let validation = webcl_validator::validate(source, language);
    run(validation, options, warnings, true)
}

/// [`compile`] for a program that is [linked from parts](webcl_validator::validate_parts).
pub fn compile_parts(
    parts: &[(&Source, &webcl_validator::Options)],
    options: &Options,
    warnings: Warnings,
) -> Compilation {
    run(
        webcl_validator::validate_parts(parts),
        options,
        warnings,
        true,
    )
}

/// The diagnostics that [`compile`] gives. This is several times faster, since most programs need
/// not be rewritten to know that they can be.
pub fn check(
    source: &Source,
    language: &webcl_validator::Options,
    options: &Options,
    warnings: Warnings,
) -> Vec<Diagnostic> {
    let is_wanted = options.driver.is_some() || options.emulate_fp16;
    // For a named driver, what is proven can decide what fits.
    let options = (options.clone()).prove(options.prove && options.driver.is_some());
    let validation = webcl_validator::validate(source, language);
    run(validation, &options, warnings, is_wanted).diagnostics
}

/// A program that is not wanted is rewritten only if that might be refused. For an unknown driver,
/// size is the one reason.
fn run(
    validation: Validation,
    options: &Options,
    warnings: Warnings,
    mut is_wanted: bool,
) -> Compilation {
    let mut diagnostics = validation.diagnostics().to_vec();
    let mut program = validation.into_program();
    if let Some(Program { tree, .. }) = &program {
        let lower = || lower::lower_with_conditions(tree, options.size_unit).ok();
        let lowered = (!is_wanted && size::might_exceed(tree)).then(lower);
        if let Some(lowered) = &lowered {
            is_wanted = (lowered.as_ref()).is_none_or(|it| defend::might_refuse(&it.0));
        }
        if warnings != Warnings::Ignore {
            let room = tree.warning_limit.saturating_sub(diagnostics.len());
            let found = (0..).zip(barriers::warnings(tree, || lowered.unwrap_or_else(lower)));
            diagnostics.extend(
                found.filter_map(|(count, it)| (count < room || it.is_error()).then_some(it)),
            );
            diagnostics.sort_by_cached_key(Diagnostic::order);
        }
    }
    if warnings == Warnings::Ignore {
        diagnostics.retain(Diagnostic::is_error);
    } else if warnings == Warnings::Deny {
        diagnostics = diagnostics
            .into_iter()
            .map(Diagnostic::into_error)
            .collect();
    }
    let is_accepted = |diagnostics: &[Diagnostic]| !diagnostics.iter().any(Diagnostic::is_error);
    let wanted = program
        .as_ref()
        .filter(|_| is_wanted && is_accepted(&diagnostics));
    let rewritten =
        wanted.and_then(|it| rewrite(it, options).map_err(|it| diagnostics.push(it)).ok());
    program.take_if(|_| !is_accepted(&diagnostics));
    Compilation {
        diagnostics,
        program,
        rewritten,
    }
}

/// Makes a program safe, or says why it cannot.
pub fn rewrite(program: &Program, options: &Options) -> std::result::Result<Rewritten, Diagnostic> {
    let tree = &program.tree;
    let stages = || -> Result<Rewritten> {
        let mut module = lower::lower(tree, options.size_unit)?;
        if options.emulate_fp16 {
            halves::emulate(&mut module);
        }
        if options.needs(Workaround::LimitEffort) {
            form::effort::check(&module)?;
        }
        defend::run(&mut module, options)?;
        entry::name_kernels(&mut module, options.driver.is_none());
        Rewritten::new(tree, module, options)
    };
    stages().map_err(|refusal| {
        tree.sources
            .diagnostic(refusal.code, refusal.span, refusal.reason)
    })
}
