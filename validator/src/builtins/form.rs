//! Generic signatures, in the manner of the specification's `gentype`.
//!
//! A [`Form`] has three variables: an element type, a number of lanes and an address space. Each
//! choice of the three is one [`Overload`].

use std::fmt;

use crate::hir::{ImageAccess, ImageKind, Qualifiers, Scalar, Space, Type, TypeId, Types};

/// The element types in the order in which overloads are tried and listed, commonest first.
const ELEMENT_ORDER: [Scalar; 11] = [
    Scalar::Float,
    Scalar::Int,
    Scalar::UInt,
    Scalar::Double,
    Scalar::Long,
    Scalar::ULong,
    Scalar::Short,
    Scalar::UShort,
    Scalar::Char,
    Scalar::UChar,
    Scalar::Half,
];

/// A set of element types.
#[derive(Clone, Copy, Debug)]
pub(super) struct Elements(u16);

impl Elements {
    pub(super) const fn of(mut scalars: &[Scalar]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = scalars {
            bits |= 1 << *first as u16;
            scalars = rest;
        }
        Self(bits)
    }

    pub(super) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) const fn without(self, scalar: Scalar) -> Self {
        Self(self.0 & !(1 << scalar as u16))
    }

    /// The set with nothing but `scalar` left in it.
    pub(super) const fn only(self, scalar: Scalar) -> Self {
        Self(self.0 & (1 << scalar as u16))
    }

    pub(super) const fn has(self, scalar: Scalar) -> bool {
        self.only(scalar).0 != 0
    }

    fn iter(self) -> impl Iterator<Item = Scalar> {
        ELEMENT_ORDER
            .into_iter()
            .filter(move |&scalar| self.has(scalar))
    }
}

/// A set of lane counts, in which 1 stands for a scalar.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes(u32);

impl Lanes {
    pub(super) const fn of(mut counts: &[u8]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = counts {
            bits |= 1 << *first;
            counts = rest;
        }
        Self(bits)
    }

    /// The set with nothing but `count` left in it.
    pub(super) const fn only(self, count: u8) -> Self {
        Self(self.0 & (1 << count))
    }

    fn iter(self) -> impl Iterator<Item = u8> {
        [1, 2, 3, 4, 8, 16]
            .into_iter()
            .filter(move |&count| self.only(count).0 != 0)
    }
}

/// The element type of a slot, in terms of the form's.
#[derive(Clone, Copy, Debug)]
pub(super) enum Element {
    Same,
    Fixed(Scalar),
    /// The signed integer of the same width.
    Signed,
    /// The unsigned integer of the same width.
    Unsigned,
    /// The integer of the same sign and twice the width.
    Doubled,
    /// What a comparison gives: `int` for a scalar, and the signed integer for a vector.
    Truth,
}

/// The number of lanes of a slot, in terms of the form's.
#[derive(Clone, Copy, Debug)]
pub(super) enum Width {
    Same,
    Fixed(u8),
}

/// The type of a parameter or result in a form.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Void,
    Value(Element, Width),
    /// A pointer into the form's address space.
    Pointer(Element, Width, Qualifiers),
    Image(ImageKind, ImageAccess),
    Sampler,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    pub(super) elements: Elements,
    pub(super) lanes: Lanes,
    pub(super) spaces: &'static [Space],
    pub(super) returns: Slot,
    pub(super) params: &'static [Slot],
}

impl Form {
    pub(super) const fn new(
        elements: Elements,
        lanes: Lanes,
        returns: Slot,
        params: &'static [Slot],
    ) -> Self {
        Self {
            elements,
            lanes,
            spaces: &[Space::Private],
            returns,
            params,
        }
    }

    /// The form once for each address space that its pointer may point into.
    pub(super) const fn within(self, spaces: &'static [Space]) -> Self {
        Self { spaces, ..self }
    }

    pub(super) fn overloads(&'static self) -> impl Iterator<Item = Overload> {
        self.overloads_among(self.elements, self.lanes)
    }

    pub(super) fn overloads_among(
        &'static self,
        elements: Elements,
        lanes: Lanes,
    ) -> impl Iterator<Item = Overload> {
        lanes.iter().flat_map(move |lanes| {
            elements.iter().flat_map(move |element| {
                self.spaces.iter().map(move |&space| Overload {
                    form: self,
                    element,
                    lanes,
                    space,
                })
            })
        })
    }
}

