//! Loops: their counters, and how many rounds they are sure to make.

use super::Walk;
use super::survey::Extent;
use super::value::{Atom, Sources, Sum, Value};
use crate::hir::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, VarId};

/// Counters that are looked for in one loop.
const MAX_COUNTERS: usize = 4;

/// A loop that is being walked.
#[derive(Clone, Copy)]
pub(super) struct Rounds {
    /// How many rounds have been made.
    pub count: Atom,
    /// The count in the last round, if the loop is sure to come to it.
    pub last: Option<i64>,
    pub condition: Option<ExprId>,
}

/// `var op= amount`, once in each round.
struct Step {
    var: VarId,
    start: Value,
    op: BinaryOp,
    amount: ExprId,
}

impl Walk<'_, '_> {
    pub(super) fn repeat(&mut self, id: StmtId) {
        let StmtKind::Loop {
            condition,
            step,
            body,
            test_first,
            ..
        } = self.tree().stmts[id].kind
        else {
            return;
        };
        let (whole, inside) = (self.survey.extent(id), self.survey.extent(body));
        let steps = self.steps(step.or_else(|| self.last_effect(body, &inside)), &whole);
        let function = &self.function;
        let before = (function.enclosing, function.left_loop, function.is_dead);
        let (conditions, accesses) = (function.conditions, function.shared.mark());

        let round = Sources::round(function.loops.len());
        let count = self.atoms.atom(round);
        self.function.loops.push(Rounds {
            count,
            last: None,
            condition,
        });
        self.anticipate(&whole);
        steps
            .into_iter()
            .for_each(|step| self.start_counter(step, count, round));
        if let Some(condition) = condition.filter(|_| test_first) {
            self.test_rounds(condition, round, !inside.breaks && !inside.returns);
        }
        self.stmt(body);
        if !self.survey.may_have_barrier(&whole) {
            self.check_next_round(accesses);
        }
        if inside.continues {
            self.forget_writes(&whole);
        }
        for tail in step.into_iter().chain(condition.filter(|_| !test_first)) {
            self.value(tail);
        }

        let function = &mut self.function;
        function.loops.pop();
        (function.enclosing, function.left_loop, function.is_dead) = before;
        function.conditions = conditions + u32::from(inside.returns);
        // What was written in the loop was written in rounds that are no longer told apart.
        function
            .shared
            .end_loop(accesses, self.survey.may_have_barrier(&whole));
        self.forget_writes(&whole);
    }

    /// The statement that ends a `while` loop's body, if every round comes to it.
    fn last_effect(&self, body: StmtId, extent: &Extent) -> Option<ExprId> {
        let StmtKind::Block(children) = &self.tree().stmts[body].kind else {
            return None;
        };
        match self.tree().stmts[*children.last()?].kind {
            StmtKind::Expr(effect) if !extent.continues => Some(effect),
            _ => None,
        }
    }

    /// The variables that only this expression changes in a loop.
    fn steps(&mut self, mut rest: Option<ExprId>, extent: &Extent) -> Vec<Step> {
        let (writes, mut steps) = (self.survey.writes(extent), Vec::new());
        for _ in 0..MAX_COUNTERS {
            let Some(mut effect) = rest.take().filter(|_| self.spend(writes.len())) else {
                break;
            };
            if let ExprKind::Comma(left, right) = self.tree().exprs[effect].kind {
                (rest, effect) = (Some(left), right);
            }
            let is_sole =
                |step: &Step| writes.iter().filter(|write| write.var == step.var).count() == 1;
            steps.extend(self.step(effect).filter(is_sole));
        }
        steps
    }

