//! Going on after a syntax error.

use super::{Parsed, Parser};
use crate::hir::Span;
use crate::token::{Token, TokenKind, sym};

/// The state at the start of a statement, member or declaration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Checkpoint {
    position: usize,
    depth: u32,
    scopes: u32,
    targets: u32,
    operators: u32,
    derivations: u32,
}

/// The brackets that are open in text that is being skipped.
#[derive(Clone, Copy, Debug, Default)]
struct Brackets {
    braces: i64,
    parens: i64,
    /// A `for` has been passed. Only its head has `;` within parentheses; elsewhere a `)` is missing.
    has_clauses: bool,
    follows_equals: bool,
    /// The braces outside an open initialiser.
    outside_initializer: Option<i64>,
}

impl Brackets {
    fn pass(&mut self, kind: TokenKind) {
        match kind {
            TokenKind::LBrace => {
                if self.follows_equals {
                    self.outside_initializer.get_or_insert(self.braces);
                }
                self.braces += 1;
            }
            TokenKind::RBrace => {
                self.braces -= 1;
                self.outside_initializer
                    .take_if(|outside| *outside >= self.braces);
            }
            TokenKind::LParen => self.parens += 1,
            TokenKind::RParen => self.parens -= 1,
            // An initialiser has no `;` in it, so its `}` is missing.
            TokenKind::Semi => self.braces = self.outside_initializer.take().unwrap_or(self.braces),
            _ => {}
        }
        self.follows_equals = kind == TokenKind::Eq;
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            position: self.position,
            depth: self.depth,
            scopes: self.check.scopes.depth() as u32,
            targets: self.check.flow.depth() as u32,
            operators: self.operators.len() as u32,
            derivations: self.derivations.len() as u32,
        }
    }

    /// Skips the rest of what began at `start`: up to its `;` or past its block, but never past the
    /// `}` of the enclosing one. It passes the error on if there is nothing left to read.
    #[cold]
    pub(super) fn recover(&mut self, start: Checkpoint) -> Parsed<()> {
        // Text must never be skipped in a program that is then accepted.
        if !self.check.has_errors() {
            self.expected("valid OpenCL C");
        }
        if self.check.has_given_up() || self.at(TokenKind::Eof) {
            self.check.has_skipped_text = true;
            return Err(super::Stop);
        }
        self.depth = start.depth;
        self.check.scopes.close_to(start.scopes as usize);
        self.check.flow.unwind_to(start.targets as usize);
        self.operators.truncate(start.operators as usize);
        self.derivations.truncate(start.derivations as usize);
        self.check.has_skipped_text = true;

        // What an inner recovery dealt with is passed over, so no token is looked at twice.
        let inner = self
            .recovered
            .partition_point(|inner| inner.start < start.position);
        let (mut open, mut from) = (Brackets::default(), start.position);
        for gap in self
            .recovered
            .split_off(inner)
            .into_iter()
            .chain(std::iter::once(self.position..self.position))
        {
            self.tokens[from..gap.start]
                .iter()
                .for_each(|&token| self.pass(token, &mut open));
            from = gap.end;
        }
        self.skip_rest(open, start.depth > 0)?;
        self.recovered.push(start.position..self.position);
        Ok(())
    }

    fn pass(&mut self, token: Token, open: &mut Brackets) {
        open.pass(token.kind);
        open.has_clauses |= token.is(sym::FOR);
        if token.kind == TokenKind::Ident {
            self.check.skip_name(token.symbol);
        }
    }

    fn skip_rest(&mut self, mut open: Brackets, is_enclosed: bool) -> Parsed<()> {
        loop {
            let kind = self.token.kind;
            self.pass(self.token, &mut open);
            let Brackets { braces, parens, .. } = open;
            match kind {
                TokenKind::Eof => return Err(super::Stop),
                TokenKind::RBrace if braces < 0 && is_enclosed => return Ok(()),
                _ => self.advance(),
            };
            let has_ended = match kind {
                TokenKind::Semi => parens <= 0 || !open.has_clauses,
                // What follows an initialiser's or a struct's brace belongs to its declaration.
                TokenKind::RBrace => {
                    self.token.flags & Token::LINE_START != 0 || self.at(TokenKind::RBrace)
                }
                _ => false,
            };
            if has_ended && braces <= 0 && !self.token.is(sym::ELSE) {
                return Ok(());
            }
        }
    }

    /// Takes the `;` that ends a statement. If it is missing at the end of a line, that is all that
    /// is wrong, so the next statement is read as usual.
    #[inline]
    pub(super) fn semicolon(&mut self) -> Parsed<Span> {
        match self.expect(TokenKind::Semi) {
            Err(_) if self.token.flags & Token::LINE_START != 0 && self.at(TokenKind::Ident) => {
                Ok(self.previous)
            }
            result => result,
        }
    }

    /// Skips from a `(` to just past its `)`.
    pub(super) fn skip_parentheses(&mut self) -> Parsed<()> {
        let mut open = 0usize;
        loop {
            match self.token.kind {
                TokenKind::LParen => open += 1,
                TokenKind::RParen if open <= 1 => return self.expect(TokenKind::RParen).map(drop),
                TokenKind::RParen => open -= 1,
                TokenKind::Eof => return Err(self.missing(TokenKind::RParen)),
                _ => {}
            }
            self.advance();
        }
    }
}
