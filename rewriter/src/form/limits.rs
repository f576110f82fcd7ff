//! The comparison that keeps an index inside its object, and the limit that it compares with.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::ir::{
    Access, BinaryOp, Block, ExprId, ExprKind, Module, Pure, RegId, Stmt, Support, Ty,
};

/// How an index is compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    Long,
    Unsigned,
    /// As unsigned, where a negative index is at least 2^31.
    Signed,
}

/// The limits on the indices into a function's arguments, each worked out once, at its start.
pub(super) struct Limits {
    /// The function's parameters that it never assigns.
    steady: FxHashSet<RegId>,
    /// By size, stride and reach.
    known: BTreeMap<(RegId, u64, u64), BTreeMap<Width, RegId>>,
}

impl Limits {
    pub fn new(steady: FxHashSet<RegId>) -> Self {
        let known = BTreeMap::new();
        Self { steady, known }
    }

    /// `index < count`, in 32 bits where that is exact, since GPUs are slower in 64.
    pub fn is_inside(&mut self, m: &mut Module, access: &Access) -> ExprId {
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
            ExprKind::Reg(size) if m.regs[size].fixed || self.steady.contains(&size) => {
                let widths = self.known.entry((size, stride, reach)).or_default();
                let reg = *widths.entry(width).or_insert_with(|| m.temp(m.ty(index)));
                m.reg(reg)
            }
            _ => {
                let count = count(m, access.size, stride, reach);
                narrowed(m, count, width)
            }
        };
        m.node(Ty::INT, ExprKind::Binary(BinaryOp::Lt, index, limit))
    }

    /// What sets the registers that the comparisons read.
    pub fn definitions(self, m: &mut Module) -> Block {
        let mut block = Block::new();
        for ((size, stride, reach), widths) in self.known {
            let (name, size) = (m.regs[size].name.clone(), m.reg(size));
            let (mut wide, mut suffix) = (count(m, size, stride, reach), "count");
            for (width, reg) in widths {
                (m.regs[reg].name, m.regs[reg].fixed) = (format!("{name}_{suffix}").into(), true);
                block.push(Stmt::Assign(reg, narrowed(m, wide, width)));
                if width == Width::Long {
                    (wide, suffix) = (m.reg(reg), "count32");
                }
            }
        }
        block
    }
}

/// How many positions `stride` apart have `reach` bytes of the object after them.
fn count(m: &mut Module, size: ExprId, stride: u64, reach: u64) -> ExprId {
    match m.constant(size) {
        Some(size) => {
            let room = (size as u64).checked_sub(reach);
            m.ulong(room.map_or(0, |room| room / stride + 1))
        }
        None if stride == reach => m.with(size, BinaryOp::Div, stride.into()),
        None => {
            let args = [size, m.ulong(stride), m.ulong(reach)];
            m.support(Ty::ULONG, Support::Count, &args)
        }
    }
}

fn narrowed(m: &mut Module, mut count: ExprId, width: Width) -> ExprId {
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
