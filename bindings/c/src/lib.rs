//! `libclv`: the validator and the rewriter for C and C++ hosts.
//!
//! The interface is in `include/clv/clv.h` and `include/clv/clv_ext.h`. Rust programs use the crates
//! `webcl-validator` and `webcl-rewriter` directly.
//!
//! All `unsafe` is in `ffi`, which only turns pointers into references and results into codes.
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod ffi;
