//! The reference interpreter: what a program must compute under the promises.
//!
//! It has its own parser, for the part of OpenCL C that the generator writes, and knows nothing of
//! how the rewriter works. A work-group runs in lock-step under a mask, which is the promised
//! meaning of a barrier that only some work-items reach. Whatever the promises leave open (races,
//! dangling and forged pointers, padding, division by zero) is followed byte by byte as
//! *unknown*, and is not compared.

mod parse;
mod run;
mod tree;
pub(crate) mod types;

use crate::case::Launch;
pub use run::Prediction;

/// A parsed and typed program.
pub struct Reference(tree::Program);

impl Reference {
    /// Parses `source`, or says what lies outside the interpreter's part of the language.
    pub fn new(source: &str) -> Result<Self, String> {
        parse::program(source).map(Self)
    }

    /// Runs a launch. Fails if it runs long, or branches on a value that is unspecified.
    pub fn predict(&self, launch: &Launch) -> Result<Prediction, String> {
        run::predict(&self.0, launch)
    }
}
