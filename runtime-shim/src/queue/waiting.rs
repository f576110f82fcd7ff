//! Which of the commands at the [gate](super::Gate) wait for what.
//!
//! Only the commands that a change could free are looked at again, so the work is in proportion
//! to the commands and their wait lists, in whatever order user events are set. Nothing recurses.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gate::{Backlog, Held, Readiness};
use crate::event::{Progress, Stage};

/// A command's place in the order of enqueuing. It depends only on commands with lower numbers.
pub(super) type Number = u64;

#[derive(Default)]
pub(super) struct Waiting {
    next: Number,
    commands: FxHashMap<Number, Entry>,
    /// By the address of each queue's [`Backlog`].
    queues: FxHashMap<usize, Lane>,
    /// By the address of a [`Progress`] that is `Waiting`, the commands that list it.
    dependents: FxHashMap<usize, Vec<Number>>,
    /// The commands to look at again.
    woken: BTreeSet<Number>,
}

struct Entry {
    command: Held,
    /// The entries of its wait list that are `Waiting`.
    unmet: usize,
    /// It is behind a command whose failure is passed on.
    doomed: bool,
}

/// The held commands of one queue.
#[derive(Default)]
struct Lane {
    all: BTreeSet<Number>,
    /// Those that all later commands wait for.
    preceding: BTreeSet<Number>,
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl Waiting {
    pub(super) fn insert(&mut self, command: Held) {
        let number = self.next;
        self.next += 1;
        let lane = self.queues.entry(address(&command.backlog)).or_default();
        lane.all.insert(number);
        lane.preceding
            .extend(command.order.precedes.then_some(number));
        let mut unmet = 0;
        for progress in &command.wait_list {
            if matches!(progress.stage(), Stage::Waiting) {
                self.dependents
                    .entry(address(progress))
                    .or_default()
                    .push(number);
                unmet += 1;
            }
        }
        self.commands.insert(
            number,
            Entry {
                command,
                unmet,
                doomed: false,
            },
        );
    }

    /// Takes note that `progress` is no longer `Waiting`.
    pub(super) fn wake_dependents(&mut self, progress: &Arc<Progress>, failed: bool) {
        for number in self
            .dependents
            .remove(&address(progress))
            .unwrap_or_default()
        {
            if let Some(entry) = self.commands.get_mut(&number) {
                entry.unmet -= 1;
                self.woken
                    .extend((failed || entry.unmet == 0).then_some(number));
            }
        }
    }

    /// Makes a queue's commands after `number` fail.
    pub(super) fn fail_after(&mut self, backlog: &Arc<Backlog>, number: Number) {
        let lane = self.queues.get(&address(backlog));
        for &later in lane.into_iter().flat_map(|lane| lane.all.range(number..)) {
            // An earlier failure has already reached this one, and all that follow it.
            match self.commands.get_mut(&later) {
                Some(entry) if !entry.doomed => entry.doomed = true,
                _ => break,
            }
            self.woken.insert(later);
        }
    }

    /// Takes out the earliest woken command that need wait no longer.
    pub(super) fn take_next(&mut self) -> Option<(Number, Held, Readiness)> {
        loop {
            let number = self.woken.pop_first()?;
            let Entry {
                command, doomed, ..
            } = &self.commands[&number];
            let lane = &self.queues[&address(&command.backlog)];
            let obstacles = if command.order.follows {
                &lane.all
            } else {
                &lane.preceding
            };
            let readiness = if *doomed {
                Readiness::Failed
            } else {
                command.readiness(obstacles.first().is_some_and(|&first| first < number))
            };
            if !matches!(readiness, Readiness::Waiting) {
                return Some((number, self.remove(number)?, readiness));
            }
        }
    }

    /// Takes a command out, and wakes those of its queue that it was the last to delay.
    fn remove(&mut self, number: Number) -> Option<Held> {
        let command = self.commands.remove(&number)?.command;
        let queue = address(&command.backlog);
        let lane = self.queues.get_mut(&queue)?;
        let was_first = lane.all.first() == Some(&number);
        lane.all.remove(&number);
        if was_first {
            self.woken.extend(lane.all.first());
        }
        if lane.preceding.remove(&number) {
            let next = lane.preceding.range(number..).next();
            self.woken
                .extend(lane.all.range(number..=*next.unwrap_or(&Number::MAX)));
        }
        if lane.all.is_empty() {
            self.queues.remove(&queue);
        }
        Some(command)
    }
}
