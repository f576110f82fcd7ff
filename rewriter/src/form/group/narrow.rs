//! Turns `if (id < count)` and its like into bounds on the loops over work-items.
//!
//! A reduction then costs what its additions do, and the loops have no test to keep them from being
//! vectorised. Proofs rest on such a test, so it goes only where the bounds let through exactly the
//! work-items that it would: where it compares `start + counter`, which cannot wrap, with a uniform limit.

use super::ids::{Ids, exact};
use super::recompute::Recipes;
use crate::ir::{
    BinaryOp, Block, Counter, ExprId, ExprKind, LogicalOp, Module, Pure, RegId, Ty, UnaryOp,
};

pub(super) struct Narrower<'a> {
    pub ids: &'a Ids,
    pub recipes: &'a Recipes,
    pub is_uniform: &'a dyn Fn(RegId) -> bool,
}

/// A condition, as tests of ids and the rest.
#[derive(Default)]
pub(super) struct Tests {
    ids: Vec<Test>,
    pub rest: Option<ExprId>,
}

/// `start + counter op limit`.
struct Test {
    counter: RegId,
    start: ExprId,
    op: BinaryOp,
    limit: ExprId,
}

impl Narrower<'_> {
    /// What must hold for `condition` to have the truth value `wanted`; `None` if it tests no id.
    pub fn split(&self, m: &mut Module, condition: ExprId, wanted: bool) -> Option<Tests> {
        let mut tests = Tests::default();
        self.collect(m, condition, wanted, &mut tests);
        (!tests.ids.is_empty()).then_some(tests)
    }

    fn collect(&self, m: &mut Module, id: ExprId, wanted: bool, tests: &mut Tests) {
        let test = match m.exprs[id].kind {
            ExprKind::Logical(op, left, right) if (op == LogicalOp::And) == wanted => {
                self.collect(m, left, wanted, tests);
                return self.collect(m, right, wanted, tests);
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                return self.collect(m, operand, !wanted, tests);
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let op = if wanted { op } else { op.negated() };
                self.test(m, left, op, right)
                    .or_else(|| self.test(m, right, op.mirrored(), left))
            }
            _ if wanted => None,
            _ => {
                let zero = m.zero(m.ty(id));
                self.test(m, id, BinaryOp::Eq, zero)
            }
        };
        if let Some(test) = test {
            return tests.ids.push(test);
        }
        let own = if wanted { id } else { m.not(id) };
        tests.rest = Some(match tests.rest {
            Some(earlier) => m.logical(LogicalOp::And, earlier, own),
            None => own,
        });
    }

    fn test(&self, m: &mut Module, tested: ExprId, op: BinaryOp, limit: ExprId) -> Option<Test> {
        if op == BinaryOp::Ne || self.varies(m, limit) {
            return None;
        }
        self.ids.ceiling(m, tested)?;
        let (counter, start) = self.position(m, tested)?;
        Some(Test {
            counter,
            start,
            op,
            limit,
        })
    }

    fn varies(&self, m: &Module, id: ExprId) -> bool {
        m.mentions(id, &|reg| !(self.is_uniform)(reg))
    }

    /// The counter and the uniform `int` whose sum an expression is, given that it has a ceiling.
    fn position(&self, m: &mut Module, id: ExprId) -> Option<(RegId, ExprId)> {
        match m.exprs[id].kind {
            ExprKind::Cast(operand) => self.position(m, operand),
            ExprKind::Reg(reg) if self.ids.counters().any(|counter| counter == reg) => {
                Some((reg, m.int(Ty::INT, 0)))
            }
            ExprKind::Reg(reg) => self.position(m, self.recipes.get(reg)?),
            ExprKind::Binary(BinaryOp::Add, a, b) => {
                let (moving, still) = if self.varies(m, a) { (a, b) } else { (b, a) };
                if self.varies(m, still) {
                    return None;
                }
                let (counter, start) = self.position(m, moving)?;
                let still = m.without_proofs(still);
                let still = m.cast(Ty::INT, still);
                Some((counter, exact(m, BinaryOp::Add, start, still)))
            }
            _ => None,
        }
    }
}

impl Tests {
    /// Whether they may leave out most of a group, or its ragged end.
    pub fn bound_from_above(&self) -> bool {
        let is_upper = |test: &Test| !matches!(test.op, BinaryOp::Gt | BinaryOp::Ge);
        self.ids.iter().any(is_upper)
    }

    /// Shortens the loops to the work-items that pass. `bounds` gets what that needs.
    pub fn apply(&self, m: &mut Module, counters: &mut [Counter], bounds: &mut Block) {
        for counter in counters {
            for test in self.ids.iter().filter(|test| test.counter == counter.reg) {
                let (from, until) = match test.op {
                    BinaryOp::Lt => (None, Some(0)),
                    BinaryOp::Le => (None, Some(1)),
                    BinaryOp::Gt => (Some(1), None),
                    BinaryOp::Ge => (Some(0), None),
                    _ => (Some(0), Some(1)),
                };
                let limit = test.limit_on_counter(m, counter.range[1]);
                let limit = m.share(bounds, limit);
                for (end, extra, tighter) in [(0, from, Pure::max), (1, until, Pure::min)] {
                    let Some(extra) = extra else { continue };
                    let extra = m.int(Ty::INT, extra);
                    let mut bound = exact(m, BinaryOp::Add, limit, extra);
                    if test.op != BinaryOp::Lt {
                        bound = extreme(m, tighter, bound, counter.range[end]);
                    }
                    counter.range[end] = m.share(bounds, bound);
                }
            }
        }
    }
}

impl Test {
    /// An `int` from -1 to `end` that compares with every counter below `end` as `limit - start` does.
    fn limit_on_counter(&self, m: &mut Module, end: ExprId) -> ExprId {
        // Ids are from 0 to below 2^31, so a limit further out acts as -1 or as 2^31 does.
        let mut limit = m.without_proofs(self.limit);
        if m.ty(limit).size() == 8 {
            limit = clamp(m, limit, 1 << 31);
        }
        if m.ty(limit) != Ty::INT || m.constant(self.start) != Some(0) {
            let [wide, start] = [limit, self.start].map(|id| m.cast(Ty::LONG, id));
            limit = exact(m, BinaryOp::Sub, wide, start);
        }
        let limit = clamp(m, limit, i32::MAX.into());
        let limit = m.cast(Ty::INT, limit);
        extreme(m, Pure::min, limit, end)
    }
}

/// The nearest value from -1 to `most`.
fn clamp(m: &mut Module, mut value: ExprId, most: i128) -> ExprId {
    let ty = m.ty(value);
    if ty.is_signed() {
        let least = m.int(ty, -1);
        value = extreme(m, Pure::max, value, least);
    }
    if ty.size() == 8 {
        let most = m.int(ty, most);
        value = extreme(m, Pure::min, value, most);
    }
    value
}

fn extreme(m: &mut Module, function: Pure, a: ExprId, b: ExprId) -> ExprId {
    match (m.constant(a), m.constant(b)) {
        (Some(x), Some(y)) if (x < y) == (function == Pure::min) => a,
        (Some(_), Some(_)) => b,
        _ => m.call(m.ty(a), function, &[a, b]),
    }
}
