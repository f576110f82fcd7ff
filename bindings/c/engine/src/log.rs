//! Diagnostics as the Khronos validator's flat list, in which notes are messages of their own.

use std::ops::Range;

use webcl_validator::{Code, Diagnostic, Location, Source};

/// `clv_program_log_level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Level {
    /// Adds to the last warning or error.
    Note = 0,
    /// Does not refuse the program.
    Warning = 1,
    /// Refuses the program.
    Error = 2,
}

/// One entry of the log.
#[derive(Debug)]
pub struct Message {
    /// How grave it is.
    pub level: Level,
    /// One line.
    pub text: String,
    pub code: Code,
    /// The file that it is about, and where in that.
    pub source: Source,
    pub location: Option<Location>,
}

impl Message {
    /// The bytes of the line on which the message's span starts, without the line's ending.
    pub fn line(&self) -> Option<Range<usize>> {
        let source = self.source.text();
        let (before, after) = source.split_at_checked(self.location?.range().start)?;
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.find(['\r', '\n']).unwrap_or(after.len());
        Some(start..end)
    }
}

pub fn flatten(diagnostics: &[Diagnostic]) -> Vec<Message> {
    let mut log = Vec::new();
    for diagnostic in diagnostics {
        let mut add = |level: Level, text: &str, source: &Source, location: Option<Location>| {
            log.push(Message {
                level,
                text: text.to_owned(),
                code: diagnostic.code(),
                source: source.clone(),
                location,
            });
        };
        let level = if diagnostic.is_error() {
            Level::Error
        } else {
            Level::Warning
        };
        add(
            level,
            diagnostic.message(),
            diagnostic.source(),
            Some(diagnostic.location()),
        );
        for label in diagnostic.labels() {
            add(
                Level::Note,
                label.message(),
                label.source(),
                Some(label.location()),
            );
        }
        for note in diagnostic.include_notes() {
            add(Level::Note, &note, diagnostic.source(), None);
        }
        let notes = diagnostic.notes().iter().map(String::as_str);
        for note in notes.chain(diagnostic.help()) {
            add(Level::Note, note, diagnostic.source(), None);
        }
    }
    log
}
