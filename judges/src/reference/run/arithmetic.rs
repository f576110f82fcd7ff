//! Operators and conversions on values.

use super::memory::Memory;
use super::value::{NEAR, Pointer, Value};
use crate::reference::tree::Op;
use crate::reference::types::Type;
use crate::scalar::Scalar;
use std::cmp::Ordering;

fn compare(op: Op, order: Option<Ordering>) -> Value {
    let holds = order.map(|order| match op {
        Op::Eq => order.is_eq(),
        Op::Ne => order.is_ne(),
        Op::Lt => order.is_lt(),
        Op::Le => order.is_le(),
        Op::Gt => order.is_gt(),
        _ => order.is_ge(),
    });
    Value::from_integer(Scalar::Int, holds.map(i128::from))
}

/// Whether a value of type `ty` counts as true, if that is specified.
pub fn truth(value: &Value, ty: &Type) -> Option<bool> {
    match value {
        Value::Pointer(pointer) => pointer
            .near_offset()
            .map(|offset| pointer.object.is_some() || offset != 0),
        _ if !ty.element().is_integer() => value.real(ty.element()).map(|x| x != 0.0),
        _ => value.bits().map(|bits| bits != 0),
    }
}

impl Memory {
    /// `left op right`, for operands of the types `types`.
    pub fn binary(&mut self, op: Op, types: (&Type, &Type), left: &Value, right: &Value) -> Value {
        match types {
            (Type::Pointer(to, _), Type::Pointer(..)) => {
                self.relate(op, left.pointer(), right.pointer(), to.size())
            }
            (Type::Pointer(to, _), _) => {
                let count = right
                    .integer(Scalar::Long)
                    .map(|count| if op == Op::Sub { -count } else { count });
                let Some(pointer) = left.pointer() else {
                    return Value::Unknown;
                };
                let moved = pointer.moved(count, to.size());
                self.conduct.undefined |= !moved.is_legal(0);
                Value::Pointer(moved)
            }
            (Type::Vector(scalar, _), _) => {
                let pairs = left.lanes().iter().zip(right.lanes());
                Value::Vector(
                    pairs
                        .map(|(a, b)| self.scalars(op, *scalar, a, b))
                        .collect(),
                )
            }
            (ty, _) => self.scalars(op, ty.element(), left, right),
        }
    }

    /// Compares or subtracts pointers.
    fn relate(
        &mut self,
        op: Op,
        left: Option<Pointer>,
        right: Option<Pointer>,
        size: usize,
    ) -> Value {
        let (Some(left), Some(right)) = (left, right) else {
            return Value::Unknown;
        };
        let (Some(a), Some(b)) = (left.near_offset(), right.near_offset()) else {
            return Value::Unknown;
        };
        let alive = |p: &Pointer| p.object.is_none_or(|id| self.objects[id].life == p.life);
        if !alive(&left) || !alive(&right) {
            return Value::Unknown;
        }
        if left.object != right.object {
            let plain = |p: &Pointer| *p == Pointer::NULL || p.is_legal(1);
            let unequal = matches!(op, Op::Eq | Op::Ne) && plain(&left) && plain(&right);
            return compare(op, unequal.then_some(Ordering::Less));
        }
        if op.compares() {
            return compare(op, Some(a.cmp(&b)));
        }
        let size = size as i128;
        Value::from_integer(Scalar::Long, ((a - b) % size == 0).then(|| (a - b) / size))
    }

    pub fn scalars(&mut self, op: Op, scalar: Scalar, left: &Value, right: &Value) -> Value {
        if !scalar.is_integer() {
            let operands = left.real(scalar).zip(right.real(scalar));
            // A sum that is exact as a double may have lost nothing, or all of one operand.
            let sum = |a: f64, b: f64| Some(a + b).filter(|sum| sum - a == b && sum - b == a);
            let product = |a: f64, b: f64| Some(a * b).filter(|p| a.mul_add(b, -p) == 0.0);
            let exact = |value| Value::from_exact(scalar, value);
            return match op {
                Op::Add => exact(operands.and_then(|(a, b)| sum(a, b))),
                Op::Sub => exact(operands.and_then(|(a, b)| sum(a, -b))),
                Op::Mul => exact(operands.and_then(|(a, b)| product(a, b))),
                _ if op.compares() => compare(op, operands.and_then(|(a, b)| a.partial_cmp(&b))),
                _ => Value::Unknown,
            };
        }
        match (left, right) {
            (Value::Bits(a), Value::Bits(b)) => {
                self.integers(op, scalar, scalar.integer(*a), scalar.integer(*b))
            }
            (Value::Pointer(a), Value::Pointer(b)) if op == Op::Sub || op.compares() => {
                self.relate(op, Some(*a), Some(*b), 1)
            }
            (Value::Pointer(pointer), Value::Bits(bits)) => {
                self.address_arithmetic(op, *pointer, *bits)
            }
            (Value::Bits(bits), Value::Pointer(pointer)) if matches!(op, Op::Add | Op::And) => {
                self.address_arithmetic(op, *pointer, *bits)
            }
            _ => {
                // The unknown operand may be one that overflows, or a divisor of zero.
                self.conduct.go_astray();
                Value::Unknown
            }
        }
    }

