//! `libclv`: the validator and the rewriter for C and C++ hosts.
//!
//! The interface is in `include/clv/clv.h` and `include/clv/clv_ext.h`. The Rust items exist for
//! the `webcl-validator` command and are not stable: Rust programs use `webcl-validator` and
//! `webcl-rewriter` directly.
//!
//! All `unsafe` is in `ffi`, which only turns pointers into references and results into codes.
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod ffi;
mod log;
mod program;
mod settings;
mod stack;
mod variants;

#[doc(hidden)]
pub use {
    log::{Level, Message},
    program::{Output, Program},
    settings::Settings,
    stack::Failure,
};
