//! Whole programs through the validator and the rewriter.

mod driver;
mod fixtures;
mod invariants;
#[path = "../../src/libclang.rs"]
mod libclang;
mod limits;
mod printing;
mod properties;
mod rules;
mod samples;
mod saved;
mod shapes;
