//! Which warnings are wanted: what the host says of each, and what the program's comments do.

use rustc_hash::FxHashSet;

use super::{Code, Diagnostic, Severity};
use crate::Source;
use crate::hir::{SourceMap, Span, Tree};

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// It is not reported.
    Allow,
    /// It is reported.
    Warn,
    /// It is an error.
    Deny,
}

/// The host's choice of warnings.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(crate) all: bool,
    pub(crate) levels: Vec<(Code, Level)>,
}

impl Rules {
    /// What becomes of a diagnostic at this place.
    pub(crate) fn level_at(&self, code: Code, span: Span, sources: &SourceMap) -> Level {
        let level = match self.levels.iter().find(|(known, _)| *known == code) {
            _ if code.severity() == Severity::Error => return Level::Deny,
            Some(&(_, level)) => level,
            None if code.is_optional() && !self.all => Level::Allow,
            None => Level::Warn,
        };
        match level == Level::Allow || sources.is_silenced(code, span) {
            true => Level::Allow,
            false => level,
        }
    }

    /// Whether any of the rules of `-Wall` is on.
    pub(crate) fn has_optional(&self) -> bool {
        let is_on = |&(code, level): &(Code, Level)| code.is_optional() && level != Level::Allow;
        self.all || self.levels.iter().any(is_on)
    }
}

impl Diagnostic {
    pub(super) fn at_level(self, level: Level) -> Self {
        if level == Level::Deny {
            self.into_error()
        } else {
            self
        }
    }
}

impl Tree {
    /// A warning of a later stage, unless the host or a comment has switched it off.
    pub fn warning(&self, code: Code, span: Span, message: &str) -> Option<Diagnostic> {
        let level = self.rules.level_at(code, span, &self.sources);
        (level != Level::Allow).then(|| {
            self.sources
                .diagnostic(code, span, message.to_owned())
                .at_level(level)
        })
    }
}

const MARKER: &str = "webcl-allow:";

/// The warnings that comments such as `// webcl-allow: data-race, no-effect` silence, by line. A comment
/// speaks for its own line or, if it starts that line, for the next too.
#[derive(Debug)]
pub(crate) struct Silences(FxHashSet<(u32, Code)>);

impl Silences {
    pub fn of(source: &Source) -> Self {
        let (text, mut silenced) = (source.text(), FxHashSet::default());
        for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
            let opened = text[..at].trim_end_matches([' ', '\t']);
            let Some(before) = opened.strip_suffix("//").or(opened.strip_suffix("/*")) else {
                continue;
            };
            let before = before.trim_end_matches([' ', '\t']);
            let is_alone = before.is_empty() || before.ends_with('\n');
            let line = source.line_of(at);
            // What follows the codes is the author's reason.
            let is_listed = |c: char| c.is_ascii_alphanumeric() || "-, \t".contains(c);
            let list = text[at + MARKER.len()..].split(|c| !is_listed(c)).next();
            let words = list.unwrap_or_default().split([',', ' ', '\t']);
            for code in words
                .filter(|word| !word.is_empty())
                .map_while(Code::from_name)
            {
                silenced.extend([(line, code), (line + u32::from(is_alone), code)]);
            }
        }
        Self(silenced)
    }

    pub fn has(&self, line: u32, code: Code) -> bool {
        self.0.contains(&(line, code))
    }
}
