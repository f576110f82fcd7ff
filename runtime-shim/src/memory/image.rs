//! `WebCLImage` and its descriptor.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Backing, MemoryObject};
use crate::consts::*;
use crate::driver::{self, Place};
use crate::error::{Result, ensure, error};
use crate::object::{Release, identity};
use crate::queue::{Layout, Rect};
use crate::{ChannelOrder, ChannelType, Context, Info, MemFlags};

/// The format and size of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ImageDescriptor {
    /// The channels of a pixel.
    pub channel_order: ChannelOrder,
    /// How a channel is stored.
    pub channel_type: ChannelType,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Bytes from one row to the next in the pixels that the image is made from, or 0 if there
    /// are no gaps.
    pub row_pitch: usize,
}

impl ImageDescriptor {
    /// An image of the specification's default format, `RGBA` and `UNORM_INT8`.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            channel_order: ChannelOrder::Rgba,
            channel_type: ChannelType::UnormInt8,
            width,
            height,
            row_pitch: 0,
        }
    }

    /// With another format.
    #[must_use]
    pub fn format(self, channel_order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self {
            channel_order,
            channel_type,
            ..self
        }
    }

    /// With a row pitch.
    #[must_use]
    pub fn row_pitch(self, row_pitch: usize) -> Self {
        Self { row_pitch, ..self }
    }

    /// The bytes in a pixel, or `None` if OpenCL has no such format.
    pub fn pixel_size(&self) -> Option<usize> {
        use {ChannelOrder as Order, ChannelType as Type};
        let (bytes, packed) = match self.channel_type {
            Type::SnormInt8 | Type::UnormInt8 | Type::SignedInt8 | Type::UnsignedInt8 => (1, false),
            Type::SnormInt16
            | Type::UnormInt16
            | Type::SignedInt16
            | Type::UnsignedInt16
            | Type::HalfFloat => (2, false),
            Type::SignedInt32 | Type::UnsignedInt32 | Type::Float => (4, false),
            Type::UnormShort565 | Type::UnormShort555 => (2, true),
            Type::UnormInt101010 => (4, true),
        };
        match (self.channel_order, packed) {
            (Order::Rgb | Order::Rgbx, true) => Some(bytes),
            (Order::Rgb | Order::Rgbx, false) | (_, true) => None,
            (Order::R | Order::A | Order::Intensity | Order::Luminance, _) => Some(bytes),
            (Order::Rg | Order::Ra, _) => Some(2 * bytes),
            (Order::Rgba | Order::Bgra | Order::Argb, _) => Some(4 * bytes),
            // OpenCL 1.1 does not say whether the padding channel takes room.
            (Order::Rx | Order::Rgx, _) => None,
        }
    }

    pub(crate) fn has_format_of(&self, other: &Self) -> bool {
        (self.channel_order, self.channel_type) == (other.channel_order, other.channel_type)
    }

    pub(crate) fn format_name(&self) -> String {
        format!("{}/{}", self.channel_order, self.channel_type)
    }
}

/// Pixels in two dimensions.
#[derive(Clone)]
pub struct Image {
    pub(crate) object: Arc<MemoryObject>,
    pub(crate) descriptor: ImageDescriptor,
    pixel_size: usize,
}

identity!(Image, |this| this.object.id);

