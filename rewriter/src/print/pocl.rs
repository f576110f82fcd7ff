//! Keeps loops in shapes that PoCL 3.1 compiles correctly.
//!
//! Where a barrier may be skipped, PoCL can let the first work-item decide a nearby branch, such as a
//! guard, for its whole group. A loop that may run no times skips its barriers, and in a kernel with
//! any barrier PoCL adds more to each inner loop that it finds uniform. Variants for GPUs need none of this.

use super::Printer;
use crate::ir::walk::{self, Jumps};
use crate::ir::{ExprKind, FunctionId, Loop, Stmt};

impl Printer<'_> {
    /// Whether a kernel has a barrier in this form: its own, or one after clearing local memory.
    pub(super) fn meets(&self, kernel: FunctionId) -> bool {
        let function = &self.module.functions[kernel];
        let clears = |stmt: &Stmt| matches!(stmt, Stmt::ClearLocal(objects) if objects.iter().any(|entry| !self.form.proven.has(entry.1)));
        !self.form.gpu && (function.syncs || function.body.iter().any(clears))
    }

    /// Whether the group must meet before each test of a loop, so that no branch runs straight into it.
    pub(super) fn needs_seal(&self, it: &Loop) -> bool {
        !self.form.gpu
            && self.module.functions[self.function].syncs
            && (self.module.has_barrier(&it.body) || self.module.has_barrier(&it.step))
    }

    /// A barrier, unless one has just been printed.
    pub(super) fn seal(&mut self) {
        let last = self.out.rsplit('\n').next().unwrap_or_default();
        if !last.trim_start().starts_with("barrier(") {
            self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
    }

    /// Whether a loop must seem to vary between work-items, so that PoCL adds no barrier to it. One
    /// that every work-item surely runs a constant number of times can have the barrier.
    pub(super) fn needs_shield(&self, it: &Loop, previous: Option<&Stmt>) -> bool {
        let m = self.module;
        if !self.in_meeting_kernel || self.needs_seal(it) {
            return false;
        }
        let mut is_innermost = true;
        for block in [&it.body, &it.step] {
            walk::each(block, &mut |stmt| {
                is_innermost &= !matches!(stmt, Stmt::Loop(_))
            });
        }
        let is_counted = match (
            previous,
            it.condition.map(|condition| &m.exprs[condition].kind),
            &it.step[..],
        ) {
            (
                Some(&Stmt::Assign(counter, start)),
                Some(&ExprKind::Binary(_, tested, end)),
                [Stmt::Assign(stepped, _)],
            ) => {
                m.exprs[tested].kind == ExprKind::Reg(counter)
                    && *stepped == counter
                    && m.constant(start).is_some()
                    && m.constant(end).is_some()
            }
            _ => false,
        };
        is_innermost && !(self.is_unconditional && is_counted && !Jumps::of(&it.body).any())
    }
}

/// True for every work-item, which PoCL finds out only after it has placed its barriers.
pub(super) const SHIELD: &str = "if (get_local_id(0) != ~0UL)";
