//! The values of registers, with a trail for going back, and their merging where paths join.

use super::Analysis;
use super::expr::{LANES, tracked};
use super::flags::Implied;
use super::form::Value;
use super::formula::{Formula, Op};
use super::interval::Interval;
use crate::ir::{RegId, Scalar};

/// A lane of a register.
pub(super) type Slot = (RegId, u8);

/// A slot without a value may hold anything.
pub(super) struct State {
    values: Vec<Option<Value>>,
    trail: Vec<(Slot, Option<Value>)>,
}

fn position((reg, lane): Slot) -> usize {
    reg.index() * usize::from(LANES) + usize::from(lane)
}

impl State {
    pub fn new(regs: usize) -> Self {
        Self {
            values: vec![None; regs * usize::from(LANES)],
            trail: Vec::new(),
        }
    }

    pub fn get(&self, reg: RegId, lane: u8) -> Option<Value> {
        self.values[position((reg, lane))]
    }

    pub fn set(&mut self, slot: Slot, value: Option<Value>) {
        let old = std::mem::replace(&mut self.values[position(slot)], value);
        self.trail.push((slot, old));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (slot, old) in self.trail.drain(mark..).rev() {
            self.values[position(slot)] = old;
        }
    }

    /// The slots set since a mark, in order, each with the value that it had then.
    pub fn changed(&self, mark: usize) -> Vec<(Slot, Option<Value>)> {
        let mut changed = self.trail[mark..].to_vec();
        changed.sort_by_key(|entry| entry.0);
        changed.dedup_by_key(|entry| entry.0);
        changed
    }
}

/// A value at the end of one path, with what that path knew of it.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    value: Value,
    /// Empty if the launch cannot take the path.
    range: Formula,
    /// For a truth value: the path's facts if it is 0 and if it is 1; `None` where it cannot be.
    facts: Option<Implied>,
}

impl Analysis<'_> {
    /// The slots by which a register is followed.
    pub(super) fn slots(&self, reg: RegId) -> impl Iterator<Item = (Slot, Scalar)> + use<> {
        let ty = self.module.regs[reg].ty;
        tracked(ty)
            .into_iter()
            .flat_map(move |scalar| (0..ty.lanes()).map(move |lane| ((reg, lane), scalar)))
    }

    /// Gives a register a new value of which nothing is known.
    pub(super) fn havoc(&mut self, reg: RegId) {
        for (slot, scalar) in self.slots(reg) {
            self.solver.fuel -= 1;
            let value = self.solver.unknown(scalar);
            self.state.set(slot, Some(value));
        }
    }

    /// `facts` marks where the path began.
    pub(super) fn outcome(&mut self, value: Value, scalar: Scalar, facts: usize) -> Outcome {
        let range = self.solver.values(value, scalar);
        let range = self
            .solver
            .formulas
            .binary(Op::Unless, self.solver.unreachable(), range);
        Outcome {
            value,
            range,
            facts: self.implied(value, facts),
        }
    }

    /// For a truth value, the facts since `facts` together with what follows from it.
    pub(super) fn implied(&mut self, value: Value, facts: usize) -> Option<Implied> {
        let constant = self.solver.forms.as_constant(value.form);
        let is_truth = value.valid == super::formula::YES
            && (matches!(constant, Some(0 | 1)) || self.solver.literal(value.form).is_some());
        is_truth.then(|| {
            [false, true].map(|holds| {
                (constant != Some((!holds).into())).then(|| {
                    let mark = self.solver.mark();
                    self.solver.assume(value.form, holds);
                    let learnt = self.solver.facts_since(facts);
                    self.solver.forget(mark);
                    learnt
                })
            })
        })
    }

    /// The outcome for a slot as it stands.
    pub(super) fn slot_outcome(&mut self, (reg, lane): Slot, facts: usize) -> Option<Outcome> {
        Some(self.outcome(
            self.state.get(reg, lane)?,
            tracked(self.module.regs[reg].ty)?,
            facts,
        ))
    }

    /// The value after paths join.
    pub(super) fn merge(&mut self, outcomes: &[Outcome]) -> Value {
        if let [first, rest @ ..] = outcomes
            && rest.iter().all(|other| other.value == first.value)
        {
            return first.value;
        }
        if outcomes.iter().all(|outcome| outcome.facts.is_some()) {
            // If just one path can give a 0, or a 1, that value brings back the path's facts.
            let facts = [0, 1].map(|side| {
                let mut paths = outcomes
                    .iter()
                    .filter_map(|outcome| outcome.facts.as_ref()?[side].as_ref());
                paths
                    .next()
                    .filter(|_| paths.next().is_none())
                    .cloned()
                    .unwrap_or_default()
            });
            return self.solver.flag(facts).into();
        }
        let formulas = &mut self.solver.formulas;
        let empty = formulas.constant(Interval::EMPTY);
        let range = outcomes
            .iter()
            .map(|outcome| outcome.range)
            .reduce(|a, b| formulas.binary(Op::Join, a, b))
            .unwrap_or(empty);
        self.solver.forms.opaque(range, false).into()
    }
}
