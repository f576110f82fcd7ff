//! Cuts text into preprocessing tokens (C99 6.4).
//!
//! The text has no trigraphs or line splices left. The lexer reports nothing: what is not a token
//! becomes a `Stray`, which is an error only if it survives preprocessing.

mod bytes;
mod punctuation;

use crate::source::Span;
use crate::token::{Interner, Token, TokenKind, sym};
use bytes::{BLANK, FIRST, LETTER, SECOND, SKIP_STOP, SPACE_START, is};
use punctuation::{Spelt, punctuation, single};

/// Bytes in the longest token that is not [`Token::LONG`].
const SHORT: usize = 32;

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// What spans add to a position in the text.
    base: usize,
    at: usize,
    /// Flags for the next token.
    flags: u8,
    /// The start of a comment that runs to the end of the text.
    pub unclosed_comment: Option<Span>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::at_offset(text, 0)
    }

    /// For a file whose spans start at `base`.
    pub fn at_offset(text: &'a str, base: u32) -> Self {
        Self {
            base: base as usize,
            // DOS editors end a file with Ctrl-Z, and C programs pass a string with its NUL.
            text: text.trim_end_matches(['\x1a', '\0']),
            at: 0,
            flags: Token::LINE_START,
            unclosed_comment: None,
        }
    }

    /// The next token, or `Eof` for ever.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        self.skip_space::<true>();
        self.token(names)
    }

    /// The next token of this line.
    #[inline]
    pub fn next_in_line(&mut self, names: &mut Interner) -> Option<Token> {
        self.skip_space::<false>();
        let is_over = self.at >= self.text.len() || self.byte(self.at) == b'\n';
        (!is_over).then(|| self.token(names))
    }

    /// Goes back to the token that [`Lexer::next`] has just given.
    #[inline]
    pub fn put_back(&mut self, token: Token) {
        self.at = token.span.offset() - self.base;
        self.flags = token.flags & (Token::SPACED | Token::LINE_START);
    }

    /// Whether the next token is `(`.
    pub fn sees_parenthesis(&mut self) -> bool {
        self.skip_space::<true>();
        self.byte(self.at) == b'('
    }

    /// The span of the next byte.
    pub fn at_byte(&self) -> Span {
        self.span(self.at..self.text.len().min(self.at + 1))
    }

    /// Skips to the end of this line, and gives what was there.
    pub fn skip_line(&mut self) -> &'a str {
        let start = self.at;
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let stop = rest.iter().position(|&byte| is(byte, SKIP_STOP));
            self.at += stop.unwrap_or(rest.len());
            match self.byte(self.at) {
                b'/' => self.at = self.comment_end(self.at).unwrap_or(self.at + 1),
                b'"' | b'\'' => self.at = self.quote_end(self.at).0,
                _ => return &self.text[start..self.at],
            }
        }
    }

    /// Skips whole lines up to the next directive, and gives its `#`.
    pub fn skip_to_directive(&mut self, names: &mut Interner) -> Option<Token> {
        loop {
            self.skip_line();
            self.skip_space::<true>();
            match self.text.as_bytes()[self.at..] {
                [] => return None,
                [b'#', ..] | [b'%', b':', ..] => {
                    let token = self.token(names);
                    if token.kind == TokenKind::Hash {
                        return Some(token);
                    }
                }
                _ => {}
            }
        }
    }

    /// Takes `"name"` or `<name>`, in which neither escapes nor comments count, if that comes next.
    pub fn header_name(&mut self) -> Option<(&'a str, Span)> {
        self.skip_space::<false>();
        let close = match self.byte(self.at) {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let length = memchr::memchr2(close, b'\n', &self.text.as_bytes()[self.at + 1..])?;
        let range = self.at..self.at + length + 2;
        (self.byte(range.end - 1) == close).then(|| {
            self.at = range.end;
            (&self.text[range.clone()], self.span(range))
        })
    }

    #[inline(always)]
    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.base + range.start..self.base + range.end)
    }

    /// Zero past the end.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// Most tokens come after one space or none, which takes no branch to tell apart.
    #[inline(always)]
    fn skip_space<const LINES: bool>(&mut self) {
        let is_spaced = self.byte(self.at) == b' ';
        self.at += usize::from(is_spaced);
        self.flags |= Token::SPACED * u8::from(is_spaced);
        if is(self.byte(self.at), SPACE_START) {
            self.skip_more_space::<LINES>();
        }
    }

    fn skip_more_space<const LINES: bool>(&mut self) {
        let mut at = self.at;
        loop {
            let byte = self.byte(at);
            if is(byte, BLANK) {
                at += 1;
            } else if LINES && byte == b'\n' {
                self.flags |= Token::LINE_START;
                at = bytes::indentation_end(self.text.as_bytes(), at + 1);
            } else if byte == b'/'
                && let Some(end) = self.comment_end(at)
            {
                at = end;
            } else if byte == 0xEF && self.text[at..].starts_with('\u{feff}') {
                // Files are joined with their byte order marks.
                at += 3;
            } else {
                break;
            }
        }
        if at != self.at {
            self.flags |= Token::SPACED;
            self.at = at;
        }
    }

    /// The end of the comment that starts with the `/` at `start`, if one does.
    fn comment_end(&mut self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let found = match self.byte(start + 1) {
            b'/' => memchr::memchr(b'\n', &bytes[start..]).map(|length| start + length),
            b'*' => {
                let body = bytes.len().min(start + 3);
                let mut ends = memchr::memchr_iter(b'/', &bytes[body..]).map(|at| body + at + 1);
                let end = ends.find(|&end| bytes[end - 2] == b'*');
                if end.is_none() {
                    self.unclosed_comment = Some(self.span(start..start + 2));
                }
                end
            }
            _ => return None,
        };
        Some(found.unwrap_or(bytes.len()))
    }

    /// The end of the literal that starts at `start`, or else of its line, and whether it is closed.
    fn quote_end(&self, start: usize) -> (usize, bool) {
        let bytes = self.text.as_bytes();
        let mut at = start + 1;
        while at < bytes.len() && bytes[at] != b'\n' {
            if bytes[at] == bytes[start] {
                return (at + 1, true);
            }
            at += 1 + usize::from(bytes[at] == b'\\' && self.byte(at + 1) != b'\n');
        }
        (at.min(bytes.len()), false)
    }

    fn number_end(&self, mut at: usize) -> usize {
        loop {
            at = bytes::word_end(self.text.as_bytes(), at + 1);
            match (self.byte(at - 1), self.byte(at)) {
                (_, b'.') | (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => {}
                _ => return at,
            }
        }
    }

    /// One character, or a whole name if it has a letter that C does not.
    #[cold]
    fn stray_end(&self, start: usize) -> usize {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let rest = &self.text[start..];
        match rest.find(|c| !is_letter(c)) {
            Some(0) => start + rest.chars().next().map_or(0, char::len_utf8),
            Some(length) => start + length,
            None => self.text.len(),
        }
    }

    /// Names and single punctuators are nine tokens in ten.
    #[inline(always)]
    fn token(&mut self, names: &mut Interner) -> Token {
        let start = self.at;
        let first = self.byte(start);
        let (kind, symbol);
        if is(first, LETTER) {
            self.at = bytes::word_end(self.text.as_bytes(), start);
            self.flags |= length_flag(self.at - start);
            kind = TokenKind::Ident;
            symbol = names.intern_within(self.text, start, self.at);
        } else {
            (kind, symbol) = (single(first), sym::EMPTY);
            if (kind == TokenKind::Stray) | is(first, FIRST) & is(self.byte(start + 1), SECOND) {
                return self.other_token(names);
            }
            self.at += 1;
        }
        Token {
            kind,
            flags: std::mem::take(&mut self.flags),
            symbol,
            span: self.span(start..self.at),
        }
    }

    #[inline(never)]
    fn other_token(&mut self, names: &mut Interner) -> Token {
        let start = self.at;
        let mut flags = std::mem::take(&mut self.flags);
        let (kind, end) = match self.byte(start) {
            b'0'..=b'9' => (TokenKind::Number, self.number_end(start)),
            b'.' if self.byte(start + 1).is_ascii_digit() => {
                (TokenKind::Number, self.number_end(start))
            }
            quote @ (b'"' | b'\'') => match self.quote_end(start) {
                (end, false) => (TokenKind::Stray, end),
                (end, true) if quote == b'"' => (TokenKind::String, end),
                (end, true) => (TokenKind::Char, end),
            },
            _ => match punctuation(&self.text.as_bytes()[start..]) {
                Spelt::Plain(kind, length) => {
                    self.at = start + length;
                    return Token {
                        kind,
                        flags,
                        symbol: sym::EMPTY,
                        span: self.span(start..self.at),
                    };
                }
                Spelt::Digraph(kind, length) => {
                    flags |= Token::DIGRAPH;
                    (kind, start + length)
                }
                Spelt::Not => (TokenKind::Stray, self.stray_end(start)),
            },
        };
        self.at = end;
        Token {
            kind,
            flags: flags | length_flag(end - start),
            symbol: names.intern_within(self.text, start, end),
            span: self.span(start..end),
        }
    }
}

/// [`Token::LONG`], if a token of this many bytes needs it.
#[inline]
pub(crate) fn length_flag(bytes: usize) -> u8 {
    if bytes > SHORT { Token::LONG } else { 0 }
}
