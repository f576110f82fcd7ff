//! Events and user events.

use webcl_shim::{Context, ErrorKind, UserEvent};

use super::Session;
use crate::protocol::{Failure, Id, Result, Ticket};

/// The specification gives a `CLulong` 52 bits, so that differences of times stay exact.
const ULONG_MASK: u64 = (1 << 52) - 1;

impl Session {
    pub(crate) fn create_user_event(&mut self, context: Id) -> Result<Id> {
        let event = self.table.get::<Context>(context)?.create_user_event()?;
        Ok(self.table.add(event))
    }

    pub(crate) fn profiling_info(&self, event: Id, name: u32) -> Result<u64> {
        Ok(self.table.event(event)?.profiling_info(name)? & ULONG_MASK)
    }

    pub(crate) fn set_callback(&self, event: Id, status: i32, ticket: Ticket) -> Result<()> {
        let promise = self.promise(ticket);
        let event = self.table.event(event)?;
        Ok(event.set_callback(status, |_| promise.keep(Ok(())))?)
    }

    pub(crate) fn set_status(&self, event: Id, status: i32) -> Result<()> {
        let refusal = |_| Failure::new(ErrorKind::InvalidEvent, "this is not a user event");
        let event = self.table.get::<UserEvent>(event).map_err(refusal)?;
        Ok(event.set_status(status)?)
    }

    pub(crate) fn wait_for_events(&self, events: Vec<Id>, ticket: Option<Ticket>) -> Result<()> {
        let promise = ticket.map(|ticket| self.promise(ticket));
        let events = self.table.events(&events)?;
        Ok(match promise {
            Some(promise) => self.root.when_complete(&events, |end| promise.keep(end)),
            None => self.root.wait_for_events(&events),
        }?)
    }
}
