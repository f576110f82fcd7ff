//! The native half of the `webcl` package.
