//! Initialisers: braces, elided braces and designators (C99 6.7.8).
//!
//! The parser reports each brace, designator and value in turn, and a [`Filler`] keeps the path from
//! the whole object to the next subobject. The parts that result never overlap: one that a later
//! designator overrides is dropped.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::constant::wrap;
use super::convert::Purpose;
use super::{Checker, Name, ty};
use crate::Code;
use crate::hir::{
    ExprId, ExprKind, Initializer, RecordId, Scalar, Span, Storage, Type, TypeId, VarId,
};

/// An object that is being initialised.
#[derive(Debug)]
pub(crate) struct Filler {
    ty: TypeId,
    span: Span,
    /// The aggregates around the next subobject, outermost first.
    path: SmallVec<[Level; 1]>,
    parts: Vec<(u64, ExprId)>,
    /// The end of the furthest part. What starts there or later overrides nothing.
    filled: u64,
    /// Bytes that were initialised anew, each with the number of parts that there were then.
    overrides: Vec<(usize, Range<u64>)>,
    /// The member last initialised in each union, by its offset and type.
    chosen: BTreeMap<(u64, RecordId), u64>,
    /// The elements so far, if the object is an array.
    length: u64,
}

#[derive(Debug)]
struct Level {
    at: Slot,
    /// The position of the next element or field.
    next: u64,
    /// The `{`, unless braces are elided.
    brace: Option<Span>,
    /// The values so far within a vector's braces.
    lanes: Vec<ExprId>,
}

/// A subobject.
#[derive(Clone, Copy, Debug)]
struct Slot {
    ty: TypeId,
    offset: u64,
}

/// Takes whatever is put in it, after an error or past the end.
const NOWHERE: Slot = Slot {
    ty: ty::ERROR,
    offset: 0,
};
const EXHAUSTED: u64 = u64::MAX;

impl Filler {
    pub fn new(ty: TypeId, span: Span) -> Self {
        Self {
            ty,
            span,
            path: SmallVec::new(),
            parts: Vec::new(),
            filled: 0,
            overrides: Vec::new(),
            chosen: BTreeMap::new(),
            length: 0,
        }
    }

    fn enter(&mut self, at: Slot, brace: Option<Span>) {
        self.path.push(Level {
            at,
            next: 0,
            brace,
            lanes: Vec::new(),
        });
    }

    /// Returns to the innermost braces.
    fn leave_elided(&mut self) {
        while self.path.last().is_some_and(|level| level.brace.is_none()) {
            self.path.pop();
        }
    }

    /// Makes the innermost level take the rest of its values in silence.
    fn abandon_level(&mut self) {
        if let Some(level) = self.path.last_mut() {
            level.at = NOWHERE;
        }
    }
}

