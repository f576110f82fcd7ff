//! Shapes that the driver's vectoriser does better with. None changes what is computed.

use super::ids::Ids;
use crate::ir::{BinaryOp, Block, ExprKind, Items, LogicalOp, Loop, Module, Stmt, Ty, walk};

/// A loop of up to this many rounds is short: compilers unroll it, if they know its length.
const SHORT: i128 = 32;
/// The most statements that unrolling may make, and that a region may have to be copied.
const MAX_UNROLLED: usize = 128;
const MAX_COPIED: usize = 32;

pub(super) fn run(m: &mut Module, body: &mut Block, ids: &Ids) {
    walk::replace_each(body, &mut |stmt, block| match stmt {
        Stmt::Items(mut it) => {
            unroll(m, &mut it.body);
            block.push(with_copy_for_whole_groups(m, it, ids));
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

/// Only groups at a ragged edge are narrowed. The others get short loops of a known length.
fn with_copy_for_whole_groups(m: &mut Module, it: Box<Items>, ids: &Ids) -> Stmt {
    let whole = ids.whole_group(m);
    let width = whole.last().and_then(|inner| m.constant(inner.range[1]));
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
        || width.is_none_or(|width| width > SHORT)
        || !is_straight(&it.body)
        || walk::count(&it.body) > MAX_COPIED
    {
        return Stmt::Items(it);
    }
    let copy = Items {
        counters: whole,
        body: it.body.clone(),
    };
    Stmt::branch(
        is_whole,
        vec![Stmt::Items(Box::new(copy))],
        vec![Stmt::Items(it)],
    )
}
