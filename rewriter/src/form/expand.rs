//! Turns each check that is still needed into code: a guard, a safe operation or a side effect.

use super::faults;
use super::limits::Limits;
use crate::driver::Workaround;
use crate::ir::{
    BinaryOp, Block, ExprId, ExprKind, Guard, Module, OperationKind, SiteId, Stmt, Support, Ty,
    walk,
};
use crate::options::Options;

/// With tripwires, needless guards are tested too, and report if they fail.
pub(super) fn run(module: &mut Module, options: &Options) {
    let tripwires = options.tripwires;
    for id in module.exprs.ids() {
        while let Some(better) = arithmetic(module, id) {
            module.exprs[id] = module.exprs[better].clone();
        }
    }
    module.change_bodies(|module, id, body| {
        let mut limits = Limits::new(module.unchanged_params(id, body));
        walk::replace_each(body, &mut |mut stmt, block| {
            match &mut stmt {
                Stmt::Access(access) => {
                    match access.inside {
                        Some(check) if module.is_needless(check) && !tripwires => {
                            access.proofs.push(check)
                        }
                        Some(check) => {
                            let condition = limits.is_inside(module, access);
                            access.guards.insert(0, Guard { check, condition });
                        }
                        None => {}
                    }
                    set_tripwires(module, &access.guards, access.site, block);
                    faults::of_access(module, access, block);
                }
                Stmt::Image(op) => {
                    set_tripwires(module, &op.guards, op.site, block);
                    faults::of_image(module, op, block);
                }
                Stmt::Items(it) if !tripwires && !walk::any(&it.body, &stops_vectorising) => {
                    without_branches(module, &mut it.body)
                }
                Stmt::Loop(it) if !it.ends.is_some_and(|check| module.is_needless(check)) => {
                    it.body.insert(0, Stmt::Progress)
                }
                _ => {}
            }
            block.push(stmt);
        });
        if options.needs(Workaround::TuneForGpu) && !tripwires {
            without_branches(module, body);
        }
        let start = module.prologue(body);
        body.splice(start..start, limits.definitions(module));
    });
}

fn stops_vectorising(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Access(it) => it.operation.volatile,
        _ => matches!(
            stmt,
            Stmt::Loop(_) | Stmt::Call(_) | Stmt::Image(_) | Stmt::Print(_) | Stmt::Fault(..)
        ),
    }
}

/// `i < n ? a[i] : 0` as `a[i < n ? i : 0]` and a choice of value. A CPU can vectorise that, and a
/// GPU can start the loads after it without waiting.
fn without_branches(m: &mut Module, block: &mut Block) {
    walk::replace_each(block, &mut |stmt, block| without_branch(m, stmt, block));
}

fn without_branch(m: &mut Module, mut stmt: Stmt, block: &mut Block) {
    if let Stmt::Access(access) = &mut stmt
        && let Some(first) = access.first.filter(|&check| m.is_needless(check))
        && let (&[guard], OperationKind::Load(result)) =
            (&access.guards[..], &mut access.operation.kind)
        && Some(guard.check) == access.inside
    {
        let (ty, origin) = (m.regs[*result].ty, m.ulong(0));
        let target = std::mem::replace(result, m.temp(ty));
        let (loaded, zero) = (m.reg(*result), m.zero(ty));
        let index = ExprKind::Select(guard.condition, access.index, origin);
        access.index = m.node(Ty::ULONG, index);
        access.guards.clear();
        access.proofs.push(first);
        let value = m.select(guard.condition, loaded, zero);
        return block.extend([stmt, Stmt::Assign(target, value)]);
    }
    block.push(stmt);
}

fn set_tripwires(m: &mut Module, guards: &[Guard], site: SiteId, block: &mut Block) {
    for guard in guards {
        if m.is_needless(guard.check) {
            block.push(Stmt::when(
                m.not(guard.condition),
                vec![Stmt::Tripped(site)],
            ));
        }
    }
}

/// What is to take the place of an operation that may be undefined.
fn arithmetic(m: &mut Module, id: ExprId) -> Option<ExprId> {
    let (check, ty) = (m.exprs[id].defence?, m.ty(id));
    let to_integer = |saturate, rounding| Support::ToInteger { saturate, rounding };
    match m.exprs[id].kind.clone() {
        ExprKind::Saturate(operand, _) => m.is_needless(check).then_some(operand),
        _ if m.is_needless(check) => None,
        ExprKind::Binary(BinaryOp::Div, a, b) => Some(m.support(ty, Support::Divide, &[a, b])),
        ExprKind::Binary(BinaryOp::Rem, a, b) => Some(m.support(ty, Support::Remainder, &[a, b])),
        // Signed arithmetic is done in the unsigned type, where it wraps.
        ExprKind::Binary(op, a, b) => {
            let [a, b] = [a, b].map(|operand| unsigned(m, operand));
            let result = m.binary(op, a, b);
            Some(m.expr(ty, ExprKind::Reinterpret(result)))
        }
        ExprKind::Unary(op, operand) => {
            let operand = unsigned(m, operand);
            let result = m.expr(ty.unsigned(), ExprKind::Unary(op, operand));
            Some(m.expr(ty, ExprKind::Reinterpret(result)))
        }
        ExprKind::Call(_, args) => {
            let other = args
                .get(1)
                .copied()
                .unwrap_or_else(|| m.zero(m.ty(args[0])));
            Some(m.support(ty, Support::Distance, &[args[0], other]))
        }
        ExprKind::Cast(operand) => Some(m.support(ty, to_integer(false, None), &[operand])),
        ExprKind::Convert {
            operand,
            saturate,
            rounding,
        } => Some(m.support(ty, to_integer(saturate, rounding), &[operand])),
        _ => None,
    }
}

fn unsigned(m: &mut Module, id: ExprId) -> ExprId {
    let ty = m.ty(id).unsigned();
    match m.constant(id) {
        Some(value @ 0..) => m.int(ty, value),
        _ => m.expr(ty, ExprKind::Reinterpret(id)),
    }
}
