//! The C99 preprocessor. Files come from the host's resolver.
//!
//! Work is linear in the source and in the budget for expansion, to which every token that a macro
//! reads or makes is charged. The only recursion is into macro arguments and `#if` operands, and the
//! nesting limit bounds it.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod pragma;
mod predefined;
mod stray;
mod substitute;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Report, Sink, quote};
use crate::lexer::Lexer;
use crate::profile::{Construct, LONGEST_IDENTIFIER};
use crate::source::{Inclusion, Span, Splices};
use crate::token::{Interner, Symbol, Token, TokenKind, sym};
use crate::{Options, Source};
use define::Macros;
use directive::Conditional;
use expand::Active;
use include::Includes;
pub(crate) use predefined::PREDEFINED;

/// A program after preprocessing.
pub(crate) struct Preprocessed {
    /// Ends with the only `Eof`. There is no `Stray`, `Hash` or `HashHash`, and no identifier that is
    /// too long and has not been reported.
    pub tokens: Vec<Token>,
    pub names: Interner,
}

/// Gives `None` after an error that leaves the tokens not worth parsing. An `EndOfPart` stands between parts.
pub(crate) fn preprocess_parts(
    parts: &[(&Source, &Options)],
    sink: &mut Sink,
) -> Option<Preprocessed> {
    let mut whole = Preprocessed {
        tokens: Vec::new(),
        names: Interner::new(),
    };
    for (source, options) in parts {
        whole = preprocess(source, options, whole, sink)?;
    }
    Some(whole)
}

fn preprocess(
    source: &Source,
    options: &Options,
    Preprocessed { mut tokens, names }: Preprocessed,
    sink: &mut Sink,
) -> Option<Preprocessed> {
    let defines = options.defines.iter();
    let size = source.text().len() + defines.map(|(a, b)| a.len() + b.len()).sum::<usize>();
    let limit = options.limits.source_bytes;
    if size > limit {
        let message = format!("the source size passes the limit of {limit} bytes");
        sink.report(Code::SourceLimit, Span::default(), message)
            .help("split the program, or pass large tables in buffers");
        return None;
    }
    if source.text().trim_ascii_start().is_empty() && options.files.preludes.is_empty() {
        sink.report(Code::EmptySource, Span::default(), "the source is empty");
    }
    let (text, splices) = Splices::apply(source.text());
    let mut base = 0;
    if let Some(end) = tokens.last_mut() {
        end.kind = TokenKind::EndOfPart;
        base = sink.sources.include(Inclusion {
            source: source.clone(),
            splices: splices.into(),
            site: None,
        });
    } else {
        sink.sources.set_splices(splices);
    }
    let texts = typed_arena::Arena::with_capacity(1);
    let mut preprocessor = Preprocessor {
        options,
        sink,
        lexer: Lexer::at_offset(&text, base),
        includes: Includes::new(&texts, size),
        names,
        macros: Macros::new(options),
        pending: Vec::new(),
        active: Vec::new(),
        scratch: Vec::new(),
        line: Vec::new(),
        conditionals: Vec::new(),
        packing: Vec::new(),
        budget: options.limits.expansion_tokens,
        depth: 0,
        counter: 0,
        carried_space: 0,
        in_condition: false,
        is_damaged: false,
        reported: FxHashSet::default(),
    };
    let tokens = preprocessor.run(source, tokens).ok()?;
    let names = preprocessor.names;
    (!preprocessor.is_damaged).then_some(Preprocessed { tokens, names })
}

/// A limit was passed, and has been reported.
struct Stop;

type Result<T = ()> = std::result::Result<T, Stop>;

struct Preprocessor<'a> {
    options: &'a Options,
    sink: &'a mut Sink,
    lexer: Lexer<'a>,
    includes: Includes<'a>,
    names: Interner,
    macros: Macros,
    /// Tokens to read before the lexer's, last first. An `Eof` fences off an argument or a line.
    pending: Vec<Token>,
    /// The macros that are being expanded, outermost first.
    active: Vec<Active>,
    /// A stack of the arguments and results of calls in progress.
    scratch: Vec<Token>,
    /// A buffer for the tokens of a directive.
    line: Vec<Token>,
    conditionals: Vec<Conditional>,
    /// The alignments that `#pragma pack` has pushed, and then the one in force.
    packing: Vec<u8>,
    /// Tokens that expansion may still handle.
    budget: usize,
    /// Arguments that are being expanded.
    depth: u32,
    /// The next value of `__COUNTER__`.
    counter: u32,
    /// The spacing of a macro that expanded to nothing, for the next token.
    carried_space: u8,
    in_condition: bool,
    /// Tokens are missing or wrong, so that a parser would report only the consequences.
    is_damaged: bool,
    /// Long identifiers and odd spaces, each of which is reported once.
    reported: FxHashSet<Symbol>,
}

