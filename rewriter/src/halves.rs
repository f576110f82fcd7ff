//! `half` for drivers that lack it: kept as a `ushort`, computed with as a `float`, and rounded after
//! each operation.
//!
//! This runs before any defence, so the rest of the rewriter guards its output as it would an author's.
//! A `float` has 24 bits to a half's 11, so rounding a sum or a product twice gives what rounding it
//! once would. [`HalfStep`] has the operations for which that is not enough.

use crate::ir::{
    BinaryOp, Block, ExprId, ExprKind, HalfStep, ImageFunction, ImageOpKind, Module, Pure, RegId,
    Rounding, Scalar, Stmt, Support, TwoResults, Ty, walk,
};

pub(crate) fn emulate(module: &mut Module) {
    module.change_bodies(|m, _, body| {
        walk::replace_each(body, &mut |stmt, block| statement(m, stmt, block))
    });
    // Last, since a register's type says whether a statement gives a half.
    for reg in module.regs.ids() {
        module.regs[reg].ty = module.regs[reg].ty.half_as(Scalar::UShort);
    }
}

fn statement(m: &mut Module, mut stmt: Stmt, block: &mut Block) {
    let mut after = Block::new();
    match &mut stmt {
        Stmt::Unguarded(it) => it.operation.ty = it.operation.ty.half_as(Scalar::UShort),
        &mut Stmt::TwoResults {
            function: TwoResults::fract,
            ref args,
            result,
            out,
        } if m.regs[result].ty.is_half() => {
            let value = widened(m, args[0]);
            let value = m.spill(block, value);
            let floor = m.call(m.ty(value), Pure::floor, &[value]);
            let floor = m.spill(block, floor);
            let rest = step(m, Scalar::Float, HalfStep::Fract, &[value, floor]);
            let assign = |(reg, float)| Stmt::Assign(reg, narrowed(m, float, None));
            return block.extend([(result, rest), (out, floor)].map(assign));
        }
        Stmt::TwoResults {
            function,
            args,
            result,
            out,
        } if m.regs[*result].ty.is_half() => {
            args.iter_mut().for_each(|arg| *arg = widened(m, *arg));
            receive(m, result, &mut after);
            receive(m, out, &mut after);
            if *function == TwoResults::lgamma_r {
                let target = std::mem::replace(out, m.temp(m.regs[*out].ty));
                args[0] = m.spill(block, args[0]);
                let sign = step(m, Scalar::Int, HalfStep::GammaSign, args);
                after.push(Stmt::Assign(target, sign));
            }
        }
        Stmt::Image(op) => match (op.function, &mut op.kind) {
            (ImageFunction::read_imageh, ImageOpKind::Read { result, .. }) => {
                op.function = ImageFunction::read_imagef;
                receive(m, result, &mut after);
            }
            (ImageFunction::write_imageh, ImageOpKind::Write(color)) => {
                op.function = ImageFunction::write_imagef;
                *color = widened(m, *color);
            }
            _ => {}
        },
        _ => {}
    }
    stmt.reads_mut(|id| *id = emulated(m, *id));
    block.push(stmt);
    block.append(&mut after);
}

/// Puts a `float` in the place of a half that a built-in assigns, and rounds it into that half `after`.
fn receive(m: &mut Module, reg: &mut RegId, after: &mut Block) {
    let ty = m.regs[*reg].ty;
    if !ty.is_half() {
        return;
    }
    let target = std::mem::replace(reg, m.temp(ty.half_as(Scalar::Float)));
    let value = m.reg(*reg);
    after.push(Stmt::Assign(target, narrowed(m, value, None)));
}

/// The same value with no half in it; a half's bits, if it is one.
fn emulated(m: &mut Module, root: ExprId) -> ExprId {
    m.substitute(root, &mut |m, id| {
        let takes_half = m.exprs[id].kind.any_operand(|it| m.ty(it).is_half());
        (takes_half || m.ty(id).is_half()).then(|| operation(m, id))
    })
}

/// Like [`emulated`], but a half becomes a `float`.
fn widened(m: &mut Module, id: ExprId) -> ExprId {
    let ty = m.ty(id);
    match m.exprs[id].kind {
        _ if !ty.is_half() => emulated(m, id),
        ExprKind::Float(value) => constant(m, 1, value),
        _ => {
            let bits = emulated(m, id);
            step(m, Scalar::Float, HalfStep::Widen, &[bits])
        }
    }
}

fn narrowed(m: &mut Module, float: ExprId, rounding: Option<Rounding>) -> ExprId {
    let rounding = rounding.unwrap_or(Rounding::NearestEven);
    step(m, Scalar::UShort, HalfStep::Narrow(rounding), &[float])
}

