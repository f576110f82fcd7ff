//! Operators, from the comma down to casts and prefixes.

use super::{Parsed, Parser, Stop};
use crate::Code;
use crate::check::{Measure, Qualified, Step};
use crate::hir::{BinaryOp, ExprId, LogicalOp, Type, TypeId, UnaryOp};
use crate::token::{TokenKind, sym};

#[derive(Clone, Copy, Debug)]
enum Infix {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

/// An infix operator whose right operand is being read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    op: Infix,
    precedence: u8,
    /// Whether the code was reachable before the left operand had its say.
    was_live: bool,
}

#[inline]
fn infix(kind: TokenKind) -> Option<(Infix, u8)> {
    use {BinaryOp as B, TokenKind as T};
    let (op, precedence) = match kind {
        T::PipePipe => return Some((Infix::Logical(LogicalOp::Or), 1)),
        T::AmpAmp => return Some((Infix::Logical(LogicalOp::And), 2)),
        T::Pipe => (B::Or, 3),
        T::Caret => (B::Xor, 4),
        T::Amp => (B::And, 5),
        T::EqEq => (B::Eq, 6),
        T::Ne => (B::Ne, 6),
        T::Lt => (B::Lt, 7),
        T::Gt => (B::Gt, 7),
        T::Le => (B::Le, 7),
        T::Ge => (B::Ge, 7),
        T::Shl => (B::Shl, 8),
        T::Shr => (B::Shr, 8),
        T::Plus => (B::Add, 9),
        T::Minus => (B::Sub, 9),
        T::Star => (B::Mul, 10),
        T::Slash => (B::Div, 10),
        T::Percent => (B::Rem, 10),
        _ => return None,
    };
    Some((Infix::Binary(op), precedence))
}

/// For an assignment operator, the operation that it includes.
#[inline]
fn assignment_operator(kind: TokenKind) -> Option<Option<BinaryOp>> {
    Some(Some(match kind {
        TokenKind::Eq => return Some(None),
        TokenKind::PlusEq => BinaryOp::Add,
        TokenKind::MinusEq => BinaryOp::Sub,
        TokenKind::StarEq => BinaryOp::Mul,
        TokenKind::SlashEq => BinaryOp::Div,
        TokenKind::PercentEq => BinaryOp::Rem,
        TokenKind::AmpEq => BinaryOp::And,
        TokenKind::PipeEq => BinaryOp::Or,
        TokenKind::CaretEq => BinaryOp::Xor,
        TokenKind::ShlEq => BinaryOp::Shl,
        TokenKind::ShrEq => BinaryOp::Shr,
        _ => return None,
    }))
}

