//! Where the rows of a transfer lie in a run of bytes.
//!
//! All arithmetic on a page's offsets and pitches is here. A [`Layout`] that was checked ends
//! inside its memory, so its methods cannot overflow.

use std::ops::Range;

use crate::error::{Result, ensure, error};

/// One side of a rectangular transfer: where the box starts, and how the memory is divided into
/// rows and slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Rect {
    origin: [usize; 3],
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

impl Rect {
    /// A box that starts at `[byte, row, slice]`, in memory whose rows and slices are as long as
    /// the box's own.
    pub fn at(origin: [usize; 3]) -> Self {
        Self {
            origin,
            row_pitch: 0,
            slice_pitch: 0,
        }
    }

    /// Sets the bytes from one row, and from one slice, to the next. 0 means no gaps.
    pub fn pitches(self, row_pitch: usize, slice_pitch: usize) -> Self {
        Self {
            row_pitch,
            slice_pitch,
            ..self
        }
    }
}

/// A box of bytes. Its rows are not empty, do not overlap, and come in order of address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) start: usize,
    /// Bytes in a row, rows in a slice, and slices.
    pub(crate) size: [usize; 3],
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

impl Layout {
    /// One row, for memory that is known to hold it.
    pub(crate) fn span(start: usize, len: usize) -> Self {
        Self {
            start,
            size: [len, 1, 1],
            row_pitch: len,
            slice_pitch: len,
        }
    }

    /// `len` bytes at `start` of `what`, which has `limit` bytes.
    pub(crate) fn checked_span(what: &str, limit: usize, start: usize, len: usize) -> Result<Self> {
        ensure!(len > 0, InvalidValue, "the number of bytes is 0");
        ensure!(
            start.checked_add(len).is_some_and(|end| end <= limit),
            InvalidValue,
            "{len} bytes at offset {start} are outside {what}, which has {limit} bytes"
        );
        Ok(Self::span(start, len))
    }

    /// A box of `size` at `rect` of `what`, which has `limit` bytes.
    pub(crate) fn checked(what: &str, limit: usize, rect: Rect, size: [usize; 3]) -> Result<Self> {
        let [width, height, depth] = size;
        ensure!(
            !size.contains(&0),
            InvalidValue,
            "region is {size:?}, which is empty"
        );
        let outside = || {
            error!(
                InvalidValue,
                "region {size:?} at {:?} is outside {what}, which has {limit} bytes", rect.origin
            )
        };
        let row_pitch = if rect.row_pitch == 0 {
            width
        } else {
            rect.row_pitch
        };
        ensure!(
            row_pitch >= width,
            InvalidValue,
            "the row pitch of {what} is {row_pitch}, and a row has {width} bytes"
        );
        let slice = row_pitch.checked_mul(height).ok_or_else(outside)?;
        let slice_pitch = if rect.slice_pitch == 0 {
            slice
        } else {
            rect.slice_pitch
        };
        ensure!(
            slice_pitch >= slice,
            InvalidValue,
            "the slice pitch of {what} is {slice_pitch}, and a slice has {slice} bytes"
        );
        ensure!(
            depth == 1 || slice_pitch.is_multiple_of(row_pitch),
            InvalidValue,
            "the slice pitch of {what} is {slice_pitch}, which is not a multiple of its row pitch, {row_pitch}"
        );
        let offset = |[x, y, z]: [usize; 3]| {
            z.checked_mul(slice_pitch)?
                .checked_add(y.checked_mul(row_pitch)?)?
                .checked_add(x)
        };
        let start = offset(rect.origin).ok_or_else(outside)?;
        let end = offset([width, height - 1, depth - 1]).and_then(|len| len.checked_add(start));
        end.filter(|&end| end <= limit).ok_or_else(outside)?;
        Ok(match (height, depth) {
            (1, 1) => Self::span(start, width),
            // A pitch that is never stepped over may be anything, so the driver is spared it.
            (_, 1) => Self {
                start,
                size,
                row_pitch,
                slice_pitch: slice,
            },
            _ => Self {
                start,
                size,
                row_pitch,
                slice_pitch,
            },
        })
    }

    /// The same rows from offset 0, with no gaps.
    pub(crate) fn packed(&self) -> Self {
        let [width, height, _] = self.size;
        Self {
            start: 0,
            size: self.size,
            row_pitch: width,
            slice_pitch: width * height,
        }
    }

    pub(crate) fn is_one_row(&self) -> bool {
        self.size[1..] == [1, 1]
    }

    /// The offset just past the last row.
    pub(crate) fn end(&self) -> usize {
        let [width, height, depth] = self.size;
        self.start + (depth - 1) * self.slice_pitch + (height - 1) * self.row_pitch + width
    }

    /// The start as `[byte, row, slice]`.
    pub(crate) fn origin(&self) -> [usize; 3] {
        let in_slice = self.start % self.slice_pitch;
        [
            in_slice % self.row_pitch,
            in_slice / self.row_pitch,
            self.start / self.slice_pitch,
        ]
    }

    /// The same box, in memory that starts `offset` bytes earlier.
    pub(crate) fn shifted(&self, offset: usize) -> Self {
        Self {
            start: self.start + offset,
            ..*self
        }
    }

    fn rows(self) -> impl Iterator<Item = Range<usize>> {
        let [width, height, depth] = self.size;
        (0..depth).flat_map(move |z| {
            (0..height).map(move |y| {
                let start = self.start + z * self.slice_pitch + y * self.row_pitch;
                start..start + width
            })
        })
    }

    /// Whether the two share a byte.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        if self.end() <= other.start || other.end() <= self.start {
            return false;
        }
        let mut theirs = other.rows().peekable();
        self.rows().any(|row| {
            while theirs.next_if(|their| their.end <= row.start).is_some() {}
            theirs.peek().is_some_and(|their| their.start < row.end)
        })
    }

    /// A copy of these rows of `memory`, end to end.
    pub(crate) fn gather(&self, memory: &[u8]) -> Result<Vec<u8>> {
        let mut packed = crate::host::zeroed(self.packed().end())?;
        for (row, to) in self.rows().zip(packed.chunks_exact_mut(self.size[0])) {
            to.copy_from_slice(&memory[row]);
        }
        Ok(packed)
    }

    /// Copies `packed` to these rows of `memory`, leaving the gaps as they are.
    pub(crate) fn scatter(&self, packed: &[u8], memory: &mut [u8]) {
        for (row, from) in self.rows().zip(packed.chunks_exact(self.size[0])) {
            memory[row].copy_from_slice(from);
        }
    }
}
