//! WebCL behind a message protocol, in this process or in a confined one.
//!
//! The [`protocol`] has one message for each thing that WebCL can do. A [`Session`] answers them in
//! this process. A [`Host`] has them answered by a child process that holds the validator, the shim
//! and the driver, and can reach nothing else. If the child crashes or runs past its time, that
//! `Host` is lost, and the rest of the program goes on.
//!
//! ```no_run
//! use std::time::Duration;
//! use webcl_host::protocol::{Options, ROOT};
//! use webcl_host::{Host, Isolation};
//! use webcl_shim::DeviceType;
//!
//! // The child is this same program, started again.
//! webcl_host::run_if_child();
//!
//! let isolation = Isolation::new().time_limit(Duration::from_secs(2));
//! let host = Host::start(Options::default(), &isolation, |_notice| {})?;
//! let context = host.create_context_of_type(ROOT, DeviceType::Default.into())?;
//! let program = host.create_program(context, "kernel void k(global int *a) { *a = 1; }".into())?;
//! host.build(program, None, String::new(), None)?;
//! # Ok::<(), webcl_host::protocol::Failure>(())
//! ```
#![deny(unsafe_code)]

#[cfg(target_os = "linux")]
mod process;
pub mod protocol;
mod session;

#[cfg(target_os = "linux")]
pub use process::{Confinement, Host, Isolation, run_if_child};
pub use session::Session;

/// Locks `mutex`. What this crate keeps under a lock is whole between any two statements.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
