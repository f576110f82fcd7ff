//! Types and their layout.

use crate::scalar::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Private,
    Global,
    Local,
    Constant,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, usize),
    Pointer(Rc<Type>, Space),
    Array(Rc<Type>, usize),
    Record(Rc<Record>),
    Image,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    pub fields: Vec<Field>,
    pub union: bool,
    pub packed: bool,
    size: usize,
    align: usize,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: usize,
}

pub const INT: Type = Type::Scalar(Scalar::Int);
pub const ULONG: Type = Type::Scalar(Scalar::ULong);

impl Record {
    pub fn new(members: Vec<(String, Type)>, union: bool, packed: bool) -> Self {
        let (mut size, mut align) = (0usize, 1);
        let mut fields = Vec::new();
        for (name, ty) in members {
            let own = if packed { 1 } else { ty.align() };
            let offset = if union { 0 } else { size.next_multiple_of(own) };
            size = size.max(offset + ty.size());
            align = align.max(own);
            fields.push(Field { name, ty, offset });
        }
        Self {
            fields,
            union,
            packed,
            size: size.next_multiple_of(align),
            align,
        }
    }
}

impl Type {
    /// The scalar or vector type called `name`.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let scalar = Scalar::named(stem)?;
        match &name[stem.len()..] {
            "" => Some(Type::Scalar(scalar)),
            lanes @ ("2" | "3" | "4" | "8" | "16") => {
                Some(Type::Vector(scalar, lanes.parse().ok()?))
            }
            _ => None,
        }
    }

    pub fn of(scalar: Scalar, lanes: usize) -> Self {
        if lanes == 1 {
            Type::Scalar(scalar)
        } else {
            Type::Vector(scalar, lanes)
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Type::Void => 1,
            Type::Scalar(scalar) => scalar.size(),
            Type::Vector(scalar, lanes) => scalar.size() * lanes.next_power_of_two(),
            Type::Pointer(..) | Type::Image => 8,
            Type::Array(element, length) => element.size() * length,
            Type::Record(record) => record.size,
        }
    }

    pub fn align(&self) -> usize {
        match self {
            Type::Array(element, _) => element.align(),
            Type::Record(record) => record.align,
            _ => self.size(),
        }
    }

    /// The type of a scalar, or of a vector's lanes. Pointers count as `ulong`.
    pub fn element(&self) -> Scalar {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => *scalar,
            _ => Scalar::ULong,
        }
    }

    pub fn lanes(&self) -> usize {
        if let Type::Vector(_, lanes) = self {
            *lanes
        } else {
            1
        }
    }

    pub fn is_arithmetic(&self) -> bool {
        matches!(self, Type::Scalar(_) | Type::Vector(..))
    }

    pub fn pointee(&self) -> Option<(&Type, Space)> {
        if let Type::Pointer(to, space) = self {
            Some((to, *space))
        } else {
            None
        }
    }

    /// Whether it is an array, and `pointer` points to one of its elements.
    pub fn decays_to(&self, pointer: &Type) -> bool {
        matches!((self, pointer), (Type::Array(element, _), Type::Pointer(to, _)) if element == to)
    }

    /// The type after integer promotion.
    pub fn promoted(&self) -> Self {
        match self {
            Type::Scalar(scalar) => Type::Scalar(Scalar::Int.max(*scalar)),
            other => other.clone(),
        }
    }

    /// Sets the entries of `data` for the bytes that are not padding. A union counts as its first
    /// member if `initial`, and as all of them otherwise.
    pub fn mark_data(&self, data: &mut [bool], initial: bool) {
        match self {
            Type::Vector(scalar, lanes) => data[..scalar.size() * lanes].fill(true),
            Type::Array(element, length) => {
                (0..*length)
                    .for_each(|i| element.mark_data(&mut data[i * element.size()..], initial));
            }
            Type::Record(record) => {
                let count = if record.union && initial {
                    1
                } else {
                    record.fields.len()
                };
                for field in &record.fields[..count] {
                    field.ty.mark_data(&mut data[field.offset..], initial);
                }
            }
            _ => data[..self.size()].fill(true),
        }
    }
}
