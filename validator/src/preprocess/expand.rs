//! Finds macro calls, reads their arguments, and rescans their results (C99 6.10.3).
//!
//! A result is pushed on the stack of pending tokens, and its macro stays active until a token from
//! beneath it is asked for. So rescanning is a loop, however long a chain of macros is.

use std::ops::Range;

use smallvec::SmallVec;

use super::define::Meaning;
use super::predefined::{PREDEFINED, Value};
use super::{Preprocessor, Result, Stop};
use crate::diagnostic::Code;
use crate::lexer::length_flag;
use crate::profile::Construct;
use crate::source::Span;
use crate::token::{Token, TokenKind, sym};

/// Bytes of a long or new token that cost as much as one token.
pub(super) const BYTES_PER_TOKEN: usize = 8;

pub(super) struct Active {
    index: u32,
    /// How many pending tokens lie beneath its result.
    floor: usize,
}

/// Ranges of the scratch stack.
#[derive(Clone, Default)]
pub(super) struct Argument {
    pub raw: Range<usize>,
    pub expanded: Range<usize>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Preprocessor<'_> {
    /// The next token that is not a macro call.
    pub(super) fn next_expanded(&mut self) -> Result<Token> {
        loop {
            let mut token = self.next_raw()?;
            token.flags |= std::mem::take(&mut self.carried_space);
            if token.kind != TokenKind::Ident || token.has(Token::PAINTED) {
                return Ok(token);
            }
            match self.macros.meaning(token.symbol) {
                Meaning::Nothing => return Ok(token),
                Meaning::Predefined(index) => {
                    if let Some(value) = self.predefined(token, index) {
                        let bytes = self.names.text(value.symbol).len();
                        self.charge(bytes / BYTES_PER_TOKEN, value.span)?;
                        return Ok(value);
                    }
                }
                Meaning::Macro(index) => {
                    let takes_arguments = self.macros.all[index as usize].parameters.is_some();
                    if takes_arguments && !self.sees_parenthesis() {
                        return Ok(token);
                    }
                    self.call(token, index)?;
                }
            }
        }
    }

    /// The next token, expanded or not. Directives on the way are obeyed.
    #[inline]
    pub(super) fn next_raw(&mut self) -> Result<Token> {
        loop {
            while let Some(done) = self.active.pop_if(|top| top.floor >= self.pending.len()) {
                self.macros.all[done.index as usize].is_active = false;
            }
            let Some(mut token) = self.pending.pop() else {
                let token = self.lexer.next(&mut self.names);
                if token.kind == TokenKind::Hash && token.has(Token::LINE_START) {
                    self.directive(token)?;
                    continue;
                } else if token.kind == TokenKind::Eof && self.leave_file()? {
                    continue;
                }
                return Ok(token);
            };
            if token.kind == TokenKind::Ident
                && let Meaning::Macro(index) = self.macros.meaning(token.symbol)
                && self.macros.all[index as usize].is_active
            {
                token.flags |= Token::PAINTED;
            }
            if token.has(Token::LONG) && !self.active.is_empty() {
                let bytes = self.names.text(token.symbol).len();
                self.charge(bytes / BYTES_PER_TOKEN, token.span)?;
            }
            return Ok(token);
        }
    }

    /// Makes `tokens` the next to be read, followed by an `Eof` at `end`.
    pub(super) fn fence(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(end_token(end));
        self.pending.extend(tokens.iter().rev());
    }

    /// The tokens with their macros expanded.
    pub(super) fn expand_line(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        self.fence(tokens, Span::default());
        let mut expanded = Vec::new();
        loop {
            let token = self.next_expanded()?;
            if token.kind == TokenKind::Eof {
                return Ok(expanded);
            }
            expanded.push(token);
        }
    }

    #[inline]
    pub(super) fn charge(&mut self, tokens: usize, span: Span) -> Result {
        match self.budget.checked_sub(tokens) {
            Some(left) => {
                self.budget = left;
                Ok(())
            }
            None => Err(self.over_budget(span)),
        }
    }

    #[cold]
    fn over_budget(&mut self, span: Span) -> Stop {
        let limit = self.options.limits.expansion_tokens;
        let message = format!("macro expansion passes the limit of {limit} tokens");
        self.damage(Code::ExpansionLimit, span, message)
            .help("use a loop or a function for the repeated part");
        Stop
    }

    #[cold]
    pub(super) fn too_deep(&mut self, span: Span, what: &str) -> Stop {
        let limit = self.options.limits.nesting;
        let message = format!("{what} pass the nesting limit of {limit} levels");
        self.damage(Code::NestingLimit, span, message);
        Stop
    }

    fn sees_parenthesis(&mut self) -> bool {
        match self.pending.last() {
            Some(next) => next.kind == TokenKind::LParen,
            None => self.lexer.sees_parenthesis(),
        }
    }

    fn call(&mut self, name: Token, index: u32) -> Result {
        let base = self.scratch.len();
        let mut arguments = Arguments::new();
        let mut span = name.span;
        if self.macros.all[index as usize].parameters.is_some() {
            let Some(close) = self.read_arguments(name, index, &mut arguments)? else {
                self.scratch.truncate(base);
                return self.check_errors();
            };
            span = span.to(close);
            for (position, argument) in arguments.iter_mut().enumerate() {
                let parameters = self.macros.all[index as usize].parameters.as_deref();
                if parameters.is_some_and(|parameters| parameters[position].is_expanded) {
                    argument.expanded = self.expand_argument(argument.raw.clone(), span)?;
                }
            }
        }
        let floor = self.pending.len();
        self.substitute(index, &arguments, span)?;
        self.scratch.truncate(base);
        match self.pending[floor..].last_mut() {
            Some(first) => first.flags = first.flags & !Token::SPACED | name.flags & Token::SPACED,
            None => self.carried_space = name.flags & Token::SPACED,
        }
        self.macros.all[index as usize].is_active = true;
        self.active.push(Active { index, floor });
        Ok(())
    }

