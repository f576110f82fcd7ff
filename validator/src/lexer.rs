//! Cuts text into preprocessing tokens (C99 6.4).
//!
//! The text has no trigraphs or line splices left. The lexer reports nothing: what is not a token
//! becomes a `Stray`, which is an error only if it survives preprocessing.

use crate::source::Span;
use crate::token::{Interner, Token, TokenKind, sym};

/// Bytes in the longest token that is not [`Token::LONG`].
const SHORT: usize = 32;

/// Letters, digits and the underscore.
const WORD: u8 = 1;
/// White space within a line.
const BLANK: u8 = 2;
/// What can hide the end of a line, or is one.
const SKIP_STOP: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
            b' ' | b'\t' | b'\r' | 0x0b | 0x0c => BLANK,
            b'\n' | b'/' | b'"' | b'\'' => SKIP_STOP,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Flags for the next token.
    flags: u8,
    /// The start of a comment that runs to the end of the text.
    pub unclosed_comment: Option<Span>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            // DOS editors end a file with Ctrl-Z, and C programs pass a string with its NUL.
            text: text.trim_end_matches(['\x1a', '\0']),
            at: 0,
            flags: Token::LINE_START,
            unclosed_comment: None,
        }
    }

    /// The next token, or `Eof` for ever.
    #[inline]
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

    /// Whether the next token is `(`.
    pub fn sees_parenthesis(&mut self) -> bool {
        self.skip_space::<true>();
        self.byte(self.at) == b'('
    }

    /// The span of the next byte.
    pub fn at_byte(&self) -> Span {
        Span::new(self.at..self.text.len().min(self.at + 1))
    }

    /// Skips to the end of this line, and gives what was there.
    pub fn skip_line(&mut self) -> &'a str {
        let start = self.at;
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let stop = rest.iter().position(|&byte| class(byte) & SKIP_STOP != 0);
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

    /// Zero past the end.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn skip_space<const LINES: bool>(&mut self) {
        let mut at = self.at;
        loop {
            let byte = self.byte(at);
            if class(byte) & BLANK != 0 {
                at += 1;
            } else if LINES && byte == b'\n' {
                self.flags |= Token::LINE_START;
                at += 1;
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
                    self.unclosed_comment = Some(Span::new(start..start + 2));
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

    #[inline]
    fn word_end(&self, mut at: usize) -> usize {
        while class(self.byte(at)) & WORD != 0 {
            at += 1;
        }
        at
    }

    fn number_end(&self, mut at: usize) -> usize {
        loop {
            at = self.word_end(at + 1);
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

    #[inline(always)]
    fn token(&mut self, names: &mut Interner) -> Token {
        let start = self.at;
        let mut flags = std::mem::take(&mut self.flags);
        let (kind, end) = match self.byte(start) {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => (TokenKind::Ident, self.word_end(start + 1)),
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
                        span: Span::new(start..self.at),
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
            span: Span::new(start..end),
        }
    }
}

/// [`Token::LONG`], if a token of this many bytes needs it.
#[inline]
pub(crate) fn length_flag(bytes: usize) -> u8 {
    if bytes > SHORT { Token::LONG } else { 0 }
}

#[inline]
fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

enum Spelt {
    Plain(TokenKind, usize),
    Digraph(TokenKind, usize),
    Not,
}

#[inline(always)]
fn punctuation(bytes: &[u8]) -> Spelt {
    use TokenKind::*;
    let (kind, length) = match bytes {
        [] => (Eof, 0),
        [b'(', ..] => (LParen, 1),
        [b')', ..] => (RParen, 1),
        [b'[', ..] => (LBracket, 1),
        [b']', ..] => (RBracket, 1),
        [b'{', ..] => (LBrace, 1),
        [b'}', ..] => (RBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semi, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b':', b'>', ..] => return Spelt::Digraph(RBracket, 2),
        [b':', ..] => (Colon, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'+', b'=', ..] => (PlusEq, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'=', ..] => (MinusEq, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'=', ..] => (StarEq, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashEq, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b':', b'%', b':', ..] => return Spelt::Digraph(HashHash, 4),
        [b'%', b':', ..] => return Spelt::Digraph(Hash, 2),
        [b'%', b'>', ..] => return Spelt::Digraph(RBrace, 2),
        [b'%', b'=', ..] => (PercentEq, 2),
        [b'%', ..] => (Percent, 1),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'&', b'=', ..] => (AmpEq, 2),
        [b'&', ..] => (Amp, 1),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'|', b'=', ..] => (PipeEq, 2),
        [b'|', ..] => (Pipe, 1),
        [b'^', b'=', ..] => (CaretEq, 2),
        [b'^', ..] => (Caret, 1),
        [b'!', b'=', ..] => (Ne, 2),
        [b'!', ..] => (Bang, 1),
        [b'=', b'=', ..] => (EqEq, 2),
        [b'=', ..] => (Eq, 1),
        [b'<', b'<', b'=', ..] => (ShlEq, 3),
        [b'<', b'<', ..] => (Shl, 2),
        [b'<', b'=', ..] => (Le, 2),
        [b'<', b':', ..] => return Spelt::Digraph(LBracket, 2),
        [b'<', b'%', ..] => return Spelt::Digraph(LBrace, 2),
        [b'<', ..] => (Lt, 1),
        [b'>', b'>', b'=', ..] => (ShrEq, 3),
        [b'>', b'>', ..] => (Shr, 2),
        [b'>', b'=', ..] => (Ge, 2),
        [b'>', ..] => (Gt, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        _ => return Spelt::Not,
    };
    Spelt::Plain(kind, length)
}
