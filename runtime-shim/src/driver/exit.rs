//! Lets the process exit while a driver is compiling.
//!
//! `exit` destroys the static objects of a driver's compiler under the threads that use them, and
//! PoCL compiles on threads of its own after a launch has returned. So a handler of ours runs
//! first, and waits for the drivers to fall idle. If they do not, it ends the process with its
//! status and without the other handlers.
//!
//! Handlers run newest first, and a compiler adds its own as it goes. Ours is therefore added by a
//! thread-local destructor, which `exit` runs before any handler. A thread that ends by itself,
//! as a worker does, adds it too soon for that, and so first waits for the queues that it released.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::Queue;
use crate::error::{Result, ensure};
use crate::object::lock;

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
/// How many [`Busy`] there are.
static BUSY: AtomicUsize = AtomicUsize::new(0);
/// The address of each `cl_command_queue` that has not been released.
static QUEUES: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

thread_local! {
    static GUARD: Guard = Guard::default();
}

/// Each queue that the thread has released has a clone of this, until its commands have ended.
#[derive(Default)]
struct Guard(Arc<()>);

/// Work of a driver's that no unreleased queue stands for. Exit waits until this is dropped.
pub(super) struct Busy(());

impl Busy {
    pub(super) fn new() -> Self {
        BUSY.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, SeqCst);
    }
}

/// Whether the process is exiting. From then on, nothing is given back to a driver.
pub(super) fn has_begun() -> bool {
    HAS_BEGUN.load(SeqCst)
}

/// Refuses work that could start a compiler, once the process is exiting.
pub(super) fn check() -> Result<()> {
    ensure!(!has_begun(), InvalidOperation, "the process is exiting");
    Ok(())
}

/// Makes it safe for this thread to call `exit`.
pub(crate) fn guard_thread() {
    let _ = GUARD.try_with(|_| ());
}

pub(super) fn watch(queue: &Queue) {
    lock(&QUEUES).insert(queue.0.expose_provenance());
}

/// Stops watching a queue that is about to be released, but for the commands that it has now.
pub(super) fn unwatch(queue: &Queue) {
    let busy = Busy::new();
    lock(&QUEUES).remove(&queue.0.addr());
    if !has_begun()
        && let Ok(marker) = queue.marker()
    {
        queue.keep_for(
            &marker,
            (busy, GUARD.try_with(|guard| Arc::clone(&guard.0))),
        );
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::{c_int, c_void};
    use std::time::{Duration, Instant};
    use std::{ptr, thread};

    use super::{Arc, BUSY, Guard, HAS_BEGUN, QUEUES, SeqCst, lock};

    /// A kernel may never end, and a compiler may take minutes.
    const PATIENCE: Duration = Duration::from_secs(1);

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            comes_true(|| Arc::strong_count(&self.0) == 1);
            let mut library = std::mem::MaybeUninit::uninit();
            let keep = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            // SAFETY: `library` is read only once it is filled. If this code is in a shared
            // library, that is kept loaded, so the handler is there to be called.
            unsafe {
                if libc::dladdr(handler as *const c_void, library.as_mut_ptr()) != 0 {
                    libc::dlopen(library.assume_init().dli_fname, keep);
                }
                on_exit(handler, ptr::null_mut());
            }
        }
    }

    extern "C" fn handler(status: c_int, _: *mut c_void) {
        if !HAS_BEGUN.swap(true, SeqCst) && !drivers_fall_idle() {
            // SAFETY: a null stream means all of them, and `_exit` asks nothing.
            unsafe {
                libc::fflush(ptr::null_mut());
                libc::_exit(status);
            }
        }
    }

    fn drivers_fall_idle() -> bool {
        let finish_queues = || {
            let queues = std::mem::take(&mut *lock(&QUEUES));
            for queue in queues {
                // No queue is released once exit has begun, so this one is alive.
                let _ = opencl3::command_queue::finish(ptr::with_exposed_provenance_mut(queue));
            }
        };
        let Ok(finishing) = thread::Builder::new().spawn(finish_queues) else {
            return false;
        };
        comes_true(|| finishing.is_finished() && BUSY.load(SeqCst) == 0)
    }

    fn comes_true(condition: impl Fn() -> bool) -> bool {
        let start = Instant::now();
        while !condition() {
            if start.elapsed() > PATIENCE {
                return false;
            }
            thread::sleep(Duration::from_micros(200));
        }
        true
    }
}
