//! Names, literals, parentheses, and the postfix operators.

use super::{Parsed, Parser, Stop};
use crate::Code;
use crate::check::{Name, Step};
use crate::hir::{ExprId, Scalar};
use crate::token::{TokenKind, sym};

/// The most parentheses that are looked through for the name in a call such as `(min)(a, b)`.
const CALLEE_PARENTHESES: usize = 4;

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<ExprId> {
        match self.token.kind {
            TokenKind::Ident => {
                let name = Name {
                    symbol: self.token.symbol,
                    span: self.advance(),
                };
                if self.at(TokenKind::LParen) {
                    return self.call(name);
                }
                Ok(self.check.identifier(name.symbol, name.span))
            }
            TokenKind::LParen => match self.parenthesized_callee() {
                Some(name) => self.call(name),
                None => self.parenthesized(),
            },
            _ => self.literal(),
        }
    }

    fn parenthesized(&mut self) -> Parsed<ExprId> {
        if let Some(stop) = self.misused_parenthesis() {
            return Err(stop);
        }
        let start = self.advance();
        let inner = self.expression()?;
        let end = self.expect(TokenKind::RParen)?;
        Ok(self.check.parenthesize(inner, start.to(end)))
    }

    /// Reports a statement expression, or a cast to a name that is not a type.
    #[inline]
    fn misused_parenthesis(&mut self) -> Option<Stop> {
        let next = self.peek(1);
        if next.kind == TokenKind::LBrace {
            return Some(self.statement_expression(self.token.span));
        }
        let is_cast = self.is_unknown_name(next)
            && match [self.peek(2).kind, self.peek(3).kind] {
                [
                    TokenKind::RParen,
                    TokenKind::Ident | TokenKind::Number | TokenKind::LBrace,
                ] => true,
                kinds => kinds == [TokenKind::Star, TokenKind::RParen],
            };
        is_cast.then(|| {
            self.check.named_type(next.symbol, next.span);
            Stop
        })
    }

    /// Takes `(name)` if a call's arguments follow it.
    #[inline]
    fn parenthesized_callee(&mut self) -> Option<Name> {
        let is = |distance, kind| self.peek(distance).kind == kind;
        let open = (1..=CALLEE_PARENTHESES).find(|&distance| !is(distance, TokenKind::LParen))?;
        let token = self.peek(open);
        let is_callee = token.kind == TokenKind::Ident
            && (1..=open).all(|close| is(open + close, TokenKind::RParen))
            && is(2 * open + 1, TokenKind::LParen)
            && !token.symbol.is_keyword()
            && !self.check.is_type_name(token.symbol);
        is_callee.then(|| {
            let start = self.token.span;
            (0..=2 * open).for_each(|_| _ = self.advance());
            Name {
                symbol: token.symbol,
                span: self.since(start),
            }
        })
    }

    fn literal(&mut self) -> Parsed<ExprId> {
        let (symbol, span) = (self.token.symbol, self.token.span);
        let literal = match self.token.kind {
            TokenKind::Number => self.check.number(symbol, span),
            TokenKind::Char => self.check.character(symbol, span),
            TokenKind::FloatInfinity => self.check.non_finite(f64::INFINITY, false, span),
            TokenKind::DoubleInfinity => self.check.non_finite(f64::INFINITY, true, span),
            TokenKind::FloatNan => self.check.non_finite(f64::NAN, false, span),
            TokenKind::String => {
                return Ok(match self.string_bytes() {
                    Some(bytes) => self.check.string(bytes, self.since(span)),
                    None => self.check.poison(span),
                });
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(literal)
    }

    /// Joins neighbouring strings. `None` has been reported.
    pub(super) fn string_bytes(&mut self) -> Option<Vec<u8>> {
        let (mut bytes, mut is_valid) = (Vec::new(), true);
        while self.at(TokenKind::String) {
            is_valid &= self
                .check
                .unescape(self.token.symbol, self.token.span, &mut bytes);
            self.advance();
        }
        is_valid.then_some(bytes)
    }

    pub(super) fn keyword_primary(&mut self) -> Parsed<ExprId> {
        match self.token.symbol {
            truth @ (sym::TRUE | sym::FALSE) => {
                let span = self.advance();
                Ok(self
                    .check
                    .int((truth == sym::TRUE).into(), Scalar::Bool, span))
            }
            sym::UU_BUILTIN_OFFSETOF => self.offset_of(),
            sym::UU_ASM | sym::UU_ASM_UU => Err(self.assembly()),
            _ => Err(self.expected("an expression")),
        }
    }

    fn offset_of(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        self.expect(TokenKind::LParen)?;
        let ty = self.type_name()?;
        self.expect(TokenKind::Comma)?;
        let (object, name) = (self.check.object_at_null(ty, start), self.name("a member")?);
        let member = self.check.member(object, name, false);
        let member = self.postfixes(member)?;
        self.expect(TokenKind::RParen)?;
        Ok(self.check.offset_from_null(member, self.since(start)))
    }

    fn call(&mut self, name: Name) -> Parsed<ExprId> {
        let arguments = self.arguments()?;
        Ok(self.check.call(name, arguments, self.since(name.span)))
    }

    /// Expressions in parentheses, parted by commas.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<ExprId>> {
        self.advance();
        let mut arguments = Vec::new();
        if !self.at(TokenKind::RParen) {
            loop {
                arguments.push(self.assignment()?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
        }
        self.expect(TokenKind::RParen)?;
        Ok(arguments)
    }

    #[inline]
    pub(super) fn postfixes(&mut self, mut expr: ExprId) -> Parsed<ExprId> {
        use TokenKind::*;
        loop {
            expr = match self.token.kind {
                LBracket => self.subscript(expr)?,
                Dot | Arrow | PlusPlus | MinusMinus => self.flat_postfix(expr)?,
                LParen => self.indirect_call(expr)?,
                _ => return Ok(expr),
            };
        }
    }

    fn subscript(&mut self, base: ExprId) -> Parsed<ExprId> {
        self.advance();
        let index = self.expression()?;
        let end = self.expect(TokenKind::RBracket)?;
        Ok(self
            .check
            .subscript(base, index, self.check.span(base).to(end)))
    }

    /// A postfix operator with no expression in it.
    fn flat_postfix(&mut self, base: ExprId) -> Parsed<ExprId> {
        if self.check.has_given_up() {
            return Err(Stop);
        }
        let (kind, end) = (self.token.kind, self.advance());
        if let TokenKind::Dot | TokenKind::Arrow = kind {
            let name = self.name("the name of a member")?;
            return Ok(self.check.member(base, name, kind == TokenKind::Arrow));
        }
        let step = Step {
            is_increment: kind == TokenKind::PlusPlus,
            is_postfix: true,
        };
        Ok(self.check.step(step, base, self.check.span(base).to(end)))
    }

    #[cold]
    fn indirect_call(&mut self, callee: ExprId) -> Parsed<ExprId> {
        self.arguments()?;
        Ok(self
            .check
            .not_callable(callee, self.since(self.check.span(callee))))
    }

    #[cold]
    pub(super) fn assembly(&mut self) -> Stop {
        self.refuse(
            Code::InlineAssembly,
            self.token.span,
            "WebCL does not allow assembly",
            "write the operation in OpenCL C",
        )
    }
}