fn step(m: &mut Module, result: Scalar, step: HalfStep, args: &[ExprId]) -> ExprId {
    let ty = Ty::Num(result, m.ty(args[0]).lanes());
    m.support(ty, Support::Half(step), args)
}

fn constant(m: &mut Module, lanes: u8, value: f64) -> ExprId {
    let lane = m.expr(Ty::Num(Scalar::Float, 1), ExprKind::Float(value));
    m.splat(Ty::Num(Scalar::Float, lanes), lane)
}

fn convert(m: &mut Module, to: Scalar, operand: ExprId) -> ExprId {
    let kind = ExprKind::Convert {
        operand,
        saturate: false,
        rounding: None,
    };
    m.expr(Ty::Num(to, m.ty(operand).lanes()), kind)
}

fn with_operands(m: &mut Module, id: ExprId, map: fn(&mut Module, ExprId) -> ExprId) -> ExprKind {
    let mut kind = m.exprs[id].kind.clone();
    for operand in kind.operands_mut() {
        *operand = map(m, *operand);
    }
    kind
}

/// An operation that takes or gives a half.
fn operation(m: &mut Module, id: ExprId) -> ExprId {
    use Pure::{bitselect, nan, nextafter, select, shuffle, shuffle2};
    let ty = m.ty(id);
    let bits = ty.half_as(Scalar::UShort);
    match m.exprs[id].kind.clone() {
        ExprKind::Zero => m.zero(bits),
        ExprKind::Call(nan, _) => {
            let quiet = m.int(bits.with_lanes(1), 0x7e00);
            m.splat(bits, quiet)
        }
        ExprKind::Call(nextafter, args) => {
            let args = [emulated(m, args[0]), emulated(m, args[1])];
            step(m, Scalar::UShort, HalfStep::NextAfter, &args)
        }
        // These only move bits.
        ExprKind::Reg(_)
        | ExprKind::Vector(_)
        | ExprKind::Swizzle(..)
        | ExprKind::Select(..)
        | ExprKind::Reinterpret(_)
        | ExprKind::Call(select | bitselect | shuffle | shuffle2, _) => {
            let kind = with_operands(m, id, emulated);
            m.expr(bits, kind)
        }
        ExprKind::Cast(operand) if ty.is_half() => to_half(m, operand, None),
        ExprKind::Convert {
            operand, rounding, ..
        } if ty.is_half() => to_half(m, operand, rounding),
        ExprKind::Cast(_) | ExprKind::Convert { .. } => {
            let kind = with_operands(m, id, widened);
            m.expr(ty, kind)
        }
        _ => arithmetic(m, id),
    }
}

fn to_half(m: &mut Module, operand: ExprId, rounding: Option<Rounding>) -> ExprId {
    let value = widened(m, operand);
    let float = match m.ty(value).scalar() {
        Some(Scalar::Float) => value,
        Some(Scalar::Double) => step(m, Scalar::Float, HalfStep::RoundToOdd, &[value]),
        // An integer that a `float` does not hold is far beyond the largest half either way.
        _ => convert(m, Scalar::Float, value),
    };
    narrowed(m, float, rounding)
}

fn arithmetic(m: &mut Module, id: ExprId) -> ExprId {
    let ty = m.ty(id);
    // A vector of truths is as wide as what was compared.
    let is_mask = ty.scalar() == Some(Scalar::Short);
    let wide = if is_mask {
        Ty::INT.with_lanes(ty.lanes())
    } else {
        ty.half_as(Scalar::Float)
    };
    let value = match with_operands(m, id, widened) {
        ExprKind::Binary(BinaryOp::Div, a, b) => step(m, Scalar::Float, HalfStep::Divide, &[a, b]),
        ExprKind::Call(Pure::sqrt, args) => step(m, Scalar::Float, HalfStep::Sqrt, &args),
        ExprKind::Call(Pure::sign, args) => step(m, Scalar::Float, HalfStep::Sign, &args),
        ExprKind::Call(Pure::fma, args) => step(m, Scalar::Float, HalfStep::Fma, &args),
        // This takes the least normal half to the least normal `float`.
        ExprKind::Call(Pure::isnormal, args) => {
            let scale = constant(m, ty.lanes(), 0.5f64.powi(112));
            let scaled = m.binary(BinaryOp::Mul, args[0], scale);
            m.call(wide, Pure::isnormal, &[scaled])
        }
        kind => m.expr(wide, kind),
    };
    match ty {
        _ if is_mask => convert(m, Scalar::Short, value),
        _ if ty.is_half() => narrowed(m, value, None),
        _ => value,
    }
}
