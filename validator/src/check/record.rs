//! Structs and unions: their tags, members and layout.

use super::{Attributes, Checker, Meaning, Name, Qualified, ty};
use crate::Code;
use crate::builtins;
use crate::hir::{Field, Layout, Record, RecordId, Span, Type, TypeId};
use crate::token::Symbol;

#[derive(Debug, Default)]
pub(super) struct RecordFacts {
    /// The name of the first typedef of a record without a tag.
    pub alias: Option<Symbol>,
    /// Its members, with those of its anonymous members.
    names: Vec<Name>,
    /// Its `{`, once that has been read.
    definition: Option<Span>,
    pub has_const_member: bool,
    pub has_pointer: bool,
    /// It is none of the author's; see [`super::alignment`].
    pub is_wrapper: bool,
    /// A member was dropped for an error, so a missing one is not reported.
    pub is_damaged: bool,
}

/// A member as it was declared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    /// `None` for an anonymous struct or union.
    pub name: Option<Name>,
    pub ty: Qualified,
    pub attributes: Attributes,
    pub span: Span,
}

const fn keyword(is_union: bool) -> &'static str {
    if is_union { "union" } else { "struct" }
}

impl Checker<'_> {
    pub(super) fn spell_record(&self, id: RecordId) -> String {
        let record = &self.tree.types.records[id];
        match (&record.name, self.records[id.index()].alias) {
            (Some(tag), _) => format!("{} {tag}", keyword(record.is_union)),
            (None, Some(alias)) => self.names.text(alias).into(),
            (None, None) => format!("{} {{...}}", keyword(record.is_union)),
        }
    }

    pub fn record_type(&mut self, record: RecordId) -> TypeId {
        self.tree.types.intern(Type::Record(record))
    }

    pub(super) fn new_record(&mut self, tag: Option<Name>, is_union: bool) -> RecordId {
        self.records.push(RecordFacts::default());
        let record = self.tree.types.records.push(Record {
            name: tag.map(|tag| self.names.text(tag.symbol).into()),
            is_union,
            fields: Vec::new(),
            layout: None,
        });
        if let Some(tag) = tag {
            self.scopes.bind(tag, Meaning::RecordTag(record));
        }
        record
    }

    /// The record that a tag names, which is declared if it is new. With `is_declaration`, one in
    /// an enclosing block is hidden, not found.
    pub fn tagged_record(&mut self, tag: Name, is_union: bool, is_declaration: bool) -> RecordId {
        let found = match is_declaration {
            true => self.scopes.here(tag.symbol, true),
            false => self.scopes.lookup_tag(tag.symbol).copied(),
        };
        match found.map(|binding| (binding.meaning, binding.span)) {
            None => self.new_record(Some(tag), is_union),
            Some((Meaning::RecordTag(record), _))
                if self.tree.types.records[record].is_union == is_union =>
            {
                record
            }
            Some((meaning, earlier)) => {
                self.wrong_tag(tag, keyword(is_union), earlier);
                match meaning {
                    Meaning::RecordTag(record) if !is_declaration => record,
                    _ => self.new_record(Some(tag), is_union),
                }
            }
        }
    }

    #[cold]
    pub(super) fn wrong_tag(&mut self, tag: Name, keyword: &str, earlier: Span) {
        let message = format!(
            "{} is not the tag of any `{keyword}`",
            self.quoted(tag.symbol)
        );
        self.report(Code::Redefinition, tag.span, message)
            .label(earlier, "declared with another keyword here");
    }

    /// The record whose members follow.
    pub fn begin_record(&mut self, tag: Option<Name>, is_union: bool, span: Span) -> RecordId {
        let mut record = match tag {
            Some(tag) => self.tagged_record(tag, is_union, true),
            None => self.new_record(None, is_union),
        };
        if let (Some(tag), Some(earlier)) = (tag, self.records[record.index()].definition) {
            if self.is_from_earlier_part(record) {
                record = self.repeat_record(record, tag, earlier);
            } else {
                self.redefinition(tag, earlier);
                record = self.new_record(Some(tag), is_union);
            }
        }
        self.records[record.index()].definition = Some(tag.map_or(span, |tag| tag.span));
        record
    }

    /// Checks a member's type. That of one that has been reported becomes the error type.
    pub fn check_member(&mut self, member: &mut Member) {
        let (ty, span) = (member.ty.ty, member.span);
        if member.ty.space.is_some() {
            self.report(
                Code::InvalidAddressSpace,
                span,
                "a member cannot have an address space",
            )
            .help("it is wherever the whole struct is; qualify that");
        }
        if let Type::Array { length: None, .. } = self.kind(ty) {
            self.report(
                Code::VariableLengthArray,
                span,
                "an array member needs a length",
            )
            .note("OpenCL C has no flexible array members")
            .help("give it a length, or pass the elements in a buffer of their own");
            member.ty.ty = ty::ERROR;
        } else if self.refuse_opaque(ty, span, "be a member")
            || self.layout(ty, span, "a member").is_none()
        {
            member.ty.ty = ty::ERROR;
        }
    }

    /// Lays a record out. `is_damaged` says that a syntax error may have lost members.
    pub fn finish_record(
        &mut self,
        record: RecordId,
        members: &[Member],
        attributes: Attributes,
        is_damaged: bool,
        span: Span,
    ) -> TypeId {
        let is_union = self.tree.types.records[record].is_union;
        if members.is_empty() && !is_damaged {
            let message = format!("a {} needs at least one member", keyword(is_union));
            self.report(Code::InvalidType, span, message)
                .help("add a member, such as `char unused;`");
        }
        let mut whole = Layout {
            size: 0,
            align: attributes.align.map_or(1, u64::from),
        };
        let mut fields = Vec::with_capacity(members.len());
        let (mut depth, mut has_const_member) = (0, false);
        for (index, member) in members.iter().enumerate() {
            let Qualified { ty, qualifiers, .. } = member.ty;
            let own = self
                .tree
                .types
                .layout(ty)
                .unwrap_or(Layout { size: 1, align: 1 });
            let natural = match attributes.is_packed || member.attributes.is_packed {
                true => 1,
                false => member.ty.align.map_or(own.align, u64::from),
            };
            let align = natural.max(member.attributes.align.map_or(1, u64::from));
            let align = attributes.pack.map_or(align, |most| align.min(most.into()));
            let offset = if is_union {
                0
            } else {
                whole.size.next_multiple_of(align)
            };
            whole.size = whole.size.max(offset + own.size);
            whole.align = whole.align.max(align);
            fields.push(Field {
                name: member.name.map(|name| self.names.text(name.symbol).into()),
                ty,
                qualifiers,
                offset,
                align,
            });
            depth = depth.max(self.depth(ty));
            has_const_member |= qualifiers.is_const
                || matches!(self.kind(self.innermost(ty)), Type::Record(inner)
                    if self.records[inner.index()].has_const_member);
            self.records[record.index()].has_pointer |= match self.kind(self.innermost(ty)) {
                Type::Record(inner) => self.records[inner.index()].has_pointer,
                other => matches!(other, Type::Pointer { .. }),
            };
            self.name_member(record, index as u32, member);
        }
        whole.size = whole.size.max(1).next_multiple_of(whole.align);
        if !self.check_size(whole.size.into(), span) {
            // What contains or holds this type need not be reported as well.
            whole = Layout { size: 1, align: 1 };
        }
        let facts = &mut self.records[record.index()];
        facts.has_const_member = has_const_member;
        facts.is_damaged = is_damaged || whole.size == 1 && self.sink.has_errors();
        let finished = &mut self.tree.types.records[record];
        (finished.fields, finished.layout) = (fields, Some(whole));
        let record = self.as_in_earlier_part(record);
        let ty = self.record_type(record);
        self.with_depth(ty, depth + 1, span)
    }

    fn name_member(&mut self, record: RecordId, field: u32, member: &Member) {
        match (member.name, self.kind(member.ty.ty)) {
            (Some(name), _) => self.add_member_name(record, field, name),
            (None, Type::Record(inner)) if !self.records[record.index()].is_wrapper => {
                let names = self.records[inner.index()].names.clone();
                self.charge(names.len(), member.span);
                if self.has_given_up() {
                    return;
                }
                for name in names {
                    self.add_member_name(record, field, name);
                }
            }
            (None, _) => {}
        }
    }

    fn add_member_name(&mut self, record: RecordId, field: u32, name: Name) {
        if self.members.insert((record, name.symbol), field).is_some() && !self.has_given_up() {
            let names = &self.records[record.index()].names;
            let earlier = names.iter().find(|earlier| earlier.symbol == name.symbol);
            self.redefinition(name, earlier.map_or(name.span, |earlier| earlier.span));
        }
        self.records[record.index()].names.push(name);
    }

    /// The field that is, or as an anonymous member contains, `name`. `None` has been reported.
    #[inline]
    pub(super) fn find_member(&mut self, record: RecordId, name: Name) -> Option<u32> {
        let field = self.members.get(&(record, name.symbol)).copied();
        if field.is_none() && !self.records[record.index()].is_damaged && !self.has_given_up() {
            self.unknown_member(record, name);
        }
        field
    }

    #[cold]
    fn unknown_member(&mut self, record: RecordId, name: Name) {
        let names = &self.records[record.index()].names;
        let texts = names.iter().map(|name| self.names.text(name.symbol));
        let help = match builtins::closest(self.names.text(name.symbol), texts.clone().take(2000)) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => {
                let more = if names.len() > 8 { ", ..." } else { "" };
                let listed: Vec<_> = texts.take(8).collect();
                format!("its members are `{}`{more}", listed.join("`, `"))
            }
        };
        let (record, member) = (self.spell_record(record), self.quoted(name.symbol));
        let message = format!("`{record}` has no member {member}");
        self.report(Code::UnknownMember, name.span, message)
            .help(help);
    }
}
