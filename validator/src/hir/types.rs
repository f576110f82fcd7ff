//! Types and their layout on a 64-bit, little-endian device.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Arena, Id};

/// An interned [`Type`]: equal handles mean equal types.
pub type TypeId = Id<Type>;
/// A struct or union.
pub type RecordId = Id<Record>;

/// An arithmetic type. Enums are integers here, and `size_t` and its kin are 64 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// Size and alignment in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// The OpenCL C spelling.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
}

impl Space {
    /// The OpenCL C spelling.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
}

impl ImageAccess {
    /// The OpenCL C spelling.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ImageKind {
    D1,
    D1Buffer,
    D1Array,
    D2,
    D2Array,
    D3,
}

impl ImageKind {
    /// The OpenCL C spelling.
    pub const fn name(self) -> &'static str {
        match self {
            Self::D1 => "image1d_t",
            Self::D1Buffer => "image1d_buffer_t",
            Self::D1Array => "image1d_array_t",
            Self::D2 => "image2d_t",
            Self::D2Array => "image2d_array_t",
            Self::D3 => "image3d_t",
        }
    }
}

/// A type without its outermost qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Element type and 2, 3, 4, 8 or 16 lanes.
    Vector(Scalar, u8),
    /// `space` and `qualifiers` are those of the pointee.
    Pointer {
        pointee: TypeId,
        space: Space,
        qualifiers: Qualifiers,
    },
    /// `length` is `None` for `T[]`.
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    Record(RecordId),
    Image(ImageKind, ImageAccess),
    Sampler,
    /// The type of something already reported. No accepted program uses it.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub name: Option<SmolStr>,
    pub is_union: bool,
    pub fields: Vec<Field>,
    /// `None` while the type is incomplete.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// `None` for an anonymous struct or union.
    pub name: Option<SmolStr>,
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub offset: u64,
    /// The member's alignment after attributes: 1 if it is packed.
    pub align: u64,
}

/// The types of one program.
#[derive(Clone, Debug, Default)]
pub struct Types {
    types: Arena<Type>,
    interned: FxHashMap<Type, TypeId>,
    pub records: Arena<Record>,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self
            .interned
            .entry(ty)
            .or_insert_with(|| self.types.push(ty))
    }

    pub fn get(&self, id: TypeId) -> Type {
        self.types[id]
    }

    /// Size and alignment, or `None` for an incomplete or opaque type, or one too large for 64 bits.
    pub fn layout(&self, mut id: TypeId) -> Option<Layout> {
        let mut count: u64 = 1;
        loop {
            let natural = |size| Layout { size, align: size };
            let one = match self.get(id) {
                Type::Array { element, length } => {
                    count = count.checked_mul(length?)?;
                    id = element;
                    continue;
                }
                Type::Scalar(scalar) => natural(scalar.size()),
                Type::Vector(scalar, lanes) => {
                    natural(scalar.size() * u64::from(lanes.next_power_of_two()))
                }
                Type::Pointer { .. } => natural(8),
                Type::Record(record) => self.records[record].layout?,
                Type::Void | Type::Image(..) | Type::Sampler | Type::Error => return None,
            };
            return Some(Layout {
                size: one.size.checked_mul(count)?,
                align: one.align,
            });
        }
    }
}
