//! Objects, and the promise that an access stays in its own.

use super::race::{History, Moment, Races, Touch};
use super::value::{Byte, Pointer, Value};
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;

pub struct Object {
    pub space: Space,
    /// The work-item whose private object it is.
    owner: usize,
    pub bytes: Vec<Byte>,
    /// Goes up when it dies.
    pub life: u32,
    history: Vec<History>,
    /// The end of the furthest access that it has served.
    pub reached: usize,
}

/// What the unprotected program has done so far.
#[derive(Default)]
pub struct Conduct {
    /// Something that C leaves undefined or unspecified.
    pub undefined: bool,
    /// Something after which its values may differ from ours.
    astray: bool,
    /// An access just outside an object, while its values were still ours.
    pub faulty: bool,
}

impl Conduct {
    pub fn go_astray(&mut self) {
        (self.undefined, self.astray) = (true, true);
    }
}

/// An access by one work-item.
#[derive(Clone, Copy)]
pub struct Access {
    pub item: usize,
    /// `None` if forged.
    pub pointer: Option<Pointer>,
    pub space: Space,
    pub size: usize,
    pub align: usize,
}

pub enum Target {
    Inside {
        object: usize,
        start: usize,
    },
    Stray,
    /// Any bytes of these objects, or none.
    Among(Vec<usize>),
}

#[derive(Default)]
pub struct Memory {
    pub objects: Vec<Object>,
    pub conduct: Conduct,
    pub races: Races,
    pub group: usize,
    /// How many barriers have ordered local memory, and global memory.
    pub phases: [u32; 2],
    stored_pointers: Vec<Pointer>,
}

impl Memory {
    pub fn new(races: Races) -> Self {
        Self {
            races,
            ..Self::default()
        }
    }

    pub fn allocate(&mut self, space: Space, owner: usize, bytes: Vec<Byte>) -> usize {
        let shared = matches!(space, Space::Global | Space::Local);
        let history = vec![History::default(); if shared { bytes.len() } else { 0 }];
        self.objects.push(Object {
            space,
            owner,
            bytes,
            life: 0,
            history,
            reached: 0,
        });
        self.objects.len() - 1
    }

    pub fn pointer_to(&self, object: usize) -> Pointer {
        let Object { life, bytes, .. } = &self.objects[object];
        Pointer {
            object: Some(object),
            life: *life,
            legal: (0, bytes.len() as i128),
            ..Pointer::NULL
        }
    }

    pub fn start_group(&mut self, group: usize) {
        self.group = group;
        self.phases = self.phases.map(|phase| phase + 1);
        for object in self
            .objects
            .iter_mut()
            .filter(|object| object.space == Space::Local)
        {
            object.bytes.fill(Byte::Fresh);
            object.history.fill(History::default());
        }
    }

    pub fn resolve(&mut self, access: Access) -> Target {
        let target = self.locate(access);
        match target {
            Target::Inside { object, start } => {
                self.conduct.undefined |= !access.pointer.is_some_and(|p| p.is_legal(access.size));
                let reached = &mut self.objects[object].reached;
                *reached = (start + access.size).max(*reached);
            }
            _ => self.conduct.go_astray(),
        }
        target
    }

    fn locate(&mut self, access: Access) -> Target {
        // A constant buffer is a global object, since one buffer may be passed as both.
        let fits = |object: &Object| match (access.space, object.space) {
            (Space::Private, Space::Private) => object.owner == access.item,
            (Space::Constant, Space::Global) => true,
            (wanted, own) => wanted == own,
        };
        let genuine = access
            .pointer
            .filter(|p| p.object.is_none_or(|id| fits(&self.objects[id])));
        let Some(pointer) = genuine else {
            return Target::Among(
                (0..self.objects.len())
                    .filter(|&id| fits(&self.objects[id]))
                    .collect(),
            );
        };
        let Some(id) = pointer.object else {
            return Target::Stray;
        };
        let object = &self.objects[id];
        let Some(offset) = pointer.offset.filter(|_| pointer.life == object.life) else {
            return Target::Among(vec![id]);
        };
        if offset < 0 || offset + access.size as i128 > object.bytes.len() as i128 {
            self.conduct.faulty |= !self.conduct.astray && offset.abs() < 1 << 30;
            Target::Stray
        } else if pointer.lost {
            Target::Among(vec![id])
        } else if offset % access.align as i128 != 0 {
            Target::Stray
        } else {
            Target::Inside {
                object: id,
                start: offset as usize,
            }
        }
    }

    /// Whether a `ty` there would overlap its object, and yet be stray.
    pub fn is_cut_or_misaligned(&self, pointer: Pointer, ty: &Type) -> bool {
        let (Some(object), Some(offset)) = (pointer.object, pointer.offset) else {
            return false;
        };
        let (size, width) = (self.objects[object].bytes.len() as i128, ty.size() as i128);
        (1 - width..size).contains(&offset) && (offset + width > size || offset % width != 0)
    }

    pub fn touch(&mut self, item: usize, byte: (usize, usize), touch: Touch) {
        let object = &mut self.objects[byte.0];
        if let Some(history) = object.history.get_mut(byte.1) {
            let phase = self.phases[usize::from(object.space == Space::Global)];
            self.races.record(
                history,
                byte,
                Moment {
                    group: self.group,
                    item,
                    phase,
                },
                touch,
            );
        }
    }

    pub fn peek(&self, (object, offset): (usize, usize)) -> Byte {
        let shared = !self.objects[object].history.is_empty();
        if shared && self.races.spoilt.contains(&(object, offset)) {
            Byte::Unknown
        } else {
            self.objects[object].bytes[offset]
        }
    }

