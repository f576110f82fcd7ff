//! Places, and loads from and stores to them.

use super::Walk;
use super::survey::subscripted;
use super::value::{Origin, Sources, Value};
use crate::hir::{ExprId, ExprKind, Space, Type, VarId};

/// Where an access goes.
pub(super) struct Place {
    pub expr: ExprId,
    pub address: Value,
    /// The variable that it is a part of, if it is named here.
    pub root: Option<VarId>,
}

impl Walk<'_, '_> {
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let (address, root) = match self.tree().exprs[id].kind {
            ExprKind::Var(var) => (
                self.atoms
                    .named(Origin::Variable(var.index()), Sources::empty()),
                Some(var),
            ),
            ExprKind::Deref(pointer) => match subscripted(self.tree(), pointer) {
                // Unlike another use of its address, this does not let the array be set unseen.
                Some((_, array)) => {
                    let array = self.place(array);
                    let (root, mut address) = (array.root, self.decayed(array));
                    if let ExprKind::Offset {
                        index, subtract, ..
                    } = self.tree().exprs[pointer].kind
                    {
                        let index = self.value(index);
                        address =
                            self.moved(&address, &index, subtract, self.check.type_of(pointer));
                    }
                    (address, root)
                }
                None => (self.value(pointer), None),
            },
            ExprKind::Member { base, field } => {
                let whole = self.place(base);
                let offset = match self.check.kind(self.check.type_of(base)) {
                    Type::Record(record) => {
                        self.tree().types.records[record].fields[field as usize].offset
                    }
                    _ => 0,
                };
                (
                    self.atoms
                        .add(&whole.address, 1, &Value::from(offset as i64).sum),
                    whole.root,
                )
            }
            ExprKind::Swizzle { base, ref lanes } => {
                let first = lanes.iter().min().map_or(0, |&lane| i64::from(lane));
                let lane =
                    self.size(self.check.type_of(id)) / lanes.len().next_power_of_two() as i64;
                let whole = self.place(base);
                (
                    self.atoms
                        .add(&whole.address, lane, &Value::from(first).sum),
                    whole.root,
                )
            }
            ExprKind::Lane { base, index } => {
                let (whole, index) = (self.place(base), self.value(index));
                let lane = self.size(self.check.type_of(id));
                (self.atoms.add(&whole.address, lane, &index.sum), whole.root)
            }
            _ => {
                let value = self.value(id);
                (self.unknown(self.atoms.sources(&value.sum)), None)
            }
        };
        Place {
            expr: id,
            address,
            root,
        }
    }

    pub(super) fn space(&self, place: &Place) -> Space {
        self.check
            .place(place.expr)
            .map_or(Space::Private, |place| place.space)
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        self.check_bounds(place);
        self.check_shared_read(place);
        place
            .root
            .inspect(|&var| self.check_is_set(var, place.expr));
        let address = self.atoms.sources(&place.address.sum);
        match place
            .root
            .filter(|&var| self.is_followed(var))
            .and_then(|var| self.variables.value(var))
        {
            Some(value) if matches!(self.tree().exprs[place.expr].kind, ExprKind::Var(_)) => {
                value.clone()
            }
            Some(whole) => self.atoms.fresh(self.atoms.sources(&whole.sum) | address),
            None if self.space(place) == Space::Private => self.unknown(address),
            None => {
                let known = Sources::VARYING.difference(Sources::UNKNOWN);
                let data = if address.intersects(known) {
                    Sources::DATA
                } else {
                    Sources::empty()
                };
                self.atoms.fresh(
                    address.difference(known) | data | Sources::loops(self.function.loops.len()),
                )
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) -> Value {
        self.check_bounds(place);
        self.note_shared_write(place);
        match place.root {
            Some(var) if matches!(self.tree().exprs[place.expr].kind, ExprKind::Var(_)) => {
                self.variables.set(var, value.clone())
            }
            Some(var) => self.touch(var, self.atoms.sources(&value.sum)),
            None => {}
        }
        value
    }
}
