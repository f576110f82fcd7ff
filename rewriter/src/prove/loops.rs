//! Loops. The body is analysed once, for an iteration `t` of which only a range is known.
//!
//! A register that gains `d` in each iteration is `start + t * d` modulo its type, however long the
//! loop runs. What needs proof is a bound on `t`: that the tested counter reaches its limit without
//! wrapping. The same proof shows that the loop ends.

use super::Analysis;
use super::form::{FormId, Value};
use super::formula::{Formula, Op, UNPROVEN, YES};
use super::induction::{Change, Changes};
use super::interval::Interval;
use crate::ir::walk::{self, Jumps};
use crate::ir::{BinaryOp, ExprId, ExprKind, LogicalOp, Loop, Module, RegId, Scalar, UnaryOp};

/// One part of a loop's condition: `counter op limit`, with an invariant limit.
struct Test {
    /// Without the casts around it, all of which keep a value in `values`.
    counter: ExprId,
    values: Interval,
    op: BinaryOp,
    limit: Option<ExprId>,
}

/// If `given` holds, the loop runs while `start + t * step <= last`, and that sum stays at most `ceiling`.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub given: Formula,
    pub start: FormId,
    pub step: FormId,
    pub last: FormId,
    ceiling: i128,
    /// The number of times that the test passes.
    pub count: Formula,
}

