//! Rewrites a validated program so that it touches only its own memory.
#![forbid(unsafe_code)]

mod describe;
mod explain;
mod footprint;
mod ir;
mod launch;
mod lower;
mod manifest;
mod options;
mod passes;
mod print;
mod prove;
mod rewritten;
mod status;

pub use explain::{Access, Verdict};
pub use launch::{Arg, Launch, Variant};
pub use manifest::{
    AddressSpace, ArgInfo, ArgKind, Element, ImageAccess, KernelInfo, Manifest, SamplerLimits,
};
#[cfg(feature = "sabotage")]
#[doc(hidden)]
pub use options::Pass;
pub use options::{Options, SizeUnit};
pub use rewritten::Rewritten;
pub use status::{Fault, Status};

use webcl_validator::hir::ExprKind;
use webcl_validator::{Code, Diagnostic, Program};

/// Makes a program safe, or says which construct it cannot guard.
pub fn rewrite(program: &Program, options: &Options) -> Result<Rewritten, Diagnostic> {
    let tree = &program.tree;
    let refuse = |refusal: lower::Refusal| {
        tree.sources
            .diagnostic(Code::Unguardable, refusal.span, refusal.reason)
    };
    let mut module = lower::lower(tree, options.size_unit).map_err(refuse)?;
    passes::secure(&mut module, options).map_err(refuse)?;
    Ok(Rewritten::new(tree, module, options))
}

/// The rewriter's warnings about a program, without the cost of rewriting it.
pub fn lint(program: &Program) -> Vec<Diagnostic> {
    let tree = &program.tree;
    if !tree
        .exprs
        .iter()
        .any(|(_, expr)| matches!(expr.kind, ExprKind::Builtin("barrier", _)))
    {
        return Vec::new();
    }
    let mut spans = lower::lower(tree, SizeUnit::Bytes)
        .map(passes::suspect_barriers)
        .unwrap_or_default();
    spans.sort_by_cached_key(|&span| tree.sources.location(span).line());
    let warn = |span| {
        tree.sources
            .diagnostic(Code::DivergentBarrier, span, "some work-items of a group may not reach this barrier".to_owned())
            .with_note("those that would skip it go along switched off, which takes time")
            .with_help("keep the barrier outside conditions and loops that depend on the work-item's id, and after no early `return`")
    };
    spans.into_iter().map(warn).collect()
}
