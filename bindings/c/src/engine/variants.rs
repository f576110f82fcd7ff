//! Small numbers for the variants that a program's launches have chosen.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use webcl_rewriter::Variant;

/// The number of the checked kernels.
pub(crate) const CHECKED: u32 = 0;

/// A page chooses the launches, and so could ask for variants without end. Past this many, a
/// launch gets a known one that is safe for it.
const MOST: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Variants(RwLock<Table>);

#[derive(Debug, Default)]
struct Table {
    numbers: FxHashMap<Variant, u32>,
    /// Entry `n - 1` is variant `n`.
    entries: Vec<Arc<Entry>>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) variant: Variant,
    /// Kept, since a host asks twice: for the size, then for the text.
    pub(crate) source: OnceLock<String>,
}

impl Variants {
    /// The number of a form that is safe for a launch that chose `variant`.
    pub(crate) fn number(&self, variant: Variant) -> u32 {
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(&number) = table.numbers.get(&variant) {
            return number;
        }
        drop(table);

        let mut table = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&number) = table.numbers.get(&variant) {
            return number;
        }
        if table.entries.len() == MOST {
            let mut known = table.entries.iter().zip(1..);
            let safe = known.find(|(entry, _)| entry.variant.is_safe_for(&variant));
            return safe.map_or(CHECKED, |(_, number)| number);
        }
        table.entries.push(Arc::new(Entry {
            variant: variant.clone(),
            source: OnceLock::new(),
        }));
        let number = table.entries.len() as u32;
        table.numbers.insert(variant, number);
        number
    }

    /// `None` for [`CHECKED`] and for a number that was never given out.
    pub(crate) fn get(&self, number: u32) -> Option<Arc<Entry>> {
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        table.entries.get(number.checked_sub(1)? as usize).cloned()
    }
}
