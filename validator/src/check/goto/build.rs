//! The statements and expressions that stand for jumps.

use super::{Eliminator, Item, Label};
use crate::check::constant::Known;
use crate::check::ty;
use crate::hir::{BinaryOp, ExprId, ExprKind, LogicalOp, Scalar, Span, StmtId, StmtKind};

impl Eliminator<'_, '_> {
    /// A loop that goes round again for a jump to one of these labels.
    pub(super) fn repeat_for(&mut self, body: StmtId, labels: &[Label]) -> StmtId {
        let mut condition = self.compare(BinaryOp::Eq, labels[0]);
        for &label in &labels[1..] {
            let next = self.compare(BinaryOp::Eq, label);
            condition = self.expr(ExprKind::Logical(LogicalOp::Or, condition, next));
        }
        let span = self
            .labels
            .loops
            .get(&labels[0])
            .copied()
            .unwrap_or(self.span);
        self.repeat(body, condition, span)
    }

    pub(super) fn repeat(&mut self, body: StmtId, condition: ExprId, span: Span) -> StmtId {
        let kind = StmtKind::Loop {
            condition: Some(condition),
            step: None,
            body,
            test_first: false,
            unroll: None,
        };
        self.check.statement(kind, span)
    }

    /// A statement, and then a `break` if it has left a jump under way.
    pub(super) fn then_break(&mut self, first: StmtId) -> StmtId {
        let leave = self.stmt(StmtKind::Break);
        let test = self.when(BinaryOp::Ne, 0, leave);
        self.stmt(StmtKind::Block(vec![first, test]))
    }

    pub(super) fn jump(&mut self, label: Label) -> Item {
        Item::Stmt(self.set(label), vec![label])
    }

    pub(super) fn jump_unless(&mut self, condition: ExprId, label: Label) -> Item {
        let (stay, leave) = (self.stmt(StmtKind::Block(Vec::new())), self.set(label));
        Item::Stmt(
            self.stmt(StmtKind::If {
                arms: vec![(condition, stay)],
                otherwise: Some(leave),
            }),
            vec![label],
        )
    }

    pub(super) fn set(&mut self, label: Label) -> StmtId {
        let (target, value) = (
            self.check.variable(self.target, self.span),
            self.check.int(label.into(), Scalar::Int, self.span),
        );
        let assignment = self.expr(ExprKind::Assign { target, value });
        self.stmt(StmtKind::Expr(assignment))
    }

    pub(super) fn when(&mut self, op: BinaryOp, label: Label, body: StmtId) -> StmtId {
        let condition = self.compare(op, label);
        self.stmt(StmtKind::If {
            arms: vec![(condition, body)],
            otherwise: None,
        })
    }

    pub(super) fn compare(&mut self, op: BinaryOp, label: Label) -> ExprId {
        let place = self.check.variable(self.target, self.span);
        let (target, label) = (
            self.expr(ExprKind::Load(place)),
            self.check.int(label.into(), Scalar::Int, self.span),
        );
        self.expr(ExprKind::Binary(op, target, label))
    }

    pub(super) fn expr(&mut self, kind: ExprKind) -> ExprId {
        self.check.add(kind, ty::INT, self.span, Known::No)
    }

    pub(super) fn stmt(&mut self, kind: StmtKind) -> StmtId {
        self.check.statement(kind, self.span)
    }
}