    pub fn read(&mut self, access: Access) -> Vec<Byte> {
        match self.resolve(access) {
            Target::Inside { object, start } => (start..start + access.size)
                .map(|offset| {
                    self.touch(access.item, (object, offset), Touch::Read);
                    self.peek((object, offset))
                })
                .collect(),
            Target::Stray => vec![Byte::Known(0); access.size],
            Target::Among(_) => vec![Byte::Unknown; access.size],
        }
    }

    pub fn write(&mut self, access: Access, bytes: &[Byte]) {
        match self.resolve(access) {
            Target::Inside { object, start } => {
                for (offset, byte) in (start..).zip(bytes) {
                    let touch = if let Byte::Known(value) = byte {
                        Touch::Write(*value)
                    } else {
                        Touch::Other
                    };
                    self.touch(access.item, (object, offset), touch);
                    self.objects[object].bytes[offset] = *byte;
                }
            }
            Target::Stray => {}
            Target::Among(objects) => objects
                .into_iter()
                .for_each(|object| self.spoil(access.item, object)),
        }
    }

    /// Makes all of an object unspecified.
    pub fn spoil(&mut self, item: usize, object: usize) {
        self.objects[object].bytes.fill(Byte::Unknown);
        for offset in 0..self.objects[object].history.len() {
            self.touch(item, (object, offset), Touch::Other);
        }
    }

    /// The bytes of `value`. Padding is unspecified once its struct or vector has been stored.
    pub fn encode(&mut self, value: &Value, ty: &Type) -> Vec<Byte> {
        match value {
            Value::Bits(bits) => ty.element().bytes(*bits).map(Byte::Known).collect(),
            Value::Pointer(pointer) if *pointer == Pointer::NULL => vec![Byte::Known(0); 8],
            Value::Pointer(pointer) => {
                let number = self.stored_pointers.len() as u32;
                self.stored_pointers.push(*pointer);
                (0..8)
                    .map(|position| Byte::OfPointer(position, number))
                    .collect()
            }
            Value::Unknown => vec![Byte::Unknown; ty.size()],
            Value::Vector(lanes) => {
                let lane_type = Type::Scalar(ty.element());
                let mut bytes: Vec<Byte> = lanes
                    .iter()
                    .flat_map(|lane| self.encode(lane, &lane_type))
                    .collect();
                bytes.resize(ty.size(), Byte::Unknown);
                bytes
            }
            Value::Bytes(bytes) => without_padding(bytes.clone(), ty, false),
        }
    }

    /// The value of a private object of at most 8 bytes.
    pub fn whole(&mut self, object: usize, ty: &Type) -> Value {
        let mut bytes = [Byte::Fresh; 8];
        let bytes = &mut bytes[..ty.size()];
        bytes.copy_from_slice(&self.objects[object].bytes);
        self.decode(bytes, ty)
    }

    pub fn decode(&mut self, bytes: &[Byte], ty: &Type) -> Value {
        match ty {
            Type::Vector(scalar, lanes) => {
                let each = bytes.chunks(scalar.size()).take(*lanes);
                Value::Vector(
                    each.map(|lane| self.decode(lane, &Type::Scalar(*scalar)))
                        .collect(),
                )
            }
            Type::Array(..) | Type::Record(_) => Value::Bytes(bytes.to_vec()),
            _ => match self.scalar(bytes) {
                Value::Bits(0) if ty.pointee().is_some() => Value::Pointer(Pointer::NULL),
                Value::Bits(_) if ty.pointee().is_some() => Value::Unknown,
                Value::Pointer(pointer)
                    if ty.is_arithmetic() && pointer.near_offset().is_none() =>
                {
                    Value::Unknown
                }
                value => value,
            },
        }
    }

    fn scalar(&mut self, bytes: &[Byte]) -> Value {
        if let [Byte::OfPointer(0, number), ..] = *bytes
            && (0..8)
                .map(|position| Byte::OfPointer(position, number))
                .eq(bytes.iter().copied())
        {
            return Value::Pointer(self.stored_pointers[number as usize]);
        }
        let bits = bytes.iter().rev().try_fold(0, |bits, byte| {
            Some(bits << 8 | u64::from(self.observe(*byte)?))
        });
        bits.map_or(Value::Unknown, Value::Bits)
    }

    /// The value of a byte, if it is specified.
    pub fn observe(&mut self, byte: Byte) -> Option<u8> {
        if let Byte::Known(value) = byte {
            return Some(value);
        }
        if byte != Byte::Unknown {
            self.conduct.go_astray();
        }
        match byte {
            Byte::Fresh => Some(0),
            Byte::OfPointer(position @ 0..6, number) => {
                let offset = self.stored_pointers[number as usize].near_offset()?;
                Some(Scalar::UChar.wrap(offset >> (8 * position)) as u8)
            }
            _ => None,
        }
    }

    pub fn zero(&mut self, ty: &Type) -> Value {
        self.decode(&vec![Byte::Known(0); ty.size()], ty)
    }
}

/// `bytes` with the padding of `ty` made unknown.
pub fn without_padding(mut bytes: Vec<Byte>, ty: &Type, initial: bool) -> Vec<Byte> {
    let mut data = vec![false; bytes.len()];
    ty.mark_data(&mut data, initial);
    bytes
        .iter_mut()
        .zip(data)
        .filter(|(_, data)| !data)
        .for_each(|(byte, _)| *byte = Byte::Unknown);
    bytes
}
