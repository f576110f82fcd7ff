//! Spans that survive macro expansion.
//!
//! Each end of a [`Span`] is either a byte offset in the spliced files or, with the top bit set, one token
//! of one macro expansion: an expansion takes as many numbers as the macro's body has tokens. So a
//! span is two words, joining spans needs no table, and the way back through the expansions is
//! worked out only when a diagnostic asks. A macro's arguments keep the spans they came with.

use std::ops::Range;
use std::sync::Arc;

use super::file::File;
use super::{Inclusion, LineMark, Location, Source, Splices};
use crate::diagnostic::{Code, Diagnostic, Label, quote};

const EXPANDED: u32 = 1 << 31;

/// Expansions that one diagnostic shows, half from each end of the chain.
const SHOWN_EXPANSIONS: usize = 6;

/// Where some tokens came from. Only the program's [`SourceMap`] can read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    /// The start of a span that came straight from the lexer.
    pub(crate) fn offset(self) -> usize {
        self.start as usize
    }

    /// From the start of this span to the end of `other`.
    #[inline]
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        Span {
            start: self.start,
            end: other.end,
        }
    }

    /// The empty span just before this one.
    pub(crate) fn start(self) -> Span {
        Span {
            start: self.start,
            end: self.start,
        }
    }

    /// The empty span just past this one, where something is missing.
    #[must_use]
    pub fn after(self) -> Span {
        Span {
            start: self.end,
            end: self.end,
        }
    }

    /// Whether either end came from the body of a macro.
    #[inline]
    pub fn is_expanded(self) -> bool {
        (self.start | self.end) & EXPANDED != 0
    }

    /// For the first token of an expansion, the token that is `index` further on in the body.
    #[inline]
    pub(crate) fn nth(self, index: usize) -> Span {
        let at = self.start + index as u32;
        Span { start: at, end: at }
    }
}

/// What a diagnostic needs of a macro.
#[derive(Debug)]
pub(crate) struct Definition {
    pub name: Box<str>,
    /// The tokens of the body. Empty if the macro is not defined in the source.
    pub body: Box<[Span]>,
    /// For a macro that is not defined in the source, what to say of it.
    pub origin: Option<&'static str>,
}

#[derive(Debug)]
struct Expansion {
    first: u32,
    definition: u32,
    call: Span,
    /// The bytes of the outermost call.
    outermost: Range<u32>,
}

/// Turns [`Span`]s into positions and diagnostics.
#[derive(Debug)]
pub struct SourceMap {
    /// The program, and then each inclusion, in the order of their offsets.
    files: Vec<File>,
    definitions: Vec<Definition>,
    expansions: Vec<Expansion>,
    next: u32,
}

impl SourceMap {
    pub(crate) fn new(source: Source) -> Self {
        let program = Inclusion {
            source,
            splices: Arc::default(),
            site: None,
        };
        Self {
            files: vec![File::new(program, 0)],
            definitions: Vec::new(),
            expansions: Vec::new(),
            next: EXPANDED,
        }
    }

    /// The program, without the files that it includes.
    pub fn source(&self) -> &Source {
        self.files[0].source()
    }

    /// The file that [`SourceMap::location`] is in.
    pub fn source_of(&self, span: Span) -> &Source {
        self.resolve(span).0.source()
    }

    /// Where the author would look: for tokens from a macro, the outermost call.
    pub fn location(&self, span: Span) -> Location {
        let (file, range) = self.resolve(span);
        file.source().locate(range)
    }

    /// The text at [`SourceMap::location`].
    pub fn snippet(&self, span: Span) -> &str {
        let (file, range) = self.resolve(span);
        file.source().text().get(range).unwrap_or("")
    }

    /// A remark at `span`, for a diagnostic elsewhere.
    pub fn label(&self, span: Span, message: impl Into<String>) -> Label {
        Label::new(
            self.source_of(span).clone(),
            self.location(span),
            message.into(),
        )
    }

    /// A diagnostic at `span`, with the includes and macro expansions that led there.
    pub fn diagnostic(&self, code: Code, span: Span, message: String) -> Diagnostic {
        let (mut includes, mut root) = (Vec::new(), self.resolve(span).0);
        while let Some(site) = root.inclusion.site {
            includes.push(self.label(site, "included here"));
            root = self.resolve(site).0;
        }
        // Preludes come before the program.
        let rank = root.base.wrapping_sub(1);
        let mut diagnostic = Diagnostic::new(code, self.label(span, message), includes, rank);
        let chain = self.chain(span);
        let hidden = SHOWN_EXPANSIONS / 2..chain.len().saturating_sub(SHOWN_EXPANSIONS / 2);
        for (depth, (definition, tokens)) in chain.iter().enumerate().rev() {
            if hidden.contains(&depth) {
                continue;
            }
            let name = quote(&definition.name);
            diagnostic = match definition.origin {
                Some(origin) => diagnostic.with_note(format!("{name} is {origin}")),
                None => {
                    let body = &definition.body;
                    let spelling = body[tokens.start].to(body[tokens.end - 1]);
                    let label = format!("in this expansion of {name}");
                    diagnostic.with_label(self.label(spelling, label))
                }
            };
        }
        if !hidden.is_empty() {
            let note = format!("{} more macro expansions are not shown", hidden.len());
            diagnostic = diagnostic.with_note(note);
        }
        if let Some((line, file)) = self.presumed(span) {
            let file = file.map(|file| format!(" of {}", quote(file.trim_matches('"'))));
            let file = file.unwrap_or_default();
            diagnostic = diagnostic.with_note(format!("by `#line`, this is line {line}{file}"));
        }
        diagnostic
    }