impl Parser<'_> {
    /// An expression, which is left a place if it is one.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(TokenKind::Comma) {
            left = self.check.discard(left);
            let right = self.assignment()?;
            left = self.check.comma(left, right);
        }
        Ok(left)
    }

    /// An expression without a comma operator.
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.enter()?;
        let mut expr = self.infix_chain()?;
        if self.at(TokenKind::Question) {
            expr = self.conditional(expr)?;
        }
        if let Some(op) = assignment_operator(self.token.kind) {
            self.advance();
            let value = self.assignment()?;
            expr = self.check.assign(op, expr, value);
        }
        self.leave();
        Ok(expr)
    }

    fn conditional(&mut self, condition: ExprId) -> Parsed<ExprId> {
        let question = self.advance();
        if self.at(TokenKind::Colon) {
            let message = "`?:` without a middle operand is an extension of GNU C";
            return Err(self.refuse(Code::Unsupported, question, message, "write `a ? a : b`"));
        }
        let condition = self.check.value(condition);
        let (truth, was_live) = (self.check.truth(condition), self.check.flow.is_live);
        self.check.flow.is_live = was_live && truth != Some(false);
        let then = self.expression()?;
        let then = self.check.value(then);
        self.expect(TokenKind::Colon)?;

        self.check.flow.is_live = was_live && truth != Some(true);
        self.enter()?;
        let mut otherwise = self.infix_chain()?;
        if self.at(TokenKind::Question) {
            otherwise = self.conditional(otherwise)?;
        }
        self.leave();
        let otherwise = self.check.value(otherwise);
        self.check.flow.is_live = was_live;
        Ok(self.check.conditional(condition, then, otherwise))
    }

    /// Operands joined by infix operators, by precedence and without recursion.
    fn infix_chain(&mut self) -> Parsed<ExprId> {
        let base = self.operators.len();
        loop {
            let operand = self.operand()?;
            if let Some(whole) = self.shift(operand, base) {
                return Ok(whole);
            }
            if self.check.has_given_up() {
                return Err(Stop);
            }
        }
    }

    /// Combines `right` with the operands that bind it more tightly than the next operator does.
    /// Then takes that operator, or if there is none gives the whole expression.
    #[inline]
    fn shift(&mut self, mut right: ExprId, base: usize) -> Option<ExprId> {
        let next = infix(self.token.kind);
        let least = next.map_or(0, |(_, precedence)| precedence);
        while let Some(&(left, pending)) = self.operators[base..].last()
            && pending.precedence >= least
        {
            self.operators.pop();
            right = match pending.op {
                Infix::Binary(op) => self.check.binary(op, left, right),
                Infix::Logical(op) => self.check.logical(op, left, right),
            };
            self.check.flow.is_live = pending.was_live;
        }
        let Some((op, precedence)) = next else {
            return Some(right);
        };
        self.advance();
        let (left, was_live) = (self.check.value(right), self.check.flow.is_live);
        if let Infix::Logical(op) = op {
            self.check.flow.is_live &= self.check.truth(left) != Some(op == LogicalOp::Or);
        }
        let pending = Pending {
            op,
            precedence,
            was_live,
        };
        self.operators.push((left, pending));
        None
    }

    /// What C's grammar calls a cast expression.
    fn operand(&mut self) -> Parsed<ExprId> {
        use TokenKind::*;
        let primary = match self.token.kind {
            Plus | Minus | Tilde | Bang | Star | Amp | PlusPlus | MinusMinus => {
                return self.prefixed();
            }
            LParen if self.starts_type(self.peek(1)) => return self.cast(),
            Ident if self.token.symbol.is_keyword() => return self.keyword_operand(),
            _ => self.primary()?,
        };
        self.postfixes(primary)
    }

    fn nested_operand(&mut self) -> Parsed<ExprId> {
        self.enter()?;
        let operand = self.operand()?;
        self.leave();
        Ok(operand)
    }

    fn prefixed(&mut self) -> Parsed<ExprId> {
        let (kind, start) = (self.token.kind, self.advance());
        let operand = self.nested_operand()?;
        let span = self.since(start);
        Ok(match kind {
            TokenKind::Plus => self.check.unary(None, operand, span),
            TokenKind::Minus => self.check.unary(Some(UnaryOp::Negate), operand, span),
            TokenKind::Tilde => self.check.unary(Some(UnaryOp::Complement), operand, span),
            TokenKind::Bang => self.check.unary(Some(UnaryOp::Not), operand, span),
            TokenKind::Star => self.check.dereference(operand, span),
            TokenKind::Amp => self.check.address_of(operand, span),
            _ => {
                let step = Step {
                    is_increment: kind == TokenKind::PlusPlus,
                    is_postfix: false,
                };
                self.check.step(step, operand, span)
            }
        })
    }

    /// A cast, a vector literal or a compound literal.
    fn cast(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let ty = self.parenthesized_type()?;
        let literal = if self.at(TokenKind::LBrace) {
            self.compound_literal(ty, start)?
        } else if self.starts_vector_literal(ty.ty) {
            let parts = self.arguments()?;
            self.check.vector_literal(ty.ty, parts, self.since(start))
        } else {
            let operand = self.nested_operand()?;
            return Ok(self.check.cast(ty.ty, operand, self.since(start)));
        };
        self.postfixes(literal)
    }

    fn starts_vector_literal(&self, ty: TypeId) -> bool {
        self.at(TokenKind::LParen)
            && matches!(self.check.kind(ty), Type::Vector(..))
            && !self.starts_type(self.peek(1))
    }

    pub(super) fn parenthesized_type(&mut self) -> Parsed<Qualified> {
        self.expect(TokenKind::LParen)?;
        let ty = self.type_name()?;
        self.expect(TokenKind::RParen)?;
        Ok(ty)
    }

    fn keyword_operand(&mut self) -> Parsed<ExprId> {
        let measure = match self.token.symbol {
            sym::SIZEOF => Measure::Size,
            sym::VEC_STEP => Measure::VecStep,
            sym::UU_ALIGNOF | sym::UU_ALIGNOF_UU | sym::U_ALIGNOF => Measure::Alignment,
            sym::UU_EXTENSION_UU => {
                self.advance();
                return self.nested_operand();
            }
            _ => {
                let primary = self.keyword_primary()?;
                return self.postfixes(primary);
            }
        };
        let start = self.advance();
        let ty = self.unevaluated_operand()?;
        Ok(self.check.measure(measure, ty, self.since(start)))
    }

    /// The type that follows `sizeof` or its kin, or that of the expression there.
    pub(super) fn unevaluated_operand(&mut self) -> Parsed<Qualified> {
        self.enter()?;
        let before = self.check.suspend_evaluation();
        let ty = self.type_or_operand();
        self.check.resume_evaluation(before);
        self.leave();
        ty
    }

    fn type_or_operand(&mut self) -> Parsed<Qualified> {
        let start = self.token.span;
        let operand = if self.at(TokenKind::LParen) && self.starts_type(self.peek(1)) {
            let ty = self.parenthesized_type()?;
            if !self.at(TokenKind::LBrace) {
                return Ok(ty);
            }
            let literal = self.compound_literal(ty, start)?;
            self.postfixes(literal)?
        } else {
            self.operand()?
        };
        Ok(self.check.declared_type(operand))
    }

    /// The parenthesised operand of `__typeof__`, which takes no postfix after it.
    pub(super) fn type_of_operand(&mut self) -> Parsed<Qualified> {
        if self.starts_type(self.peek(1)) {
            return self.parenthesized_type();
        }
        self.expect(TokenKind::LParen)?;
        let before = self.check.suspend_evaluation();
        let operand = self.expression();
        self.check.resume_evaluation(before);
        let ty = self.check.declared_type(operand?);
        self.expect(TokenKind::RParen)?;
        Ok(ty)
    }
}
