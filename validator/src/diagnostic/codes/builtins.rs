//! Codes for calls of built-in functions.

codes! {}
