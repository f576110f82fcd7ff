//! `--format json`. Fields may be added; none is removed or changes its meaning.

use serde::Serialize;
use webcl_rewriter::Access;
use webcl_validator::{Diagnostic, Location, Source};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<Cost<'a>>>,
}

#[derive(Serialize)]
struct Cost<'a> {
    kind: &'static str,
    detail: &'a str,
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    #[serde(flatten)]
    position: Position<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    included_from: Vec<Position<'a>>,
    labels: Vec<Label<'a>>,
    notes: &'a [String],
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Label<'a> {
    message: &'a str,
    #[serde(flatten)]
    position: Position<'a>,
}

#[derive(Serialize)]
struct Check<'a> {
    kernel: &'a str,
    text: &'a str,
    writes: bool,
    #[serde(flatten)]
    position: Position<'a>,
    verdict: &'static str,
    detail: Option<&'a str>,
}

#[derive(Serialize)]
struct Position<'a> {
    /// Unless it is the program itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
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
        diagnostics: outcome
            .diagnostics
            .iter()
            .map(|it| entry(it, &outcome.name))
            .collect(),
        costs: outcome.costs.as_ref().map(|costs| {
            costs
                .iter()
                .map(|it| Cost {
                    kind: it.kind,
                    detail: &it.detail,
                })
                .collect()
        }),
        accesses: outcome
            .accesses
            .as_ref()
            .map(|accesses| accesses.iter().map(|it| check(it, &outcome.name)).collect()),
    });
    to_json(&Report {
        version: 1,
        files: files.collect(),
    })
}

fn entry<'a>(diagnostic: &'a Diagnostic, program: &str) -> Entry<'a> {
    let includes = diagnostic.included_from().iter().map(|site| Position {
        file: Some(site.source().name()),
        ..position(site.source(), site.location(), program)
    });
    let labels = diagnostic.labels().iter().map(|label| Label {
        message: label.message(),
        position: position(label.source(), label.location(), program),
    });
    Entry {
        code: diagnostic.code().as_str(),
        severity: diagnostic.severity().as_str(),
        message: diagnostic.message(),
        position: position(diagnostic.source(), diagnostic.location(), program),
        included_from: includes.collect(),
        labels: labels.collect(),
        notes: diagnostic.notes(),
        help: diagnostic.help(),
    }
}

fn check<'a>(access: &'a Access, program: &str) -> Check<'a> {
    let (verdict, detail) = checks::describe(&access.verdict);
    Check {
        kernel: &access.kernel,
        text: &access.text,
        writes: access.writes,
        position: position(&access.source, access.location, program),
        verdict,
        detail,
    }
}

fn position<'a>(source: &'a Source, location: Location, program: &str) -> Position<'a> {
    Position {
        file: Some(source.name()).filter(|&name| name != program),
        line: location.line(),
        column: location.column(),
        end_line: location.end_line(),
        end_column: location.end_column(),
    }
}
