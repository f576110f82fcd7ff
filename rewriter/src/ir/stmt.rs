//! Statements: structured control flow, and everything that has an effect.

use super::{
    CheckId, ExprId, FunctionId, Lanes, ObjectId, Operands, Pointer, RegId, SiteId, Space, Span, Ty,
};

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    Assign(RegId, ExprId),
    /// Assigns some lanes of a vector.
    AssignLanes(RegId, Lanes, ExprId),
    /// `result = name(args..., &out)`: `sincos` and its kin.
    TwoResults {
        name: &'static str,
        args: Operands,
        result: RegId,
        out: RegId,
    },
    /// An access as the author wrote it. The bounds pass leaves none, and none can be printed.
    Unguarded(Box<Request>),
    Access(Box<Access>),
    Image(Box<ImageOp>),
    /// A private object's declaration is reached.
    Declare(ObjectId),
    /// Sets a private object to zero.
    Zero(ObjectId),
    /// The work-group sets these local objects to zero, each unless its check is proven, and waits.
    ClearLocal(Vec<(ObjectId, CheckId)>),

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
    },
    /// `mem_fence` or its read or write form.
    Fence(&'static str, Fences),
    /// Sets the register to whether the condition holds for any work-item of the group. A barrier.
    Vote(RegId, ExprId),
    /// Takes one iteration from the loop budget, and sets the register to whether none was left.
    Spend(RegId, SiteId),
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
    /// Unless this is proven, each iteration has a side effect, so the loop is not assumed to end.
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
    /// The type of the memory; for a built-in, what its pointer points to.
    pub ty: Ty,
    /// The bytes that must be inside the object. Less than the size of `ty` only for a 3-vector
    /// without its padding, and more only for a built-in.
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
    /// `result = name(before..., address, after...)`.
    Builtin {
        name: &'static str,
        result: Option<RegId>,
        before: Operands,
        after: Operands,
        writes: bool,
    },
}

impl Operation {
    /// The register that gets a value, or zero if the access is stray.
    pub fn result(&self) -> Option<RegId> {
        match self.kind {
            OperationKind::Load(result) => Some(result),
            OperationKind::Builtin { result, .. } => result,
            OperationKind::Store(_) | OperationKind::StoreLanes(_) => None,
        }
    }

    pub fn writes(&self) -> bool {
        !matches!(
            self.kind,
            OperationKind::Load(_) | OperationKind::Builtin { writes: false, .. }
        )
    }

    pub fn operands(&self) -> Operands {
        match &self.kind {
            OperationKind::Load(_) => Operands::new(),
            OperationKind::Store(value) => Operands::from_slice(&[*value]),
            OperationKind::StoreLanes(lanes) => lanes.iter().map(|lane| lane.1).collect(),
            OperationKind::Builtin { before, after, .. } => {
                before.iter().chain(after).copied().collect()
            }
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
    pub index: ExprId,
    pub stride: u64,
    pub displacement: u64,
    /// That `index * stride + displacement + width <= size`, in exact integers.
    pub inside: Option<CheckId>,
    /// That the object has fewer than 2^32 positions, so that an unsigned 32-bit comparison will do.
    pub small: Option<CheckId>,
    pub guards: Vec<Guard>,
    pub site: SiteId,
    /// The object's tag, if faults are reported.
    pub tag: Option<ExprId>,
}

/// A condition that must hold, and is tested unless its check is proven.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub check: CheckId,
    pub condition: ExprId,
}

/// `read_image*` or `write_image*`, made only if its guards hold.
#[derive(Clone, Debug)]
pub(crate) struct ImageOp {
    pub name: &'static str,
    pub image: ExprId,
    /// A register.
    pub coordinates: ExprId,
    pub kind: ImageOpKind,
    pub guards: Vec<Guard>,
    pub site: SiteId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ImageOpKind {
    /// With `tame`, floating-point coordinates are first brought within reach of the image.
    Read {
        result: RegId,
        sampler: ExprId,
        tame: bool,
    },
    Write(ExprId),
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
