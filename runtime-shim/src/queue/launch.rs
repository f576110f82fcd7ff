//! A launch, as its embedder watches it.

use std::sync::Arc;

use crate::consts::COMPLETE;
use crate::event::{Progress, Stage};

/// A launch from [`Queue::enqueue_watched_kernel`](crate::Queue::enqueue_watched_kernel).
#[derive(Clone)]
pub struct Launch(pub(super) Arc<Progress>);

impl std::fmt::Debug for Launch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Launch").field(&self.0.status()).finish()
    }
}

impl Launch {
    /// Whether it waits behind a user event that is not set.
    pub fn is_held(&self) -> bool {
        matches!(self.0.stage(), Stage::Waiting)
    }

    /// Whether it has ended, well or badly. Asking has the device start on it.
    pub fn has_ended(&self) -> bool {
        self.0.poll() <= COMPLETE
    }
}
