//! Keeps PoCL from adding barriers of its own.
//!
//! It adds them to each innermost loop that all work-items seem to run alike, from version 7 on in
//! kernels that had none, and may then miscompile the kernel as if they were the author's. So loops go
//! under a test that varies between work-items for all that a compiler can tell, and is always true.

use super::{beside_barriers, zero};
use crate::ir::walk::{self, Jumps};
use crate::ir::{
    BinaryOp, Block, ExprId, ExprKind, Hazard, Loop, Module, OperationKind, Pure, Query, Stmt,
    Support, Ty, UnaryOp,
};

pub(super) fn run(module: &mut Module) {
    let (id, zero) = (
        module.query(Query::get_global_id, 0),
        zero::placeholder(module),
    );
    let no_id = module.expr(Ty::ULONG, ExprKind::Unary(UnaryOp::Complement, zero));
    let [always, never] = [BinaryOp::Ne, BinaryOp::Eq].map(|op| module.binary(op, id, no_id));
    let marks = beside_barriers(module);
    let kernels: rustc_hash::FxHashSet<_> = module.kernels.iter().map(|it| it.function).collect();
    let mut loops = vec![false; module.functions.len()];
    module.change_bodies(|m, id, body| {
        loops[id.index()] =
            may_loop(m, body) || m.functions[id].callees.iter().any(|it| loops[it.index()]);
        if marks[id.index()] {
            diverge(m, body, always, kernels.contains(&id));
        } else if loops[id.index()] && kernels.contains(&id) {
            // Without barriers, one test does for the whole kernel and the library's loops too.
            body.insert(m.prologue(body), Stmt::when(never, vec![Stmt::Return]));
        }
    });
}

/// Whether a block has a loop, or uses a part of the driver's library that may have one.
fn may_loop(m: &Module, block: &[Stmt]) -> bool {
    let mut calls_library = false;
    m.each_node_in(block, &mut |kind| calls_library |= is_library(kind));
    calls_library
        || walk::any(block, &|stmt| match stmt {
            Stmt::Access(access) => matches!(access.operation.kind, OperationKind::Atomic(..)),
            Stmt::Loop(_) | Stmt::Items(_) | Stmt::ClearLocal(_) => true,
            Stmt::Image(_) | Stmt::Print(_) | Stmt::TwoResults { .. } => true,
            _ => false,
        })
}

/// Whether the driver's code for this may be more than straight arithmetic.
fn is_library(kind: &ExprKind) -> bool {
    match *kind {
        ExprKind::Call(function, _) => {
            function.hazard() == Hazard::Folding
                || matches!(function, Pure::shuffle | Pure::shuffle2)
        }
        ExprKind::Convert {
            saturate, rounding, ..
        }
        | ExprKind::Support(Support::ToInteger { saturate, rounding }, _) => {
            saturate || rounding.is_some()
        }
        ExprKind::Support(Support::FromHalves | Support::ToHalves(_), _) => true,
        _ => false,
    }
}

/// `certain` says that every work-item comes to the block. A barrier that none can skip is harmless.
fn diverge(m: &Module, block: &mut Block, varies: ExprId, mut certain: bool) {
    for mut stmt in std::mem::take(block) {
        let is_loop = matches!(stmt, Stmt::Loop(_));
        let stays = !Jumps::of(stmt.alone()).any();
        let is_counted = matches!(&stmt, Stmt::Loop(it) if is_counted(m, it, block.last()));
        if is_loop && !m.has_barrier(stmt.alone()) && !(certain && is_counted) {
            stmt = Stmt::when(varies, vec![stmt]);
        } else {
            for inner in stmt.blocks_mut() {
                diverge(m, inner, varies, certain && is_loop);
            }
        }
        certain &= stays;
        block.push(stmt);
    }
}

/// Whether a loop runs a constant number of times.
fn is_counted(m: &Module, it: &Loop, previous: Option<&Stmt>) -> bool {
    let condition = it.condition.map(|condition| &m.exprs[condition].kind);
    match (previous, condition, &it.step[..]) {
        (
            Some(&Stmt::Assign(counter, start)),
            Some(&ExprKind::Binary(_, tested, end)),
            &[Stmt::Assign(stepped, _)],
        ) => {
            m.exprs[tested].kind == ExprKind::Reg(counter)
                && stepped == counter
                && m.constant(start).and(m.constant(end)).is_some()
                && !Jumps::of(&it.body).any()
        }
        _ => false,
    }
}
