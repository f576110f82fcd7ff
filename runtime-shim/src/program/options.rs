//! The build options of WebCL. None of the page's text goes further than our own preprocessor.

use crate::error::{Result, ensure, error};

/// Parsed build options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BuildOptions {
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) single_precision_constants: bool,
    pub(crate) no_warnings: bool,
    pub(crate) warnings_are_errors: bool,
    mad: bool,
    flush_denormals: bool,
}

/// Which method the options are for: each has a table of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Build,
    Validate,
}

impl BuildOptions {
    pub(crate) fn parse(text: &str, purpose: Purpose) -> Result<Self> {
        let mut options = Self::default();
        let building = purpose == Purpose::Build;
        let mut words = split(text)?.into_iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "-D" => options.define(&words.next().unwrap_or_default())?,
                word if word.starts_with("-D") => options.define(&word[2..])?,
                "-w" => options.no_warnings = true,
                "-W" if !building => options.no_warnings = true,
                "-Werror" => options.warnings_are_errors = true,
                "-cl-opt-disable" => {}
                "-cl-single-precision-constant" if building => {
                    options.single_precision_constants = true
                }
                "-cl-denorms-are-zero" if building => options.flush_denormals = true,
                "-cl-mad-enable" | "-cl-unsafe-math-optimizations" if building => {
                    options.mad = true
                }
                "-cl-fast-relaxed-math" if building => {
                    options.mad = true;
                    options
                        .defines
                        .push(("__FAST_RELAXED_MATH__".into(), "1".into()));
                }
                "-cl-no-signed-zeros" | "-cl-finite-math-only" if building => {}
                _ => {
                    return Err(error!(
                        InvalidBuildOptions,
                        "{} is not an option of WebCL",
                        quoted(&word)
                    ));
                }
            }
        }
        Ok(options)
    }

    /// Takes `name`, `name=value` or `name(parameters)=value`.
    fn define(&mut self, definition: &str) -> Result<()> {
        let (head, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let name = head
            .split_once('(')
            .filter(|_| head.ends_with(')'))
            .map_or(head, |(name, _)| name);
        ensure!(
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            InvalidBuildOptions,
            "-D needs the name of a macro, and has {}",
            quoted(head)
        );
        self.defines.push((head.into(), value.into()));
        Ok(())
    }

    /// What the driver is told.
    ///
    /// The options only allow optimisations, so any may be left out. Those that let a compiler
    /// assume something of a value are: to `-cl-finite-math-only` a NaN is undefined behaviour,
    /// and so is the check on an index computed from it.
    pub(crate) fn for_driver(&self) -> String {
        // The driver's warnings are about our text, and some drivers print them to stderr.
        let mad = if self.mad { " -cl-mad-enable" } else { "" };
        let denormals = if self.flush_denormals {
            " -cl-denorms-are-zero"
        } else {
            ""
        };
        format!("-w{mad}{denormals}")
    }
}

/// The start of a word of the page's, fit for a message.
fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(60).collect::<String>())
}

/// Splits at white space outside double quotes, and drops the quotes, as drivers do.
fn split(text: &str) -> Result<Vec<String>> {
    let (mut words, mut in_quotes) = (vec![String::new()], false);
    for c in text.chars() {
        match (c, words.last_mut()) {
            ('"', _) => in_quotes = !in_quotes,
            (c, Some(word)) if in_quotes || !c.is_ascii_whitespace() => word.push(c),
            _ => words.push(String::new()),
        }
    }
    ensure!(
        !in_quotes,
        InvalidBuildOptions,
        "a quotation mark is not closed"
    );
    words.retain(|word| !word.is_empty());
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmless_options_reach_the_driver() {
        let all = "-D A=1 -DB -cl-opt-disable -cl-single-precision-constant -cl-denorms-are-zero \
                   -cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations \
                   -cl-finite-math-only -cl-fast-relaxed-math -w -Werror";
        let for_driver = |text| {
            BuildOptions::parse(text, Purpose::Build)
                .unwrap()
                .for_driver()
        };
        assert_eq!(for_driver(all), "-w -cl-mad-enable -cl-denorms-are-zero");
        assert_eq!(for_driver("-D \"X=1 -I /\" -cl-finite-math-only"), "-w");
    }
}