/// A form with its variables chosen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overload {
    form: &'static Form,
    pub(super) element: Scalar,
    lanes: u8,
    space: Space,
}

impl Overload {
    pub(super) fn returns(self) -> Concrete {
        self.fill(self.form.returns)
    }

    pub(super) fn params(self) -> impl ExactSizeIterator<Item = Concrete> {
        self.form.params.iter().map(move |&slot| self.fill(slot))
    }

    /// The overload as a prototype without parameter names.
    pub(super) fn spell(self, name: &str) -> String {
        let params: Vec<String> = self.params().map(|param| param.to_string()).collect();
        format!("{} {name}({})", self.returns(), params.join(", "))
    }

    fn fill(self, slot: Slot) -> Concrete {
        match slot {
            Slot::Void => Concrete::Void,
            Slot::Value(element, width) => Concrete::Value(self.shape(element, width)),
            Slot::Pointer(element, width, qualifiers) => {
                Concrete::Pointer(self.shape(element, width), self.space, qualifiers)
            }
            Slot::Image(kind, access) => Concrete::Image(kind, access),
            Slot::Sampler => Concrete::Sampler,
        }
    }

    fn shape(self, element: Element, width: Width) -> Shape {
        let size = self.element.size();
        let element = match element {
            Element::Same => self.element,
            Element::Fixed(scalar) => scalar,
            Element::Truth if self.lanes == 1 => Scalar::Int,
            Element::Signed | Element::Truth => integer(size, true),
            Element::Unsigned => integer(size, false),
            Element::Doubled => integer(2 * size, self.element.is_signed()),
        };
        let lanes = match width {
            Width::Same => self.lanes,
            Width::Fixed(lanes) => lanes,
        };
        Shape { element, lanes }
    }
}

const fn integer(size: u64, signed: bool) -> Scalar {
    match (size, signed) {
        (1, true) => Scalar::Char,
        (1, false) => Scalar::UChar,
        (2, true) => Scalar::Short,
        (2, false) => Scalar::UShort,
        (4, true) => Scalar::Int,
        (4, false) => Scalar::UInt,
        (_, true) => Scalar::Long,
        (_, false) => Scalar::ULong,
    }
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) element: Scalar,
    pub(super) lanes: u8,
}

impl Shape {
    pub(super) const fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::Scalar(element) => Some(Self { element, lanes: 1 }),
            Type::Vector(element, lanes) => Some(Self { element, lanes }),
            _ => None,
        }
    }

    pub(super) const fn ty(self) -> Type {
        match self.lanes {
            1 => Type::Scalar(self.element),
            lanes => Type::Vector(self.element, lanes),
        }
    }

    /// The size in bytes, which for three lanes is that of four.
    pub(super) fn size(self) -> u64 {
        self.element.size() * u64::from(self.lanes.next_power_of_two())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => f.write_str(self.element.name()),
            lanes => write!(f, "{}{lanes}", self.element.name()),
        }
    }
}

/// The type of a parameter or result in an overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concrete {
    Void,
    Value(Shape),
    Pointer(Shape, Space, Qualifiers),
    Image(ImageKind, ImageAccess),
    Sampler,
}

impl Concrete {
    pub(super) fn intern(self, types: &mut Types) -> TypeId {
        let ty = match self {
            Self::Void => Type::Void,
            Self::Value(shape) => shape.ty(),
            Self::Pointer(shape, space, qualifiers) => Type::Pointer {
                pointee: types.intern(shape.ty()),
                space,
                qualifiers,
            },
            Self::Image(kind, access) => Type::Image(kind, access),
            Self::Sampler => Type::Sampler,
        };
        types.intern(ty)
    }
}

impl fmt::Display for Concrete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void => f.write_str("void"),
            Self::Value(shape) => shape.fmt(f),
            Self::Pointer(shape, space, qualifiers) => {
                if qualifiers.is_const {
                    f.write_str("const ")?;
                }
                if qualifiers.is_volatile {
                    f.write_str("volatile ")?;
                }
                write!(f, "{} {shape} *", space.name())
            }
            Self::Image(kind, access) => write!(f, "{} {}", access.name(), kind.name()),
            Self::Sampler => f.write_str("sampler_t"),
        }
    }
}
