//! `--format json`. Fields may be added; none is removed or changes its meaning.

use serde::Serialize;
use webcl_rewriter::Access;
use webcl_validator::{Diagnostic, Location};

use super::{checks, to_json};
use crate::Status;
use crate::check::Outcome;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    file: &'a str,
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a str>,
    diagnostics: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accesses: Option<Vec<Check<'a>>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    #[serde(flatten)]
    position: Position,
    labels: Vec<Label<'a>>,
    notes: &'a [String],
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Label<'a> {
    message: &'a str,
    #[serde(flatten)]
    position: Position,
}

#[derive(Serialize)]
struct Check<'a> {
    kernel: &'a str,
    text: &'a str,
    writes: bool,
    #[serde(flatten)]
    position: Position,
    verdict: &'static str,
    detail: Option<&'a str>,
}

#[derive(Serialize)]
struct Position {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

pub fn report(outcomes: &[Outcome]) -> String {
    let files = outcomes.iter().map(|outcome| File {
        file: &outcome.name,
        accepted: outcome.status == Status::Accepted,
        failure: outcome.failure.as_deref(),
        diagnostics: outcome.diagnostics.iter().map(entry).collect(),
        accesses: outcome
            .accesses
            .as_ref()
            .map(|accesses| accesses.iter().map(check).collect()),
    });
    to_json(&Report {
        version: 1,
        files: files.collect(),
    })
}

fn entry(diagnostic: &Diagnostic) -> Entry<'_> {
    let labels = diagnostic.labels().iter().map(|label| Label {
        message: label.message(),
        position: position(label.location()),
    });
    Entry {
        code: diagnostic.code().as_str(),
        severity: diagnostic.severity().as_str(),
        message: diagnostic.message(),
        position: position(diagnostic.location()),
        labels: labels.collect(),
        notes: diagnostic.notes(),
        help: diagnostic.help(),
    }
}

fn check(access: &Access) -> Check<'_> {
    let (verdict, detail) = checks::describe(&access.verdict);
    Check {
        kernel: &access.kernel,
        text: &access.text,
        writes: access.writes,
        position: position(access.location),
        verdict,
        detail,
    }
}

fn position(location: Location) -> Position {
    Position {
        line: location.line(),
        column: location.column(),
        end_line: location.end_line(),
        end_column: location.end_column(),
    }
}
