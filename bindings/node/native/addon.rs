//! The one class that the addon exports, and what applies to objects of every kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use napi::Env;
use napi_derive::napi;
use webcl_shim::{CallbackScope, PendingRead};

use crate::error::Result;
use crate::table::{Id, Object, Table, misused};
use crate::ticket::{Listener, Ticket};
use crate::values::{Answer, answer};

#[napi]
pub struct Addon {
    pub(crate) table: Table,
    pub(crate) reads: BTreeMap<Id, PendingRead>,
    pub(crate) last_read: Id,
    /// Present while a JavaScript callback runs.
    pub(crate) scope: Option<CallbackScope>,
    listener: Arc<Listener>,
}

impl Addon {
    pub(crate) fn ticket(&self, number: f64) -> Ticket {
        Ticket::new(number, &self.listener)
    }
}

#[napi]
impl Addon {
    #[napi(constructor)]
    pub fn new(listener: Listener) -> Self {
        Self {
            table: Table::default(),
            reads: BTreeMap::new(),
            last_read: 0,
            scope: None,
            listener: Arc::new(listener),
        }
    }

    #[napi(catch_unwind)]
    pub fn info(&self, object: Id, name: u32) -> Result<Answer> {
        answer(self.table.object(object)?.info(name)?)
    }

    #[napi(catch_unwind)]
    pub fn release(&mut self, object: Id) {
        if let Some(object) = self.table.remove(object) {
            object.release();
        }
    }

    #[napi(catch_unwind)]
    pub fn release_all(&mut self, object: Id) -> Result<Vec<Id>> {
        match self.table.object(object)? {
            Object::WebCl(root) => root.release_all(),
            Object::Context(context) => context.release_all(),
            _ => return Err(misused()),
        }
        Ok(self.table.sweep())
    }

    #[napi(catch_unwind)]
    pub fn forget(&mut self, object: Id) {
        self.table.remove(object);
    }

    #[napi]
    pub fn adjust_memory(&self, env: Env, bytes: i64) -> napi::Result<()> {
        env.adjust_external_memory(bytes).map(drop)
    }

    #[napi]
    pub fn enter_callback(&mut self) {
        self.scope = Some(CallbackScope::enter());
    }

    #[napi]
    pub fn leave_callback(&mut self) {
        self.scope = None;
    }

    #[napi(catch_unwind)]
    pub fn is_held(&self, object: Id) -> bool {
        match self.table.object(object) {
            Ok(Object::Queue(queue)) => queue.is_held(),
            _ => self.table.event(object).is_ok_and(|event| event.is_held()),
        }
    }
}
