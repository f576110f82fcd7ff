//! Gives each unrelated use of a variable a register of its own.
//!
//! Authors count a uniform loop and a varying one with the same `i`, and copies of a helper share
//! their registers. A *web* is a set of assignments that may reach a common read. Each assignment
//! starts its own, and a read joins the nearest one that dominates it with all that may come between.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, ExprId, ExprKind, Module, RegId, Stmt, Ty, walk};

/// Returns the registers that hold the value of one assignment wherever they are read, or never change.
pub(super) fn split(
    m: &mut Module,
    body: &mut Block,
    params: impl Iterator<Item = RegId>,
) -> FxHashSet<RegId> {
    // The value that a parameter comes with then has a web of its own.
    let values = params
        .filter(|&reg| !is_opaque(m.regs[reg].ty))
        .collect::<Vec<_>>();
    body.splice(
        0..0,
        values.into_iter().map(|reg| Stmt::Assign(reg, m.reg(reg))),
    );
    let mut webs = Webs::default();
    webs.block(m, body);

    let mut read = FxHashSet::default();
    for (node, reg) in std::mem::take(&mut webs.reads) {
        let root = webs.root(reg);
        m.exprs[node].kind = ExprKind::Reg(root);
        read.insert(root);
    }
    walk::each_mut(body, &mut |stmt| {
        stmt.assigns_mut(|reg| *reg = webs.root(*reg))
    });
    let single: FxHashSet<RegId> = read.difference(&webs.shared).copied().collect();
    propagate(m, body, &single, &read);
    single
}

/// Images and samplers cannot be assigned or stored.
fn is_opaque(ty: Ty) -> bool {
    matches!(ty, Ty::Image { .. } | Ty::Sampler)
}

/// Drops assignments that nothing reads. Those that copy a leaf, as inlining makes them, go too: the
/// leaf takes the register's place, so that an access through a parameter names its object.
fn propagate(m: &mut Module, body: &mut Block, single: &FxHashSet<RegId>, read: &FxHashSet<RegId>) {
    let mut leaves: FxHashMap<RegId, ExprId> = FxHashMap::default();
    walk::each(body, &mut |stmt| match *stmt {
        Stmt::Assign(reg, value) if single.contains(&reg) && m.exprs[value].depth == 0 => {
            let leaf = match m.exprs[value].kind {
                ExprKind::Reg(from) if !single.contains(&from) => return,
                ExprKind::Reg(from) => leaves.get(&from).copied().unwrap_or(value),
                _ => value,
            };
            leaves.insert(reg, leaf);
        }
        _ => {}
    });
    let is_dead = |reg: &RegId| leaves.contains_key(reg) || !read.contains(reg);
    walk::each_block_mut(body, &mut |block| {
        block.retain(|stmt| !matches!(stmt, Stmt::Assign(reg, _) if is_dead(reg)));
    });
    m.substitute_in(body, |m, id| match m.exprs[id].kind {
        ExprKind::Reg(reg) => leaves.get(&reg).copied(),
        _ => None,
    });
}

/// An assignment that dominates where the walk stands.
struct Definition {
    reg: RegId,
    last_read: usize,
    /// Assignments since, in blocks that have been left, that no read has joined to it yet.
    overriding: Vec<RegId>,
}

#[derive(Default)]
struct Webs {
    /// By original register. The first of each stands for the value that it starts with.
    stacks: FxHashMap<RegId, Vec<Definition>>,
    /// The original register of each assignment so far.
    log: Vec<RegId>,
    /// Where each member of a web points, towards its root.
    parents: FxHashMap<RegId, RegId>,
    /// The members of webs that have more than one assignment.
    shared: FxHashSet<RegId>,
    reads: Vec<(ExprId, RegId)>,
    opaque: FxHashMap<RegId, ExprId>,
    clock: usize,
}

impl Webs {
    fn root(&mut self, member: RegId) -> RegId {
        let (mut root, mut next) = (member, member);
        while let Some(&parent) = self.parents.get(&root) {
            root = parent;
        }
        while next != root {
            next = self.parents.insert(next, root).unwrap_or(root);
        }
        root
    }

    fn top(&mut self, reg: RegId) -> &mut Definition {
        let stack = self
            .stacks
            .entry(reg)
            .or_insert_with(|| vec![Definition::new(reg)]);
        let last = stack.len() - 1;
        &mut stack[last]
    }

    /// Joins all that may reach a read here.
    fn read(&mut self, reg: RegId) -> RegId {
        self.clock += 1;
        let clock = self.clock;
        let top = self.top(reg);
        top.last_read = clock;
        let (dominating, others) = (top.reg, std::mem::take(&mut top.overriding));
        for other in others {
            let (a, b) = (self.root(dominating), self.root(other));
            if a != b {
                // The original register is the oldest, and stays the root.
                self.parents.insert(a.max(b), a.min(b));
                self.shared.extend([a, b]);
            }
        }
        dominating
    }

    fn rename_reads(&mut self, m: &mut Module, stmt: &mut Stmt) {
        stmt.reads_mut(|id| {
            *id = m.substitute(*id, &mut |m, id| match m.exprs[id].kind {
                ExprKind::Reg(reg) if is_opaque(m.ty(id)) => self.opaque.get(&reg).copied(),
                ExprKind::Reg(reg) => {
                    let renamed = self.read(reg);
                    let node = m.reg(renamed);
                    self.reads.push((node, renamed));
                    Some(node)
                }
                _ => None,
            })
        });
    }

    fn block(&mut self, m: &mut Module, block: &mut Block) {
        let mut defined = Vec::new();
        block.retain_mut(|stmt| self.stmt(m, stmt, &mut defined));
        for reg in defined {
            let Some(mut left) = self.stacks.get_mut(&reg).and_then(Vec::pop) else {
                continue;
            };
            left.overriding.push(left.reg);
            let outer = &mut self.top(reg).overriding;
            if outer.len() < left.overriding.len() {
                std::mem::swap(outer, &mut left.overriding);
            }
            outer.append(&mut left.overriding);
        }
    }

    /// Says whether the statement stays.
    fn stmt(&mut self, m: &mut Module, stmt: &mut Stmt, defined: &mut Vec<RegId>) -> bool {
        let (start, clock) = (self.log.len(), self.clock);
        let tests_last = matches!(stmt, Stmt::Loop(it) if !it.test_first);
        if !tests_last {
            self.rename_reads(m, stmt);
        }
        stmt.blocks_mut()
            .into_iter()
            .for_each(|inner| self.block(m, inner));
        if tests_last {
            self.rename_reads(m, stmt);
        }
        match stmt {
            Stmt::Assign(reg, value) if is_opaque(m.regs[*reg].ty) => {
                self.opaque.insert(*reg, *value);
                return false;
            }
            Stmt::AssignLanes(reg, ..) => {
                *reg = self.read(*reg);
                self.shared.insert(*reg);
            }
            // What one round assigns, the next may read.
            Stmt::Loop(_) => {
                for position in start..self.log.len() {
                    if self.top(self.log[position]).last_read > clock {
                        self.read(self.log[position]);
                    }
                }
            }
            _ => stmt.assigns_mut(|reg| {
                let original = std::mem::replace(reg, m.regs.push(m.regs[*reg].clone()));
                self.top(original);
                self.stacks
                    .entry(original)
                    .or_default()
                    .push(Definition::new(*reg));
                self.log.push(original);
                defined.push(original);
            }),
        }
        true
    }
}

impl Definition {
    fn new(reg: RegId) -> Self {
        Self {
            reg,
            last_read: 0,
            overriding: Vec::new(),
        }
    }
}
