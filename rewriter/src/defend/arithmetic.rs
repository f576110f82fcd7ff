//! Marks the arithmetic that C leaves undefined for some operands. Expansion gives it a form that is
//! defined for all, so that a compiler cannot use it to delete a guard.

use crate::ir::{CheckKind, ExprKind, Module};

pub(super) fn run(module: &mut Module) {
    for id in module.exprs.ids() {
        let kind = match module.exprs[id].kind {
            ExprKind::Saturate(..) => Some(CheckKind::Saturation),
            _ => module.hazard(id),
        };
        module.exprs[id].defence = kind.map(|kind| module.check(kind));
    }
}
