//! Carries the news that a callback is due from the shim's threads to the event loop.

use std::sync::Arc;

use napi::Status;
use napi::bindgen_prelude::FnArgs;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};

use crate::error::Failure;

/// A ticket's number, whether its callback is due, and the error that the work ended in, if any.
type News = FnArgs<(f64, bool, Option<Failure>)>;

/// The one function that hears all news, so that it arrives in order. It is weak: what keeps the
/// process alive is decided in `callbacks.ts`.
pub type Listener = ThreadsafeFunction<News, (), News, Status, false, true>;

/// Stands for a JavaScript callback. The listener hears of it exactly once, when it is dropped.
pub struct Ticket {
    number: f64,
    outcome: Option<webcl_shim::Result<()>>,
    listener: Arc<Listener>,
}

impl Ticket {
    pub fn new(number: f64, listener: &Arc<Listener>) -> Self {
        Self {
            number,
            outcome: None,
            listener: Arc::clone(listener),
        }
    }

    /// A callback for the shim, which makes the JavaScript one due.
    pub fn callback(self) -> impl FnOnce(webcl_shim::Result<()>) + Send + 'static {
        move |outcome| self.redeem(outcome)
    }

    pub fn redeem(mut self, outcome: webcl_shim::Result<()>) {
        self.outcome = Some(outcome);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let due = self.outcome.is_some();
        let failure = self.outcome.take().and_then(Result::err).map(Failure::from);
        // This fails only if the JavaScript thread has ended, and then nobody is waiting.
        let news = (self.number, due, failure).into();
        self.listener
            .call(news, ThreadsafeFunctionCallMode::NonBlocking);
    }
}
