//! Adding expressions to the tree, with what their parents will need to know about them.

use super::constant::{Known, Number};
use super::{Checker, ty};
use crate::hir::{Expr, ExprId, ExprKind, Qualifiers, Scalar, Space, Span, TypeId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// The constant value or, of a place, the constant address.
    pub known: Known,
    /// Levels of the tree from here down. A chain of operators counts as one.
    pub height: u32,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub space: Space,
    pub qualifiers: Qualifiers,
    /// It is within the element just past the end of an array, so only its address may be used.
    pub is_past_end: bool,
}

impl Place {
    pub fn new(space: Space, qualifiers: Qualifiers) -> Self {
        Self {
            space,
            qualifiers,
            is_past_end: false,
        }
    }
}

impl Checker<'_> {
    #[inline]
    pub fn type_of(&self, expr: ExprId) -> TypeId {
        self.tree.exprs[expr].ty
    }

    #[inline]
    pub fn span(&self, expr: ExprId) -> Span {
        self.tree.exprs[expr].span
    }

    #[inline]
    pub(super) fn is_poison(&self, expr: ExprId) -> bool {
        self.type_of(expr) == ty::ERROR
    }

    #[inline]
    pub(super) fn known(&self, expr: ExprId) -> Known {
        self.facts[expr.index()].known
    }

    #[inline]
    pub(super) fn place(&self, expr: ExprId) -> Option<Place> {
        self.facts[expr.index()].place
    }

    #[inline]
    pub(super) fn height(&self, expr: ExprId) -> u32 {
        self.facts[expr.index()].height
    }

    /// Parentheses make no node; they only widen the span.
    #[inline]
    pub fn parenthesize(&mut self, expr: ExprId, span: Span) -> ExprId {
        self.tree.exprs[expr].span = span;
        expr
    }

    /// Adds a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span, known: Known) -> ExprId {
        self.add_node(kind, ty, span, known, None)
    }

    /// Adds a place, or a value if `place` is `None`.
    /// Each caller knows its `kind`, so inlining leaves one arm of `height_below`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add_node(
        &mut self,
        kind: ExprKind,
        ty: TypeId,
        span: Span,
        known: Known,
        place: Option<Place>,
    ) -> ExprId {
        let height = self.height_below(&kind) + 1;
        if height > self.limits.nesting {
            self.too_deep(span, "this expression");
        }
        self.facts.push(Facts {
            known,
            height,
            place,
        });
        let is_builtin = matches!(kind, ExprKind::Builtin(..) | ExprKind::Print(..));
        let id = self.tree.exprs.push(Expr { kind, ty, span });
        if is_builtin {
            self.tree.builtin_calls.push(id);
        }
        id
    }

    /// Stands for an expression that has been reported.
    #[cold]
    pub fn poison(&mut self, span: Span) -> ExprId {
        debug_assert!(self.sink.has_errors());
        self.add(ExprKind::Int(0), ty::ERROR, span, Known::No)
    }

    /// An integer constant; `value` is already extended as its type demands.
    #[inline]
    pub fn int(&mut self, value: u64, scalar: Scalar, span: Span) -> ExprId {
        let known = Known::Number(Number::Int(value));
        self.add(ExprKind::Int(value), ty::of(scalar), span, known)
    }

    #[inline]
    pub(super) fn float(&mut self, value: f64, scalar: Scalar, span: Span) -> ExprId {
        let known = Known::Number(Number::Float(value));
        self.add(ExprKind::Float(value), ty::of(scalar), span, known)
    }

    pub(super) fn null(&mut self, ty: TypeId, span: Span) -> ExprId {
        self.add(ExprKind::Null, ty, span, Known::address(None, 0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn height_below(&self, kind: &ExprKind) -> u32 {
        use ExprKind::*;
        match *kind {
            Binary(_, left, right)
            | Logical(_, left, right)
            | Comma(left, right)
            | Offset {
                pointer: left,
                index: right,
                ..
            } => self.height_in_chain(left).max(self.height(right)),
            _ => {
                let mut height = 0;
                kind.each_operand(|operand| height = height.max(self.height(operand)));
                height
            }
        }
    }

    /// The height of a left operand. One that continues a chain is walked with a loop by readers of
    /// the tree, and so is level with its parent.
    fn height_in_chain(&self, left: ExprId) -> u32 {
        let mut link = left;
        // A conversion and a splat are the most that the checker puts between two links.
        for _ in 0..3 {
            match self.tree.exprs[link].kind {
                ExprKind::Convert(operand) | ExprKind::Splat(operand) => link = operand,
                ExprKind::Binary(..)
                | ExprKind::Logical(..)
                | ExprKind::Comma(..)
                | ExprKind::Offset { .. } => return self.height(link) - 1,
                _ => break,
            }
        }
        self.height(left)
    }
}
