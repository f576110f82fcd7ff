//! A temporary folder with the library, which the application's loader takes for its list of drivers.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::{env, iter};

use tempfile::TempDir;
use webcl_run::channel::{Counts, MESSAGES, Message, SETTINGS, Settings};

use super::{Failure, vendors};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));
const LIBRARY_NAME: &str = "libwebcl-run.so";

pub struct Stage {
    folder: TempDir,
    pub counts: &'static Counts,
    messages: BufReader<File>,
    /// As much of the next message as has been written.
    line: Vec<u8>,
}

impl Stage {
    pub fn new(strict: bool, loop_budget: Option<u64>) -> Result<Self, Failure> {
        let place = env::temp_dir();
        Self::create(strict, loop_budget).map_err(|cause| {
            Failure::of(
                format!(
                    "keep a library in {}; set TMPDIR to another folder",
                    place.display()
                ),
                cause,
            )
        })
    }

    fn create(strict: bool, loop_budget: Option<u64>) -> Result<Self, Box<dyn std::error::Error>> {
        let folder = TempDir::with_prefix("webcl-run-")?;
        let path = |name| folder.path().join(name);
        let library = path(LIBRARY_NAME);
        fs::write(&library, LIBRARY)?;
        // SAFETY: it is ours, and does nothing until it is called. A loader would fail in silence.
        unsafe { libloading::Library::new(&library) }?;
        let listed = vendors::listed();
        vendors::write(folder.path(), &library, &listed)?;
        let drivers = vendors::named()
            .chain(listed.into_iter().map(|it| it.library))
            .collect();
        let settings = Settings {
            strict,
            loop_budget,
            drivers,
        };
        fs::write(path(SETTINGS), serde_json::to_vec(&settings)?)?;
        Ok(Self {
            counts: Counts::share(folder.path())?,
            messages: BufReader::new(File::create_new(path(MESSAGES))?),
            line: Vec::new(),
            folder,
        })
    }

    pub fn lead_here(&self, command: &mut Command) {
        // CUDA's loader needs the last slash.
        command.env("OCL_ICD_VENDORS", self.folder.path().join(""));
        let library = self.folder.path().join(LIBRARY_NAME);
        if let Ok(named) = env::join_paths(iter::once(library).chain(vendors::named())) {
            command.env(vendors::NAMED, named);
        }
        // PyOpenCL would load binaries of an earlier run.
        command.env("PYOPENCL_NO_CACHE", "1");
    }

    /// Those that have come since the last call.
    pub fn messages(&mut self) -> impl Iterator<Item = Message> {
        let lines = iter::from_fn(|| {
            self.messages.read_until(b'\n', &mut self.line).ok()?;
            self.line
                .ends_with(b"\n")
                .then(|| std::mem::take(&mut self.line))
        });
        // A process may be killed in the middle of one.
        lines.filter_map(|line| serde_json::from_slice(&line).ok())
    }
}
