//! What all WebCL objects share: identity, release, and release in bulk.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A number that no other object of this process has.
pub(crate) fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Locks `mutex`. No caller's code runs under the shim's locks, so poison means nothing here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives a handle `id`, and equality, hashing and `Debug` by it.
macro_rules! identity {
    ($type:ident) => {
        $crate::object::identity!($type, |this| this.0.id);
    };
    ($type:ident, |$this:ident| $id:expr) => {
        impl $type {
            /// A number that all handles to this object share, and no other object has.
            pub fn id(&self) -> u64 {
                let $this = self;
                $id
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.id() == other.id()
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id().hash(state);
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}#{}", stringify!($type), self.id())
            }
        }
    };
}

pub(crate) use identity;

/// The resources of an object, until it is released.
///
/// A call takes its own reference, so a release on another thread cannot pull a driver object
/// from under it.
pub(crate) struct Slot<T>(Mutex<Option<Arc<T>>>);

impl<T> Slot<T> {
    pub(crate) fn new(value: impl Into<Arc<T>>) -> Self {
        Self(Mutex::new(Some(value.into())))
    }

    pub(crate) fn get(&self) -> Option<Arc<T>> {
        lock(&self.0).clone()
    }

    pub(crate) fn is_released(&self) -> bool {
        lock(&self.0).is_none()
    }

    pub(crate) fn release(&self) {
        // Taken first, so that the driver is called with the lock free.
        let value = lock(&self.0).take();
        drop(value);
    }
}

/// An object that `releaseAll` reaches.
pub(crate) trait Release: Send + Sync {
    fn release(&self);

    /// Whether releasing this object can set off other objects' callbacks, and so must wait
    /// until those are released and silent.
    fn goes_last(&self) -> bool {
        false
    }
}

/// The objects made from one parent. It does not keep them alive.
#[derive(Default)]
pub(crate) struct Registry(Mutex<Vec<Weak<dyn Release>>>);

impl Registry {
    pub(crate) fn add<T: Release + 'static>(&self, object: &Arc<T>) {
        let mut objects = lock(&self.0);
        if objects.len() == objects.capacity() {
            objects.retain(|object| object.strong_count() > 0);
            // At least half is left free, so that a sweep costs a constant per object.
            let living = objects.len();
            objects.reserve(living);
        }
        objects.push(Arc::<T>::downgrade(object));
    }

    pub(crate) fn release_all(&self) {
        let objects = std::mem::take(&mut *lock(&self.0));
        let mut objects: Vec<_> = objects.iter().filter_map(Weak::upgrade).collect();
        objects.sort_by_cached_key(|object| object.goes_last());
        for object in objects {
            object.release();
        }
    }
}
