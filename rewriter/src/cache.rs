//! What a host has made of the variants that launches chose.

use rustc_hash::FxHashMap;

use crate::Variant;

/// For how many work-group sizes a kernel may have variants of their own. The others share some.
const GROUP_SIZES: usize = 8;

/// A page chooses the launches, and so could ask for variants without end. Past a limit, a launch
/// gets the best one here that is safe for it.
#[derive(Debug)]
pub struct VariantCache<T> {
    positions: FxHashMap<Variant, usize>,
    /// Each with what was made of it, unless that failed.
    entries: Vec<(Variant, Option<T>)>,
    /// How many there are for each work-group size.
    counts: FxHashMap<Option<[u32; 3]>, usize>,
    limit: usize,
}

impl<T> VariantCache<T> {
    /// It holds up to `limit` variants for each of a few work-group sizes.
    pub fn new(limit: usize) -> Self {
        Self {
            positions: FxHashMap::default(),
            entries: Vec::new(),
            counts: FxHashMap::default(),
            limit,
        }
    }

    /// The position of exactly this variant, if it has been made.
    pub fn find(&self, variant: &Variant) -> Option<usize> {
        let position = *self.positions.get(variant)?;
        self.entries[position].1.as_ref().map(|_| position)
    }

    /// The variant at a position, and what was made of it.
    pub fn get(&self, position: usize) -> Option<(&Variant, &T)> {
        let (variant, made) = self.entries.get(position)?;
        Some((variant, made.as_ref()?))
    }

    /// The position of what to run where `wanted` was selected: itself, made now if there is room,
    /// or another that is safe in its place. `None` leaves the checked kernel.
    pub fn choose(
        &mut self,
        wanted: &Variant,
        make: impl FnOnce(&Variant) -> Option<T>,
    ) -> Option<usize> {
        let mut wanted = wanted.clone();
        if self.counts.len() >= GROUP_SIZES && !self.counts.contains_key(&wanted.group) {
            wanted.group = None;
        }
        let (wanted, count) = (&wanted, self.counts.entry(wanted.group).or_default());
        if *count < self.limit && !self.positions.contains_key(wanted) {
            *count += 1;
            self.positions.insert(wanted.clone(), self.entries.len());
            self.entries.push((wanted.clone(), make(wanted)));
        }
        self.find(wanted).or_else(|| {
            let made = (0..self.entries.len()).filter_map(|at| Some((at, self.get(at)?.0)));
            // Of two that are safe, the one that assumes more has fewer checks.
            made.filter(|(_, variant)| variant.is_safe_for(wanted))
                .reduce(|best, next| {
                    if best.1.is_safe_for(next.1) {
                        next
                    } else {
                        best
                    }
                })
                .map(|best| best.0)
        })
    }
}
