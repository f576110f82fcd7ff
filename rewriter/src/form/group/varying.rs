//! Separates what each work-item must do from what can be done once for the group.
//!
//! A statement is wrapped in [`Stmt::Items`] if it reads or assigns a varying register or has an
//! effect, and all that it assigns then varies. This goes on until nothing changes. What is left
//! unwrapped is uniform by construction, loads included: it is done once, so all see one value.

use rustc_hash::FxHashSet;

use super::ids::Ids;
use super::inline::without_returns;
use super::interchange::Strides;
use crate::barriers::mask;
use crate::ir::walk::{self, Jumps};
use crate::ir::{BinaryOp, Block, Items, Module, RegId, Space, Stmt, Ty};

/// After this many rounds, or fewer in a kernel of more than `WORK / ROUNDS` statements, everything is
/// taken to vary.
const ROUNDS: usize = 32;
const WORK: usize = 1 << 20;
/// A uniform loop that is nested deeper goes around the work-items without more thought.
const MAX_WEIGHED_DEPTH: usize = 4;

/// Returns the varying registers. Afterwards no [`Stmt::Items`] has a barrier, a jump out, or another.
pub(super) fn separate(
    m: &mut Module,
    body: &mut Block,
    ids: &Ids,
    single: &FxHashSet<RegId>,
) -> FxHashSet<RegId> {
    let mut state = Separation {
        m,
        varying: ids.counters().collect(),
        strides: Strides::new(body, ids, single),
    };
    let rounds = (WORK / (walk::count(body) + 1)).clamp(4, ROUNDS);
    // Some statements may have been wrapped already.
    walk::each(body, &mut |stmt| {
        if let Stmt::Items(it) = stmt {
            walk::each(&it.body, &mut |stmt| {
                stmt.assigns(|reg| state.varying.extend([reg]))
            });
        }
    });
    for round in 1.. {
        let before = state.varying.len();
        if round == rounds {
            state.wrap_from(body, 0);
        } else if let Some(position) = body.iter_mut().position(|stmt| state.stmt(stmt, 0)) {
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
                true => {
                    let mut masked = mask::block(m, it.body);
                    // Its reports name work-items.
                    ids.substitute(m, &mut masked);
                    masked
                }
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
    strides: Strides,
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
    fn stmt(&mut self, stmt: &mut Stmt, loops: usize) -> bool {
        if !matches!(stmt, Stmt::Items(_)) {
            let mut is_uniform = self.could_run_once(stmt);
            let inside = loops + usize::from(matches!(stmt, Stmt::Loop(_)));
            for inner in stmt.blocks_mut().into_iter().flatten() {
                is_uniform = is_uniform && !self.stmt(inner, inside);
            }
            let is_better_inside = || self.strides.is_better_inside(self.m, stmt, &self.varying);
            if is_uniform && (loops >= MAX_WEIGHED_DEPTH || !is_better_inside()) {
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
}
