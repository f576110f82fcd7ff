//! Source text and positions in it.

/// A range of source text, and the macro expansion that it came through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {}

/// Turns spans into positions.
#[derive(Debug)]
pub struct SourceMap {}
