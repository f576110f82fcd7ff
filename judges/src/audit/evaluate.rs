//! The symbolic value and the type of each expression.

use super::address::{Expr, changed_by, constant, identifier};
use super::flow::{Flow, is_row};
use super::values::{Meaning, Value};
use crate::scalar::Scalar;
use lang_c::ast::{
    BinaryOperator as Op, CallExpression, Expression, MemberOperator, UnaryOperator,
};

type Typed = (Value, Option<Scalar>);

impl<'a> Flow<'a> {
    pub(super) fn variable(&mut self, name: &str) -> Value {
        let known = self.state.as_ref().and_then(|state| state.get(name));
        known
            .or(self.objects.get(name))
            .copied()
            .unwrap_or_else(|| self.opaque())
    }

    fn opaque(&mut self) -> Value {
        self.values.add(Meaning::Opaque)
    }

    /// The value that `operation` always gives for `operands`.
    fn pure(&mut self, operation: &str, operands: &[Value], meaning: Meaning) -> Value {
        self.values
            .named(format!("{operation}{operands:?}"), meaning)
    }

    /// A member of the frame: whatever any kernel stores there. A size goes with its base.
    fn slot(&mut self, member: &str) -> Value {
        let by = self.pure(member.trim_end_matches("_bytes"), &[], Meaning::Opaque);
        self.pure(
            member,
            &[by],
            Meaning::Choice {
                by,
                inputs: Vec::new(),
            },
        )
    }

    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Value {
        let typed = self.work_out(expr);
        if self.state.is_some() {
            self.known.insert(&raw const expr.node, typed);
        }
        typed.0
    }

