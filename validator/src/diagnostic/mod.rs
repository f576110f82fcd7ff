//! Diagnostics: what they hold, how they are collected, and how they are shown.

mod codes;
mod render;
mod rules;
mod sink;

use std::borrow::Cow;
use std::fmt;

pub use codes::Code;
pub use render::Style;
pub(crate) use rules::Silences;
pub use rules::{Level, Rules};
pub(crate) use sink::{Report, Sink};

use crate::{Location, Source};

/// Whether a diagnostic rejects the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The program is accepted, but may not do what its author meant.
    Warning,
    /// The program is rejected.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Something wrong with a program, and where.
///
/// `Display` gives the text of [`Diagnostic::render`]. No message holds a control character.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    code: Code,
    severity: Severity,
    primary: Label,
    includes: Vec<Label>,
    /// The order of the program or prelude that it is in or was included from.
    rank: u32,
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
}

/// Another place that bears on a [`Diagnostic`]: a declaration, or the body of a macro.
#[derive(Clone, Debug)]
pub struct Label {
    source: Source,
    location: Location,
    message: String,
}

impl Label {
    pub(crate) fn new(source: Source, location: Location, message: String) -> Self {
        Self {
            source,
            location,
            message: clean(message),
        }
    }

    /// The file that the place is in. Without includes, that is the diagnostic's source.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The place, in [`Label::source`].
    pub fn location(&self) -> Location {
        self.location
    }

    /// What is there.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Diagnostic {
    pub(crate) fn new(code: Code, primary: Label, includes: Vec<Label>, rank: u32) -> Self {
        Self(Box::new(Contents {
            code,
            severity: code.severity(),
            primary,
            includes,
            rank,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
        }))
    }

    /// The rule that was broken. Codes are stable; the wording of messages is not.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Whether this rejects the program.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.primary.message
    }

    /// The file that this is about: the program, or one that it includes.
    pub fn source(&self) -> &Source {
        &self.0.primary.source
    }

    /// Where it is wrong. For code from a macro, this is the outermost call.
    pub fn location(&self) -> Location {
        self.0.primary.location
    }

    /// The `#include` lines that led to [`Diagnostic::source`], innermost first.
    pub fn included_from(&self) -> &[Label] {
        &self.0.includes
    }

    /// Sorts diagnostics in the order in which the preprocessor came to their places.
    #[doc(hidden)]
    pub fn order(&self) -> Vec<usize> {
        let places = self.0.includes.iter().rev().chain([&self.0.primary]);
        let starts = places.map(|place| place.location.range().start);
        [self.0.rank as usize].into_iter().chain(starts).collect()
    }

    /// Other places that bear on it.
    pub fn labels(&self) -> &[Label] {
        &self.0.labels
    }

    /// Facts that help to understand it.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to write instead.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Makes a warning an error, as `-Werror` does.
    #[must_use]
    pub fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(clean(help.into()));
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(clean(note.into()));
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_label(mut self, label: Label) -> Self {
        self.0.labels.push(label);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render())
    }
}

impl std::error::Error for Diagnostic {}

/// The author's text in backticks, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// Replaces each character that could steer a terminal, or reorder text, with a visible one.
#[doc(hidden)]
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| visible(c) == c) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.chars().map(visible).collect())
    }
}

fn visible(c: char) -> char {
    match c {
        // Unicode has a picture for each ASCII control character.
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f' => '\u{2421}',
        '\u{80}'..='\u{9f}'
        | '\u{ad}'
        | '\u{61c}'
        | '\u{200b}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

fn clean(text: String) -> String {
    match printable(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(clean) => clean,
    }
}
