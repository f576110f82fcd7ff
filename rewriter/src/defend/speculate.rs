//! Trades several guards on loaded indices for one test at run time.
//!
//! A piece of code is copied under a condition that makes its guards needless, with the original as
//! the `else`. Nothing is removed here: the copy has checks of its own, which the analysis proves
//! from the condition or does not. A form keeps the copy only where that gained something.

use rustc_hash::FxHashSet;

use crate::ir::walk::{self, Jumps};
use crate::ir::{
    Access, BinaryOp, Block, CheckId, ExprId, ExprKind, If, LogicalOp, Loop, Module, RegId, Stmt,
    Ty,
};

/// Larger pieces are not copied.
const MAX_STATEMENTS: usize = 40;

pub(super) fn run(module: &mut Module) {
    module.change_bodies(|module, id, body| {
        let mut loaded = FxHashSet::default();
        walk::each(body, &mut |stmt| {
            let mut is_loaded = matches!(stmt, Stmt::Access(_));
            if let Stmt::Assign(reg, value) = *stmt {
                is_loaded = module.regs[reg].ty.integer().is_some()
                    && module.mentions(value, &|reg| loaded.contains(&reg));
            }
            if is_loaded {
                stmt.assigns(|reg| loaded.extend([reg]));
            }
        });
        // A jump under a new branch would look as if it could part a work-group.
        let may_jump = !module.functions[id].syncs;
        Speculator {
            module,
            loaded,
            may_jump,
        }
        .block(body);
    });
}

struct Speculator<'a> {
    module: &'a mut Module,
    /// Registers whose value comes from memory, which no launch can bound.
    loaded: FxHashSet<RegId>,
    may_jump: bool,
}

/// The number of statements, if they can be copied.
fn size(block: &[Stmt]) -> Option<usize> {
    block.iter().try_fold(0, |total, stmt| match stmt {
        Stmt::Loop(_) | Stmt::Call(_) | Stmt::Barrier { .. } => None,
        Stmt::If(it) if !it.speculated.is_empty() => None,
        _ => stmt
            .blocks()
            .into_iter()
            .try_fold(total + 1, |total, inner| Some(total + size(inner)?))
            .filter(|&total| total <= MAX_STATEMENTS),
    })
}

fn assigned(block: &[Stmt]) -> Vec<RegId> {
    let mut regs = Vec::new();
    walk::each(block, &mut |stmt| stmt.assigns(|reg| regs.push(reg)));
    regs
}

fn guarded(block: &[Stmt]) -> Vec<&Access> {
    let mut accesses = Vec::new();
    walk::each(block, &mut |stmt| {
        if let Stmt::Access(access) = stmt {
            accesses.extend(access.inside.map(|_| &**access));
        }
    });
    accesses
}