impl Checker<'_> {
    /// A `{`.
    pub fn open_braces(&mut self, filler: &mut Filler, span: Span) {
        let slot = self.next_slot(filler, span);
        self.reset(filler, slot);
        filler.enter(slot, Some(span));
    }

    /// A `}`.
    pub fn close_braces(&mut self, filler: &mut Filler, span: Span) {
        filler.leave_elided();
        if let Some(level) = filler.path.pop()
            && !level.lanes.is_empty()
        {
            let span = level.brace.unwrap_or(span).to(span);
            let vector = self.vector_from_lanes(level.at.ty, level.lanes, span);
            self.fill(filler, level.at, vector);
        }
    }

    /// A value.
    pub fn fill_next(&mut self, filler: &mut Filler, expr: ExprId) {
        let (given, span) = (self.type_of(expr), self.span(expr));
        if let Some(level) = filler.path.last_mut() {
            if let Type::Vector(..) = self.kind(level.at.ty) {
                let value = self.value(expr);
                return level.lanes.push(value);
            }
            // The braces in `char s[] = {"text"}` are around the string, not around elements.
            if let (0, Some(string)) = (level.next, self.string_for(level.at.ty, expr))
                && level.brace.is_some()
            {
                level.next = EXHAUSTED;
                let slot = level.at;
                let is_whole = filler.path.len() == 1;
                return self.fill_string(filler, slot, string, is_whole);
            }
        }
        loop {
            let slot = self.next_slot(filler, span);
            let is_whole = filler.path.is_empty();
            if let Some(string) = self.string_for(slot.ty, expr) {
                return self.fill_string(filler, slot, string, is_whole);
            }
            match self.kind(slot.ty) {
                Type::Array { .. } if is_whole => {
                    if given != ty::ERROR {
                        self.report(
                            Code::InvalidInitializer,
                            span,
                            "an array's initialiser needs braces",
                        )
                        .help("write `{a, b, ...}`; an array cannot be copied from another");
                    }
                    filler.ty = ty::ERROR;
                    return;
                }
                Type::Array { .. } | Type::Record(_)
                    if !is_whole && given != slot.ty && given != ty::ERROR =>
                {
                    self.charge(1, span);
                    filler.enter(slot, None);
                }
                Type::Error => return,
                _ => {
                    let value = self.coerce(expr, slot.ty, Purpose::Initializer);
                    return self.fill(filler, slot, value);
                }
            }
        }
    }

    /// Moves to the aggregate that a designator applies to: the innermost braces for the first of
    /// a designation, and for a later one what the one before it named.
    fn designated(&mut self, filler: &mut Filler, is_first: bool, span: Span) -> Type {
        if is_first {
            filler.leave_elided();
        } else {
            let slot = self.next_slot(filler, span);
            filler.enter(slot, None);
        }
        self.kind(filler.path.last().map_or(ty::ERROR, |level| level.at.ty))
    }

    /// `.name`.
    pub fn designate_member(&mut self, filler: &mut Filler, name: Name, mut is_first: bool) {
        loop {
            let record = match self.designated(filler, is_first, name.span) {
                Type::Record(record) => record,
                other => {
                    return self.misplaced_designator(
                        filler,
                        other,
                        "a struct or union",
                        name.span,
                    );
                }
            };
            let (Some(field), Some(level)) =
                (self.find_member(record, name), filler.path.last_mut())
            else {
                return filler.abandon_level();
            };
            level.next = field.into();
            if self.tree.types.records[record].fields[field as usize]
                .name
                .is_some()
            {
                return;
            }
            self.charge(2, name.span);
            is_first = false;
        }
    }

    /// `[index]`.
    pub fn designate_element(&mut self, filler: &mut Filler, index: ExprId, is_first: bool) {
        let span = self.span(index);
        let length = match self.designated(filler, is_first, span) {
            Type::Array { length, .. } => length,
            other => return self.misplaced_designator(filler, other, "an array", span),
        };
        match (
            self.constant_integer(index, "a designator"),
            filler.path.last_mut(),
        ) {
            (Some(at), Some(level)) if (0..length.unwrap_or(EXHAUSTED).into()).contains(&at) => {
                level.next = at as u64;
            }
            (Some(at), Some(level)) => {
                let message = format!("designator {at} is outside {}", self.spelt(level.at.ty));
                self.report(Code::InvalidInitializer, span, message);
                filler.abandon_level();
            }
            _ => filler.abandon_level(),
        }
    }

    #[cold]
    fn misplaced_designator(&mut self, filler: &mut Filler, found: Type, wanted: &str, span: Span) {
        if found != Type::Error {
            let found = self.tree.types.intern(found);
            let message = format!("this designator needs {wanted}, not {}", self.spelt(found));
            self.report(Code::InvalidInitializer, span, message);
        }
        filler.abandon_level();
    }

    /// Takes the next subobject, leaving elided braces that are full.
    fn next_slot(&mut self, filler: &mut Filler, span: Span) -> Slot {
        loop {
            let is_outermost = filler.path.len() == 1;
            let Some(level) = filler.path.last_mut() else {
                return Slot {
                    ty: filler.ty,
                    offset: 0,
                };
            };
            let (at, index) = (level.at, level.next);
            level.next = index.saturating_add(1);
            match self.kind(at.ty) {
                Type::Array { element, length } if index < length.unwrap_or(EXHAUSTED) => {
                    if is_outermost {
                        filler.length = filler.length.max(index + 1);
                    }
                    let size = if index == 0 { 0 } else { self.size_of(element) };
                    // An array that grows past the limit is reported once its length is known.
                    return match size.checked_mul(index) {
                        Some(offset) if offset <= self.limits.type_bytes => Slot {
                            ty: element,
                            offset: at.offset + offset,
                        },
                        _ => NOWHERE,
                    };
                }
                Type::Record(id) if self.records[id.index()].is_damaged => return NOWHERE,
                Type::Record(id) => {
                    let record = &self.tree.types.records[id];
                    if let Some(field) = usize::try_from(index)
                        .ok()
                        .and_then(|i| record.fields.get(i))
                    {
                        let slot = Slot {
                            ty: field.ty,
                            offset: at.offset + field.offset,
                        };
                        if record.is_union {
                            level.next = EXHAUSTED;
                            if filler.chosen.insert((at.offset, id), index) != Some(index) {
                                self.reset(filler, at);
                            }
                        }
                        return slot;
                    }
                }
                Type::Scalar(_) | Type::Pointer { .. } if index == 0 => return at,
                Type::Vector(..) => {
                    self.report(
                        Code::VectorLiteral,
                        span,
                        "the lanes of a vector take no braces of their own",
                    );
                    level.at = NOWHERE;
                    return NOWHERE;
                }
                Type::Error => return NOWHERE,
                _ => {}
            }
            if level.brace.is_some() {
                // Drivers drop the rest of the list, designators and all.
                level.at = NOWHERE;
                self.excess(at.ty, span);
                return NOWHERE;
            }
            filler.path.pop();
        }
    }

    #[cold]
    fn excess(&mut self, ty: TypeId, span: Span) {
        let message = format!(
            "this does not fit in {}, and is dropped with what follows",
            self.spelt(ty)
        );
        self.report(Code::ExcessInitializer, span, message)
            .help("remove it, or make the object larger");
    }

    fn size_of(&self, ty: TypeId) -> u64 {
        self.tree.types.layout(ty).map_or(0, |layout| layout.size)
    }

    /// Forgets what a subobject was given before.
    fn reset(&self, filler: &mut Filler, slot: Slot) {
        if slot.offset < filler.filled && slot.ty != ty::ERROR {
            let bytes = slot.offset..slot.offset + self.size_of(slot.ty);
            filler.overrides.push((filler.parts.len(), bytes));
        }
    }

    fn fill(&self, filler: &mut Filler, slot: Slot, value: ExprId) {
        self.reset(filler, slot);
        filler.filled = filler.filled.max(slot.offset + self.size_of(slot.ty));
        filler.parts.push((slot.offset, value));
    }

    /// The string that `expr` is, if it is one and can initialise an object of this type.
    fn string_for(&self, ty: TypeId, expr: ExprId) -> Option<VarId> {
        match (self.kind(ty), &self.tree.exprs[expr].kind) {
            (Type::Array { element, .. }, &ExprKind::Var(var))
                if self.variables[var.index()].is_string
                    && matches!(
                        self.kind(element),
                        Type::Scalar(Scalar::Char | Scalar::UChar)
                    ) =>
            {
                Some(var)
            }
            _ => None,
        }
    }

    fn fill_string(&mut self, filler: &mut Filler, slot: Slot, string: VarId, is_whole: bool) {
        let var = &self.tree.vars[string];
        let (Type::Array { element, length }, Storage::Constant(image)) =
            (self.kind(slot.ty), &var.storage)
        else {
            return;
        };
        let (bytes, span) = (SmallVec::<[u8; 32]>::from_slice(&image.bytes), var.span);
        let length = length.unwrap_or(bytes.len() as u64);
        if is_whole {
            filler.length = length;
        }
        // C lets the final zero be left out.
        if bytes.len() as u64 > length + 1 {
            self.excess(slot.ty, span);
        }
        self.charge(bytes.len(), span);
        if self.has_given_up() {
            return;
        }
        self.reset(filler, slot);
        let scalar = if element == ty::CHAR {
            Scalar::Char
        } else {
            Scalar::UChar
        };
        for (offset, byte) in (slot.offset..slot.offset + length).zip(bytes) {
            if byte != 0 {
                let value = self.int(wrap(byte.into(), scalar), scalar, span);
                self.fill(
                    filler,
                    Slot {
                        ty: element,
                        offset,
                    },
                    value,
                );
            }
        }
    }

    /// The object's type, in which an array now has its length, and its parts.
    pub(super) fn finish_filling(&mut self, mut filler: Filler) -> (TypeId, Initializer) {
        let ty = match self.kind(filler.ty) {
            Type::Array { length: None, .. } if filler.length == 0 => {
                if !self.sink.has_errors() {
                    self.report(
                        Code::InvalidInitializer,
                        filler.span,
                        "an array needs at least one element",
                    );
                }
                ty::ERROR
            }
            Type::Array {
                element,
                length: None,
            } => self.array_of(element, Some(filler.length), filler.span),
            _ => filler.ty,
        };
        if !filler.overrides.is_empty() {
            self.drop_overridden(&mut filler);
        }
        (
            ty,
            Initializer {
                parts: filler.parts,
            },
        )
    }

    /// Goes back through the parts, keeping the set of bytes that something later overrides.
    fn drop_overridden(&self, filler: &mut Filler) {
        // Disjoint ranges, as the end of each by its start.
        let mut overridden = BTreeMap::<u64, u64>::new();
        let overlap = |set: &BTreeMap<u64, u64>, bytes: &Range<u64>| {
            let (&start, &end) = set.range(..bytes.end).next_back()?;
            (end > bytes.start).then_some(start..end)
        };
        let mut kept = Vec::new();
        for (index, &(offset, value)) in filler.parts.iter().enumerate().rev() {
            while let Some((_, mut bytes)) = filler.overrides.pop_if(|(after, _)| *after > index) {
                while let Some(other) = overlap(&overridden, &bytes) {
                    overridden.remove(&other.start);
                    bytes = bytes.start.min(other.start)..bytes.end.max(other.end);
                }
                overridden.insert(bytes.start, bytes.end);
            }
            let bytes = offset..offset + self.size_of(self.type_of(value));
            if overlap(&overridden, &bytes).is_none() {
                kept.push((offset, value));
            }
        }
        kept.reverse();
        filler.parts = kept;
    }
}
