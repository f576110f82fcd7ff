//! Only one thread has a group's local memory, so an atomic on it is a load and a store.

use crate::ir::{
    Access, Atomic, BinaryOp, ExprId, ExprKind, Module, OperationKind, Pure, Space, Stmt, walk,
};

pub(super) fn run(module: &mut Module) {
    module.change_bodies(|m, _, body| {
        walk::replace_each(body, &mut |stmt, block| match stmt {
            Stmt::Access(ref access)
                if access.operation.space == Space::Local
                    && let OperationKind::Atomic(function, result, ref operands) =
                        access.operation.kind =>
            {
                // The result's register may be one that the address or an operand reads.
                let loaded = m.temp(m.regs[result].ty);
                let old = m.reg(loaded);
                let new = combine(m, function, old, operands);
                for kind in [OperationKind::Load(loaded), OperationKind::Store(new)] {
                    let mut plain = Access::clone(access);
                    (plain.operation.kind, plain.operation.volatile) = (kind, false);
                    block.push(Stmt::Access(Box::new(plain)));
                }
                block.push(Stmt::Assign(result, old));
            }
            other => block.push(other),
        });
    });
}

fn combine(m: &mut Module, function: Atomic, old: ExprId, operands: &[ExprId]) -> ExprId {
    let ty = m.ty(old);
    let operand = operands.first().copied().unwrap_or_else(|| m.int(ty, 1));
    let op = match function {
        Atomic::atomic_xchg => return operand,
        Atomic::atomic_min => return m.call(ty, Pure::min, &[old, operand]),
        Atomic::atomic_max => return m.call(ty, Pure::max, &[old, operand]),
        Atomic::atomic_cmpxchg => {
            let matches = m.binary(BinaryOp::Eq, old, operand);
            return m.select(matches, operands[1], old);
        }
        Atomic::atomic_add | Atomic::atomic_inc => BinaryOp::Add,
        Atomic::atomic_sub | Atomic::atomic_dec => BinaryOp::Sub,
        Atomic::atomic_and => BinaryOp::And,
        Atomic::atomic_or => BinaryOp::Or,
        Atomic::atomic_xor => BinaryOp::Xor,
    };
    let [old, operand] = [old, operand].map(|it| m.expr(ty.unsigned(), ExprKind::Reinterpret(it)));
    let result = m.binary(op, old, operand);
    m.expr(ty, ExprKind::Reinterpret(result))
}
