//! The files of a program, each with a stretch of its own among the offsets that spans hold.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Source, Span, Splices};
use crate::diagnostic::Silences;

/// One reading of a file.
#[derive(Debug)]
pub(crate) struct Inclusion {
    pub source: Source,
    pub splices: Arc<Splices>,
    /// The operand of the `#include`. The program and its preludes have none.
    pub site: Option<Span>,
}

/// The effect of one `#line`.
#[derive(Debug)]
pub(crate) struct LineMark {
    /// The first line that it renumbers.
    pub from: u32,
    pub number: u32,
    /// A string literal, with its quotes.
    pub file: Option<Arc<str>>,
}

#[derive(Debug)]
pub(super) struct File {
    pub inclusion: Inclusion,
    /// The offset of its first byte.
    pub base: u32,
    marks: Vec<LineMark>,
    silences: OnceLock<Silences>,
}

impl File {
    pub fn new(inclusion: Inclusion, base: u32) -> Self {
        Self {
            inclusion,
            base,
            marks: Vec::new(),
            silences: OnceLock::new(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.inclusion.source
    }

    /// The first offset that is not this file's. Its own include the one just past its last byte.
    pub fn end(&self) -> u32 {
        let length = self.source().text().len().min(1 << 30);
        self.base + length as u32 + 1
    }

    /// The bytes of the source for offsets that start here. Ones that end in another file give none.
    pub fn range(&self, offsets: Range<u32>) -> Range<usize> {
        let end = if offsets.end < self.end() {
            offsets.end
        } else {
            offsets.start
        };
        let splices = &self.inclusion.splices;
        let end = splices.end(end - self.base);
        splices.start(offsets.start - self.base).min(end)..end
    }

    pub fn mark_line(&mut self, mut mark: LineMark) {
        mark.file = mark.file.or_else(|| self.marks.last()?.file.clone());
        self.marks.push(mark);
    }

    /// The number and file that a `#line` gives to a line, if one does.
    pub fn presumed(&self, line: u32) -> Option<(u64, Option<&str>)> {
        let index = self.marks.partition_point(|mark| mark.from <= line);
        let mark = &self.marks[index.checked_sub(1)?];
        let number = u64::from(mark.number) + u64::from(line - mark.from);
        Some((number, mark.file.as_deref()))
    }

    pub fn silences(&self) -> &Silences {
        self.silences.get_or_init(|| Silences::of(self.source()))
    }
}
