//! `struct`, `union` and `enum` specifiers.

use super::declarator::Naming;
use super::specifiers::{Context, Specifiers};
use super::{Parsed, Parser};
use crate::Code;
use crate::check::{Attributes, Enumeration, Member, Spelling};
use crate::hir::TypeId;
use crate::token::{TokenKind, sym};

impl Parser<'_> {
    pub(super) fn record(&mut self, specifiers: &mut Specifiers) -> Parsed<TypeId> {
        let (is_union, start) = (self.token.is(sym::UNION), self.advance());
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let tag = self.optional_name();
        if !self.at(TokenKind::LBrace) {
            let tag = tag.ok_or_else(|| self.expected("a tag or `{`"))?;
            let record = self
                .check
                .tagged_record(tag, is_union, self.at(TokenKind::Semi));
            return Ok(self.check.record_type(record));
        }
        attributes.pack = self.pack;
        let head = self.since(start);
        let record = self.check.begin_record(tag, is_union, head);
        self.advance();
        let (mut members, mut is_damaged) = (Vec::new(), false);
        while !self.eat(TokenKind::RBrace) {
            let start = self.checkpoint();
            if self.members(&mut members).is_err() {
                is_damaged = true;
                self.recover(start)?;
            }
        }
        self.attributes(&mut attributes)?;
        specifiers.is_anonymous = tag.is_none();
        Ok(self
            .check
            .finish_record(record, &members, attributes, is_damaged, head))
    }

    /// One declaration within a struct or union.
    fn members(&mut self, members: &mut Vec<Member>) -> Parsed<()> {
        while self.eat_keyword(sym::UU_EXTENSION_UU) {}
        if self.eat(TokenKind::Semi) {
            return Ok(());
        }
        if self.token.is(sym::U_STATIC_ASSERT) {
            return self.static_assertion();
        }
        if !self.starts_type(self.token) && !self.at_unknown_type() {
            return Err(self.expected("the type of a member, or `}`"));
        }
        let specifiers = self.specifiers(Context::Type)?;
        if self.at(TokenKind::Semi) {
            self.nameless_member(&specifiers, members);
        } else {
            loop {
                self.member(&specifiers, members)?;
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
        }
        // Compilers let the last `;` be left out.
        if !self.at(TokenKind::RBrace) {
            self.semicolon()?;
        }
        Ok(())
    }

    fn nameless_member(&mut self, specifiers: &Specifiers, members: &mut Vec<Member>) {
        if !specifiers.is_anonymous {
            return self.declares_nothing(specifiers);
        }
        let mut member = Member {
            name: None,
            ty: specifiers.ty,
            attributes: specifiers.attributes,
            span: specifiers.span,
        };
        self.check.check_member(&mut member);
        members.push(member);
    }

    fn member(&mut self, specifiers: &Specifiers, members: &mut Vec<Member>) -> Parsed<()> {
        self.refuse_bit_field()?;
        let declarator = self.object_declarator(specifiers, Naming::Required)?;
        self.refuse_bit_field()?;
        let mut member = Member {
            name: declarator.name,
            ty: declarator.ty,
            attributes: declarator.attributes,
            span: declarator.name.map_or(specifiers.span, |name| name.span),
        };
        self.check.check_member(&mut member);
        members.push(member);
        Ok(())
    }

    fn refuse_bit_field(&mut self) -> Parsed<()> {
        if self.at(TokenKind::Colon) {
            let span = self.token.span.to(self.peek(1).span);
            let help = "use a whole integer, with shifts and masks";
            return Err(self.refuse(Code::BitField, span, "OpenCL C has no bit-fields", help));
        }
        Ok(())
    }

    pub(super) fn enumeration(&mut self, specifiers: &mut Specifiers) -> Parsed<TypeId> {
        self.advance();
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let tag = self.optional_name();
        specifiers.spelling = Spelling::Enum(tag.map(|tag| tag.symbol));
        if !self.eat(TokenKind::LBrace) {
            let tag = tag.ok_or_else(|| self.expected("a tag or `{`"))?;
            return Ok(self.check.tagged_enum(tag));
        }
        let mut enumeration = Enumeration::default();
        loop {
            let name = self.name("an enumerator")?;
            self.attributes(&mut Attributes::default())?;
            let value = if self.eat(TokenKind::Eq) {
                Some(self.assignment()?)
            } else {
                None
            };
            self.check.enumerator(&mut enumeration, name, value);
            if !self.eat(TokenKind::Comma) || self.at(TokenKind::RBrace) {
                break;
            }
        }
        if !self.eat(TokenKind::RBrace) {
            return Err(self.expected("`,` or `}`"));
        }
        self.attributes(&mut attributes)?;
        Ok(self
            .check
            .finish_enum(tag, &enumeration, attributes.is_packed))
    }
}