    pub(crate) fn set_splices(&mut self, splices: Splices) {
        self.files[0].inclusion.splices = Arc::new(splices);
    }

    /// Adds a file, and gives the offset of its first byte. The limit on source size keeps that far
    /// below 2^31.
    pub(crate) fn include(&mut self, inclusion: Inclusion) -> u32 {
        let base = self.files.last().map_or(0, File::end);
        self.files.push(File::new(inclusion, base));
        base
    }

    pub(crate) fn define(&mut self, definition: Definition) -> u32 {
        self.definitions.push(definition);
        self.definitions.len() as u32 - 1
    }

    /// Records a call of a macro whose body has `tokens` tokens, and gives the span of the first.
    /// The limit on expansion keeps the sum of all `tokens` far below 2^31.
    #[inline]
    pub(crate) fn expand(&mut self, definition: u32, tokens: usize, call: Span) -> Span {
        let first = self.next;
        self.next += tokens as u32;
        let outermost = self.outermost(call);
        self.expansions.push(Expansion {
            first,
            definition,
            call,
            outermost,
        });
        Span {
            start: first,
            end: first,
        }
    }

    /// Renumbers the lines after the one that `end` is on.
    pub(crate) fn mark_line(&mut self, end: Span, number: u32, file: Option<Arc<str>>) {
        let (from, index) = (self.line(end) + 1, self.file_at(end.start));
        self.files[index].mark_line(LineMark { from, number, file });
    }

    /// The number and file that a `#line` gives to the line of a span, if one does.
    pub(crate) fn presumed(&self, span: Span) -> Option<(u64, Option<&str>)> {
        self.resolve(span).0.presumed(self.line(span))
    }

    /// The line of [`SourceMap::location`].
    pub(crate) fn line(&self, span: Span) -> u32 {
        let (file, range) = self.resolve(span);
        file.source().line_of(range.start)
    }

    /// Whether a comment asks not to be warned of this here.
    pub(crate) fn is_silenced(&self, code: Code, span: Span) -> bool {
        self.resolve(span).0.silences().has(self.line(span), code)
    }

    fn file_at(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.base <= offset) - 1
    }

    /// The file and the bytes at [`SourceMap::location`].
    fn resolve(&self, span: Span) -> (&File, Range<usize>) {
        let offsets = self.outermost(span);
        let file = &self.files[self.file_at(offsets.start)];
        (file, file.range(offsets))
    }

    /// The offsets at [`SourceMap::location`].
    #[inline]
    pub(crate) fn outermost(&self, span: Span) -> Range<u32> {
        let cover = |end: u32| match self.expansion(end) {
            Some(expansion) => expansion.outermost.clone(),
            None => end..end,
        };
        // A macro can put its arguments in any order, so either end may come first.
        let (start, end) = (cover(span.start), cover(span.end));
        start.start.min(end.start)..start.end.max(end.end)
    }

    #[inline]
    fn expansion(&self, end: u32) -> Option<&Expansion> {
        if end & EXPANDED == 0 {
            return None;
        }
        match self.expansions.last() {
            Some(last) if last.first <= end => Some(last),
            _ => {
                let after = self.expansions.partition_point(|e| e.first <= end);
                self.expansions.get(after.checked_sub(1)?)
            }
        }
    }

    /// The macros that a span came through, innermost first, each with the tokens of its body.
    fn chain(&self, mut span: Span) -> Vec<(&Definition, Range<usize>)> {
        let mut chain = Vec::new();
        // Of two ends in different expansions, the later expansion cannot contain the other.
        while let Some(expansion) = self.expansion(span.start.max(span.end)) {
            let inside = |end: u32| end.checked_sub(expansion.first).map(|index| index as usize);
            let (start, end) = (inside(span.start), inside(span.end));
            let ends = start.into_iter().chain(end);
            let tokens = ends.clone().min().unwrap_or(0)..ends.max().unwrap_or(0) + 1;
            if start.is_some() {
                span.start = expansion.call.start;
            }
            if end.is_some() {
                span.end = expansion.call.end;
            }
            // A macro that is merely the first or last operand did not lead to the whole span.
            let definition = &self.definitions[expansion.definition as usize];
            let is_operand = (start.is_none() || end.is_none())
                && !self.encloses(
                    expansion,
                    if start.is_none() {
                        span.start
                    } else {
                        span.end
                    },
                );
            if !is_operand {
                chain.push((definition, tokens));
            }
        }
        chain
    }

    /// Whether `end` is among the arguments of an expansion.
    fn encloses(&self, expansion: &Expansion, end: u32) -> bool {
        let call = expansion.call;
        match self.expansion(end) {
            Some(other) if other.first > self.expansion(call.start).map_or(0, |e| e.first) => {
                call.start < other.call.start && other.call.start < call.end
            }
            _ => call.start < end && end < call.end,
        }
    }
}

/// The map of an empty source, which stands in a tree until validation has finished with its own.
impl Default for SourceMap {
    fn default() -> Self {
        Self::new(Source::new("", ""))
    }
}
