//! Rewrites a validated program so that it touches only its own memory.
#![forbid(unsafe_code)]
