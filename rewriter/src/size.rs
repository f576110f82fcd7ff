//! The limit that keeps the rewriter's time and memory, and its output, bounded.

use webcl_validator::hir::{ExprId, ExprKind, Tree};

use crate::ir::Span;
use crate::refusal::{Refusal, Result};

/// Statements of the IR in a whole program. Those that a form adds, by inlining a helper with a
/// barrier or by listing an object in the frames of many kernels, are held to the same number.
const MAX_STATEMENTS: usize = 1 << 19;

/// What is left of that limit.
pub(crate) struct Allowance(usize);

impl Allowance {
    pub fn new() -> Self {
        Self(MAX_STATEMENTS)
    }

    pub fn spend(&mut self, statements: usize, span: Span) -> Result<()> {
        self.0 = self.0.checked_sub(statements).ok_or_else(|| {
            let reason = format!(
                "the safe program would pass the limit of {MAX_STATEMENTS} assignments, accesses and branches"
            );
            Refusal::too_large(span, reason)
        })?;
        Ok(())
    }

    /// Whether there is room for what is only an optimisation.
    pub fn is_ample(&self) -> bool {
        self.0 > MAX_STATEMENTS - MAX_STATEMENTS / 8
    }
}

/// Whether a program is large enough that it takes lowering to tell if it is within the limits.
pub(crate) fn might_exceed(tree: &Tree) -> bool {
    let expands = |&call: &ExprId| match tree.exprs[call].kind {
        ExprKind::Builtin(name, _) => name.starts_with("async_work_group_"),
        _ => true,
    };
    // An operation on a pointer becomes several statements. A variable may need as many again, and
    // a tag. A kernel that is called is lowered twice, and its `local` variables once for each caller.
    let variables = 2 * tree.vars.len();
    tree.inlined_size + variables as u64 > MAX_STATEMENTS as u64 / 8
        || variables > i16::MAX as usize / 2
        || (tree.functions.iter()).any(|(_, it)| !it.shared_variables.is_empty())
        || tree.builtin_calls.iter().any(expands)
}
