//! Answers requests with the shim. It adds no rule of its own.

#![allow(clippy::too_many_arguments, reason = "the commands of WebCL have them")]

mod context;
mod event;
mod explain;
mod info;
pub(crate) mod jobs;
mod program;
mod queue;
mod table;
mod ticket;
mod transfer;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use webcl_shim::{CallbackScope, PendingRead, WebCl};

use self::jobs::Jobs;
use self::table::{Object, Table, misused};
use self::ticket::Listener;
use crate::protocol::{Array, Failure, Id, Notice, Options, Request, Result, Rows, encode};

/// One WebCL instance in this process: its objects, by number.
pub struct Session {
    root: WebCl,
    table: Table,
    reads: BTreeMap<Id, (PendingRead, Rows)>,
    last_read: Id,
    in_callback: bool,
    listener: Listener,
    /// Present where builds and launches are timed.
    pub(crate) jobs: Option<Arc<Jobs>>,
}

impl Session {
    /// Starts an instance. `listener` is called on any thread. No driver is loaded yet.
    pub fn new(options: Options, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let root = WebCl::with_options(
            webcl_shim::Options::new()
                .allow_system_info(options.system_info)
                .report_faults(options.report_faults)
                .loop_budget(options.loop_budget)
                .emulate_fp16(options.emulate_fp16.unwrap_or(true))
                .cpu_as_gpu(options.cpu_as_gpu)
                .offer_html(options.offer_html)
                .memory_limit(options.memory_limit.unwrap_or(u64::MAX)),
        );
        Self {
            table: Table::new(root.clone()),
            root,
            reads: BTreeMap::new(),
            last_read: 0,
            in_callback: false,
            listener: Arc::new(listener),
            jobs: None,
        }
    }

    /// Does what `request` asks, and returns the reply as it is sent. A panic becomes a failure.
    pub fn answer(&mut self, request: Request, array: Array<'_>) -> String {
        // The program has not asked for this wait, so it cannot be blamed for it.
        let exempt = matches!(request, Request::wait_for_read { .. });
        let _scope = (self.in_callback && !exempt).then(CallbackScope::enter);
        catch_unwind(AssertUnwindSafe(|| request.dispatch(self, array)))
            .unwrap_or_else(|_| encode(&Result::<()>::Err(Failure::internal("WebCL panicked"))))
    }

    pub(crate) fn release(&mut self, object: Id) -> Result<()> {
        if let Some(object) = self.table.remove(object) {
            object.release();
        }
        Ok(())
    }

    pub(crate) fn release_all(&mut self, object: Id) -> Result<Vec<Id>> {
        match self.table.object(object)? {
            Object::WebCl(root) => root.release_all(),
            Object::Context(context) => context.release_all(),
            _ => return Err(misused()),
        }
        Ok(self.table.sweep())
    }

    pub(crate) fn forget(&mut self, object: Id) -> Result<()> {
        self.table.remove(object);
        Ok(())
    }

    pub(crate) fn set_in_callback(&mut self, inside: bool) -> Result<()> {
        self.in_callback = inside;
        Ok(())
    }

    pub(crate) fn is_held(&self, object: Id) -> Result<bool> {
        Ok(match self.table.object(object) {
            Ok(Object::Queue(queue)) => queue.is_held(),
            _ => self.table.event(object).is_ok_and(|event| event.is_held()),
        })
    }
}
