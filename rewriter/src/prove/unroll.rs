//! Loops that halve or double their counter, which are followed step by step.

use super::Analysis;
use super::formula::YES;
use super::induction::{Change, Changes};
use super::state::{Outcome, Slot};
use crate::ir::walk::{self, Jumps};
use crate::ir::{BinaryOp, ExprKind, Loop, RegId, Stmt};

/// How many steps are followed, in a loop of no more than how many statements.
const UNROLLED_STEPS: usize = 13;
const UNROLLED_STATEMENTS: usize = 64;

impl Analysis<'_> {
    /// Scans and reductions halve one variable while they double or toggle another, or pick every
    /// `2 * s`th work-item. No range says enough of those, but the launch knows them at each step.
    pub(super) fn should_unroll(&self, it: &Loop, changes: &Changes) -> bool {
        let is_geometric =
            |change: &Change| matches!(change, Change::Grows(_) | Change::Shrinks { surely: true });
        let is_uniform = |reg: RegId| {
            self.state.get(reg, 0).is_some_and(|value| {
                self.solver.forms.is_uniform(value.form) || self.stepped.contains(&value.form)
            })
        };
        let carried = changes
            .all
            .iter()
            .filter(|entry| is_uniform(entry.0))
            .count();
        let is_driven = it.condition.is_some_and(|condition| {
            self.module.mentions(condition, &|reg| {
                changes.get(reg).is_some_and(is_geometric) && is_uniform(reg)
            })
        });
        let is_counter = |reg: RegId| {
            let steers = |stmt: &Stmt| matches!(stmt, Stmt::Loop(inner) if Changes::of(self.module, inner).get(reg).is_some_and(is_geometric));
            changes.get(reg).is_some_and(is_geometric) || walk::any(&it.body, &steers)
        };
        if !it.test_first
            || !is_driven
            || walk::count(&it.body) > UNROLLED_STATEMENTS
            || (carried < 2 && !self.selects_by(it, &is_counter))
            || self.solver.fuel < 0
            || Jumps::of(&it.body).or(Jumps::of(&it.step)).any()
        {
            return false;
        }
        // A sorting network has one such loop in another.
        let is_nest = |stmt: &Stmt| {
            let is_loop = |stmt: &Stmt| matches!(stmt, Stmt::Loop(_));
            is_loop(stmt) && stmt.blocks().iter().any(|inner| walk::any(inner, &is_loop))
        };
        !walk::any(&it.body, &is_nest)
    }

    /// Whether a loop multiplies, divides or masks an integer by one of these registers.
    fn selects_by(&self, it: &Loop, is_counter: &impl Fn(RegId) -> bool) -> bool {
        use BinaryOp::{And, Div, Mul, Rem};
        let (m, mut found) = (self.module, false);
        m.each_node_in(&it.body, &mut |kind| {
            if let ExprKind::Binary(Mul | Div | Rem | And, a, b) = *kind {
                let is_variable = |id| m.ty(id).integer().is_some() && m.constant(id).is_none();
                found |= is_variable(a)
                    && is_variable(b)
                    && [a, b].iter().any(|&it| m.mentions(it, is_counter));
            }
        });
        found
    }

    pub(super) fn unroll(&mut self, it: &Loop, changes: &Changes) {
        let Some(condition) = it.condition else {
            return self.summarise(it, changes);
        };
        let start = self.mark();
        let slots: Vec<Slot> = changes
            .all
            .iter()
            .flat_map(|entry| self.slots(entry.0))
            .map(|entry| entry.0)
            .collect();
        let mut exits: Vec<Option<Vec<Outcome>>> = vec![Some(Vec::new()); slots.len()];
        let mut exit = |this: &mut Self| {
            for (outcomes, &slot) in exits.iter_mut().zip(&slots) {
                *outcomes = outcomes.take().and_then(|mut outcomes| {
                    outcomes.push(this.slot_outcome(slot, start.facts)?);
                    Some(outcomes)
                });
            }
        };
        let mut has_ended = false;
        for step in 0..UNROLLED_STEPS {
            let (truth, facts) = (self.truth(condition), self.solver.mark());
            // The first step is followed in any case, so that every check gets a condition.
            has_ended = step > 0 && self.always(truth, false) == YES;
            if has_ended {
                break;
            }
            self.solver.assume(truth, false);
            exit(self);
            self.solver.forget(facts);
            self.solver.assume(truth, true);
            let one = self.solver.formulas.point(1);
            self.add_iterations(one);
            self.block(&it.body);
            self.block(&it.step);
        }
        // The rest of the loop, which most launches never reach.
        if has_ended {
            self.record(it.ends, YES);
        } else {
            let outer = std::mem::replace(&mut self.in_remainder, true);
            self.summarise(it, changes);
            self.in_remainder = outer;
        }
        exit(self);
        self.back_to(start);
        for (slot, outcomes) in slots.into_iter().zip(exits) {
            let merged = outcomes.map(|outcomes| self.merge(&outcomes));
            self.stepped.extend(merged.map(|value| value.form));
            self.state.set(slot, merged);
        }
    }
}
