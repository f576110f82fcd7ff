//! Lvalues, and the accesses that they stand for.

use super::memory::Access;
use super::value::{Byte, Pointer, Value};
use super::{Machine, Mask, Ran};
use crate::reference::tree::{Expr, Kind};
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;

/// What an lvalue designates for one work-item.
#[derive(Clone)]
pub struct Place {
    /// To the member selected, or to the whole vector.
    access: Access,
    ty: Type,
    lanes: Option<Vec<Lane>>,
    /// A pointer stored here is packed.
    in_memory: bool,
    /// It lies in a packed struct, or in a union.
    packed: bool,
    overlaid: bool,
}

#[derive(Clone, Copy)]
enum Lane {
    At(usize),
    Stray,
    Unknown,
}

impl Lane {
    fn chosen(index: &Value, count: usize) -> Self {
        match index.integer(Scalar::Long) {
            Some(index) if (0..count as i128).contains(&index) => Lane::At(index as usize),
            Some(_) => Lane::Stray,
            None => Lane::Unknown,
        }
    }
}

impl Place {
    fn new(item: usize, pointer: Option<Pointer>, ty: &Type, space: Space) -> Self {
        let access = Access {
            item,
            pointer,
            space,
            size: ty.size(),
            align: ty.align(),
        };
        Self {
            access,
            ty: ty.clone(),
            lanes: None,
            in_memory: true,
            packed: false,
            overlaid: false,
        }
    }

    fn select(&mut self, lanes: impl Iterator<Item = Lane>) {
        let within = |lane| match (lane, &self.lanes) {
            (Lane::At(position), Some(outer)) => outer[position],
            _ => lane,
        };
        self.lanes = Some(lanes.map(within).collect());
    }

    /// Its address. A pointer to a part of something may legally reach that part alone.
    pub fn address(&self, is_part: bool) -> Value {
        let Some(mut pointer) = self.access.pointer else {
            return Value::Unknown;
        };
        if is_part {
            let start = pointer
                .offset
                .filter(|_| pointer.is_legal(self.access.size) && !self.overlaid && !self.packed);
            pointer.legal = start.map_or(Pointer::ILLEGAL, |start| {
                (start, start + self.access.size as i128)
            });
            pointer = pointer.packed();
        }
        Value::Pointer(pointer)
    }
}

