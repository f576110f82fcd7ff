//! `webcl-judge`: runs generated or written cases on a device, and says which fail.

use clap::Parser;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use webcl_judges::case::Case;
use webcl_judges::generate::{Family, generate};
use webcl_judges::shrink::shrink;
use webcl_judges::trial::{self, Outcome, Supervisor, Target};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Checks that rewritten kernels compute exactly what the promises say.
///
/// Exits with 0 if every case passes, 1 if any fails, and 2 if they could not be run.
#[derive(Parser)]
#[command(name = "webcl-judge")]
struct Command {
    /// Case files to run instead of generated programs
    files: Vec<PathBuf>,
    /// The seed of the generated programs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many programs to generate
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The number of the first program
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Generate one family only
    #[arg(long)]
    family: Option<Family>,
    /// Worker processes
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// What runs the kernels
    #[arg(long, default_value = "cpu")]
    device: Target,
    /// Short for `--device oclgrind`
    #[arg(long, conflicts_with = "device")]
    oclgrind: bool,
    /// Seconds after which one build and launch counts as hung
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    timeout: u64,
    /// Seconds to spend on cutting down each of the first few failing programs
    #[arg(long, default_value_t = 30, value_name = "SECONDS")]
    shrink: u64,
    /// Start no program after this many seconds
    #[arg(long, value_name = "SECONDS")]
    stop_after: Option<u64>,
    /// Write each failing case to a file in this directory, instead of printing it
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Print the cases, or what the rewriter makes of them, and run nothing
    #[arg(long, value_name = "WHAT")]
    print: Option<Print>,
    /// Switch a safety pass off, to see the judge notice (needs the `sabotage` feature)
    #[arg(long, value_name = "PASS")]
    without: Option<String>,
    #[arg(long, hide = true)]
    worker: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Print {
    Case,
    Checked,
    Variants,
}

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
    fn target(&self) -> Target {
        if self.oclgrind {
            Target::Oclgrind
        } else {
            self.device
        }
    }

    fn total(&self) -> u64 {
        if self.files.is_empty() {
            self.count
        } else {
            self.files.len() as u64
        }
    }

    /// The name and the case at a position in the run.
    fn case(&self, position: u64) -> Result<(String, Case)> {
        let (name, mut case) = match self.files.get(position as usize) {
            Some(path) => {
                let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
                let name = path.display().to_string();
                let case: Case = text
                    .and_then(|text| text.parse())
                    .map_err(|why| format!("{name}: {why}"))?;
                if case.launches.is_empty() {
                    return Err(format!("{name}: there is no `//: launch`").into());
                }
                (name, case)
            }
            None => {
                let number = self.first + position;
                let family = self.family.unwrap_or(Family::of(number));
                (
                    format!("{family:?}-{}-{number}", self.seed).to_lowercase(),
                    generate(self.seed, number, family),
                )
            }
        };
        case.settings.without = self.without.clone().or(case.settings.without);
        Ok((name, case))
    }

    fn print(&self, what: Print) -> std::result::Result<(), Box<dyn Error>> {
        for position in 0..self.total() {
            let (name, case) = self.case(position).map_err(|error| error.to_string())?;
            let rewrite = || trial::rewrite(case.source.as_bytes(), &case.settings);
            match what {
                Print::Case => println!("{case}// {name}\n"),
                Print::Checked => println!("// {name}\n{}", rewrite()?.source()),
                Print::Variants => {
                    let rewritten = rewrite()?;
                    for (position, launch) in case.launches.iter().enumerate() {
                        if let Some(variant) = trial::select(&rewritten, launch, self.target())? {
                            println!(
                                "// {name}, launch {position}\n{}",
                                rewritten.variant_source(&variant)
                            );
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes cases from `next` until there are none.
    fn work(&self, next: &AtomicU64, totals: &Mutex<Totals>, start: Instant) -> Result<()> {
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
            if position >= self.total() {
                break;
            }
            let (name, case) = self.case(position)?;
            let mut outcome = supervisor.judge(&case)?;
            if !self.files.is_empty() || (self.first + position) % CONTROL_EVERY == 0 {
                let control = supervisor.control(&case)?;
                outcome.count(&control);
                outcome.findings.extend(control.findings);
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
    fn judge(&self) -> Result<bool> {
        let (next, totals, start) = (
            AtomicU64::new(0),
            Mutex::new(Totals::default()),
            Instant::now(),
        );
        std::thread::scope(|scope| {
            let jobs: Vec<_> = (0..self.jobs)
                .map(|_| scope.spawn(|| self.work(&next, &totals, start)))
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
            ..
        } = outcome;
        println!(
            "launches: {checked} checked, {variants} of variants, {originals} unprotected and compared, {controls} unprotected and reported"
        );
        if unsupported > 0 {
            println!("{unsupported} cases were not run, as the device lacks their extension");
        }
        Ok(failed == 0)
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    let passed = match command.print {
        _ if command.worker => trial::serve(command.target()).map(|()| true),
        Some(what) => command.print(what).map(|()| true),
        None => command.judge().map_err(|error| error as Box<dyn Error>),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("webcl-judge: {error}");
            ExitCode::from(2)
        }
    }
}