impl Speculator<'_> {
    fn is_loaded(&self, id: ExprId) -> bool {
        self.module.mentions(id, &|reg| self.loaded.contains(&reg))
    }

    fn block(&mut self, block: &mut Block) {
        let mut rest = std::mem::take(block).into_iter();
        while !rest.as_slice().is_empty() {
            let (length, condition) = match &rest.as_slice()[0] {
                Stmt::Loop(it) => (1, self.whole_range(it)),
                Stmt::Access(access) => self
                    .whole_element(access, rest.as_slice())
                    .map_or((1, None), |(length, condition)| (length, Some(condition))),
                _ => (1, None),
            };
            let mut piece = rest.by_ref().take(length);
            if let Some(condition) = condition {
                let otherwise: Block = piece.collect();
                let (mut then, mut speculated) = (otherwise.clone(), Vec::new());
                walk::each_mut(&mut then, &mut |stmt| self.renew(stmt, &mut speculated));
                block.push(Stmt::If(Box::new(If {
                    condition,
                    then,
                    otherwise,
                    settled: None,
                    speculated,
                })));
            } else if let Some(mut stmt) = piece.next() {
                stmt.blocks_mut()
                    .into_iter()
                    .for_each(|inner| self.block(inner));
                block.push(stmt);
            }
        }
    }

    /// Gives a copied statement its own checks, and pairs each bounds check with the original's.
    /// Expressions stay shared, so their defences go only if both copies can do without.
    fn renew(&mut self, stmt: &mut Stmt, pairs: &mut Vec<[CheckId; 2]>) {
        if let Stmt::Access(access) = stmt
            && let Some(original) = access.inside
        {
            let copy = self.module.check(self.module.checks[original].kind);
            access.inside = Some(copy);
            pairs.push([copy, original]);
        }
    }

    /// For several accesses to one loaded element: how many statements they span, and the condition
    /// that all of the element is there.
    fn whole_element(&mut self, first: &Access, block: &[Stmt]) -> Option<(usize, ExprId)> {
        let m = &*self.module;
        if first.inside.is_none()
            || first.stride <= first.operation.width
            || !self.is_loaded(first.index)
        {
            return None;
        }
        let index = |access: &Access| m.narrow(access.index).unwrap_or(access.index);
        let is_same = |other: &&Access| {
            other.stride == first.stride
                && m.same_leaf(other.size, first.size)
                && m.same_leaf(index(other), index(first))
        };
        let (mut total, mut length, mut count) = (0, 0, 0);
        for (position, stmt) in block.iter().enumerate() {
            let one = std::slice::from_ref(stmt);
            // Counters and early exits stay outside, where the analysis can use them.
            let is_structure = match stmt {
                Stmt::Assign(reg, value) => {
                    m.regs[*reg].ty.integer().is_some()
                        && m.mentions(*value, &|other| other == *reg)
                }
                Stmt::If(it) => {
                    Jumps::of(one).any() && !(self.may_jump && self.is_loaded(it.condition))
                }
                _ => Jumps::of(one).any(),
            };
            total += size(one).unwrap_or(usize::MAX / 2);
            if total > MAX_STATEMENTS || is_structure {
                break;
            }
            let found = guarded(one).into_iter().filter(is_same).count();
            count += found;
            length = if found > 0 { position + 1 } else { length };
            if assigned(one)
                .iter()
                .any(|&reg| m.mentions(first.index, &|other| other == reg))
            {
                break;
            }
        }
        (count >= 2).then(|| {
            let elements = self
                .module
                .with(first.size, BinaryOp::Div, first.stride.into());
            (
                length,
                self.module.binary(BinaryOp::Lt, first.index, elements),
            )
        })
    }

    /// For `for (; i < end; i++)` with a loaded start or end: the condition that every `a[i]` and
    /// `a[start + i]` in it is inside its object.
    fn whole_range(&mut self, it: &Loop) -> Option<ExprId> {
        let m = &*self.module;
        let ExprKind::Binary(BinaryOp::Lt, counter, end) = m.exprs[it.condition?].kind else {
            return None;
        };
        size(&it.body).filter(|_| {
            it.test_first && m.ty(counter).integer().is_some() && m.ty(counter).size() == 4
        })?;
        size(&it.step)?;
        let changed = [assigned(&it.body), assigned(&it.step)].concat();
        let is_invariant = |id: ExprId| !m.mentions(id, &|reg| changed.contains(&reg));
        if !is_invariant(end)
            || m.exprs[counter].depth > 0
            || (Jumps::of(&it.body).returns && !self.may_jump)
        {
            return None;
        }
        let mut ranges = Vec::new();
        for access in guarded(&it.body)
            .into_iter()
            .filter(|access| is_invariant(access.size))
        {
            let Some(index) = m.narrow(access.index) else {
                continue;
            };
            let start = match self.definition(index, &it.body) {
                _ if m.same_leaf(index, counter) => None,
                Some(&ExprKind::Binary(BinaryOp::Add, a, b))
                    if m.same_leaf(b, counter) && is_invariant(a) =>
                {
                    Some(a)
                }
                Some(&ExprKind::Binary(BinaryOp::Add, a, b))
                    if m.same_leaf(a, counter) && is_invariant(b) =>
                {
                    Some(b)
                }
                _ => continue,
            };
            if [counter, end]
                .into_iter()
                .chain(start)
                .any(|id| self.is_loaded(id))
                && ranges.len() < 4
            {
                ranges.push((start, access.size, access.stride));
            }
        }
        let m = &mut *self.module;
        let mut tests = Vec::new();
        for (start, size, stride) in ranges {
            let [mut first, mut beyond] = [counter, end].map(|bound| m.cast(Ty::LONG, bound));
            if let Some(start) = start {
                let start = m.cast(Ty::LONG, start);
                [first, beyond] =
                    [first, beyond].map(|bound| m.binary(BinaryOp::Add, start, bound));
                tests.push(m.with(beyond, BinaryOp::Le, i32::MAX.into()));
            }
            let elements = m.with(size, BinaryOp::Div, stride.into());
            let elements = m.cast(Ty::LONG, elements);
            tests.extend([
                m.with(first, BinaryOp::Ge, 0),
                m.binary(BinaryOp::Le, beyond, elements),
            ]);
        }
        tests
            .into_iter()
            .reduce(|all, test| m.logical(LogicalOp::And, all, test))
    }

    /// What a block first assigns to the register that `id` reads.
    fn definition(&self, id: ExprId, block: &[Stmt]) -> Option<&ExprKind> {
        let mut found = None;
        walk::each(block, &mut |stmt| match *stmt {
            Stmt::Assign(reg, value) if self.module.exprs[id].kind == ExprKind::Reg(reg) => {
                found = found.or(Some(value))
            }
            _ => {}
        });
        found.map(|value| &self.module.exprs[value].kind)
    }
}
