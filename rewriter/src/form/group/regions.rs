//! Gathers the statements of work-items into regions, as long as they can be.
//!
//! A region ends at a barrier. Work-items may also be held up between any two statements, so it also
//! ends before a uniform statement that cannot be moved ahead of it.

use rustc_hash::FxHashSet;

use super::ids::Ids;
use super::narrow::{Narrower, Tests};
use super::recompute::Recipes;
use crate::ir::walk::{self, Jumps};
use crate::ir::{Block, Counter, ExprKind, If, Items, Module, RegId, Space, Stmt};

pub(super) struct Builder<'a> {
    pub m: &'a mut Module,
    pub ids: &'a Ids,
    pub single: &'a FxHashSet<RegId>,
    pub varying: &'a mut FxHashSet<RegId>,
    pub recipes: &'a Recipes,
}

/// The shared memory that some statements may write.
#[derive(Clone, Copy, Default)]
pub(super) struct Writes {
    global: bool,
    local: bool,
}

impl Writes {
    pub fn add(&mut self, block: &[Stmt]) {
        walk::each(block, &mut |stmt| match stmt {
            Stmt::Access(access) if access.operation.writes() => {
                self.global |= access.operation.space == Space::Global;
                self.local |= access.operation.space == Space::Local;
            }
            Stmt::Call(_) | Stmt::Fence(..) | Stmt::ClearLocal(_) => {
                (self.global, self.local) = (true, true)
            }
            _ => {}
        });
    }

    pub fn touch(self, space: Space) -> bool {
        match space {
            Space::Global => self.global,
            Space::Local => self.local,
            // Hosts keep it unchanged.
            Space::Constant => false,
            Space::Private => true,
        }
    }
}

/// A region that may still grow.
#[derive(Default)]
struct Open {
    body: Block,
    reads: FxHashSet<RegId>,
    writes: Writes,
}

impl Open {
    fn push(&mut self, m: &Module, stmt: Stmt) {
        m.each_node_in(stmt.alone(), &mut |kind| {
            if let ExprKind::Reg(reg) = *kind {
                self.reads.insert(reg);
            }
        });
        self.writes.add(stmt.alone());
        self.body.push(stmt);
    }

    /// Whether a uniform statement that follows the region can come before it instead.
    fn commutes_with(&self, stmt: &Stmt) -> bool {
        let conflicts = |stmt: &Stmt| {
            let mut overwrites = false;
            stmt.assigns(|reg| overwrites |= self.reads.contains(&reg));
            overwrites
                || match stmt {
                    Stmt::Access(access) => self.writes.touch(access.operation.space),
                    Stmt::Items(_) | Stmt::Barrier { .. } | Stmt::ClearLocal(_) => true,
                    _ => false,
                }
        };
        !Jumps::of(stmt.alone()).any() && !walk::any(stmt.alone(), &conflicts)
    }
}

impl Builder<'_> {
    pub fn block(&mut self, block: Block) -> Block {
        let (mut out, mut open) = (Block::new(), Open::default());
        for stmt in block {
            match stmt {
                Stmt::Items(it) => {
                    for stmt in it.body {
                        match stmt {
                            Stmt::If(it) if let Some(tests) = self.tests_of(&it) => {
                                self.close(&mut open, &mut out);
                                let mut counters = self.ids.loops();
                                tests.apply(self.m, &mut counters, &mut out);
                                let body = match tests.rest {
                                    Some(rest) => vec![Stmt::when(rest, it.then)],
                                    None => it.then,
                                };
                                self.region(body, counters, &mut out);
                            }
                            _ => open.push(self.m, stmt),
                        }
                    }
                }
                Stmt::Barrier { .. } => self.close(&mut open, &mut out),
                mut stmt => {
                    if !open.body.is_empty() && !open.commutes_with(&stmt) {
                        self.close(&mut open, &mut out);
                    }
                    for inner in stmt.blocks_mut() {
                        *inner = self.block(std::mem::take(inner));
                    }
                    out.push(stmt);
                }
            }
        }
        self.close(&mut open, &mut out);
        out
    }

    /// The tests of ids in a branch that is worth a region of its own.
    fn tests_of(&mut self, it: &If) -> Option<Tests> {
        let narrower = Narrower {
            ids: self.ids,
            recipes: self.recipes,
            is_uniform: &|reg| !self.varying.contains(&reg),
        };
        let tests = narrower.split(self.m, it.condition, true)?;
        (it.otherwise.is_empty() && tests.bound_from_above()).then_some(tests)
    }

    fn close(&mut self, open: &mut Open, out: &mut Block) {
        let body = std::mem::take(open).body;
        if !body.is_empty() {
            let counters = self.ids.loops();
            self.region(body, counters, out);
        }
    }

    fn region(&mut self, mut rest: Block, counters: Vec<Counter>, out: &mut Block) {
        self.hoist(&mut rest, &mut Writes::default(), out);
        let mut body = self.recipes.needed_by(self.m, &rest);
        body.append(&mut rest);
        out.push(Stmt::Items(Box::new(Items {
            counters,
            body,
            stays_scalar: false,
        })));
    }

    pub fn is_uniform(&self, id: crate::ir::ExprId) -> bool {
        !self.m.mentions(id, &|reg| self.varying.contains(&reg))
    }
}
