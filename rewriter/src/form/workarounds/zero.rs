//! A zero that compilers cannot see through, which each kernel that needs it makes at its start.

use crate::ir::{Block, ExprId, ExprKind, KernelParam, Module, Stmt, Support, Ty};

const NAME: &str = "opaque_zero";

/// Stands for the zero until [`supply`] has run.
pub(super) fn placeholder(module: &mut Module) -> ExprId {
    module.support(Ty::ULONG, Support::OpaqueZero, &[])
}

pub(super) fn supply(module: &mut Module) {
    let zero = placeholder(module);
    module.pass_down(&[(zero, NAME)]);
    (0..module.kernels.len()).for_each(|position| define(module, position, zero));
}

/// A program can tell a compiler nothing about a buffer's address, so the zero is made from one. A
/// volatile read does as well, but stops a CPU driver from vectorising.
fn define(m: &mut Module, position: usize, placeholder: ExprId) {
    let function = m.kernels[position].function;
    let mut body = std::mem::take(&mut m.functions[function].body);
    let (zero, mut is_used) = (m.named(Ty::ULONG, NAME), false);
    m.substitute_in(&mut body, |m, id| {
        let is_zero = m.exprs[id].kind == m.exprs[placeholder].kind;
        is_used |= is_zero;
        is_zero.then(|| m.reg(zero))
    });
    let buffer = m.kernels[position]
        .params
        .iter()
        .find_map(|param| match *param {
            KernelParam::Memory { object, .. } => Some(object),
            KernelParam::Value(_) => None,
        });
    let mut definition = Block::new();
    let value = if let Some(buffer) = buffer {
        let base = m.expr(Ty::Base(m.objects[buffer].space), ExprKind::Base(buffer));
        let address = m.cast(Ty::ULONG, base);
        m.support(Ty::ULONG, Support::OpaqueZero, &[address])
    } else {
        let unknown = m.named(Ty::ULONG, "unknown");
        m.regs[unknown].volatile = true;
        definition.push(Stmt::Assign(unknown, m.ulong(0)));
        m.reg(unknown)
    };
    definition.push(Stmt::Assign(zero, value));
    let start = m.prologue(&body);
    body.splice(start..start, definition.into_iter().filter(|_| is_used));
    m.functions[function].body = body;
}
