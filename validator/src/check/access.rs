//! Reaching places: `*`, `&`, `[]`, `.` and `->`, and the rule for constant subscripts.

use super::constant::{Known, Number};
use super::node::Place;
use super::{Checker, Name, Qualified, ty};
use crate::Code;
use crate::hir::{ExprId, ExprKind, RecordId, Span, Type};

impl Checker<'_> {
    pub fn dereference(&mut self, operand: ExprId, span: Span) -> ExprId {
        let pointer = self.value(operand);
        let Type::Pointer {
            pointee,
            space,
            qualifiers,
        } = self.kind(self.type_of(pointer))
        else {
            return self.invalid_operand("*", self.type_of(pointer), span);
        };
        let (known, place) = (self.known(pointer).moved(0), Place::new(space, qualifiers));
        let base = self.add_node(ExprKind::Deref(pointer), pointee, span, known, Some(place));
        match self.unwrapped(pointee) {
            inner if inner == pointee => base,
            inner => self.add_node(
                ExprKind::Member { base, field: 0 },
                inner,
                span,
                known,
                Some(place),
            ),
        }
    }

    pub fn address_of(&mut self, mut operand: ExprId, span: Span) -> ExprId {
        if let ExprKind::Member { base, .. } = self.tree.exprs[operand].kind
            && self.unwrapped(self.type_of(base)) != self.type_of(base)
        {
            operand = base;
        }
        let ty = self.type_of(operand);
        if ty == ty::ERROR || self.refuse_opaque(ty, span, "have its address taken") {
            return self.poison(span);
        }
        let (message, help) = match (&self.tree.exprs[operand].kind, self.place(operand)) {
            (ExprKind::Swizzle { .. } | ExprKind::Lane { .. }, _) => (
                "the lanes of a vector have no address",
                "copy the lane to a variable, or cast the vector's address: `(float *)&v`",
            ),
            (_, None) => (
                "this is a value, and has no address",
                "store it in a variable first",
            ),
            (_, Some(place)) => {
                let pointer = self.pointer(ty, place.space, place.qualifiers);
                let pointer = self.with_depth(pointer, self.depth(ty) + 1, span);
                let known = self.known(operand);
                return self.add(ExprKind::AddressOf(operand), pointer, span, known);
            }
        };
        self.report(Code::NotAddressable, span, message).help(help);
        self.poison(span)
    }

    pub fn subscript(&mut self, mut base: ExprId, mut index: ExprId, span: Span) -> ExprId {
        let is_sequence = |expr| {
            matches!(
                self.kind(self.type_of(expr)),
                Type::Pointer { .. } | Type::Array { .. }
            )
        };
        if self.is_integer(self.type_of(base)) && is_sequence(index) {
            (base, index) = (index, base);
        }
        let index = self.value(index);
        if self.is_poison(base) || self.is_poison(index) {
            return self.poison(span);
        }
        if !self.is_integer(self.type_of(index)) {
            let found = self.spelt(self.type_of(index));
            let message = format!("a subscript must be an integer, not {found}");
            self.report(Code::TypeMismatch, self.span(index), message);
            return self.poison(span);
        }
        let is_past_end = match self.kind(self.type_of(base)) {
            Type::Vector(element, lanes) => {
                let known = match self.integer(index) {
                    Some(lane) if !(0..lanes.into()).contains(&lane) => {
                        self.out_of_bounds(base, index);
                        None
                    }
                    lane => lane.and_then(|lane| Some(self.lanes_of(base)?[lane as usize])),
                };
                let (kind, place) = (ExprKind::Lane { base, index }, self.place(base));
                let known = known.map_or(Known::No, Known::Number);
                return self.add_node(kind, ty::of(element), span, known, place);
            }
            Type::Array { length, .. } => {
                self.check_subscript(base, index, length)
                    || self.place(base).is_some_and(|place| place.is_past_end)
            }
            Type::Pointer { .. } => false,
            _ => {
                let message = format!("{} has no elements", self.spelt(self.type_of(base)));
                self.report(Code::InvalidOperands, self.span(base), message)
                    .help("only arrays, pointers and vectors take a subscript");
                return self.poison(span);
            }
        };
        let pointer = self.value(base);
        let pointer = self.offset(pointer, index, false, span);
        let element = self.dereference(pointer, span);
        if let Some(place) = &mut self.facts[element.index()].place {
            place.is_past_end = is_past_end;
        }
        element
    }

    /// Reports a constant subscript outside its array. One just past the end is not reported yet,
    /// since `&a[N]` is valid C: the result says whether this is such a one.
    fn check_subscript(&mut self, array: ExprId, index: ExprId, length: Option<u64>) -> bool {
        let (Some(at), Some(length)) = (self.integer(index), length.map(i128::from)) else {
            return false;
        };
        if (0..length).contains(&at) || at > 0 && length == 1 && self.is_open_ended(array) {
            return false;
        }
        if at != length {
            self.out_of_bounds(array, index);
        }
        at == length
    }

    /// Whether an array is the last member of a struct behind a pointer. With no flexible members in
    /// OpenCL C, `T data[1]` there is how a header is followed by its data.
    fn is_open_ended(&self, array: ExprId) -> bool {
        let ExprKind::Member { base, field } = self.tree.exprs[array].kind else {
            return false;
        };
        let Type::Record(record) = self.kind(self.type_of(base)) else {
            return false;
        };
        matches!(self.tree.exprs[base].kind, ExprKind::Deref(_))
            && field as usize + 1 == self.tree.types.records[record].fields.len()
    }

    /// Reports the subscript that put a place just past the end of an array.
    #[cold]
    pub(super) fn access_past_end(&mut self, mut place: ExprId) {
        use ExprKind::{AddressOf, Deref, Lane, Member, Offset, Swizzle};
        while !self.has_given_up() {
            place = match self.tree.exprs[place].kind {
                Member { base, .. } | Swizzle { base, .. } | Lane { base, .. } | Deref(base) => {
                    base
                }
                Offset { pointer, index, .. } => {
                    let AddressOf(array) = self.tree.exprs[pointer].kind else {
                        return;
                    };
                    if !self.place(array).is_some_and(|place| place.is_past_end) {
                        return self.out_of_bounds(array, index);
                    }
                    array
                }
                _ => return,
            };
        }
    }

    #[cold]
    pub(super) fn out_of_bounds(&mut self, sequence: ExprId, index: ExprId) {
        let ty = self.type_of(sequence);
        let length = match self.kind(ty) {
            Type::Array { length, .. } => length,
            Type::Vector(_, lanes) => Some(lanes.into()),
            _ => None,
        };
        let (true, Some(at), Some(length)) = (self.flow.is_live, self.integer(index), length)
        else {
            return;
        };
        if self.like_a_driver || self.flow.postpone([sequence, index]) {
            return;
        }
        let declared = match self.tree.exprs[sequence].kind {
            ExprKind::Var(var) => Some(self.tree.vars[var].span),
            _ => None,
        };
        let message = format!("subscript {at} is outside {}", self.spelt(ty));
        let report = self
            .report(Code::SubscriptOutOfBounds, self.span(index), message)
            .help(format!("the valid subscripts are 0 to {}", length - 1));
        if let Some(declared) = declared {
            report.label(declared, "declared here");
        }
    }

    /// `base.name` or, with `is_arrow`, `base->name`.
    pub fn member(&mut self, mut base: ExprId, name: Name, is_arrow: bool) -> ExprId {
        let span = self.span(base).to(name.span);
        let is_indirect = matches!(
            self.kind(self.type_of(base)),
            Type::Pointer { .. } | Type::Array { .. }
        );
        if is_arrow != is_indirect && !self.is_poison(base) {
            let found = self.spelt(self.type_of(base));
            let (message, help) = match is_arrow {
                true => (format!("{found} is not a pointer"), "write `.` for `->`"),
                false => (
                    format!("{found} has no members of its own"),
                    "write `->`, or a subscript before the `.`",
                ),
            };
            self.report(Code::UnknownMember, span, message).help(help);
            return self.poison(span);
        }
        if is_arrow {
            base = self.dereference(base, self.span(base));
        }
        let ty = self.type_of(base);
        match self.kind(ty) {
            Type::Vector(element, lanes) => self.swizzle(base, (element, lanes), name, span),
            Type::Record(record)
                if self
                    .layout(ty, span, "the operand of `.` or `->`")
                    .is_some() =>
            {
                self.field(base, record, name, span)
            }
            Type::Record(_) | Type::Error => self.poison(span),
            _ => {
                let message = format!("{} has no members", self.spelt(ty));
                self.report(Code::UnknownMember, name.span, message)
                    .help("only structs, unions and vectors have members");
                self.poison(span)
            }
        }
    }

    fn field(&mut self, mut base: ExprId, mut record: RecordId, name: Name, span: Span) -> ExprId {
        loop {
            let Some(index) = self.find_member(record, name) else {
                return self.poison(span);
            };
            let field = &self.tree.types.records[record].fields[index as usize];
            let (ty, is_anonymous) = (field.ty, field.name.is_none());
            let known = self.known(base).moved(field.offset as i64);
            let place = self.place(base).map(|place| Place {
                qualifiers: place.qualifiers.union(field.qualifiers),
                ..place
            });
            base = self.add_node(
                ExprKind::Member { base, field: index },
                ty,
                span,
                known,
                place,
            );
            match self.kind(ty) {
                Type::Record(inner) if is_anonymous => {
                    self.charge(2, span);
                    record = inner;
                }
                _ => return base,
            }
        }
    }

    /// The type of an operand of `sizeof` or `__typeof__`.
    pub fn declared_type(&self, expr: ExprId) -> Qualified {
        let mut ty = Qualified::from(self.type_of(expr));
        if let Some(place) = self.place(expr) {
            ty.qualifiers = place.qualifiers;
            ty.space = Some(place.space).filter(|&space| space != crate::hir::Space::Private);
        }
        if let ExprKind::Var(var) = self.tree.exprs[expr].kind {
            ty.is_device_sized = self.variables[var.index()].is_device_sized;
        }
        ty
    }

    /// The start of `__builtin_offsetof`: an object of this type at the null pointer.
    pub fn object_at_null(&mut self, ty: Qualified, span: Span) -> ExprId {
        match self.pointer_to(ty, span) {
            pointer if pointer == ty::ERROR => self.poison(span),
            pointer => {
                let null = self.null(pointer, span);
                self.dereference(null, span)
            }
        }
    }

    /// The end of `__builtin_offsetof`: the distance of a place from the null pointer.
    pub fn offset_from_null(&mut self, place: ExprId, span: Span) -> ExprId {
        match self.known(place) {
            Known::Absolute(offset) => {
                let known = Known::Number(Number::Int(offset as u64));
                self.add(ExprKind::Int(offset as u64), ty::ULONG, span, known)
            }
            _ if self.is_poison(place) => place,
            _ => {
                self.report(
                    Code::NotConstant,
                    span,
                    "this member has no constant offset",
                );
                self.poison(span)
            }
        }
    }
}