    /// Reads from `(` to `)`, and gives the span of the latter unless the call is wrong.
    #[inline(never)]
    fn read_arguments(
        &mut self,
        name: Token,
        index: u32,
        arguments: &mut Arguments,
    ) -> Result<Option<Span>> {
        let definition = &self.macros.all[index as usize];
        let wanted = definition.parameters.as_deref().map_or(0, <[_]>::len);
        let is_variadic = definition.is_variadic;
        self.next_raw()?;
        let mut start = self.scratch.len();
        let mut depth = 0_usize;
        let close = loop {
            let token = self.next_raw()?;
            self.charge(1, name.span)?;
            let is_separator = match token.kind {
                TokenKind::Eof => {
                    self.pending.push(token);
                    let message = format!("this call of {} is never closed", self.quoted(name));
                    self.damage(Code::Unterminated, name.span, message)
                        .help("end its arguments with `)`");
                    return Ok(None);
                }
                TokenKind::RParen if depth == 0 => true,
                TokenKind::Comma => depth == 0 && !(is_variadic && arguments.len() + 1 == wanted),
                TokenKind::LParen => {
                    depth += 1;
                    false
                }
                TokenKind::RParen => {
                    depth -= 1;
                    false
                }
                _ => false,
            };
            if !is_separator {
                self.scratch.push(token);
                continue;
            }
            let raw = std::mem::replace(&mut start, self.scratch.len())..self.scratch.len();
            arguments.push(Argument {
                raw,
                expanded: 0..0,
            });
            if token.kind == TokenKind::RParen {
                break token.span;
            }
        };
        if wanted == 0 && matches!(&arguments[..], [only] if only.raw.is_empty()) {
            arguments.clear();
        } else if is_variadic && arguments.len() + 1 == wanted {
            arguments.push(Argument::default());
        }
        if arguments.len() != wanted {
            self.wrong_count(name.span.to(close), index, arguments.len());
            return Ok(None);
        }
        Ok(Some(close))
    }

    #[cold]
    fn wrong_count(&mut self, call: Span, index: u32, given: usize) {
        let definition = &self.macros.all[index as usize];
        let parameters = definition.parameters.as_deref().map_or(0, <[_]>::len);
        let wanted = parameters - usize::from(definition.is_variadic);
        let message = format!(
            "the macro {} takes {}{wanted} argument{}, but is given {given}",
            self.quoted(definition.name),
            if definition.is_variadic {
                "at least "
            } else {
                ""
            },
            if wanted == 1 { "" } else { "s" },
        );
        let span = definition.span();
        let mut report = self.damage(Code::MacroArguments, call, message);
        if let Some(span) = span {
            report = report.label(span, "defined here");
        }
        if given > wanted {
            report.help("if an argument has a comma of its own, put it in parentheses");
        }
    }

    fn expand_argument(&mut self, raw: Range<usize>, call: Span) -> Result<Range<usize>> {
        let may_expand =
            |token: &Token| token.kind == TokenKind::Ident && self.macros.is_macro(token.symbol);
        if !self.scratch[raw.clone()].iter().any(may_expand) {
            return Ok(raw);
        }
        if self.depth >= self.options.limits.nesting {
            return Err(self.too_deep(call, "macro calls in macro arguments"));
        }
        self.depth += 1;
        self.pending.push(end_token(call));
        self.pending.extend(self.scratch[raw].iter().rev());
        let start = self.scratch.len();
        loop {
            let token = self.next_expanded()?;
            if token.kind == TokenKind::Eof {
                break;
            }
            self.scratch.push(token);
        }
        self.depth -= 1;
        Ok(start..self.scratch.len())
    }

    /// The value of a computed macro. Any other is loaded, and its name is put back to be expanded.
    #[inline(never)]
    fn predefined(&mut self, name: Token, index: u32) -> Option<Token> {
        let sources = &self.sink.sources;
        let (kind, text) = match PREDEFINED[index as usize].value(self.options.profile) {
            Value::Absent => return Some(name),
            Value::Text(text) => {
                self.load_predefined(name, text);
                self.pending.push(name);
                return None;
            }
            Value::Token(kind) => (kind, self.names.text(name.symbol).to_owned()),
            Value::Line => {
                let presumed = sources.presumed(name.span);
                let number = presumed.map_or(sources.line(name.span).into(), |(number, _)| number);
                (TokenKind::Number, number.to_string())
            }
            Value::File => {
                let named = sources.presumed(name.span).and_then(|(_, file)| file);
                let own = || format!("\"{}\"", escape(sources.source_of(name.span).name()));
                (TokenKind::String, named.map_or_else(own, str::to_owned))
            }
            Value::Counter => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            Value::AddressNone if self.in_condition => (TokenKind::Number, "0".to_owned()),
            Value::AddressNone => {
                if let Some(refusal) = self.options.profile.refusal(Construct::AddressNone) {
                    self.sink
                        .refuse(refusal, name.span)
                        .note("it lets a coordinate outside the image read other memory");
                }
                // A valid mode, so that the sampler draws no second error.
                (TokenKind::Number, "2".to_owned())
            }
        };
        Some(Token {
            kind,
            flags: name.flags & Token::SPACED | length_flag(text.len()),
            symbol: self.names.intern(&text),
            span: name.span,
        })
    }
}

fn end_token(span: Span) -> Token {
    Token {
        kind: TokenKind::Eof,
        flags: 0,
        symbol: sym::EMPTY,
        span,
    }
}

/// Text as it is written within a string literal.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
}
