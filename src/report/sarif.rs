//! `--format sarif`: SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use webcl_validator::{Code, Diagnostic, Location, Source, normalize_path};

use super::to_json;
use crate::check::Outcome;

pub fn report(outcomes: &[Outcome]) -> String {
    let mut codes = Vec::new();
    let mut results = Vec::new();
    for outcome in outcomes {
        for diagnostic in &outcome.diagnostics {
            let known = codes.iter().position(|&code| code == diagnostic.code());
            let index = known.unwrap_or_else(|| {
                codes.push(diagnostic.code());
                codes.len() - 1
            });
            results.push(result(diagnostic, index));
        }
    }
    let failures: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .map(|failure| json!({ "level": "error", "message": message(failure) }))
        .collect();
    to_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": env!("CARGO_BIN_NAME"),
                    "semanticVersion": env!("CARGO_PKG_VERSION"),
                    "rules": codes.into_iter().map(rule).collect::<Vec<_>>(),
                },
            },
            "invocations": [{
                "executionSuccessful": failures.is_empty(),
                "toolExecutionNotifications": failures,
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

fn rule(code: Code) -> Value {
    let help = without_placeholders(&code.explanation());
    json!({
        "id": code.as_str(),
        "shortDescription": { "text": without_placeholders(&code.summary()) },
        "fullDescription": { "text": without_placeholders(&code.summary()) },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": code.severity().as_str() },
    })
}

fn result(diagnostic: &Diagnostic, rule_index: usize) -> Value {
    let notes = diagnostic
        .notes()
        .iter()
        .map(|note| format!("\nnote: {note}"));
    let help = diagnostic.help().map(|help| format!("\nhelp: {help}"));
    let text = diagnostic.message().to_owned() + &notes.chain(help).collect::<String>();
    let related = diagnostic
        .labels()
        .iter()
        .chain(diagnostic.included_from())
        .enumerate()
        .map(|(id, label)| {
            json!({
                "id": id,
                "message": message(label.message()),
                "physicalLocation": physical(label.source(), label.location()),
            })
        });
    json!({
        "ruleId": diagnostic.code().as_str(),
        "ruleIndex": rule_index,
        "level": diagnostic.severity().as_str(),
        "message": message(&text),
        "locations": [{ "physicalLocation": physical(diagnostic.source(), diagnostic.location()) }],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

/// Braces would be read as placeholders (SARIF 2.1.0, 3.11.5).
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// A message that holds the author's text, in which `[x](y)` would be read as a link (3.11.6).
fn message(text: &str) -> Value {
    let mut text = without_placeholders(text);
    if text.contains("](") {
        text = text
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]");
    }
    json!({ "text": text })
}

fn physical(source: &Source, location: Location) -> Value {
    json!({
        "artifactLocation": { "uri": uri(Path::new(source.name())) },
        "region": {
            "startLine": location.line(),
            "startColumn": location.column(),
            "endLine": location.end_line(),
            "endColumn": location.end_column(),
        },
    })
}

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// A relative path stays relative, which is how code scanning finds the file in a repository. A URI
/// may have no `..` (3.10.2), so one that leaves the working directory becomes absolute.
fn uri(given: &Path) -> String {
    let mut path = normalize_path(given);
    if path.starts_with("..")
        || (path != given && path.canonicalize().ok() != given.canonicalize().ok())
    {
        path = normalize_path(
            &given
                .canonicalize()
                .or_else(|_| std::path::absolute(given))
                .unwrap_or(path),
        );
        if let Some(inside) = std::env::current_dir()
            .ok()
            .and_then(|here| path.strip_prefix(here).ok())
        {
            path = inside.to_owned();
        }
    }
    let segments = path.components().filter_map(|component| match component {
        Component::RootDir | Component::CurDir => None,
        other => Some(percent_encode(other.as_os_str().as_encoded_bytes(), RESERVED).to_string()),
    });
    let scheme = if path.is_absolute() { "file:///" } else { "" };
    format!("{scheme}{}", segments.collect::<Vec<_>>().join("/"))
}
