//! The last look at a form, which takes only proofs and the rows of group loops on trust.
//!
//! Every access must be under a guard that bounds its own index, or be inside by constants, or be
//! tied to a proof. The same goes for arithmetic that could be undefined, and for loops.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::{Driver, Workaround};
use crate::ir::{
    Access, BinaryOp, CheckId, CheckKind, ExprId, ExprKind, Guard, Hazard, Module, Pure, RegId,
    Span, Stmt, Support, Ty, walk,
};
use crate::refusal::{Refusal, Result};

/// A module that may be printed.
pub(crate) struct Verified(Module);

impl Verified {
    pub fn module(&self) -> &Module {
        &self.0
    }
}

pub(super) fn verify(module: Module, driver: Driver) -> Result<Verified> {
    for &id in &module.order {
        let body = &module.functions[id].body;
        let (mut changing, early) = (FxHashSet::default(), module.prologue(body));
        walk::each(&body[early..], &mut |stmt| {
            stmt.assigns(|reg| changing.extend([reg]))
        });
        let changes = |reg| changing.contains(&reg);
        let fixed = body[..early].iter().filter_map(|stmt| match *stmt {
            Stmt::Assign(reg, value) if !changes(reg) && !module.mentions(value, &changes) => {
                Some((reg, value))
            }
            _ => None,
        });
        let verifier = Verifier {
            m: &module,
            fixed: fixed.collect(),
            allows_barriers: !driver.needs(Workaround::GroupLoops),
        };
        let mut fault = None;
        walk::each(body, &mut |stmt| {
            fault = fault.or_else(|| verifier.fault(stmt))
        });
        if let Some(fault) = fault {
            let name = &module.functions[id].name;
            let reason = format!("the rewriter left {fault} in `{name}`; please report this");
            return Err(Refusal::unguardable(Span::default(), reason));
        }
    }
    Ok(Verified(module))
}

struct Verifier<'a> {
    m: &'a Module,
    /// The values of the registers that are set once, from others that then stay as they are.
    fixed: FxHashMap<RegId, ExprId>,
    allows_barriers: bool,
}

