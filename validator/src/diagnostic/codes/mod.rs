//! The registry of diagnostic codes: the one source of `--explain` and of the rules page.
//!
//! Each file here declares the codes of one stage with [`codes!`]. A test validates every example:
//! the wrong one must draw its code, and the right one must draw nothing. A published code keeps its
//! name and its meaning.

use std::fmt;

use super::Severity;

/// Declares codes, as constants of [`Code`], and a list of them called `ALL`.
///
/// ```text
/// /// One sentence that says what is wrong.
/// ///
/// /// Why, and what to write instead, in Markdown.
/// Error Goto "goto" {
///     wrong: "kernel void k() { goto end; end: ; }",
///     right: "kernel void k() { }",
/// }
/// ```
///
/// An example may start with a line such as `// options: --enable KHR_fp64 -D N=4`. One that would
/// be too long to show, or that needs a launch to go wrong, is left out.
macro_rules! codes {
    ($(
        $(#[doc = $doc:literal])+
        $severity:ident $name:ident $id:literal { $(wrong: $wrong:expr, right: $right:expr $(,)?)? }
    )*) => {
        #[allow(non_upper_case_globals)]
        impl super::Code {
            $(
                #[doc(hidden)]
                pub const $name: Self = Self(&super::Rule {
                    id: $id,
                    severity: crate::Severity::$severity,
                    text: &[$($doc),+],
                    examples: &[$($wrong, $right)?],
                });
            )*
        }

        pub(super) const ALL: &[super::Code] = &[$(super::Code::$name),*];
    };
}

mod builtins;
mod command;
mod language;
mod limits;
mod mistakes;
mod preprocessor;
mod restrictions;
mod rewriter;

const GROUPS: &[(&str, &[Code])] = &[
    ("Text and preprocessor", preprocessor::ALL),
    ("What WebCL leaves out", restrictions::ALL),
    ("Language", language::ALL),
    ("Built-in functions", builtins::ALL),
    ("Likely mistakes", mistakes::ALL),
    ("Limits", limits::ALL),
    ("Rewriting and running", rewriter::ALL),
    ("The command", command::ALL),
];

struct Rule {
    id: &'static str,
    severity: Severity,
    /// Lines of a doc comment.
    text: &'static [&'static str],
    /// Nothing, or a wrong program and a right one.
    examples: &'static [&'static str],
}

/// The stable name of a rule, such as `goto`, with its explanation.
#[derive(Clone, Copy)]
pub struct Code(&'static Rule);

impl Code {
    /// Every code, grouped by topic.
    pub fn all() -> impl Iterator<Item = Code> {
        GROUPS.iter().flat_map(|(_, codes)| codes.iter().copied())
    }

    /// The code that [`Code::as_str`] spells as `name`.
    pub fn from_name(name: &str) -> Option<Code> {
        Self::all().find(|code| code.as_str() == name)
    }

    /// The name: lower-case words joined by hyphens.
    pub fn as_str(self) -> &'static str {
        self.0.id
    }

    /// The severity that diagnostics with this code start with.
    pub fn severity(self) -> Severity {
        self.0.severity
    }

    /// Whether it is a warning that is off unless it is asked for, as with `-Wall`.
    pub fn is_optional(self) -> bool {
        mistakes::ALL.contains(&self)
    }

    /// The rule in one sentence.
    pub fn summary(self) -> String {
        let first: Vec<_> = self.lines().take_while(|line| !line.is_empty()).collect();
        first.join(" ")
    }

    /// The rule, its reason and examples, in Markdown.
    pub fn explanation(self) -> String {
        let mut text: String = self.lines().flat_map(|line| [line, "\n"]).collect();
        let wrong = match self.severity() {
            Severity::Error => "Refused",
            Severity::Warning => "Warned of",
        };
        for (title, example) in [wrong, "Instead"].iter().zip(self.0.examples) {
            text += &format!("\n{title}:\n\n```c\n{}\n```\n", example.trim());
        }
        text
    }

    /// The heading under which the rules page lists this code.
    #[doc(hidden)]
    pub fn topic(self) -> &'static str {
        let group = GROUPS.iter().find(|(_, codes)| codes.contains(&self));
        group.map_or("", |(topic, _)| topic)
    }

    /// A program that draws this code, and one that does not.
    #[doc(hidden)]
    pub fn examples(self) -> Option<(&'static str, &'static str)> {
        match self.0.examples {
            [wrong, right] => Some((wrong.trim(), right.trim())),
            _ => None,
        }
    }

    fn lines(self) -> impl Iterator<Item = &'static str> {
        let lines = self.0.text.iter();
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line))
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Code {}

impl std::hash::Hash for Code {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
