//! Builds typed expressions by the rules of C99 and OpenCL C.

use super::{Parsed, Parser};
use crate::reference::tree::{Expr, Kind, Op};
use crate::reference::types::{INT, Space, Type};
use crate::scalar::Scalar;
use std::rc::Rc;

const LONG: Type = Type::Scalar(Scalar::Long);

pub fn node(ty: Type, kind: Kind) -> Expr {
    Expr { ty, kind }
}

pub fn constant(scalar: Scalar, value: i128) -> Expr {
    node(Type::Scalar(scalar), Kind::Constant(scalar.wrap(value)))
}

/// The usual arithmetic conversions.
fn common(left: &Type, right: &Type) -> Parsed<Type> {
    match (left, right) {
        (Type::Scalar(a), Type::Scalar(b)) => Ok(Type::Scalar(*a.max(b)).promoted()),
        (vector @ Type::Vector(..), Type::Scalar(_))
        | (Type::Scalar(_), vector @ Type::Vector(..)) => Ok(vector.clone()),
        (pointer @ Type::Pointer(..), Type::Scalar(_))
        | (Type::Scalar(_), pointer @ Type::Pointer(..)) => Ok(pointer.clone()),
        _ if left == right => Ok(left.clone()),
        _ => Err(format!("no common type for {left:?} and {right:?}")),
    }
}

/// The types that the two operands of `op` are converted to.
fn operand_types(op: Op, left: &Type, right: &Type) -> Parsed<(Type, Type)> {
    match (op, left, right) {
        (Op::Add | Op::Sub, Type::Pointer(..), Type::Scalar(_)) => Ok((left.clone(), LONG)),
        (Op::Shl | Op::Shr, ..) => Ok((left.promoted(), left.promoted())),
        _ => common(left, right).map(|ty| (ty.clone(), ty)),
    }
}

fn lanes_of(name: &str, count: usize) -> Option<Vec<usize>> {
    let lanes: Vec<usize> = match name {
        "lo" | "hi" | "even" | "odd" if count == 3 => return None,
        "lo" => (0..count / 2).collect(),
        "hi" => (count / 2..count).collect(),
        "even" => (0..count).step_by(2).collect(),
        "odd" => (1..count).step_by(2).collect(),
        _ => match name.strip_prefix('s') {
            Some(digits) => digits
                .chars()
                .map(|c| Some(c.to_digit(16)? as usize))
                .collect::<Option<_>>()?,
            None => name
                .chars()
                .map(|c| "xyzw".find(c))
                .collect::<Option<_>>()?,
        },
    };
    lanes.iter().all(|&lane| lane < count).then_some(lanes)
}

