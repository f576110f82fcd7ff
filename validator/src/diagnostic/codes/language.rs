//! Codes of the parser and the type checker.

codes! {}