    fn work_out(&mut self, expr: &'a Expr) -> Typed {
        let text = |span| self.parsed.text(span).trim();
        match &expr.node {
            Expression::Identifier(name) => {
                let name = name.node.name.as_str();
                let width = self
                    .elements
                    .get(name)
                    .map(|&it| (&raw const expr.node, it));
                self.widths.extend(width);
                (self.variable(name), self.types.get(name).copied())
            }
            Expression::Constant(_) if let Some(number) = constant(expr) => {
                let digits = text(expr.span);
                let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong][usize::from(
                    digits.contains(['u', 'U']),
                ) + 2
                    * usize::from(digits.contains('L'))];
                (self.values.constant(number), Some(scalar))
            }
            Expression::Cast(cast) => {
                let (to, value) = (
                    text(cast.node.type_name.span),
                    self.evaluate(&cast.node.expression),
                );
                // An unsigned cast can only lower a limit.
                let keeps = to.ends_with('*') || matches!(to, "uint" | "ulong");
                (
                    if keeps {
                        value
                    } else {
                        self.pure(to, &[value], Meaning::Opaque)
                    },
                    Scalar::named(to),
                )
            }
            Expression::Member(member) => {
                let (name, of) = (
                    &member.node.identifier.node.name,
                    self.evaluate(&member.node.expression),
                );
                match identifier(&member.node.expression) {
                    Some("_wcl_frame" | "frame")
                        if member.node.operator.node == MemberOperator::Indirect =>
                    {
                        (self.slot(name), None)
                    }
                    _ => (self.pure(name, &[of], Meaning::Opaque), None),
                }
            }
            Expression::Conditional(it) => {
                let by = self.evaluate(&it.node.condition);
                let arms = [&it.node.then_expression, &it.node.else_expression];
                let inputs = arms.map(|arm| self.evaluate(arm));
                let value = self.pure(
                    "?",
                    &[by, inputs[0], inputs[1]],
                    Meaning::Choice {
                        by,
                        inputs: inputs.into(),
                    },
                );
                (value, self.wider(arms[0], arms[1]))
            }
            Expression::BinaryOperator(it) => {
                self.binary(expr, &it.node.operator.node, &it.node.lhs, &it.node.rhs)
            }
            Expression::UnaryOperator(it) => {
                let (operator, operand) = (&it.node.operator.node, self.evaluate(&it.node.operand));
                let value = match operator {
                    UnaryOperator::Address
                        if let Some(row) = changed_by(&expr.node).filter(|name| is_row(name)) =>
                    {
                        return (self.objects.get(row).copied().unwrap_or(operand), None);
                    }
                    UnaryOperator::Negate | UnaryOperator::Minus | UnaryOperator::Complement => {
                        self.pure(&format!("{operator:?}"), &[operand], Meaning::Opaque)
                    }
                    _ => self.opaque(),
                };
                changed_by(&expr.node)
                    .into_iter()
                    .for_each(|name| self.set(name, value));
                (
                    value,
                    self.scalar(&it.node.operand)
                        .filter(|_| *operator != UnaryOperator::Negate),
                )
            }
            Expression::Call(call) => self.call(&call.node),
            Expression::Comma(parts) => {
                parts.iter().for_each(|part| _ = self.evaluate(part));
                (self.opaque(), None)
            }
            _ => (self.opaque(), None),
        }
    }

    fn wider(&self, a: &Expr, b: &Expr) -> Option<Scalar> {
        Some(self.scalar(a)?.max(self.scalar(b)?).max(Scalar::Int))
    }

    fn binary(&mut self, whole: &'a Expr, operator: &Op, left: &'a Expr, right: &'a Expr) -> Typed {
        let (a, b) = (self.evaluate(left), self.evaluate(right));
        let name = format!("{operator:?}");
        let value = match (operator, self.values.number(b)) {
            (Op::Assign, _) => {
                if matches!(left.node, Expression::Member(_)) {
                    self.values.add_input(a, b);
                }
                b
            }
            (Op::Index, _) if identifier(left).is_some_and(is_row) => a,
            (Op::Index, _) => self.opaque(),
            (Op::Divide, Some(stride)) => self.pure(
                &name,
                &[a, b],
                Meaning::Count {
                    size: a,
                    stride,
                    reach: stride,
                },
            ),
            _ => self.pure(&name, &[a, b], Meaning::Opaque),
        };
        changed_by(&whole.node)
            .into_iter()
            .for_each(|name| self.set(name, value));
        (value, self.wider(left, right))
    }

    fn call(&mut self, call: &'a CallExpression) -> Typed {
        let name = identifier(&call.callee).unwrap_or_default();
        let args: Vec<Value> = call
            .arguments
            .iter()
            .map(|arg| self.evaluate(arg))
            .collect();
        let number = |position: usize| self.values.number(args[position]);
        let meaning = match (name, &args[..]) {
            ("min", &[a, b]) => Meaning::Min(a, b),
            ("max", &[a, b]) => Meaning::Max(a, b),
            ("_wcl_count", &[size, _, _])
                if let Some((stride, reach)) = number(1).zip(number(2)) =>
            {
                Meaning::Count {
                    size,
                    stride,
                    reach,
                }
            }
            _ if self.functions.contains_key(name) => {
                return (self.call_function(name, call, &args), None);
            }
            _ => Meaning::Opaque,
        };
        let scalar = match meaning {
            Meaning::Min(..) | Meaning::Max(..) => {
                self.wider(&call.arguments[0], &call.arguments[1])
            }
            _ if name.starts_with("get_") => Some(Scalar::ULong),
            _ => name.strip_prefix("as_").and_then(Scalar::named),
        };
        (self.pure(name, &args, meaning), scalar)
    }

    fn call_function(&mut self, name: &str, call: &'a CallExpression, args: &[Value]) -> Value {
        let function = &self.functions[name];
        for (&parameter, &arg) in function.parameters.iter().zip(args) {
            self.values.add_input(parameter, arg);
        }
        let returns = function.returns.clone();
        // The functions that look up a base and a size choose alike, given one tag and the same labels.
        let by = match (
            name.strip_suffix("_base").or(name.strip_suffix("_bytes")),
            args,
        ) {
            (Some(table), &[_, tag]) => self.pure(
                &format!("{table}{}", function.labels),
                &[tag],
                Meaning::Opaque,
            ),
            _ => self.opaque(),
        };
        let result = |flow: &mut Self, position: usize| {
            let inputs = returns
                .iter()
                .filter_map(|results| results.get(position))
                .copied()
                .collect();
            flow.values.add(Meaning::Choice { by, inputs })
        };
        let passed_back = call
            .arguments
            .iter()
            .filter_map(|arg| changed_by(&arg.node));
        for (position, name) in (1..).zip(passed_back) {
            let value = result(self, position);
            self.set(name, value);
        }
        result(self, 0)
    }
}
