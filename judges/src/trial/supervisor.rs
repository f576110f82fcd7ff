//! Starts a worker, hands it cases, and replaces it when it dies or hangs.

use super::host::is_pocl;
use super::{CHECKED, CONTROL, JUDGE, ORIGINAL, Target, VARIANT};
use crate::case::{Case, Original};
use clap::ValueEnum;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// Where Debian puts Oclgrind's driver.
const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
/// Calls that Oclgrind 21.10 cannot check for uninitialised values: it takes what an image query
/// returns for one, and aborts on a second result in private memory.
const BEYOND_OCLGRIND: [&str; 7] = [
    "image2d_t",
    "fract",
    "frexp",
    "lgamma_r",
    "modf",
    "remquo",
    "sincos",
];
const CRASHED: &str = "it crashed";
/// Lines of the driver's output to keep for one step. Oclgrind is stopped when it has said this much.
const OUTPUT_LIMIT: usize = 24;

/// Something that went wrong with a case.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The form of the program that was running.
    pub form: String,
    /// The position of the launch in its case.
    pub launch: usize,
    /// Its first line says what kind of thing happened.
    pub message: String,
}

impl Finding {
    /// Whether the unprotected program failed, which is no fault of the rewriter.
    pub fn is_of_original(&self) -> bool {
        self.form == ORIGINAL
    }

    /// Whether `other` looks like the same fault.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |finding: &Self| {
            let error = finding
                .message
                .lines()
                .find_map(|line| line.find("error").map(|at| &line[at..]));
            let lines = [finding.message.lines().next(), error]
                .into_iter()
                .flatten();
            lines
                .flat_map(str::chars)
                .filter(|c| !c.is_ascii_digit())
                .collect::<String>()
        };
        self.form == other.form && gist(self) == gist(other)
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{}, launch {}: {}",
            self.form,
            self.launch,
            self.message.replace('\n', "\n    ")
        )
    }
}

/// What became of a case, or of many.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Empty if it passed.
    pub findings: Vec<Finding>,
    /// Launches of the checked kernel.
    pub checked: usize,
    /// Launches of a variant.
    pub variants: usize,
    /// Launches of the unprotected program whose results were compared.
    pub originals: usize,
    /// Faulty launches of the unprotected program that Oclgrind reported.
    pub controls: usize,
    /// Cases that Oclgrind ran without its check for uninitialised values.
    pub bounds_only: usize,
    /// Cases that were right as rewritten, and met a known fault of the driver as they stand.
    pub miscompiled: usize,
    /// Cases passed over because the device lacks an extension.
    pub unsupported: usize,
}

impl Outcome {
    /// Adds the counts of `other`.
    pub fn count(&mut self, other: &Self) {
        self.checked += other.checked;
        self.variants += other.variants;
        self.originals += other.originals;
        self.controls += other.controls;
        self.miscompiled += other.miscompiled;
        self.bounds_only += other.bounds_only;
        self.unsupported += other.unsupported;
    }
}

struct Worker {
    process: Child,
    lines: Receiver<String>,
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Judges cases, one at a time, in a worker process.
pub struct Supervisor {
    program: PathBuf,
    target: Target,
    patience: Duration,
    /// Without Oclgrind's check for uninitialised values, and with it.
    workers: [Option<Worker>; 2],
    device: String,
}

impl Supervisor {
    /// `program` is `webcl-judge`. One build and launch may take `patience`. Fails if there is no device.
    pub fn new(
        program: impl Into<PathBuf>,
        target: Target,
        patience: Duration,
    ) -> io::Result<Self> {
        let mut supervisor = Self {
            program: program.into(),
            target,
            patience,
            workers: [None, None],
            device: String::new(),
        };
        let checks = target == Target::Oclgrind;
        supervisor.workers[usize::from(checks)] = Some(supervisor.start(checks)?);
        Ok(supervisor)
    }

