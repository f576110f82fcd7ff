//! Expressions, in lock-step and from left to right.

use super::value::Value;
use super::{Machine, Mask, Ran, Values};
use crate::reference::tree::{Expr, Kind};
use crate::reference::types::{Space, Type};

impl Machine<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr, mask: Mask) -> Ran<Values> {
        if mask.is_empty() {
            return Ok(vec![Value::Unknown; self.items]);
        }
        self.spend(mask)?;
        // Most expressions are such, and need none of the care that an access takes.
        if let Kind::Variable(id) = expr.kind
            && self.program.variables[id].space == Space::Private
            && matches!(expr.ty, Type::Scalar(_))
        {
            return Ok(self.each(mask, |m, item| m.memory.whole(m.home(id, item), &expr.ty)));
        }
        if expr.space(self.program).is_some() {
            let places = self.places(expr, mask)?;
            return Ok(self.each(mask, |m, item| m.load(&places[item])));
        }
        Ok(match &expr.kind {
            Kind::Constant(bits) => vec![Value::Bits(*bits); self.items],
            Kind::Variable(_) | Kind::Literal(..) | Kind::Deref(_) => {
                unreachable!("these are lvalues")
            }
            Kind::Member(base, position) => {
                let Type::Record(record) = &base.ty else {
                    return Err("a member of no record".into());
                };
                let (offset, records) =
                    (record.fields[*position].offset, self.evaluate(base, mask)?);
                self.each(mask, |m, item| match &records[item] {
                    Value::Bytes(bytes) => m
                        .memory
                        .decode(&bytes[offset..][..expr.ty.size()], &expr.ty),
                    _ => Value::Unknown,
                })
            }
            Kind::Swizzle(base, lanes) => {
                let vectors = self.evaluate(base, mask)?;
                self.each(mask, |_, item| {
                    Value::from_lanes(lanes.iter().map(|&l| vectors[item].lanes()[l].clone()))
                })
            }
            Kind::Lane(base, index) => {
                let (vectors, indices) = (self.evaluate(base, mask)?, self.evaluate(index, mask)?);
                self.each(mask, |m, item| m.lane_of(&vectors[item], &indices[item]))
            }
            Kind::Address(place) => {
                let decays = expr.ty.pointee().is_some_and(|(to, _)| *to != place.ty);
                let is_part = decays || matches!(place.kind, Kind::Member(..));
                self.places(place, mask)?
                    .iter()
                    .map(|place| place.address(is_part))
                    .collect()
            }
            Kind::Convert(from) => {
                let values = self.evaluate(from, mask)?;
                self.each(mask, |m, item| {
                    m.memory.convert(&values[item], &from.ty, &expr.ty)
                })
            }
            Kind::Binary(op, left, right) => {
                let (a, b) = (self.evaluate(left, mask)?, self.evaluate(right, mask)?);
                self.each(mask, |m, item| {
                    m.memory
                        .binary(*op, (&left.ty, &right.ty), &a[item], &b[item])
                })
            }
            Kind::Logical(and, left, right) => {
                let first = self.test(left, mask)?;
                let holds = if *and {
                    self.test(right, first)?
                } else {
                    first | self.test(right, mask - first)?
                };
                self.each(mask, |_, item| Value::Bits(holds.has(item).into()))
            }
            Kind::Conditional(test, then, otherwise) => {
                let taken = self.test(test, mask)?;
                let arms = [
                    self.evaluate(then, taken)?,
                    self.evaluate(otherwise, mask - taken)?,
                ];
                self.each(mask, |_, item| {
                    arms[usize::from(!taken.has(item))][item].clone()
                })
            }
            Kind::Comma(left, right) => {
                self.evaluate(left, mask)?;
                self.evaluate(right, mask)?
            }
            Kind::Assign(place, value) => {
                let (places, values) = (self.places(place, mask)?, self.evaluate(value, mask)?);
                self.each(mask, |m, item| {
                    m.store(&places[item], &values[item]);
                    values[item].clone()
                })
            }
            Kind::Update {
                place,
                op,
                operand,
                within,
                postfix,
            } => {
                let (places, operands) = (self.places(place, mask)?, self.evaluate(operand, mask)?);
                self.each(mask, |m, item| {
                    let old = m.load(&places[item]);
                    let widened = m.memory.convert(&old, &place.ty, within);
                    let result =
                        m.memory
                            .binary(*op, (within, &operand.ty), &widened, &operands[item]);
                    let new = m.memory.convert(&result, within, &place.ty);
                    m.store(&places[item], &new);
                    if *postfix { old } else { new }
                })
            }
            Kind::Vector(parts) => {
                let parts = self.evaluate_all(parts, mask)?;
                self.each(mask, |_, item| {
                    Value::from_lanes(parts.iter().flat_map(|part| part[item].lanes().to_vec()))
                })
            }
            Kind::Call(function, args) => {
                let args = self.evaluate_all(args, mask)?;
                self.call(*function, &args, mask)?
            }
            Kind::Builtin(name, args) => {
                let values = self.evaluate_all(args, mask)?;
                self.builtin(name, &expr.ty, args, &values, mask)
            }
        })
    }

    fn evaluate_all(&mut self, exprs: &[Expr], mask: Mask) -> Ran<Vec<Values>> {
        exprs.iter().map(|expr| self.evaluate(expr, mask)).collect()
    }
}
