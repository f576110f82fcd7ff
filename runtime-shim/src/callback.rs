//! Where callbacks run, and what they may not do.
//!
//! A driver calls back on threads of its own, some with its locks held. So all that the shim
//! does there is to post a task to one thread, which runs the embedder's callbacks and frees what
//! finished commands were using.

use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};

use crate::error::{Result, ensure};

pub(crate) type Task = Box<dyn FnOnce() + Send>;

thread_local! {
    static SCOPES: Cell<usize> = const { Cell::new(0) };
}

/// Marks the current thread as running a `WebCLCallback`, until it is dropped.
///
/// Meanwhile the calls that the specification forbids there fail with `INVALID_OPERATION`. The
/// shim's own callback thread is always marked; a binding needs this when it passes a callback
/// on to an event loop.
#[derive(Debug)]
#[must_use = "the scope ends when this is dropped"]
pub struct CallbackScope(PhantomData<*const ()>);

impl CallbackScope {
    /// Enters a scope. Scopes nest.
    pub fn enter() -> Self {
        SCOPES.set(SCOPES.get() + 1);
        Self(PhantomData)
    }
}

impl Drop for CallbackScope {
    fn drop(&mut self) {
        SCOPES.set(SCOPES.get() - 1);
    }
}

/// Refuses `call` if this thread is running a callback.
pub(crate) fn forbid_in_callback(call: &str) -> Result<()> {
    ensure!(
        SCOPES.get() == 0,
        InvalidOperation,
        "{call} is not allowed in a callback"
    );
    Ok(())
}

/// Runs `task` on the callback thread, after those posted before it.
pub(crate) fn post(task: Task) {
    static TASKS: OnceLock<Sender<Task>> = OnceLock::new();
    let tasks = TASKS.get_or_init(|| {
        let (sender, receiver) = channel();
        let thread = std::thread::Builder::new().name("webcl-callbacks".into());
        // If the system has no thread to give, `receiver` is dropped and every `send` fails.
        let _ = thread.spawn(move || receiver.into_iter().for_each(run));
        sender
    });
    if let Err(unsent) = tasks.send(task) {
        run(unsent.0);
    }
}

fn run(task: Task) {
    let _scope = CallbackScope::enter();
    // The panic hook has reported it; other callbacks must still run.
    let _ = catch_unwind(AssertUnwindSafe(task));
}
