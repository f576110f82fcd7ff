//! `#pragma` and `_Pragma`. Those that mean something become tokens; the rest are dropped.

use super::condition::evaluate;
use super::expand::BYTES_PER_TOKEN;
use super::{Preprocessor, Result};
use crate::Extension;
use crate::diagnostic::{Code, quote};
use crate::source::Span;
use crate::token::{Symbol, Token, TokenKind, sym};

/// Extensions of OpenCL 1.0 that are part of 1.1.
const CORE_EXTENSIONS: [&str; 5] = [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

impl Preprocessor<'_> {
    /// Obeys the tokens after `#pragma`.
    pub(super) fn pragma(&mut self, line: &[Token]) -> Result {
        let [first, ..] = *line else { return Ok(()) };
        let span = first.span.to(line[line.len() - 1].span);
        let word = |index| {
            line.get(index)
                .map_or("", |t: &Token| t.spelling(&self.names))
        };
        match [0, 1, 2, 3, 4].map(word) {
            ["OPENCL", "EXTENSION", ..] => self.extension(span, &line[2..]),
            ["OPENCL" | "STDC", "FP_CONTRACT", "OFF", ..]
            | ["clang", "fp", "contract", "(", "off"] => {
                self.emit(TokenKind::PragmaContractOff, sym::EMPTY, span);
            }
            ["OPENCL" | "STDC", "FP_CONTRACT", "ON" | "DEFAULT", ..] => {}
            ["unroll", "", ..] => self.emit(TokenKind::PragmaUnroll, sym::EMPTY, span),
            ["unroll", ..] => self.unroll(span, &line[1..])?,
            ["nounroll", ..] => self.emit(TokenKind::PragmaUnroll, Symbol::from_index(1), span),
            ["pack", ..] => self.pack(span, &line[1..])?,
            [verb @ ("push_macro" | "pop_macro"), "(", name, ")", ""] if name.starts_with('"') => {
                let (pushes, name) = (verb == "push_macro", name.trim_matches('"').to_owned());
                let name = self.names.intern(&name);
                match pushes {
                    true => self.macros.push(name),
                    false => self.macros.pop(name),
                }
            }
            ["once", ..] => self.include_once(),
            // These speak to one compiler or editor, and change no result.
            [
                "clang" | "GCC" | "warning" | "message" | "region" | "endregion",
                ..,
            ] => {}
            [name, ..] => {
                let name = match name {
                    "OPENCL" => format!("OPENCL {}", word(1)),
                    _ => name.to_owned(),
                };
                let message = format!("the unknown pragma {} is ignored", quote(name.trim_end()));
                self.sink.report(Code::UnknownPragma, span, message);
            }
        }
        Ok(())
    }

    /// Obeys `_Pragma("..")`, from after its name.
    #[inline(never)]
    pub(super) fn pragma_operator(&mut self, name: Token) -> Result {
        let mut operands = [name; 3];
        let kinds = [TokenKind::LParen, TokenKind::String, TokenKind::RParen];
        for (operand, kind) in operands.iter_mut().zip(kinds) {
            *operand = self.next_expanded()?;
            if operand.kind != kind {
                self.pending.push(*operand);
                let message = "`_Pragma` needs one string in parentheses";
                self.damage(Code::Directive, name.span, message);
                return self.check_errors();
            }
        }
        let literal = self.names.text(operands[1].symbol);
        let text = unescape(&literal[1..literal.len() - 1]);
        let span = name.span.to(operands[2].span);
        let line = self.lex_apart(&text, span);
        if span.is_expanded() {
            self.charge(line.len() + text.len() / BYTES_PER_TOKEN, span)?;
        }
        self.pragma(&line)?;
        self.check_errors()
    }

    fn emit(&mut self, kind: TokenKind, symbol: Symbol, span: Span) {
        self.pending.push(Token {
            kind,
            flags: 0,
            symbol,
            span,
        });
    }

    /// Unrolling is only a hint, so one whose count is not a plain constant is dropped.
    fn unroll(&mut self, span: Span, count: &[Token]) -> Result {
        let mut tokens = self.expand_line(count)?;
        if tokens.iter().any(|token| token.kind == TokenKind::Ident) {
            return Ok(());
        }
        tokens.push(Token {
            kind: TokenKind::Eof,
            ..count[0]
        });
        if let Ok(count @ ..=0x7fff_ffff) =
            evaluate(&tokens, &self.names, self.options.limits.nesting)
        {
            let count = Symbol::from_index(count.max(1) as usize);
            self.emit(TokenKind::PragmaUnroll, count, span);
        }
        Ok(())
    }

    /// Drivers obey `#pragma pack`, so to drop it would change the layout of structs.
    fn pack(&mut self, span: Span, line: &[Token]) -> Result {
        let line = self.expand_line(line)?;
        let words: Vec<_> = line.iter().map(|t| t.spelling(&self.names)).collect();
        let current = self.packing.last().copied().unwrap_or(0);
        let parse = |word: &str| {
            word.parse()
                .ok()
                .filter(|n| matches!(n, 0 | 1 | 2 | 4 | 8 | 16))
        };
        let (pushes, alignment) = match words[..] {
            ["(", ")"] => (false, Some(0)),
            ["(", "pop", ")"] if self.packing.len() > 1 => {
                self.packing.pop();
                (false, self.packing.last().copied())
            }
            ["(", "push", ")"] => (true, Some(current)),
            ["(", "push", ",", alignment, ")"] => (true, parse(alignment)),
            ["(", alignment, ")"] => (false, parse(alignment)),
            _ => (false, None),
        };
        let Some(alignment) = alignment else {
            self.sink
                .report(Code::UnknownPragma, span, "this `#pragma pack` is ignored")
                .help("write `pack(n)`, `pack()`, or `pack(push, n)` and later `pack(pop)`, with 1, 2, 4, 8 or 16");
            return Ok(());
        };
        self.packing.pop();
        self.packing.extend(pushes.then_some(current));
        self.packing.push(alignment);
        self.emit(TokenKind::PragmaPack(alignment), sym::EMPTY, span);
        Ok(())
    }

    /// The tokens after `OPENCL EXTENSION`.
    fn extension(&mut self, span: Span, line: &[Token]) {
        if let Some(&stray) = line.iter().find(|token| token.kind == TokenKind::Stray) {
            return self.report_stray(stray);
        }
        let word = |index| {
            line.get(index)
                .map_or("", |t: &Token| t.spelling(&self.names))
        };
        let is_named = line
            .first()
            .is_some_and(|name| name.kind == TokenKind::Ident);
        let (enables, fault) = match (is_named, word(1), word(2)) {
            (true, ":", "enable" | "require") => (Some(true), None),
            (true, ":", "disable") => (Some(false), None),
            // One kernel of the conformance suite is written so.
            (true, "", _) => (
                Some(true),
                Some("this pragma is taken to end in `: enable`"),
            ),
            _ => (
                None,
                Some("this extension pragma is malformed, and is ignored"),
            ),
        };
        if let Some(message) = fault {
            self.sink
                .report(Code::UnknownPragma, span, message)
                .help("write `#pragma OPENCL EXTENSION name : enable`, or `: disable`");
        }
        let Some(enables) = enables else { return };
        let name = self.names.text(line[0].symbol).to_owned();
        let (profile, usable) = (self.options.profile, self.options.usable_extensions());
        if enables
            && profile.ignores_missing_extensions()
            && !CORE_EXTENSIONS.contains(&name.as_str())
        {
            let known = Extension::ALL.iter().find(|it| it.opencl_name() == name);
            if known.is_none_or(|&known| !usable.has(known)) {
                return self.ignore_extension(&name, known, line[0].span);
            }
        }
        let named = Extension::ALL
            .iter()
            .copied()
            .filter(|&extension| profile.has_extension(extension))
            .filter(|extension| name == extension.opencl_name() || (name == "all" && !enables));
        let mut is_known = !enables || CORE_EXTENSIONS.contains(&name.as_str());
        for extension in named {
            is_known = true;
            if !enables {
                self.emit(TokenKind::PragmaDisable(extension), sym::EMPTY, span);
                continue;
            }
            if !self.options.is_enabled(extension) {
                let message = format!("the host has not enabled the extension `{name}`");
                self.sink
                    .report(Code::ExtensionNotEnabled, line[0].span, message)
                    .help(format!(
                        "pass `--enable {extension}`, or call `enableExtension(\"{extension}\")`; \
                         to do without it, test `#ifdef {name}`"
                    ));
            }
            self.emit(TokenKind::PragmaEnable(extension), sym::EMPTY, span);
        }
        if !is_known {
            self.refuse_extension(&name, line[0].span);
        }
    }

    fn ignore_extension(&mut self, name: &str, known: Option<&Extension>, span: Span) {
        let (state, help) = match known {
            Some(known) => (
                "not enabled",
                format!("pass `--enable {known}`, or test `#ifdef {name}`"),
            ),
            None if name == "all" => ("too broad", "enable each extension by its name".to_owned()),
            None => (
                "not supported",
                "put the pragma, and the code that needs it, under `#ifdef`".to_owned(),
            ),
        };
        let message = format!(
            "the extension {} is {state}, so this pragma is ignored",
            quote(name)
        );
        self.sink
            .report(Code::IgnoredExtension, span, message)
            .help(help);
    }

    fn refuse_extension(&mut self, name: &str, span: Span) {
        let meant = match name {
            "cl_amd_fp64" | "cl_APPLE_fp64_basic_ops" => Some(Extension::Fp64),
            _ => name
                .parse()
                .ok()
                .filter(|&it| self.options.profile.has_extension(it)),
        };
        let help = match (meant, name) {
            (Some(meant), _) => format!(
                "write `{}`, which the host enables as {meant}",
                meant.opencl_name()
            ),
            (_, "all") => "enable each extension by its name".to_owned(),
            (_, "cl_khr_3d_image_writes") => "WebCL has no 3D images: use a buffer".to_owned(),
            _ => {
                "delete the pragma, or put it and the code that needs it under `#ifdef`".to_owned()
            }
        };
        let message = match name {
            "all" => "`all` extensions can be disabled, but not enabled".to_owned(),
            _ => format!("the extension {} is not available in WebCL", quote(name)),
        };
        self.sink
            .report(Code::UnknownExtension, span, message)
            .help(help);
        if let Some(meant) = meant {
            // Each use of the type would otherwise draw an error of its own.
            self.emit(TokenKind::PragmaEnable(meant), sym::EMPTY, span);
        }
    }
}

/// Undoes `\"` and `\\` (C99 6.10.9).
fn unescape(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut characters = literal.chars().peekable();
    while let Some(c) = characters.next() {
        let escaped = characters.next_if(|next| c == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(c));
    }
    text
}
