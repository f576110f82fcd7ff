//! Whole programs through the validator and the rewriter.

mod driver;
mod fixtures;
mod invariants;
mod limits;
mod properties;
mod rules;
mod samples;
mod saved;
mod shapes;
