//! The specification's `CLenum` arguments, as types that hold valid values only.
//!
//! Each converts to its number with `u32::from`, and from one with `try_from`, which fails with
//! the exception that the specification asks for.

use crate::error::{Error, ensure, error};

macro_rules! cl_enum {
    (
        $(#[$doc:meta])* $type:ident, $error:ident, $what:literal,
        { $($variant:ident $name:literal = $value:literal,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl From<$type> for u32 {
            fn from(value: $type) -> u32 {
                match value {
                    $($type::$variant => $value,)*
                }
            }
        }

        impl TryFrom<u32> for $type {
            type Error = Error;

            fn try_from(value: u32) -> Result<Self, Error> {
                match value {
                    $($value => Ok(Self::$variant),)*
                    _ => Err(error!(
                        $error,
                        "{} is {value:#x}, and must be one of {}",
                        $what,
                        [$($name),*].join(", ")
                    )),
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $name,)*
                })
            }
        }
    };
}

cl_enum! {
    /// Which devices to look for.
    DeviceType, InvalidDeviceType, "deviceType", {
        Default "DEVICE_TYPE_DEFAULT" = 0x1,
        Cpu "DEVICE_TYPE_CPU" = 0x2,
        Gpu "DEVICE_TYPE_GPU" = 0x4,
        Accelerator "DEVICE_TYPE_ACCELERATOR" = 0x8,
        All "DEVICE_TYPE_ALL" = 0xFFFF_FFFF,
    }
}

cl_enum! {
    /// What kernels mean to do with a buffer or an image. The host may always do both.
    MemFlags, InvalidValue, "memFlags", {
        ReadWrite "MEM_READ_WRITE" = 0x1,
        WriteOnly "MEM_WRITE_ONLY" = 0x2,
        ReadOnly "MEM_READ_ONLY" = 0x4,
    }
}

cl_enum! {
    /// The channels of a pixel, in the order in which they are stored.
    ChannelOrder, InvalidImageFormatDescriptor, "channelOrder", {
        R "R" = 0x10B0,
        A "A" = 0x10B1,
        Rg "RG" = 0x10B2,
        Ra "RA" = 0x10B3,
        Rgb "RGB" = 0x10B4,
        Rgba "RGBA" = 0x10B5,
        Bgra "BGRA" = 0x10B6,
        Argb "ARGB" = 0x10B7,
        Intensity "INTENSITY" = 0x10B8,
        Luminance "LUMINANCE" = 0x10B9,
        Rx "Rx" = 0x10BA,
        Rgx "RGx" = 0x10BB,
        Rgbx "RGBx" = 0x10BC,
    }
}

cl_enum! {
    /// How each channel of a pixel is stored.
    ChannelType, InvalidImageFormatDescriptor, "channelType", {
        SnormInt8 "SNORM_INT8" = 0x10D0,
        SnormInt16 "SNORM_INT16" = 0x10D1,
        UnormInt8 "UNORM_INT8" = 0x10D2,
        UnormInt16 "UNORM_INT16" = 0x10D3,
        UnormShort565 "UNORM_SHORT_565" = 0x10D4,
        UnormShort555 "UNORM_SHORT_555" = 0x10D5,
        UnormInt101010 "UNORM_INT_101010" = 0x10D6,
        SignedInt8 "SIGNED_INT8" = 0x10D7,
        SignedInt16 "SIGNED_INT16" = 0x10D8,
        SignedInt32 "SIGNED_INT32" = 0x10D9,
        UnsignedInt8 "UNSIGNED_INT8" = 0x10DA,
        UnsignedInt16 "UNSIGNED_INT16" = 0x10DB,
        UnsignedInt32 "UNSIGNED_INT32" = 0x10DC,
        HalfFloat "HALF_FLOAT" = 0x10DD,
        Float "FLOAT" = 0x10DE,
    }
}

cl_enum! {
    /// What a sampler does with coordinates outside the image. WebCL has no `ADDRESS_NONE`.
    AddressingMode, InvalidValue, "addressingMode", {
        ClampToEdge "ADDRESS_CLAMP_TO_EDGE" = 0x1131,
        Clamp "ADDRESS_CLAMP" = 0x1132,
        Repeat "ADDRESS_REPEAT" = 0x1133,
        MirroredRepeat "ADDRESS_MIRRORED_REPEAT" = 0x1134,
    }
}

cl_enum! {
    /// What a sampler does with coordinates between pixels.
    FilterMode, InvalidValue, "filterMode", {
        Nearest "FILTER_NEAREST" = 0x1140,
        Linear "FILTER_LINEAR" = 0x1141,
    }
}

/// The properties of a command queue. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct QueueProperties(u32);

impl QueueProperties {
    /// Commands run in order, and are not timed.
    pub const NONE: Self = Self(0);
    /// `QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE`
    pub const OUT_OF_ORDER: Self = Self(1);
    /// `QUEUE_PROFILING_ENABLE`
    pub const PROFILING: Self = Self(2);

    const KNOWN: u32 = Self::OUT_OF_ORDER.0 | Self::PROFILING.0;

    /// Whether every property of `other` is among these.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The properties that WebCL knows among a driver's.
    pub(crate) fn from_driver(bits: u64) -> Self {
        Self(bits as u32 & Self::KNOWN)
    }
}

impl std::ops::BitOr for QueueProperties {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<QueueProperties> for u32 {
    fn from(properties: QueueProperties) -> u32 {
        properties.0
    }
}

impl TryFrom<u32> for QueueProperties {
    type Error = Error;

    fn try_from(bits: u32) -> Result<Self, Error> {
        ensure!(
            bits & !Self::KNOWN == 0,
            InvalidValue,
            "properties is {bits:#x}, and may hold only QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE and \
             QUEUE_PROFILING_ENABLE"
        );
        Ok(Self(bits))
    }
}