    /// The device's name and its driver's version.
    pub fn device(&self) -> &str {
        &self.device
    }

    fn start(&mut self, checks_initialisation: bool) -> io::Result<Worker> {
        let (reader, writer) = io::pipe()?;
        let target = self
            .target
            .to_possible_value()
            .expect("no target is hidden");
        let mut command = Command::new(&self.program);
        command.args(["--worker", "--device", target.get_name()]);
        command
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        // No program is built twice, so a driver's cache would only fill the disk.
        command.envs([
            ("POCL_KERNEL_CACHE", "0"),
            ("CUDA_CACHE_DISABLE", "1"),
            ("POCL_MAX_PTHREAD_COUNT", "2"),
        ]);
        if self.target == Target::Oclgrind {
            command.env(
                "OCL_ICD_VENDORS",
                std::env::var_os("WEBCL_OCLGRIND").unwrap_or(OCLGRIND.into()),
            );
            command.envs([
                (
                    "OCLGRIND_UNINITIALIZED",
                    if checks_initialisation { "1" } else { "0" },
                ),
                ("OCLGRIND_NUM_THREADS", "1"),
                ("OCLGRIND_MAX_ERRORS", "2000000000"),
            ]);
        }
        let process = command.spawn()?;
        drop(command);
        let (sender, lines) = sync_channel(64);
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        let worker = Worker { process, lines };
        let mut said = String::new();
        while let Ok(line) = worker.lines.recv_timeout(self.patience) {
            if let Some(device) = line.strip_prefix("@ready ") {
                self.device = device.into();
                return Ok(worker);
            }
            said += &line;
        }
        Err(io::Error::other(format!(
            "the worker did not start: {said}"
        )))
    }

    /// Runs every launch of a case, as the checked kernel and as its variant, and compares the results.
    pub fn judge(&mut self, case: &Case) -> io::Result<Outcome> {
        let checks = self.checks_initialisation(case);
        let mut outcome = self.ask(JUDGE, case, checks)?;
        // That check itself crashes on some vector literals, such as `(float8)(a, b)`.
        let crashed = checks
            && outcome
                .findings
                .first()
                .is_some_and(|first| first.message.starts_with(CRASHED));
        if crashed {
            outcome = self.ask(JUDGE, case, false)?;
        }
        // Drivers miscompile these as they stand, though not as they are rewritten.
        let known = is_pocl(&self.device) && case.source.contains("barrier(")
            || self.device.starts_with("NVIDIA") && case.source.contains("constant char3");
        let only_the_original =
            !outcome.findings.is_empty() && outcome.findings.iter().all(Finding::is_of_original);
        if only_the_original && known {
            outcome.findings.clear();
            outcome.miscompiled = 1;
        }
        outcome.bounds_only = usize::from(self.target == Target::Oclgrind && (crashed || !checks));
        Ok(outcome)
    }

    fn checks_initialisation(&self, case: &Case) -> bool {
        self.target == Target::Oclgrind
            && !BEYOND_OCLGRIND
                .iter()
                .any(|call| case.source.contains(call))
    }

    /// Under Oclgrind, runs the first faulty launch of the case unprotected; it must be reported.
    pub fn control(&mut self, case: &Case) -> io::Result<Outcome> {
        let faulty = case
            .launches
            .iter()
            .position(|launch| launch.original == Original::Faulty);
        let Some(launch) = faulty.filter(|_| self.target == Target::Oclgrind) else {
            return Ok(Outcome::default());
        };

        let findings = self
            .ask(CONTROL, case, self.checks_initialisation(case))?
            .findings;
        let is_report = |finding: &Finding| {
            ["Invalid", "ninitialized"]
                .iter()
                .any(|word| finding.message.contains(word))
        };
        if findings.iter().any(is_report) {
            return Ok(Outcome {
                controls: 1,
                ..Outcome::default()
            });
        }
        let silence = Finding {
            form: ORIGINAL.into(),
            launch,
            message: "Oclgrind did not report the fault".into(),
        };
        Ok(Outcome {
            findings: [vec![silence], findings].concat(),
            ..Outcome::default()
        })
    }

