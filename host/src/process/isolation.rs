//! What the embedder chooses for a child.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::protocol::Options;

/// What a driver and its compiler may use, beyond buffers and images.
const DRIVER_BYTES: u64 = 2 << 30;

/// Whether the child is shut off from files, the network and other processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confinement {
    /// It is. Where the system cannot do that, no child is started.
    #[default]
    Required,
    /// It is, as far as the system can do that.
    IfPossible,
    /// It is a plain process. That survives crashes and hangs, but not an exploit.
    Off,
}

/// How to start a child. The defaults suit untrusted content, but set no time limit.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Isolation {
    pub(super) program: Option<PathBuf>,
    pub(super) time_limit: Option<Duration>,
    pub(super) variables: Vec<(OsString, OsString)>,
    confinement: Confinement,
    process_memory: Option<u64>,
    readable: Vec<PathBuf>,
}

/// What the warden and the worker are told, on their command lines.
#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    pub(super) options: Options,
    pub(super) confinement: Confinement,
    pub(super) is_timed: bool,
    pub(super) memory: u64,
    pub(super) readable: Vec<PathBuf>,
}

impl Isolation {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The program to start, such as `webcl-host`. It must call [`run_if_child`](crate::run_if_child).
    /// The default is this program.
    pub fn program(mut self, path: impl Into<PathBuf>) -> Self {
        self.program = Some(path.into());
        self
    }

    /// Loses the instance when one build or one launch takes longer than this.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Accepts a child that is less confined.
    pub fn confinement(mut self, confinement: Confinement) -> Self {
        self.confinement = confinement;
        self
    }

    /// Loses the instance when its process holds more memory than this. The default is twice the
    /// options' `memory_limit` plus 2 GiB, and at most half of the machine's.
    pub fn process_memory(mut self, bytes: u64) -> Self {
        self.process_memory = Some(bytes);
        self
    }

    /// Lets the child read and run a file, or all that is in a folder, for a driver in an unusual place.
    pub fn allow(mut self, path: impl Into<PathBuf>) -> Self {
        self.readable.push(path.into());
        self
    }

    /// Sets a variable in the child's environment, which otherwise has only those that drivers read.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub(super) fn orders(&self, options: Options) -> std::io::Result<Orders> {
        let machine = rustix::system::sysinfo();
        let half = machine.totalram as u64 * u64::from(machine.mem_unit) / 2;
        // Twice, since a transfer is in the window as well as in its buffer.
        let needed = (options.memory_limit.unwrap_or(u64::MAX))
            .saturating_mul(2)
            .saturating_add(DRIVER_BYTES);
        let readable = self.readable.iter().map(|path| match path.to_str() {
            Some(_) => std::path::absolute(path),
            None => Err(std::io::Error::other(format!("{path:?} is not UTF-8"))),
        });
        Ok(Orders {
            options,
            confinement: self.confinement,
            is_timed: self.time_limit.is_some(),
            memory: self.process_memory.unwrap_or(needed.min(half)),
            readable: readable.collect::<Result<_, _>>()?,
        })
    }
}
