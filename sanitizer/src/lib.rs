//! What `webcl-run` puts into the application: an OpenCL driver in name, with no platform.
//!
//! It opens the real drivers first, and replaces a few entries of their tables of functions. So the
//! application holds the driver's objects, its own source built among them, and the driver answers its
//! queries. Beside each program and kernel there is a rewritten twin, and a launch runs the twin.
//!
//! Only the command uses this library. It has no stable interface.

#[doc(hidden)]
pub mod channel;
mod driver;
mod hooks;
mod journal;
mod kernel;
mod program;
mod session;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in a hook ends the process, so no lock is ever found poisoned.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn digest(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
