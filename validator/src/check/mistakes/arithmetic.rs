//! Integer arithmetic, and the rules for divisors and shifts.

use super::Walk;
use super::value::{Atom, Origin, Sources, Sum, Value};
use crate::Code;
use crate::check::constant::wrap;
use crate::hir::{BinaryOp, ExprId, Scalar, Type, TypeId};

impl Walk<'_, '_> {
    fn integer_type(&self, ty: TypeId) -> Option<Scalar> {
        match self.check.kind(ty) {
            Type::Scalar(scalar) if !scalar.is_float() => Some(scalar),
            _ => None,
        }
    }

    pub(super) fn converted(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        match (
            self.integer_type(from).and(self.integer_type(to)),
            value.sum.as_constant(),
        ) {
            (Some(Scalar::Bool), Some(constant)) => i64::from(constant != 0).into(),
            (Some(to), Some(constant)) => (wrap(constant as u64, to) as i64).into(),
            (Some(to), None) if to.size() >= 4 => value,
            _ if self.check.is_pointer(from) && self.check.is_pointer(to) => value,
            _ => self.derived(&[&value]),
        }
    }

    /// `ty` is that of the operands.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
        ty: TypeId,
    ) -> Value {
        let Some(scalar) = self.integer_type(ty) else {
            return self.derived(&[left, right]);
        };
        let (a, b) = (&left.sum, &right.sum);
        let zero = Sum::default();
        let exact = match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => fold(op, a, b, scalar).map(|result| Value::from(result).sum),
            (BinaryOp::Add, ..) => a.plus(1, b),
            (BinaryOp::Sub, ..) => a.plus(-1, b),
            (BinaryOp::Mul, Some(factor), _) => zero.plus(factor, b),
            (BinaryOp::Mul, _, Some(factor)) => zero.plus(factor, a),
            (BinaryOp::Shl, _, Some(count @ 0..31)) => zero.plus(1 << count, a),
            _ if op.is_comparison() => return self.compared(op, a, b),
            _ => None,
        };
        match exact {
            Some(mut sum) => {
                // To add a large `uint` is to subtract a small one.
                if scalar == Scalar::UInt && !sum.terms.is_empty() {
                    sum.constant = (sum.constant as i32).into();
                }
                sum.into()
            }
            None => {
                let sources = self.atoms.sources(a) | self.atoms.sources(b);
                self.atoms
                    .named(Origin::Operation(op, a.clone(), b.clone()), sources)
            }
        }
    }

    /// Tells the tests of an id that many work-items pass from those that one does.
    fn compared(&mut self, op: BinaryOp, a: &Sum, b: &Sum) -> Value {
        let mut sources = self.atoms.sources(a) | self.atoms.sources(b);
        let (ids, rest) = a.plus(-1, b).unwrap_or_default().split(Atom::is_id);
        let others = self.atoms.sources(&rest);
        if !ids.terms.is_empty() && !others.intersects(Sources::VARYING) {
            let is_local = ids.terms.iter().any(|term| term.0.local_id().is_some());
            let is_narrow = matches!(rest.as_constant(), Some(-1..=1));
            sources = others
                | match op {
                    BinaryOp::Eq if is_local && rest.terms.is_empty() => Sources::LEADER,
                    BinaryOp::Eq | BinaryOp::Ne => Sources::ID,
                    _ if is_narrow => Sources::ID,
                    _ if is_local => Sources::LOCAL_BOUND,
                    _ => Sources::GLOBAL_BOUND,
                };
        }
        self.atoms.fresh(sources)
    }

    /// The rule for a divisor that a variable makes zero. A constant zero is always reported.
    pub(super) fn check_divisor(&mut self, op: BinaryOp, divisor: ExprId, value: &Value) {
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && value.sum.as_constant() == Some(0)
            && self.check.is_integer(self.check.type_of(divisor))
            && self.check.integer(divisor).is_none()
        {
            let message = format!(
                "the divisor {} is zero here",
                self.quoted(self.check.span(divisor))
            );
            self.warn(Code::DivisionByZero, divisor, message)
                .map(|report| {
                    report
                        .note("the result is unspecified")
                        .help("give it its value first, or test it")
                });
        }
    }

    /// The rule for a count that a variable makes too large. [`wording`](super::wording) has constants.
    pub(super) fn check_count(&mut self, op: BinaryOp, count: ExprId, value: &Value) {
        if let Some(value) = value.sum.as_constant()
            && self.check.integer(count).is_none()
            && !self.function.is_dead
            && self.reported.insert((Code::OversizedShift, count))
        {
            self.check.check_shift(op, count, value.into());
        }
    }
}

fn fold(op: BinaryOp, a: i64, b: i64, scalar: Scalar) -> Option<i64> {
    let widen = |bits: i64| {
        if scalar.is_signed() {
            i128::from(bits)
        } else {
            i128::from(bits as u64)
        }
    };
    let (a, b, count) = (widen(a), widen(b), b as u64 % (8 * scalar.size()));
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => a.checked_rem(b)?,
        BinaryOp::Shl => a << count,
        BinaryOp::Shr => a >> count,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Eq => (a == b).into(),
        BinaryOp::Ne => (a != b).into(),
        BinaryOp::Lt => (a < b).into(),
        BinaryOp::Le => (a <= b).into(),
        BinaryOp::Gt => (a > b).into(),
        BinaryOp::Ge => (a >= b).into(),
    };
    Some(wrap(result as u64, scalar) as i64)
}
