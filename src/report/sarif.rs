//! `--format sarif`: SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use std::path::{Component, Path};

use serde_json::{Value, json};
use webcl_validator::{Code, Diagnostic, Location};

use super::to_json;
use crate::check::Outcome;

pub fn report(outcomes: &[Outcome]) -> String {
    let mut codes = Vec::new();
    let mut results = Vec::new();
    for outcome in outcomes {
        let uri = uri(Path::new(&outcome.name));
        for diagnostic in &outcome.diagnostics {
            let known = codes.iter().position(|&code| code == diagnostic.code());
            let index = known.unwrap_or_else(|| {
                codes.push(diagnostic.code());
                codes.len() - 1
            });
            results.push(result(diagnostic, index, &uri));
        }
    }
    let failures: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .map(|failure| json!({ "level": "error", "message": { "text": failure } }))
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
    json!({
        "id": code.as_str(),
        "shortDescription": { "text": code.summary() },
        "fullDescription": { "text": code.summary() },
        "help": { "text": code.explanation(), "markdown": code.explanation() },
        "defaultConfiguration": { "level": code.severity().as_str() },
    })
}

fn result(diagnostic: &Diagnostic, rule_index: usize, uri: &str) -> Value {
    let notes = diagnostic
        .notes()
        .iter()
        .map(|note| format!("\nnote: {note}"));
    let help = diagnostic.help().map(|help| format!("\nhelp: {help}"));
    let text = diagnostic.message().to_owned() + &notes.chain(help).collect::<String>();
    let related = diagnostic.labels().iter().enumerate().map(|(id, label)| {
        json!({
            "id": id,
            "message": { "text": label.message() },
            "physicalLocation": physical(label.location(), uri),
        })
    });
    json!({
        "ruleId": diagnostic.code().as_str(),
        "ruleIndex": rule_index,
        "level": diagnostic.severity().as_str(),
        "message": { "text": text },
        "locations": [{ "physicalLocation": physical(diagnostic.location(), uri) }],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

fn physical(location: Location, uri: &str) -> Value {
    json!({
        "artifactLocation": { "uri": uri },
        "region": {
            "startLine": location.line(),
            "startColumn": location.column(),
            "endLine": location.end_line(),
            "endColumn": location.end_column(),
        },
    })
}

/// A relative path stays relative, which is how code scanning finds the file in a repository.
fn uri(path: &Path) -> String {
    let segments = path.components().filter_map(|component| match component {
        Component::RootDir | Component::CurDir => None,
        other => Some(percent_encode(other.as_os_str().as_encoded_bytes())),
    });
    let scheme = if path.is_absolute() { "file:///" } else { "" };
    format!("{scheme}{}", segments.collect::<Vec<_>>().join("/"))
}

fn percent_encode(bytes: &[u8]) -> String {
    let encode = |&byte: &u8| match byte {
        b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    bytes.iter().map(encode).collect()
}
