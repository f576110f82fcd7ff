//! `--explain-checks`, as text.

use webcl_rewriter::{Access, Verdict};
use webcl_validator::printable;

use crate::check::Outcome;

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
            *report += &format!("{}\n", printable(&line(access, outcome.costs.is_some())));
        }
        for cost in outcome.costs.iter().flatten() {
            *report += &format!("{name}: also paid for: {}\n", printable(&cost.detail));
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

fn line(access: &Access, is_of_launch: bool) -> String {
    let text = access.excerpt();
    let verdict = match &access.verdict {
        Verdict::Proven => "proven".to_owned(),
        Verdict::ProvenAtLaunch(condition) if is_of_launch => {
            format!("proven at launch, since {condition}")
        }
        Verdict::ProvenAtLaunch(condition) => format!("proven at launch if {condition}"),
        Verdict::Checked(reason) => format!("checked: {reason}"),
        _ => "checked".to_owned(),
    };
    format!(
        "{}:{}:{}: {} `{text}` in `{}`: {verdict}",
        access.source.name(),
        access.location.line(),
        access.location.column(),
        if access.writes { "write" } else { "read" },
        access.kernel
    )
}