impl Analysis<'_> {
    pub(super) fn repeat(&mut self, it: &Loop) {
        let changes = Changes::of(self.module, it);
        self.solver.fuel -= changes.all.len() as i64;
        if self.should_unroll(it, &changes) {
            self.unroll(it, &changes)
        } else {
            self.summarise(it, &changes)
        }
    }

    pub(super) fn summarise(&mut self, it: &Loop, changes: &Changes) {
        // First, since the number of iterations is no value that the loop leaves alone.
        let flags = self.find_flags(changes);
        let mut tests = Vec::new();
        let is_whole = it.condition.is_some_and(|condition| {
            collect_tests(self.module, changes, condition, true, &mut tests)
        });
        // These evaluations are of the first iteration only, so they prove nothing.
        let recording = std::mem::replace(&mut self.recording, false);
        let trip = tests
            .iter()
            .find_map(|test| self.trip(test, changes, it.test_first));
        let t = trip.map(|trip| self.iteration(trip, it.test_first));
        let mut ends = UNPROVEN;
        let heads: Vec<Option<Value>> = changes
            .all
            .iter()
            .map(|(reg, change)| {
                self.head(
                    *reg,
                    change,
                    t,
                    tests.iter().filter(|_| it.test_first),
                    &mut ends,
                )
            })
            .collect();
        self.recording = recording;
        // So far, only a counter that is multiplied has shown that the loop ends.
        let mut geometric = ends;
        ends = self
            .solver
            .formulas
            .or(trip.map_or(UNPROVEN, |trip| trip.given), ends);

        for ((reg, _), head) in changes.all.iter().zip(&heads) {
            if head.is_some() {
                self.state.set((*reg, 0), *head)
            } else {
                self.havoc(*reg)
            }
        }
        let start = self.mark();
        let heads: Vec<Option<Value>> = changes
            .all
            .iter()
            .map(|entry| self.state.get(entry.0, 0))
            .collect();
        let counter = trip.zip(t).and_then(|(trip, t)| self.learn_trip(trip, t));
        if let Some(condition) = it.condition.filter(|_| it.test_first) {
            let truth = self.truth(condition);
            self.solver.assume(truth, true);
            if let Some((trip, t)) = trip.zip(t) {
                let count = self.solver.forms.opaque(trip.count, false);
                let before_last = self.solver.forms.difference(t, count, 1);
                self.solver.learn_form(before_last, trip.given);
            }
        }
        let jumps = Jumps::of(&it.body).or(Jumps::of(&it.step));
        let body = self.mark();
        let (before, outer_flags) = (self.take_iterations(), self.flags.replace(flags));
        self.block(&it.body);
        if jumps.continues {
            self.back_to(body);
            walk::each(&it.body, &mut |stmt| stmt.assigns(|reg| self.havoc(reg)));
        }
        self.block(&it.step);
        // Before the test of a `do` loop is taken to hold, since the loop ends where it does not.
        self.note_flags();
        if let Some(condition) = it.condition.filter(|_| !it.test_first) {
            let truth = self.truth(condition);
            self.solver.assume(truth, true);
        }
        let flags = std::mem::replace(&mut self.flags, outer_flags);
        for ((reg, change), head) in changes.all.iter().zip(heads) {
            if (ends != YES || self.budget.is_some())
                && let Some(head) = head
            {
                let progress = self.progress(*reg, change, head);
                ends = self.solver.formulas.or(ends, progress);
                if let Change::Shrinks { .. } = change {
                    geometric = self.solver.formulas.or(geometric, progress);
                }
            }
        }
        self.record(it.ends, ends);
        let writes = self.coverage.since(start.writes);
        self.back_to(start);
        self.count_loop(before, trip, geometric);
        if jumps.breaks || !it.test_first {
            // Otherwise it leaves from its head, with the values that it has there.
            changes.all.iter().for_each(|entry| self.havoc(entry.0));
        }
        flags
            .into_iter()
            .for_each(|flags| self.restore_flags(flags));
        if let (Some(trip), Some(t), Some(counter), true) = (
            trip,
            t,
            counter,
            is_whole && tests.len() == 1 && it.test_first && !jumps.any(),
        ) {
            self.spread_writes(writes, trip, t, counter);
        }
    }

    /// The number of iterations finished so far.
    fn iteration(&mut self, trip: Trip, test_first: bool) -> FormId {
        let formulas = &mut self.solver.formulas;
        // A `do` loop tests the counter of the iteration to come, and runs at least the first.
        let (zero, last) = (
            formulas.point(0),
            formulas.offset(trip.count, -i128::from(!test_first)),
        );
        let last = formulas.binary(Op::Max, last, zero);
        let range = formulas.binary(Op::Join, zero, last);
        let range = formulas.binary(Op::Given, trip.given, range);
        self.solver.forms.opaque(range, false)
    }

    /// Learns that the counter does not wrap, and returns it.
    fn learn_trip(&mut self, trip: Trip, t: FormId) -> Option<FormId> {
        let forms = &mut self.solver.forms;
        let gain = forms.product(t, trip.step)?;
        let counter = forms.combine(trip.start, 1, gain)?;
        // Without data in it, the ranges of its parts say as much.
        if !forms.is_uniform(trip.start) {
            let excess = forms.affine(-trip.ceiling, 1, counter);
            self.solver.learn_form(excess, trip.given);
        }
        Some(counter)
    }

    /// What an expression gains in each iteration, modulo its type.
    fn slope(&mut self, id: ExprId, changes: &Changes) -> Option<Value> {
        let m = self.module;
        if changes.is_invariant(m, id) {
            return Some(self.solver.forms.constant(0).into());
        }
        match m.exprs[id].kind {
            ExprKind::Reg(reg) => self.gain(changes.get(reg)?),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => {
                let (left, right) = (self.slope(left, changes)?, self.slope(right, changes)?);
                self.sum(left, op == BinaryOp::Sub, right)
            }
            ExprKind::Binary(BinaryOp::Mul, left, right) => {
                let (varying, factor) = if changes.is_invariant(m, right) {
                    (left, right)
                } else {
                    (right, left)
                };
                let slope = self
                    .slope(varying, changes)
                    .filter(|_| changes.is_invariant(m, factor))?;
                let factor = self.value(factor, 0);
                Some(Value {
                    form: self.solver.forms.product(slope.form, factor.form)?,
                    valid: self.solver.formulas.and(slope.valid, factor.valid),
                })
            }
            ExprKind::Cast(inner)
                if m.ty(inner).integer().is_some() && m.ty(inner).size() >= m.ty(id).size() =>
            {
                self.slope(inner, changes)
            }
            _ => None,
        }
    }

    fn gain(&mut self, change: &Change) -> Option<Value> {
        let Change::Linear(amounts) = change else {
            return None;
        };
        let zero = self.solver.forms.constant(0).into();
        amounts.iter().try_fold(zero, |total, &(amount, subtract)| {
            let amount = self.value(amount, 0);
            self.sum(total, subtract, amount)
        })
    }

    fn sum(&mut self, a: Value, subtract: bool, b: Value) -> Option<Value> {
        let form = self
            .solver
            .forms
            .combine(a.form, if subtract { -1 } else { 1 }, b.form)?;
        Some(Value {
            form,
            valid: self.solver.formulas.and(a.valid, b.valid),
        })
    }

    fn limit(&mut self, test: &Test) -> Value {
        match test.limit {
            Some(limit) => self.exact(limit, 0),
            None => self.solver.forms.constant(0).into(),
        }
    }

    fn trip(&mut self, test: &Test, changes: &Changes, test_first: bool) -> Option<Trip> {
        let slope = self.slope(test.counter, changes)?;
        let (first, limit) = (self.exact(test.counter, 0), self.limit(test));
        // A loop that counts down is one that counts up, with everything negated.
        let (sign, is_strict) = match (test.op, self.solver.forms.as_constant(slope.form)) {
            (BinaryOp::Lt, _) | (BinaryOp::Ne, Some(1)) => (1, true),
            (BinaryOp::Le, _) => (1, false),
            (BinaryOp::Gt, _) | (BinaryOp::Ne, Some(-1)) => (-1, true),
            (BinaryOp::Ge, _) => (-1, false),
            _ => return None,
        };
        let values = test.values.mul(Interval::point(sign));
        let forms = &mut self.solver.forms;
        let (start, step, last) = (
            forms.affine(0, sign, first.form)?,
            forms.affine(0, sign, slope.form)?,
            forms.affine(-i128::from(is_strict), sign, limit.form)?,
        );
        let room = forms.combine(last, -1, start)?;
        // Neither the first value tested nor the first that fails the test may wrap.
        let (first_tested, overshoot) = (
            forms.combine(start, (!test_first).into(), step)?,
            forms.combine(last, 1, step)?,
        );
        let excesses = [first_tested, overshoot].map(|value| forms.affine(-values.high, 1, value));
        let [first_fits, last_fits] = excesses.map(|excess| self.solver.non_positive(excess));
        let (above_floor, advances) = (
            self.solver.at_least(start, values.low),
            self.solver.at_least(step, 1),
        );
        // `!=` stops only a counter that is first tested short of its limit, or at it.
        let reaches_limit = if test.op == BinaryOp::Ne {
            self.solver.at_least(room, -i128::from(test_first))
        } else {
            YES
        };
        let (rooms, steps) = (self.solver.range(room), self.solver.range(step));
        let formulas = &mut self.solver.formulas;
        let given = formulas.all([
            slope.valid,
            first.valid,
            limit.valid,
            first_fits,
            last_fits,
            above_floor,
            advances,
            reaches_limit,
        ]);
        let (whole, zero) = (
            formulas.binary(Op::FloorDiv, rooms, steps),
            formulas.point(0),
        );
        let count = formulas.offset(whole, 1);
        let count = formulas.binary(Op::Max, count, zero);
        (given != UNPROVEN).then_some(Trip {
            given,
            start,
            step,
            last,
            ceiling: values.high,
            count,
        })
    }

    /// A register's value at the head of any iteration, if anything is known of it.
    fn head<'t>(
        &mut self,
        reg: RegId,
        change: &Change,
        t: Option<FormId>,
        mut tests: impl Iterator<Item = &'t Test>,
        ends: &mut Formula,
    ) -> Option<Value> {
        let scalar = self.module.regs[reg].ty.integer()?;
        let start = self.state.get(reg, 0)?;
        match *change {
            Change::Linear(_) => {
                let (t, gain) = (t?, self.gain(change)?);
                let form = self.solver.forms.product(t, gain.form)?;
                self.sum(start, false, Value { form, ..gain })
            }
            Change::Counts(least, most) => {
                // The mean gain need not be whole, but only its range is ever used.
                let each = self.solver.formulas.constant(Interval::new(least, most));
                let mean = self.solver.forms.opaque(each, false);
                let gain = self.solver.forms.product(t?, mean)?;
                self.sum(start, false, gain.into())
            }
            // Dividing moves a value towards zero, but a shift stops at -1, which is in between.
            Change::Shrinks { .. } => {
                let (starts, zero) = (
                    self.solver.values(start, scalar),
                    self.solver.formulas.point(0),
                );
                let range = self.solver.formulas.binary(Op::Join, starts, zero);
                Some(self.solver.forms.opaque(range, false).into())
            }
            Change::Grows(factor) => {
                let test = tests.find(|test| {
                    self.module.exprs[test.counter].kind == ExprKind::Reg(reg)
                        && matches!(test.op, BinaryOp::Lt | BinaryOp::Le)
                })?;
                self.growing(start, scalar, factor, test, ends)
            }
            Change::Cycles(bound) => {
                let starts = self.solver.values(start, scalar);
                let formulas = &mut self.solver.formulas;
                let (excess, cycle) = (
                    formulas.offset(starts, -bound),
                    formulas.constant(Interval::new(0, bound)),
                );
                let (above, below) = (formulas.at_least(starts, 0), formulas.non_positive(excess));
                let given = formulas.and(above, below);
                let range = formulas.binary(Op::Given, given, cycle);
                let range = formulas.unary(Op::Wrap(scalar), range);
                Some(self.solver.forms.opaque(range, false).into())
            }
            Change::Other => None,
        }
    }

    fn growing(
        &mut self,
        start: Value,
        scalar: Scalar,
        factor: i128,
        test: &Test,
        ends: &mut Formula,
    ) -> Option<Value> {
        let (start, limit) = (self.solver.exact(start, scalar), self.limit(test));
        let greatest = self.solver.forms.affine(
            -factor * i128::from(test.op == BinaryOp::Lt),
            factor,
            limit.form,
        )?;
        let excesses = [start.form, greatest]
            .map(|value| self.solver.forms.affine(-test.values.high, 1, value));
        let [starts_within, stays_within] = excesses.map(|excess| self.solver.non_positive(excess));
        let positive = self.solver.at_least(start.form, 1);
        let (starts, greatest) = (self.solver.range(start.form), self.solver.range(greatest));
        let formulas = &mut self.solver.formulas;
        let given = formulas.all([
            start.valid,
            limit.valid,
            starts_within,
            stays_within,
            positive,
        ]);
        *ends = formulas.or(*ends, given);
        let top = formulas.binary(Op::Max, starts, greatest);
        let range = formulas.binary(Op::Join, starts, top);
        let range = formulas.binary(Op::Given, given, range);
        let range = formulas.unary(Op::Wrap(scalar), range);
        Some(self.solver.forms.opaque(range, false).into())
    }

    /// The condition that a whole iteration, at whose end the analysis stands, moves a register
    /// strictly one way. It has finitely many values, so the loop then ends.
    fn progress(&mut self, reg: RegId, change: &Change, head: Value) -> Formula {
        let (Some(scalar), Some(now)) =
            (self.module.regs[reg].ty.integer(), self.state.get(reg, 0))
        else {
            return UNPROVEN;
        };
        match change {
            Change::Shrinks { surely: true } => self.solver.at_least(head.form, 1),
            Change::Linear(_) => {
                let (head, now) = (
                    self.solver.exact(head, scalar),
                    self.solver.exact(now, scalar),
                );
                let Some(gain) = self.solver.forms.combine(now.form, -1, head.form) else {
                    return UNPROVEN;
                };
                let loss = self.solver.forms.affine(1, 1, gain);
                let (rises, falls) = (
                    self.solver.at_least(gain, 1),
                    self.solver.non_positive(loss),
                );
                let moves = self.solver.formulas.or(rises, falls);
                self.solver.formulas.all([head.valid, now.valid, moves])
            }
            _ => UNPROVEN,
        }
    }
}

