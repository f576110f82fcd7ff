//! The warning for a barrier that some work-items may skip.

use rustc_hash::FxHashMap;
use webcl_validator::hir::{ExprKind, Tree};
use webcl_validator::{Code, Diagnostic, Program};

use super::uniformity;
use crate::ir::{ExprId, Module, Span};
use crate::{SizeUnit, lower};

/// The rewriter's warnings about a program, without the cost of rewriting it.
pub fn lint(program: &Program) -> Vec<Diagnostic> {
    let tree = &program.tree;
    warnings(tree, || {
        lower::lower_with_conditions(tree, SizeUnit::Bytes).ok()
    })
}

pub(crate) fn warnings(
    tree: &Tree,
    lower: impl FnOnce() -> Option<(Module, lower::Conditions)>,
) -> Vec<Diagnostic> {
    let waits =
        |kind: &ExprKind| matches!(kind, ExprKind::Builtin("barrier" | "wait_group_events", _));
    if !tree
        .builtin_calls
        .iter()
        .any(|&id| waits(&tree.exprs[id].kind))
    {
        return Vec::new();
    }
    let Some((mut module, conditions)) = lower() else {
        return Vec::new();
    };
    let mut suspects = uniformity::suspect_barriers(&mut module);
    if suspects.is_empty() {
        return Vec::new();
    }
    let conditions: FxHashMap<ExprId, Span> = conditions.into_iter().collect();
    suspects.sort_by_cached_key(|&(span, _)| tree.sources.location(span).line());
    // A kernel that another calls has been looked at twice.
    suspects.dedup_by_key(|&mut (span, _)| span);
    let warn = |(span, cause): (Span, Option<ExprId>)| {
        let warning = tree
            .warning(Code::DivergentBarrier, span, "some work-items of a group may not reach this barrier")?
            .with_note("those that would skip it go along switched off, which takes time")
            .with_help("keep the barrier outside conditions and loops that depend on the work-item's id, and after no early `return`");
        let cause = cause.and_then(|cause| written_at(&module, &conditions, cause));
        let label = cause.map(|span| {
            tree.sources
                .label(span, "this may differ between work-items")
        });
        Some(label.into_iter().fold(warning, Diagnostic::with_label))
    };
    suspects
        .into_iter()
        .filter_map(warn)
        .take(tree.warning_limit)
        .collect()
}

/// The text of a condition, which lowering may have negated or joined with others.
fn written_at(module: &Module, conditions: &FxHashMap<ExprId, Span>, id: ExprId) -> Option<Span> {
    conditions.get(&id).copied().or_else(|| {
        let mut whole: Option<Span> = None;
        module.exprs[id].kind.each_operand(|operand| {
            if let Some(part) = written_at(module, conditions, operand) {
                whole = Some(whole.map_or(part, |first| first.to(part)));
            }
        });
        whole
    })
}
