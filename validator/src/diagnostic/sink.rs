//! Collects the diagnostics of one run, up to a cap.

use super::{Code, Diagnostic, Level, Rules, Severity};
use crate::profile::Refusal;
use crate::source::{SourceMap, Span};
use crate::{Options, Source};

/// The diagnostics so far, and the map that gives them their positions.
pub(crate) struct Sink {
    pub sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
    rules: Rules,
    cap: usize,
    errors: usize,
    warnings: usize,
    /// Warnings that the host has made errors. They leave the program fit to be checked further.
    denied: usize,
    /// What was last reported. The same fault in each use of one macro argument is one fault.
    last: Option<(Code, std::ops::Range<u32>)>,
}

impl Sink {
    pub fn new(source: Source, options: &Options) -> Self {
        Self {
            sources: SourceMap::new(source),
            diagnostics: Vec::new(),
            rules: options.rules.clone(),
            cap: options.limits.diagnostics,
            errors: 0,
            warnings: 0,
            denied: 0,
            last: None,
        }
    }

    /// Whether a diagnostic here would be of use to the host and the author.
    pub fn wants(&self, code: Code, span: Span) -> bool {
        self.rules.level_at(code, span, &self.sources) != Level::Allow
    }

    /// Reports a diagnostic, of the severity that the rules give it. Past the cap it is only counted.
    #[cold]
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        let level = self.rules.level_at(code, span, &self.sources);
        let (count, cap) = match (code.severity(), level) {
            (Severity::Error, _) => (&mut self.errors, self.cap.max(1)),
            (_, Level::Deny) => (&mut self.denied, self.cap.max(1)),
            (_, Level::Warn) => (&mut self.warnings, self.cap),
            (_, Level::Allow) => {
                return Report {
                    sink: self,
                    diagnostic: None,
                };
            }
        };
        let key = Some((code, self.sources.outermost(span)));
        let message = message.into();
        let is_repeat = key == self.last
            && self
                .diagnostics
                .last()
                .is_some_and(|last| last.message() == message);
        let mut diagnostic = None;
        if !is_repeat {
            *count += 1;
            if *count <= cap {
                self.last = key;
                diagnostic = Some(self.sources.diagnostic(code, span, message).at_level(level));
            }
        }
        Report {
            sink: self,
            diagnostic,
        }
    }

    /// Reports what a profile forbids.
    pub fn refuse(&mut self, refusal: Refusal, span: Span) -> Report<'_> {
        self.report(refusal.code, span, refusal.message)
            .help(refusal.help)
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether an error has been dropped, so that there is no point in going on.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.errors > self.cap.max(1)
    }

    /// The diagnostics in order of position, and the map.
    pub fn finish(mut self) -> (Vec<Diagnostic>, SourceMap) {
        self.diagnostics.sort_by_cached_key(Diagnostic::order);
        let cut_short = [
            (
                self.is_full() || self.denied > self.cap.max(1),
                Severity::Error,
            ),
            (self.warnings > self.cap, Severity::Warning),
        ];
        for (_, severity) in cut_short.into_iter().filter(|&(is_cut, _)| is_cut) {
            if let Some(last) = self
                .diagnostics
                .iter_mut()
                .rfind(|d| d.severity() == severity)
            {
                last.0
                    .notes
                    .push(format!("further {severity}s are not shown"));
            }
        }
        (self.diagnostics, self.sources)
    }
}

/// A diagnostic that can still be added to. It is filed when this is dropped.
pub(crate) struct Report<'a> {
    sink: &'a mut Sink,
    diagnostic: Option<Diagnostic>,
}

impl Report<'_> {
    /// What to write instead.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.diagnostic = self.diagnostic.take().map(|d| d.with_help(help));
        self
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.diagnostic = self.diagnostic.take().map(|d| d.with_note(note));
        self
    }

    /// Points at another place, such as an earlier declaration.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        let sources = &self.sink.sources;
        let add = |d: Diagnostic| d.with_label(sources.label(span, message));
        self.diagnostic = self.diagnostic.take().map(add);
        self
    }
}

impl Drop for Report<'_> {
    fn drop(&mut self) {
        self.sink.diagnostics.extend(self.diagnostic.take());
    }
}
