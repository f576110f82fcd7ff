//! Tries cases on a device.
//!
//! The driver runs in a worker process, so that a crash or a hang is a finding like any other.
//! A worker reads cases on its standard input and answers in lines that begin with `@`; whatever
//! else it prints is the driver's, which under Oclgrind makes it a report.

mod host;
mod subject;
mod supervisor;
mod worker;

pub use host::Result;
pub(crate) use subject::rewrite_with;
pub use subject::{Subject, rewrite};
pub use supervisor::{Finding, Outcome, Supervisor};
pub use worker::serve;

/// What runs the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The first CPU device.
    Cpu,
    /// The first GPU.
    Gpu,
    /// Oclgrind, with its check for uninitialised values.
    Oclgrind,
}

/// The steps of a worker: rewriting a program, and running each of its forms.
const REWRITING: &str = "rewriting";
const CHECKED: &str = "checked kernel";
const VARIANT: &str = "variant";
const ORIGINAL: &str = "original";

/// A request to judge a case, and one to run its first faulty launch unprotected.
const JUDGE: &str = "judge";
const CONTROL: &str = "control";
