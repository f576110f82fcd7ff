//! Tries cases on a device.
//!
//! The driver runs in a worker process, so that a crash or a hang is a finding like any other.
//! A worker reads cases on its standard input and answers in lines that begin with `@`; whatever
//! else it prints is the driver's, which under Oclgrind makes it a report.

mod host;
mod merge;
mod outcome;
mod subject;
mod supervisor;
mod transcript;
mod worker;

pub use host::Result;
pub use outcome::{Finding, Outcome};
pub(crate) use subject::rewrite_with;
pub use subject::{Subject, rewrite};
pub use supervisor::Supervisor;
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

/// The steps of a worker: rewriting a program, building it, and running each of its forms.
const REWRITING: &str = "rewriting";
const BUILDING: &str = "building";
const CHECKED: &str = "checked kernel";
const VARIANT: &str = "variant";
const ORIGINAL: &str = "original";

/// Requests: to judge a case as rewritten; to run, unprotected, its defined launches; and its first faulty one.
const JUDGE: &str = "judge";
const COMPARE: &str = "compare";
const CONTROL: &str = "control";

/// Whether a source calls a built-in at which work-items wait for each other.
pub fn has_barrier(source: &str) -> bool {
    const WAITING: [&str; 4] = [
        "barrier",
        "work_group_barrier",
        "sub_group_barrier",
        "wait_group_events",
    ];
    merge::tokens(source).any(|token| WAITING.contains(&token))
}
