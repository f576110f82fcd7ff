//! Notes which elements of a small private array are written, and so need not zero it.
//!
//! A GPU keeps an array with variable indices in memory. Zeroing a stack of which a work-item uses a
//! few elements then costs more than a bit for each. A read of an unwritten element gives zero.

use rustc_hash::FxHashMap;

use crate::ir::{
    Access, BinaryOp, Block, CheckKind, ExprKind, Guard, LogicalOp, Module, ObjectId,
    OperationKind, RegId, Space, Stmt, Ty, walk,
};

const ELEMENTS: std::ops::RangeInclusive<u64> = 16..=64;

pub(super) fn run(module: &mut Module) {
    module.change_bodies(|m, _, body| {
        let masks: FxHashMap<ObjectId, RegId> = (stacks(m, body).into_iter())
            .map(|id| {
                let fits_uint = m.objects[id].size <= 32 * m.objects[id].element.size();
                let ty = if fits_uint { Ty::UINT } else { Ty::ULONG };
                (id, m.named(ty, &format!("{}_written", m.objects[id].name)))
            })
            .collect();
        walk::replace_each(body, &mut |stmt, block| match stmt {
            Stmt::Zero(id) if let Some(&mask) = masks.get(&id) => {
                block.push(Stmt::Assign(mask, m.zero(m.regs[mask].ty)))
            }
            Stmt::Access(access)
                if let Some(&mask) = object(m, &access).and_then(|id| masks.get(&id)) =>
            {
                track(m, access, mask, block)
            }
            other => block.push(other),
        });
    });
}

fn object(m: &Module, access: &Access) -> Option<ObjectId> {
    match m.exprs[access.base].kind {
        ExprKind::Base(id) if m.objects[id].space == Space::Private => Some(id),
        _ => None,
    }
}

/// The arrays that are reached only by name, a whole element at a time, and that are pushed to in a
/// loop of unknown length. One that a counted loop fills needs no zeroing anyway.
fn stacks(m: &Module, body: &[Stmt]) -> Vec<ObjectId> {
    #[derive(Default)]
    struct Uses {
        /// Those of its base that are not plain accesses to an element.
        other: isize,
        pushed: bool,
        filled: bool,
    }
    fn visit(m: &Module, block: &[Stmt], ends: Option<bool>, all: &mut FxHashMap<ObjectId, Uses>) {
        for stmt in block {
            if let Stmt::Access(it) = stmt
                && let Some(id) = object(m, it)
                && let element @ Ty::Num(_, 1) = m.objects[id].element
                && (it.operation.ty, it.stride, it.displacement) == (element, element.size(), 0)
                && matches!(
                    it.operation.kind,
                    OperationKind::Load(_) | OperationKind::Store(_)
                )
            {
                let uses = all.entry(id).or_default();
                uses.other -= 1;
                uses.pushed |= it.operation.writes() && ends == Some(false);
                uses.filled |= it.operation.writes() && ends == Some(true);
            }
            let ends = match stmt {
                Stmt::Loop(it) => Some(it.ends.is_some_and(|check| m.is_needless(check))),
                _ => ends,
            };
            (stmt.blocks().into_iter()).for_each(|inner| visit(m, inner, ends, all));
        }
    }
    let mut all = FxHashMap::default();
    visit(m, body, None, &mut all);
    m.each_node_in(body, &mut |kind| {
        if let ExprKind::Base(id) = *kind {
            all.entry(id).and_modify(|uses| uses.other += 1);
        }
    });
    let is_stack = |(id, uses): &(ObjectId, Uses)| {
        let object = &m.objects[*id];
        (uses.other, uses.pushed, uses.filled, object.in_frame) == (0, true, false, false)
            && ELEMENTS.contains(&object.size.div_ceil(object.element.size()))
    };
    let mut ids: Vec<_> = all.into_iter().filter(is_stack).map(|it| it.0).collect();
    ids.sort_unstable();
    ids
}

fn track(m: &mut Module, mut access: Box<Access>, mask: RegId, block: &mut Block) {
    let (ty, written) = (m.regs[mask].ty, m.reg(mask));
    let (one, position) = (m.int(ty, 1), m.cast(ty, access.index));
    let bit = m.binary(BinaryOp::Shl, one, position);
    if access.operation.writes() {
        let always = m.int(Ty::INT, 1);
        let and = |all, guard: &Guard| m.logical(LogicalOp::And, all, guard.condition);
        let is_made = access.guards.iter().fold(always, and);
        let more = m.binary(BinaryOp::Or, written, bit);
        block.push(Stmt::Assign(mask, m.select(is_made, more, written)));
    } else {
        let is_set = m.binary(BinaryOp::And, written, bit);
        access.guards.push(Guard {
            check: m.check(CheckKind::Zeroing),
            condition: m.truth(is_set),
        });
    }
    block.push(Stmt::Access(access));
}
