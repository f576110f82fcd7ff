//! Finds the varying registers that are cheap to work out again from the ids. Those need no row, and
//! in each region the compiler sees how they follow the loop's counter.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::Ids;
use crate::ir::{BinaryOp, Block, ExprId, ExprKind, Module, Pure, RegId, Stmt, walk};

/// The most operations that a register may cost, with those that it is worked out from.
const MAX_COST: usize = 24;

/// How to work out each such register, and at what cost.
#[derive(Default)]
pub(super) struct Recipes(FxHashMap<RegId, (ExprId, usize)>);

/// Takes their assignments out of the kernel. All work-items make each of those, before any read of
/// it, from values that stay as they are until then. So it can be made at each read instead.
pub(super) fn extract(
    m: &Module,
    body: &mut Block,
    ids: &Ids,
    single: &FxHashSet<RegId>,
    varying: &FxHashSet<RegId>,
) -> Recipes {
    let mut recipes = Recipes::default();
    let is_given = |reg: RegId| {
        ids.counters().any(|counter| counter == reg)
            || (single.contains(&reg) && !varying.contains(&reg))
    };
    walk::each(body, &mut |stmt| {
        let Stmt::Items(it) = stmt else { return };
        for stmt in &it.body {
            if let Stmt::Assign(reg, value) = *stmt
                && single.contains(&reg)
            {
                recipes.add(m, reg, value, &is_given);
            }
        }
    });
    walk::each_block_mut(body, &mut |block| {
        block.retain(|stmt| !matches!(stmt, Stmt::Assign(reg, _) if recipes.0.contains_key(reg)));
    });
    recipes
}

impl Recipes {
    /// Keeps a register's only assignment, if it is cheap and follows from registers that are given.
    pub fn add(
        &mut self,
        m: &Module,
        reg: RegId,
        value: ExprId,
        is_given: &impl Fn(RegId) -> bool,
    ) {
        if let Some(cost @ ..=MAX_COST) = self.cost(m, value, is_given) {
            self.0.insert(reg, (value, cost));
        }
    }

    fn cost(&self, m: &Module, id: ExprId, is_given: &impl Fn(RegId) -> bool) -> Option<usize> {
        m.ty(id).integer()?;
        let own = match m.exprs[id].kind {
            ExprKind::Reg(reg) if is_given(reg) => return Some(0),
            ExprKind::Reg(reg) => return Some(self.0.get(&reg)?.1 + 1),
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                m.constant(divisor).map(|_| 2)?
            }
            ExprKind::Int(_) | ExprKind::Query(..) | ExprKind::Cast(_) => 0,
            ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Logical(..)
            | ExprKind::Select(..)
            | ExprKind::Saturate(..)
            | ExprKind::Call(Pure::min | Pure::max, _) => 1,
            _ => return None,
        };
        let mut total = Some(own);
        m.exprs[id].kind.each_operand(|operand| {
            total = total.and_then(|total| Some(total + self.cost(m, operand, is_given)?));
        });
        total
    }

    pub fn get(&self, reg: RegId) -> Option<ExprId> {
        self.0.get(&reg).map(|recipe| recipe.0)
    }

    /// The assignments that must come before a block.
    pub fn needed_by(&self, m: &Module, block: &[Stmt]) -> Block {
        let (mut done, mut out) = (FxHashSet::default(), Block::new());
        walk::each(block, &mut |stmt| {
            stmt.reads(|id| self.define(m, id, &mut done, &mut out))
        });
        out
    }

    fn define(&self, m: &Module, id: ExprId, done: &mut FxHashSet<RegId>, out: &mut Block) {
        m.each_node(id, &mut |kind| {
            if let ExprKind::Reg(reg) = *kind
                && let Some(value) = self.get(reg)
                && done.insert(reg)
            {
                self.define(m, value, done, out);
                out.push(Stmt::Assign(reg, value));
            }
        });
    }
}
