//! Where the recursive work runs.
//!
//! The stack that validation needs is bounded, but a C host's thread may have less: 128 KiB with
//! musl, 512 KiB on macOS. An overflow cannot be caught, so by default the work gets a stack of its own.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The limits at which the validator promises to fit in 1 MiB.
const USUAL_NESTING: u32 = 256;
const USUAL_CALL_DEPTH: u32 = 64;
/// The most that the validator lets either limit be.
const DEEPEST: u32 = 1 << 16;
/// What is reserved for each promised MiB. Only the pages that are touched cost memory.
const RESERVED: usize = 8 << 20;

/// A stack that suits the limits on depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stack {
    pub use_callers: bool,
    pub nesting: u32,
    pub call_depth: u32,
}

/// There is no verdict, since there was no memory for a stack or the work has panicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure;

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no memory for a stack, or an internal fault in the validator")
    }
}

impl Stack {
    pub fn run<T>(self, work: impl FnOnce() -> T) -> Result<T, Failure> {
        let run = || match self.use_callers {
            true => work(),
            false => stacker::grow(self.bytes(), work),
        };
        catch_unwind(AssertUnwindSafe(run)).map_err(|_| Failure)
    }

    fn bytes(self) -> usize {
        let nesting = self.nesting.min(DEEPEST).div_ceil(USUAL_NESTING);
        let calls = self.call_depth.min(DEEPEST).div_ceil(USUAL_CALL_DEPTH);
        RESERVED.saturating_mul(nesting.max(calls).max(1) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_failure_on_either_stack() {
        for use_callers in [false, true] {
            let stack = Stack {
                use_callers,
                ..Stack::default()
            };
            assert_eq!(stack.run(|| 7), Ok(7));
            assert_eq!(stack.run::<()>(|| panic!("a fault")), Err(Failure));
        }
    }
}
