//! Validation and its results, in safe Rust.
//!
//! The library and the command each compile this module. Were the library also an `rlib` for the
//! command to link, Cargo could not optimise it at link time.

mod log;
mod program;
mod settings;
mod stack;
mod variants;

pub(crate) use log::{Level, Message};
pub(crate) use program::{Output, Program};
pub(crate) use settings::Settings;
pub(crate) use stack::Failure;
pub(crate) use variants::CHECKED;
