//! The small language that the passes work on.
//!
//! - Expressions are pure and shallow. They read registers, never memory; effects are statements.
//! - There are no pointers. A pointer has become a [`Pointer`]: five integers and bases, of which
//!   only the base is an address, and that is always the start of an object.
//! - There are no structs. A struct's value is a [`Ty::Blob`] of bytes and a member is an offset, so
//!   layout and padding do not depend on the driver.
//! - A register that has not been assigned holds zero.

mod build;
mod expr;
mod stmt;
pub(crate) mod walk;

use std::sync::Arc;

pub(crate) use expr::*;
pub(crate) use stmt::*;
pub(crate) use webcl_validator::hir::{
    Addressing, Arena, BinaryOp, Id, ImageAccess, LogicalOp, Rounding, Sampler, Scalar, Space,
    Span, UnaryOp,
};

pub(crate) type RegId = Id<Reg>;
pub(crate) type ObjectId = Id<Object>;
pub(crate) type FunctionId = Id<Function>;
pub(crate) type CheckId = Id<Check>;
pub(crate) type SiteId = Id<Site>;

/// What OpenCL aligns buffers to, and so the most that an access can ask for.
pub(crate) const MAX_ALIGN: u64 = 128;

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub exprs: Arena<Expr>,
    pub regs: Arena<Reg>,
    pub objects: Arena<Object>,
    pub functions: Arena<Function>,
    pub checks: Arena<Check>,
    pub sites: Arena<Site>,
    /// Every function, each after all that it calls.
    pub order: Vec<FunctionId>,
    pub kernels: Vec<Kernel>,
    /// The objects that are `in_frame`, in order.
    pub framed: Vec<ObjectId>,
    pub contraction_off: bool,
    /// The empty name, shared by all temporaries.
    pub no_name: Arc<str>,
}

/// The type of a value. `bool` is a `uchar` that holds 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Ty {
    /// A scalar (one lane) or a vector.
    Num(Scalar, u8),
    /// The bytes of a struct or union.
    Blob {
        size: u64,
        align: u32,
    },
    /// The start of an object, or null.
    Base(Space),
    Image {
        writes: bool,
    },
    Sampler,
}

impl Ty {
    pub const INT: Self = Self::Num(Scalar::Int, 1);
    pub const UINT: Self = Self::Num(Scalar::UInt, 1);
    pub const LONG: Self = Self::Num(Scalar::Long, 1);
    pub const ULONG: Self = Self::Num(Scalar::ULong, 1);
    pub const BYTE: Self = Self::Num(Scalar::UChar, 1);

    pub fn size(self) -> u64 {
        match self {
            Self::Num(scalar, lanes) => scalar.size() * u64::from(lanes.next_power_of_two()),
            Self::Blob { size, .. } => size,
            Self::Base(_) | Self::Image { .. } | Self::Sampler => 8,
        }
    }

    pub fn align(self) -> u64 {
        match self {
            Self::Blob { align, .. } => align.into(),
            _ => self.size(),
        }
    }

    pub fn lanes(self) -> u8 {
        match self {
            Self::Num(_, lanes) => lanes,
            _ => 1,
        }
    }

    /// The type of a lane, if this is arithmetic.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Num(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The type, if this is a scalar integer.
    pub fn integer(self) -> Option<Scalar> {
        match self {
            Self::Num(scalar, 1) if !scalar.is_float() => Some(scalar),
            _ => None,
        }
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    pub fn is_signed(self) -> bool {
        self.scalar().is_some_and(Scalar::is_signed)
    }

    pub fn with_lanes(self, lanes: u8) -> Self {
        self.scalar()
            .map_or(self, |scalar| Self::Num(scalar, lanes))
    }

    /// The unsigned type of the same shape, for a signed one.
    pub fn unsigned(self) -> Self {
        match self {
            Self::Num(Scalar::Char, lanes) => Self::Num(Scalar::UChar, lanes),
            Self::Num(Scalar::Short, lanes) => Self::Num(Scalar::UShort, lanes),
            Self::Num(Scalar::Int, lanes) => Self::Num(Scalar::UInt, lanes),
            Self::Num(Scalar::Long, lanes) => Self::Num(Scalar::ULong, lanes),
            _ => self,
        }
    }
}

/// The least and greatest values of an integer type.
pub(crate) fn limits(scalar: Scalar) -> (i128, i128) {
    let bits = scalar.size() * 8;
    if scalar.is_signed() {
        (-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
    } else {
        (0, (1 << bits) - 1)
    }
}

/// The value of an integer type that is congruent to `value`.
pub(crate) fn wrap(value: i128, scalar: Scalar) -> i128 {
    let (min, max) = limits(scalar);
    (value.wrapping_sub(min) & (max - min)) + min
}

/// A variable of one function, whose address is never taken.
#[derive(Clone, Debug)]
pub(crate) struct Reg {
    pub ty: Ty,
    /// The author's name, or empty.
    pub name: Arc<str>,
    /// Which part of a pointer it holds, if any.
    pub part: Option<Part>,
    /// It is set once, at the start of a kernel.
    pub fixed: bool,
    /// A CPU driver must not see through it.
    pub volatile: bool,
}

/// The parts of a [`Pointer`], in the order in which they are passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Base,
    Size,
    Tag,
    Bytes,
    Index,
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Base, Self::Size, Self::Tag, Self::Bytes, Self::Index];
}

