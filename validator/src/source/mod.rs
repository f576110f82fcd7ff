//! The text of a program, and positions in it.

mod decode;
mod file;
mod lines;
mod map;
mod splice;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use file::{Inclusion, LineMark};
use lines::Lines;
pub(crate) use map::Definition;
pub use map::{SourceMap, Span};
pub(crate) use splice::Splices;

/// A program's text, with the name that diagnostics give it. Cheap to clone.
///
/// A byte order mark is dropped, and a carriage return that ends a line by itself becomes a line
/// feed. Byte ranges refer to the result, which [`Source::text`] returns.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    /// Built when a position is first asked for, which a clean program never does.
    lines: OnceLock<Lines>,
}

impl Source {
    /// A program that is already text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Contents {
            name: name.into(),
            text: decode::normalize(text.into()),
            lines: OnceLock::new(),
        }))
    }

    /// A program as it was saved: UTF-8, UTF-16 or UTF-32. Bytes that are not valid UTF-8 are read
    /// as Windows-1252, a superset of Latin-1.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, decode::decode(bytes))
    }

    /// The name that diagnostics give this program.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Whether both are one text, and not merely equal ones.
    #[doc(hidden)]
    pub fn is(&self, other: &Source) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn lines(&self) -> &Lines {
        self.0.lines.get_or_init(|| Lines::new(self.text()))
    }

    /// The bytes of a line, counted from 1, without its line ending.
    pub(crate) fn line_range(&self, line: u32) -> Range<usize> {
        self.lines().range(self.text(), line)
    }

    /// The line of a byte, counted from 1.
    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        self.lines().line(offset)
    }

    pub(crate) fn locate(&self, range: Range<usize>) -> Location {
        let text = self.text();
        let boundary = |offset: usize| {
            let mut offset = offset.min(text.len());
            while !text.is_char_boundary(offset) {
                offset -= 1;
            }
            offset
        };
        let start = boundary(range.start);
        let end = boundary(range.end).max(start);
        let (line, column) = self.lines().position(text, start);
        let (end_line, end_column) = self.lines().position(text, end);
        Location {
            start: start as u32,
            end: end as u32,
            line,
            column,
            end_line,
            end_column,
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

/// A stretch of a [`Source`]. Lines and columns count from 1, and a column is one character.
///
/// Positions are those of the text itself: `#line` does not move them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    start: u32,
    end: u32,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

impl Location {
    /// The line of the first character.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column of the first character.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// The line just past the last character.
    pub fn end_line(&self) -> u32 {
        self.end_line
    }

    /// The column just past the last character.
    pub fn end_column(&self) -> u32 {
        self.end_column
    }

    /// The bytes of [`Source::text`] that this covers.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
