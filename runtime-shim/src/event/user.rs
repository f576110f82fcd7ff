//! `WebCLUserEvent`.

use std::sync::{Arc, Mutex};

use super::{Command, DEPENDENCY_FAILED, Event, Inner, Progress, State};
use crate::Context;
use crate::budget::Cost;
use crate::consts::{COMMAND_USER, COMPLETE};
use crate::error::{Result, ensure};
use crate::object::{identity, next_id};

/// An event whose status the host sets. It dereferences to an [`Event`].
///
/// If it is released, or the last `UserEvent` handle is dropped, before it is set, it fails.
#[derive(Clone)]
pub struct UserEvent(Arc<Setter>);

identity!(UserEvent, |this| this.0.event.id());

struct Setter {
    event: Event,
}

impl UserEvent {
    pub(crate) fn new(context: &Context) -> Result<Self> {
        let receipt = context.charge("a user event", Cost::OBJECT)?;
        let command = Command {
            context: context.clone(),
            queue: None,
            kind: COMMAND_USER,
            progress: Progress::of_user_event(),
        };
        let inner = Arc::new(Inner {
            id: next_id(),
            state: Mutex::new(State::Populated(command, receipt)),
        });
        context.adopt(&inner);
        Ok(Self(Arc::new(Setter {
            event: Event(inner),
        })))
    }

    /// Sets the status, once. `COMPLETE` lets the commands that wait for this event start; a
    /// negative number makes them fail without running.
    pub fn set_status(&self, status: i32) -> Result<()> {
        let command = self.command()?;
        ensure!(
            status <= COMPLETE,
            InvalidValue,
            "executionStatus is {status}, and must be COMPLETE or negative"
        );
        ensure!(
            command.context.gate().open(&command.progress, status),
            InvalidOperation,
            "the user event's status has been set already"
        );
        Ok(())
    }
}

impl std::ops::Deref for UserEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.0.event
    }
}

impl From<&UserEvent> for Event {
    fn from(user: &UserEvent) -> Self {
        user.0.event.clone()
    }
}

impl Drop for Setter {
    fn drop(&mut self) {
        if let Ok(command) = self.event.command() {
            command
                .context
                .gate()
                .open(&command.progress, DEPENDENCY_FAILED);
        }
    }
}