/// A piece of memory that accesses must stay in.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub name: Arc<str>,
    pub space: Space,
    pub kind: ObjectKind,
    /// What it is declared as an array of.
    pub element: Ty,
    /// In bytes; 0 for an argument, whose size is a register.
    pub size: u64,
    pub align: u64,
    /// Its number in packed pointers. Tags count from 1, and only objects that need one have one.
    pub tag: u16,
    /// Whether a packed pointer can lead to it, or it must outlive its function.
    pub in_frame: bool,
}

impl Object {
    /// The function that declares it.
    pub fn owner(&self) -> Option<FunctionId> {
        match self.kind {
            ObjectKind::Variable(owner) | ObjectKind::Argument { kernel: owner, .. } => Some(owner),
            ObjectKind::Data { .. } => None,
        }
    }

    /// The bytes that its declaration takes: whole units of its alignment, and never none.
    pub fn footprint(&self) -> u64 {
        self.size
            .max(1)
            .next_multiple_of(self.align.max(self.element.size()))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ObjectKind {
    /// A private or local variable of this function.
    Variable(FunctionId),
    /// A kernel's `ordinal`th parameter, with its size in bytes.
    Argument {
        kernel: FunctionId,
        ordinal: usize,
        size: RegId,
    },
    /// Program-scope data, and the (position, object, offset) of each pointer in it.
    Data {
        bytes: Vec<u8>,
        pointers: Vec<(u64, ObjectId, i64)>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub name: Arc<str>,
    /// Empty for a kernel, whose parameters are in its [`Kernel`].
    pub params: Vec<RegId>,
    /// What these hold on return is the result.
    pub results: Vec<RegId>,
    pub body: Block,
    /// Without repeats.
    pub callees: Vec<FunctionId>,
    /// Whether it, or anything that it calls, has a barrier of the author's.
    pub syncs: bool,
    /// Whether it can be called by only some work-items of a group, though it has a barrier.
    pub entered_apart: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub function: FunctionId,
    pub params: Vec<KernelParam>,
    pub required_group_size: Option<[u32; 3]>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum KernelParam {
    /// A scalar, vector, image or sampler.
    Value(RegId),
    /// `count` is the added parameter, in units of `unit` bytes.
    Memory {
        object: ObjectId,
        count: RegId,
        unit: u64,
        restrict: bool,
    },
}

/// A defence that the output has unless the analysis proves it needless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub kind: CheckKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckKind {
    Bounds,
    Alignment,
    ChannelType,
    /// Anything that is not a guard.
    Other,
}

/// A place in the source that a report can name: an access, or a loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub span: Span,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    Memory {
        space: Space,
        width: u64,
        align: u64,
        writes: bool,
    },
    Image {
        writes: bool,
    },
    Loop,
}

impl Module {
    /// The functions that a kernel can reach, callees first and itself last.
    pub fn reachable(&self, kernel: FunctionId) -> Vec<FunctionId> {
        fn visit(
            module: &Module,
            id: FunctionId,
            seen: &mut rustc_hash::FxHashSet<FunctionId>,
            order: &mut Vec<FunctionId>,
        ) {
            if seen.insert(id) {
                for &callee in &module.functions[id].callees {
                    visit(module, callee, seen, order);
                }
                order.push(id);
            }
        }
        let mut order = Vec::new();
        visit(self, kernel, &mut Default::default(), &mut order);
        order
    }

    /// Runs `change` on each function's body, callees first.
    pub fn change_bodies(&mut self, mut change: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        for position in 0..self.order.len() {
            let id = self.order[position];
            let mut body = std::mem::take(&mut self.functions[id].body);
            change(self, id, &mut body);
            self.functions[id].body = body;
        }
    }
}
