//! Collects the diagnostics of one run, up to a cap.

use super::{Code, Diagnostic, Severity};
use crate::source::{SourceMap, Span};
use crate::{Limits, Source};

/// The diagnostics so far, and the map that gives them their positions.
pub(crate) struct Sink {
    pub sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
    cap: usize,
    errors: usize,
    warnings: usize,
    /// What was last reported. The same fault in each use of one macro argument is one fault.
    last: Option<(Code, std::ops::Range<usize>)>,
}

impl Sink {
    pub fn new(source: Source, limits: &Limits) -> Self {
        Self {
            sources: SourceMap::new(source),
            diagnostics: Vec::new(),
            cap: limits.diagnostics,
            errors: 0,
            warnings: 0,
            last: None,
        }
    }

    /// Reports a diagnostic, of the severity that its code has. Past the cap it is only counted.
    #[cold]
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        let (count, cap) = match code.severity() {
            Severity::Error => (&mut self.errors, self.cap.max(1)),
            Severity::Warning => (&mut self.warnings, self.cap),
        };
        let key = Some((code, self.sources.range(span)));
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
                diagnostic = Some(self.sources.diagnostic(code, span, message));
            }
        }
        Report {
            sink: self,
            diagnostic,
        }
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
        self.diagnostics.sort_by_key(|d| d.location().range().start);
        let cut_short = [
            (self.is_full(), Severity::Error),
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
        let add = |d: Diagnostic| d.with_label(sources.location(span), message);
        self.diagnostic = self.diagnostic.take().map(add);
        self
    }
}

impl Drop for Report<'_> {
    fn drop(&mut self) {
        self.sink.diagnostics.extend(self.diagnostic.take());
    }
}