/// Adds the tests that must all pass for `condition` to be `holds`, and says if that is all of it.
fn collect_tests(
    m: &Module,
    changes: &Changes,
    condition: ExprId,
    holds: bool,
    tests: &mut Vec<Test>,
) -> bool {
    let (op, counter, limit) = match m.exprs[condition].kind {
        ExprKind::Unary(UnaryOp::Not, inner) => {
            return collect_tests(m, changes, inner, !holds, tests);
        }
        ExprKind::Logical(op, left, right) => {
            return (op == LogicalOp::And) == holds
                && collect_tests(m, changes, left, holds, tests)
                    & collect_tests(m, changes, right, holds, tests);
        }
        ExprKind::Binary(op, left, right)
            if op.is_comparison() && changes.is_invariant(m, right) =>
        {
            (op, left, Some(right))
        }
        ExprKind::Binary(op, left, right)
            if op.is_comparison() && changes.is_invariant(m, left) =>
        {
            (op.mirrored(), right, Some(left))
        }
        _ => (BinaryOp::Ne, condition, None),
    };
    let mut test = Test {
        counter,
        values: Interval::ALL,
        op: if holds { op } else { op.negated() },
        limit,
    };
    loop {
        let Some(scalar) = m.ty(test.counter).integer() else {
            return false;
        };
        test.values = test.values.meet(Interval::of(scalar));
        match m.exprs[test.counter].kind {
            // Only a widening cast has to go; `slope` sees through the others.
            ExprKind::Cast(inner) if m.ty(inner).size() < scalar.size() => test.counter = inner,
            _ => break,
        }
    }
    tests.push(test);
    true
}