impl Image {
    pub(crate) fn new(
        context: &Context,
        flags: MemFlags,
        descriptor: ImageDescriptor,
        data: Option<&[u8]>,
    ) -> Result<Self> {
        let raw_context = context.raw()?;
        let ImageDescriptor {
            width,
            height,
            row_pitch,
            ..
        } = descriptor;
        for member in context.members() {
            let [max_width, max_height] = member.hardware.max_image;
            ensure!(
                (1..=max_width).contains(&width) && (1..=max_height).contains(&height),
                InvalidImageSize,
                "the image is {width} by {height}, and must be from 1 by 1 to {max_width} by {max_height}"
            );
        }
        let formats = context.supported_image_formats(flags)?;
        let pixel_size = descriptor
            .pixel_size()
            .filter(|_| {
                formats
                    .iter()
                    .any(|format| format.has_format_of(&descriptor))
            })
            .ok_or_else(|| {
                error!(
                    ImageFormatNotSupported,
                    "the context has no {flags} images of {}",
                    descriptor.format_name()
                )
            })?;
        let row = width * pixel_size;
        ensure!(
            data.is_some() || row_pitch == 0,
            InvalidImageSize,
            "rowPitch must be 0 without a hostPtr"
        );
        ensure!(
            row_pitch == 0 || row_pitch >= row,
            InvalidImageSize,
            "rowPitch is {row_pitch}, and a row has {row} bytes"
        );
        let size = row.saturating_mul(height);
        ensure!(
            size as u64 <= context.max_alloc_bytes(),
            InvalidImageSize,
            "the image's {size} bytes are more than DEVICE_MAX_MEM_ALLOC_SIZE"
        );
        let (charge, receipt) = context.charge_memory("an image", size)?;
        let pixels = match data {
            Some(data) => without_gaps(data, row, row_pitch.max(row), height)?,
            None => Cow::Owned(crate::host::zeroed(size)?),
        };
        let raw = driver::Mem::image(&raw_context, flags, &descriptor, pixel_size, &pixels)?;
        let object = MemoryObject::new(
            context,
            flags,
            size,
            None,
            raw,
            (Backing::Own(charge), receipt),
        );
        Ok(Self {
            object,
            descriptor,
            pixel_size,
        })
    }

    /// The descriptor that the image was made with, but with a row pitch of 0 worked out.
    pub fn descriptor(&self) -> Result<ImageDescriptor> {
        self.object.storage("the image")?;
        let packed = self.descriptor.width * self.pixel_size;
        Ok(self
            .descriptor
            .row_pitch(self.descriptor.row_pitch.max(packed)))
    }

    /// Answers one of the `MEM_*` or `IMAGE_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        let ImageDescriptor {
            width,
            height,
            row_pitch,
            ..
        } = self.descriptor()?;
        match name {
            IMAGE_WIDTH => Ok(Info::size(width)),
            IMAGE_HEIGHT => Ok(Info::size(height)),
            IMAGE_ELEMENT_SIZE => Ok(Info::size(self.pixel_size)),
            IMAGE_ROW_PITCH => Ok(Info::size(row_pitch.max(width * self.pixel_size))),
            _ => self.object.info(MEM_OBJECT_IMAGE2D, name),
        }
    }

    /// Releases the image. Commands that are already enqueued keep its memory until they end.
    pub fn release(&self) {
        self.object.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.object.is_released()
    }

    /// Checks that `size` pixels at `origin` are inside this image, the argument `what`.
    /// Gives their place, and their size with a row counted in bytes.
    pub(crate) fn place(
        &self,
        what: &str,
        origin: [usize; 2],
        size: [usize; 2],
    ) -> Result<(Place, [usize; 3])> {
        let ImageDescriptor { width, height, .. } = self.descriptor;
        let ([x, y], [columns, rows]) = (origin, size);
        ensure!(
            columns > 0 && rows > 0,
            InvalidValue,
            "region is {size:?}, which is empty"
        );
        ensure!(
            x.saturating_add(columns) <= width && y.saturating_add(rows) <= height,
            InvalidValue,
            "{columns} by {rows} pixels at {origin:?} are outside {what}, which is {width} by {height}"
        );
        let place = Place::Image {
            origin: [x, y, 0],
            size: [columns, rows, 1],
        };
        Ok((place, [columns * self.pixel_size, rows, 1]))
    }
}

/// The rows of `data`, end to end. Drivers differ in the pitches that they take, and some keep
/// the gaps, so they are given none.
fn without_gaps(data: &[u8], row: usize, pitch: usize, height: usize) -> Result<Cow<'_, [u8]>> {
    ensure!(
        pitch.saturating_mul(height) <= data.len(),
        InvalidHostPtr,
        "hostPtr has {} bytes, and the image needs {height} rows of {pitch}",
        data.len()
    );
    if pitch == row {
        return Ok(Cow::Borrowed(&data[..row * height]));
    }
    let rect = Rect::at([0; 3]).pitches(pitch, 0);
    Layout::checked("hostPtr", data.len(), rect, [row, height, 1])?
        .gather(data)
        .map(Cow::Owned)
}
