//! Validation and its results, in safe Rust.
//!
//! It is a crate of its own so that the command can link it. Were the library itself also an `rlib`,
//! Cargo could not optimise that at link time.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod log;
mod program;
mod settings;
mod stack;
mod variants;

pub use log::{Level, Message};
pub use program::{Output, Program};
pub use settings::Settings;
pub use stack::Failure;
pub use variants::CHECKED;
