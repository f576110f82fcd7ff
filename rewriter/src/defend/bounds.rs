//! Guards every access to memory: it must lie wholly inside its object and be aligned for its type.
//!
//! The address is brought into one form, `index * stride + displacement`, in which a single unsigned
//! comparison of `index` decides. The access then uses that same `index`, so nothing that happened
//! to it on the way, wrapping included, can take the access outside.

use crate::driver::Workaround;
use crate::ir::{
    Access, BinaryOp, Block, CheckKind, ExprId, ExprKind, Guard, Module, Pointer, Report, Request,
    Site, SiteKind, Stmt, Ty, walk,
};
use crate::options::Options;

pub(super) fn run(module: &mut Module, options: &Options) {
    module.change_bodies(|module, _, body| {
        walk::replace_each(body, &mut |stmt, block| {
            let stmt = match stmt {
                Stmt::Unguarded(request) => {
                    Stmt::Access(Box::new(guard(module, block, *request, options)))
                }
                other => other,
            };
            block.push(stmt);
        });
    });
}

fn guard(m: &mut Module, block: &mut Block, request: Request, options: &Options) -> Access {
    let Request {
        operation,
        pointer,
        lane,
        span,
    } = request;
    let (width, align) = (operation.width, operation.align);
    let site = m.sites.push(Site {
        span,
        kind: SiteKind::Memory {
            space: operation.space,
            width,
            align,
            writes: operation.writes(),
        },
    });
    let (index, stride, displacement) = locate(m, pointer, width, align);
    let index = m.share(block, index);
    let mut access = Access {
        operation,
        base: m.share(block, pointer.base),
        size: m.share(block, pointer.size),
        index,
        stride,
        displacement,
        inside: None,
        small: None,
        first: None,
        guards: Vec::new(),
        proofs: Vec::new(),
        site,
        report: options.report_faults.then(|| report(m, pointer)),
    };
    let end = m
        .constant(index)
        .map(|index| index * i128::from(stride) + i128::from(displacement + width));
    if !matches!((end, m.constant(access.size)), (Some(end), Some(size)) if end <= size) {
        access.inside = Some(m.check(CheckKind::Bounds));
        if m.narrow(index)
            .is_some_and(|narrow| !m.ty(narrow).is_signed())
        {
            access.small = Some(m.check(CheckKind::Shortcut));
        }
        let may_steer =
            options.needs(Workaround::GroupLoops) || options.needs(Workaround::TuneForGpu);
        if may_steer && access.operation.can_be_discarded() {
            access.first = Some(m.check(CheckKind::FirstPosition));
        }
    }
    let mut require = |m: &mut Module, kind, condition| {
        if m.constant(condition) != Some(1) {
            access.guards.push(Guard {
                check: m.check(kind),
                condition,
            });
        }
    };
    // Objects start aligned for every access that can reach them, so the offset decides.
    if stride % align != 0 {
        let low = m.with(index, BinaryOp::And, (align - 1).into());
        let aligned = m.with(low, BinaryOp::Eq, 0);
        require(m, CheckKind::Alignment, aligned);
    }
    if let Some((lane, count)) = lane {
        let exists = m.with(lane, BinaryOp::Lt, count.into());
        require(m, CheckKind::Lane, exists);
    }
    access
}

/// A buffer's tag takes work at run time, to tell whether it was passed twice. Its name does not.
fn report(m: &mut Module, pointer: Pointer) -> Report {
    let tag = match m.exprs[pointer.base].kind {
        ExprKind::Base(object) => m.expr(Ty::ULONG, ExprKind::Tag(object)),
        _ => pointer.tag,
    };
    Report::new(m, tag)
}

/// Index, stride and displacement. Either the last two are multiples of `align`, or they are 1 and 0.
fn locate(m: &mut Module, pointer: Pointer, width: u64, align: u64) -> (ExprId, u64, u64) {
    let Pointer {
        bytes,
        index,
        stride,
        ..
    } = pointer;
    // An element, or a member of one. With the member inside the element, no negative index is valid.
    if let Some(displacement) = m.constant(bytes).map(|bytes| bytes as u64)
        && displacement < stride
        && stride % align == 0
        && displacement % align == 0
    {
        return (index, stride, displacement);
    }
    // Whole elements of the accessed type, as in an array of arrays; or failing that, aligned steps.
    let is_zero = m.constant(index) == Some(0);
    for unit in [width, align] {
        if unit % align == 0
            && unit > 1
            && m.is_sum_of_terms(bytes)
            && (is_zero || stride % unit == 0)
            && let Some(whole) = divide(m, bytes, unit)
        {
            let steps = if is_zero || (stride == unit && m.constant(whole).is_some()) {
                index
            } else {
                m.term(index, stride, unit)
            };
            return (m.binary(BinaryOp::Add, whole, steps), unit, 0);
        }
    }
    (m.offset(bytes, index, stride), 1, 0)
}

/// `bytes / unit`, if each term is plainly a multiple of it.
fn divide(m: &mut Module, bytes: ExprId, unit: u64) -> Option<ExprId> {
    match m.exprs[bytes].kind {
        ExprKind::Int(bits) => {
            (bits as i64 % unit as i64 == 0).then(|| m.ulong((bits as i64 / unit as i64) as u64))
        }
        ExprKind::Binary(BinaryOp::Add, left, right) => {
            let (left, right) = (divide(m, left, unit)?, divide(m, right, unit)?);
            Some(m.binary(BinaryOp::Add, left, right))
        }
        ExprKind::Binary(BinaryOp::Mul, left, right) if m.constant(right).is_some() => {
            let right = divide(m, right, unit)?;
            Some(m.binary(BinaryOp::Mul, left, right))
        }
        _ => None,
    }
}
