//! Keeps image accesses inside their image.
//!
//! OpenCL leaves undefined a write outside the image, an access whose type does not suit the
//! image's channels (drivers then step by the wrong pixel size), and a read at NaN or infinity.
//! Samplers are dealt with in lowering, and for arguments by the manifest.

use crate::ir::{
    BinaryOp, CheckKind, ExprId, Guard, ImageOp, ImageOpKind, LogicalOp, Module, Stmt, Ty, walk,
};

/// `CLK_SIGNED_INT8` to `CLK_SIGNED_INT32`, and the same for unsigned.
const SIGNED: (i128, i128) = (0x10D7, 0x10D9);
const UNSIGNED: (i128, i128) = (0x10DA, 0x10DC);

pub(super) fn run(module: &mut Module) {
    module.change_bodies(|module, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Image(op) = stmt {
                guard(module, op);
            }
        });
    });
}

fn guard(m: &mut Module, op: &mut ImageOp) {
    let channels = m.call(Ty::INT, "get_image_channel_data_type", &[op.image]);
    let suits = match op.name {
        "read_imagei" | "write_imagei" => within(m, channels, SIGNED),
        "read_imageui" | "write_imageui" => within(m, channels, UNSIGNED),
        _ => {
            let integral = within(m, channels, (SIGNED.0, UNSIGNED.1));
            m.not(integral)
        }
    };
    op.guards.push(Guard {
        check: m.check(CheckKind::ChannelType),
        condition: suits,
    });
    match &mut op.kind {
        ImageOpKind::Read { tame, .. } => *tame = m.ty(op.coordinates).is_float(),
        ImageOpKind::Write(_) => {
            for (lane, extent) in [(0, "get_image_width"), (1, "get_image_height")] {
                let (position, extent) = (
                    m.lane(op.coordinates, lane),
                    m.call(Ty::INT, extent, &[op.image]),
                );
                let (position, extent) = (m.cast(Ty::UINT, position), m.cast(Ty::UINT, extent));
                let condition = m.binary(BinaryOp::Lt, position, extent);
                op.guards.push(Guard {
                    check: m.check(CheckKind::Bounds),
                    condition,
                });
            }
        }
    }
}

fn within(m: &mut Module, value: ExprId, (first, last): (i128, i128)) -> ExprId {
    let (from, to) = (
        m.with(value, BinaryOp::Ge, first),
        m.with(value, BinaryOp::Le, last),
    );
    m.logical(LogicalOp::And, from, to)
}