impl Verifier<'_> {
    fn fault(&self, stmt: &Stmt) -> Option<&'static str> {
        let mut is_defined = true;
        stmt.reads(|id| is_defined &= self.is_defined(id));
        match stmt {
            _ if !is_defined => Some("an operation that may be undefined"),
            Stmt::Unguarded(_) => Some("an access without a guard"),
            Stmt::Access(access) if !self.is_inside(access) => Some("an access without a bound"),
            Stmt::Access(access) if !self.is_aligned(access) => Some("a misaligned access"),
            Stmt::Image(op) => {
                let count = |kind| self.count(&op.guards, &op.proofs, kind);
                let axes = op.kind.tested_axes(op.shape);
                (count(CheckKind::ChannelType) != 1 || count(CheckKind::Pixel) != axes)
                    .then_some("an image without its guards")
            }
            Stmt::Declare(_) => Some("a variable that is not zeroed"),
            Stmt::Loop(it) => {
                let ends = it.ends.is_some_and(|check| self.m.is_needless(check));
                (!ends && !matches!(it.body.first(), Some(Stmt::Progress)))
                    .then_some("a loop that may be assumed to end")
            }
            Stmt::Barrier { .. } | Stmt::Vote(..) if !self.allows_barriers => Some("a barrier"),
            _ => None,
        }
    }

    fn is_defined(&self, id: ExprId) -> bool {
        let expr = &self.m.exprs[id];
        let is_proven = expr.defence.is_some_and(|check| self.m.is_needless(check));
        match expr.kind {
            ExprKind::Relate { .. } => false,
            ExprKind::Call(function, _) if function.hazard() == Hazard::Precondition => false,
            _ if self.m.hazard(id).is_some() && !is_proven => false,
            ref kind => !kind.any_operand(|operand| !self.is_defined(operand)),
        }
    }

    /// How many checks of a kind are tested or proven.
    fn count(&self, guards: &[Guard], proofs: &[CheckId], kind: CheckKind) -> usize {
        let proven = proofs
            .iter()
            .copied()
            .filter(|&check| self.m.is_needless(check));
        let checks = guards.iter().map(|guard| guard.check).chain(proven);
        checks
            .filter(|&check| self.m.checks[check].kind == kind)
            .count()
    }

    fn is_aligned(&self, access: &Access) -> bool {
        let step = match self.m.constant(access.index) {
            Some(index) => (index as u64).wrapping_mul(access.stride),
            None => access.stride,
        };
        (step | access.displacement).is_multiple_of(access.operation.align)
            || self.count(&access.guards, &access.proofs, CheckKind::Alignment) > 0
    }

    fn is_inside(&self, access: &Access) -> bool {
        let m = self.m;
        let bounds = |condition: ExprId, index| match m.exprs[condition].kind {
            ExprKind::Binary(BinaryOp::Lt, tested, limit) => {
                self.is_within_count(limit, access) && self.stands_for(index, tested, limit)
            }
            _ => false,
        };
        if let ExprKind::Select(condition, index, otherwise) = m.exprs[access.index].kind {
            return bounds(condition, index)
                && m.constant(otherwise) == Some(0)
                && self.count(&[], &access.proofs, CheckKind::FirstPosition) > 0;
        }
        m.constant(access.index)
            .is_some_and(|index| self.fits(index + 1, access))
            || (access.guards.iter()).any(|guard| bounds(guard.condition, access.index))
            || self.count(&[], &access.proofs, CheckKind::Bounds) > 0
    }

    /// Whether this many positions are inside an object of constant size.
    fn fits(&self, count: i128, access: &Access) -> bool {
        let reach = i128::from(access.displacement + access.operation.width);
        let end = (count - 1).saturating_mul(access.stride.into()) + reach;
        count == 0 || self.m.constant(access.size).is_some_and(|size| end <= size)
    }

    /// Whether `tested` equals the index whenever it is below `limit`.
    fn stands_for(&self, index: ExprId, tested: ExprId, limit: ExprId) -> bool {
        let m = self.m;
        let Some(narrow) = m.narrow(index).filter(|_| tested != index) else {
            return tested == index;
        };
        m.ty(tested) == Ty::UINT
            && (tested == narrow || m.exprs[tested].kind == ExprKind::Cast(narrow))
            && (!m.ty(narrow).is_signed()
                || self.is_at_most(limit, &|id| m.constant(id).is_some_and(|it| it <= 1 << 31)))
    }

    /// Whether every index below `limit` is inside.
    fn is_within_count(&self, limit: ExprId, access: &Access) -> bool {
        let m = self.m;
        let reach = access.displacement + access.operation.width;
        let is = |id, value: u64| m.constant(id) == Some(value.into());
        let is_size = |id| m.same_leaf(id, access.size);
        self.is_at_most(limit, &|id| match m.exprs[id].kind {
            ExprKind::Int(count) => self.fits(count.into(), access),
            ExprKind::Binary(BinaryOp::Div, size, stride) => {
                is_size(size) && is(stride, access.stride) && reach <= access.stride
            }
            ExprKind::Support(Support::Count, ref args) => {
                is_size(args[0]) && is(args[1], access.stride) && is(args[2], reach)
            }
            _ => is_size(id) && access.stride == 1 && reach == 1,
        })
    }

    /// Whether an unsigned value is at most one for which `test` holds.
    fn is_at_most(&self, id: ExprId, test: &impl Fn(ExprId) -> bool) -> bool {
        let m = self.m;
        matches!(m.ty(id), Ty::UINT | Ty::ULONG)
            && (test(id)
                || match m.exprs[id].kind {
                    ExprKind::Reg(reg) => self
                        .fixed
                        .get(&reg)
                        .is_some_and(|&value| self.is_at_most(value, test)),
                    ExprKind::Cast(operand) => self.is_at_most(operand, test),
                    ExprKind::Call(Pure::min, ref args) => {
                        args.iter().any(|&arg| self.is_at_most(arg, test))
                    }
                    _ => false,
                })
    }
}

#[cfg(test)]
mod tests;
