//! Values that a driver's compiler must not see through, since it draws wrong conclusions from them.

use super::zero;
use crate::ir::{BinaryOp, ExprId, ExprKind, Module, Part, Query, Stmt, Support, Ty, walk};

fn hide(m: &mut Module, id: ExprId, zero: ExprId) -> ExprId {
    m.support(m.ty(id), Support::Hide, &[id, zero])
}

/// PoCL tells its optimiser that offsets, and the number of groups in depth, are below 2^16 whenever
/// the range is narrow. It would then delete guards that a larger one fails.
///
/// The zero is added, since an optimiser follows the bits that it believes it knows through a xor. A
/// global id shows its offset only once the group's id is taken from it.
pub(super) fn range(module: &mut Module) {
    let zero = zero::placeholder(module);
    let mut knows_group = false;
    module.change_bodies(|m, _, body| {
        m.each_node_in(body, &mut |kind| {
            knows_group |= matches!(kind, ExprKind::Query(Query::get_group_id, _))
        })
    });
    module.change_bodies(|m, _, body| {
        m.substitute_in(body, |m, id| {
            let is_misjudged = match m.exprs[id].kind {
                ExprKind::Query(Query::get_global_offset, _) => true,
                ExprKind::Query(Query::get_num_groups | Query::get_global_size, at) => at == 2,
                ExprKind::Query(Query::get_global_id, _) => knows_group,
                _ => false,
            };
            is_misjudged.then(|| m.binary(BinaryOp::Add, id, zero))
        })
    });
}

/// NVIDIA turns `a * v.x + b * v.z`, on bytes that lie together, into a product of 16-bit halves,
/// whose result is beyond what the analysis allows for. So bytes are hidden as they are widened.
pub(super) fn bytes(module: &mut Module) {
    let is_bytes = |ty: Ty| ty.scalar().is_some_and(|scalar| scalar.size() == 1);
    let mut found = (module.exprs.iter()).any(|(_, it)| is_bytes(it.ty) && it.ty.lanes() > 1);
    module.change_bodies(|_, _, body| {
        found |= walk::any(body, &|stmt| {
            matches!(stmt, Stmt::Access(it) if is_bytes(it.operation.ty) && !it.operation.writes())
        })
    });
    if !found {
        return;
    }
    let zero = zero::placeholder(module);
    let mut widen = |m: &mut Module, id: ExprId| match m.exprs[id].kind {
        ExprKind::Cast(operand) | ExprKind::Convert { operand, .. }
            if is_bytes(m.ty(operand)) && !is_bytes(m.ty(id)) && !m.ty(id).is_float() =>
        {
            Some(hide(m, id, zero))
        }
        _ => None,
    };
    module.change_bodies(|m, _, body| {
        walk::each_mut(body, &mut |stmt| match stmt {
            // An index is one value, with no arithmetic of the author's in it.
            Stmt::Access(it) => (it.operation.kind.operands_mut().into_iter())
                .for_each(|id| *id = m.substitute_upwards(*id, &mut widen)),
            _ => stmt.reads_mut(|id| *id = m.substitute_upwards(*id, &mut widen)),
        })
    });
}

/// NVIDIA's compiler may free memory twice where it can fold an address to an offset from null, even
/// under a guard that fails. Any other address will do that is aligned for all types.
pub(super) fn null(module: &mut Module) {
    module.null_base = 128;
}

/// Intel's CPU runtime may drop the stores to a `local` variable, its zeroing included, and a read then
/// shows its thread's stack. It does not if the variable is named only once.
pub(super) fn local_bases(module: &mut Module) {
    module.hides_local_variables = true;
}

/// NVIDIA unrolls a loop in a slower way if a counter starts at a constant, which the author's
/// pointer did not. This is for speed alone.
pub(super) fn pointer_starts(module: &mut Module) {
    let zero = zero::placeholder(module);
    module.change_bodies(|m, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Assign(reg, value) = stmt
                && m.regs[*reg].part == Some(Part::Index)
                && m.constant(*value).is_some()
            {
                *value = hide(m, *value, zero);
            }
        })
    });
}
