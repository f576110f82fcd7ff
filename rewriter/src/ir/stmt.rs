//! Statements: structured control flow, and everything that has an effect.

use super::{
    Atomic, CheckId, ExprId, Fence, FunctionId, ImageFunction, ImageKind, Lanes, Module, ObjectId,
    Operands, Pointer, Query, RegId, RowId, SiteId, Space, Span, TwoResults, Ty,
};

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    Assign(RegId, ExprId),
    /// Assigns some lanes of a vector.
    AssignLanes(RegId, Lanes, ExprId),
    /// `result = function(args..., &out)`.
    TwoResults {
        function: TwoResults,
        args: Operands,
        result: RegId,
        out: RegId,
    },
    /// An access as the author wrote it. The bounds pass leaves none, and none can be printed.
    Unguarded(Box<Request>),
    Access(Box<Access>),
    Image(Box<ImageOp>),
    Print(Box<Print>),
    /// A private object's declaration is reached.
    Declare(ObjectId),
    /// Sets a private object to zero.
    Zero(ObjectId),
    ClearLocal(Box<ClearLocal>),

    Call(Box<Call>),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Break,
    Continue,
    Return,

    /// `divergent` is set if only some work-items of a group might come here.
    Barrier {
        fences: Fences,
        divergent: bool,
        span: Span,
        /// With a journal: the place to name if some work-items do skip it.
        site: Option<SiteId>,
    },
    Fence(Fence, Fences),
    /// Sets the register to whether the condition holds for any work-item of the group. A barrier.
    Vote(RegId, ExprId),
    /// A side effect, without which a compiler may assume that a loop ends.
    Progress,
    /// Records in the status buffer that the access here was wrongly proven safe.
    Tripped(SiteId),
    /// Records in the status buffer that the loop budget ran out in this loop.
    BudgetSpent(SiteId),
    /// Records a stray access, or a skipped barrier, with the offset and the size as `ulong`s.
    Fault(SiteId, Report, [ExprId; 2]),

    // Only in group loops.
    Items(Box<Items>),
    /// `reg = row[item]`.
    Restore {
        reg: RegId,
        row: RowId,
        item: ExprId,
    },
    /// `row[item] = value`.
    Save {
        row: RowId,
        item: ExprId,
        value: ExprId,
    },
}

/// Fills local objects at the start of a kernel. The group must meet before it uses them.
#[derive(Clone, Debug)]
pub(crate) struct ClearLocal {
    /// Each with the check that stands for its zeroing.
    pub objects: Vec<(ObjectId, CheckId)>,
    /// Zero, but for tripwires.
    pub byte: u8,
    pub manner: Clearing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clearing {
    /// Each work-item does a share.
    Shared,
    /// The same, in a group of this size.
    Sized([u32; 3]),
    /// As `Shared`, in a function that is not inlined.
    OutOfLine,
    /// One does it all.
    Alone,
}

/// Code that runs for each work-item of the group in turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    /// A nest of loops, outermost first.
    pub counters: Vec<Counter>,
    pub body: Block,
    /// The driver is asked not to vectorise it.
    pub stays_scalar: bool,
}

/// An `int` that the loop declares, and that nothing in it assigns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub reg: RegId,
    /// The first value, and the one after the last.
    pub range: [ExprId; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fences {
    pub local: bool,
    pub global: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub callee: FunctionId,
    pub args: Vec<ExprId>,
    pub results: Vec<RegId>,
    /// The callee has a barrier, and only some work-items of a group might come here.
    pub divergent: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub condition: ExprId,
    pub then: Block,
    pub otherwise: Block,
    /// Proven if every work-item of the launch finds the condition false, or true, in that order.
    /// Only branches that may part a group before a barrier have these.
    pub settled: Option<[CheckId; 2]>,
    /// If `then` is only a faster copy of `otherwise`: the bounds checks of each, in pairs.
    pub speculated: Vec<[CheckId; 2]>,
}

/// `continue` goes to `step`, which may `break`.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub condition: Option<ExprId>,
    pub body: Block,
    pub step: Block,
    /// False for `do`, which then has a condition and no step.
    pub test_first: bool,
    pub unroll: Option<Option<u32>>,
    /// Unless this is needless, each iteration gets a side effect, so the loop is not assumed to end.
    pub ends: Option<CheckId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub value: ExprId,
    /// Each falls through to the next.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<u64>>,
    pub body: Block,
}

/// What is done to memory, whatever the address.
#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub kind: OperationKind,
    pub space: Space,
    /// The type of the memory.
    pub ty: Ty,
    /// The bytes that must be inside the object. Less than the size of `ty` only for a 3-vector
    /// without its padding.
    pub width: u64,
    pub align: u64,
    pub volatile: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum OperationKind {
    Load(RegId),
    Store(ExprId),
    /// Stores each scalar to its lane, and touches no other.
    StoreLanes(Vec<(u8, ExprId)>),
    /// With its result, and its operands after the address.
    Atomic(Atomic, RegId, Operands),
}

