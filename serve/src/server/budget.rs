//! The memory that long messages take, for all pages together.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use webcl_host::protocol::{Failure, Result};
use webcl_shim::ErrorKind;

const TOTAL: usize = 1 << 30;
/// A message up to this long is not counted, so no page can make another's ordinary calls fail.
/// The limits on connections bound those.
pub const SHORT: usize = 1 << 20;

/// Bytes that count against the budget until they are dropped.
pub struct Held {
    pub bytes: Vec<u8>,
    _share: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub struct Budget(Arc<Semaphore>);

impl Budget {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(TOTAL)))
    }

    pub fn zeros(&self, length: usize) -> Result<Held> {
        Ok(Held {
            _share: self.share(length, 1)?,
            bytes: vec![0; length],
        })
    }

    /// Room for so many copies of a message. It does not wait, since what it would wait for may be
    /// behind an endless kernel.
    pub fn share(&self, length: usize, copies: usize) -> Result<OwnedSemaphorePermit> {
        let counted = if length > SHORT { length * copies } else { 0 };
        let counted = u32::try_from(counted).unwrap_or(u32::MAX);
        (Arc::clone(&self.0).try_acquire_many_owned(counted)).map_err(|_| {
            let why = format!(
                "the calls of all pages can move at most {} MiB at once; try again",
                TOTAL >> 20
            );
            Failure::new(ErrorKind::OutOfHostMemory, why)
        })
    }
}