    fn step(&self, effect: ExprId) -> Option<Step> {
        let kind = |id: ExprId| &self.tree().exprs[id].kind;
        let (op, target, amount) = match *kind(effect) {
            ExprKind::Update {
                op, target, value, ..
            } => (op, target, value),
            ExprKind::Assign { target, value } => match *kind(value) {
                ExprKind::Binary(op, old, amount) if self.loads(old, target) => {
                    (op, target, amount)
                }
                _ => return None,
            },
            _ => return None,
        };
        let &ExprKind::Var(var) = kind(target) else {
            return None;
        };
        let is_counter = self.is_followed(var) && self.check.is_integer(self.check.type_of(target));
        let start = self.variables.value(var).filter(|_| is_counter)?.clone();
        Some(Step {
            var,
            start,
            op,
            amount,
        })
    }

    /// Whether `value` reads the variable `place`.
    fn loads(&self, value: ExprId, place: ExprId) -> bool {
        let kind = |id: ExprId| &self.tree().exprs[id].kind;
        matches!((kind(value), kind(place)), (&ExprKind::Load(from), ExprKind::Var(var))
            if matches!(kind(from), ExprKind::Var(other) if other == var))
    }

    fn start_counter(&mut self, step: Step, count: Atom, round: Sources) {
        // The amount is looked at out of its turn, so nothing is reported of it and nothing kept.
        let (mark, was_dead) = (
            self.variables.mark(),
            std::mem::replace(&mut self.function.is_dead, true),
        );
        let amount = self.value(step.amount).sum;
        self.variables.undo(mark);
        self.function.is_dead = was_dead;
        let sources = self.atoms.sources(&amount) | round;
        let sign = if step.op == BinaryOp::Sub { -1 } else { 1 };
        let value = match (
            step.op,
            amount.as_constant().and_then(|it| it.checked_mul(sign)),
        ) {
            (BinaryOp::Add | BinaryOp::Sub, Some(amount)) => {
                self.atoms.add(&step.start, amount, &Value::from(count).sum)
            }
            (BinaryOp::Add | BinaryOp::Sub, None) => {
                let distance = self.atoms.fresh(sources);
                self.atoms.add(&step.start, sign, &distance.sum)
            }
            _ => self
                .atoms
                .fresh(sources | self.atoms.sources(&step.start.sum) | Sources::STRIDE),
        };
        self.variables.set(step.var, value);
    }

    /// Enters the body. `runs_out` says that nothing but the condition ends the loop.
    fn test_rounds(&mut self, condition: ExprId, round: Sources, runs_out: bool) {
        let (test, comparison) = self.comparison(condition);
        let Some(rounds) = self.function.loops.last_mut() else {
            return;
        };
        match comparison.and_then(|(op, excess)| trip_count(op, &excess, rounds.count)) {
            Some(0) => self.function.is_dead = true,
            Some(trips) => rounds.last = runs_out.then_some(trips - 1),
            // If any round is made, the first is.
            None if test.sum.as_constant().is_none() => {
                let sources = self.atoms.sources(&test.sum).difference(round);
                self.function.enclosing |= sources;
                // An outer loop's first round may skip this one.
                let outer = Sources::loops(self.function.loops.len() - 1);
                self.function.conditions += u32::from(sources.intersects(outer));
            }
            None => self.assume(&test, true),
        }
    }
}

/// For how many values of `count`, from zero on, `excess op 0` holds, if it ends.
fn trip_count(op: BinaryOp, excess: &Sum, count: Atom) -> Option<i64> {
    let [(atom, step)] = excess.terms[..] else {
        return None;
    };
    let (start, step) = (i128::from(excess.constant), i128::from(step));
    // As `start + step * count < 0`.
    let (start, step) = match op {
        BinaryOp::Lt => (start, step),
        BinaryOp::Le => (start - 1, step),
        BinaryOp::Gt => (-start, -step),
        BinaryOp::Ge => (-start - 1, -step),
        BinaryOp::Ne if start % step == 0 && start / step <= 0 => (-start.abs(), step.abs()),
        _ => return None,
    };
    let trips = (atom == count && step > 0).then(|| ((-start).max(0) + step - 1) / step)?;
    trips.try_into().ok()
}
