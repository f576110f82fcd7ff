//! How far one command has got. Events, pending reads and dependent commands all share it.

use std::sync::{Arc, Mutex};

use webcl_rewriter::Rewritten;

use crate::callback::{self, Task};
use crate::consts::{COMPLETE, QUEUED, SUBMITTED};
use crate::error::{Result, error};
use crate::object::lock;
use crate::{Report, driver};

/// The status of a launch that spent its loop budget: `OUT_OF_RESOURCES`.
const BUDGET_SPENT: i32 = -5;
/// The status of a command that never ran, since something that it waited for failed.
pub(crate) const DEPENDENCY_FAILED: i32 = -14;

/// What the driver was given for one command.
pub(crate) enum Work {
    Plain(driver::Event),
    /// Only the [`PendingRead`](crate::PendingRead) has the bytes, so an event does not keep them.
    Read(Arc<driver::Event>),
    /// A launch, and the read of its status buffer that follows it.
    Reporting {
        launch: driver::Event,
        status: driver::Download,
        program: Arc<Rewritten>,
        kernel: usize,
    },
}

/// A command that the driver has.
pub(crate) struct Submitted {
    pub(crate) queue: Arc<driver::Queue>,
    pub(crate) work: Work,
}

impl Submitted {
    /// The driver's event that ends when the command does.
    pub(crate) fn last_event(&self) -> &driver::Event {
        match &self.work {
            Work::Plain(event) => event,
            Work::Read(event) => event,
            Work::Reporting { status, .. } => status.event(),
        }
    }

    /// The driver's event that times the command.
    pub(crate) fn timed_event(&self) -> &driver::Event {
        match &self.work {
            Work::Reporting { launch, .. } => launch,
            _ => self.last_event(),
        }
    }

    pub(crate) fn report(&self) -> Option<Report> {
        match &self.work {
            Work::Reporting {
                status,
                program,
                kernel,
                ..
            } => Some(program.read_status(*kernel, status.bytes()?)),
            _ => None,
        }
    }

    fn status(&self) -> i32 {
        let status = self.timed_event().status();
        match &self.work {
            Work::Reporting { status: read, .. } if status == COMPLETE => {
                match read.event().status() {
                    COMPLETE
                        if self
                            .report()
                            .is_some_and(|report| report.budget_spent.is_some()) =>
                    {
                        BUDGET_SPENT
                    }
                    read => read.min(crate::consts::RUNNING),
                }
            }
            _ => status,
        }
    }
}

/// Where a command is.
#[derive(Clone)]
pub(crate) enum Stage {
    /// A user event that is not set, or a command that is [held](crate::queue::Gate) behind one.
    Waiting,
    /// With the driver.
    Submitted(Arc<Submitted>),
    /// Over without the driver having seen it, with this status.
    Settled(i32),
}

/// A command's stage, and the tasks to run when it ends. It leaves `Waiting` at most once.
pub(crate) struct Progress {
    is_user_event: bool,
    state: Mutex<(Stage, Vec<Task>)>,
}

impl Progress {
    pub(crate) fn of_command(stage: Stage) -> Arc<Self> {
        Arc::new(Self {
            is_user_event: false,
            state: Mutex::new((stage, Vec::new())),
        })
    }

    pub(crate) fn of_user_event() -> Arc<Self> {
        Arc::new(Self {
            is_user_event: true,
            state: Mutex::new((Stage::Waiting, Vec::new())),
        })
    }

    pub(crate) fn is_user_event(&self) -> bool {
        self.is_user_event
    }

    pub(crate) fn stage(&self) -> Stage {
        lock(&self.state).0.clone()
    }

    /// Moves from `Waiting` to `stage`. Returns `false` if it had moved already.
    pub(crate) fn advance(&self, stage: Stage) -> bool {
        let mut state = lock(&self.state);
        if !matches!(state.0, Stage::Waiting) {
            return false;
        }
        let (_, tasks) = std::mem::replace(&mut *state, (stage, Vec::new()));
        drop(state);
        tasks.into_iter().for_each(|task| self.when_ended(task));
        true
    }

    /// The execution status: positive while pending, then `COMPLETE` or negative.
    pub(crate) fn status(&self) -> i32 {
        match self.stage() {
            Stage::Waiting if self.is_user_event => SUBMITTED,
            Stage::Waiting => QUEUED,
            Stage::Submitted(command) => command.status(),
            Stage::Settled(status) => status,
        }
    }

    /// As [`status`](Self::status), for a caller who may ask again and again until it ends.
    pub(crate) fn poll(&self) -> i32 {
        let status = self.status();
        if status == QUEUED
            && let Stage::Submitted(command) = self.stage()
        {
            // A driver may sit on a command until it is flushed. Failure shows in the status.
            let _ = command.queue.flush();
        }
        status
    }

    /// An error if the command has failed.
    pub(crate) fn outcome(&self) -> Result<()> {
        let status = self.status();
        if status >= COMPLETE {
            return Ok(());
        }
        Err(match self.report().and_then(|report| report.budget_spent) {
            Some(place) => error!(
                ExecStatusErrorForEventsInWaitList,
                "a launch spent its loop budget\n{place}"
            ),
            None => error!(
                ExecStatusErrorForEventsInWaitList,
                "an event failed with status {status}"
            ),
        })
    }

    pub(crate) fn report(&self) -> Option<Report> {
        match self.stage() {
            Stage::Submitted(command) => command.report(),
            _ => None,
        }
    }

    /// Blocks until the command has ended. One that waits for a user event is refused.
    pub(crate) fn wait(&self) -> Result<()> {
        let waited = match self.stage() {
            Stage::Waiting => Err(crate::queue::would_hang()),
            Stage::Submitted(command) => command.last_event().wait(),
            Stage::Settled(_) => Ok(()),
        };
        self.outcome().and(waited)
    }

    /// Runs `task` on the callback thread once the command has ended, however it ends.
    pub(crate) fn when_ended(&self, task: Task) {
        let mut state = lock(&self.state);
        match state.0.clone() {
            Stage::Waiting => state.1.push(task),
            Stage::Submitted(command) => {
                drop(state);
                command.queue.when_ended(command.last_event(), task);
            }
            Stage::Settled(_) => {
                drop(state);
                callback::post(task);
            }
        }
    }
}
