//! Runs cases on a device, and reports those that fail.

use crate::cases::Cases;
use crate::{Command, Result};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use webcl_judges::case::Case;
use webcl_judges::shrink::shrink;
use webcl_judges::trial::{Outcome, Supervisor};

/// Failing programs that are cut down; the rest are given as they are.
const SHRINK_LIMIT: usize = 8;
/// Under Oclgrind, one generated program in so many is also run unprotected.
const CONTROL_EVERY: u64 = 9;

#[derive(Default)]
struct Totals {
    outcome: Outcome,
    cases: u64,
    failed: usize,
    device: String,
}

impl Command {
    /// Takes cases from `next` until there are none.
    fn work(
        &self,
        cases: &Cases,
        next: &AtomicU64,
        totals: &Mutex<Totals>,
        start: Instant,
    ) -> Result<()> {
        let mut supervisor = Supervisor::new(
            std::env::current_exe()?,
            self.target(),
            Duration::from_secs(self.timeout),
        )?;
        let totals = || totals.lock().expect("no thread panics while counting");
        totals().device = supervisor.device().into();
        while self
            .stop_after
            .is_none_or(|seconds| start.elapsed().as_secs() < seconds)
        {
            let position = next.fetch_add(1, Ordering::Relaxed);
            if position >= cases.count() {
                break;
            }
            let (name, case) = cases.get(position);
            let mut outcome = supervisor.judge(&case)?;
            if !self.files.is_empty() || (self.first + position).is_multiple_of(CONTROL_EVERY) {
                let control = supervisor.control(&case)?;
                outcome.count(&control);
                // Nothing says that a made-up launch is faulty.
                outcome
                    .findings
                    .extend(control.findings.into_iter().filter(|_| !self.improvise));
            }
            let failed = {
                let mut totals = totals();
                totals.outcome.count(&outcome);
                totals.cases += 1;
                totals.failed += usize::from(!outcome.findings.is_empty());
                if totals.cases % 250 == 0 {
                    eprintln!(
                        "{} cases, {} failed, {:.0?}",
                        totals.cases,
                        totals.failed,
                        start.elapsed()
                    );
                }
                totals.failed
            };
            self.report(
                &mut supervisor,
                &name,
                case,
                &outcome,
                failed <= SHRINK_LIMIT,
            )?;
        }
        Ok(())
    }

    fn report(
        &self,
        supervisor: &mut Supervisor,
        name: &str,
        case: Case,
        outcome: &Outcome,
        cut: bool,
    ) -> Result<()> {
        let of_rewritten = outcome
            .findings
            .iter()
            .find(|finding| !finding.is_of_original());
        let Some(finding) = of_rewritten.or(outcome.findings.first()) else {
            return Ok(());
        };
        let original_too = of_rewritten.is_some()
            && outcome
                .findings
                .iter()
                .any(|finding| finding.is_of_original());
        let note = if original_too {
            " (the original fails too)"
        } else {
            ""
        };
        if !self.files.is_empty() {
            println!("FAILED {name}{note}: {finding}");
            return Ok(());
        }
        let (case, finding) = match cut && self.shrink > 0 {
            true => shrink(supervisor, &case, finding, Duration::from_secs(self.shrink)),
            false => (case, finding.clone()),
        };
        let Some(directory) = &self.save else {
            println!("FAILED {name}{note}: {finding}\n\n{case}");
            return Ok(());
        };
        let path = directory.join(format!("{name}.cl"));
        std::fs::create_dir_all(directory)?;
        std::fs::write(
            &path,
            format!(
                "{case}\n// {}\n",
                finding.to_string().replace('\n', "\n// ")
            ),
        )?;
        println!(
            "FAILED {}{note}: {}",
            path.display(),
            finding.to_string().lines().next().unwrap_or_default()
        );
        Ok(())
    }

    /// Whether every case passed.
    pub fn judge(&self) -> Result<bool> {
        let cases = Cases::new(self)?;
        let (next, totals, start) = (
            AtomicU64::new(0),
            Mutex::new(Totals::default()),
            Instant::now(),
        );
        std::thread::scope(|scope| {
            let jobs: Vec<_> = (0..self.jobs)
                .map(|_| scope.spawn(|| self.work(&cases, &next, &totals, start)))
                .collect();
            jobs.into_iter().try_for_each(|job| {
                job.join()
                    .unwrap_or_else(|_| Err("the judge panicked".into()))
            })
        })?;
        let Totals {
            outcome,
            cases,
            failed,
            device,
        } = totals.into_inner().expect("every thread ended well");
        let which = if self.files.is_empty() {
            format!("from number {} of seed {}", self.first, self.seed)
        } else {
            "from files".into()
        };
        println!(
            "{cases} cases {which} on {device}: {failed} failed, in {:.0?}",
            start.elapsed()
        );
        let Outcome {
            checked,
            variants,
            originals,
            controls,
            unsupported,
            bounds_only,
            miscompiled,
            ..
        } = outcome;
        println!(
            "launches: {checked} checked, {variants} of variants, {originals} unprotected and compared, {controls} unprotected and reported"
        );
        if bounds_only > 0 {
            println!(
                "{bounds_only} cases were beyond Oclgrind's check for uninitialised values, and ran without it"
            );
        }
        if miscompiled > 0 {
            println!(
                "{miscompiled} cases were right as rewritten, but the driver miscompiled the original"
            );
        }
        if unsupported > 0 {
            println!("{unsupported} cases were not run, as the device lacks their extension");
        }
        Ok(failed == 0)
    }
}
