//! Values, as far as the promises determine them.

use crate::scalar::Scalar;

/// How far from its object a pointer may be and still come back from memory or from a cast.
pub const NEAR: i128 = 1 << 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A scalar.
    Bits(u64),
    /// A pointer, or the 64-bit integer made from one.
    Pointer(Pointer),
    /// An unspecified scalar, or a forged pointer.
    Unknown,
    Vector(Vec<Value>),
    /// A struct or a union.
    Bytes(Vec<Byte>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Byte {
    /// Zero, because nothing has written it.
    Fresh,
    Known(u8),
    Unknown,
    /// This byte of the pointer that has this number among those ever stored.
    OfPointer(u8, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// `None` for what came from the null pointer.
    pub object: Option<usize>,
    /// Which lifetime of the object it was made in.
    pub life: u32,
    /// Bytes from the start of the object, if that is specified.
    pub offset: Option<i128>,
    /// It was not [`NEAR`] when it was cast or stored, so it need not come back.
    pub lost: bool,
    /// The bytes that C itself lets it reach: those of its array.
    pub legal: (i128, i128),
}

impl Pointer {
    pub const NULL: Pointer = Pointer {
        object: None,
        life: 0,
        offset: Some(0),
        lost: false,
        legal: (0, 0),
    };
    /// No bytes: any use of the pointer is undefined in C.
    pub const ILLEGAL: (i128, i128) = (1, 0);

    /// Its offset, if every representation agrees on it.
    pub fn near_offset(&self) -> Option<i128> {
        self.offset
            .filter(|offset| !self.lost && offset.abs() <= NEAR)
    }

    /// The pointer after a cast, or a trip through memory.
    pub fn packed(self) -> Self {
        Self {
            lost: self.near_offset().is_none(),
            ..self
        }
    }

    /// The pointer `count` elements of `size` bytes further on.
    pub fn moved(self, count: Option<i128>, size: usize) -> Self {
        let size = size as i128;
        let offset = self
            .offset
            .zip(count)
            .map(|(offset, count)| offset + count * size);
        Self {
            offset: offset.filter(|offset| i64::try_from(offset / size).is_ok()),
            ..self
        }
    }

    /// Whether C allows an access of `size` bytes through it.
    pub fn is_legal(&self, size: usize) -> bool {
        self.offset
            .is_some_and(|offset| self.legal.0 <= offset && offset + size as i128 <= self.legal.1)
    }
}

impl Value {
    pub fn bits(&self) -> Option<u64> {
        if let Value::Bits(bits) = self {
            Some(*bits)
        } else {
            None
        }
    }

    pub fn integer(&self, scalar: Scalar) -> Option<i128> {
        self.bits().map(|bits| scalar.integer(bits))
    }

    /// Its value as a `float` or a `double`, unless devices may differ on it.
    pub fn real(&self, scalar: Scalar) -> Option<f64> {
        let bits = self.bits()?;
        let (value, is_normal) = match scalar {
            Scalar::Double => (f64::from_bits(bits), f64::from_bits(bits).is_normal()),
            _ => {
                let float = f32::from_bits(bits as u32);
                (float.into(), float.is_normal())
            }
        };
        (is_normal || value == 0.0).then_some(value)
    }

    pub fn pointer(&self) -> Option<Pointer> {
        if let Value::Pointer(pointer) = self {
            Some(*pointer)
        } else {
            None
        }
    }

    pub fn from_integer(scalar: Scalar, value: Option<i128>) -> Self {
        value.map_or(Value::Unknown, |value| Value::Bits(scalar.wrap(value)))
    }

    /// The `float` or `double` that is exactly `value`; rounded results could depend on contraction.
    pub fn from_exact(scalar: Scalar, value: Option<f64>) -> Self {
        let exact = value.and_then(|x| {
            let nearest = Value::Bits(scalar.real_bits(x));
            (nearest.real(scalar) == Some(x)).then_some(nearest)
        });
        exact.unwrap_or(Value::Unknown)
    }

    /// The lanes of a vector, or the scalar as one lane.
    pub fn lanes(&self) -> &[Value] {
        if let Value::Vector(lanes) = self {
            lanes
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn from_lanes(lanes: impl IntoIterator<Item = Value>) -> Self {
        let mut lanes: Vec<Value> = lanes.into_iter().collect();
        if lanes.len() == 1 {
            lanes.remove(0)
        } else {
            Value::Vector(lanes)
        }
    }
}
