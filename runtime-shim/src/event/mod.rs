//! `WebCLEvent`, and waiting for lists of them.

mod progress;
mod user;

use std::sync::{Arc, Mutex, MutexGuard};

pub(crate) use self::progress::{DEPENDENCY_FAILED, Progress, Stage, Submitted, Work};
pub use self::user::UserEvent;
use crate::budget::{Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::consts::*;
use crate::error::{Result, ensure, error};
use crate::info::unknown_query;
use crate::object::{Release, identity, lock, next_id};
use crate::{Context, Info, Queue, QueueProperties, Report};

/// The progress of a command. It starts empty, and one command can populate it.
#[derive(Clone)]
pub struct Event(Arc<Inner>);

identity!(Event);

struct Inner {
    id: u64,
    state: Mutex<State>,
}

enum State {
    Empty,
    Populated(
        Command,
        #[expect(dead_code, reason = "kept for its `Drop`")] Receipt,
    ),
    Released,
}

/// What a populated event stands for.
#[derive(Clone)]
pub(crate) struct Command {
    pub(crate) context: Context,
    pub(crate) queue: Option<Queue>,
    pub(crate) kind: u32,
    pub(crate) progress: Arc<Progress>,
}

/// The last two arguments of a command: the events that it waits for, and one that it populates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Events<'a> {
    pub(crate) wait_list: &'a [Event],
    pub(crate) event: Option<&'a Event>,
}

impl<'a> Events<'a> {
    /// Neither.
    pub const NONE: Self = Self::new(&[], None);

    /// Both.
    pub const fn new(wait_list: &'a [Event], event: Option<&'a Event>) -> Self {
        Self { wait_list, event }
    }

    /// The command starts after all of `wait_list`, and not at all if one of them fails.
    pub const fn after(wait_list: &'a [Event]) -> Self {
        Self::new(wait_list, None)
    }

    /// The command populates `event`, which must be empty.
    pub const fn signal(event: &'a Event) -> Self {
        Self::new(&[], Some(event))
    }
}

impl Release for Inner {
    fn release(&self) {
        let state = std::mem::replace(&mut *lock(&self.state), State::Released);
        if let State::Populated(command, _) = state
            && command.progress.is_user_event()
        {
            // Nobody can set it now, and what waits for it must not wait for ever.
            command
                .context
                .gate()
                .open(&command.progress, DEPENDENCY_FAILED);
        }
    }

    fn goes_last(&self) -> bool {
        matches!(&*lock(&self.state), State::Populated(command, _) if command.progress.is_user_event())
    }
}

impl Default for Event {
    fn default() -> Self {
        Self::new()
    }
}

impl Event {
    /// An empty event.
    pub fn new() -> Self {
        Self(Arc::new(Inner {
            id: next_id(),
            state: Mutex::new(State::Empty),
        }))
    }

    /// `QUEUED`, `SUBMITTED`, `RUNNING` or `COMPLETE`, or a negative number if the command failed.
    pub fn status(&self) -> Result<i32> {
        Ok(self.command()?.progress.poll())
    }

    /// Whether this is, or waits behind, a user event that is not set: only the host can end it.
    pub fn is_held(&self) -> bool {
        self.command()
            .is_ok_and(|command| matches!(command.progress.stage(), Stage::Waiting))
    }

    /// Blocks until the command has ended; an error if it failed.
    pub fn wait(&self) -> Result<()> {
        wait_for_all(std::slice::from_ref(self))
    }

    /// What the launch reported. It is `None` until the launch has ended, for other commands,
    /// and unless the [`Options`](crate::Options) ask for fault reports or a loop budget.
    pub fn report(&self) -> Result<Option<Report>> {
        Ok(self.command()?.progress.report())
    }

