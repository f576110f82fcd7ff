//! Cuts a failing generated program down, by launches and by lines.

use crate::case::Case;
use crate::generate::complete;
use crate::trial::{Finding, Supervisor};
use std::ops::Range;
use std::time::{Duration, Instant};

/// Lines that are first tried in one cut, since each try costs a driver's build.
const RUN: usize = 6;

/// Sets of lines that may go: a whole block, the two ends of one, or up to `run` plain lines.
fn cuts(lines: &[&str], at: usize, run: usize) -> Vec<Vec<Range<usize>>> {
    let is_plain = |line: &&&str| !line.trim_start().starts_with('}') && !line.ends_with('{');
    let plain = lines[..=at]
        .iter()
        .rev()
        .take(run)
        .take_while(is_plain)
        .count();
    if plain > 0 {
        return vec![Vec::from_iter(Some(at + 1 - plain..at + 1))];
    }
    if lines[at].trim_start().starts_with('}') {
        return Vec::new();
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let closes = |other: &&str| indent(other) == indent(lines[at]) && !other.ends_with('{');
    let Some(length) = lines[at + 1..].iter().position(closes) else {
        return Vec::new();
    };
    let end = at + 1 + length;
    vec![
        Vec::from_iter(Some(at..end + 1)),
        vec![at..at + 1, end..end + 1],
    ]
}

/// The smallest case found within `budget` that still fails as `finding` says, and how it fails.
pub fn shrink(
    supervisor: &mut Supervisor,
    case: &Case,
    finding: &Finding,
    budget: Duration,
) -> (Case, Finding) {
    let deadline = Instant::now() + budget;
    let launch = &case.launches[finding.launch..=finding.launch];
    let mut attempt = |source: &str| {
        let smaller = complete(source, &case.settings, launch)?;
        let outcome = match finding.is_of_original() {
            true => supervisor.compare(&smaller),
            false => supervisor.judge(&smaller),
        };
        outcome
            .ok()?
            .findings
            .into_iter()
            .find(|found| found.is_like(finding))
            .map(|found| (smaller, found))
    };
    let Some(mut best) = attempt(&case.source) else {
        return (case.clone(), finding.clone());
    };
    for run in [RUN, 1] {
        // The last lines go first, since what is used comes after its declaration.
        let mut at = best.0.source.lines().count();
        while at > 0 && Instant::now() < deadline {
            at -= 1;
            let source = best.0.source.clone();
            let lines: Vec<&str> = source.lines().collect();
            let without = |cut: &Vec<Range<usize>>| {
                let kept = lines
                    .iter()
                    .enumerate()
                    .filter(|(n, _)| !cut.iter().any(|range| range.contains(n)));
                kept.flat_map(|(_, line)| [*line, "\n"]).collect::<String>()
            };
            let cuts = cuts(&lines, at, run);
            if let Some(smaller) = cuts.iter().find_map(|cut| attempt(&without(cut))) {
                best = smaller;
                at = cuts[0][0].start;
            } else if let Some(cut) = cuts.first() {
                at -= (at - cut[0].start).min(run / 2);
            }
        }
    }
    best
}
