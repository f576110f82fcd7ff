//! The shim's objects that the caller holds, by number.

use std::cell::RefCell;
use std::collections::HashMap;

use webcl_shim::{
    Buffer, Context, Device, Event, Image, Info, Kernel, Platform, Program, Queue, Sampler,
    UserEvent, WebCl,
};

use crate::protocol::{Failure, Id, ROOT, Result};

/// A type of object that the table holds.
pub trait Entry: Sized {
    fn wrap(self) -> (Id, Object);
    fn unwrap(object: &Object) -> Option<&Self>;
}

macro_rules! objects {
    ($($type:ident),*) => {
        pub enum Object {
            $($type($type),)*
        }

        $(impl Entry for $type {
            fn wrap(self) -> (Id, Object) {
                (self.id().cast_signed(), Object::$type(self))
            }

            fn unwrap(object: &Object) -> Option<&Self> {
                match object {
                    Object::$type(inner) => Some(inner),
                    _ => None,
                }
            }
        })*
    };
}

objects!(
    WebCl, Platform, Device, Context, Queue, Buffer, Image, Sampler, Program, Kernel, Event,
    UserEvent
);

/// Calls a method that all objects with a `release` have; `$others` is the value for the rest.
macro_rules! releasable {
    ($object:expr, $inner:ident => $call:expr, $others:expr) => {
        match $object {
            Object::Context($inner) => $call,
            Object::Queue($inner) => $call,
            Object::Buffer($inner) => $call,
            Object::Image($inner) => $call,
            Object::Sampler($inner) => $call,
            Object::Program($inner) => $call,
            Object::Kernel($inner) => $call,
            Object::Event($inner) => $call,
            Object::UserEvent($inner) => $call,
            Object::WebCl(_) | Object::Platform(_) | Object::Device(_) => $others,
        }
    };
}

impl Object {
    pub fn info(&self, name: u32) -> Result<Info> {
        Ok(match self {
            Self::Platform(platform) => platform.info(name),
            Self::Device(device) => device.info(name),
            other => releasable!(other, object => object.info(name), return Err(misused())),
        }?)
    }

    pub fn release(&self) {
        releasable!(self, object => object.release(), ());
    }

    fn is_released(&self) -> bool {
        releasable!(self, object => object.is_released(), false)
    }
}

/// The error for an object that a method is not for.
pub fn misused() -> Failure {
    Failure::internal("a request names the wrong kind of object")
}

pub struct Table {
    objects: HashMap<Id, Object>,
    /// The events that the caller has numbered. Each comes to be when it is first named.
    events: RefCell<HashMap<Id, Event>>,
}

impl Table {
    pub fn new(root: WebCl) -> Self {
        Self {
            objects: HashMap::from([(ROOT, Object::WebCl(root))]),
            events: RefCell::default(),
        }
    }

    pub fn add(&mut self, entry: impl Entry) -> Id {
        let (id, object) = entry.wrap();
        self.objects.insert(id, object);
        id
    }

    pub fn add_all(&mut self, entries: Vec<impl Entry>) -> Vec<Id> {
        entries.into_iter().map(|entry| self.add(entry)).collect()
    }

    pub fn remove(&mut self, id: Id) -> Option<Object> {
        match id {
            ..ROOT => self.events.get_mut().remove(&id).map(Object::Event),
            ROOT => None,
            _ => self.objects.remove(&id),
        }
    }

    /// Removes what has been released in bulk.
    pub fn sweep(&mut self) -> Vec<Id> {
        let released = self.objects.extract_if(|_, object| object.is_released());
        let events = self
            .events
            .get_mut()
            .extract_if(|_, event| event.is_released());
        released
            .map(|(id, _)| id)
            .chain(events.map(|(id, _)| id))
            .collect()
    }

    pub fn object(&self, id: Id) -> Result<&Object> {
        // JavaScript checks first, but may then run a getter or an iterator of the program's.
        let gone = || {
            Failure::new(
                webcl_shim::ErrorKind::InvalidOperation,
                "an object has been released, or was never made",
            )
        };
        self.objects.get(&id).ok_or_else(gone)
    }

    pub fn get<T: Entry>(&self, id: Id) -> Result<&T> {
        T::unwrap(self.object(id)?).ok_or_else(misused)
    }

    /// An event of either kind.
    pub fn event(&self, id: Id) -> Result<Event> {
        match id {
            ..ROOT => Ok(self.events.borrow_mut().entry(id).or_default().clone()),
            _ => Ok(self.get::<UserEvent>(id)?.into()),
        }
    }

    pub fn events(&self, ids: &[Id]) -> Result<Vec<Event>> {
        ids.iter().map(|&id| self.event(id)).collect()
    }

    pub fn device(&self, id: Option<Id>) -> Result<Option<&Device>> {
        id.map(|id| self.get(id)).transpose()
    }

    pub fn devices(&self, ids: &[Id]) -> Result<Vec<Device>> {
        ids.iter().map(|&id| self.get(id).cloned()).collect()
    }
}