    fn integers(&mut self, op: Op, scalar: Scalar, a: i128, b: i128) -> Value {
        let (least, greatest) = scalar.range();
        let shift = b as u32 & (scalar.width() - 1);
        let exact = match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a.wrapping_mul(b),
            Op::Div | Op::Rem if b == 0 || (a, b) == (least, -1) => {
                self.conduct.go_astray();
                return Value::Unknown;
            }
            Op::Div => a / b,
            Op::Rem => a % b,
            Op::Shl => a << shift,
            Op::Shr => a >> shift,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            _ => return compare(op, Some(a.cmp(&b))),
        };
        self.conduct.undefined |= scalar.is_signed() && !(least..=greatest).contains(&exact);
        Value::Bits(scalar.wrap(exact))
    }

    /// Arithmetic on the integer made from a pointer: an unknown multiple of 2^48 plus the offset.
    fn address_arithmetic(&mut self, op: Op, pointer: Pointer, bits: u64) -> Value {
        let Some(offset) = pointer.near_offset() else {
            return Value::Unknown;
        };
        let operand = Scalar::Long.integer(bits);
        if !matches!(op, Op::Add | Op::Sub) {
            self.conduct.go_astray();
        }
        let offset = match op {
            Op::Add => offset + operand,
            Op::Sub => offset - operand,
            Op::And if bits >> 48 == 0 => return Value::Bits(offset as u64 & bits),
            Op::And if (-NEAR..0).contains(&operand) => offset & operand,
            _ => return Value::Unknown,
        };
        if offset.abs() > NEAR {
            Value::Unknown
        } else {
            Value::Pointer(Pointer {
                offset: Some(offset),
                ..pointer
            })
        }
    }

    pub fn convert(&mut self, value: &Value, from: &Type, to: &Type) -> Value {
        match (value, to) {
            _ if from == to => value.clone(),
            (Value::Vector(lanes), _) => {
                let (from, to) = (Type::Scalar(from.element()), Type::Scalar(to.element()));
                Value::Vector(
                    lanes
                        .iter()
                        .map(|lane| self.convert(lane, &from, &to))
                        .collect(),
                )
            }
            (_, Type::Vector(scalar, lanes)) => {
                Value::Vector(vec![
                    self.convert(value, from, &Type::Scalar(*scalar));
                    *lanes
                ])
            }
            (Value::Pointer(pointer), Type::Pointer(target, _)) => {
                // Only bytes may view another type. From an integer, the type is not known to fit.
                let legal = if target.size() == 1 {
                    pointer.legal
                } else {
                    Pointer::ILLEGAL
                };
                let legal = if pointer.object.is_some() {
                    legal
                } else {
                    pointer.legal
                };
                Value::Pointer(Pointer {
                    legal,
                    ..pointer.packed()
                })
            }
            (Value::Pointer(pointer), Type::Scalar(scalar)) if scalar.is_integer() => {
                match pointer.near_offset() {
                    Some(_) if pointer.object.is_some() && scalar.size() == 8 => value.clone(),
                    offset => {
                        self.conduct.go_astray();
                        Value::from_integer(*scalar, offset)
                    }
                }
            }
            (Value::Bits(0), Type::Pointer(..)) => Value::Pointer(Pointer::NULL),
            (Value::Bits(_), Type::Scalar(scalar)) => {
                self.convert_number(value, from.element(), *scalar)
            }
            _ => Value::Unknown,
        }
    }

    fn convert_number(&mut self, value: &Value, from: Scalar, to: Scalar) -> Value {
        match (from.is_integer(), to.is_integer()) {
            (true, true) => Value::from_integer(to, value.integer(from)),
            (true, false) => Value::from_exact(
                to,
                value
                    .integer(from)
                    .filter(|n| n.abs() < NEAR)
                    .map(|n| n as f64),
            ),
            (false, true) => {
                let (least, greatest) = to.range();
                let whole = value
                    .real(from)
                    .map(|x| x as i128)
                    .filter(|n| (least..=greatest).contains(n));
                if whole.is_none() {
                    self.conduct.go_astray();
                }
                Value::from_integer(to, whole)
            }
            (false, false) if from.min(to) == Scalar::Half => Value::Unknown,
            (false, false) => Value::from_exact(to, value.real(from)),
        }
    }
}