impl Machine<'_> {
    pub(super) fn is_in_memory(&self, variable: usize) -> bool {
        let variable = &self.program.variables[variable];
        variable.address_taken || variable.ty.pointee().is_none()
    }

    pub(super) fn variable(&self, id: usize, item: usize) -> Place {
        let variable = &self.program.variables[id];
        let pointer = self.memory.pointer_to(self.home(id, item));
        Place {
            in_memory: self.is_in_memory(id),
            ..Place::new(item, Some(pointer), &variable.ty, variable.space)
        }
    }

    /// One place for each work-item of the group.
    pub(super) fn places(&mut self, expr: &Expr, mask: Mask) -> Ran<Vec<Place>> {
        let everyone = 0..self.items;
        Ok(match &expr.kind {
            Kind::Variable(id) => everyone.map(|item| self.variable(*id, item)).collect(),
            Kind::Literal(id, initializer) => {
                self.initialize(*id, initializer, mask)?;
                everyone.map(|item| self.variable(*id, item)).collect()
            }
            Kind::Deref(pointer) => {
                let space = pointer
                    .ty
                    .pointee()
                    .map_or(Space::Private, |(_, space)| space);
                let pointers = self.evaluate(pointer, mask)?;
                everyone
                    .map(|item| Place::new(item, pointers[item].pointer(), &expr.ty, space))
                    .collect()
            }
            Kind::Member(base, position) => {
                let Type::Record(record) = &base.ty else {
                    return Err("a member of no record".into());
                };
                let offset = record.fields[*position].offset as i128;
                let member = |outer: Place| {
                    let pointer = outer.access.pointer.map(|p| Pointer {
                        offset: p.offset.map(|o| o + offset),
                        ..p
                    });
                    let mut place =
                        Place::new(outer.access.item, pointer, &expr.ty, outer.access.space);
                    place.packed = outer.packed || record.packed;
                    place.overlaid = outer.overlaid || record.union;
                    place.access.align = if place.packed { 1 } else { place.access.align };
                    place
                };
                self.places(base, mask)?.into_iter().map(member).collect()
            }
            Kind::Swizzle(base, lanes) => {
                let mut places = self.places(base, mask)?;
                places
                    .iter_mut()
                    .for_each(|place| place.select(lanes.iter().copied().map(Lane::At)));
                places
            }
            Kind::Lane(base, index) => {
                let mut places = self.places(base, mask)?;
                for (place, index) in places.iter_mut().zip(self.evaluate(index, mask)?) {
                    place.select([Lane::chosen(&index, base.ty.lanes())].into_iter());
                    // Whether the rest of the vector has to be inside too is left open.
                    if let Some(pointer) = place.access.pointer.as_mut()
                        && self.memory.is_cut_or_misaligned(*pointer, &place.ty)
                    {
                        pointer.offset = None;
                    }
                }
                places
            }
            _ => return Err("expected an lvalue".into()),
        })
    }

    /// `vector[index]`, of a vector that is in no object.
    pub(super) fn lane_of(&mut self, vector: &Value, index: &Value) -> Value {
        match Lane::chosen(index, vector.lanes().len()) {
            Lane::At(position) => vector.lanes()[position].clone(),
            other => self.missing_lane(other),
        }
    }

    fn missing_lane(&mut self, lane: Lane) -> Value {
        self.memory.conduct.go_astray();
        if matches!(lane, Lane::Stray) {
            Value::Bits(0)
        } else {
            Value::Unknown
        }
    }

    fn read(&mut self, place: &Place) -> Vec<Byte> {
        let faulty = self.memory.conduct.faulty;
        let bytes = self.memory.read(place.access);
        // Oclgrind lets a stray vector pass if the lanes that are used lie inside.
        if place.lanes.is_some() {
            self.memory.conduct.faulty = faulty;
        }
        bytes
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        let bytes = self.read(place);
        let Some(lanes) = &place.lanes else {
            return self.memory.decode(&bytes, &place.ty);
        };
        let scalar = place.ty.element();
        Value::from_lanes(lanes.iter().map(|lane| match lane {
            Lane::At(position) => self.memory.decode(
                &bytes[position * scalar.size()..][..scalar.size()],
                &Type::Scalar(scalar),
            ),
            other => self.missing_lane(*other),
        }))
    }

    pub(super) fn store(&mut self, place: &Place, value: &Value) {
        let bytes = match (&place.lanes, value) {
            (None, Value::Pointer(pointer)) if place.in_memory => self
                .memory
                .encode(&Value::Pointer(pointer.packed()), &place.ty),
            (None, _) => self.memory.encode(value, &place.ty),
            (Some(lanes), _) => self.with_lanes(place, lanes, value),
        };
        self.memory.write(place.access, &bytes);
    }

    /// The whole vector at `place`, with `lanes` replaced.
    fn with_lanes(&mut self, place: &Place, lanes: &[Lane], value: &Value) -> Vec<Byte> {
        let scalar = place.ty.element();
        let mut bytes = self.read(place);
        bytes[scalar.size() * place.ty.lanes()..].fill(Byte::Unknown);
        for (lane, value) in lanes.iter().zip(value.lanes()) {
            if let Lane::At(position) = lane {
                let encoded = self.memory.encode(value, &Type::Scalar(scalar));
                bytes[position * scalar.size()..][..scalar.size()].copy_from_slice(&encoded);
            } else if self.missing_lane(*lane) == Value::Unknown {
                bytes.fill(Byte::Unknown);
            }
        }
        bytes
    }
}
