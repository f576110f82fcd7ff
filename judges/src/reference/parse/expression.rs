//! The grammar of expressions.

use super::typing::{constant, node};
use super::{Name, Parsed, Parser};
use crate::reference::tree::{Expr, Kind, Op};
use crate::reference::types::{INT, Space, Type, ULONG};
use crate::scalar::Scalar;
use std::rc::Rc;

/// A binary operator's precedence, and its meaning unless it is `&&` or `||`.
fn operator(token: &str) -> Option<(u8, Option<Op>)> {
    let (level, op) = match token {
        "||" => return Some((1, None)),
        "&&" => return Some((2, None)),
        "|" => (3, Op::Or),
        "^" => (4, Op::Xor),
        "&" => (5, Op::And),
        "==" => (6, Op::Eq),
        "!=" => (6, Op::Ne),
        "<" => (7, Op::Lt),
        "<=" => (7, Op::Le),
        ">" => (7, Op::Gt),
        ">=" => (7, Op::Ge),
        "<<" => (8, Op::Shl),
        ">>" => (8, Op::Shr),
        "+" => (9, Op::Add),
        "-" => (9, Op::Sub),
        "*" => (10, Op::Mul),
        "/" => (10, Op::Div),
        "%" => (10, Op::Rem),
        _ => return None,
    };
    Some((level, Some(op)))
}

/// Without `doubles`, a constant without a suffix is a `float` too.
fn number(token: &str, doubles: bool) -> Option<Expr> {
    let hex = token.strip_prefix("0x");
    if hex.is_none() && token.contains('.') {
        return Some(match token.strip_suffix('f') {
            None if doubles => {
                constant(Scalar::Double, token.parse::<f64>().ok()?.to_bits().into())
            }
            digits => constant(
                Scalar::Float,
                digits
                    .unwrap_or(token)
                    .parse::<f32>()
                    .ok()?
                    .to_bits()
                    .into(),
            ),
        });
    }
    let digits = hex.unwrap_or(token).trim_end_matches(['u', 'U', 'l', 'L']);
    let value = i128::from_str_radix(digits, if hex.is_some() { 16 } else { 10 }).ok()?;
    let (unsigned, long) = (token.contains(['u', 'U']), token.contains(['l', 'L']));
    let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong]
        .into_iter()
        .find(|s| {
            let sign_fits = if s.is_signed() {
                !unsigned
            } else {
                unsigned || hex.is_some()
            };
            sign_fits && (!long || s.size() == 8) && value <= s.range().1
        })?;
    Some(constant(scalar, value))
}

