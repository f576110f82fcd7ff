//! The string that a program gives to `clBuildProgram`, or a page to `build`.

use std::fmt;

use webcl_validator::{Options, Profile, printable};

use crate::Warnings;

/// Options that only allow optimisations or ask for information, and give a compiler no undefined
/// behaviour to reason from.
const HARMLESS: [&str; 2] = ["-cl-mad-enable", "-cl-denorms-are-zero"];
const HARMLESS_IN_1_2: [&str; 2] = [
    "-cl-kernel-arg-info",
    "-cl-fp32-correctly-rounded-divide-sqrt",
];

/// Build options, sorted into those for [`compile`](crate::compile) and those for the driver.
///
/// ```
/// use webcl_rewriter::BuildOptions;
/// use webcl_validator::Options;
///
/// let build = BuildOptions::parse("-D N=4 -cl-fast-relaxed-math", Options::new()).unwrap();
/// assert_eq!(build.for_driver, "-w -cl-mad-enable");
/// assert!(BuildOptions::parse("-I /", Options::new()).is_err());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The host's options, with the macros and paths of the string added.
    pub language: Options,
    /// What `-w` and `-Werror` ask for.
    pub warnings: Warnings,
    /// What to build the safe program with. It holds none of the string's own text, and nothing that
    /// lets a compiler assume something of a value: to `-cl-finite-math-only`, a NaN is undefined
    /// behaviour, and so is the guard on an index that is computed from one.
    pub for_driver: String,
    /// Options that OpenCL 1.2 does not define, such as a vendor's. They have had no effect.
    pub unknown: Vec<String>,
}

/// Why build options were refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidBuildOptions {
    /// The string is malformed, as this says.
    Malformed(String),
    /// The profile is WebCL, which does not have this option.
    NotInWebCl(String),
    /// `-cl-std` names this language, which is not OpenCL C 1.2 or an earlier one.
    OtherLanguage(String),
}

impl fmt::Display for InvalidBuildOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(problem) => f.write_str(&printable(problem)),
            Self::NotInWebCl(word) => write!(f, "`{}` is not an option of WebCL", printable(word)),
            Self::OtherLanguage(name) => {
                write!(f, "`{}` is not OpenCL C 1.2 or earlier", printable(name))
            }
        }
    }
}

impl std::error::Error for InvalidBuildOptions {}

impl BuildOptions {
    /// Adds a string of options to the host's own. The profile stays the host's choice, and says which
    /// options there are, so a page's string can be passed as it is.
    pub fn parse(text: &str, language: Options) -> Result<Self, InvalidBuildOptions> {
        Self::of_words(split(text)?, language)
    }

    /// For `validate` of `WEBCL_validation_info`, which has fewer options, and `-W` for `-w`.
    #[doc(hidden)]
    pub fn parse_for_validation(text: &str) -> Result<Self, InvalidBuildOptions> {
        let mut words = split(text)?;
        for word in &mut words {
            if word == "-W" {
                word.make_ascii_lowercase();
            } else if word.starts_with("-cl-") && word != "-cl-opt-disable" {
                return Err(InvalidBuildOptions::NotInWebCl(start_of(word)));
            }
        }
        Self::of_words(words, Options::new())
    }

    fn of_words(words: Vec<String>, mut language: Options) -> Result<Self, InvalidBuildOptions> {
        use InvalidBuildOptions::{Malformed, NotInWebCl, OtherLanguage};
        let is_web = language.chosen_profile() == Profile::WebCl;
        let (mut warnings, mut passed, mut unknown) = (Warnings::Report, Vec::new(), Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let mut operand = |name: &str| match &word[name.len()..] {
                "" => words
                    .next()
                    .ok_or_else(|| Malformed(format!("`{name}` needs an argument"))),
                joined => Ok(joined.to_owned()),
            };
            match word.as_str() {
                "-w" => warnings = Warnings::Ignore,
                "-Werror" if warnings == Warnings::Ignore => {}
                "-Werror" => warnings = Warnings::Deny,
                "-cl-single-precision-constant" => {
                    language = language.single_precision_constants(true)
                }
                "-cl-fast-relaxed-math" => {
                    language = language.define("__FAST_RELAXED_MATH__", "1");
                    passed.push(HARMLESS[0].to_owned());
                }
                "-cl-unsafe-math-optimizations" => passed.push(HARMLESS[0].to_owned()),
                "-cl-opt-disable" | "-cl-no-signed-zeros" | "-cl-finite-math-only" => {}
                name if HARMLESS.contains(&name) => passed.push(word),
                name if name.starts_with("-D") => language = define(language, &operand("-D")?)?,
                _ if is_web => return Err(NotInWebCl(start_of(&word))),
                name if HARMLESS_IN_1_2.contains(&name) => passed.push(word),
                "-cl-strict-aliasing" | "-cl-std=CL1.0" | "-cl-std=CL1.1" | "-cl-std=CL1.2" => {}
                name if let Some(other) = name.strip_prefix("-cl-std=") => {
                    return Err(OtherLanguage(start_of(other)));
                }
                "-include" => language = language.prelude(operand("-include")?),
                name if name.starts_with("-I") => language = language.include_path(operand("-I")?),
                _ => unknown.push(word),
            }
        }
        let known = HARMLESS.into_iter().chain(HARMLESS_IN_1_2);
        let passed = known.filter(|option| passed.iter().any(|word| word == option));
        // The driver's warnings would be about our text.
        let for_driver = ["-w"]
            .into_iter()
            .chain(passed)
            .collect::<Vec<_>>()
            .join(" ");
        Ok(Self {
            language,
            warnings,
            for_driver,
            unknown,
        })
    }
}

/// Takes `name`, `name=value` or `name(parameters)=value`.
fn define(language: Options, definition: &str) -> Result<Options, InvalidBuildOptions> {
    let (head, value) = Options::split_definition(definition);
    let name = head
        .split_once('(')
        .filter(|_| head.ends_with(')'))
        .map_or(head, |(name, _)| name);
    if !crate::entry::is_plain(name) || name.starts_with(|c: char| c.is_ascii_digit()) {
        let problem = format!(
            "`-D` needs the name of a macro, and has `{}`",
            start_of(head)
        );
        return Err(InvalidBuildOptions::Malformed(problem));
    }
    Ok(language.define(head, value))
}

fn start_of(word: &str) -> String {
    word.chars().take(60).collect()
}

/// Splits at white space outside double quotes, and drops the quotes, as drivers do. `\"` is a quote
/// that stays.
fn split(text: &str) -> Result<Vec<String>, InvalidBuildOptions> {
    let (mut words, mut word, mut in_quotes) = (Vec::new(), String::new(), false);
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '\\' if characters.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => in_quotes = !in_quotes,
            _ if in_quotes || !c.is_ascii_whitespace() => word.push(c),
            _ => words.push(std::mem::take(&mut word)),
        }
    }
    if in_quotes {
        return Err(InvalidBuildOptions::Malformed(
            "a quotation mark is not closed".to_owned(),
        ));
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    Ok(words)
}
