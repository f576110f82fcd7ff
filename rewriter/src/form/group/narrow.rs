//! Runs `if (local_id < count) ...` and its like only for the work-items that can pass the test.
//!
//! A reduction then costs what its additions do. The test stays, so no proof rests on these bounds.

use super::ids::exact;
use super::regions::Builder;
use crate::ir::{
    BinaryOp, Block, Counter, ExprId, ExprKind, LogicalOp, Module, Pure, RegId, Stmt, Ty, UnaryOp,
};

impl Builder<'_> {
    /// The loops for a statement, if they are shorter than the group's. `bounds` gets what they need.
    pub(super) fn narrow(&mut self, stmt: &Stmt, bounds: &mut Block) -> Option<Vec<Counter>> {
        let Stmt::If(it) = stmt else { return None };
        let mut tests = Vec::new();
        if it.otherwise.is_empty() {
            self.collect_tests(it.condition, &mut tests);
        }
        // A test that most work-items pass is not worth a region of its own.
        if !tests
            .iter()
            .any(|test| matches!(test.1, BinaryOp::Lt | BinaryOp::Le | BinaryOp::Eq))
        {
            return None;
        }
        let m = &mut *self.m;
        let mut counters = self.ids.loops(m);
        for counter in &mut counters {
            let size = counter.range[1];
            for &(_, op, limit) in tests.iter().filter(|test| test.0 == counter.reg) {
                let limit = m.without_proofs(limit);
                let (from, until) = match op {
                    BinaryOp::Lt => (None, Some(0)),
                    BinaryOp::Le => (None, Some(1)),
                    BinaryOp::Gt => (Some(1), None),
                    BinaryOp::Ge => (Some(0), None),
                    _ => (Some(0), Some(1)),
                };
                let limit = clamp(m, limit, size);
                let limit = m.share(bounds, limit);
                for (end, extra, tighter) in [(0, from, Pure::max), (1, until, Pure::min)] {
                    let Some(extra) = extra else { continue };
                    let extra = m.int(Ty::INT, extra);
                    let bound = exact(m, BinaryOp::Add, limit, extra);
                    let bound = extreme(m, tighter, bound, counter.range[end]);
                    counter.range[end] = m.share(bounds, bound);
                }
            }
        }
        Some(counters)
    }

    /// Adds each `counter op limit`, with a uniform limit, that must hold if `condition` does.
    fn collect_tests(&mut self, condition: ExprId, tests: &mut Vec<(RegId, BinaryOp, ExprId)>) {
        use BinaryOp::{Eq, Ge, Gt, Le, Lt};
        let (op, left, right) = match self.m.exprs[condition].kind {
            ExprKind::Logical(LogicalOp::And, left, right) => {
                self.collect_tests(left, tests);
                return self.collect_tests(right, tests);
            }
            ExprKind::Unary(UnaryOp::Not, operand) => (Eq, operand, self.m.int(Ty::INT, 0)),
            ExprKind::Binary(op @ (Eq | Lt | Le | Gt | Ge), left, right) => (op, left, right),
            _ => return,
        };
        let mirrored = match op {
            Lt => Gt,
            Le => Ge,
            Gt => Lt,
            Ge => Le,
            other => other,
        };
        for (op, tested, limit) in [(op, left, right), (mirrored, right, left)] {
            if let Some(counter) = self.as_counter(tested).filter(|_| self.is_uniform(limit)) {
                tests.push((counter, op, limit));
            }
        }
    }

    /// The counter whose value an expression has.
    fn as_counter(&self, id: ExprId) -> Option<RegId> {
        self.m
            .ty(id)
            .integer()
            .filter(|scalar| scalar.size() >= 4)?;
        match self.m.exprs[id].kind {
            ExprKind::Cast(operand) => self.as_counter(operand),
            ExprKind::Reg(reg) if self.ids.counters().any(|counter| counter == reg) => Some(reg),
            ExprKind::Reg(reg) => self.as_counter(self.recipes.get(reg)?),
            _ => None,
        }
    }
}

/// An `int` from -1 to `size` that compares with every counter as `limit` does.
fn clamp(m: &mut Module, mut limit: ExprId, size: ExprId) -> ExprId {
    let ty = m.ty(limit);
    if ty.is_signed() {
        let least = m.int(ty, -1);
        limit = extreme(m, Pure::max, limit, least);
    }
    let most = m.cast(ty, size);
    limit = extreme(m, Pure::min, limit, most);
    m.cast(Ty::INT, limit)
}

fn extreme(m: &mut Module, function: Pure, a: ExprId, b: ExprId) -> ExprId {
    match (m.constant(a), m.constant(b)) {
        (Some(x), Some(y)) if (x < y) == (function == Pure::min) => a,
        (Some(_), Some(_)) => b,
        _ => m.call(m.ty(a), function, &[a, b]),
    }
}
