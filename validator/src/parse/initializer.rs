//! Initialisers and compound literals. The braces are followed with a loop, not by recursion.

use super::{Parsed, Parser};
use crate::Code;
use crate::check::{Filler, Qualified};
use crate::hir::{ExprId, Span, TypeId};
use crate::token::TokenKind;

impl Parser<'_> {
    pub(super) fn initializer(&mut self, ty: TypeId) -> Parsed<Filler> {
        let mut filler = Filler::new(ty, self.token.span);
        let outside = self.depth;
        loop {
            if self.depth > outside {
                self.designation(&mut filler)?;
            }
            if self.at(TokenKind::LBrace) {
                self.enter()?;
                let brace = self.advance();
                self.check.open_braces(&mut filler, brace);
                if !self.at(TokenKind::RBrace) {
                    continue;
                }
            } else {
                let value = self.assignment()?;
                self.check.fill_next(&mut filler, value);
            }
            while self.depth > outside
                && (!self.eat(TokenKind::Comma) || self.at(TokenKind::RBrace))
            {
                if !self.at(TokenKind::RBrace) {
                    return Err(self.expected("`,` or `}`"));
                }
                let brace = self.advance();
                self.check.close_braces(&mut filler, brace);
                self.leave();
            }
            if self.depth == outside {
                return Ok(filler);
            }
        }
    }

    /// Any designators, with their `=`.
    fn designation(&mut self, filler: &mut Filler) -> Parsed<()> {
        let mut is_first = true;
        loop {
            if self.eat(TokenKind::Dot) {
                let name = self.name("the name of a member")?;
                self.check.designate_member(filler, name, is_first);
            } else if self.eat(TokenKind::LBracket) {
                let index = self.assignment()?;
                self.refuse_range()?;
                self.expect(TokenKind::RBracket)?;
                self.check.designate_element(filler, index, is_first);
            } else if is_first {
                return Ok(());
            } else {
                return self.expect(TokenKind::Eq).map(drop);
            }
            is_first = false;
        }
    }

    pub(super) fn refuse_range(&mut self) -> Parsed<()> {
        if self.at(TokenKind::Ellipsis) {
            let message = "ranges of values are an extension of GNU C";
            return Err(self.refuse(
                Code::Unsupported,
                self.token.span,
                message,
                "list each value",
            ));
        }
        Ok(())
    }

    pub(super) fn compound_literal(&mut self, ty: Qualified, start: Span) -> Parsed<ExprId> {
        let filled = self.check.literal_type(ty.ty, self.since(start));
        let filler = self.initializer(filled)?;
        Ok(self.check.compound_literal(ty, filler, self.since(start)))
    }
}
