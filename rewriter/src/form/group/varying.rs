//! Separates what each work-item must do from what can be done once for the group.
//!
//! A statement is wrapped in [`Stmt::Items`] if it reads or assigns a varying register or has an
//! effect, and all that it assigns then varies. This goes on until nothing changes. What is left
//! unwrapped is uniform by construction, loads included: it is done once, so all see one value.

use rustc_hash::FxHashSet;

use super::ids::Ids;
use super::inline::without_returns;
use crate::barriers::mask;
use crate::ir::walk::{self, Jumps};
use crate::ir::{
    BinaryOp, Block, ExprKind, Items, Loop, Module, OperationKind, RegId, Space, Stmt, Ty,
};

/// After this many rounds, everything is taken to vary.
const ROUNDS: usize = 32;
/// Compilers unroll a loop of up to this many rounds.
const SHORT_LOOP: i128 = 32;

/// Returns the varying registers. Afterwards no [`Stmt::Items`] has a barrier, a jump out, or another.
pub(super) fn separate(m: &mut Module, body: &mut Block, ids: &Ids) -> FxHashSet<RegId> {
    let mut state = Separation {
        m,
        varying: ids.counters().collect(),
    };
    for round in 1.. {
        let before = state.varying.len();
        if round == ROUNDS {
            state.wrap_from(body, 0);
        } else if let Some(position) = body.iter_mut().position(|stmt| state.stmt(stmt)) {
            // Some work-items may have returned.
            state.wrap_from(body, position);
        }
        if state.varying.len() == before {
            break;
        }
    }
    let mut varying = state.varying;
    walk::replace_each(body, &mut |stmt, block| match stmt {
        Stmt::Items(it) => {
            let body = match m.has_barrier(&it.body) {
                true => mask::block(m, it.body),
                false => without_returns(m, it.body),
            };
            block.append(&mut wrap_masked(m, body, &mut varying));
        }
        other => block.push(other),
    });
    varying
}

pub(super) fn items(body: Block) -> Stmt {
    Stmt::Items(Box::new(Items {
        body,
        ..Items::default()
    }))
}

/// In masked code, only the barriers and the loops that vote are for the group as a whole.
fn wrap_masked(m: &mut Module, block: Block, varying: &mut FxHashSet<RegId>) -> Block {
    let mut out = Block::new();
    for stmt in block {
        match stmt {
            Stmt::Barrier { .. } => out.push(stmt),
            Stmt::Vote(any, condition) => {
                let so_far = m.reg(any);
                let count = Stmt::Assign(any, m.binary(BinaryOp::Or, so_far, condition));
                let reset = Stmt::Assign(any, m.int(Ty::INT, 0));
                out.extend([reset, items(vec![count]), Stmt::barrier()]);
            }
            Stmt::Loop(mut it) if m.has_barrier(&it.body) => {
                it.body = wrap_masked(m, std::mem::take(&mut it.body), varying);
                out.push(Stmt::Loop(it));
            }
            _ => {
                walk::each(stmt.alone(), &mut |stmt| {
                    stmt.assigns(|reg| varying.extend([reg]))
                });
                out.push(items(vec![stmt]));
            }
        }
    }
    out
}

struct Separation<'a> {
    m: &'a Module,
    varying: FxHashSet<RegId>,
}

impl Separation<'_> {
    fn wrap_from(&mut self, block: &mut Block, position: usize) {
        let rest = block.split_off(position);
        block.push(self.wrap(rest));
    }

    fn wrap(&mut self, mut body: Block) -> Stmt {
        walk::replace_each(&mut body, &mut |stmt, block| match stmt {
            Stmt::Items(mut inner) => block.append(&mut inner.body),
            _ => {
                stmt.assigns(|reg| self.varying.extend([reg]));
                block.push(stmt);
            }
        });
        items(body)
    }

    /// Wraps the statement if it must be. Says whether only some work-items may jump out of it.
    fn stmt(&mut self, stmt: &mut Stmt) -> bool {
        if !matches!(stmt, Stmt::Items(_)) {
            let mut is_uniform = self.could_run_once(stmt);
            for inner in stmt.blocks_mut().into_iter().flatten() {
                is_uniform = is_uniform && !self.stmt(inner);
            }
            if is_uniform && !self.is_better_inside(stmt) {
                return false;
            }
            *stmt = self.wrap(vec![std::mem::replace(stmt, Stmt::Break)]);
        }
        Jumps::of(stmt.alone()).any()
    }

    /// Whether the statement itself, without the blocks in it, is the same for all work-items.
    fn could_run_once(&self, stmt: &Stmt) -> bool {
        let m = self.m;
        let mut is_uniform = match stmt {
            Stmt::Access(access) => {
                let operation = &access.operation;
                !operation.writes() && !operation.volatile && operation.space != Space::Private
            }
            Stmt::Assign(..)
            | Stmt::AssignLanes(..)
            | Stmt::TwoResults { .. }
            | Stmt::ClearLocal(_)
            | Stmt::If(_)
            | Stmt::Loop(_)
            | Stmt::Switch(_)
            | Stmt::Break
            | Stmt::Continue
            | Stmt::Return
            | Stmt::Barrier { .. }
            | Stmt::BudgetSpent(_) => true,
            _ => false,
        };
        // Each work-item has its own private objects.
        let varies =
            |reg| self.varying.contains(&reg) || m.regs[reg].ty == Ty::Base(Space::Private);
        stmt.reads(|id| is_uniform &= !m.mentions(id, &varies));
        stmt.assigns(|reg| is_uniform &= !varies(reg));
        is_uniform
    }

    /// Whether a uniform loop is faster inside the loop over work-items than around it. Around it,
    /// what it carries goes through memory, which pays only if the work-items can then be vectorised.
    fn is_better_inside(&self, stmt: &Stmt) -> bool {
        let (m, alone) = (self.m, stmt.alone());
        let Stmt::Loop(it) = stmt else { return false };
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
            }
            Stmt::Assign(reg, _) => m.regs[*reg].ty.lanes() > 1,
            Stmt::Call(_) | Stmt::Image(_) | Stmt::TwoResults { .. } | Stmt::AssignLanes(..) => {
                true
            }
            _ => false,
        };
        is_short(m, it) || walk::any(alone, &hinders)
    }
}

/// Whether a loop looks as if it counts to a small constant.
fn is_short(m: &Module, it: &Loop) -> bool {
    match it.condition.map(|condition| &m.exprs[condition].kind) {
        Some(&ExprKind::Binary(BinaryOp::Lt | BinaryOp::Le, _, end)) => {
            m.constant(end).is_some_and(|end| end <= SHORT_LOOP)
        }
        _ => false,
    }
}
