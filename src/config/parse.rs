//! The text of a `webcl.toml`. It is a released format: a key, once read, is always read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use webcl_validator::builtins::closest;
use webcl_validator::{Level, Source};

use super::{Config, Paths};
use crate::rules;
use crate::settings::{Settings, check_defines};

const SHARED_KEYS: [&str; 6] = [
    "profile",
    "extensions",
    "defines",
    "include-paths",
    "preludes",
    "rules",
];

/// The command's words for keys, which no spelling check would find.
const SYNONYMS: [(&str, &str); 8] = [
    ("std", "profile"),
    ("enable", "extensions"),
    ("include", "include-paths"),
    ("includes", "include-paths"),
    ("include-dirs", "include-paths"),
    ("exclusions", "exclude"),
    ("warnings", "rules"),
    ("files", "paths"),
];

type Value<'a> = Spanned<DeValue<'a>>;

/// What is wrong, and at which bytes.
type Parsed<T = ()> = Result<T, (Range<usize>, String)>;

/// `folder` is what the paths in it are relative to.
pub(super) fn config(source: &Source, folder: &Path) -> Result<Config, String> {
    let table = DeTable::parse(source.text());
    let table =
        table.map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
    table
        .and_then(|table| project(table.get_ref(), folder))
        .map_err(|(span, problem)| {
            let before = source.text().get(..span.start).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            // A no-break space, or a wide letter, looks like what was meant.
            let near = source.text().get(span).unwrap_or_default().chars();
            let odd = near
                .chain(source.text()[before.len()..].chars().take(1))
                .find(|c| !c.is_ascii());
            let note = odd.map(|c| format!("; this has the character U+{:04X}", u32::from(c)));
            format!(
                "{}:{line}:{column}: {problem}{}",
                source.name(),
                note.unwrap_or_default()
            )
        })
}

fn project(table: &DeTable<'_>, folder: &Path) -> Parsed<Config> {
    let mut config = Config {
        settings: settings(table, &["exclude", "overrides"], folder)?,
        ..Config::default()
    };
    if let Some(exclude) = table.get("exclude") {
        config.exclude = paths(exclude)?;
    }
    if let Some(overrides) = table.get("overrides") {
        let sections = "a section that starts with `[[overrides]]`";
        for section in overrides
            .get_ref()
            .as_array()
            .ok_or_else(|| expected(sections, overrides))?
            .iter()
        {
            let table = section
                .get_ref()
                .as_table()
                .ok_or_else(|| expected(sections, section))?;
            let settings = settings(table, &["paths"], folder)?;
            let missing = || (section.span(), "an override needs `paths`".to_owned());
            config
                .overrides
                .push((paths(table.get("paths").ok_or_else(missing)?)?, settings));
        }
    }
    Ok(config)
}

/// `own_keys` are those that the caller reads.
fn settings(table: &DeTable<'_>, own_keys: &[&str], folder: &Path) -> Parsed<Settings> {
    let mut settings = Settings::default();
    let within = |name: &str| Ok::<PathBuf, String>(folder.join(name));
    for (key, value) in table {
        match &**key.get_ref() {
            "profile" => settings.profile = Some(string(value, str::parse)?),
            "extensions" => settings.extensions = strings(value, str::parse)?,
            "defines" => settings.defines = defines(value)?,
            "include-paths" => settings.include_paths = strings(value, within)?,
            "preludes" => settings.preludes = strings(value, within)?,
            "rules" => levels(value, &mut settings)?,
            name if own_keys.contains(&name) => {}
            name => {
                return Err((
                    key.span(),
                    unknown_key(name, &[&SHARED_KEYS, own_keys].concat()),
                ));
            }
        }
    }
    Ok(settings)
}

fn unknown_key(name: &str, keys: &[&str]) -> String {
    let synonym = SYNONYMS
        .iter()
        .find(|(word, key)| *word == name && keys.contains(key));
    match synonym
        .map(|(_, key)| *key)
        .or_else(|| closest(name, keys.iter().copied()))
    {
        Some(near) => format!("unknown key `{name}`; did you mean `{near}`?"),
        None => format!(
            "unknown key `{name}`; here there are `{}`",
            keys.join("`, `")
        ),
    }
}

/// A list as for `-D`, or a table of names and values.
fn defines(value: &Value<'_>) -> Parsed<Vec<String>> {
    let checked = |define: &str| {
        let define = define.to_owned();
        check_defines(std::slice::from_ref(&define)).map(|()| define)
    };
    let Some(table) = value.get_ref().as_table() else {
        return strings(value, checked);
    };
    let entries = table.iter().map(|(name, value)| {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) if matches!(number.radix(), 10 | 16) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(truth) => u8::from(*truth).to_string(),
            _ => return Err(expected("a string, or a number as C writes it", value)),
        };
        checked(&format!("{}={text}", name.get_ref())).map_err(|problem| (name.span(), problem))
    });
    entries.collect()
}

fn levels(value: &Value<'_>, settings: &mut Settings) -> Parsed {
    let table = value
        .get_ref()
        .as_table()
        .ok_or_else(|| expected("a table of rules", value))?;
    for (name, value) in table {
        if name.get_ref() == "all" {
            let on = value
                .get_ref()
                .as_bool()
                .ok_or_else(|| expected("`true` or `false`", value))?;
            settings.all_warnings = Some(on);
            continue;
        }
        let code = rules::warning(name.get_ref()).map_err(|problem| (name.span(), problem))?;
        let level = match value.get_ref().as_str() {
            Some("allow") => Level::Allow,
            Some("warn") => Level::Warn,
            Some("deny") => Level::Deny,
            _ => return Err(expected("\"allow\", \"warn\" or \"deny\"", value)),
        };
        settings.rules.push((code, level));
    }
    Ok(())
}

fn paths(value: &Value<'_>) -> Parsed<Paths> {
    let mut paths = Paths::default();
    strings(value, |pattern| paths.add(pattern))?;
    Ok(paths)
}

fn string<T, E: ToString>(value: &Value<'_>, read: impl FnOnce(&str) -> Result<T, E>) -> Parsed<T> {
    let text = value
        .get_ref()
        .as_str()
        .ok_or_else(|| expected("a string", value))?;
    read(text).map_err(|problem| (value.span(), problem.to_string()))
}

fn strings<T, E: ToString>(
    value: &Value<'_>,
    mut read: impl FnMut(&str) -> Result<T, E>,
) -> Parsed<Vec<T>> {
    let list = value
        .get_ref()
        .as_array()
        .ok_or_else(|| expected("a list of strings, in `[]`", value))?;
    list.iter().map(|item| string(item, &mut read)).collect()
}

fn expected(what: &str, value: &Value<'_>) -> (Range<usize>, String) {
    (value.span(), format!("expected {what}"))
}
