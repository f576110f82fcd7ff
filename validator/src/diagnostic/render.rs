//! Diagnostics as text.
//!
//! codespan-reporting draws the picture, but never sees the source itself. It gets an excerpt: only
//! the lines that are pointed at, with control characters made visible and long lines cut down to
//! the part that matters. So the size of the output does not depend on the size of the input.

use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};

use super::{Diagnostic, Severity, printable, visible};
use crate::{Location, Source};

/// Bytes of a long line that are shown on each side of a position.
const CONTEXT: usize = 80;

/// Includes that are shown, half from each end of the chain.
const SHOWN_INCLUDES: usize = 10;

/// A way to show a [`Diagnostic`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// The message, the lines concerned, notes and help.
    #[default]
    Plain,
    /// The same, with ANSI colours.
    Colored,
    /// One line: `file:line:column: error[code]: message`.
    Short,
}

impl Diagnostic {
    /// The message, the lines concerned, notes and help, ending in a line feed.
    pub fn render(&self) -> String {
        self.render_as(Style::Plain)
    }

    /// The diagnostic in a given style, ending in a line feed.
    pub fn render_as(&self, style: Style) -> String {
        let picture = match style {
            Style::Plain => self.draw(Buffer::no_color()),
            Style::Colored => self.draw(Buffer::ansi()),
            Style::Short => None,
        };
        picture.unwrap_or_else(|| {
            format!(
                "{}:{}:{}: {}[{}]: {}\n",
                printable(self.source().name()),
                self.location().line(),
                self.location().column(),
                self.severity(),
                self.code(),
                self.message()
            )
        })
    }

    /// The chain of includes in words, with the middle of a long one left out.
    #[doc(hidden)]
    pub fn include_notes(&self) -> impl Iterator<Item = String> {
        let includes = self.included_from();
        let hidden = SHOWN_INCLUDES / 2..includes.len().saturating_sub(SHOWN_INCLUDES / 2);
        includes
            .iter()
            .enumerate()
            .filter_map(move |(depth, site)| {
                if hidden.contains(&depth) {
                    return (depth == hidden.start)
                        .then(|| format!("{} more includes are not shown", hidden.len()));
                }
                let name = printable(site.source().name());
                Some(format!("included from {name}:{}", site.location().line()))
            })
    }

    fn draw(&self, mut buffer: Buffer) -> Option<String> {
        let mut places = vec![(self.source(), self.location(), "")];
        places.extend(
            self.labels()
                .iter()
                .map(|it| (it.source(), it.location(), it.message())),
        );
        let (mut excerpts, mut labels) = (Excerpts(Vec::new()), Vec::new());
        for &(source, location, message) in &places {
            let known = excerpts.0.iter().position(|it| it.source.is(source));
            let file = known.unwrap_or_else(|| {
                let here = places.iter().filter(|place| place.0.is(source));
                let here = here.map(|place| place.1);
                // The heading of another file is that of its first label.
                let first = here.clone().min().filter(|_| !labels.is_empty());
                excerpts
                    .0
                    .push(Excerpt::new(source, first.unwrap_or(location), here));
                excerpts.0.len() - 1
            });
            let range = excerpts.0[file].range(location);
            labels.push(match labels.is_empty() {
                true => codespan::Label::primary(file, range),
                false => codespan::Label::secondary(file, range).with_message(message),
            });
        }
        let notes = self.include_notes().chain(self.notes().iter().cloned());
        let notes = notes.map(|note| format!("note: {note}"));
        let help = self.help().map(|help| format!("help: {help}"));
        let diagnostic = match self.severity() {
            Severity::Error => codespan::Diagnostic::error(),
            Severity::Warning => codespan::Diagnostic::warning(),
        }
        .with_code(self.code())
        .with_message(self.message())
        .with_labels(labels)
        .with_notes(notes.chain(help).collect());
        let config = term::Config {
            chars: term::Chars::ascii(),
            ..term::Config::default()
        };
        term::emit_to_write_style(&mut buffer, &config, &excerpts, &diagnostic).ok()?;
        let text = String::from_utf8(buffer.into_inner()).ok()?;
        Some(
            text.trim_end()
                .lines()
                .flat_map(|line| [line.trim_end(), "\n"])
                .collect(),
        )
    }
}

