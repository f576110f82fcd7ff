//! A temporary folder with the library, which the application's loader takes for its list of drivers.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use tempfile::TempDir;
use webcl_run::channel::{Counts, MESSAGES, Message, SETTINGS, Settings};

use super::Failure;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));

pub struct Stage {
    folder: TempDir,
    pub counts: &'static Counts,
    messages: BufReader<File>,
    /// As much of the next message as has been written.
    line: Vec<u8>,
}

impl Stage {
    pub fn new(strict: bool, loop_budget: Option<u64>) -> Result<Self, Failure> {
        let settings = Settings {
            strict,
            loop_budget,
            drivers: drivers(),
        };
        let place = env::temp_dir();
        Self::create(&settings).map_err(|cause| {
            Failure::of(
                format!(
                    "keep a library in {}; set TMPDIR to another folder",
                    place.display()
                ),
                cause,
            )
        })
    }

    fn create(settings: &Settings) -> Result<Self, Box<dyn std::error::Error>> {
        let folder = TempDir::with_prefix("webcl-run-")?;
        let path = |name| folder.path().join(name);
        let library = path("libwebcl-run.so");
        fs::write(&library, LIBRARY)?;
        // SAFETY: it is ours, and does nothing until it is called. A loader would fail in silence.
        unsafe { libloading::Library::new(&library) }?;
        fs::write(
            path("webcl-run.icd"),
            [library.as_os_str().as_bytes(), b"\n"].concat(),
        )?;
        fs::write(path(SETTINGS), serde_json::to_vec(settings)?)?;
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

/// The libraries that a loader would open, in its order.
fn drivers() -> Vec<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let usual = variable("OPENCL_VENDOR_PATH").unwrap_or_else(|| "/etc/OpenCL/vendors".into());
    let chosen = variable("OCL_ICD_VENDORS").unwrap_or_else(|| usual.clone());
    let is_entry = |path: &PathBuf| path.extension() == Some(OsStr::new("icd"));
    // Debian's loader also takes one entry, or one library.
    let entries: Vec<_> = match fs::read_dir(&chosen) {
        Ok(folder) => folder
            .flatten()
            .map(|it| it.path())
            .filter(is_entry)
            .collect(),
        Err(_) if !is_entry(&chosen) => return vec![chosen],
        Err(_) if chosen.exists() => vec![chosen],
        Err(_) => vec![usual.join(chosen)],
    };
    entries
        .iter()
        .filter_map(|it| library_in(it).ok())
        .collect()
}

fn library_in(entry: &Path) -> io::Result<PathBuf> {
    Ok(fs::read_to_string(entry)?.trim().into())
}
