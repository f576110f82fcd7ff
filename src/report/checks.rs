//! `--explain-checks`, as text.

use webcl_rewriter::{Access, Verdict};
use webcl_validator::printable;

use crate::check::Outcome;

/// Characters of an access's source text that are shown.
const LONGEST_TEXT: usize = 60;

/// A stable name for a verdict, and its condition or reason.
pub fn describe(verdict: &Verdict) -> (&'static str, Option<&str>) {
    match verdict {
        Verdict::Proven => ("proven", None),
        Verdict::ProvenAtLaunch(condition) => ("proven-at-launch", Some(condition)),
        Verdict::Checked(reason) => ("checked", Some(reason)),
        _ => ("checked", None),
    }
}

/// `None` if no program has a list of accesses.
pub fn report(outcomes: &[Outcome]) -> Option<String> {
    let mut report = None;
    for outcome in outcomes {
        let Some(accesses) = &outcome.accesses else {
            continue;
        };
        let report: &mut String = report.get_or_insert_default();
        let name = printable(&outcome.name);
        for access in accesses {
            *report += &format!("{name}:{}\n", printable(&line(access)));
        }
        let count = |kind| {
            accesses
                .iter()
                .filter(|a| describe(&a.verdict).0 == kind)
                .count()
        };
        *report += &format!(
            "{name}: {} proven, {} proven at launch, {} checked\n",
            count("proven"),
            count("proven-at-launch"),
            count("checked")
        );
    }
    report
}

fn line(access: &Access) -> String {
    let words = access
        .text
        .split_whitespace()
        .flat_map(|word| [" ", word])
        .skip(1);
    let mut characters = words.flat_map(str::chars);
    let mut text: String = characters.by_ref().take(LONGEST_TEXT).collect();
    if characters.next().is_some() {
        text += "...";
    }
    let verdict = match &access.verdict {
        Verdict::Proven => "proven".to_owned(),
        Verdict::ProvenAtLaunch(condition) => format!("proven at launch if {condition}"),
        Verdict::Checked(reason) => format!("checked: {reason}"),
        _ => "checked".to_owned(),
    };
    format!(
        "{}:{}: {} `{text}` in `{}`: {verdict}",
        access.location.line(),
        access.location.column(),
        if access.writes { "write" } else { "read" },
        access.kernel
    )
}
