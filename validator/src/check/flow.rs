//! Statements, and which of them constant conditions leave reachable.
//!
//! Reachability decides two things only: whether a constant subscript outside its array is an error,
//! and the warning of a missing `return`. Dead code is checked and kept like any other.

use super::constant::wrap;
use super::convert::{Purpose, promoted};
use super::{Checker, ty};
use crate::Code;
use crate::hir::{ExprId, Scalar, Span, Stmt, StmtId, StmtKind, Type};

#[derive(Debug)]
pub(crate) struct Flow {
    /// Whether the code being read can be reached.
    pub is_live: bool,
    /// The enclosing loops and switches, outermost first.
    targets: Vec<Target>,
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            is_live: true,
            targets: Vec::new(),
        }
    }
}

/// What `break` leaves.
#[derive(Debug, Default)]
struct Target {
    is_left: bool,
    is_continued: bool,
    switch: Option<Switch>,
}

#[derive(Debug)]
struct Switch {
    is_reached: bool,
    /// `None` after an error.
    scalar: Option<Scalar>,
    constant: Option<u64>,
    is_matched: bool,
    /// From the `default` of a constant switch until a case matches: the arrays and subscripts that
    /// are errors if none does.
    doubts: Option<Vec<[ExprId; 2]>>,
    labels: Vec<(Option<u64>, Span)>,
}

/// The state to return to after an operand that is not evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluation {
    is_live: bool,
    is_unevaluated: bool,
}

impl Flow {
    pub fn depth(&self) -> usize {
        self.targets.len()
    }

    /// Leaves the loops and switches that a syntax error left open.
    pub fn unwind_to(&mut self, depth: usize) {
        self.targets.truncate(depth);
    }

    /// Puts off the report of a subscript, and says so, if a case to come may make it dead.
    pub(super) fn postpone(&mut self, subscript: [ExprId; 2]) -> bool {
        let mut targets = self.targets.iter_mut().rev();
        let doubts = targets.find_map(|target| target.switch.as_mut()?.doubts.as_mut());
        doubts.map(|doubts| doubts.push(subscript)).is_some()
    }

    pub fn begin_loop(&mut self) {
        self.targets.push(Target::default());
    }

    /// Ends a loop's body, after which its test is live if anything leads there. Says whether a live
    /// `break` leaves the loop.
    pub fn end_loop(&mut self) -> bool {
        let target = self.targets.pop().unwrap_or_default();
        self.is_live |= target.is_continued;
        target.is_left
    }
}

