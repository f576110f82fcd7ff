//! The host array that goes beside a request, and which of its bytes a transport must move.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use webcl_shim::{ElementType, View, ViewMut};

use super::{Failure, Region, Request, Result};

/// The bytes in the widest pixel, four 32-bit channels.
const MAX_PIXEL: usize = 16;

macro_rules! elements {
    ($($name:ident)*) => {
        /// The type of an array's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "the names are Rust's")]
        pub enum Element { $($name,)* }

        impl Element {
            /// The bytes in one element.
            pub fn size(self) -> usize {
                self.for_shim().size()
            }

            fn for_shim(self) -> ElementType {
                match self { $(Self::$name => ElementType::$name,)* }
            }

            fn of<T: webcl_shim::Element>() -> Self {
                [$(Self::$name),*]
                    .into_iter()
                    .find(|element| element.for_shim() == T::TYPE)
                    .unwrap_or(Self::U8)
            }
        }
    };
}

elements!(I8 U8 I16 U16 I32 U32 I64 U64 F32 F64);

/// The specification's `hostPtr`, or a kernel's argument. References to slices convert to it.
#[derive(Debug, Default)]
pub enum Array<'a> {
    /// No array.
    #[default]
    None,
    /// One that can only be read.
    Shared(Element, &'a [u8]),
    /// One that can be written too.
    Unique(Element, &'a mut [u8]),
}

impl<'a, T: webcl_shim::Element> From<&'a [T]> for Array<'a> {
    fn from(array: &'a [T]) -> Self {
        Self::Shared(Element::of::<T>(), bytemuck::cast_slice(array))
    }
}

impl<'a, T: webcl_shim::Element> From<&'a mut [T]> for Array<'a> {
    fn from(array: &'a mut [T]) -> Self {
        Self::Unique(Element::of::<T>(), bytemuck::cast_slice_mut(array))
    }
}

impl Array<'_> {
    pub(crate) fn parts(&self) -> Option<(Element, &[u8])> {
        match self {
            Self::None => None,
            Self::Shared(element, bytes) => Some((*element, bytes)),
            Self::Unique(element, bytes) => Some((*element, bytes)),
        }
    }

    pub(crate) fn parts_mut(&mut self) -> Result<(Element, &mut [u8])> {
        match self {
            Self::Unique(element, bytes) => Ok((*element, bytes)),
            _ => Err(Failure::internal("the request needs an array to write to")),
        }
    }

    pub(crate) fn view(&self) -> Result<View<'_>> {
        let (element, bytes) = self
            .parts()
            .ok_or_else(|| Failure::internal("the request needs an array"))?;
        Ok(View::new(element.for_shim(), bytes))
    }

    pub(crate) fn view_mut(&mut self) -> Result<ViewMut<'_>> {
        let (element, bytes) = self.parts_mut()?;
        Ok(ViewMut::new(element.for_shim(), bytes))
    }
}

/// The part of an array that a transfer touches: a box, in rows with gaps between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    /// The offset of the first row.
    pub start: usize,
    /// Bytes in a row, rows in a slice, and slices.
    pub size: [usize; 3],
    /// The bytes from one row to the next.
    pub row_pitch: usize,
    /// The bytes from one slice to the next.
    pub slice_pitch: usize,
}

impl Rows {
    /// Where `region` lies in an array. Only an image's depends on the bytes in a `pixel`.
    pub(crate) fn of(region: &Region, pixel: usize) -> Self {
        let ([x, y, z], size, row_pitch, slice_pitch) = match *region {
            Region::Span { bytes, .. } => ([0; 3], [bytes, 1, 1], 0, 0),
            Region::Rect { host, size, .. } => {
                (host.origin, size, host.row_pitch, host.slice_pitch)
            }
            Region::Image { size, pitch, .. } => {
                let size = [size[0].saturating_mul(pixel), size[1], 1];
                ([0; 3], size, pitch, 0)
            }
        };
        let or_packed = |pitch, packed| if pitch == 0 { packed } else { pitch };
        let row_pitch = or_packed(row_pitch, size[0]);
        let mut rows = Self {
            start: 0,
            size,
            row_pitch,
            slice_pitch: or_packed(slice_pitch, row_pitch.saturating_mul(size[1])),
        };
        rows.start = rows.offset([x, y, z]);
        rows
    }

    /// Whether these are the rows of `region`, for some size of pixel.
    #[cfg(target_os = "linux")]
    pub(crate) fn are_of(&self, region: &Region) -> bool {
        (1..=MAX_PIXEL).any(|pixel| *self == Self::of(region, pixel))
    }

    fn offset(&self, [x, y, z]: [usize; 3]) -> usize {
        (self.start.saturating_add(x))
            .saturating_add(y.saturating_mul(self.row_pitch))
            .saturating_add(z.saturating_mul(self.slice_pitch))
    }

    fn end(&self) -> usize {
        let [width, height, depth] = self.size;
        self.offset([width, height.saturating_sub(1), depth.saturating_sub(1)])
    }

    /// Each row, or `None` unless they lie apart within `length` bytes.
    pub fn within(self, length: usize) -> Option<impl Iterator<Item = Range<usize>>> {
        let [width, height, depth] = self.size;
        let sound = !self.size.contains(&0)
            && self.row_pitch >= width
            && self.slice_pitch >= self.row_pitch.saturating_mul(height)
            && self.end() <= length;
        let row = move |y, z| self.offset([0, y, z])..self.offset([width, y, z]);
        sound.then(|| (0..depth).flat_map(move |z| (0..height).map(move |y| row(y, z))))
    }
}

impl Request {
    /// The bytes, of an array of `length`, outside which this request reads nothing.
    pub fn input(&self, length: usize) -> Range<usize> {
        let (start, end) = match self {
            Self::write { region, .. } => {
                let rows = Rows::of(region, MAX_PIXEL);
                (rows.start, rows.end())
            }
            Self::create_buffer { size, .. } => (0, *size),
            Self::create_image { .. } | Self::set_arg_value { .. } => (0, length),
            _ => (0, 0),
        };
        start.min(length)..end.min(length)
    }

    /// The bytes of its array that this request wrote, as its `reply` says.
    pub fn output(&self, reply: &[u8]) -> Result<Option<Rows>> {
        Ok(match self {
            Self::read { .. } | Self::collect_read { .. } => {
                super::decode::<Result<Option<Rows>>>(reply)?.unwrap_or_default()
            }
            _ => None,
        })
    }
}
