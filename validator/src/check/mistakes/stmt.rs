//! Statements and branches.

use super::Walk;
use super::value::{Sources, Value};
use super::variables::State;
use crate::hir::{ExprId, StmtId, StmtKind, VarId};

/// A choice among ways, of which some have been walked.
pub(super) struct Fork {
    mark: usize,
    enclosing: Sources,
    conditions: u32,
    jumps: u32,
    is_dead: bool,
    /// What each way that reaches the end has changed.
    ways: Vec<Vec<(VarId, State)>>,
    hidden: super::sharing::Hidden,
}

impl Walk<'_, '_> {
    pub(super) fn stmt(&mut self, id: StmtId) {
        if !self.spend(1) {
            return;
        }
        match self.tree().stmts[id].kind.clone() {
            StmtKind::Expr(expr) => _ = self.value(expr),
            StmtKind::Declare(var, initializer) => {
                self.variables.put(var, State::Unset);
                if let Some(initializer) = initializer {
                    let value = self.initializer(&initializer);
                    self.variables.set(var, value);
                }
            }
            StmtKind::Block(children) => children.into_iter().for_each(|child| self.stmt(child)),
            StmtKind::If { arms, otherwise } => {
                let mut fork = self.fork();
                for (condition, body) in arms {
                    let test = self.value(condition);
                    // What a condition sets is set on all the ways that are left.
                    fork.mark = self.variables.mark();
                    self.way(&mut fork, &test, true, |walk| walk.stmt(body));
                    self.assume(&test, false);
                }
                self.way(&mut fork, &1.into(), true, |walk| {
                    otherwise.into_iter().for_each(|body| walk.stmt(body))
                });
                self.join(fork);
            }
            StmtKind::Loop { .. } => self.repeat(id),
            StmtKind::Switch { value, body } => self.switch(value, body),
            StmtKind::Label(_) => {
                // It may be reached past anything in its switch, and a nested one from outside its block.
                self.function.is_dead = true;
            }
            StmtKind::Break | StmtKind::Continue => self.jump(false),
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| _ = self.value(value));
                self.jump(true);
            }
        }
    }

    fn jump(&mut self, returns: bool) {
        let function = &mut self.function;
        if !std::mem::replace(&mut function.is_dead, true) {
            let control = function.control();
            *(if returns {
                &mut function.left_function
            } else {
                &mut function.left_loop
            }) = control;
            function.jumps += 1;
        }
    }

    fn switch(&mut self, value: ExprId, body: StmtId) {
        let (value, extent) = (self.value(value), self.survey.extent(body));
        let StmtKind::Block(children) = self.tree().stmts[body].kind.clone() else {
            return self.forget_writes(&extent);
        };
        self.forget_writes(&extent);
        let (mut fork, left_loop) = (self.fork(), self.function.left_loop);
        // A constant may rule out any case, so none is sure to be reached.
        let test = self.unknown(self.atoms.sources(&value.sum));
        let is_label =
            |&child: &StmtId| matches!(self.check.tree.stmts[child].kind, StmtKind::Label(_));
        let cases: Vec<_> = children.split(is_label).skip(1).collect();
        for case in cases
            .into_iter()
            .filter(|_| value.sum.as_constant().is_none())
        {
            self.way(&mut fork, &test, true, |walk| {
                case.iter().for_each(|&child| walk.stmt(child))
            });
        }
        fork.ways = vec![Vec::new()];
        self.join(fork);
        if self.survey.may_have_barrier(&extent) {
            self.function.shared.meet();
        }
        if !extent.continues {
            self.function.left_loop = left_loop;
        }
    }

    pub(super) fn fork(&mut self) -> Fork {
        let function = &self.function;
        Fork {
            mark: self.variables.mark(),
            enclosing: function.enclosing,
            conditions: function.conditions,
            jumps: function.jumps,
            is_dead: function.is_dead,
            ways: Vec::new(),
            hidden: function.shared.begin_fork(),
        }
    }

    /// Goes on as a work-item does for which a test gives `truth`.
    pub(super) fn assume(&mut self, test: &Value, truth: bool) {
        match test.sum.as_constant() {
            Some(constant) => self.function.is_dead |= (constant != 0) != truth,
            None => {
                let mut sources = self.atoms.sources(&test.sum);
                if !truth && sources.intersects(Sources::LEADER) {
                    sources = sources.difference(Sources::LEADER) | Sources::ID;
                }
                self.function.enclosing |= sources;
                self.function.conditions += 1;
            }
        }
    }

    /// Walks one way, and comes back to where it began.
    pub(super) fn way(
        &mut self,
        fork: &mut Fork,
        test: &Value,
        truth: bool,
        walk: impl FnOnce(&mut Self),
    ) {
        let function = &self.function;
        let before = (function.enclosing, function.conditions, function.is_dead);
        self.assume(test, truth);
        if !self.function.is_dead {
            walk(self);
        }
        let changes = self.variables.undo(fork.mark);
        if self.spend(changes.len()) && !self.function.is_dead {
            fork.ways.push(changes);
        }
        let function = &mut self.function;
        function.shared.end_way(&mut fork.hidden);
        (function.enclosing, function.conditions, function.is_dead) = before;
    }

    pub(super) fn join(&mut self, fork: Fork) {
        let function = &mut self.function;
        let tests = std::mem::replace(&mut function.enclosing, fork.enclosing);
        function.conditions = fork.conditions + u32::from(function.jumps != fork.jumps);
        function.is_dead = fork.is_dead || fork.ways.is_empty();
        function.shared.join(fork.hidden);
        let is_only = fork.ways.len() == 1;
        for (var, state) in fork.ways.into_iter().flat_map(|way| way.into_iter().rev()) {
            match state {
                State::Set(value) if !is_only => {
                    self.touch(var, self.atoms.sources(&value.sum) | tests)
                }
                state if is_only => self.variables.put(var, state),
                _ => {}
            }
        }
    }
}
