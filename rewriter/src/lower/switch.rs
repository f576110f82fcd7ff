//! `switch`, whose labels may be anywhere in its body.
//!
//! Mostly they are at its top level, and it stays a `switch`. Otherwise (Duff's device) the body is
//! run from its start in a seeking state, which skips statements and enters whatever holds the label.

use std::ops::Range;

use webcl_validator::hir::{self, StmtKind};

use super::{Lowerer, Result, malformed};
use crate::ir::{BinaryOp, Block, Case, ExprId, LogicalOp, Loop, RegId, Stmt, Switch, Ty};

pub(super) struct Seek {
    /// The number of the label sought, counting from 1; zero once it is found.
    target: RegId,
    labels: Vec<Option<u64>>,
}

impl Lowerer<'_> {
    pub(super) fn switch(&mut self, value: hir::ExprId, body: hir::StmtId) -> Result<()> {
        let value = self.condition(value)?;
        let children = match &self.tree.stmts[body].kind {
            StmtKind::Block(children) => children,
            _ => std::slice::from_ref(&body),
        };
        let mut skipped = Vec::new();
        self.survey(body, &mut skipped);
        // A jump over a declaration zeroes the variable, as reaching it would.
        for var in skipped {
            self.declare(var, None)?;
        }
        let is_label = |id| matches!(self.tree.stmts[id].kind, StmtKind::Label(_));
        if children
            .iter()
            .any(|&child| !is_label(child) && self.survey(child, &mut Vec::new()))
        {
            return self.seeking_switch(value, body);
        }
        let mut cases: Vec<Case> = Vec::new();
        for &child in children {
            if let StmtKind::Label(label) = self.tree.stmts[child].kind {
                match cases.last_mut() {
                    Some(case) if case.body.is_empty() => case.labels.push(label),
                    _ => cases.push(Case {
                        labels: vec![label],
                        body: Block::new(),
                    }),
                }
            } else if let Some(case) = cases.last_mut() {
                case.body
                    .append(&mut self.nested(|this| this.stmt(child))?.0);
            }
        }
        self.block
            .push(Stmt::Switch(Box::new(Switch { value, cases })));
        Ok(())
    }

    /// Whether a statement holds a label of the switch in hand. Adds the variables that a jump to one
    /// of them can pass over.
    fn survey(&self, id: hir::StmtId, skipped: &mut Vec<hir::VarId>) -> bool {
        match &self.tree.stmts[id].kind {
            StmtKind::Label(_) => true,
            StmtKind::Block(children) => {
                let mut before_label = false;
                for &child in children.iter().rev() {
                    match self.tree.stmts[child].kind {
                        StmtKind::Declare(var, _) if before_label => skipped.push(var),
                        _ => before_label |= self.survey(child, skipped),
                    }
                }
                before_label
            }
            StmtKind::If { arms, otherwise } => {
                arms.iter()
                    .map(|arm| arm.1)
                    .chain(*otherwise)
                    .filter(|&body| self.survey(body, skipped))
                    .count()
                    > 0
            }
            StmtKind::Loop { body, .. } => self.survey(*body, skipped),
            _ => false,
        }
    }

    fn seeking_switch(&mut self, value: ExprId, body: hir::StmtId) -> Result<()> {
        let target = self.module.temp(Ty::INT);
        let outer = self.seek.replace(Seek {
            target,
            labels: Vec::new(),
        });
        let (body, _) = self.nested(|this| this.seeking(body))?;
        let labels = std::mem::replace(&mut self.seek, outer)
            .map(|seek| seek.labels)
            .unwrap_or_default();

        let m = &mut self.module;
        let mut choose = |label, number| Case {
            labels: vec![label],
            body: vec![Stmt::Assign(target, m.int(Ty::INT, number)), Stmt::Break],
        };
        let mut cases: Vec<Case> = labels
            .iter()
            .zip(1..)
            .map(|(&label, number)| choose(label, number))
            .collect();
        if !labels.contains(&None) {
            cases.push(choose(None, -1));
        }
        self.block
            .push(Stmt::Switch(Box::new(Switch { value, cases })));
        self.block.push(Stmt::breakable(m.int(Ty::INT, 0), body));
        Ok(())
    }

    /// Lowers a statement that may be entered while seeking, and gives the numbers of its labels.
    fn seeking(&mut self, id: hir::StmtId) -> Result<Range<i128>> {
        let hir::Stmt { ref kind, span } = self.tree.stmts[id];
        let Some(seek) = &mut self.seek else {
            return malformed(span);
        };
        let (target, first) = (seek.target, seek.labels.len() as i128 + 1);
        let sought = self.module.reg(target);
        let found = self.module.with(sought, BinaryOp::Eq, 0);
        match *kind {
            StmtKind::Label(label) => {
                seek.labels.push(label);
                let (here, zero) = (
                    self.module.with(sought, BinaryOp::Eq, first),
                    self.module.int(Ty::INT, 0),
                );
                self.block.push(Stmt::branch(
                    here,
                    vec![Stmt::Assign(target, zero)],
                    Block::new(),
                ));
            }
            _ if !self.survey(id, &mut Vec::new()) => {
                let body = self.nested(|this| this.stmt(id))?.0;
                self.block.push(Stmt::branch(found, body, Block::new()));
            }
            StmtKind::Block(ref children) => children
                .iter()
                .try_for_each(|&child| self.seeking(child).map(drop))?,
            StmtKind::If {
                ref arms,
                otherwise,
            } => {
                let open = self.module.temp(Ty::INT);
                let is_open = self.module.reg(open);
                self.block.push(Stmt::Assign(open, found));
                for (condition, body) in arms
                    .iter()
                    .map(|&(condition, body)| (Some(condition), body))
                    .chain(otherwise.map(|body| (None, body)))
                {
                    let enter = self.module.temp(Ty::INT);
                    let (mut test, holds) = self.nested(|this| {
                        condition.map_or(Ok(is_open), |condition| this.condition(condition))
                    })?;
                    test.push(Stmt::Assign(enter, self.module.truth(holds)));
                    let (mut body, labels) = self.nested(|this| this.seeking(body))?;
                    body.insert(0, Stmt::Assign(open, self.module.int(Ty::INT, 0)));
                    let inside = Stmt::Assign(enter, self.is_among(sought, labels));
                    self.block.push(Stmt::branch(is_open, test, vec![inside]));
                    self.block
                        .push(Stmt::branch(self.module.reg(enter), body, Block::new()));
                }
            }
            StmtKind::Loop {
                condition,
                step,
                body,
                test_first,
                ..
            } => {
                let (mut body, labels) = self.nested(|this| this.seeking(body))?;
                let mut step = self
                    .nested(|this| step.map_or(Ok(()), |step| this.effects(step)))?
                    .0;
                if let Some(condition) = condition {
                    let (mut test, holds) = self.nested(|this| this.condition(condition))?;
                    test.push(self.break_unless(holds));
                    if test_first {
                        body.insert(0, Stmt::branch(found, test, Block::new()))
                    } else {
                        step.append(&mut test)
                    }
                }
                let inside = self.is_among(sought, labels);
                let enter = self.module.logical(LogicalOp::Or, found, inside);
                let repeat = Loop {
                    condition: None,
                    body,
                    step,
                    test_first: true,
                    unroll: None,
                    ends: None,
                    span,
                };
                self.block.push(Stmt::branch(
                    enter,
                    vec![Stmt::Loop(Box::new(repeat))],
                    Block::new(),
                ));
            }
            _ => return malformed(span),
        }
        Ok(first..self.seek.as_ref().map_or(0, |seek| seek.labels.len()) as i128 + 1)
    }

    fn is_among(&mut self, sought: ExprId, labels: Range<i128>) -> ExprId {
        let m = &mut self.module;
        let (from, until) = (
            m.with(sought, BinaryOp::Ge, labels.start),
            m.with(sought, BinaryOp::Lt, labels.end),
        );
        m.logical(LogicalOp::And, from, until)
    }
}
