//! Codes that only the `webcl-validate` command reports.

codes! {
    /// With `--cross-check`, libclang did not compile the rewritten program.
    ///
    /// The validator had accepted the program, so this points to a fault in this toolchain or in the
    /// installation of libclang, and not in the program. The notes give libclang's errors, whose line
    /// numbers are those of `--emit source`.
    Error CrossCheck "cross-check" {}
}
