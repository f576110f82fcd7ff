//! Judges of the rewriter that share no code with it, and take their expectations from the
//! promises alone. docs/evidence.md says what each shows.
//!
//! A [`case`] is a program with launches and exact results. Cases are written out in `testdata/run`,
//! or made by [`generate`] and completed by the [`reference`](mod@reference) interpreter; a
//! [`trial`] runs them on a device. The [`audit`] reads the emitted source instead.

pub mod audit;
pub mod case;
pub mod generate;
pub mod improvise;
pub mod reference;
pub mod scalar;
pub mod shrink;
pub mod trial;
