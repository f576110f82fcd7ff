//! Lines that start with `#` (C99 6.10).

use super::define::Meaning;
use super::{Preprocessor, Result};
use crate::diagnostic::{Code, quote};
use crate::source::Span;
use crate::token::{Token, TokenKind, sym};

/// Characters of an `#error` or `#warning` that are shown.
const LONGEST_MESSAGE: usize = 500;

/// An `#if` that has not met its `#endif`.
pub(super) struct Conditional {
    pub span: Span,
    /// One of its groups has been chosen.
    is_taken: bool,
    /// Its `#else`, once that has been seen.
    otherwise: Option<Span>,
}

impl Preprocessor<'_> {
    /// Obeys the directive that starts with `hash`, and skips any lines that it excludes.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Token) -> Result {
        let Some(name) = self.lexer.next_in_line(&mut self.names) else {
            return Ok(());
        };
        let span = hash.span.to(name.span);
        match (name.kind, name.symbol) {
            (TokenKind::Ident, sym::IF | sym::IFDEF | sym::IFNDEF) => {
                self.conditionals.push(Conditional {
                    span,
                    is_taken: false,
                    otherwise: None,
                });
                if !self.enters_group(name, span)? {
                    self.skip_groups()?;
                }
            }
            (TokenKind::Ident, sym::ELIF | sym::ELSE | sym::ENDIF) => {
                if !self.enters_group(name, span)? {
                    self.skip_groups()?;
                }
            }
            (TokenKind::Ident, sym::DEFINE) => {
                if let Some(name) = self.macro_name(span) {
                    self.with_line(|this, line| {
                        this.define(name, line);
                        Ok(())
                    })?;
                }
            }
            (TokenKind::Ident, sym::UNDEF) => {
                if let Some(name) = self.macro_name(span) {
                    self.macros.set(name.symbol, Meaning::Nothing);
                    self.end_directive();
                }
            }
            (TokenKind::Ident, sym::INCLUDE) if self.options.files.resolver.is_some() => {
                self.include(span)?
            }
            (TokenKind::Ident, sym::PRAGMA) => self.with_line(Self::pragma)?,
            (TokenKind::Ident, sym::LINE) => self.with_line(|this, line| {
                let line = this.expand_line(line)?;
                this.renumber(span, &line);
                Ok(())
            })?,
            // `# 12 "file" 1`, as a preprocessor that has already run leaves it.
            (TokenKind::Number, _) => self.with_line(|this, line| {
                let line: Vec<_> = [name].into_iter().chain(line.first().copied()).collect();
                this.renumber(span, &line);
                Ok(())
            })?,
            (TokenKind::Ident, sym::ERROR) => {
                let message = self.author_message("#error");
                self.damage(Code::ErrorDirective, span, message);
            }
            (TokenKind::Ident, sym::WARNING) => {
                let message = self.author_message("#warning");
                self.sink.report(Code::WarningDirective, span, message);
            }
            _ => self.refuse_directive(name, span),
        }
        self.check_errors()
    }

    fn refuse_directive(&mut self, name: Token, span: Span) {
        self.lexer.skip_line();
        let spelling = name.spelling(&self.names);
        if name.kind == TokenKind::Stray {
            self.report_stray(name);
        } else if matches!(spelling, "include" | "include_next" | "import" | "embed")
            && self.options.files.resolver.is_none()
        {
            let message = format!("WebCL has no file system, so no `#{spelling}`");
            self.damage(Code::Include, span, message)
                .help("put the text of the file here, or join the files before building");
        } else {
            let message = format!("unknown directive {}", quote(&format!("#{spelling}")));
            let help = match spelling {
                "include_next" | "import" => "write `#include`",
                "elseif" | "elsif" => "write `#elif`",
                "elifdef" => "write `#elif defined NAME`",
                "elifndef" => "write `#elif !defined NAME`",
                _ => {
                    "the directives are `#define`, `#undef`, `#if`, `#ifdef`, `#ifndef`, `#elif`, \
                     `#else`, `#endif`, `#line`, `#error`, `#warning` and `#pragma`"
                }
            };
            self.damage(Code::Directive, span, message).help(help);
        }
    }

    /// Reads the rest of the line.
    pub(super) fn with_line<T>(
        &mut self,
        read: impl FnOnce(&mut Self, &[Token]) -> Result<T>,
    ) -> Result<T> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        while let Some(token) = self.lexer.next_in_line(&mut self.names) {
            line.push(token);
        }
        let result = read(self, &line);
        self.line = line;
        result
    }

    /// The name after `#define`, `#undef` or `#ifdef`. Without one, the line is reported and skipped.
    fn macro_name(&mut self, directive: Span) -> Option<Token> {
        match self.lexer.next_in_line(&mut self.names) {
            Some(name) if name.is(sym::DEFINED) => {
                self.damage(Code::Directive, name.span, "`defined` cannot name a macro");
            }
            Some(name) if name.kind == TokenKind::Ident => return Some(name),
            Some(stray) if stray.kind == TokenKind::Stray => self.report_stray(stray),
            Some(other) => {
                let message = format!("expected the name of a macro, found {}", self.quoted(other));
                self.damage(Code::Directive, other.span, message);
            }
            None => {
                self.damage(Code::Directive, directive, "expected the name of a macro");
            }
        }
        self.lexer.skip_line();
        None
    }

    /// Skips the rest of a line that should have nothing more.
    pub(super) fn end_directive(&mut self) {
        if let Some(extra) = self.lexer.next_in_line(&mut self.names) {
            self.lexer.skip_line();
            let message = "text at the end of this directive is ignored";
            self.sink
                .report(Code::ExtraTokens, extra.span, message)
                .help("delete it, or make it a comment");
        }
    }

    fn author_message(&mut self, directive: &str) -> String {
        let text = self.lexer.skip_line();
        let words = text.split_whitespace().flat_map(|word| [" ", word]);
        let text = words.flat_map(str::chars).take(LONGEST_MESSAGE);
        directive.chars().chain(text).collect()
    }

    /// Takes the innermost conditional, unless another file opened it.
    pub(super) fn innermost_conditional(&mut self) -> Option<Conditional> {
        let is_own = self.conditionals.len() > self.includes.outer_conditionals();
        self.conditionals.pop_if(|_| is_own)
    }

    /// Obeys a directive of the innermost conditional. Gives whether the lines after it count.
    fn enters_group(&mut self, name: Token, span: Span) -> Result<bool> {
        let Some(mut open) = self.innermost_conditional() else {
            let message = format!("`#{}` without `#if`", name.spelling(&self.names));
            self.damage(Code::Directive, span, message);
            self.lexer.skip_line();
            return Ok(true);
        };
        if name.is(sym::ENDIF) {
            self.end_directive();
            if self.conditionals.len() == self.includes.outer_conditionals() {
                self.end_outermost_group();
            }
            return Ok(true);
        }
        if let Some(otherwise) = open.otherwise {
            let message = format!("`#{}` after `#else`", name.spelling(&self.names));
            self.damage(Code::Directive, span, message)
                .label(otherwise, "the `#else`");
        }
        let enters = match name.symbol {
            sym::ELSE => {
                open.otherwise = Some(span);
                self.end_directive();
                !open.is_taken
            }
            _ if open.is_taken => false,
            sym::IFDEF | sym::IFNDEF => self.macro_name(span).is_some_and(|tested| {
                self.end_directive();
                self.is_defined(tested) == name.is(sym::IFDEF)
            }),
            _ => self.with_line(|this, line| this.condition(span, line))?,
        };
        open.is_taken |= enters;
        self.conditionals.push(open);
        if matches!(name.symbol, sym::ELIF | sym::ELSE)
            && self.conditionals.len() == self.includes.outer_conditionals() + 1
        {
            self.end_outermost_group();
        }
        Ok(enters)
    }

    /// Skips to the next group of the innermost conditional that counts, or past its `#endif`.
    fn skip_groups(&mut self) -> Result {
        let mut depth = 0_usize;
        while let Some(hash) = self.lexer.skip_to_directive(&mut self.names) {
            let name = self.lexer.next_in_line(&mut self.names);
            let Some(name) = name.filter(|name| name.kind == TokenKind::Ident) else {
                continue;
            };
            match name.symbol {
                sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                sym::ENDIF if depth > 0 => depth -= 1,
                sym::ELIF | sym::ELSE | sym::ENDIF if depth == 0 => {
                    if self.enters_group(name, hash.span.to(name.span))? {
                        break;
                    }
                    self.check_errors()?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `#line`.
    fn renumber(&mut self, directive: Span, line: &[Token]) {
        let number = line.first().map_or("", |token| token.spelling(&self.names));
        let number = number.parse::<u32>().ok().filter(|&n| n <= i32::MAX as u32);
        let file = line.get(1);
        let (Some(number), None | Some(TokenKind::String)) = (number, file.map(|file| file.kind))
        else {
            let message = "`#line` needs a number below 2^31, and then perhaps a string";
            self.sink.report(Code::Directive, directive, message);
            return;
        };
        let file = file.map(|file| self.names.text(file.symbol).into());
        // The lexer is at the line feed, which a splice may have put on a later line.
        self.sink
            .sources
            .mark_line(self.lexer.at_byte(), number, file);
    }
}
