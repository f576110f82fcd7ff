//! Bounds the loop iterations of one work-item, so that a launch which cannot spend the loop budget
//! need not count them. Both arms of a branch are counted.

use super::Analysis;
use super::formula::{ANY, Formula, Op, UNPROVEN};
use super::loops::Trip;
use crate::ir::{CheckId, FunctionId, Module, Stmt, walk};

/// A counter that is halved or doubled in each iteration allows no more than this many.
const GEOMETRIC_ITERATIONS: i128 = 65;

pub(super) struct Budget {
    limit: u64,
    /// By function: whether it, or one that it calls, has a loop.
    has_loops: Vec<bool>,
    /// A range whose upper end bounds the iterations so far; `None` is zero.
    iterations: Option<Formula>,
}

impl Budget {
    pub fn new(module: &Module, limit: u64) -> Self {
        let mut has_loops = vec![false; module.functions.len()];
        for &id in &module.order {
            let function = &module.functions[id];
            has_loops[id.index()] = function.callees.iter().any(|it| has_loops[it.index()])
                || walk::any(&function.body, &|stmt| matches!(stmt, Stmt::Loop(_)));
        }
        Self {
            limit,
            has_loops,
            iterations: None,
        }
    }

    pub fn has_loops(&self, function: FunctionId) -> bool {
        self.has_loops[function.index()]
    }
}

impl Analysis<'_> {
    /// The count so far, which starts again.
    pub(super) fn take_iterations(&mut self) -> Option<Formula> {
        self.budget.as_mut()?.iterations.take()
    }

    pub(super) fn add_iterations(&mut self, count: Formula) {
        let Some(budget) = &mut self.budget else {
            return;
        };
        let (unreachable, f) = (self.solver.unreachable(), &mut self.solver.formulas);
        // The range of what is never reached is empty, and would make the sum so.
        let (reached, zero) = (f.binary(Op::Unless, unreachable, count), f.point(0));
        let count = f.binary(Op::Join, zero, reached);
        budget.iterations = Some(f.binary(Op::Add, budget.iterations.unwrap_or(zero), count));
    }

    /// Counts a loop, whose body is all that has been counted since `before` was taken.
    pub(super) fn count_loop(
        &mut self,
        before: Option<Formula>,
        trip: Option<Trip>,
        geometric: Formula,
    ) {
        let Some(budget) = &mut self.budget else {
            return;
        };
        let f = &mut self.solver.formulas;
        let (zero, few) = (f.point(0), f.point(GEOMETRIC_ITERATIONS));
        let inner = std::mem::replace(&mut budget.iterations, before).unwrap_or(zero);
        // A `do` loop runs once before its first test.
        let counted = trip.map_or((UNPROVEN, ANY), |trip| {
            (trip.given, f.offset(trip.count, 1))
        });
        let [counted, halved] = [counted, (geometric, few)].map(|(given, count)| {
            let count = f.binary(Op::Join, zero, count);
            f.binary(Op::Given, given, count)
        });
        let (rounds, each) = (f.binary(Op::Meet, counted, halved), f.offset(inner, 1));
        let total = f.binary(Op::Mul, rounds, each);
        self.add_iterations(total);
    }

    pub(super) fn record_budget(&mut self, check: Option<CheckId>) {
        let total = self.take_iterations();
        let Some(budget) = &self.budget else { return };
        let f = &mut self.solver.formulas;
        let total = total.unwrap_or_else(|| f.point(0));
        let excess = f.offset(total, -i128::from(budget.limit));
        let is_within = f.unary(Op::NonPositive, excess);
        let condition = f.condition(is_within);
        self.record(check, condition);
    }
}
