//! Starts a worker, hands it cases, and replaces it when it dies or hangs.

use super::host::is_pocl;
use super::transcript::Transcript;
use super::{COMPARE, CONTROL, Finding, JUDGE, ORIGINAL, Outcome, Target, has_barrier};
use crate::case::{Case, Original};
use clap::ValueEnum;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Where Debian puts Oclgrind's driver.
const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
/// Calls that Oclgrind 21.10 cannot check for uninitialised values: it takes what an image query
/// returns for one, and aborts on a second result in private memory.
const BEYOND_OCLGRIND: [&str; 9] = [
    "image2d_t",
    "read_image",
    "write_image",
    "fract",
    "frexp",
    "lgamma_r",
    "modf",
    "remquo",
    "sincos",
];
const CRASHED: &str = "it crashed";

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
    /// For the files of the driver's compiler, which a worker that dies leaves behind.
    scratch: TempDir,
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
            scratch: TempDir::new()?,
        };
        let checks = target == Target::Oclgrind;
        supervisor.workers[usize::from(checks)] = Some(supervisor.start(checks)?);
        Ok(supervisor)
    }

    /// The platform's and the device's names, and the driver's version.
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
            ("POCL_CPU_MAX_CU_COUNT", "2"),
        ]);
        command.env("POCL_CACHE_DIR", self.scratch.path());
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
                // The form for PoCL counts on as much as PoCL has.
                ("OCLGRIND_LOCAL_MEM_SIZE", "4194304"),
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
        outcome.bounds_only = usize::from(self.target == Target::Oclgrind && (crashed || !checks));
        Ok(outcome)
    }

    /// Runs the unprotected program in the launches where it must give the same results. Under
    /// Oclgrind that would only cost time: the devices compare them.
    pub fn compare(&mut self, case: &Case) -> io::Result<Outcome> {
        if self.target == Target::Oclgrind {
            return Ok(Outcome::default());
        }
        let mut outcome = self.ask(COMPARE, case, false)?;
        if !outcome.findings.is_empty() && self.may_miscompile(&case.source) {
            outcome.findings.clear();
            outcome.miscompiled = 1;
        }
        Ok(outcome)
    }

    /// Whether the driver has a known fault with programs like this, as they stand.
    fn may_miscompile(&self, source: &str) -> bool {
        let mut queries = source
            .split("get_")
            .skip(1)
            .filter_map(|call| call.split_once('('));
        let has_run_time_dimension =
            queries.any(|(_, dimension)| dimension.starts_with(char::is_alphabetic));
        match self.device.as_str() {
            pocl if is_pocl(pocl) => has_barrier(source) || has_run_time_dimension,
            intel if intel.starts_with("Intel") => has_barrier(source),
            nvidia if nvidia.starts_with("NVIDIA") => {
                let mut initialisers = source.lines().filter(|line| line.contains("= {"));
                initialisers.any(|line| line.contains("3)(") || line.contains("event_t"))
            }
            _ => false,
        }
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
        let mut transcript = Transcript::new(self.target == Target::Oclgrind);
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
            if transcript.is_full() {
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
