//! Keeps the sub-buffers of a buffer from overlapping, for NVIDIA's driver, which crashes when one is
//! released before another that overlaps it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use crate::error::{Result, ensure};
use crate::object::lock;

/// Stands for a region for as long as it lives.
pub(super) type Claim = Arc<()>;

/// By start, the end of each region that has been claimed. No two of them overlap.
#[derive(Default)]
pub(super) struct Regions(Mutex<BTreeMap<usize, (usize, Weak<()>)>>);

impl Regions {
    /// Claims a region, unless part of it is in another. The very same one does no harm.
    pub(super) fn claim(&self, wanted: Range<usize>) -> Result<Claim> {
        let mut regions = lock(&self.0);
        while let Some((&start, (end, claim))) = regions.range(..wanted.end).next_back()
            && *end > wanted.start
        {
            if let Some(claim) = claim.upgrade() {
                let taken = start..*end;
                ensure!(
                    taken == wanted,
                    MemObjectAllocationFailure,
                    "bytes {wanted:?} overlap the sub-buffer of bytes {taken:?}, which this driver \
                     does not survive; release that one, and the kernels that have it as an argument"
                );
                return Ok(claim);
            }
            regions.remove(&start);
        }
        let claim = Claim::default();
        regions.insert(wanted.start, (wanted.end, Arc::downgrade(&claim)));
        Ok(claim)
    }
}

#[test]
fn a_region_is_free_unless_a_different_one_that_lives_overlaps_it() {
    let regions = Regions::default();
    let middle = regions.claim(10..20).unwrap();
    for overlapping in [10..19, 11..20, 0..11, 19..30, 0..30] {
        assert!(regions.claim(overlapping).is_err());
    }
    for free in [0..10, 20..30, 10..20] {
        assert!(regions.claim(free).is_ok());
    }
    assert!(regions.claim(0..30).is_err());
    drop(middle);
    assert!(regions.claim(0..30).is_ok());
}
