//! An instance in a process of its own.
//!
//! ```text
//! embedder ── lifeline ── warden    ends the worker and removes its files; runs no foreign code
//!    │                      │
//!    └─ calls, news and ── worker   confined: the validator, the shim and the driver
//!       a shared window
//! ```
//!
//! The embedder trusts the warden, and nothing that comes from the worker.

mod child;
mod confine;
mod envelope;
mod folder;
mod isolation;
mod link;
mod pieces;
#[cfg(test)]
mod tests;
mod usage;
mod warden;
mod watch;
mod window;
mod worker;

use std::process::exit;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use self::child::Child;
use self::isolation::Orders;
pub use self::isolation::{Confinement, Isolation};
use self::link::Link;
use self::watch::Watch;
use crate::lock;
use crate::protocol::{Array, Failure, Notice, Options, Request, Result, decode, encode};

const WARDEN: &str = "--webcl-warden";
const WORKER: &str = "--webcl-worker";

/// Whether this program has called [`run_if_child`], and so can be its own child.
static CAN_BE_CHILD: AtomicBool = AtomicBool::new(false);

/// If this process was started by [`Host::start`], does that job and exits. Otherwise, does nothing.
///
/// Call it first in `main`, before any thread is started or any file is opened.
pub fn run_if_child() {
    let arguments: Vec<_> = std::env::args_os().skip(1).take(2).collect();
    let (job, orders): (fn(&Orders) -> std::io::Result<()>, _) = match &arguments[..] {
        [role, orders] if role == WARDEN => (warden::run, orders),
        [role, orders] if role == WORKER => (worker::run, orders),
        _ => return CAN_BE_CHILD.store(true, Ordering::Relaxed),
    };
    let orders = decode(orders.as_encoded_bytes()).map_err(std::io::Error::other);
    if let Err(cause) = orders.and_then(|orders| job(&orders)) {
        eprintln!("webcl-host: {cause}");
        exit(1);
    }
    exit(0);
}

/// One WebCL instance in a child process, which ends when this is dropped or this process ends.
///
/// Its methods are the messages of the [`protocol`](crate::protocol). Threads take turns with it.
/// Once the instance is lost, each gives a [`Failure`] that says why.
pub struct Host {
    link: Mutex<Link>,
    watch: Arc<Watch>,
}

impl Host {
    /// Starts the child. `listener` is called on a thread of this host's, and must not block.
    pub fn start(
        options: Options,
        isolation: &Isolation,
        listener: impl Fn(Notice) + Send + 'static,
    ) -> Result<Self> {
        let (child, window) = Child::start(options, isolation).map_err(Failure::unstarted)?;
        let watch = Watch::start(child, isolation.time_limit, listener)?;
        let mut link = Link::new(Arc::clone(&watch), window);
        link.greet()?;
        Ok(Self {
            link: Mutex::new(link),
            watch,
        })
    }

    /// Has the child do what `request` asks, and returns the reply as it is sent.
    pub fn answer(&self, request: &Request, array: Array<'_>) -> String {
        let reply = lock(&self.link).call(request, array);
        reply.unwrap_or_else(|failure| encode(&Result::<()>::Err(failure)))
    }

    /// Ends the child and removes its files. The instance is lost, and a call that is blocked returns.
    pub fn close(&self) {
        self.watch.close();
    }

    /// The number of the child. The process that holds the driver is its child in turn.
    pub fn process_id(&self) -> u32 {
        self.watch.child.id
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.close();
    }
}
