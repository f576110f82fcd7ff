//! Keeps image accesses inside their image.
//!
//! OpenCL leaves undefined a write outside the image, an access whose type does not suit the
//! image's channels (drivers then step by the wrong pixel size), and a read at NaN or infinity.
//! Samplers are dealt with in lowering, and for arguments by the manifest.

use std::ops::Range;

use super::bounds::report;
use crate::ir::{
    BinaryOp, CheckKind, ExprId, ExprKind, Guard, ImageFunction, ImageOp, ImageOpKind, LogicalOp,
    Module, Pure, Stmt, Support, Ty, walk,
};
use crate::options::Options;

pub(super) fn run(module: &mut Module, options: &Options) {
    module.change_bodies(|module, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Image(op) = stmt {
                guard(module, op);
                let no_tag = module.ulong(0);
                op.report = report(module, no_tag, options);
            }
        });
    });
}

fn guard(m: &mut Module, op: &mut ImageOp) {
    use ImageFunction::*;
    let channels = m.call(Ty::INT, Pure::get_image_channel_data_type, &[op.image]);
    let suits = match op.function {
        read_imagei | write_imagei => is_among(m, channels, 0..3),
        read_imageui | write_imageui => is_among(m, channels, 3..6),
        read_imagef | read_imageh | write_imagef | write_imageh => {
            let integral = is_among(m, channels, 0..6);
            m.not(integral)
        }
    };
    op.guards.push(Guard {
        check: m.check(CheckKind::ChannelType),
        condition: suits,
    });
    let ty = m.ty(op.coordinates);
    match op.kind {
        ImageOpKind::Read { .. } if ty.is_float() => {
            let dimensions = m.call(Ty::INT.with_lanes(2), Pure::get_image_dim, &[op.image]);
            op.coordinates =
                m.support(ty, Support::LimitCoordinates, &[op.coordinates, dimensions]);
        }
        ImageOpKind::Read { .. } => {}
        ImageOpKind::Write(_) => {
            for (lane, extent) in [(0, Pure::get_image_width), (1, Pure::get_image_height)] {
                let (position, extent) = (
                    m.lane(op.coordinates, lane),
                    m.call(Ty::INT, extent, &[op.image]),
                );
                let (position, extent) = (m.cast(Ty::UINT, position), m.cast(Ty::UINT, extent));
                let condition = m.binary(BinaryOp::Lt, position, extent);
                op.guards.push(Guard {
                    check: m.check(CheckKind::Pixel),
                    condition,
                });
            }
        }
    }
}

/// Whether a channel type is one of these [`INTEGER_CHANNELS`](crate::ir::INTEGER_CHANNELS).
fn is_among(m: &mut Module, channels: ExprId, positions: Range<usize>) -> ExprId {
    let none = m.int(Ty::INT, 0);
    positions.fold(none, |earlier, position| {
        let candidate = m.expr(Ty::INT, ExprKind::Channel(position));
        let matches = m.binary(BinaryOp::Eq, channels, candidate);
        m.logical(LogicalOp::Or, earlier, matches)
    })
}
