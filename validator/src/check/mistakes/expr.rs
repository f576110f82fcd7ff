//! Expressions: their values, and the rule for work-item functions.

use super::Walk;
use super::value::{Atom, Origin, Sources, Sum, Value};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, ExprKind, Initializer, LogicalOp, Type, TypeId, UnaryOp};

impl Walk<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        // Chains of operators can be as long as the source, so they are walked with a loop.
        let (mut chain, mut first) = (smallvec::SmallVec::<[ExprId; 8]>::new(), id);
        while self.check.integer(first).is_none()
            && let Some(left) = self.tree().exprs[first].kind.chained_operand()
        {
            chain.push(std::mem::replace(&mut first, left));
        }
        let start = match self.check.integer(first) {
            Some(constant) => Value::from(constant as i64),
            None => self.operand(first),
        };
        chain
            .into_iter()
            .rev()
            .fold(start, |left, link| self.link(link, left))
    }

    /// A condition's value and, if it compares integers, how far the left one exceeds the right.
    pub(super) fn comparison(&mut self, id: ExprId) -> (Value, Option<(BinaryOp, Sum)>) {
        match self.tree().exprs[id].kind {
            ExprKind::Binary(op, left, right)
                if op.is_comparison() && self.check.is_integer(self.check.type_of(left)) =>
            {
                let (ty, left, right) = (
                    self.check.type_of(left),
                    self.value(left),
                    self.value(right),
                );
                let excess = left.sum.plus(-1, &right.sum);
                (
                    self.arithmetic(op, &left, &right, ty),
                    excess.map(|excess| (op, excess)),
                )
            }
            _ => (self.value(id), None),
        }
    }

    pub(super) fn initializer(&mut self, initializer: &Initializer) -> Value {
        match initializer.parts[..] {
            [(_, only)] => self.value(only),
            ref parts => {
                let sources = self.all(parts.iter().map(|part| part.1));
                self.atoms.fresh(sources)
            }
        }
    }

    /// Evaluates each, and gives what they depend on.
    fn all(&mut self, operands: impl IntoIterator<Item = ExprId>) -> Sources {
        operands
            .into_iter()
            .fold(Sources::empty(), |sources, operand| {
                let value = self.value(operand);
                sources | self.atoms.sources(&value.sum)
            })
    }

    pub(super) fn derived(&mut self, from: &[&Value]) -> Value {
        let each = from.iter().map(|value| self.atoms.sources(&value.sum));
        let sources = each.fold(Sources::empty(), |all, one| all | one);
        self.atoms.fresh(sources)
    }

    fn link(&mut self, id: ExprId, left: Value) -> Value {
        let ty = self.check.type_of(id);
        match self.tree().exprs[id].kind {
            ExprKind::Comma(_, right) => self.value(right),
            ExprKind::Binary(op, operand, right) => {
                let value = self.value(right);
                self.check_divisor(op, right, &value);
                self.check_count(op, right, &value);
                self.arithmetic(op, &left, &value, self.check.type_of(operand))
            }
            ExprKind::Offset {
                index, subtract, ..
            } => {
                let index = self.value(index);
                self.moved(&left, &index, subtract, ty)
            }
            ExprKind::Logical(op, _, right) => {
                let (goes_on, mut fork, mut value) =
                    (op == LogicalOp::And, self.fork(), left.clone());
                self.way(&mut fork, &left, goes_on, |walk| value = walk.value(right));
                self.way(&mut fork, &left, !goes_on, |_| {});
                self.join(fork);
                match (left.sum.as_constant(), value.sum.as_constant()) {
                    (Some(_), Some(last)) => i64::from(last != 0).into(),
                    (None, Some(last)) if (last != 0) != goes_on => i64::from(last != 0).into(),
                    _ => self.derived(&[&left, &value]),
                }
            }
            ExprKind::Convert(operand) => self.converted(left, self.check.type_of(operand), ty),
            _ => self.derived(&[&left]),
        }
    }

    pub(super) fn moved(
        &mut self,
        pointer: &Value,
        index: &Value,
        subtract: bool,
        ty: TypeId,
    ) -> Value {
        let Type::Pointer { pointee, .. } = self.check.kind(ty) else {
            return self.derived(&[pointer, index]);
        };
        let stride = self.size(pointee);
        self.atoms
            .add(pointer, if subtract { -stride } else { stride }, &index.sum)
    }

    pub(super) fn size(&self, ty: TypeId) -> i64 {
        self.tree()
            .types
            .layout(ty)
            .map_or(1, |layout| layout.size.max(1) as i64)
    }

    /// Anything but a link of a chain.
    fn operand(&mut self, id: ExprId) -> Value {
        self.spend(1);
        let ty = self.check.type_of(id);
        match self.tree().exprs[id].kind.clone() {
            ExprKind::Load(place) => {
                let place = self.place(place);
                self.load(&place)
            }
            ExprKind::AddressOf(place) => {
                let place = self.place(place);
                place.root.inspect(|&var| self.touch(var, Sources::UNKNOWN));
                self.decayed(place)
            }
            ExprKind::Assign { target, value } => {
                let (place, stored) = (self.place(target), self.value(value));
                self.check_assignment(id, &place, value);
                self.store(&place, stored)
            }
            ExprKind::Update {
                op,
                target,
                value,
                yields_old,
            } => {
                let (place, amount) = (self.place(target), self.value(value));
                let (old, within) = (self.load(&place), self.check.type_of(value));
                self.check_divisor(op, value, &amount);
                self.check_count(op, value, &amount);
                self.check_update(id, &place, amount.sum.as_constant() == Some(1));
                let new = if self.check.is_pointer(ty) {
                    self.moved(&old, &amount, op == BinaryOp::Sub, ty)
                } else {
                    let widened = self.converted(old.clone(), ty, within);
                    let result = self.arithmetic(op, &widened, &amount, within);
                    self.converted(result, within, ty)
                };
                let new = self.store(&place, new);
                if yields_old { old } else { new }
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => self.choice(condition, [then, otherwise]),
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand);
                let ty = self.check.type_of(operand);
                match op {
                    UnaryOp::Negate => self.arithmetic(BinaryOp::Sub, &0.into(), &value, ty),
                    UnaryOp::Not => self.arithmetic(BinaryOp::Eq, &value, &0.into(), ty),
                    UnaryOp::Complement => self.derived(&[&value]),
                }
            }
            ExprKind::Builtin(name, args) => self.builtin(name, &args),
            ExprKind::Call(_, args) => {
                let sources = self.all(args);
                self.function.shared.meet();
                self.unknown(sources)
            }
            other => {
                let mut operands = smallvec::SmallVec::<[ExprId; 4]>::new();
                other.each_operand(|operand| operands.push(operand));
                let sources = self.all(operands);
                self.atoms.fresh(sources)
            }
        }
    }

    fn choice(&mut self, condition: ExprId, arms: [ExprId; 2]) -> Value {
        let (test, mut values) = (self.value(condition), [Value::default(), Value::default()]);
        let mut fork = self.fork();
        for (index, arm) in arms.into_iter().enumerate() {
            self.way(&mut fork, &test, index == 0, |walk| {
                values[index] = walk.value(arm)
            });
        }
        self.join(fork);
        match test.sum.as_constant() {
            Some(truth) => std::mem::take(&mut values[usize::from(truth == 0)]),
            None => self.derived(&[&test, &values[0], &values[1]]),
        }
    }

    fn builtin(&mut self, name: &'static str, args: &[ExprId]) -> Value {
        let is_query = name.starts_with("get_") && !name.starts_with("get_image");
        if let (true, &[dimension]) = (is_query, args) {
            return self.query(name, dimension);
        }
        let sources = self.all(args.iter().copied());
        if matches!(name, "barrier" | "wait_group_events") {
            self.function.shared.meet();
        }
        self.function.shared.may_hold_lock |= name.ends_with("xchg");
        if args
            .iter()
            .any(|&arg| self.check.is_pointer(self.check.type_of(arg)))
        {
            return self.unknown(sources);
        }
        self.atoms.fresh(sources)
    }

    fn query(&mut self, name: &'static str, argument: ExprId) -> Value {
        let Some(dimension) = self.value(argument).sum.as_constant() else {
            return self.unknown(Sources::ID);
        };
        let Ok(dimension @ 0..3) = u32::try_from(dimension) else {
            let result = if name.ends_with("_size") || name == "get_num_groups" {
                1
            } else {
                0
            };
            let message = format!(
                "there is no dimension {}, so `{name}` gives {result}",
                dimension as i32
            );
            self.warn(Code::InvalidDimension, argument, message)
                .map(|report| report.help("the dimensions are 0, 1 and 2"));
            return self.unknown(Sources::empty());
        };
        match (name, self.function.group_size) {
            ("get_local_id", _) => Atom::id(false, dimension).into(),
            ("get_global_id", _) => Atom::id(true, dimension).into(),
            ("get_local_size", Some(sizes)) => i64::from(sizes[dimension as usize]).into(),
            _ => self
                .atoms
                .named(Origin::Query(name, dimension.into()), Sources::empty()),
        }
    }
}