    /// Answers one of the `EVENT_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        let command = self.command()?;
        Ok(match name {
            EVENT_COMMAND_QUEUE => command.queue.map_or(Info::Null, Info::Queue),
            EVENT_CONTEXT => Info::Context(command.context),
            EVENT_COMMAND_TYPE => Info::number(command.kind),
            EVENT_COMMAND_EXECUTION_STATUS => Info::Int(command.progress.poll()),
            _ => return Err(unknown_query("an event", name)),
        })
    }

    /// The device's time, in nanoseconds, at one of the `PROFILING_*` points.
    pub fn profiling_info(&self, name: u32) -> Result<u64> {
        let command = self.command()?;
        if !(PROFILING_COMMAND_QUEUED..=PROFILING_COMMAND_END).contains(&name) {
            return Err(unknown_query("an event's profile", name));
        }
        let queue = command
            .queue
            .ok_or_else(|| error!(ProfilingInfoNotAvailable, "user events are not timed"))?;
        ensure!(
            queue.properties().contains(QueueProperties::PROFILING),
            ProfilingInfoNotAvailable,
            "the queue was made without QUEUE_PROFILING_ENABLE"
        );
        match command.progress.stage() {
            Stage::Submitted(submitted) if command.progress.poll() == COMPLETE => {
                submitted.timed_event().profiling_info(name)
            }
            _ => Err(error!(
                ProfilingInfoNotAvailable,
                "the command is not complete"
            )),
        }
    }

    /// Calls `callback` when the command has ended, however it ends, unless the event has been
    /// released by then. `status` must be `COMPLETE`.
    pub fn set_callback(
        &self,
        status: i32,
        callback: impl FnOnce(&Event) + Send + 'static,
    ) -> Result<()> {
        let command = self.command()?;
        ensure!(
            status == COMPLETE,
            InvalidValue,
            "commandExecCallbackType is {status}, and must be COMPLETE"
        );
        let (event, receipt) = (
            self.clone(),
            command.context.charge("a callback", Cost::OBJECT)?,
        );
        command.progress.when_ended(Box::new(move || {
            drop(receipt);
            if !event.is_released() {
                callback(&event);
            }
        }));
        Ok(())
    }

    /// Releases the event. Its command is not affected; a user event that was not set fails.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        matches!(*lock(&self.0.state), State::Released)
    }

    fn command(&self) -> Result<Command> {
        match &*lock(&self.0.state) {
            State::Populated(command, _) => Ok(command.clone()),
            State::Empty => Err(error!(
                InvalidEvent,
                "the event has not been populated by a command"
            )),
            State::Released => Err(error!(InvalidEvent, "the event has been released")),
        }
    }

    /// Reserves this event, which must be empty, for one command of `context`.
    pub(crate) fn claim(&self, context: &Context) -> Result<Claim<'_>> {
        let state = lock(&self.0.state);
        match *state {
            State::Empty => Ok(Claim {
                event: self,
                state,
                receipt: context.charge("an event", Cost::OBJECT)?,
            }),
            State::Populated(..) => Err(error!(
                InvalidEvent,
                "the event is populated already; each command needs a new one"
            )),
            State::Released => Err(error!(InvalidEvent, "the event has been released")),
        }
    }
}

/// An empty event that no other command can take. If this is dropped, the event stays empty.
pub(crate) struct Claim<'a> {
    event: &'a Event,
    state: MutexGuard<'a, State>,
    receipt: Receipt,
}

impl Claim<'_> {
    pub(crate) fn populate(mut self, command: Command) {
        command.context.adopt(&self.event.0);
        *self.state = State::Populated(command, self.receipt);
    }
}

/// The progress of each of `events`, which must all be populated and of one context: `context`,
/// if that is given.
pub(crate) fn resolve(events: &[Event], context: Option<&Context>) -> Result<Vec<Arc<Progress>>> {
    let mut first = None;
    let mut all = Vec::with_capacity(events.len());
    for (index, event) in events.iter().enumerate() {
        let command = event.command().map_err(|cause| {
            error!(
                InvalidEventWaitList,
                "eventWaitList[{index}]: {}",
                cause.message()
            )
        })?;
        let first = &*first.get_or_insert_with(|| command.context.clone());
        ensure!(
            *context.unwrap_or(first) == command.context,
            InvalidContext,
            "eventWaitList[{index}] belongs to another context"
        );
        all.push(command.progress);
    }
    Ok(all)
}

/// Checks a list that a call is about to block on.
pub(crate) fn check_blocking(list: &[Arc<Progress>]) -> Result<()> {
    outcome_of_all(list)?;
    ensure!(
        !list.iter().any(|progress| progress.is_user_event()),
        InvalidEventWaitList,
        "a blocking call cannot wait for a user event"
    );
    Ok(())
}

fn outcome_of_all(list: &[Arc<Progress>]) -> Result<()> {
    list.iter().try_for_each(|progress| progress.outcome())
}

fn resolve_not_empty(events: &[Event]) -> Result<Vec<Arc<Progress>>> {
    ensure!(!events.is_empty(), InvalidValue, "eventWaitList is empty");
    resolve(events, None)
}

pub(crate) fn wait_for_all(events: &[Event]) -> Result<()> {
    forbid_in_callback("waitForEvents without a callback")?;
    let list = resolve_not_empty(events)?;
    check_blocking(&list)?;
    // All are waited for, even after one has failed.
    let results: Vec<_> = list.iter().map(|progress| progress.wait()).collect();
    results.into_iter().collect()
}

pub(crate) fn when_all_ended(
    events: &[Event],
    callback: Box<dyn FnOnce(Result<()>) + Send>,
) -> Result<()> {
    let list = resolve_not_empty(events)?;
    outcome_of_all(&list)?;
    let cost = Cost::OBJECT.plus_waits(list.len());
    let receipt = events[0].command()?.context.charge("a callback", cost)?;
    let callback = move |outcome| {
        drop(receipt);
        callback(outcome);
    };
    // Each event's task owns a share, and the last of them to run gets the whole.
    let shared = Arc::new(Mutex::new((callback, events.to_vec(), list.clone())));
    for (progress, share) in list.iter().zip(vec![shared; list.len()]) {
        progress.when_ended(Box::new(move || {
            if let Some(Ok((callback, events, list))) =
                Arc::into_inner(share).map(Mutex::into_inner)
                && !events.iter().all(Event::is_released)
            {
                callback(outcome_of_all(&list));
            }
        }));
    }
    Ok(())
}
