//! Chooses whether a uniform loop without a barrier goes around the loop over work-items, or inside it.
//!
//! Around it, what the loop carries goes through memory. That pays only if the work-items can then be
//! vectorised, and do not each walk a row of their own. Either order gives the same results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::Ids;
use super::tune::short_length;
use crate::ir::walk::{self, Jumps};
use crate::ir::{BinaryOp, ExprId, ExprKind, Module, OperationKind, RegId, Space, Stmt, Ty};

/// How many operations of an index are looked at.
const FUEL: usize = 128;

/// How a value changes from one work-item to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stride {
    Zero,
    One,
    Other,
}

pub(super) struct Strides {
    /// Of the registers that hold one value.
    definitions: FxHashMap<RegId, ExprId>,
    /// Innermost first.
    counters: Vec<RegId>,
}

impl Strides {
    pub fn new(body: &[Stmt], ids: &Ids, single: &FxHashSet<RegId>) -> Self {
        let mut definitions = FxHashMap::default();
        walk::each(body, &mut |stmt| match *stmt {
            Stmt::Assign(reg, value) if single.contains(&reg) => _ = definitions.insert(reg, value),
            _ => {}
        });
        Self {
            definitions,
            counters: ids.counters().collect(),
        }
    }

    pub fn is_better_inside(&self, m: &Module, stmt: &Stmt, varying: &FxHashSet<RegId>) -> bool {
        let (Stmt::Loop(it), alone) = (stmt, stmt.alone()) else {
            return false;
        };
        if m.has_barrier(alone)
            || Jumps::of(alone).any()
            || !walk::any(alone, &|stmt| matches!(stmt, Stmt::Items(_)))
        {
            return false;
        }
        let hinders = |stmt: &Stmt| match stmt {
            Stmt::Items(it) => walk::any(&it.body, &|stmt| matches!(stmt, Stmt::Loop(_))),
            Stmt::Access(access) => {
                let operation = &access.operation;
                operation.space == Space::Private
                    || operation.volatile
                    || !matches!(operation.ty, Ty::Num(_, 1))
                    || !matches!(
                        operation.kind,
                        OperationKind::Load(_) | OperationKind::Store(_)
                    )
                    || (operation.space != Space::Local
                        && self.is_scattered(m, access.index, varying))
            }
            Stmt::Assign(reg, _) => m.regs[*reg].ty.lanes() > 1,
            Stmt::Call(_)
            | Stmt::Image(_)
            | Stmt::Print(_)
            | Stmt::TwoResults { .. }
            | Stmt::AssignLanes(..) => true,
            _ => false,
        };
        short_length(m, it).is_some() || walk::any(alone, &hinders)
    }

    /// Whether neighbouring work-items may have values that are not neighbours.
    pub fn is_scattered(&self, m: &Module, index: ExprId, varying: &FxHashSet<RegId>) -> bool {
        self.of(m, index, varying, &mut { FUEL }) == Stride::Other
    }

    fn of(&self, m: &Module, id: ExprId, varying: &FxHashSet<RegId>, fuel: &mut usize) -> Stride {
        let Some(left) = fuel.checked_sub(1) else {
            return Stride::Other;
        };
        *fuel = left;
        let kind = &m.exprs[id].kind;
        if let ExprKind::Reg(reg) = *kind {
            let axis = self.counters.iter().position(|&counter| counter == reg);
            return match (axis, self.definitions.get(&reg)) {
                (Some(0), _) => Stride::One,
                _ if axis.is_some() || !varying.contains(&reg) => Stride::Zero,
                (_, Some(&value)) => self.of(m, value, varying, fuel),
                _ => Stride::Other,
            };
        }
        let mut total = Stride::Zero;
        kind.each_operand(|operand| {
            total = match (total, self.of(m, operand, varying, fuel)) {
                (Stride::Zero, stride) | (stride, Stride::Zero) => stride,
                _ => Stride::Other,
            }
        });
        match kind {
            ExprKind::Cast(_) | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..) => total,
            _ if total == Stride::Zero => total,
            _ => Stride::Other,
        }
    }
}
