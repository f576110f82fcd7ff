//! Flags that a loop sets, such as `done = i < n`, and that are tested after it.
//!
//! Such a flag has the value that it had before the loop, at a `break`, or at the end of some
//! iteration. What follows from it on all those paths still holds afterwards, if it speaks only of
//! values that the loop does not change.

use super::Analysis;
use super::form::Fact;
use super::induction::{Change, Changes};
use crate::ir::RegId;

/// How many flags of one loop are followed.
const MAX_FLAGS: usize = 4;

/// What follows from a value being 0, and being 1; `None` where it cannot be.
pub(super) type Implied = [Option<Vec<Fact>>; 2];

pub(super) struct Flags {
    /// How many facts and atoms there were before the loop.
    facts: usize,
    atoms: usize,
    flags: Vec<(RegId, Implied)>,
}

impl Analysis<'_> {
    /// The registers that hold a truth value as a loop is entered.
    pub(super) fn find_flags(&mut self, changes: &Changes) -> Flags {
        let (facts, atoms) = (self.solver.mark(), self.solver.forms.atoms.len());
        let mut flags = Vec::new();
        for (reg, change) in &changes.all {
            if flags.len() < MAX_FLAGS
                && matches!(change, Change::Cycles(..=1) | Change::Other)
                && self.module.regs[*reg].ty.integer().is_some()
                && let Some(value) = self.state.get(*reg, 0)
            {
                flags.extend(self.implied(value, facts).map(|implied| (*reg, implied)));
            }
        }
        Flags {
            facts,
            atoms,
            flags,
        }
    }

    /// The loop in hand may end with the flags as they are here.
    pub(super) fn note_flags(&mut self) {
        let Some(mut all) = self.flags.take() else {
            return;
        };
        all.flags.retain_mut(|(reg, known)| {
            let value = self.state.get(*reg, 0);
            let Some(implied) = value.and_then(|value| self.implied(value, all.facts)) else {
                return false;
            };
            let is_old = |fact: &Fact| {
                self.solver.forms[fact.form]
                    .terms
                    .iter()
                    .all(|term| term.0.index() < all.atoms)
            };
            for (known, here) in known.iter_mut().zip(implied) {
                match (known, here) {
                    (_, None) => {}
                    (Some(known), Some(here)) => known.retain(|fact| here.contains(fact)),
                    (known, Some(here)) => *known = Some(here.into_iter().filter(is_old).collect()),
                }
            }
            true
        });
        self.flags = Some(all);
    }

    /// Gives the flags their values after the loop.
    pub(super) fn restore_flags(&mut self, all: Flags) {
        for (reg, implied) in all.flags {
            let value = self.solver.flag(implied.map(Option::unwrap_or_default));
            self.state.set((reg, 0), Some(value.into()));
        }
    }
}
