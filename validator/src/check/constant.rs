//! Constant evaluation.
//!
//! Each expression is evaluated as it is made, from what is known of its operands, so evaluation is
//! linear and needs no stack. The results decide array lengths, `case` values, dead code and the
//! bytes of `constant` objects; they do not replace anything in the tree. Arithmetic is OpenCL's:
//! integers wrap, and a shift count is taken modulo the width.

use smallvec::SmallVec;

use super::{Checker, float, ty};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, Scalar, Span, Type, TypeId, UnaryOp, VarId};

/// A scalar: an integer extended to 64 bits as its type demands, or a float rounded to its type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Int(u64),
    Float(f64),
}

/// What is known of an expression before the program runs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Known {
    No,
    Number(Number),
    /// A vector, by the position of its first lane in [`Checker::lanes`].
    Vector(u32),
    /// Bytes from the start of a `constant` object.
    Address(VarId, i64),
    /// Bytes from the null pointer.
    Absolute(i64),
    /// The whole contents of a `constant` struct or union.
    Object(VarId),
    /// Not a constant, but always true or always false, like `x && 0`.
    Truth(bool),
}

pub(super) type Lanes = SmallVec<[Number; 16]>;

impl Known {
    pub fn address(target: Option<VarId>, offset: i64) -> Self {
        target.map_or(Self::Absolute(offset), |var| Self::Address(var, offset))
    }

    /// This address, so many bytes on.
    pub fn moved(self, bytes: i64) -> Self {
        match self {
            Self::Address(var, offset) => Self::Address(var, offset.wrapping_add(bytes)),
            Self::Absolute(offset) => Self::Absolute(offset.wrapping_add(bytes)),
            _ => Self::No,
        }
    }

    pub fn boolean(value: bool) -> Self {
        Self::Number(Number::Int(value.into()))
    }
}

/// The low bits of `value` as an integer of this type.
pub(super) fn wrap(value: u64, to: Scalar) -> u64 {
    let unused = 64 - 8 * to.size();
    if to.is_signed() {
        ((value << unused) as i64 >> unused) as u64
    } else {
        value << unused >> unused
    }
}

/// The mathematical value of an extended integer.
pub(super) fn exact(value: u64, of: Scalar) -> i128 {
    if of.is_signed() {
        (value as i64).into()
    } else {
        value.into()
    }
}

impl Number {
    pub fn is_true(self) -> bool {
        match self {
            Self::Int(value) => value != 0,
            Self::Float(value) => value != 0.0,
        }
    }

    pub fn to_bits(self, of: Scalar) -> u64 {
        match self {
            Self::Int(value) => value,
            Self::Float(value) => float::to_bits(value, of),
        }
    }

    pub fn convert(self, from: Scalar, to: Scalar) -> Self {
        match (self, to) {
            (_, Scalar::Bool) => Self::Int(self.is_true().into()),
            // Going through `f64` would round twice.
            (Self::Int(value), Scalar::Float) => Self::Float(
                if from.is_signed() {
                    value as i64 as f32
                } else {
                    value as f32
                }
                .into(),
            ),
            (Self::Int(value), _) if to.is_float() => {
                Self::Float(float::round(exact(value, from) as f64, to))
            }
            (Self::Float(value), _) if to.is_float() => Self::Float(float::round(value, to)),
            (Self::Int(value), _) => Self::Int(wrap(value, to)),
            (Self::Float(value), _) => Self::Int(wrap(value as i128 as u64, to)),
        }
    }

    /// `truth` is what a true comparison gives: 1 for scalars, and all ones in a vector.
    fn unary(self, op: UnaryOp, of: Scalar, truth: u64) -> Option<Self> {
        Some(match (op, self) {
            (UnaryOp::Not, _) => Self::Int(if self.is_true() { 0 } else { truth }),
            (UnaryOp::Negate, Self::Int(value)) => Self::Int(wrap(value.wrapping_neg(), of)),
            (UnaryOp::Negate, Self::Float(value)) => Self::Float(-value),
            (UnaryOp::Complement, Self::Int(value)) => Self::Int(wrap(!value, of)),
            (UnaryOp::Complement, Self::Float(_)) => return None,
        })
    }

