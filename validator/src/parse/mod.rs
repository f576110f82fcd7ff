//! The parser: recursive descent over preprocessed tokens, driving the [`Checker`].
//!
//! Every recursion passes through [`Parser::enter`], so the nesting limit bounds the stack. The
//! recursive functions are kept thin, with messages composed in cold ones, since a debug build gives
//! each temporary a slot of its own. Chains of operators, of `else if` and of labels are loops.
//!
//! A syntax error is reported where it is found and unwinds, as [`Stop`], to the enclosing statement,
//! member or declaration, from where [`recovery`] finds a place to go on. Nothing is read twice.

mod attribute;
mod declaration;
mod declarator;
mod expression;
mod initializer;
mod primary;
mod recovery;
mod specifiers;
mod statement;
mod tagged;

use crate::check::{Checker, Name};
use crate::diagnostic::{Sink, quote};
use crate::hir::{ExprId, Span, StmtId, Tree, Unroll};
use crate::token::{Interner, Symbol, Token, TokenKind, sym};
use crate::{Code, Options, Source};

/// Parses and checks tokens that end in `Eof`. The tree is valid only if no error was reported.
pub(crate) fn parse(
    tokens: &[Token],
    names: &Interner,
    parts: &[(&Source, &Options)],
    sink: &mut Sink,
) -> Tree {
    let mut parser = Parser {
        tokens,
        position: 0,
        token: tokens[0],
        previous: tokens[0].span,
        depth: 0,
        unroll: None,
        pack: None,
        has_nested_function: false,
        recovered: Vec::new(),
        statements: Vec::new(),
        operators: Vec::new(),
        derivations: Vec::new(),
        check: Checker::new(names, parts[0].1, sink, tokens.len()),
    };
    parser.check.expect_parts(&parts[1..]);
    parser.take_pragmas();
    parser.program();
    parser.check.finish()
}

/// An error has been reported, and the construct that it is in cannot be read further.
#[derive(Clone, Copy, Debug)]
struct Stop;

type Parsed<T> = Result<T, Stop>;

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    /// The token at `position`, which is never a pragma.
    token: Token,
    /// The last token that was taken.
    previous: Span,
    depth: u32,
    /// A request to unroll, and the position of the token that it stands before.
    unroll: Option<(usize, Unroll)>,
    /// The greatest alignment of a member that `#pragma pack` allows.
    pack: Option<u8>,
    has_nested_function: bool,
    /// The tokens of each construct that had a syntax error, in order.
    recovered: Vec<std::ops::Range<usize>>,

    // Stacks that nested constructs share, each using what lies above the length that it found.
    /// Statements of the open blocks.
    statements: Vec<StmtId>,
    /// Left operands that wait for their right ones.
    operators: Vec<(ExprId, expression::Pending)>,
    derivations: Vec<declarator::Derivation>,

    check: Checker<'a>,
}

impl Parser<'_> {
    /// Takes the current token, unless it is the end, and gives its span.
    #[inline]
    fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        if let Some(&next) = self.tokens.get(self.position + 1) {
            self.position += 1;
            self.token = next;
            if next.kind.is_pragma() {
                self.take_pragmas();
            }
        }
        self.previous
    }

    #[cold]
    fn take_pragmas(&mut self) {
        let mut unroll = None;
        while self.token.kind.is_pragma() {
            match self.token.kind {
                TokenKind::PragmaEnable(extension) => self.check.set_extension(extension, true),
                TokenKind::PragmaDisable(extension) => self.check.set_extension(extension, false),
                TokenKind::PragmaUnroll => unroll = Some(Unroll(self.token.unroll_count())),
                TokenKind::PragmaPack(align) => self.pack = Some(align).filter(|&align| align > 0),
                TokenKind::PragmaContractOff => self.check.tree.contraction_off = true,
                _ => {}
            }
            self.position += 1;
            self.token = self.tokens[self.position];
        }
        self.unroll = unroll.map(|unroll| (self.position, unroll));
    }

    /// The token `distance` after the current one.
    #[inline]
    fn peek(&self, distance: usize) -> Token {
        let ahead = self.tokens[self.position..].iter();
        let found = ahead.filter(|token| !token.kind.is_pragma()).nth(distance);
        *found.unwrap_or(&self.tokens[self.tokens.len() - 1])
    }

    #[inline]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    fn eat_keyword(&mut self, keyword: Symbol) -> bool {
        let is_there = self.token.is(keyword);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.at(kind) {
            Ok(self.advance())
        } else {
            Err(self.missing(kind))
        }
    }

    /// Takes an identifier that is not a keyword, if there is one.
    #[inline]
    fn optional_name(&mut self) -> Option<Name> {
        let symbol = self.token.symbol;
        (self.at(TokenKind::Ident) && !symbol.is_keyword()).then(|| Name {
            symbol,
            span: self.advance(),
        })
    }

    #[inline]
    fn name(&mut self, what: &str) -> Parsed<Name> {
        self.optional_name().ok_or_else(|| self.missing_name(what))
    }

    /// OpenCL C has keywords that are ordinary names in C, as in `int local = 1;`.
    #[cold]
    fn missing_name(&mut self, what: &str) -> Stop {
        let before = self.tokens[self.position.saturating_sub(1)];
        let is_opencl_keyword = before.kind == TokenKind::Ident
            && (sym::HALF..=sym::READ_WRITE).contains(&before.symbol);
        if !is_opencl_keyword || self.at(TokenKind::Ident) {
            return self.expected(what);
        }
        let keyword = self.check.quoted(before.symbol);
        let message = format!("expected {what}, but {keyword} is a keyword in OpenCL C");
        self.refuse(Code::Syntax, before.span, &message, "choose another name")
    }

    /// From `start` to the last token taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    /// Goes one level deeper. After an error there is no need to [`Parser::leave`].
    #[inline]
    fn enter(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > self.check.limits.nesting {
            self.check.too_deep(self.token.span, "this");
        }
        if self.check.has_given_up() {
            Err(Stop)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The current token, as a message names it.
    fn found(&self) -> String {
        let text = quote(self.token.spelling(self.check.names));
        match self.token.kind {
            TokenKind::Eof => "the end of the program".into(),
            TokenKind::Ident if self.token.symbol.is_keyword() => format!("the keyword {text}"),
            _ => text,
        }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Stop {
        let message = format!("expected {what}, found {}", self.found());
        let span = if self.at(TokenKind::Eof) {
            self.previous.after()
        } else {
            self.token.span
        };
        self.check.report(Code::Syntax, span, message);
        Stop
    }

    /// Reports missing punctuation where it should be: just after the last token.
    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Stop {
        let wanted = kind.punctuation().unwrap_or_default();
        let message = format!("expected `{wanted}`, found {}", self.found());
        self.check
            .report(Code::Syntax, self.previous.after(), message);
        Stop
    }

    /// Reports a construct that WebCL lacks.
    #[cold]
    fn refuse(&mut self, code: Code, span: Span, message: &str, help: &str) -> Stop {
        self.check.report(code, span, message).help(help);
        Stop
    }
}
