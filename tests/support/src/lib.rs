//! What tests, benchmarks and fuzz targets share.
#![allow(missing_docs)]

pub mod invariants;
pub mod messages;
pub mod shapes;
