//! The scalar types of OpenCL C. A value of one is kept as its bits, zero-extended to 64.

/// A scalar type, in order of conversion rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Scalar {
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

use Scalar::*;

impl Scalar {
    /// The integer types.
    pub const INTEGERS: [Scalar; 8] = [Char, UChar, Short, UShort, Int, UInt, Long, ULong];

    /// The type that OpenCL C calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::INTEGERS.into_iter().chain([Half, Float, Double]);
        all.find(|scalar| scalar.name() == name)
    }

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Char => "char",
            UChar => "uchar",
            Short => "short",
            UShort => "ushort",
            Int => "int",
            UInt => "uint",
            Long => "long",
            ULong => "ulong",
            Half => "half",
            Float => "float",
            Double => "double",
        }
    }

    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Char | UChar => 1,
            Short | UShort | Half => 2,
            Int | UInt | Float => 4,
            Long | ULong | Double => 8,
        }
    }

    /// Its size in bits.
    pub fn width(self) -> u32 {
        self.size() as u32 * 8
    }

    /// Whether it is an integer type.
    pub fn is_integer(self) -> bool {
        self < Half
    }

    /// Whether it is a signed integer type.
    pub fn is_signed(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    /// The unsigned integer type of the same size.
    pub fn unsigned(self) -> Self {
        Self::INTEGERS[self.size().ilog2() as usize * 2 + 1]
    }

    /// The bits that an integer of this type has for `value`, wrapped.
    pub fn wrap(self, value: i128) -> u64 {
        value as u64 & (u64::MAX >> (64 - self.width()))
    }

    /// The bits of the `float` or `double` nearest to `value`.
    pub fn real_bits(self, value: f64) -> u64 {
        match self {
            Double => value.to_bits(),
            _ => (value as f32).to_bits().into(),
        }
    }

    /// The bits that this type has for the whole number `value`.
    pub fn whole(self, value: i128) -> u64 {
        match self {
            Float | Double => self.real_bits(value as f64),
            _ => self.wrap(value),
        }
    }

    /// The integer that `bits` mean in this type.
    pub fn integer(self, bits: u64) -> i128 {
        let spare = 64 - self.width();
        if self.is_signed() {
            ((bits << spare) as i64 >> spare).into()
        } else {
            bits.into()
        }
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        if self.is_signed() {
            let half = 1 << (self.width() - 1);
            (-half, half - 1)
        } else {
            (0, (1 << self.width()) - 1)
        }
    }

    /// The little-endian bytes of `bits`.
    pub fn bytes(self, bits: u64) -> impl Iterator<Item = u8> {
        bits.to_le_bytes().into_iter().take(self.size())
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name())
    }
}