    fn ask(&mut self, verb: &str, case: &Case, checks: bool) -> io::Result<Outcome> {
        let oclgrind = self.target == Target::Oclgrind;
        // Unprotected, a program may never end.
        let patience = if verb == CONTROL {
            self.patience / 4
        } else {
            self.patience
        };
        let mut worker = self.workers[usize::from(checks)]
            .take()
            .map_or_else(|| self.start(checks), Ok)?;
        let text = case.to_string();
        write!(
            worker.process.stdin.as_ref().expect("it is piped"),
            "{verb} {}\n{text}",
            text.len()
        )?;
        let mut transcript = Transcript {
            oclgrind,
            ..Transcript::default()
        };
        let mut deadline = Instant::now() + patience;
        let ending = loop {
            match worker
                .lines
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                Ok(line) if line == "@done" => break None,
                Ok(line) if line.starts_with("@step") => {
                    deadline = Instant::now() + patience;
                    transcript.hear(&line);
                }
                Ok(line) => transcript.hear(&line),
                Err(RecvTimeoutError::Timeout) => {
                    break Some(format!("it hung\nfor {patience:?}"));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    break Some(format!("{CRASHED}\n{}", worker.process.wait()?));
                }
            }
            if transcript.oclgrind && transcript.output.len() >= OUTPUT_LIMIT {
                break None;
            }
        };
        let outcome = transcript.finish(ending);
        // After a finding, the worker's memory or its device cannot be trusted.
        if outcome.findings.is_empty() {
            self.workers[usize::from(checks)] = Some(worker);
        }
        Ok(outcome)
    }
}

/// Makes an outcome of what a worker prints.
#[derive(Default)]
struct Transcript {
    oclgrind: bool,
    outcome: Outcome,
    form: String,
    launch: usize,
    /// What the driver has printed during this step.
    output: Vec<String>,
}

impl Transcript {
    fn find(&mut self, message: String) {
        self.outcome.findings.push(Finding {
            form: self.form.clone(),
            launch: self.launch,
            message,
        });
    }

    fn end_step(&mut self) {
        let output = std::mem::take(&mut self.output);
        if self.oclgrind && !output.is_empty() {
            let kind = output[0].split(" at ").next().unwrap_or_default();
            self.find(format!("Oclgrind: {kind}\n{}", output.join("\n")));
            // A report says more than the wrong results that came of it.
            self.outcome.findings.rotate_right(1);
        }
    }

    fn hear(&mut self, line: &str) {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("@step", rest) => {
                self.end_step();
                let (launch, form) = rest.split_once(' ').unwrap_or_default();
                (self.launch, self.form) = (launch.parse().unwrap_or_default(), form.into());
                self.outcome.checked += usize::from(form == CHECKED);
                self.outcome.variants += usize::from(form == VARIANT);
                self.outcome.originals += usize::from(form == ORIGINAL);
            }
            ("@finding", message) => self.find(message.into()),
            ("@more", more) => self
                .outcome
                .findings
                .last_mut()
                .into_iter()
                .for_each(|last| last.message.extend(["\n", more])),
            ("@unsupported", _) => self.outcome.unsupported += 1,
            // Oclgrind's compiler counts its warnings aloud, even when told to give none.
            _ if line.ends_with(" generated.") => {}
            _ if line.trim().is_empty() || self.output.len() >= OUTPUT_LIMIT => {}
            _ => self.output.push(line.into()),
        }
    }

    fn finish(mut self, ending: Option<String>) -> Outcome {
        if let Some(ending) = ending {
            let output = std::mem::take(&mut self.output);
            self.find(format!("{ending}\n{}", output.join("\n")));
        }
        self.end_step();
        self.outcome
    }
}
