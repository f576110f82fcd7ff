//! Small numbers for the variants that a program's launches have chosen.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use webcl_rewriter::{Variant, VariantCache};

/// The number of the checked kernels.
pub const CHECKED: u32 = 0;

/// Past this many, a launch gets a known variant that is safe for it.
const MOST: usize = 1024;

/// Entry `n - 1` is variant `n`.
#[derive(Debug)]
pub struct Variants(RwLock<VariantCache<Arc<Entry>>>);

impl Default for Variants {
    fn default() -> Self {
        Self(RwLock::new(VariantCache::new(MOST)))
    }
}

#[derive(Debug)]
pub struct Entry {
    pub variant: Variant,
    /// Kept, since a host asks twice: for the size, then for the text.
    pub source: OnceLock<String>,
}

impl Variants {
    /// The number of a form that is safe for a launch that chose `variant`.
    pub fn number(&self, variant: Variant) -> u32 {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .find(&variant);
        let position = known.or_else(|| {
            let entry = |variant: &Variant| Entry {
                variant: variant.clone(),
                source: OnceLock::new(),
            };
            let mut cache = self.0.write().unwrap_or_else(PoisonError::into_inner);
            cache.choose(&variant, |made| Some(Arc::new(entry(made))))
        });
        position.map_or(CHECKED, |position| position as u32 + 1)
    }

    /// `None` for [`CHECKED`] and for a number that was never given out.
    pub fn get(&self, number: u32) -> Option<Arc<Entry>> {
        let cache = self.0.read().unwrap_or_else(PoisonError::into_inner);
        Some(Arc::clone(cache.get(number.checked_sub(1)? as usize)?.1))
    }
}