fn macro_value(name: &str) -> Option<Expr> {
    Some(match name {
        "INT_MAX" => constant(Scalar::Int, i32::MAX.into()),
        "INT_MIN" => constant(Scalar::Int, i32::MIN.into()),
        "UINT_MAX" => constant(Scalar::UInt, u32::MAX.into()),
        "LONG_MAX" => constant(Scalar::Long, i64::MAX.into()),
        "LONG_MIN" => constant(Scalar::Long, i64::MIN.into()),
        "CLK_LOCAL_MEM_FENCE" => constant(Scalar::Int, 1),
        "CLK_GLOBAL_MEM_FENCE" => constant(Scalar::Int, 2),
        "CLK_NORMALIZED_COORDS_FALSE" | "CLK_FILTER_NEAREST" => constant(Scalar::Int, 0),
        "CLK_ADDRESS_CLAMP_TO_EDGE" => constant(Scalar::Int, 2),
        "CLK_ADDRESS_CLAMP" => constant(Scalar::Int, 4),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let mut left = self.assignment()?;
        while self.eat(",") {
            let right = self.assignment()?;
            left = node(right.ty.clone(), Kind::Comma(left.into(), right.into()));
        }
        Ok(left)
    }

    /// An assignment expression, with an array turned into a pointer.
    pub(super) fn assignment(&mut self) -> Parsed<Expr> {
        let left = self.operators(1)?;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            let otherwise = self.assignment()?;
            return self.conditional(left, then, otherwise);
        }
        if self.eat("=") {
            let value = self.assignment()?;
            let value = self.convert(value, &left.ty)?;
            self.require_place(&left)?;
            return Ok(node(
                left.ty.clone(),
                Kind::Assign(left.into(), value.into()),
            ));
        }
        if let Some((_, Some(op))) = self.peek().strip_suffix('=').and_then(operator) {
            self.at += 1;
            let operand = self.assignment()?;
            return self.update(left, op, operand, false);
        }
        Ok(left)
    }

    fn operators(&mut self, least: u8) -> Parsed<Expr> {
        let mut left = self.operand()?;
        while let Some((level, op)) = operator(self.peek()).filter(|(level, _)| *level >= least) {
            let and = self.next() == "&&";
            let right = self.operators(level + 1)?;
            left = match op {
                Some(op) => self.binary(op, left, right)?,
                None => node(INT, Kind::Logical(and, left.into(), right.into())),
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let value = self.unary()?;
        self.decay(value)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        if let Some(ty) = self.parenthesised_type()? {
            return self.after_type(ty);
        }
        let int = |value| constant(Scalar::Int, value);
        match self.next() {
            "&" => self.unary().and_then(|place| self.address(place)),
            "*" => self.operand().and_then(Self::deref),
            "-" => {
                let value = self.operand()?;
                // `0 - x` would give the wrong zero.
                if value.ty.element().is_integer() {
                    self.binary(Op::Sub, int(0), value)
                } else {
                    self.binary(Op::Mul, int(-1), value)
                }
            }
            "~" => self
                .operand()
                .and_then(|value| self.binary(Op::Xor, int(-1), value)),
            "!" => self
                .operand()
                .and_then(|value| self.binary(Op::Eq, value, int(0))),
            "++" => self
                .unary()
                .and_then(|place| self.update(place, Op::Add, int(1), false)),
            "--" => self
                .unary()
                .and_then(|place| self.update(place, Op::Sub, int(1), false)),
            "sizeof" => {
                let ty = match self.parenthesised_type()? {
                    Some(ty) => ty,
                    None => self.unary()?.ty,
                };
                Ok(node(ULONG, Kind::Constant(ty.size() as u64)))
            }
            _ => {
                self.at -= 1;
                let primary = self.primary()?;
                self.postfix(primary)
            }
        }
    }

    /// A cast, a vector literal or a compound literal.
    fn after_type(&mut self, ty: Type) -> Parsed<Expr> {
        if self.peek() == "{" {
            let initializer = self.initializer(&ty)?;
            let id = self.declare("", ty.clone(), Space::Private);
            return self.postfix(node(ty, Kind::Literal(id, initializer)));
        }
        if ty.lanes() == 1 || !self.eat("(") {
            let value = self.operand()?;
            return self.cast(value, &ty);
        }
        let mut parts = self.list(")", |p| {
            let part = p.assignment()?;
            let wanted = Type::of(ty.element(), part.ty.lanes());
            p.convert(part, &wanted)
        })?;
        match parts.iter().map(|part| part.ty.lanes()).sum() {
            1 => self.cast(parts.remove(0), &ty),
            lanes if lanes == ty.lanes() => Ok(node(ty, Kind::Vector(parts))),
            _ => Err("the wrong number of lanes".into()),
        }
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let token = self.next();
        if token == "(" {
            let inner = self.expression()?;
            self.expect(")")?;
            // An array in parentheses is still an array, as `sizeof` and `&` can tell.
            return Ok(match inner.kind {
                Kind::Address(array) if array.ty.decays_to(&inner.ty) => *array,
                _ => inner,
            });
        }
        if token.starts_with('"') {
            return Ok(self.string(token.trim_matches('"')));
        }
        if token.starts_with(|c: char| c.is_ascii_digit()) {
            return number(token, self.doubles).ok_or_else(|| "a malformed number".into());
        }
        let name = self.look_up(token).cloned();
        if let Some(Name::Variable(id)) = name {
            return Ok(node(
                self.program.variables[id].ty.clone(),
                Kind::Variable(id),
            ));
        }
        if !self.eat("(") {
            return macro_value(token).ok_or_else(|| format!("unknown name `{token}`"));
        }
        let args = self.list(")", Self::assignment)?;
        match name {
            Some(Name::Function(id)) => self.call(id, args),
            _ => self.builtin(token, args),
        }
    }

    fn string(&mut self, text: &str) -> Expr {
        let ty = Type::Array(Rc::new(Type::Scalar(Scalar::Char)), text.len() + 1);
        let id = self.declare("", ty.clone(), Space::Constant);
        let characters = text.bytes().map(|byte| constant(Scalar::Char, byte.into()));
        self.program
            .constants
            .push((id, characters.enumerate().collect()));
        node(ty, Kind::Variable(id))
    }

    fn postfix(&mut self, mut base: Expr) -> Parsed<Expr> {
        loop {
            base = match self.next() {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    self.subscript(base, index)?
                }
                "." => Self::member(base, self.next())?,
                "->" => Self::member(Self::deref(self.decay(base)?)?, self.next())?,
                "++" => self.update(base, Op::Add, constant(Scalar::Int, 1), true)?,
                "--" => self.update(base, Op::Sub, constant(Scalar::Int, 1), true)?,
                _ => {
                    self.at -= 1;
                    return Ok(base);
                }
            };
        }
    }
}
