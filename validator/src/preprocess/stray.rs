//! Says what a character is, when it is none that C has.

use super::Preprocessor;
use crate::diagnostic::{Code, quote};
use crate::token::{Token, TokenKind};

impl Preprocessor<'_> {
    #[cold]
    pub(super) fn report_stray(&mut self, token: Token) {
        let text = token.spelling(&self.names);
        let first = text.chars().next().unwrap_or(' ');
        let point = format!("U+{:04X}", u32::from(first));
        let (code, message, help) = match first {
            '"' | '\'' => {
                let what = if first == '"' {
                    "string"
                } else {
                    "character constant"
                };
                let help = format!("end it with `{first}` on the same line");
                (
                    Code::Unterminated,
                    format!("this {what} is never closed"),
                    help,
                )
            }
            _ => {
                let (what, help) = match (token.kind, lookalike(first)) {
                    (TokenKind::Hash | TokenKind::HashHash, _) => (
                        format!("stray {}", quote(text)),
                        "a directive must be the first thing on its line".to_owned(),
                    ),
                    (_, Some((name, ""))) => (format!("{name} ({point})"), "delete it".to_owned()),
                    (_, Some((name, " "))) => (
                        format!("{name} ({point})"),
                        "replace it, and any others, with an ordinary space".to_owned(),
                    ),
                    (_, Some((name, plain))) => (
                        format!("{name} `{first}` ({point})"),
                        format!("replace it with `{plain}`"),
                    ),
                    _ => describe(first, &point),
                };
                (Code::StrayCharacter, format!("{what} in code"), help)
            }
        };
        // Text pasted from a web page has the same odd space on every line.
        let is_space = matches!(lookalike(first), Some((_, " ")));
        self.is_damaged = true;
        if !is_space || self.reported.insert(token.symbol) {
            self.sink.report(code, token.span, message).help(help);
        }
    }
}

fn describe(c: char, point: &str) -> (String, String) {
    let (what, help) = match c {
        '\\' => (
            "stray `\\`".to_owned(),
            "a backslash joins lines only if it is the last thing on its line",
        ),
        '\u{fffd}' => (
            "bytes that are not text".to_owned(),
            "save the file as UTF-8",
        ),
        _ if c.is_control() => (format!("control character {point}"), "delete it"),
        _ if c.is_alphanumeric() || c == '$' => (
            format!("the character `{c}` ({point})"),
            "a name may have only ASCII letters, digits and `_`",
        ),
        _ if c.is_ascii() => (format!("stray `{c}`"), "delete it"),
        _ => (
            format!("the character `{c}` ({point})"),
            "only comments and strings may hold such characters",
        ),
    };
    (what, help.to_owned())
}

/// The name of a character that word processors and web pages put in, and what it stands for.
fn lookalike(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("no-break space", " "),
        '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => ("typographic space", " "),
        '\u{85}' | '\u{2028}' | '\u{2029}' => ("Unicode line separator", " "),
        '\u{200b}'..='\u{200d}' | '\u{2060}' => ("zero-width space", ""),
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            ("text direction mark", "")
        }
        '\u{ad}' => ("soft hyphen", ""),
        '‘' | '’' | '‚' | '′' | '´' => ("curly quote", "'"),
        '“' | '”' | '„' | '″' => ("curly quote", "\""),
        '‐' | '‑' | '‒' | '–' | '—' => ("typographic dash", "-"),
        '−' => ("typographic minus sign", "-"),
        '×' | '∗' | '·' => ("multiplication sign", "*"),
        '÷' => ("division sign", "/"),
        '≤' => ("mathematical sign", "<="),
        '≥' => ("mathematical sign", ">="),
        '≠' => ("mathematical sign", "!="),
        '…' => ("ellipsis", "..."),
        '\u{37e}' => ("Greek question mark", ";"),
        '；' => ("full-width semicolon", ";"),
        '，' => ("full-width comma", ","),
        '（' => ("full-width parenthesis", "("),
        '）' => ("full-width parenthesis", ")"),
        _ => return None,
    })
}
