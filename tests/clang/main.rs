//! The validator against libclang: verdicts, the types of expressions, and the built-in functions.
//!
//! Where the two may differ is the table in `docs/clang-differences.md`, which these tests read.

mod compare;
mod corpus;
mod declarations;
mod differences;
#[path = "../../src/libclang.rs"]
#[allow(dead_code)]
mod libclang;
mod mutate;
mod oracle;
mod probes;
