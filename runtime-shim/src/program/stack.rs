//! Room for compilers to recurse.
//!
//! A driver's compiler runs on the thread that calls it, and uses stack in proportion to the
//! nesting that the page wrote. Browsers call from threads that have little.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Result, error};

/// Address space only: the system commits what is touched.
const STACK_BYTES: usize = 64 << 20;

/// Runs `compile` on a large stack.
pub fn with_room<T>(compile: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(|| stacker::grow(STACK_BYTES, compile)))
        .unwrap_or_else(|_| Err(error!(ImplementationFailure, "the compiler panicked")))
}