impl Preprocessor<'_> {
    fn run(&mut self, source: &Source, mut tokens: Vec<Token>) -> Result<Vec<Token>> {
        for (name, value) in &self.options.defines {
            self.define_from_options(name, value);
        }
        self.begin_files(source)?;
        let limit = self.options.limits.tokens;
        tokens.reserve((source.text().len() / 2).min(limit));
        loop {
            if self.pending.is_empty() && self.active.is_empty() {
                self.copy_plain_tokens(&mut tokens, limit);
            }
            if let Some(excess) = tokens.get(limit) {
                let message = format!("here the program passes the limit of {limit} tokens");
                self.damage(Code::TokenLimit, excess.span, message)
                    .help("split the program, or pass large tables in buffers");
                return Err(Stop);
            }
            let token = self.next_expanded()?;
            match token.kind {
                TokenKind::Ident if token.has(Token::LONG) => {
                    self.check_length(token);
                    tokens.push(token);
                }
                TokenKind::Ident if token.symbol == sym::U_PRAGMA => self.pragma_operator(token)?,
                TokenKind::Stray | TokenKind::Hash | TokenKind::HashHash => {
                    self.report_stray(token);
                    self.check_errors()?;
                }
                TokenKind::Eof => {
                    self.check_closed();
                    // "Unexpected end" is best shown just after the last token.
                    let span = tokens.last().map_or(token.span, |last| last.span.after());
                    tokens.push(Token { span, ..token });
                    return Ok(tokens);
                }
                _ => tokens.push(token),
            }
        }
    }

    /// Most tokens go straight from the lexer to the output. This stops at the first that may not,
    /// and leaves it to be read again.
    #[inline(never)]
    fn copy_plain_tokens(&mut self, tokens: &mut Vec<Token>, limit: usize) {
        use TokenKind::{Eof, Hash, HashHash, Stray};
        while tokens.len() <= limit {
            let token = self.lexer.next(&mut self.names);
            // Only an identifier has a symbol that names a macro, so its kind needs no test.
            if self.macros.is_macro(token.symbol)
                | (token.symbol == sym::U_PRAGMA)
                | token.has(Token::LONG)
                | matches!(token.kind, Eof | Stray | Hash | HashHash)
            {
                return self.lexer.put_back(token);
            }
            tokens.push(token);
        }
    }

    fn check_closed(&mut self) {
        if let Some(span) = self.lexer.unclosed_comment {
            self.damage(Code::Unterminated, span, "this comment is never closed")
                .help("end it with `*/`");
        } else if let Some(open) = self.innermost_conditional() {
            self.damage(
                Code::Unterminated,
                open.span,
                "this conditional is never closed",
            )
            .help("end it with `#endif`");
        }
    }

    fn check_length(&mut self, name: Token) {
        let text = self.names.text(name.symbol);
        if text.len() > LONGEST_IDENTIFIER
            && let Some(refusal) = self
                .options
                .profile
                .refusal(Construct::LongIdentifier(text.len()))
            && self.reported.insert(name.symbol)
        {
            self.sink.refuse(refusal, name.span);
        }
    }

    /// Stops once there are more errors than will be shown.
    fn check_errors(&self) -> Result {
        if self.sink.is_full() {
            Err(Stop)
        } else {
            Ok(())
        }
    }

    /// Reports an error after which the program is not parsed.
    fn damage(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        self.is_damaged = true;
        self.sink.report(code, span, message)
    }

    fn quoted(&self, token: Token) -> String {
        quote(token.spelling(&self.names))
    }

    /// The tokens of text that is not in the source, all at `span`.
    fn lex_apart(&mut self, text: &str, span: Span) -> Vec<Token> {
        let mut lexer = Lexer::new(text);
        let mut tokens = Vec::new();
        loop {
            let token = lexer.next(&mut self.names);
            if token.kind == TokenKind::Eof {
                return tokens;
            }
            tokens.push(Token { span, ..token });
        }
    }
}