/// The lines that a diagnostic shows, in a form that is safe to print.
struct Excerpt<'a> {
    source: &'a Source,
    primary: Location,
    text: String,
    /// Where each row starts in `text`, and its line in the source.
    rows: Vec<(usize, u32)>,
    /// For each offset in the source that is pointed at, the offset in `text`.
    offsets: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    fn new(source: &'a Source, primary: Location, all: impl Iterator<Item = Location>) -> Self {
        let mut points: Vec<_> = all
            .flat_map(|at| {
                [
                    (at.line(), at.range().start),
                    (at.end_line(), at.range().end),
                ]
            })
            .collect();
        points.sort_unstable();
        points.dedup();
        let mut excerpt = Self {
            source,
            primary,
            text: String::new(),
            rows: Vec::new(),
            offsets: Vec::new(),
        };
        for points in points.chunk_by(|a, b| a.0 == b.0) {
            let line = points[0].0;
            // One skipped line is drawn in full, and more are drawn as a gap, so that blank rows
            // can stand in for them.
            match excerpt.rows.last().map(|&(_, last)| line - last) {
                None | Some(1) => {}
                Some(2) => excerpt.push_line(line - 1, &[]),
                Some(_) => excerpt.push_gap(line),
            }
            excerpt.push_line(line, points);
        }
        excerpt
    }

    /// Rows for the lines before `line`: those that a label of several lines shows, and blanks.
    fn push_gap(&mut self, line: u32) {
        let config = term::Config::default();
        let shown = (config.start_context_lines + config.end_context_lines + 2) as u32;
        let first = self.rows.last().map_or(1, |&(_, last)| last + 1);
        let head = first..line.min(first + shown);
        let tail = line.saturating_sub(shown).max(head.end)..line;
        for line in head.chain(tail) {
            self.push_line(line, &[]);
        }
    }

    fn push_line(&mut self, line: u32, points: &[(u32, usize)]) {
        self.rows.push((self.text.len(), line));
        let Range { start, end } = self.source.line_range(line);
        let mut from = start;
        for &(_, point) in points {
            let to = point.clamp(from, end);
            self.push_text(from..to, from > start, true);
            self.offsets.push((point, self.text.len()));
            from = to;
        }
        self.push_text(from..end, true, false);
        self.text.push('\n');
    }

    /// Adds source text. If it is long, only the ends that are asked for are kept.
    fn push_text(&mut self, range: Range<usize>, keep_start: bool, keep_end: bool) {
        let text = &self.source.text()[range];
        let show = |c| if c == '\t' { c } else { visible(c) };
        if text.len() <= 2 * CONTEXT {
            return self.text.extend(text.chars().map(show));
        }
        let boundary = |at| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        if keep_start {
            self.text
                .extend(text[..boundary(CONTEXT)].chars().map(show));
        }
        self.text.push_str("...");
        if keep_end {
            self.text
                .extend(text[boundary(text.len() - CONTEXT)..].chars().map(show));
        }
    }

    fn range(&self, location: Location) -> Range<usize> {
        let find = |offset| {
            let found = self.offsets.iter().find(|&&(point, _)| point == offset);
            found.map_or(0, |&(_, at)| at)
        };
        find(location.range().start)..find(location.range().end)
    }
}

/// One for each file that a diagnostic shows.
struct Excerpts<'a>(Vec<Excerpt<'a>>);

impl<'a> Files<'a> for Excerpts<'_> {
    type FileId = usize;
    type Name = std::borrow::Cow<'a, str>;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<Self::Name, files::Error> {
        Ok(printable(self.0[file].source.name()))
    }

    fn source(&'a self, file: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[file].text)
    }

    fn line_index(&'a self, file: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0[file]
            .rows
            .partition_point(|&(start, _)| start <= offset)
            - 1)
    }

    fn line_number(&'a self, file: usize, row: usize) -> Result<usize, files::Error> {
        Ok(self.0[file]
            .rows
            .get(row)
            .map_or(0, |&(_, line)| line as usize))
    }

    /// Asked only for the heading, which gives the primary position.
    fn column_number(&'a self, file: usize, _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.0[file].primary.column() as usize)
    }

    fn line_range(&'a self, file: usize, row: usize) -> Result<Range<usize>, files::Error> {
        let Excerpt { rows, text, .. } = &self.0[file];
        let start = |row: usize| rows.get(row).map_or(text.len(), |&(at, _)| at);
        Ok(start(row)..start(row + 1))
    }
}
