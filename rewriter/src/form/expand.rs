//! Turns each check that is still needed into code: a guard, a safe operation or a side effect.

use rustc_hash::FxHashMap;

use crate::driver::Workaround;
use crate::ir::{
    Access, BinaryOp, Block, ExprId, ExprKind, Guard, Module, OperationKind, Pure, RegId, SiteId,
    Stmt, Support, Ty, walk,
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
    module.change_bodies(|module, _, body| {
        let mut limits = Limits::default();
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
                }
                Stmt::Image(op) => set_tripwires(module, &op.guards, op.site, block),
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
        body.splice(start..start, limits.definitions);
    });
}

fn stops_vectorising(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Access(it) => it.operation.volatile,
        _ => matches!(
            stmt,
            Stmt::Loop(_) | Stmt::Call(_) | Stmt::Image(_) | Stmt::Print(_)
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
        && access.report.is_none()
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

/// How an index is compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Width {
    Long,
    Unsigned,
    /// As unsigned, where a negative index is at least 2^31.
    Signed,
}

/// The limits on the indices into a kernel's arguments, each worked out once, at its start.
#[derive(Default)]
struct Limits {
    known: FxHashMap<(RegId, u64, u64, Width), ExprId>,
    definitions: Block,
}

impl Limits {
    /// `index < count`, in 32 bits where that is exact, since GPUs are slower in 64.
    fn is_inside(&mut self, m: &mut Module, access: &Access) -> ExprId {
        let (stride, reach) = (access.stride, access.displacement + access.operation.width);
        let is_small = m
            .constant(access.size)
            .is_some_and(|size| size <= u32::MAX.into())
            || access.small.is_some_and(|check| m.is_needless(check));
        let (index, width) = match m.narrow(access.index) {
            Some(narrow) if m.ty(narrow).is_signed() => (m.cast(Ty::UINT, narrow), Width::Signed),
            Some(narrow) if is_small => (m.cast(Ty::UINT, narrow), Width::Unsigned),
            _ => (access.index, Width::Long),
        };
        let limit = match m.exprs[access.size].kind {
            ExprKind::Reg(size) if m.regs[size].fixed => {
                let define = || {
                    let value = limit(m, access.size, stride, reach, width);
                    let reg = m.named(m.ty(value), &format!("{}_count", m.regs[size].name));
                    m.regs[reg].fixed = true;
                    self.definitions.push(Stmt::Assign(reg, value));
                    m.reg(reg)
                };
                *self
                    .known
                    .entry((size, stride, reach, width))
                    .or_insert_with(define)
            }
            _ => limit(m, access.size, stride, reach, width),
        };
        m.node(Ty::INT, ExprKind::Binary(BinaryOp::Lt, index, limit))
    }
}

/// How many positions `stride` apart have `reach` bytes of the object after them.
fn limit(m: &mut Module, size: ExprId, stride: u64, reach: u64, width: Width) -> ExprId {
    let mut count = match m.constant(size) {
        Some(size) => {
            let room = (size as u64).checked_sub(reach);
            m.ulong(room.map_or(0, |room| room / stride + 1))
        }
        None if stride == reach => m.with(size, BinaryOp::Div, stride.into()),
        None => {
            let args = [size, m.ulong(stride), m.ulong(reach)];
            m.support(Ty::ULONG, Support::Count, &args)
        }
    };
    if width == Width::Signed {
        let cap = m.ulong(1 << 31);
        count = match m.constant(count) {
            Some(count) => m.int(Ty::ULONG, count.min(1 << 31)),
            None => m.call(Ty::ULONG, Pure::min, &[count, cap]),
        };
    }
    match width {
        Width::Long => count,
        Width::Unsigned | Width::Signed => m.cast(Ty::UINT, count),
    }
}
