//! Makes a load `volatile` if an index or a branch depends on it and a barrier may follow.
//!
//! PoCL 7.1 may load a value again after a barrier instead of keeping it, so that a test sees one
//! value and the access after it another. Every version may also keep a `local` variable in a
//! register across barriers, so those are `volatile` too.

use super::beside_barriers;
use crate::ir::flow::Flow;
use crate::ir::{ExprKind, Module, OperationKind, Space, Stmt, Support, walk};

pub(super) fn pin(module: &mut Module) {
    let marks = beside_barriers(module);
    let (mut indices, mut conditions) = (Vec::new(), Vec::new());
    for &id in module.order.iter().filter(|id| marks[id.index()]) {
        walk::each(&module.functions[id].body, &mut |stmt| match stmt {
            Stmt::Access(access) => {
                indices.extend([access.base, access.size, access.index]);
                // A compiler may put private memory in registers.
                if access.operation.space == Space::Private {
                    conditions.extend(access.operation.operands());
                }
            }
            Stmt::Image(op) => indices.push(op.coordinates),
            Stmt::If(_) | Stmt::Loop(_) | Stmt::Switch(_) => stmt.reads(|id| conditions.push(id)),
            _ => {}
        });
    }
    if indices.is_empty() {
        return;
    }
    let flow = Flow::new(module);
    // No proof rests on a comparison of floats, but one may on an integer that is made from a float.
    let in_condition = flow.trace(conditions, |kind| match *kind {
        ExprKind::Cast(operand)
        | ExprKind::Reinterpret(operand)
        | ExprKind::Convert { operand, .. } => indices.push(operand),
        ExprKind::Support(Support::ToInteger { .. }, ref args) => indices.extend(args),
        _ => {}
    });
    let in_index = flow.trace(indices, |_| {});
    module.change_bodies(|m, id, body| {
        walk::each_mut(body, &mut |stmt| {
            let Stmt::Access(access) = stmt else { return };
            access.operation.volatile |=
                access.operation.space == Space::Local && m.constant(access.index).is_some();
            if let OperationKind::Load(reg) = access.operation.kind
                && matches!(access.operation.space, Space::Global | Space::Local)
            {
                let matters = in_index[reg.index()]
                    || (in_condition[reg.index()] && !m.regs[reg].ty.is_float());
                access.operation.volatile |= matters && marks[id.index()];
            }
        });
    });
}
