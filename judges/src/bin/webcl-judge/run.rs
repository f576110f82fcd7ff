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
/// One generated program in so many is also run unprotected, as a check on the judges themselves.
const UNPROTECTED_EVERY: u64 = 7;

#[derive(Default)]
struct Totals {
    outcome: Outcome,
    cases: u64,
    failed: usize,
    device: String,
}

impl Totals {
    /// Counts a case, and returns how many have failed.
    fn count(&mut self, outcome: &Outcome, start: Instant) -> usize {
        self.outcome.count(outcome);
        self.cases += 1;
        self.failed += usize::from(!outcome.findings.is_empty());
        if self.cases.is_multiple_of(250) {
            eprintln!(
                "{} cases, {} failed, {:.0?}",
                self.cases,
                self.failed,
                start.elapsed()
            );
        }
        self.failed
    }
}

impl Command {
    /// Judges a case. It also runs unprotected if it `is_sampled`, or if it fails.
    fn try_case(
        &self,
        supervisor: &mut Supervisor,
        case: &Case,
        is_sampled: bool,
    ) -> Result<Outcome> {
        let mut outcome = supervisor.judge(case)?;
        if is_sampled || !outcome.findings.is_empty() {
            outcome.add(supervisor.compare(case)?);
        }
        if is_sampled {
            let mut control = supervisor.control(case)?;
            // Nothing says that a made-up launch is faulty.
            control.findings.retain(|_| !self.improvise);
            outcome.add(control);
        }
        Ok(outcome)
    }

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
            let is_sampled =
                !self.files.is_empty() || (self.first + position).is_multiple_of(UNPROTECTED_EVERY);
            for (form, (name, case)) in cases.get(position).into_iter().enumerate() {
                let outcome = self.try_case(&mut supervisor, &case, is_sampled && form == 0)?;
                let failed = totals().count(&outcome, start);
                self.report(
                    &mut supervisor,
                    &name,
                    case,
                    &outcome,
                    failed <= SHRINK_LIMIT,
                )?;
            }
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
            && (outcome.miscompiled > 0
                || outcome
                    .findings
                    .iter()
                    .any(|finding| finding.is_of_original()));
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
            compared,
            oversized,
            controls,
            unsupported,
            bounds_only,
            miscompiled,
            ..
        } = outcome;
        println!(
            "launches: {checked} checked, {variants} of variants, {originals} unprotected and compared, {controls} unprotected and reported"
        );
        println!(
            "{compared} of the {} rewritten launches compared a value that the kernel must write",
            checked + variants
        );
        if oversized > 0 {
            println!(
                "{oversized} launches were not run, as their groups are larger than the kernel allows"
            );
        }
        if bounds_only > 0 {
            println!(
                "{bounds_only} cases were beyond Oclgrind's check for uninitialised values, and ran without it"
            );
        }
        if miscompiled > 0 {
            println!("{miscompiled} unprotected programs met a known fault of the driver");
        }
        if unsupported > 0 {
            println!("{unsupported} cases were not run, as the device lacks their extension");
        }
        Ok(failed == 0)
    }
}
