//! Moves loads that are the same for the whole group out of a region, from under its branches too.
//!
//! In `nodes[at[group]].keys[item]`, `at[group]` is then loaded and tested once. What moves may now
//! run where no work-item would have run it, so it loses its proofs and gets its defences back.

use super::regions::{Builder, Writes};
use crate::ir::{Block, CheckKind, OperationKind, Space, Stmt};

impl Builder<'_> {
    /// `writes` is what a work-item may have written since the region began.
    pub(super) fn hoist(&mut self, block: &mut Block, writes: &mut Writes, out: &mut Block) {
        for mut stmt in std::mem::take(block) {
            if self.can_hoist(&stmt, *writes) {
                stmt.reads_mut(|id| *id = self.m.without_proofs(*id));
                stmt.assigns(|reg| _ = self.varying.remove(&reg));
                if let Stmt::Access(access) = &mut stmt {
                    access.inside = access.inside.map(|_| self.m.check(CheckKind::Bounds));
                    (access.small, access.first) = (None, None);
                }
                out.push(stmt);
                continue;
            }
            if !matches!(stmt, Stmt::If(_) | Stmt::Switch(_)) {
                writes.add(stmt.alone());
            }
            for inner in stmt.blocks_mut() {
                self.hoist(inner, writes, out);
            }
            block.push(stmt);
        }
    }

    fn can_hoist(&self, stmt: &Stmt, writes: Writes) -> bool {
        let reg = match stmt {
            Stmt::Assign(reg, _) if self.m.regs[*reg].ty.integer().is_some() => *reg,
            Stmt::Access(access)
                if let OperationKind::Load(reg) = access.operation.kind
                    // Local memory may be unwritten where no work-item reads it.
                    && matches!(access.operation.space, Space::Global | Space::Constant)
                    && !access.operation.volatile
                    && !writes.touch(access.operation.space)
                    && access.guards.is_empty()
                    && access.proofs.is_empty()
                    && access.report.is_none() =>
            {
                reg
            }
            _ => return false,
        };
        let mut is_uniform = self.single.contains(&reg);
        stmt.reads(|id| is_uniform &= self.is_uniform(id));
        is_uniform
    }
}
