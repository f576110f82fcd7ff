//! Rewrites a validated program so that it touches only its own memory.
#![forbid(unsafe_code)]
#![allow(dead_code)]

mod explain;
mod launch;
mod manifest;
mod options;
mod status;

pub use explain::{Access, Verdict};
pub use launch::{Arg, Launch, Variant};
pub use manifest::{
    AddressSpace, ArgInfo, ArgKind, Element, ImageAccess, KernelInfo, Manifest, SamplerLimits,
};
#[cfg(feature = "sabotage")]
#[doc(hidden)]
pub use options::Pass;
pub use options::{Options, SizeUnit};
pub use status::{Fault, Status};

use webcl_validator::{Code, Diagnostic, Program};

/// Makes a program safe. For now, it refuses every one.
pub fn rewrite(program: &Program, _: &Options) -> Result<Rewritten, Diagnostic> {
    let message = "the rewriter cannot guard this program yet".to_owned();
    Err(program
        .tree
        .sources
        .diagnostic(Code::Unguardable, Default::default(), message))
}

/// The rewriter's warnings about a program, without the cost of rewriting it.
pub fn lint(_: &Program) -> Vec<Diagnostic> {
    Vec::new()
}

/// A safe program. It is `Send` and `Sync`.
#[derive(Debug)]
pub struct Rewritten(std::convert::Infallible);

impl Rewritten {
    /// Self-contained OpenCL C 1.1 with every kernel in its checked form.
    pub fn source(&self) -> &str {
        match self.0 {}
    }

    /// How to launch the kernels.
    pub fn manifest(&self) -> &Manifest {
        match self.0 {}
    }

    /// Every access of every kernel, in source order, with what became of its check.
    pub fn accesses(&self) -> Vec<Access> {
        match self.0 {}
    }

    /// The fastest safe form of the manifest's `kernel`th kernel for this launch, or `None` if that
    /// is the checked one.
    pub fn select(&self, _kernel: usize, _launch: &Launch<'_>) -> Option<Variant> {
        match self.0 {}
    }

    /// A whole program with just that variant's kernel, under the same entry name and with the
    /// same parameters as in [`source`](Self::source).
    pub fn variant_source(&self, _variant: &Variant) -> String {
        match self.0 {}
    }

    /// Interprets the contents of a status buffer after a launch of the `kernel`th kernel.
    pub fn read_status(&self, _kernel: usize, _bytes: &[u8]) -> Status {
        match self.0 {}
    }
}
