//! From a program and a launch to the form that runs: the choice of it, and the checks on the way.
//!
//! Nothing here calls a driver, so `webcl-run` shares it. It is not part of the stable interface.
#![doc(hidden)]
#![allow(missing_docs)]

mod executable;
pub(crate) mod limits;
mod recent;
mod target;

pub use self::executable::{Builder, Executable, rewriter_options};
pub use self::limits::{Bound, Objects, check_objects, fact_of_bytes};
pub use self::recent::{Plans, Question};
pub use self::target::{Choice, Instance, Setup, Target};
pub use crate::driver::Device;
pub use crate::program::with_room;
pub use crate::range::Grid;

/// The error for a code that the OpenCL function `call` returned.
pub fn driver_error(call: &str, code: i32) -> crate::Error {
    crate::Error::driver(call, code)
}
