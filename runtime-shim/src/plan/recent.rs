//! What was chosen for a kernel's recent launches.
//!
//! Programs such as sorts and scans launch one kernel with the same few arguments over and over.
//! Looking one up here is several times cheaper than evaluating the kernel's conditions again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use webcl_rewriter::Arg as Fact;

use super::{Choice, Objects};
use crate::range::NdRange;

/// Each launch has one slot, by its hash, and takes it from whichever had it.
const SLOTS: usize = 128;

/// With the arguments' facts, all that a choice depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Question {
    /// The position of the device in the context.
    pub member: usize,
    pub objects: Objects,
    pub range: NdRange,
}

#[derive(Default)]
pub struct Plans {
    /// The last launch's, unless a fact has changed since.
    latest: Option<(Question, Choice)>,
    /// Whether there has been a launch. A kernel that is launched one way needs no table.
    used: bool,
    slots: Vec<Option<(Question, Choice)>>,
    /// The facts of each slot, end to end.
    facts: Vec<Fact>,
}

impl Plans {
    pub fn facts_changed(&mut self) {
        self.latest = None;
    }

    /// The choice that was made for exactly this launch, or else what `choose` makes.
    pub fn get_or_choose(
        &mut self,
        question: &Question,
        facts: &[Fact],
        choose: impl FnOnce() -> crate::Result<Choice>,
    ) -> crate::Result<Choice> {
        if let Some((asked, choice)) = &self.latest
            && asked == question
        {
            return Ok(*choice);
        }
        let choice = if std::mem::replace(&mut self.used, true) {
            self.look_up(question, facts, choose)?
        } else {
            choose()?
        };
        self.latest = Some((*question, choice));
        Ok(choice)
    }

    fn look_up(
        &mut self,
        question: &Question,
        facts: &[Fact],
        choose: impl FnOnce() -> crate::Result<Choice>,
    ) -> crate::Result<Choice> {
        self.slots.resize(SLOTS, None);
        self.facts.resize(SLOTS * facts.len(), Fact::Other);
        let slot = FxBuildHasher.hash_one((facts, &question.range)) as usize % SLOTS;
        let known = &mut self.facts[slot * facts.len()..][..facts.len()];
        if let Some((asked, choice)) = &self.slots[slot]
            && known == facts
            && asked == question
        {
            return Ok(*choice);
        }
        let choice = choose()?;
        known.copy_from_slice(facts);
        self.slots[slot] = Some((*question, choice));
        Ok(choice)
    }
}
