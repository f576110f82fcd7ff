//! Sends each part of the results to its place.
//!
//! Diagnostics for people go to standard error as they come. Standard output gets one document at
//! most, at the end.

mod checks;
mod json;
mod sarif;

use webcl_validator::{Code, Style};

use crate::Status;
use crate::args::{Args, Format};
use crate::check::Outcome;
use crate::output::{Destination, complain, to_stderr};

pub struct Reporter {
    format: Format,
    style: Option<Style>,
    emits: bool,
    outcomes: Vec<Outcome>,
    first_error: Option<Code>,
}

impl Reporter {
    pub fn new(args: &Args) -> Self {
        Self {
            format: args.format,
            style: args.style(),
            emits: args.emit.is_some(),
            outcomes: Vec::new(),
            first_error: None,
        }
    }

    pub fn add(&mut self, mut outcome: Outcome) {
        if let Some(style) = self.style {
            let gap = if self.format == Format::Human {
                "\n"
            } else {
                ""
            };
            let diagnostics = outcome.diagnostics.iter();
            let text: String = diagnostics.map(|d| d.render_as(style) + gap).collect();
            to_stderr(&text);
            let error = outcome.diagnostics.iter().find(|d| d.is_error());
            self.first_error = self.first_error.or(error.map(|error| error.code()));
            // Only the status is needed from here on, and a diagnostic holds its whole source.
            outcome.diagnostics = Vec::new();
        }
        if let Some(failure) = &outcome.failure {
            complain(failure);
        }
        self.outcomes.push(outcome);
    }

    pub fn finish(self, destination: &Destination) -> Result<Status, String> {
        let report = match self.format {
            Format::Json => Some(json::report(&self.outcomes)),
            Format::Sarif => Some(sarif::report(&self.outcomes)),
            Format::Human | Format::Short => checks::report(&self.outcomes),
        };
        let emitted = self
            .outcomes
            .iter()
            .find_map(|outcome| outcome.emitted.as_ref());
        if let Some(emitted) = emitted {
            destination.write(emitted.as_bytes())?;
        }
        match (report, destination) {
            (None, _) => {}
            (Some(report), Destination::Stdout) if emitted.is_some() => to_stderr(&report),
            (Some(report), _) if self.emits => Destination::Stdout.write(report.as_bytes())?,
            (Some(report), _) => destination.write(report.as_bytes())?,
        }
        if self.format == Format::Human {
            to_stderr(&self.summary());
        }
        let statuses = self.outcomes.iter().map(|outcome| outcome.status);
        Ok(statuses.max().unwrap_or(Status::Accepted))
    }

    fn summary(&self) -> String {
        let Some(code) = self.first_error else {
            return String::new();
        };
        let rejected = self
            .outcomes
            .iter()
            .filter(|o| o.status == Status::Rejected)
            .count();
        let count = match self.outcomes.len() {
            1 => String::new(),
            all => format!("Rejected {rejected} of {all} programs. "),
        };
        format!("{count}For more about an error, run `webcl-validate --explain {code}`.\n")
    }
}

/// JSON with nothing in it that could steer a terminal. Such characters can occur only in strings.
fn to_json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => safe += &format!("\\u{:04x}", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe + "\n"
}
