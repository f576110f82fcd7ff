//! Checks a source for an editor.

use webcl_rewriter::{Access, Verdict, Warnings};
use webcl_validator::{Diagnostic, Location, Source};

use super::Session;
use crate::protocol::{Explanation, Remark, RemarkKind, Result};

fn remark(kind: RemarkKind, message: String, at: Location) -> Remark {
    Remark {
        kind,
        message,
        start: [at.line(), at.column()],
        end: [at.end_line(), at.end_column()],
    }
}

fn of_diagnostic(diagnostic: &Diagnostic) -> Remark {
    let kind = match diagnostic.is_error() {
        true => RemarkKind::Error,
        false => RemarkKind::Warning,
    };
    let notes = diagnostic.notes().iter().map(String::as_str);
    let lines: Vec<_> = ([diagnostic.message()].into_iter())
        .chain(notes)
        .chain(diagnostic.help())
        .collect();
    remark(kind, lines.join("\n"), diagnostic.location())
}

fn of_access(access: Access) -> Remark {
    let (kind, message) = match access.verdict {
        Verdict::Proven => (RemarkKind::Proven, String::new()),
        Verdict::ProvenAtLaunch(condition) => (RemarkKind::ProvenAtLaunch, condition),
        Verdict::Checked(reason) => (RemarkKind::Checked, reason),
        _ => (RemarkKind::Checked, String::new()),
    };
    remark(kind, message, access.location)
}

impl Session {
    pub(crate) fn explain(&self, source: String) -> Result<Explanation> {
        let compiled = webcl_rewriter::compile(
            &Source::new("program", source),
            &webcl_validator::Options::new(),
            &webcl_rewriter::Options::new(),
            Warnings::Report,
        );
        let accesses = compiled.rewritten.iter().flat_map(|safe| safe.accesses());
        let diagnostics = compiled.diagnostics.iter().map(of_diagnostic);
        Ok(Explanation {
            remarks: diagnostics.chain(accesses.map(of_access)).collect(),
            source: compiled.rewritten.map(|safe| safe.source().to_owned()),
        })
    }
}
