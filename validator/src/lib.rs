//! Checks OpenCL C 1.1 against the rules of WebCL.
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod hir;
mod source;

pub use hir::Program;
