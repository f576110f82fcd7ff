//! Statements.

use super::{ExprId, Id, Initializer, VarId};
use crate::source::Span;

pub type StmtId = Id<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Conditions are values of any scalar or pointer type.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// A value, or `void`, that is evaluated and dropped.
    Expr(ExprId),
    /// The declaration of a private variable. `local` and `constant` ones have no statement. One that a
    /// jump may pass over is also declared, without an initialiser, at the start of its function.
    Declare(VarId, Option<Initializer>),
    Block(Vec<StmtId>),
    /// A whole `if`, `else if`, ... chain.
    If {
        arms: Vec<(ExprId, StmtId)>,
        otherwise: Option<StmtId>,
    },
    /// `for`, `while` or, without `test_first`, `do`. A `for` loop's first clause precedes it in a block.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        test_first: bool,
        unroll: Option<Unroll>,
    },
    /// `value` is a promoted integer.
    Switch {
        value: ExprId,
        body: StmtId,
    },
    /// A label of the innermost switch, at any depth within it: a `case` with its value in the
    /// switch's type, extended like [`super::ExprKind::Int`], or `default`. It is always a direct
    /// child of a block, and what it labels follows it there.
    Label(Option<u64>),
    Break,
    Continue,
    /// The value has the function's return type. It may be missing in any function; one of type
    /// `void` is evaluated for its effects.
    Return(Option<ExprId>),
}

impl StmtKind {
    /// Visits the expressions that the statement itself evaluates.
    #[inline]
    pub fn each_expr(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Self::Expr(value) | Self::Return(Some(value)) | Self::Switch { value, .. } => {
                visit(*value)
            }
            Self::Declare(_, Some(initializer)) => {
                initializer.parts.iter().for_each(|part| visit(part.1))
            }
            Self::If { arms, .. } => arms.iter().for_each(|arm| visit(arm.0)),
            Self::Loop {
                condition, step, ..
            } => condition.iter().chain(step).copied().for_each(visit),
            Self::Declare(_, None)
            | Self::Return(None)
            | Self::Block(_)
            | Self::Label(_)
            | Self::Break
            | Self::Continue => {}
        }
    }

    /// Visits the statements directly inside, in source order.
    #[inline]
    pub fn each_child(&self, mut visit: impl FnMut(StmtId)) {
        match self {
            Self::Block(children) => children.iter().copied().for_each(visit),
            Self::If { arms, otherwise } => arms
                .iter()
                .map(|arm| arm.1)
                .chain(*otherwise)
                .for_each(visit),
            Self::Loop { body, .. } | Self::Switch { body, .. } => visit(*body),
            Self::Expr(_)
            | Self::Declare(..)
            | Self::Return(_)
            | Self::Label(_)
            | Self::Break
            | Self::Continue => {}
        }
    }
}

/// `#pragma unroll`, with its count if it has one. `#pragma nounroll` is a count of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unroll(pub Option<u32>);
