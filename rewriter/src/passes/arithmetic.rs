//! Marks the arithmetic that C leaves undefined for some operands, which the printer then spells
//! in a form that is defined for all. A compiler that sees none cannot use it to delete a guard.

use crate::ir::{BinaryOp, ExprId, ExprKind, Module, UnaryOp};
use crate::options::{Options, Pass};

pub(super) fn run(module: &mut Module, options: &Options) {
    for id in module.exprs.ids() {
        if hazard(module, id).is_some_and(|pass| options.runs(pass)) {
            module.exprs[id].defence = Some(module.defence());
        }
    }
}

fn hazard(m: &Module, id: ExprId) -> Option<Pass> {
    let ty = m.ty(id);
    match m.exprs[id].kind {
        _ if ty.is_float() => None,
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..)
        | ExprKind::Unary(UnaryOp::Negate, _)
            if ty.is_signed() =>
        {
            Some(Pass::Wrapping)
        }
        // Drivers' libraries negate and subtract in the signed type.
        ExprKind::Call("abs" | "abs_diff", ref args) if m.ty(args[0]).is_signed() => {
            Some(Pass::Wrapping)
        }
        ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor)
            if !is_safe_divisor(m, divisor) =>
        {
            Some(Pass::Division)
        }
        ExprKind::Cast(operand) | ExprKind::Convert { operand, .. } if m.ty(operand).is_float() => {
            Some(Pass::Conversions)
        }
        ExprKind::Saturate(..) => Some(Pass::Bounds),
        _ => None,
    }
}

fn is_safe_divisor(m: &Module, id: ExprId) -> bool {
    match &m.exprs[id].kind {
        ExprKind::Vector(parts) => parts.iter().all(|&part| is_safe_divisor(m, part)),
        _ => m
            .constant(id)
            .is_some_and(|value| value != 0 && value != -1),
    }
}