impl Operation {
    /// The register that gets a value, or zero if the access is stray.
    pub fn result(&self) -> Option<RegId> {
        match self.kind {
            OperationKind::Load(result) | OperationKind::Atomic(_, result, _) => Some(result),
            OperationKind::Store(_) | OperationKind::StoreLanes(_) => None,
        }
    }

    /// Whether it is a plain load of a scalar from memory that the host has filled.
    pub fn can_be_discarded(&self) -> bool {
        matches!(self.kind, OperationKind::Load(_))
            && matches!(self.space, Space::Global | Space::Constant)
            && matches!(self.ty, Ty::Num(_, 1))
            && !self.volatile
    }

    pub fn writes(&self) -> bool {
        !matches!(self.kind, OperationKind::Load(_))
    }

    pub fn operands(&self) -> Operands {
        match &self.kind {
            OperationKind::Load(_) => Operands::new(),
            OperationKind::Store(value) => Operands::from_slice(&[*value]),
            OperationKind::StoreLanes(lanes) => lanes.iter().map(|lane| lane.1).collect(),
            OperationKind::Atomic(_, _, operands) => operands.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub operation: Operation,
    pub pointer: Pointer,
    /// For `v[i]`: the index, and the lane count that it must be under.
    pub lane: Option<(ExprId, u8)>,
    pub span: Span,
}

/// An access at `base + index * stride + displacement`, made only if its guards hold.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub operation: Operation,
    pub base: ExprId,
    pub size: ExprId,
    /// A `ulong`. It is a constant, a register or the cast of one, so the guard sees the value used.
    /// After expansion it may also be `guard ? index : 0`.
    pub index: ExprId,
    pub stride: u64,
    pub displacement: u64,
    /// That `index * stride + displacement + width <= size`, in exact integers. Expansion makes a
    /// guard of it. There is none if constants show it.
    pub inside: Option<CheckId>,
    /// That the object has fewer than 2^32 positions, so that an unsigned 32-bit comparison will do.
    pub small: Option<CheckId>,
    /// Lets a load do without a branch; see [`CheckKind::FirstPosition`](super::CheckKind).
    pub first: Option<CheckId>,
    pub guards: Vec<Guard>,
    /// The checks whose guards have been removed.
    pub proofs: Vec<CheckId>,
    pub site: SiteId,
    pub report: Option<Report>,
}

/// What a failed guard is to record. Expansion makes a [`Stmt::Fault`] of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    /// The object's tag, and the work-item's global id.
    pub values: [ExprId; 4],
}

impl Report {
    pub fn new(m: &mut Module, tag: ExprId) -> Self {
        let [x, y, z] = [0, 1, 2].map(|dimension| m.query(Query::get_global_id, dimension));
        Self {
            values: [tag, x, y, z],
        }
    }
}

/// A condition that must hold, and is tested unless its check is needless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub check: CheckId,
    pub condition: ExprId,
}

/// `read_image*` or `write_image*`, made only if its guards hold.
#[derive(Clone, Debug)]
pub(crate) struct ImageOp {
    pub function: ImageFunction,
    pub image: ExprId,
    pub shape: ImageKind,
    pub coordinates: ExprId,
    pub kind: ImageOpKind,
    pub guards: Vec<Guard>,
    /// The checks whose guards have been removed.
    pub proofs: Vec<CheckId>,
    pub site: SiteId,
    pub report: Option<Report>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ImageOpKind {
    /// Without a sampler, the coordinates must be inside, as for a write.
    Read {
        result: RegId,
        sampler: Option<ExprId>,
    },
    Write(ExprId),
}

impl ImageOpKind {
    /// How many coordinates of an image of this shape must be tested.
    pub fn tested_axes(self, shape: ImageKind) -> usize {
        match self {
            Self::Read {
                sampler: Some(_), ..
            } => 0,
            Self::Read { sampler: None, .. } | Self::Write(_) => super::image_extents(shape).len(),
        }
    }
}

/// `printf`, with one conversion of a number for each argument, and no other.
#[derive(Clone, Debug)]
pub(crate) struct Print {
    pub format: Vec<u8>,
    pub args: Vec<ExprId>,
    pub result: RegId,
}

impl Stmt {
    pub fn branch(condition: ExprId, then: Block, otherwise: Block) -> Self {
        Self::If(Box::new(If {
            condition,
            then,
            otherwise,
            settled: None,
            speculated: Vec::new(),
        }))
    }

    pub fn when(condition: ExprId, then: Block) -> Self {
        Self::branch(condition, then, Block::new())
    }

    /// A barrier that we add, with a fence on local memory.
    pub fn barrier() -> Self {
        Self::Barrier {
            fences: Fences {
                local: true,
                global: false,
            },
            divergent: false,
            span: Span::default(),
            site: None,
        }
    }

    /// A block that `break` leaves and `continue` passes through.
    pub fn breakable(zero: ExprId, body: Block) -> Self {
        Self::Switch(Box::new(Switch {
            value: zero,
            cases: vec![Case {
                labels: vec![None],
                body,
            }],
        }))
    }
}
