//! The `webcl-validate` command.

fn main() {}
