//! Finds the bytes whose value depends on the order in which work-items run.
//!
//! A race may show only after a read that it spoils, so a launch is run again with what the last
//! run found, until nothing new turns up.

use std::collections::HashSet;

/// What an access does. Accesses of one kind commute with each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Read,
    /// A write of this value.
    Write(u8),
    /// An atomic whose operation is the one with this number.
    Atomic(u8),
    /// Commutes with nothing.
    Other,
}

/// The accesses to one byte that nothing orders, each by some party.
#[derive(Clone, Copy, Default)]
struct Unordered {
    first: Option<(usize, Touch)>,
    several_parties: bool,
    several_kinds: bool,
}

impl Unordered {
    fn add(&mut self, party: usize, touch: Touch) {
        let first = *self.first.get_or_insert((party, touch));
        self.several_parties |= first.0 != party;
        self.several_kinds |= first.1 != touch || touch == Touch::Other;
    }
}

/// The history of one shared byte.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// The stretch between two barriers that `items` is about.
    phase: u32,
    items: Unordered,
    groups: Unordered,
}

/// Who makes an access, and when.
#[derive(Clone, Copy)]
pub struct Moment {
    pub group: usize,
    pub item: usize,
    pub phase: u32,
}

/// Bytes, as (object, offset), found so far.
#[derive(Default)]
pub struct Races {
    /// Their values are unspecified.
    pub spoilt: HashSet<(usize, usize)>,
    /// Their final values are specified, but not what atomics on them return.
    pub contended: HashSet<(usize, usize)>,
}

impl Races {
    pub fn count(&self) -> usize {
        self.spoilt.len() + self.contended.len()
    }

    pub fn record(
        &mut self,
        history: &mut History,
        byte: (usize, usize),
        at: Moment,
        touch: Touch,
    ) {
        if history.phase != at.phase {
            (history.phase, history.items) = (at.phase, Unordered::default());
        }
        history.items.add(at.item, touch);
        history.groups.add(at.group, touch);
        for accesses in [history.items, history.groups] {
            if accesses.several_parties && accesses.several_kinds {
                self.spoilt.insert(byte);
            } else if accesses.several_parties && matches!(touch, Touch::Atomic(_)) {
                self.contended.insert(byte);
            }
        }
    }
}