impl Checker<'_> {
    /// Starts the operand of `sizeof` or its kin.
    pub fn suspend_evaluation(&mut self) -> Evaluation {
        Evaluation {
            is_live: std::mem::replace(&mut self.flow.is_live, false),
            is_unevaluated: std::mem::replace(&mut self.is_unevaluated, true),
        }
    }

    pub fn resume_evaluation(&mut self, before: Evaluation) {
        self.flow.is_live = before.is_live;
        self.is_unevaluated = before.is_unevaluated;
    }

    pub fn statement(&mut self, kind: StmtKind, span: Span) -> StmtId {
        let mut below = 0;
        kind.each_expr(|expr| below = below.max(self.height(expr)));
        kind.each_child(|child| below = below.max(self.statement_heights[child.index()]));
        let height = below + 1;
        if height > self.limits.nesting {
            self.too_deep(span, "the code in this statement");
        }
        self.statement_heights.push(height);
        self.tree.stmts.push(Stmt { kind, span })
    }

    /// Starts a switch, and gives its promoted value.
    pub fn begin_switch(&mut self, value: ExprId) -> ExprId {
        let mut value = self.value(value);
        let scalar = match self.kind(self.type_of(value)) {
            Type::Scalar(scalar) if !scalar.is_float() => {
                value = self.convert(value, ty::of(promoted(scalar)));
                Some(promoted(scalar))
            }
            Type::Error => None,
            _ => {
                let found = self.spelt(self.type_of(value));
                let message = format!("`switch` takes an integer, not {found}");
                self.report(Code::TypeMismatch, self.span(value), message);
                None
            }
        };
        let switch = Switch {
            is_reached: std::mem::replace(&mut self.flow.is_live, false),
            scalar,
            constant: self.integer(value).map(|value| value as u64),
            is_matched: false,
            doubts: None,
            labels: Vec::new(),
        };
        self.flow.targets.push(Target {
            switch: Some(switch),
            ..Target::default()
        });
        value
    }

    pub fn end_switch(&mut self) {
        let target = self.flow.targets.pop().unwrap_or_default();
        let Some(mut switch) = target.switch else {
            return;
        };
        let has_default = switch.labels.iter().any(|(value, _)| value.is_none());
        let is_skipped = switch.is_reached && !switch.is_matched && !has_default;
        let is_left = self.flow.is_live || target.is_left || is_skipped;
        self.flow.is_live = true;
        for [array, index] in switch.doubts.take().unwrap_or_default() {
            self.out_of_bounds(array, index);
        }
        self.flow.is_live = is_left;

        switch.labels.sort_by_key(|&(value, _)| value);
        for pair in switch
            .labels
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
        {
            let what = if pair[0].0.is_some() {
                "case"
            } else {
                "`default`"
            };
            self.report(
                Code::DuplicateCase,
                pair[1].1,
                format!("this switch has this {what} already"),
            )
            .label(pair[0].1, "first here");
        }
    }

    /// `case value:` or `default:`.
    pub fn label(&mut self, value: Option<ExprId>, span: Span) -> Option<StmtId> {
        let value = match value {
            Some(value) => Some(self.constant_integer(value, "the value of a `case`")?),
            None => None,
        };
        let mut targets = self.flow.targets.iter_mut().rev();
        let found = targets.find_map(|target| Some((target.switch.as_mut()?, &mut target.is_left)));
        let Some((switch, is_left)) = found else {
            self.report(
                Code::MisplacedStatement,
                span,
                "this label is not within a `switch`",
            );
            return None;
        };
        let scalar = switch.scalar?;
        let value = value.map(|value| wrap(value as u64, scalar));
        switch.labels.push((value, span));
        match (switch.constant, value) {
            (None, _) => self.flow.is_live |= switch.is_reached,
            (Some(_), None) if !switch.is_matched => {
                switch.doubts = Some(Vec::new());
                self.flow.is_live = switch.is_reached;
            }
            // Whatever seemed live so far was so only by way of `default`.
            (constant, value) if constant == value => {
                (switch.is_matched, switch.doubts, *is_left) = (true, None, false);
                self.flow.is_live = switch.is_reached;
            }
            _ => {}
        }
        Some(self.statement(StmtKind::Label(value), span))
    }

    /// `break`, or else `continue`.
    pub fn jump(&mut self, is_break: bool, span: Span) -> StmtId {
        let is_live = std::mem::replace(&mut self.flow.is_live, false);
        let mut targets = self.flow.targets.iter_mut();
        match targets.rfind(|target| is_break || target.switch.is_none()) {
            Some(target) if is_break => target.is_left |= is_live,
            Some(target) => target.is_continued |= is_live,
            None => {
                let message = match is_break {
                    true => "this `break` is not within a loop or a `switch`",
                    false => "this `continue` is not within a loop",
                };
                self.report(Code::MisplacedStatement, span, message)
                    .help("to leave the function, write `return`");
            }
        }
        self.statement(
            if is_break {
                StmtKind::Break
            } else {
                StmtKind::Continue
            },
            span,
        )
    }

    pub fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> StmtId {
        let returns = self
            .function
            .map_or(ty::ERROR, |id| self.tree.functions[id].returns);
        let value = match value {
            None if returns != ty::VOID && returns != ty::ERROR => {
                let message = format!(
                    "this `return` has no value, but the function returns {}",
                    self.spelt(returns)
                );
                self.report(Code::MissingReturn, span, message)
                    .note("the result is then zero");
                None
            }
            None => None,
            Some(value) if returns == ty::VOID => {
                let value = self.value(value);
                if self.type_of(value) != ty::VOID && !self.is_poison(value) {
                    self.report(
                        Code::TypeMismatch,
                        self.span(value),
                        "a `void` function cannot return a value",
                    )
                    .help("write `return;`");
                }
                Some(value)
            }
            Some(value) => Some(self.coerce(value, returns, Purpose::Return)),
        };
        self.flow.is_live = false;
        self.statement(StmtKind::Return(value), span)
    }

    /// `_Static_assert`.
    pub fn static_assertion(&mut self, condition: ExprId, text: Option<Vec<u8>>) {
        if self.constant_integer(condition, "the condition of `_Static_assert`") == Some(0) {
            let text = text.map(|text| crate::diagnostic::quote(&String::from_utf8_lossy(&text)));
            let message = text.map_or("this assertion fails".into(), |text| {
                format!("this assertion fails: {text}")
            });
            self.report(Code::StaticAssertion, self.span(condition), message);
        }
    }
}
