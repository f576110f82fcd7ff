//! Room for compilers to recurse.
//!
//! A driver's compiler runs on the thread that calls it, and uses stack in proportion to the
//! nesting that the page wrote. Browsers call from threads that have little.

use std::thread::{Builder, scope};

use crate::error::{Error, Result, error};

/// Address space only: the system commits what is touched.
const STACK_BYTES: usize = 64 << 20;

pub(super) fn no_thread(cause: std::io::Error) -> Error {
    error!(OutOfHostMemory, "could not start a thread: {cause}")
}

/// Runs `compile` on a thread with a large stack, and waits for it.
pub fn with_room<T: Send>(compile: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    scope(|scope| {
        let thread = Builder::new()
            .name("webcl-build".into())
            .stack_size(STACK_BYTES);
        let compiler = thread.spawn_scoped(scope, compile).map_err(no_thread)?;
        compiler
            .join()
            .unwrap_or_else(|_| Err(error!(ImplementationFailure, "the compiler panicked")))
    })
}
