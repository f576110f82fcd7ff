//! The small language that the passes work on.
//!
//! - Expressions are pure and shallow. They read registers, never memory; effects are statements.
//! - There are no pointers. A pointer has become a [`Pointer`]: five integers and bases, of which
//!   only the base is an address, and that is always the start of an object.
//! - There are no structs. A struct's value is a [`Ty::Blob`] of bytes and a member is an offset, so
//!   layout and padding do not depend on the driver.
//! - A register that has not been assigned holds zero.

mod build;
mod builtin;
mod change;
mod check;
mod expr;
pub(crate) mod flow;
pub(crate) mod offset;
mod stmt;
pub(crate) mod walk;

use std::sync::Arc;

pub(crate) use builtin::*;
pub(crate) use check::*;
pub(crate) use expr::*;
pub(crate) use stmt::*;
pub(crate) use webcl_validator::hir::{
    Addressing, Arena, BinaryOp, Id, ImageAccess, ImageKind, LogicalOp, Rounding, Sampler, Scalar,
    Space, Span, UnaryOp,
};

pub(crate) type RegId = Id<Reg>;
pub(crate) type ObjectId = Id<Object>;
pub(crate) type FunctionId = Id<Function>;
pub(crate) type RowId = Id<Row>;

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
    pub rows: Arena<Row>,
    /// Every function that a kernel reaches, each after all that it calls.
    pub order: Vec<FunctionId>,
    pub kernels: Vec<Kernel>,
    /// Kernels take a status buffer.
    pub has_status: bool,
    /// That buffer is a journal, and the number of the launch follows it.
    pub has_journal: bool,
    /// `local` variables are reached through a pointer that has been in volatile memory.
    pub hides_local_variables: bool,
    /// The base of a pointer without an object. Its size is zero, so no access gets there.
    pub null_base: u64,
    /// Emulated halves are converted by `vload_half` and `vstore_half`.
    pub loads_halves: bool,
    /// A stray access to private memory is put in the journal by a function that is not inlined.
    pub outlines_private_faults: bool,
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
        kind: ImageKind,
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

    pub fn is_half(self) -> bool {
        self.scalar() == Some(Scalar::Half)
    }

    /// The same type, with `scalar` in the place of `half`.
    pub fn half_as(self, scalar: Scalar) -> Self {
        if self.is_half() {
            Self::Num(scalar, self.lanes())
        } else {
            self
        }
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
    /// It is set once, at the start of its function.
    pub fixed: bool,
    /// A compiler must not see through it.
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

/// In group loops, an array with one element for each work-item.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub name: Arc<str>,
    pub element: Ty,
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
    /// Whether it, or anything that it calls, has a barrier.
    pub syncs: bool,
    /// Whether it can be called by only some work-items of a group, though it has a barrier.
    pub entered_apart: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub function: FunctionId,
    pub params: Vec<KernelParam>,
    pub required_group_size: Option<[u32; 3]>,
    /// Its name in the output.
    pub entry: String,
    /// The arguments and variables that it lists in its frame.
    pub framed: Vec<ObjectId>,
    /// It has a barrier or local memory, so its work-items cannot be run as if each were alone.
    pub cooperates: bool,
    /// With a loop budget: needless if no work-item can spend it.
    pub budget: Option<CheckId>,
    /// Set once it has been turned into group loops.
    pub group: Option<GroupLoops>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct GroupLoops {
    pub rows: Vec<RowId>,
    /// Where the rows are, and how many elements each has.
    pub space: Space,
    pub length: u64,
    /// If there are rows, the most work-items for which there is room.
    pub capacity: Option<u64>,
    /// If the host launches one work-item for each group: the added `uint4` with the group's size.
    pub size_param: Option<RegId>,
}

#[derive(Clone, Debug)]
pub(crate) enum KernelParam {
    /// A scalar, vector, struct, image or sampler.
    Value(RegId),
    /// `count` is the added parameter, in units of `unit` bytes.
    Memory {
        object: ObjectId,
        count: RegId,
        unit: u64,
        restrict: bool,
    },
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

    /// Works out `order`, and what follows from the calls of each function.
    pub fn order_functions(&mut self) {
        fn visit(module: &mut Module, id: FunctionId, seen: &mut [bool]) {
            if std::mem::replace(&mut seen[id.index()], true) {
                return;
            }
            let (mut callees, mut syncs) = (Vec::new(), false);
            walk::each(&module.functions[id].body, &mut |stmt| match stmt {
                Stmt::Call(call) => callees.push(call.callee),
                Stmt::Barrier { .. } | Stmt::Vote(..) => syncs = true,
                _ => {}
            });
            callees.sort_unstable();
            callees.dedup();
            for &callee in &callees {
                visit(module, callee, seen);
                syncs |= module.functions[callee].syncs;
            }
            (module.functions[id].callees, module.functions[id].syncs) = (callees, syncs);
            module.order.push(id);
        }
        self.order.clear();
        let mut seen = vec![false; self.functions.len()];
        for position in 0..self.kernels.len() {
            visit(self, self.kernels[position].function, &mut seen);
        }
    }

    /// How many statements at the start of a function's body set `fixed` registers.
    pub fn prologue(&self, body: &[Stmt]) -> usize {
        let is_early = |stmt: &&Stmt| matches!(stmt, Stmt::Assign(reg, _) if self.regs[*reg].fixed);
        body.iter().take_while(is_early).count()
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