impl Parser<'_> {
    pub(super) fn require_place(&self, place: &Expr) -> Parsed<Space> {
        place
            .space(&self.program)
            .ok_or_else(|| "expected an lvalue".into())
    }

    pub(super) fn decay(&mut self, value: Expr) -> Parsed<Expr> {
        let Type::Array(element, _) = &value.ty else {
            return Ok(value);
        };
        let ty = Type::Pointer(element.clone(), self.require_place(&value)?);
        Ok(node(ty, Kind::Address(value.into())))
    }

    pub(super) fn address(&mut self, place: Expr) -> Parsed<Expr> {
        if let Kind::Variable(id) = place.kind {
            self.program.variables[id].address_taken = true;
        }
        let ty = Type::Pointer(Rc::new(place.ty.clone()), self.require_place(&place)?);
        Ok(node(ty, Kind::Address(place.into())))
    }

    pub(super) fn deref(pointer: Expr) -> Parsed<Expr> {
        let (ty, _) = pointer.ty.pointee().ok_or("expected a pointer")?;
        Ok(node(ty.clone(), Kind::Deref(pointer.into())))
    }

    pub(super) fn subscript(&mut self, base: Expr, index: Expr) -> Parsed<Expr> {
        if let Type::Vector(scalar, _) = base.ty {
            let index = self.convert(index, &LONG)?;
            return Ok(node(
                Type::Scalar(scalar),
                Kind::Lane(base.into(), index.into()),
            ));
        }
        let base = self.decay(base)?;
        Self::deref(self.binary(Op::Add, base, index)?)
    }

    pub(super) fn member(base: Expr, name: &str) -> Parsed<Expr> {
        let missing = || format!("no member `{name}`");
        match &base.ty {
            Type::Record(record) => {
                let position = record
                    .fields
                    .iter()
                    .position(|field| field.name == name)
                    .ok_or_else(missing)?;
                Ok(node(
                    record.fields[position].ty.clone(),
                    Kind::Member(base.into(), position),
                ))
            }
            Type::Vector(scalar, count) => {
                let lanes = lanes_of(name, *count).ok_or_else(missing)?;
                Ok(node(
                    Type::of(*scalar, lanes.len()),
                    Kind::Swizzle(base.into(), lanes),
                ))
            }
            _ => Err(missing()),
        }
    }

    pub(super) fn cast(&self, value: Expr, to: &Type) -> Parsed<Expr> {
        match (&value.ty, to) {
            (from, to) if from == to => Ok(value),
            (Type::Pointer(_, from), Type::Pointer(_, to)) if from != to => {
                Err("a cast between address spaces".into())
            }
            (Type::Scalar(_) | Type::Pointer(..), Type::Scalar(_) | Type::Pointer(..))
            | (Type::Scalar(_), Type::Vector(..))
            | (_, Type::Void) => Ok(node(to.clone(), Kind::Convert(value.into()))),
            (from, to) => Err(format!("cannot convert {from:?} to {to:?}")),
        }
    }

    /// A conversion as by assignment.
    pub(super) fn convert(&self, value: Expr, to: &Type) -> Parsed<Expr> {
        let null = matches!(value.kind, Kind::Constant(0));
        if value.ty.pointee().is_some() != to.pointee().is_some() && !null {
            return Err("a pointer and an integer need a cast".into());
        }
        self.cast(value, to)
    }

    pub(super) fn binary(&self, op: Op, left: Expr, right: Expr) -> Parsed<Expr> {
        if op == Op::Add && right.ty.pointee().is_some() && left.ty.is_arithmetic() {
            return self.binary(op, right, left);
        }
        let (left_type, right_type) = operand_types(op, &left.ty, &right.ty)?;
        let ty = match right_type {
            Type::Vector(..) if op.compares() => return Err("a comparison of vectors".into()),
            _ if op.compares() => INT,
            Type::Pointer(..) => LONG,
            _ => left_type.clone(),
        };
        let (left, right) = (
            self.convert(left, &left_type)?,
            self.convert(right, &right_type)?,
        );
        Ok(node(ty, Kind::Binary(op, left.into(), right.into())))
    }

    pub(super) fn update(&self, place: Expr, op: Op, operand: Expr, postfix: bool) -> Parsed<Expr> {
        self.require_place(&place)?;
        let (within, operand_type) = operand_types(op, &place.ty, &operand.ty)?;
        let operand = self.convert(operand, &operand_type)?.into();
        Ok(node(
            place.ty.clone(),
            Kind::Update {
                place: place.into(),
                op,
                operand,
                within,
                postfix,
            },
        ))
    }

    pub(super) fn conditional(&self, test: Expr, then: Expr, otherwise: Expr) -> Parsed<Expr> {
        if test.ty.lanes() > 1 {
            return Err("a vector as a condition".into());
        }
        let ty = common(&then.ty, &otherwise.ty)?;
        let (then, otherwise) = (self.convert(then, &ty)?, self.convert(otherwise, &ty)?);
        Ok(node(
            ty,
            Kind::Conditional(test.into(), then.into(), otherwise.into()),
        ))
    }

    pub(super) fn convert_all(&self, args: Vec<Expr>, types: &[Type]) -> Parsed<Vec<Expr>> {
        if args.len() != types.len() {
            return Err("the wrong number of arguments".into());
        }
        args.into_iter()
            .zip(types)
            .map(|(arg, ty)| self.convert(arg, ty))
            .collect()
    }

    pub(super) fn call(&self, id: usize, args: Vec<Expr>) -> Parsed<Expr> {
        let function = &self.program.functions[id];
        let types: Vec<Type> = function
            .parameters
            .iter()
            .map(|&p| self.program.variables[p].ty.clone())
            .collect();
        Ok(node(
            function.result.clone(),
            Kind::Call(id, self.convert_all(args, &types)?),
        ))
    }
}
