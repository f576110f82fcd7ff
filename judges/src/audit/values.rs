//! Symbolic values, and what follows from them about bases, sizes and limits.

use std::collections::{HashMap, HashSet};

/// A position in [`Values`]. A later value has a greater one.
pub type Value = usize;

#[derive(Clone)]
pub enum Meaning {
    Constant(u64),
    /// The start of an object of this size.
    Object(Value),
    /// One of `inputs`. All choices with the same `by` take the input at the same position.
    Choice {
        by: usize,
        inputs: Vec<Value>,
    },
    /// How many positions `stride` apart have `reach` bytes after them, in an object of `size`.
    Count {
        size: Value,
        stride: u64,
        reach: u64,
    },
    Min(Value, Value),
    Max(Value, Value),
    /// The counter of a loop over work-items.
    Item {
        from: Value,
        until: Value,
    },
    Opaque,
}

#[derive(Default)]
pub struct Values {
    meanings: Vec<Meaning>,
    named: HashMap<String, Value>,
}

impl Values {
    pub fn add(&mut self, meaning: Meaning) -> Value {
        self.meanings.push(meaning);
        self.meanings.len() - 1
    }

    /// The one value that has this name, which gets `meaning` if it is new.
    pub fn named(&mut self, name: String, meaning: Meaning) -> Value {
        if let Some(&known) = self.named.get(&name) {
            return known;
        }
        let value = self.add(meaning);
        self.named.insert(name, value);
        value
    }

    pub fn constant(&mut self, number: u64) -> Value {
        self.named(number.to_string(), Meaning::Constant(number))
    }

    pub fn add_input(&mut self, choice: Value, input: Value) {
        if let Meaning::Choice { inputs, .. } = &mut self.meanings[choice] {
            inputs.push(input);
        }
    }

    pub fn get(&self, value: Value) -> &Meaning {
        &self.meanings[value]
    }

    pub fn number(&self, value: Value) -> Option<u64> {
        match self.meanings[value] {
            Meaning::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// Whether `size` bytes follow `base` in its object, on every path.
    pub fn has_room(&self, base: Value, size: Amount) -> bool {
        let (mut work, mut seen) = (vec![(base, size)], HashSet::new());
        while let Some((base, size)) = work.pop() {
            let size = match size {
                Amount::Of(value) => self.number(value).map_or(size, Amount::Exactly),
                Amount::Exactly(_) => size,
            };
            // Round a loop, a pair is right if it was right before.
            if size == Amount::Exactly(0) || !seen.insert((base, size)) {
                continue;
            }
            let choice = |value: Value| match self.get(value) {
                Meaning::Choice { by, inputs } => Some((by, inputs.iter().copied())),
                _ => None,
            };
            // Whichever was made later is taken apart: the other cannot depend on its choice.
            match (choice(base), size) {
                (Some((by, bases)), Amount::Of(size))
                    if let Some((same, sizes)) = choice(size)
                        && (by, bases.len()) == (same, sizes.len()) =>
                {
                    work.extend(bases.zip(sizes.map(Amount::Of)));
                }
                (None, Amount::Of(size)) if matches!(*self.get(base), Meaning::Object(own) if own == size) =>
                    {}
                (bases, Amount::Of(size))
                    if (bases.is_none() || size > base)
                        && let Some((_, sizes)) = choice(size) =>
                {
                    work.extend(sizes.map(|size| (base, Amount::Of(size))));
                }
                (Some((_, bases)), _) if !matches!(size, Amount::Of(size) if size > base) => {
                    work.extend(bases.map(|base| (base, size)));
                }
                (None, Amount::Exactly(bytes))
                    if let Meaning::Object(own) = *self.get(base)
                        && self.number(own).is_some_and(|own| own >= bytes) => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether `value` is plainly at most `bound`.
    pub fn is_at_most(&self, value: Value, bound: Amount) -> bool {
        match (self.get(value), bound) {
            (&Meaning::Min(a, b), _) if self.is_at_most(a, bound) || self.is_at_most(b, bound) => {
                true
            }
            (&Meaning::Constant(number), Amount::Exactly(most)) => number <= most,
            (&Meaning::Constant(number), Amount::Of(most)) => {
                self.number(most).is_some_and(|most| number <= most)
            }
            _ => bound == Amount::Of(value),
        }
    }

    pub fn is_natural(&self, value: Value) -> bool {
        match *self.get(value) {
            Meaning::Constant(_) => true,
            Meaning::Max(a, b) => self.is_natural(a) || self.is_natural(b),
            _ => false,
        }
    }
}

/// A number, or whatever a value is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Amount {
    Exactly(u64),
    Of(Value),
}
