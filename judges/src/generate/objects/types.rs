//! The types of a program, and how to spell them.

use super::Writer;
use crate::reference::types::{INT, Record, Space, Type, ULONG};
use std::rc::Rc;

pub fn pointer_to(ty: &Type, space: Space) -> Type {
    Type::Pointer(Rc::new(ty.clone()), space)
}

pub fn array_of(ty: &Type, length: usize) -> Type {
    Type::Array(Rc::new(ty.clone()), length)
}

fn keyword(space: Space) -> &'static str {
    match space {
        Space::Private => "",
        Space::Global => "global ",
        Space::Local => "local ",
        Space::Constant => "constant ",
    }
}

impl Writer<'_> {
    /// Declares `inner`, which lives in `space`, to have type `ty`.
    pub(super) fn declaration(&self, ty: &Type, space: Space, inner: &str) -> String {
        let base = match ty {
            Type::Array(element, length) => {
                return self.declaration(element, space, &format!("{inner}[{length}]"));
            }
            Type::Pointer(to, target) => {
                let inner = format!("*{}{inner}", keyword(space));
                let inner = if matches!(**to, Type::Array(..)) {
                    format!("({inner})")
                } else {
                    inner
                };
                return self.declaration(to, *target, &inner);
            }
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector(scalar, lanes) => format!("{scalar}{lanes}"),
            Type::Record(_) => self
                .records
                .iter()
                .find(|(record, _)| record == ty)
                .expect("it is declared")
                .1
                .clone(),
            Type::Void | Type::Image => "void".into(),
        };
        format!("{}{base} {inner}", keyword(space))
            .trim_end()
            .into()
    }

    pub(super) fn spell(&self, ty: &Type) -> String {
        self.declaration(ty, Space::Private, "")
    }

    pub(super) fn number_type(&mut self) -> Type {
        let names = match self.dice.percent(60) {
            true => {
                "int | int | int | uint | char | uchar | short | ushort | long | ulong | float | double"
            }
            false => {
                "int2 | int3 | int4 | uint4 | uchar4 | char3 | short8 | float4 | float3 | long2 | uchar16 | double2"
            }
        };
        Type::named(self.dice.word(names)).expect("these are types")
    }

    fn record(&mut self, members: Vec<Type>, union: bool, packed: bool) -> Type {
        let members: Vec<(String, Type)> =
            members.into_iter().map(|ty| (self.name('m'), ty)).collect();
        let declared: Vec<String> = members
            .iter()
            .map(|(name, ty)| self.declaration(ty, Space::Private, name))
            .collect();
        let (name, kind) = (self.name('T'), if union { "union" } else { "struct" });
        let attribute = if packed {
            " __attribute__((packed))"
        } else {
            ""
        };
        self.prelude.line(format!(
            "typedef {kind}{attribute} {{ {}; }} {name};",
            declared.join("; ")
        ));
        let ty = Type::Record(Rc::new(Record::new(members, union, packed)));
        self.records.push((ty.clone(), name));
        ty
    }

    fn data_record(&mut self) -> Type {
        let (union, packed) = self.dice.pick(&[
            (false, false),
            (false, false),
            (false, true),
            (!self.tame, false),
        ]);
        let members = (0..self.dice.between(2, 3)).map(|_| {
            let ty = if self.dice.percent(40) {
                self.element()
            } else {
                self.number_type()
            };
            let ty = if packed && !ty.is_arithmetic() {
                INT
            } else {
                ty
            };
            if !packed && ty.size() <= 16 && self.dice.percent(35) {
                array_of(&ty, self.dice.between(2, 3))
            } else {
                ty
            }
        });
        let members = members.collect();
        self.record(members, union, packed)
    }

    pub(super) fn choose_types(&mut self) {
        self.elements = vec![self.number_type(), self.number_type()];
        for _ in 0..self.dice.below(3) {
            let record = self.data_record();
            let position = if self.dice.percent(30) {
                0
            } else {
                self.elements.len()
            };
            self.elements.insert(position, record);
        }
        let main = self.main_pointer();
        match self.dice.below(3) {
            0 if !self.tame => self.record(vec![main, ULONG], true, false),
            1 => self.record(vec![INT, array_of(&main, 2)], false, false),
            _ => {
                let other = pointer_to(
                    &self.element(),
                    self.dice.pick(&[Space::Global, Space::Private]),
                );
                self.record(vec![main, self.elements[1].clone(), other], false, false)
            }
        };
    }

    /// One of the program's types that hold no pointer.
    pub(super) fn element(&mut self) -> Type {
        if self.dice.percent(50) {
            self.elements[0].clone()
        } else {
            self.dice.pick(&self.elements)
        }
    }

    /// The struct or union that holds pointers.
    pub(super) fn holder(&self) -> Type {
        self.records.last().expect("it is declared last").0.clone()
    }

    pub(super) fn main_pointer(&self) -> Type {
        pointer_to(&self.elements[0], self.favourite)
    }

    pub(super) fn space(&mut self) -> Space {
        let others = [Space::Global, Space::Private, Space::Constant];
        if self.dice.percent(65) {
            self.favourite
        } else {
            self.dice.pick(&others)
        }
    }

    pub(super) fn any_pointer(&mut self) -> Type {
        let to = match self.dice.below(6) {
            _ if self.tame => self.elements[0].clone(),
            0 => array_of(&self.element(), 2),
            1 | 2 => self.number_type(),
            _ => self.element(),
        };
        pointer_to(&to, self.space())
    }

    pub(super) fn variable_type(&mut self) -> Type {
        let main = self.main_pointer();
        match self.dice.below(12) {
            0..=2 => main,
            3 | 4 => self.any_pointer(),
            5 => array_of(&main, 2),
            6 => pointer_to(&main, Space::Private),
            7 | 8 => self.holder(),
            9 => array_of(&array_of(&self.number_type(), 2), self.dice.between(2, 3)),
            10 => array_of(&self.element(), self.length),
            _ => self.element(),
        }
    }
}
