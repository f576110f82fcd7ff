//! Where the recursive work runs.
//!
//! The stack that validation needs is bounded, but a C host's thread may have less: 128 KiB with
//! musl, 512 KiB on macOS. An overflow cannot be caught, so by default the work gets its own thread.

use std::panic::{self, AssertUnwindSafe};
use std::{fmt, thread};

/// The limits at which the validator promises to fit in 1 MiB.
const USUAL_NESTING: u32 = 256;
const USUAL_CALL_DEPTH: u32 = 64;
/// The most that the validator lets either limit be.
const DEEPEST: u32 = 1 << 16;
/// What is reserved for each promised MiB. Only the pages that are touched cost memory.
const RESERVED: usize = 8 << 20;

/// A stack that suits the limits on depth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stack {
    pub(crate) use_callers: bool,
    pub(crate) nesting: u32,
    pub(crate) call_depth: u32,
}

/// Why there is no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The system refused a thread.
    NoThread,
    /// The validator or the rewriter panicked.
    Panicked,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoThread => "cannot start a thread",
            Self::Panicked => "internal fault in the validator",
        })
    }
}

impl Stack {
    /// Runs `work` and waits for it.
    ///
    /// The work owns its data, since a scoped thread would leave a handle for the calling thread
    /// allocated until exit, which a host's leak checker reports.
    pub(crate) fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let result = if self.use_callers {
            panic::catch_unwind(AssertUnwindSafe(work))
        } else {
            let builder = thread::Builder::new().stack_size(self.bytes());
            builder.spawn(work).map_err(|_| Failure::NoThread)?.join()
        };
        result.map_err(|_| Failure::Panicked)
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
            assert_eq!(
                stack.run::<()>(|| panic!("a fault")),
                Err(Failure::Panicked)
            );
        }
    }
}