    fn binary(self, op: BinaryOp, right: Self, of: Scalar, truth: u64) -> Option<Self> {
        use BinaryOp::*;
        use std::cmp::Ordering::{Equal, Greater, Less};
        if op.is_comparison() {
            let order = match (self, right) {
                (Self::Int(a), Self::Int(b)) => Some(exact(a, of).cmp(&exact(b, of))),
                (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
                _ => return None,
            };
            let holds = match order {
                Some(Less) => matches!(op, Lt | Le | Ne),
                Some(Equal) => matches!(op, Eq | Le | Ge),
                Some(Greater) => matches!(op, Gt | Ge | Ne),
                None => op == Ne,
            };
            return Some(Self::Int(if holds { truth } else { 0 }));
        }
        match (self, right) {
            (Self::Int(a), Self::Int(b)) => {
                let count = b & (8 * of.size() - 1);
                let value = match op {
                    Add => a.wrapping_add(b),
                    Sub => a.wrapping_sub(b),
                    Mul => a.wrapping_mul(b),
                    Div => exact(a, of).checked_div(exact(b, of))? as u64,
                    Rem => exact(a, of).checked_rem(exact(b, of))? as u64,
                    Shl => a << count,
                    Shr => (exact(a, of) >> count) as u64,
                    And => a & b,
                    Or => a | b,
                    _ => a ^ b,
                };
                Some(Self::Int(wrap(value, of)))
            }
            // `f64` is wide enough that rounding its result again is the same as rounding once.
            (Self::Float(a), Self::Float(b)) => {
                let value = match op {
                    Add => a + b,
                    Sub => a - b,
                    Mul => a * b,
                    Div => a / b,
                    _ => return None,
                };
                Some(Self::Float(float::round(value, of)))
            }
            _ => None,
        }
    }
}

impl Checker<'_> {
    /// The value of a constant of integer type.
    #[inline]
    pub(super) fn integer(&self, expr: ExprId) -> Option<i128> {
        match (self.known(expr), self.kind(self.type_of(expr))) {
            (Known::Number(Number::Int(value)), Type::Scalar(scalar)) => Some(exact(value, scalar)),
            _ => None,
        }
    }

    /// The value of `what`, which must be an integer constant. `None` has been reported.
    pub fn constant_integer(&mut self, expr: ExprId, what: &str) -> Option<i128> {
        let expr = self.value(expr);
        let (value, ty, span) = (self.integer(expr), self.type_of(expr), self.span(expr));
        if value.is_none() && self.is_integer(ty) {
            self.report(
                Code::NotConstant,
                span,
                format!("{what} must be a constant"),
            )
            .help("use literals, macros, enumerators and `const` integers");
        } else if value.is_none() && ty != ty::ERROR {
            let message = format!("{what} must be an integer, not {}", self.spelt(ty));
            self.report(Code::TypeMismatch, span, message);
        }
        value
    }

    /// Whether a scalar condition always holds, or never does.
    #[inline]
    pub fn truth(&self, condition: ExprId) -> Option<bool> {
        match self.known(condition) {
            Known::Number(number) => Some(number.is_true()),
            Known::Truth(truth) => Some(truth),
            Known::Address(..) => Some(true),
            Known::Absolute(offset) => Some(offset != 0),
            Known::No | Known::Vector(_) | Known::Object(_) => None,
        }
    }

    /// The lanes of a constant vector, or a constant scalar as one lane.
    pub(super) fn lanes_of(&self, expr: ExprId) -> Option<&[Number]> {
        match &self.facts[expr.index()].known {
            Known::Number(number) => Some(std::slice::from_ref(number)),
            &Known::Vector(first) => {
                let (_, lanes) = self.shape(self.type_of(expr))?;
                Some(&self.lanes[first as usize..][..lanes.into()])
            }
            _ => None,
        }
    }

    /// A constant from its lanes, if they are all known.
    #[inline]
    pub(super) fn known_lanes(&mut self, lanes: Option<Lanes>, span: Span) -> Known {
        match lanes.as_deref() {
            None => Known::No,
            Some(&[number]) => Known::Number(number),
            Some(lanes) => {
                self.charge(lanes.len() / 4, span);
                self.lanes.extend_from_slice(lanes);
                Known::Vector((self.lanes.len() - lanes.len()) as u32)
            }
        }
    }

