//! Carries the news that a callback is due from the shim's threads to the listener.

use std::sync::Arc;

use super::Session;
use crate::protocol::{Failure, Notice, Ticket};

/// The one function that hears all notices, so that they arrive in order.
pub(super) type Listener = Arc<dyn Fn(Notice) + Send + Sync>;

/// Stands for a callback of the caller's. The listener hears of it when this is dropped.
pub(super) struct Promise {
    ticket: Ticket,
    outcome: Option<webcl_shim::Result<()>>,
    listener: Listener,
}

impl Session {
    /// To be called before anything that can fail, since a refused ticket is owed a notice too.
    pub(super) fn promise(&self, ticket: Ticket) -> Promise {
        Promise {
            ticket,
            outcome: None,
            listener: Arc::clone(&self.listener),
        }
    }
}

impl Promise {
    /// Makes the callback due.
    pub(super) fn keep(mut self, outcome: webcl_shim::Result<()>) {
        self.outcome = Some(outcome);
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        (self.listener)(Notice {
            ticket: self.ticket,
            due: self.outcome.is_some(),
            failure: self.outcome.take().and_then(Result::err).map(Failure::from),
        });
    }
}
