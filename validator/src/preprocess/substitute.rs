//! Puts arguments into the body of a macro, with `#` and `##` (C99 6.10.3.1 to 6.10.3.3).

use std::ops::Range;

use super::define::Role;
use super::expand::{Argument, BYTES_PER_TOKEN, escape};
use super::{Preprocessor, Result};
use crate::diagnostic::Code;
use crate::lexer::{Lexer, length_flag};
use crate::source::Span;
use crate::token::{Token, TokenKind};

impl Preprocessor<'_> {
    /// Pushes the result of a call on the pending tokens.
    #[inline(never)]
    pub(super) fn substitute(&mut self, index: u32, arguments: &[Argument], call: Span) -> Result {
        let length = self.macros.all[index as usize].body.len();
        self.charge(length.max(1), call)?;
        if length == 0 {
            return Ok(());
        }
        let definition = &self.macros.all[index as usize];
        let first = self.sink.sources.expand(definition.mapped, length, call);
        if definition.is_plain {
            let body = definition.body.iter().enumerate().rev();
            self.pending.extend(body.map(|(position, item)| Token {
                span: first.nth(position),
                ..item.token
            }));
            return Ok(());
        }
        let variadic = definition
            .is_variadic
            .then(|| Role::Raw(arguments.len() as u32 - 1));
        let base = self.scratch.len();
        // Whether the left operand of a `##` here would be an empty argument.
        let mut is_left_empty = true;
        let mut follows_comma = false;
        let mut space = 0;
        for position in 0..length {
            let item = self.macros.all[index as usize].body[position];
            let span = first.nth(position);
            let start = self.scratch.len();
            match item.role {
                Role::Token => self.scratch.push(Token { span, ..item.token }),
                Role::Expanded(at) => self.copy(arguments[at as usize].expanded.clone(), call)?,
                Role::Raw(at) => self.copy(arguments[at as usize].raw.clone(), call)?,
                Role::Stringized(at) => self.stringize(arguments[at as usize].raw.clone(), span)?,
            }
            let is_empty = self.scratch.len() == start;
            if !item.is_pasted {
                space |= item.token.flags & Token::SPACED;
            }
            if let Some(first) = self.scratch.get_mut(start) {
                first.flags = first.flags & !Token::SPACED | std::mem::take(&mut space);
            }
            if item.is_pasted && follows_comma && Some(item.role) == variadic {
                // GNU C: `, ## __VA_ARGS__` drops the comma if there are no arguments.
                if is_empty {
                    self.scratch.pop();
                }
                is_left_empty = is_empty;
            } else if item.is_pasted {
                if !is_left_empty && !is_empty {
                    self.paste(start, first.nth(position - 1).to(span))?;
                }
                is_left_empty &= is_empty;
            } else {
                is_left_empty = is_empty;
            }
            follows_comma = item.token.kind == TokenKind::Comma;
        }
        self.pending.extend(self.scratch[base..].iter().rev());
        Ok(())
    }

    fn copy(&mut self, argument: Range<usize>, call: Span) -> Result {
        self.charge(argument.len(), call)?;
        self.scratch.extend_from_within(argument);
        Ok(())
    }

    fn stringize(&mut self, argument: Range<usize>, span: Span) -> Result {
        let mut text = String::from('"');
        for at in argument.clone() {
            let token = self.scratch[at];
            if at > argument.start && token.has(Token::SPACED) {
                text.push(' ');
            }
            let spelling = token.spelling(&self.names);
            let cost = 1 + spelling.len() / BYTES_PER_TOKEN;
            match token.kind {
                TokenKind::String | TokenKind::Char => text.push_str(&escape(spelling)),
                _ => text.push_str(spelling),
            }
            self.charge(cost, span)?;
        }
        text.push('"');
        // A stray quote or backslash can keep this from being one literal.
        let token = self.lex_one(&text).unwrap_or_else(|| Token {
            kind: TokenKind::Stray,
            flags: length_flag(text.len()),
            symbol: self.names.intern(&text),
            span,
        });
        self.scratch.push(Token { span, ..token });
        Ok(())
    }

    /// Joins the token at `right` on the scratch stack to the one before it.
    fn paste(&mut self, right: usize, span: Span) -> Result {
        let operands = [self.scratch[right - 1], self.scratch[right]];
        let text = operands.map(|token| token.spelling(&self.names)).concat();
        self.charge(1 + text.len() / BYTES_PER_TOKEN, span)?;
        let Some(token) = self.lex_one(&text) else {
            let [left, right] = operands.map(|token| self.quoted(token));
            let message = format!("pasting {left} and {right} does not give one token");
            self.damage(Code::InvalidPaste, span, message)
                .help("remove the `##`: separate tokens need no joining");
            return self.check_errors();
        };
        self.scratch.remove(right);
        self.scratch[right - 1] = Token {
            flags: token.flags | operands[0].flags & Token::SPACED,
            span,
            ..token
        };
        Ok(())
    }

    /// The token that is the whole of `text`.
    fn lex_one(&mut self, text: &str) -> Option<Token> {
        let mut token = Lexer::new(text).next(&mut self.names);
        token.flags &= !Token::LINE_START;
        let is_whole = token.span == Span::new(0..text.len());
        (is_whole && !matches!(token.kind, TokenKind::Stray | TokenKind::Eof)).then_some(token)
    }
}