    /// Applies `operation` to each lane of a constant, with the element type and the value of truth.
    fn fold_lanes(
        &mut self,
        operand: ExprId,
        operation: impl Fn(&Self, usize, Number, Scalar, u64) -> Option<Number>,
    ) -> Known {
        let shape = self.shape(self.type_of(operand));
        match (self.lanes_of(operand), shape) {
            (Some(&[number]), Some((of, _))) => {
                operation(self, 0, number, of, 1).map_or(Known::No, Known::Number)
            }
            (Some(lanes), Some((of, _))) => {
                let lanes = lanes.iter().enumerate();
                let lanes = lanes.map(|(lane, &n)| operation(self, lane, n, of, u64::MAX));
                self.known_lanes(lanes.collect(), self.span(operand))
            }
            _ => Known::No,
        }
    }

    pub(super) fn fold_unary(&mut self, op: UnaryOp, operand: ExprId) -> Known {
        match (op, self.known(operand)) {
            (_, Known::No) => Known::No,
            (UnaryOp::Not, Known::Truth(truth)) => Known::Truth(!truth),
            _ => self.fold_lanes(operand, |_, _, n, of, truth| n.unary(op, of, truth)),
        }
    }

    /// Both operands have one type.
    #[inline]
    pub(super) fn fold_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Known {
        if matches!(self.known(left), Known::No) || matches!(self.known(right), Known::No) {
            return Known::No;
        }
        self.fold_lanes(left, |this, lane, a, of, truth| {
            a.binary(op, *this.lanes_of(right)?.get(lane)?, of, truth)
        })
    }

    /// `&&`, for which `decisive` is false, or `||`.
    pub(super) fn fold_logical(&mut self, decisive: bool, left: ExprId, right: ExprId) -> Known {
        if let Type::Vector(..) = self.kind(self.type_of(left)) {
            return self.fold_lanes(left, |this, lane, a, _, truth| {
                let b = this.lanes_of(right)?.get(lane)?;
                let decider = if a.is_true() == decisive { a } else { *b };
                Some(Number::Int(if decider.is_true() { truth } else { 0 }))
            });
        }
        let is_constant = |expr| !matches!(self.known(expr), Known::No | Known::Truth(_));
        let (truth, is_constant) = match (self.truth(left), self.truth(right)) {
            (Some(a), _) if a == decisive => (a, is_constant(left)),
            (Some(_), Some(b)) => (b, is_constant(left) && is_constant(right)),
            (None, Some(b)) if b == decisive => (b, false),
            _ => return Known::No,
        };
        if is_constant {
            Known::boolean(truth)
        } else {
            Known::Truth(truth)
        }
    }

    /// A conversion between scalars and pointers, or between vectors of one length.
    #[inline]
    pub(super) fn fold_conversion(&mut self, operand: ExprId, to: TypeId) -> Known {
        match (self.known(operand), self.kind(to)) {
            (Known::No, _) => Known::No,
            (known @ (Known::Address(..) | Known::Absolute(_)), Type::Pointer { .. }) => known,
            (known @ Known::Address(..), Type::Scalar(Scalar::Long | Scalar::ULong)) => known,
            (Known::Number(Number::Int(value)), Type::Pointer { .. }) => {
                Known::Absolute(value as i64)
            }
            (Known::Absolute(offset), Type::Scalar(to)) => {
                Known::Number(Number::Int(offset as u64).convert(Scalar::ULong, to))
            }
            (known @ Known::Truth(_), Type::Scalar(_)) => known,
            (_, Type::Scalar(to) | Type::Vector(to, _)) => {
                self.fold_lanes(operand, |_, _, n, from, _| Some(n.convert(from, to)))
            }
            _ => Known::No,
        }
    }

    /// `?:` with a vector condition: the top bit of each lane chooses.
    pub(super) fn fold_select(&mut self, condition: ExprId, arms: [ExprId; 2]) -> Known {
        self.fold_lanes(condition, |this, lane, number, of, _| {
            let is_set = number.to_bits(of) >> (8 * of.size() - 1) & 1 == 1;
            let [then, otherwise] = [this.lanes_of(arms[0])?, this.lanes_of(arms[1])?];
            if is_set { then } else { otherwise }.get(lane).copied()
        })
    }
}
