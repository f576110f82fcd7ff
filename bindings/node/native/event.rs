//! Events and user events.

use napi_derive::napi;
use webcl_shim::{Context, ErrorKind, Event, UserEvent, WebCl};

use crate::addon::Addon;
use crate::error::{Failure, Result};
use crate::table::Id;

/// The specification gives a `CLulong` 52 bits, so that differences of times stay exact.
const ULONG_MASK: u64 = (1 << 52) - 1;

#[napi]
impl Addon {
    #[napi(catch_unwind)]
    pub fn create_event(&mut self) -> Id {
        self.table.add(Event::new())
    }

    #[napi(catch_unwind)]
    pub fn create_user_event(&mut self, context: Id) -> Result<Id> {
        let event = self.table.get::<Context>(context)?.create_user_event()?;
        Ok(self.table.add(event))
    }

    #[napi(catch_unwind)]
    pub fn profiling_info(&self, event: Id, name: u32) -> Result<f64> {
        Ok((self.table.event(event)?.profiling_info(name)? & ULONG_MASK) as f64)
    }

    #[napi(catch_unwind)]
    pub fn set_callback(&self, event: Id, status: i32, ticket: f64) -> Result<()> {
        let ticket = self.ticket(ticket);
        let event = self.table.event(event)?;
        Ok(event.set_callback(status, |_| ticket.redeem(Ok(())))?)
    }

    #[napi(catch_unwind)]
    pub fn set_status(&self, event: Id, status: i32) -> Result<()> {
        let refusal = |_| Failure::new(ErrorKind::InvalidEvent, "this is not a user event");
        Ok(self
            .table
            .get::<UserEvent>(event)
            .map_err(refusal)?
            .set_status(status)?)
    }

    #[napi(catch_unwind)]
    pub fn wait_for_events(&self, root: Id, events: Vec<Id>, ticket: Option<f64>) -> Result<()> {
        let (root, events) = (self.table.get::<WebCl>(root)?, self.table.events(&events)?);
        Ok(match ticket {
            Some(ticket) => root.when_complete(&events, self.ticket(ticket).callback()),
            None => root.wait_for_events(&events),
        }?)
    }
}
