//! Hides the arguments of the driver's library from constant folding.
//!
//! PoCL's functions convert their argument to an integer and discard the result if it was out of
//! range. At run time that is harmless, but once inlined with a constant NaN or huge argument it is
//! LLVM's poison, which deletes whatever depends on it, guards included. So arguments are xor-ed with
//! a zero that the compiler cannot see through.

use crate::ir::{ExprId, ExprKind, Hazard, ImageOpKind, Module, Stmt, Support, walk};

pub(super) fn hide(module: &mut Module) {
    let zero = super::zero::placeholder(module);
    let mut hide = |m: &mut Module, arg: &mut ExprId| {
        *arg = m.support(m.ty(*arg), Support::Hide, &[*arg, zero]);
    };
    for id in module.exprs.ids() {
        let mut kind = module.exprs[id].kind.clone();
        let is_float = module.ty(id).is_float();
        match &mut kind {
            ExprKind::Call(function, args) if function.hazard() == Hazard::Folding => {
                hide_all(module, args, &mut hide)
            }
            ExprKind::Convert {
                operand,
                rounding: Some(_),
                ..
            } if is_float || module.ty(*operand).is_float() => hide(module, operand),
            ExprKind::Support(Support::ToInteger { saturate, rounding }, args)
                if *saturate || rounding.is_some() =>
            {
                hide(module, &mut args[0])
            }
            ExprKind::Support(Support::ToHalves(_), args) => hide(module, &mut args[0]),
            _ => continue,
        }
        module.exprs[id].kind = kind;
    }
    module.change_bodies(|m, _, body| {
        walk::each_mut(body, &mut |stmt| match stmt {
            Stmt::TwoResults { args, .. } => hide_all(m, args, &mut hide),
            Stmt::Image(op) => {
                if let ImageOpKind::Write(value) = &mut op.kind {
                    hide(m, value);
                }
            }
            _ => {}
        });
    });
}

fn hide_all(m: &mut Module, args: &mut [ExprId], hide: &mut impl FnMut(&mut Module, &mut ExprId)) {
    for (position, arg) in args.iter_mut().enumerate() {
        // The exponent of `pow(x, 2.0f)` is worth showing.
        let is_ordinary = matches!(m.exprs[*arg].kind, ExprKind::Float(value) if (1e-3..1e3).contains(&value.abs()));
        if position == 0 || !is_ordinary {
            hide(m, arg);
        }
    }
}
