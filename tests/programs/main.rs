//! Whole programs through the validator and the rewriter.

mod driver;
mod fixtures;
mod limits;
mod printing;
mod properties;
mod rules;
mod samples;
mod saved;
