//! The rule for an access that is outside its array whenever its code runs.

use super::Walk;
use super::place::Place;
use super::value::{Atom, Sources, Sum, Value};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, ExprKind, Span, Type, VarId};

/// What a pointer is meant to stay in.
pub(super) struct Array {
    start: Sum,
    /// In bytes. A kernel's argument has none.
    size: Option<i64>,
    element: i64,
    name: Span,
}

/// An offset that an access does have, and what gives it that.
#[derive(Default)]
struct Witness {
    offset: i64,
    /// The condition of a loop in whose last round it is.
    last_round: Option<ExprId>,
    first_round: bool,
    local_id: Option<i64>,
}

impl Walk<'_, '_> {
    /// A kernel's pointer parameter.
    pub(super) fn argument(&mut self, var: VarId) -> Value {
        let (start, var) = (self.atoms.fresh(Sources::empty()), &self.tree().vars[var]);
        let element = match self.check.kind(var.ty) {
            Type::Pointer { pointee, .. } => self.size(pointee),
            _ => 1,
        };
        self.within(start.sum, None, element, var.span)
    }

    /// The pointer to a place.
    pub(super) fn decayed(&mut self, place: Place) -> Value {
        let expr = &self.tree().exprs[place.expr];
        let (size, span) = (self.size(expr.ty), expr.span);
        let element = match (&expr.kind, self.check.kind(expr.ty)) {
            // One element at the end of a struct stands for any number.
            (
                ExprKind::Member { .. },
                Type::Array {
                    length: Some(1), ..
                },
            )
            | (_, Type::Array { length: None, .. }) => return place.address,
            (ExprKind::Var(_) | ExprKind::Member { .. }, Type::Array { .. }) => {
                self.size(self.check.innermost(expr.ty))
            }
            (ExprKind::Var(_), _) => size,
            // Programs run from one row of an array into the next, and from one member to the next.
            _ => return place.address,
        };
        self.within(place.address.sum, Some(size), element, span)
    }

    fn within(&mut self, start: Sum, size: Option<i64>, element: i64, name: Span) -> Value {
        self.arrays.push(Array {
            start: start.clone(),
            size,
            element,
            name,
        });
        Value {
            sum: start,
            array: Some(self.arrays.len() - 1),
        }
    }

    pub(super) fn check_bounds(&mut self, place: &Place) {
        let Some(array) = place.address.array.map(|index| &self.arrays[index]) else {
            return;
        };
        let Some(offset) = place.address.sum.plus(-1, &array.start) else {
            return;
        };
        let width = self.size(self.check.type_of(place.expr));
        let below = self
            .extreme(&offset, false)
            .filter(|witness| witness.offset < 0);
        let is_above =
            |witness: &Witness| array.size.is_some_and(|size| witness.offset > size - width);
        let Some(witness) = below.or_else(|| self.extreme(&offset, true).filter(is_above)) else {
            return;
        };
        let last_byte = if witness.offset < 0 {
            witness.offset
        } else {
            witness.offset.saturating_add(width - 1)
        };
        let (index, name) = (last_byte.div_euclid(array.element), self.quoted(array.name));
        let length = array
            .size
            .map(|size| format!(", which has {}", size / array.element));
        let when = match witness {
            Witness {
                last_round: Some(_),
                ..
            } => "in the loop's last round, ".to_owned(),
            Witness {
                first_round: true, ..
            } => "in the loop's first round, ".to_owned(),
            Witness {
                local_id: Some(id), ..
            } => format!("for local id {id}, "),
            _ => String::new(),
        };
        let message = format!(
            "{when}this reaches element {index} of {name}{}",
            length.unwrap_or_default()
        );
        let help = match witness
            .last_round
            .map(|condition| &self.tree().exprs[condition].kind)
        {
            Some(ExprKind::Binary(BinaryOp::Le, ..))
                if array.size == index.checked_mul(array.element) =>
            {
                "write `<` for `<=` in the loop's condition"
            }
            _ if index < 0 => "elements count from 0; test the index first, or start further on",
            _ => "make the array larger, or keep the index below its length",
        };
        let condition = witness
            .last_round
            .map(|condition| self.check.span(condition));
        if let Some(report) = self.warn(Code::OutOfBounds, place.expr, message) {
            let report = report
                .note("once rewritten, such a read gives zero and such a write is dropped")
                .help(help);
            condition.map(|condition| report.label(condition, "the loop goes on while this holds"));
        }
    }

    /// The greatest or least value that an offset is sure to have in some round and work-item.
    fn extreme(&self, offset: &Sum, is_greatest: bool) -> Option<Witness> {
        let mut witness = Witness {
            offset: offset.constant,
            ..Witness::default()
        };
        for &(atom, coefficient) in &offset.terms {
            let (last, condition) = self.last_value(atom)?;
            let value = last
                .filter(|_| (coefficient > 0) == is_greatest)
                .unwrap_or(0);
            witness.offset = witness
                .offset
                .checked_add(coefficient.checked_mul(value)?)?;
            match atom.local_id() {
                Some(_) => witness.local_id = Some(value),
                None if value > 0 => witness.last_round = condition,
                None => witness.first_round = true,
            }
        }
        Some(witness)
    }

    /// For an atom that is sure to be zero here at some time: its greatest value, if that is sure too,
    /// and the condition of its loop.
    fn last_value(&self, atom: Atom) -> Option<(Option<i64>, Option<ExprId>)> {
        let (function, control) = (&self.function, self.function.control());
        if let Some(dimension) = atom.local_id() {
            let last = function
                .group_size
                .map(|sizes| i64::from(sizes[dimension]) - 1);
            return (!control.intersects(Sources::VARYING)).then_some((last, None));
        }
        let depth = function
            .loops
            .iter()
            .position(|rounds| rounds.count == atom)?;
        let rounds = function.loops[depth];
        (!control.intersects(Sources::round(depth))).then_some((rounds.last, rounds.condition))
    }
}
