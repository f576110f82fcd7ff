//! Has each access that a guard stops say so, in a statement before it. The access is then free to
//! take any shape that it could without reports.

use crate::ir::{Access, BinaryOp, Block, Guard, ImageOp, LogicalOp, Module, Pure, Stmt, Ty};

pub(super) fn of_access(m: &mut Module, access: &mut Access, block: &mut Block) {
    let Some(report) = access.report.take() else {
        return;
    };
    // However far the index is, the offset has its sign.
    let reach = i128::from((1 << 62) / access.stride);
    let (index, least, most) = (
        m.cast(Ty::LONG, access.index),
        m.int(Ty::LONG, -reach),
        m.int(Ty::LONG, reach),
    );
    let index = match m.narrow(access.index) {
        Some(_) if reach >= 1 << 32 => access.index,
        _ if let Some(known) = m.constant(index) => m.int(Ty::ULONG, known.clamp(-reach, reach)),
        _ => {
            let raised = m.call(Ty::LONG, Pure::max, &[index, least]);
            let clamped = m.call(Ty::LONG, Pure::min, &[raised, most]);
            m.cast(Ty::ULONG, clamped)
        }
    };
    let scaled = m.with(index, BinaryOp::Mul, access.stride.into());
    let offset = m.with(scaled, BinaryOp::Add, access.displacement.into());
    let fault = Stmt::Fault(access.site, report, [offset, access.size]);
    block.extend(unless(m, &access.guards, fault));
}

/// The offset holds two coordinates and the size their extents. The tag has a third axis.
pub(super) fn of_image(m: &mut Module, op: &mut ImageOp, block: &mut Block) {
    let Some(report) = op.report.take() else {
        return;
    };
    let (zero, axes) = (m.zero(Ty::INT), op.kind.tested_axes(op.shape));
    let [x, y] = [0, 1].map(|axis| {
        if axis < axes {
            m.along(op, axis)
        } else {
            (zero, zero)
        }
    });
    let place = [m.pair(x.0, y.0), m.pair(x.1, y.1)];
    block.extend(unless(m, &op.guards, Stmt::Fault(op.site, report, place)));
}

fn unless(m: &mut Module, guards: &[Guard], fault: Stmt) -> Option<Stmt> {
    let conditions = guards.iter().map(|guard| guard.condition);
    let all = conditions.reduce(|all, next| m.logical(LogicalOp::And, all, next))?;
    Some(Stmt::when(m.not(all), vec![fault]))
}
