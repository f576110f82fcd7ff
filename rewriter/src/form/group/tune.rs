//! Shapes that the driver's vectoriser does better with. None changes what is computed.

use super::ids::Ids;
use crate::ir::{
    BinaryOp, Block, Counter, ExprId, ExprKind, Items, LogicalOp, Loop, Module, OperationKind,
    Space, Stmt, Ty, walk,
};

/// A loop of up to this many rounds is short: compilers unroll it, if they know its length.
const SHORT: i128 = 32;
/// The most statements that unrolling may make, and that a region may have to be copied.
const MAX_UNROLLED: usize = 128;
const MAX_COPIED: usize = 32;

type IndexTest<'a> = &'a dyn Fn(&Module, ExprId) -> bool;

pub(super) fn run(m: &mut Module, body: &mut Block, ids: &Ids, is_scattered: IndexTest<'_>) {
    walk::replace_each(body, &mut |stmt, block| match stmt {
        Stmt::Items(mut it) => {
            unroll(m, &mut it.body);
            let whole = ids.whole_group(m);
            it.stays_scalar =
                whole.len() > 1 && is_short(m, &whole) && transposes(m, &it.body, is_scattered);
            block.push(with_copy_for_whole_groups(m, it, whole));
        }
        other => block.push(other),
    });
}

/// How often a loop goes round if, as it seems to, it counts from zero to a small constant.
pub(super) fn short_length(m: &Module, it: &Loop) -> Option<usize> {
    let rounds = match m.exprs[it.condition?].kind {
        ExprKind::Binary(BinaryOp::Lt, _, end) => m.constant(end)?,
        ExprKind::Binary(BinaryOp::Le, _, last) => m.constant(last)? + 1,
        _ => return None,
    };
    (rounds <= SHORT).then_some(rounds.max(0) as usize)
}

fn is_straight(block: &[Stmt]) -> bool {
    !walk::any(block, &|stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Call(_)))
}

/// PoCL 7.1 would vectorise a short loop in the place of the loop over work-items around it.
fn unroll(m: &Module, block: &mut Block) {
    for stmt in block {
        let Stmt::Loop(it) = stmt else {
            stmt.blocks_mut().into_iter().for_each(|it| unroll(m, it));
            continue;
        };
        if let Some(rounds @ 2..) = short_length(m, it)
            && it.ends.is_some_and(|check| m.is_needless(check))
            && is_straight(&it.body)
            && rounds * walk::count(&it.body) <= MAX_UNROLLED
        {
            it.unroll.get_or_insert(Some(rounds as u32));
        }
    }
}

/// Whether the innermost loop is.
fn is_short(m: &Module, counters: &[Counter]) -> bool {
    let width = counters.last().and_then(|inner| m.constant(inner.range[1]));
    width.is_some_and(|width| width <= SHORT)
}

/// Whether a region only copies one value, to or from a column of a tile. With AVX-512, compilers
/// gather the column, which takes longer than plain moves where no arithmetic repays it.
fn transposes(m: &Module, region: &[Stmt], is_scattered: IndexTest<'_>) -> bool {
    let mut accesses = Vec::new();
    for stmt in region {
        match stmt {
            Stmt::Access(it) => accesses.push(it),
            Stmt::Assign(..) => {}
            _ => return false,
        }
    }
    matches!(accesses[..], [load, store]
        if matches!(store.operation.kind, OperationKind::Store(value) if m.is_atom(value))
            && !load.operation.writes())
        && (accesses.iter())
            .any(|it| it.operation.space == Space::Local && is_scattered(m, it.index))
}

/// Only groups at a ragged edge are narrowed. The others get short loops of a known length.
fn with_copy_for_whole_groups(m: &mut Module, it: Box<Items>, whole: Vec<Counter>) -> Stmt {
    let mut is_whole = m.int(Ty::INT, 1);
    for (own, whole) in it.counters.iter().zip(&whole) {
        for (own, whole) in own.range.into_iter().zip(whole.range) {
            let is_same = m.binary(BinaryOp::Eq, own, whole);
            is_whole = match m.constant(is_same) {
                Some(0) => return Stmt::Items(it),
                Some(_) => is_whole,
                None => m.logical(LogicalOp::And, is_whole, is_same),
            };
        }
    }
    if m.constant(is_whole).is_some()
        || !is_short(m, &whole)
        || !is_straight(&it.body)
        || walk::count(&it.body) > MAX_COPIED
    {
        return Stmt::Items(it);
    }
    let copy = Items {
        counters: whole,
        ..Items::clone(&it)
    };
    Stmt::branch(
        is_whole,
        vec![Stmt::Items(Box::new(copy))],
        vec![Stmt::Items(it)],
    )
}
