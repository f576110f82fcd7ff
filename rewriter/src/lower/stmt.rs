//! Statements. Loops stay loops, so that drivers unroll and vectorise them as before.

use webcl_validator::hir::{self, StmtKind, Unroll};

use super::{Lowerer, Result, malformed};
use crate::ir::walk::Jumps;
use crate::ir::{Block, ExprId, ExprKind, LogicalOp, Loop, Span, Stmt, Ty, UnaryOp};

/// A longer `else if` chain is not nested, since drivers limit nesting.
const NESTED_ARMS: usize = 8;
/// Nor is any chain, once this many arms enclose it.
const ENCLOSING_ARMS: usize = 32;

impl Lowerer<'_> {
    pub(super) fn stmt(&mut self, id: hir::StmtId) -> Result<()> {
        let hir::Stmt { ref kind, span } = self.tree.stmts[id];
        match kind {
            StmtKind::Expr(expr) => self.effects(*expr)?,
            // Where `goto` can repeat it, an initialiser may read what its variable held the last time.
            StmtKind::Declare(var, Some(initializer)) if self.homes[var.index()].is_some() => {
                self.literal(*var, initializer)?
            }
            StmtKind::Declare(var, initializer) => self.declare(*var, initializer.as_ref())?,
            StmtKind::Block(children) => children.iter().try_for_each(|&child| self.stmt(child))?,
            StmtKind::If { arms, otherwise }
                if arms.len() > NESTED_ARMS
                    || (arms.len() > 1 && self.enclosing_arms > ENCLOSING_ARMS) =>
            {
                self.long_chain(arms, *otherwise)?
            }
            StmtKind::If { arms, otherwise } => self.chain(arms, *otherwise)?,
            &StmtKind::Loop {
                condition,
                step,
                body,
                test_first,
                unroll,
            } => {
                let body = self.nested(|this| this.stmt(body))?.0;
                self.repeat(body, condition, step, test_first, unroll, span)?;
            }
            StmtKind::Switch { value, body } => self.switch(*value, *body)?,
            StmtKind::Label(_) => return malformed(span),
            StmtKind::Break => self.block.push(Stmt::Break),
            StmtKind::Continue => self.block.push(Stmt::Continue),
            StmtKind::Return(value) => self.leave(*value)?,
        }
        Ok(())
    }

    fn leave(&mut self, value: Option<hir::ExprId>) -> Result<()> {
        if let Some(id) = value {
            let value = self.value(id)?;
            let results = self.module.functions[self.function].results.clone();
            self.write(&results, value, self.tree.exprs[id].ty);
        }
        self.block.push(Stmt::Return);
        Ok(())
    }

    fn chain(
        &mut self,
        arms: &[(hir::ExprId, hir::StmtId)],
        otherwise: Option<hir::StmtId>,
    ) -> Result<()> {
        // Each condition's effects, its value, and its arm; then joined from the last to the first.
        let mut lowered = Vec::new();
        self.enclosing_arms += arms.len();
        for &(condition, body) in arms {
            let (effects, condition) = self.nested(|this| this.condition(condition))?;
            lowered.push((effects, condition, self.nested(|this| this.stmt(body))?.0));
        }
        let mut rest = self
            .nested(|this| otherwise.map_or(Ok(()), |body| this.stmt(body)))?
            .0;
        self.enclosing_arms -= arms.len();
        for (mut effects, condition, mut then) in lowered.into_iter().rev() {
            match self.module.constant(condition) {
                Some(0) => effects.append(&mut rest),
                Some(_) => effects.append(&mut then),
                None => effects.push(Stmt::branch(condition, then, rest)),
            }
            rest = effects;
        }
        self.block.append(&mut rest);
        Ok(())
    }

    fn long_chain(
        &mut self,
        arms: &[(hir::ExprId, hir::StmtId)],
        otherwise: Option<hir::StmtId>,
    ) -> Result<()> {
        let open = self.module.temp(Ty::INT);
        let (is_open, no, yes) = (
            self.module.reg(open),
            self.module.int(Ty::INT, 0),
            self.module.int(Ty::INT, 1),
        );
        self.block.push(Stmt::Assign(open, yes));
        for &(condition, body) in arms {
            let (mut arm, condition) = self.nested(|this| this.condition(condition))?;
            let mut then = self.nested(|this| this.stmt(body))?.0;
            then.insert(0, Stmt::Assign(open, no));
            arm.push(Stmt::branch(condition, then, Block::new()));
            self.block.push(Stmt::branch(is_open, arm, Block::new()));
        }
        if let Some(body) = otherwise {
            let body = self.nested(|this| this.stmt(body))?.0;
            self.block.push(Stmt::branch(is_open, body, Block::new()));
        }
        Ok(())
    }

    pub(super) fn break_unless(&mut self, condition: ExprId) -> Stmt {
        Stmt::branch(self.module.not(condition), vec![Stmt::Break], Block::new())
    }

    /// Splits a loop's condition into a pure first part and statements that may `break`.
    fn loop_test(&mut self, mut condition: hir::ExprId) -> Result<(Option<ExprId>, Block)> {
        let mut terms = Vec::new();
        while let hir::ExprKind::Logical(LogicalOp::And, left, right) =
            self.tree.exprs[condition].kind
        {
            terms.push(right);
            condition = left;
        }
        terms.push(condition);
        let (mut pure, mut rest) = (None, Block::new());
        for (position, term) in terms.into_iter().rev().enumerate() {
            let (mut effects, term) = self.nested(|this| this.condition(term))?;
            if rest.is_empty() && effects.is_empty() && position < NESTED_ARMS {
                pure =
                    Some(pure.map_or(term, |left| self.module.logical(LogicalOp::And, left, term)));
            } else {
                rest.append(&mut effects);
                rest.push(self.break_unless(term));
            }
        }
        Ok((
            pure.filter(|&pure| self.module.constant(pure).is_none_or(|value| value == 0)),
            rest,
        ))
    }

    fn repeat(
        &mut self,
        mut body: Block,
        condition: Option<hir::ExprId>,
        step: Option<hir::ExprId>,
        mut test_first: bool,
        unroll: Option<Unroll>,
        span: Span,
    ) -> Result<()> {
        let (mut condition, mut tests) = condition
            .map_or(Ok((None, Block::new())), |condition| {
                self.loop_test(condition)
            })?;
        let mut step = self
            .nested(|this| step.map_or(Ok(()), |step| this.effects(step)))?
            .0;
        let mut after = None;
        if test_first
            && condition.is_none()
            && !Jumps::of(&body).breaks
            && let Some(test) = self.countdown(&mut tests)
        {
            (condition, after) = (Some(test), tests.first().cloned());
        }
        if test_first {
            tests.append(&mut body);
            body = tests;
        } else if condition.is_none() || !tests.is_empty() {
            step.extend(
                condition
                    .take()
                    .map(|condition| self.break_unless(condition)),
            );
            step.append(&mut tests);
            test_first = true;
        } else if condition.and_then(|condition| self.module.constant(condition)) == Some(0) {
            let jumps = Jumps::of(&body);
            if !jumps.continues {
                // The `do { } while (0)` of macros is no loop.
                self.block.append(&mut if jumps.breaks {
                    vec![Stmt::breakable(self.module.int(Ty::INT, 0), body)]
                } else {
                    body
                });
                return Ok(());
            }
        }
        if condition.is_none()
            && let Some(Stmt::If(first)) = body.first()
            && matches!((&first.then[..], &first.otherwise[..]), ([Stmt::Break], []))
        {
            condition = Some(self.module.not(first.condition));
            body.remove(0);
        }
        let unroll = unroll.map(|Unroll(count)| count);
        self.block.push(Stmt::Loop(Box::new(Loop {
            condition,
            body,
            step,
            test_first,
            unroll,
            ends: None,
            span,
        })));
        self.block.extend(after);
        Ok(())
    }

    /// For the statements of `while (n--)` and its like: leaves only the update, and returns the test
    /// of `n` itself. The update is due once more when that test fails.
    fn countdown(&mut self, tests: &mut Block) -> Option<ExprId> {
        let m = &mut self.module;
        let [
            Stmt::Assign(old, counter),
            Stmt::Assign(updated, update),
            Stmt::If(exit),
        ] = &tests[..]
        else {
            return None;
        };
        let (ExprKind::Unary(UnaryOp::Not, test), [Stmt::Break], []) = (
            &m.exprs[exit.condition].kind,
            &exit.then[..],
            &exit.otherwise[..],
        ) else {
            return None;
        };
        let (test, counter) = (*test, *counter);
        let is_old = |id: ExprId| m.exprs[id].kind == ExprKind::Reg(*old);
        // The copy goes, so only the test may read it. One with a name could be read later.
        let is_read = !m.regs[*old].name.is_empty() || m.mentions(*update, &|reg| reg == *old);
        if m.exprs[counter].kind != ExprKind::Reg(*updated) || is_read {
            return None;
        }
        let test = match m.exprs[test].kind {
            _ if is_old(test) => counter,
            ExprKind::Binary(op, left, right)
                if op.is_comparison()
                    && is_old(left)
                    && !m.mentions(right, &|reg| reg == *old || reg == *updated) =>
            {
                m.binary(op, counter, right)
            }
            _ => return None,
        };
        *tests = vec![tests.swap_remove(1)];
        Some(test)
    }
}
