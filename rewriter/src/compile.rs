//! The stages in their order, for the command, the shim and libclv alike.

use webcl_validator::hir::{ExprKind, Tree, Type};
use webcl_validator::{Diagnostic, Program, Source};

use crate::barriers::lint;
use crate::driver::Workaround;
use crate::refusal::Result;
use crate::{Options, Rewritten, defend, entry, form, halves, lower, size};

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
    run(source, language, options, warnings, |_| true)
}

/// The diagnostics that [`compile`] gives. This is several times faster, since most programs need
/// not be rewritten to know that they can be.
pub fn check(
    source: &Source,
    language: &webcl_validator::Options,
    options: &Options,
    warnings: Warnings,
) -> Vec<Diagnostic> {
    let is_needed =
        |tree: &Tree| options.driver.is_some() || options.emulate_fp16 || might_be_refused(tree);
    run(
        source,
        language,
        &options.clone().prove(false),
        warnings,
        is_needed,
    )
    .diagnostics
}

fn run(
    source: &Source,
    language: &webcl_validator::Options,
    options: &Options,
    warnings: Warnings,
    is_rewritten: impl FnOnce(&Tree) -> bool,
) -> Compilation {
    let validation = webcl_validator::validate(source, language);
    let mut diagnostics = validation.diagnostics().to_vec();
    let mut program = validation.into_program();
    if warnings == Warnings::Ignore {
        diagnostics.retain(Diagnostic::is_error);
    } else if let Some(program) = &program {
        let room = program.tree.warning_limit.saturating_sub(diagnostics.len());
        let found = (0..).zip(lint(program));
        diagnostics
            .extend(found.filter_map(|(count, it)| (count < room || it.is_error()).then_some(it)));
        diagnostics.sort_by_cached_key(Diagnostic::order);
    }
    if warnings == Warnings::Deny {
        diagnostics = diagnostics
            .into_iter()
            .map(Diagnostic::into_error)
            .collect();
    }
    let is_accepted = |diagnostics: &[Diagnostic]| !diagnostics.iter().any(Diagnostic::is_error);
    let wanted = program
        .as_ref()
        .filter(|it| is_accepted(&diagnostics) && is_rewritten(&it.tree));
    let rewritten =
        wanted.and_then(|it| rewrite(it, options).map_err(|it| diagnostics.push(it)).ok());
    program.take_if(|_| !is_accepted(&diagnostics));
    Compilation {
        diagnostics,
        program,
        rewritten,
    }
}

/// For an unknown driver, the rewriter refuses only what is large, and choices between images or samplers.
fn might_be_refused(tree: &Tree) -> bool {
    let needs_a_look = tree.exprs.iter().any(|(_, expr)| match expr.kind {
        ExprKind::Conditional { .. } => {
            matches!(tree.types.get(expr.ty), Type::Image(..) | Type::Sampler)
        }
        // These become many statements.
        ExprKind::Print(..)
        | ExprKind::Builtin("async_work_group_copy" | "async_work_group_strided_copy", _) => true,
        _ => false,
    });
    needs_a_look || size::might_exceed(tree)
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
