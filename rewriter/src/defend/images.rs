//! Keeps image accesses inside their image.
//!
//! OpenCL leaves undefined a write, or a read without a sampler, outside the image, an access whose type does not suit the
//! image's channels (drivers then step by the wrong pixel size), and a read at NaN or infinity.
//! Samplers are dealt with in lowering, and for arguments by the manifest.

use std::ops::Range;

use crate::ir::{
    BinaryOp, CheckKind, ExprId, ExprKind, Guard, ImageFunction, ImageKind, ImageOp, ImageOpKind,
    LogicalOp, Module, Operands, Pure, Report, Stmt, Support, Ty, image_extents, walk,
};
use crate::options::Options;

pub(super) fn run(module: &mut Module, options: &Options) {
    module.change_bodies(|module, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Image(op) = stmt {
                guard(module, op);
                let tag = third_axis(module, op);
                op.report = options.report_faults.then(|| Report::new(module, tag));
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
    match (op.kind, op.shape) {
        (ImageOpKind::Write(_) | ImageOpKind::Read { sampler: None, .. }, _) => {
            for axis in 0..op.kind.tested_axes(op.shape) {
                let (position, extent) = m.along(op, axis);
                let (position, extent) = (m.cast(Ty::UINT, position), m.cast(Ty::UINT, extent));
                let condition = m.binary(BinaryOp::Lt, position, extent);
                op.guards.push(Guard {
                    check: m.check(CheckKind::Pixel),
                    condition,
                });
            }
        }
        (_, ImageKind::D2) if ty.is_float() => {
            let dimensions = m.call(Ty::INT.with_lanes(2), Pure::get_image_dim, &[op.image]);
            op.coordinates =
                m.support(ty, Support::LimitCoordinates, &[op.coordinates, dimensions]);
        }
        (_, ImageKind::D2) => {}
        _ => {
            let mut lanes: Operands = (0..image_extents(op.shape).len())
                .map(|axis| limited(m, op, axis))
                .collect();
            lanes.resize(ty.lanes().into(), m.zero(ty.with_lanes(1)));
            op.coordinates = if ty.lanes() == 1 {
                lanes[0]
            } else {
                m.expr(ty, ExprKind::Vector(lanes))
            };
        }
    }
}

/// One coordinate of a read with a sampler, made finite. No sampler governs the layer of an array,
/// which is clamped here so that it does not rest on the driver.
fn limited(m: &mut Module, op: &ImageOp, axis: usize) -> ExprId {
    let (position, extent) = m.along(op, axis);
    let ty = m.ty(position);
    if image_extents(op.shape)[axis] == Pure::get_image_array_size {
        let [least, greatest] = if ty.is_float() {
            [Pure::fmin, Pure::fmax]
        } else {
            [Pure::min, Pure::max]
        };
        let last = m.with(extent, BinaryOp::Sub, 1);
        let (first, last) = (m.zero(ty), m.cast(ty, last));
        let raised = m.call(ty, greatest, &[position, first]);
        m.call(ty, least, &[raised, last])
    } else if ty.is_float() {
        let pair = [
            m.splat(ty.with_lanes(2), position),
            m.splat(Ty::INT.with_lanes(2), extent),
        ];
        let pair = m.support(ty.with_lanes(2), Support::LimitCoordinates, &pair);
        m.lane(pair, 0)
    } else {
        position
    }
}

/// What a report holds in place of a tag: a third coordinate that is tested, and above it its extent.
fn third_axis(m: &mut Module, op: &ImageOp) -> ExprId {
    if op.kind.tested_axes(op.shape) < 3 {
        return m.ulong(0);
    }
    let (position, extent) = m.along(op, 2);
    m.pair(position, extent)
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
