//! Statements. Each adds what it makes, which may be nothing or several, to the open block.

use super::{Parsed, Parser, Stop};
use crate::Code;
use crate::check::{Attributes, Name};
use crate::hir::{ExprId, Span, StmtId, StmtKind, Unroll};
use crate::profile::{Construct, STATEMENT_EXPRESSION};
use crate::token::{TokenKind, sym};

impl Parser<'_> {
    #[inline]
    fn emit(&mut self, kind: StmtKind, start: Span) {
        let statement = self.check.statement(kind, self.since(start));
        self.statements.push(statement);
    }

    /// Makes a block of the statements above `base`.
    fn emit_block(&mut self, base: usize, start: Span) {
        let children = self.statements.split_off(base);
        self.emit(StmtKind::Block(children), start);
    }

    /// From a `{` to its `}`, in a scope that is already open.
    pub(super) fn block_items(&mut self) -> Parsed<()> {
        let open = self.advance();
        while !self.eat(TokenKind::RBrace) {
            if self.at(TokenKind::Eof) {
                return Err(self.unclosed(open));
            }
            let start = self.checkpoint();
            if self.block_item().is_err() {
                self.recover(start)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn unclosed(&mut self, open: Span) -> Stop {
        // A fault that has been reported may be what unbalanced the braces.
        if self.check.has_skipped_text {
            return Stop;
        }
        let help = "add a `}`; the one that is missing may belong to an inner block";
        self.refuse(Code::Syntax, open, "this `{` is never closed", help)
    }

    fn block_item(&mut self) -> Parsed<()> {
        self.prefixes()?;
        if self.at_declaration() {
            self.declaration()
        } else {
            self.statement()
        }
    }

    #[inline]
    fn at_declaration(&self) -> bool {
        self.starts_type(self.token) || self.at_unknown_type() && !self.at_assembly()
    }

    /// `asm` is no keyword in OpenCL C, but nobody who writes `asm(` or `asm volatile` means a name.
    pub(super) fn at_assembly(&self) -> bool {
        self.token.is(sym::UU_ASM)
            || self.token.is(sym::UU_ASM_UU)
            || self.token.is(sym::ASM) && self.is_unknown_name(self.token)
    }

    /// Labels, and the attributes of a statement.
    fn prefixes(&mut self) -> Parsed<()> {
        while self.at(TokenKind::Ident) {
            match self.token.symbol {
                sym::CASE | sym::DEFAULT => self.case_label()?,
                sym::UU_EXTENSION_UU => _ = self.advance(),
                sym::UU_ATTRIBUTE | sym::UU_ATTRIBUTE_UU if self.attribute_is_of_statement() => {
                    let mut attributes = Attributes::default();
                    self.attributes(&mut attributes)?;
                    if let Some(count) = attributes.unroll {
                        self.unroll = Some((
                            self.position,
                            Unroll(Some(count).filter(|&count| count > 0)),
                        ));
                    }
                }
                symbol if !symbol.is_keyword() && self.peek(1).kind == TokenKind::Colon => {
                    let name = Name {
                        symbol,
                        span: self.advance(),
                    };
                    self.advance();
                    // Without `goto`, a plain label does nothing.
                    if self.check.profile.refusal(Construct::Goto).is_none() {
                        let label = self.check.named_label(name);
                        self.statements.push(label);
                    }
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Whether the attributes here are followed by a statement, and not by a declaration.
    fn attribute_is_of_statement(&self) -> bool {
        let mut open = 0i64;
        let mut ahead = self.tokens[self.position..]
            .iter()
            .filter(|token| !token.kind.is_pragma());
        let after = ahead.find(|token| {
            let was_open = open > 0;
            open += i64::from(token.kind == TokenKind::LParen)
                - i64::from(token.kind == TokenKind::RParen);
            !(was_open || open > 0 || token.is(sym::UU_ATTRIBUTE) || token.is(sym::UU_ATTRIBUTE_UU))
                || matches!(token.kind, TokenKind::Semi | TokenKind::LBrace)
        });
        after.is_none_or(|&token| !self.starts_type(token))
    }

    fn case_label(&mut self) -> Parsed<()> {
        let (is_case, start) = (self.token.is(sym::CASE), self.advance());
        let value = if is_case {
            Some(self.assignment()?)
        } else {
            None
        };
        self.refuse_range()?;
        self.expect(TokenKind::Colon)?;
        let label = self.check.label(value, self.since(start));
        self.statements.extend(label);
        Ok(())
    }

    /// A statement whose labels have been read.
    fn statement(&mut self) -> Parsed<()> {
        self.enter()?;
        match (self.token.kind, self.token.symbol) {
            (TokenKind::LBrace, _) => self.block(),
            (TokenKind::LParen, _) if self.peek(1).kind == TokenKind::LBrace => {
                self.parenthesized_block()
            }
            (TokenKind::Ident, sym::IF) => self.if_chain(),
            (TokenKind::Ident, sym::FOR) => self.for_loop(),
            (TokenKind::Ident, sym::WHILE) => self.while_loop(),
            (TokenKind::Ident, sym::DO) => self.do_loop(),
            (TokenKind::Ident, sym::SWITCH) => self.switch(),
            _ => self.simple_statement(),
        }?;
        self.leave();
        Ok(())
    }

    /// The body of an `if`, a loop or a switch.
    fn body(&mut self) -> Parsed<StmtId> {
        let (start, base) = (self.token.span, self.statements.len());
        self.prefixes()?;
        let is_labelled = self.statements.len() > base;
        self.statement()?;
        if is_labelled || self.statements.len() != base + 1 {
            self.emit_block(base, start);
        }
        self.statements.pop().ok_or(Stop)
    }

    fn block(&mut self) -> Parsed<()> {
        let (start, base) = (self.token.span, self.statements.len());
        self.check.scopes.open();
        self.block_items()?;
        self.check.scopes.close();
        self.emit_block(base, start);
        Ok(())
    }

    /// `({ ... });`, which is a block because nothing uses its value.
    fn parenthesized_block(&mut self) -> Parsed<()> {
        let open = self.token.span;
        if self
            .check
            .forbid(Construct::ParenthesizedBlock, open)
            .is_some()
        {
            return Err(Stop);
        }
        self.advance();
        self.block()?;
        self.expect(TokenKind::RParen)?;
        if self.eat(TokenKind::Semi) {
            Ok(())
        } else {
            Err(self.statement_expression(open))
        }
    }

    #[cold]
    pub(super) fn statement_expression(&mut self, open: Span) -> Stop {
        self.refuse(
            Code::Unsupported,
            open,
            STATEMENT_EXPRESSION,
            "use a function",
        )
    }

    fn simple_statement(&mut self) -> Parsed<()> {
        let start = self.token.span;
        let statement = match (self.token.kind, self.token.symbol) {
            (TokenKind::Semi, _) => return self.semicolon().map(drop),
            (TokenKind::Ident, word @ (sym::BREAK | sym::CONTINUE)) => {
                self.advance();
                self.check.jump(word == sym::BREAK, start)
            }
            (TokenKind::Ident, sym::RETURN) => {
                self.advance();
                let value = if self.at(TokenKind::Semi) {
                    None
                } else {
                    Some(self.expression()?)
                };
                self.check.return_statement(value, self.since(start))
            }
            (TokenKind::Ident, sym::U_STATIC_ASSERT) => return self.static_assertion(),
            (TokenKind::Ident, sym::GOTO) => self.goto()?,
            (TokenKind::Ident, sym::ELSE) | (TokenKind::RBrace, _) => {
                return Err(self.misplaced_statement());
            }
            _ if self.at_assembly() => return Err(self.assembly()),
            _ if self.starts_type(self.token) => return Err(self.misplaced_statement()),
            _ => {
                let effect = self.effect()?;
                self.check
                    .statement(StmtKind::Expr(effect), self.since(start))
            }
        };
        self.statements.push(statement);
        self.semicolon().map(drop)
    }

    fn goto(&mut self) -> Parsed<StmtId> {
        if self
            .check
            .forbid(Construct::Goto, self.token.span)
            .is_some()
        {
            return Err(Stop);
        }
        let (start, name) = (self.advance(), self.name("the name of a label")?);
        Ok(self.check.goto(name, self.since(start)))
    }

    #[cold]
    fn misplaced_statement(&mut self) -> Stop {
        let (code, message, help) = match (self.token.kind, self.token.symbol) {
            (TokenKind::RBrace, _) => (
                Code::Syntax,
                "expected a statement, found `}`",
                "after a label, write `;` or `break;`",
            ),
            (_, sym::ELSE) => (
                Code::Syntax,
                "this `else` has no `if`",
                "look for a stray `;`, or for missing braces around the statements before it",
            ),
            _ => (
                Code::Syntax,
                "a declaration cannot be the body of a statement",
                "put it in braces",
            ),
        };
        self.refuse(code, self.token.span, message, help)
    }

    /// An expression whose value is dropped.
    fn effect(&mut self) -> Parsed<ExprId> {
        let expr = self.expression()?;
        Ok(self.check.discard(expr))
    }

    fn parenthesized_condition(&mut self) -> Parsed<ExprId> {
        self.expect(TokenKind::LParen)?;
        let condition = self.expression()?;
        self.expect(TokenKind::RParen)?;
        Ok(self.check.condition(condition))
    }

    fn if_chain(&mut self) -> Parsed<()> {
        let start = self.advance();
        let (mut arms, mut otherwise, mut is_left) = (Vec::new(), None, false);
        loop {
            let condition = self.parenthesized_condition()?;
            let (truth, is_tested) = (self.check.truth(condition), self.check.flow.is_live);
            self.check.flow.is_live = is_tested && truth != Some(false);
            arms.push((condition, self.body()?));
            is_left |= self.check.flow.is_live;
            self.check.flow.is_live = is_tested && truth != Some(true);
            if !self.eat_keyword(sym::ELSE) {
                break;
            }
            if !self.eat_keyword(sym::IF) {
                otherwise = Some(self.body()?);
                break;
            }
        }
        self.check.flow.is_live |= is_left;
        self.emit(StmtKind::If { arms, otherwise }, start);
        Ok(())
    }

    /// Takes a loop's keyword, and gives any request to unroll it.
    fn loop_keyword(&mut self) -> (Span, Option<Unroll>) {
        let request = self
            .unroll
            .filter(|&(position, _)| position == self.position);
        (self.advance(), request.map(|(_, unroll)| unroll))
    }

    fn while_loop(&mut self) -> Parsed<()> {
        let (start, unroll) = self.loop_keyword();
        let condition = Some(self.parenthesized_condition()?);
        self.tested_loop(condition, None, unroll, start)
    }

    fn for_loop(&mut self) -> Parsed<()> {
        let (start, unroll) = self.loop_keyword();
        let base = self.statements.len();
        self.check.scopes.open();
        let (condition, step) = self.clauses()?;
        self.tested_loop(condition, step, unroll, start)?;
        self.check.scopes.close();
        if self.statements.len() > base + 1 {
            self.emit_block(base, start);
        }
        Ok(())
    }

    /// The head of a `for`. The first clause becomes statements; this gives the other two.
    fn clauses(&mut self) -> Parsed<(Option<ExprId>, Option<ExprId>)> {
        self.expect(TokenKind::LParen)?;
        if self.at_declaration() {
            self.declaration()?;
        } else if !self.eat(TokenKind::Semi) {
            let (start, effect) = (self.token.span, self.effect()?);
            self.emit(StmtKind::Expr(effect), start);
            self.expect(TokenKind::Semi)?;
        }
        let condition = if self.at(TokenKind::Semi) {
            None
        } else {
            Some(self.expression()?)
        };
        let condition = condition.map(|condition| self.check.condition(condition));
        self.expect(TokenKind::Semi)?;
        let is_tested = self.check.flow.is_live;
        self.check.flow.is_live &= self.holds(condition) != Some(false);
        let step = if self.at(TokenKind::RParen) {
            None
        } else {
            Some(self.effect()?)
        };
        self.check.flow.is_live = is_tested;
        self.expect(TokenKind::RParen)?;
        Ok((condition, step))
    }

    fn holds(&self, condition: Option<ExprId>) -> Option<bool> {
        condition.map_or(Some(true), |condition| self.check.truth(condition))
    }

    /// The body of a loop that tests first.
    fn tested_loop(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        unroll: Option<Unroll>,
        start: Span,
    ) -> Parsed<()> {
        let (truth, is_entered) = (self.holds(condition), self.check.flow.is_live);
        self.check.flow.is_live = is_entered && truth != Some(false);
        self.check.flow.begin_loop();
        let body = self.body()?;
        let is_left = self.check.flow.end_loop();
        let is_tested = is_entered || self.check.flow.is_live;
        self.check.flow.is_live = is_left || is_tested && truth != Some(true);
        let kind = StmtKind::Loop {
            condition,
            step,
            body,
            test_first: true,
            unroll,
        };
        self.emit(kind, start);
        Ok(())
    }

    fn do_loop(&mut self) -> Parsed<()> {
        let (start, unroll) = self.loop_keyword();
        self.check.flow.begin_loop();
        let body = self.body()?;
        let is_left = self.check.flow.end_loop();
        if !self.eat_keyword(sym::WHILE) {
            return Err(self.expected("`while`"));
        }
        let condition = Some(self.parenthesized_condition()?);
        self.check.flow.is_live &= self.holds(condition) != Some(true);
        self.check.flow.is_live |= is_left;
        let kind = StmtKind::Loop {
            condition,
            step: None,
            body,
            test_first: false,
            unroll,
        };
        self.emit(kind, start);
        self.semicolon().map(drop)
    }

    fn switch(&mut self) -> Parsed<()> {
        let start = self.advance();
        self.expect(TokenKind::LParen)?;
        let value = self.expression()?;
        self.expect(TokenKind::RParen)?;
        let value = self.check.begin_switch(value);
        let body = self.body()?;
        self.check.end_switch();
        self.emit(StmtKind::Switch { value, body }, start);
        Ok(())
    }
}
