//! The parts of the command that its tests and its benchmark use too. They have no stable interface.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod cross_check;
pub mod disk;
pub mod libclang;
