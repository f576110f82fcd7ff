//! The native half of the `webcl` package: the shim's methods, for `src/webcl/addon.ts`.
//!
//! It adds no rule of its own. JavaScript refers to the shim's objects by number, and each thread
//! that loads the package has its own [`Addon`](addon::Addon), which holds them. A panic becomes an
//! exception.

#![allow(clippy::too_many_arguments, reason = "the commands of WebCL have them")]

// napi-rs must meet the class before the other modules add methods to it.
mod addon;

mod context;
mod error;
mod event;
mod program;
mod queue;
mod table;
mod ticket;
mod transfer;
mod values;
mod view;
