//! The WebCL instances of the pages that are open, each in a confined process.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use webcl_host::protocol::{Notice, Options, encode};
use webcl_host::{Host, Isolation};

use super::args::Args;
use super::guard::secret;
use super::response::Refusal;

/// How long a new page waits for a place. A page that reloads may ask before its old one is free.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long an instance lasts without a call if its page never listens for news, and so cannot be seen to go.
const UNCLAIMED: Duration = Duration::from_secs(30);
/// The bytes of notices that may wait for a page. One that lets more pile up loses its instance.
const BACKLOG: usize = 128 << 20;

/// A notice, and its share of the backlog.
type Queued = (String, OwnedSemaphorePermit);

pub struct News(Receiver<Queued>);

impl News {
    /// Blocks. `None` once the instance is closed.
    pub fn next(&mut self) -> Option<String> {
        Some(self.0.recv().ok()?.0)
    }
}

pub struct Instance {
    pub host: Host,
    /// Held during a call. It counts them.
    pub turn: tokio::sync::Mutex<u64>,
}

struct Entry {
    instance: Arc<Instance>,
    /// Until the page claims it.
    news: Option<News>,
    /// Keeps the news open after a loss, so that the page stays until it has heard the reason.
    _sender: Sender<Queued>,
    _place: OwnedSemaphorePermit,
}

pub struct Instances {
    options: Options,
    isolation: Isolation,
    limit: u8,
    places: Arc<Semaphore>,
    entries: Mutex<HashMap<String, Entry>>,
}

/// The instance ends when this is dropped.
pub struct Lease {
    instances: Arc<Instances>,
    name: String,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.instances.close(&self.name);
    }
}

impl Instances {
    pub fn new(args: &Args) -> Self {
        Self {
            options: args.options(),
            isolation: args.isolation(),
            limit: args.max_pages,
            places: Arc::new(Semaphore::new(args.max_pages.into())),
            entries: Mutex::default(),
        }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts an instance, and gives its name, which cannot be guessed.
    pub async fn open(self: &Arc<Self>) -> Result<String, Refusal> {
        let Ok(Ok(place)) = timeout(PATIENCE, Arc::clone(&self.places).acquire_owned()).await
        else {
            let why = format!(
                "the limit on pages that use WebCL is {}: close one, or raise --max-pages",
                self.limit
            );
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, why));
        };
        let (name, this) = (secret(), Arc::clone(self));
        let (sender, receiver) = mpsc::channel();
        let listener = self.listener(name.clone(), sender.clone());
        let started = spawn_blocking(move || Host::start(this.options, &this.isolation, listener));
        let host = started.await.expect("starting a host does not panic");
        let host =
            host.map_err(|why| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, why.message))?;
        let entry = Entry {
            instance: Arc::new(Instance {
                host,
                turn: 0.into(),
            }),
            news: Some(News(receiver)),
            _sender: sender,
            _place: place,
        };
        self.entries().insert(name.clone(), entry);
        tokio::spawn(Arc::clone(self).close_if_unclaimed(name.clone()));
        Ok(name)
    }

    fn listener(self: &Arc<Self>, name: String, sender: Sender<Queued>) -> impl Fn(Notice) + use<> {
        let backlog = Arc::new(Semaphore::new(BACKLOG));
        let this = Arc::clone(self);
        move |notice: Notice| {
            let text = encode(&notice);
            let bytes = u32::try_from(text.len()).unwrap_or(u32::MAX);
            if let Ok(share) = Arc::clone(&backlog).try_acquire_many_owned(bytes) {
                // If this fails, the page has gone.
                let _ = sender.send((text, share));
            } else {
                this.close(&name);
            }
        }
    }

    async fn close_if_unclaimed(self: Arc<Self>, name: String) {
        let mut calls = None;
        loop {
            sleep(UNCLAIMED).await;
            let now = match self.entries().get(&name) {
                Some(entry) if entry.news.is_some() => {
                    entry.instance.turn.try_lock().map(|calls| *calls).ok()
                }
                _ => return,
            };
            if now.is_some() && now == calls {
                return drop(spawn_blocking(move || self.close(&name)));
            }
            calls = now;
        }
    }

    pub fn get(&self, name: &str) -> Option<Arc<Instance>> {
        Some(Arc::clone(&self.entries().get(name)?.instance))
    }

    /// Only the first to ask gets them.
    pub fn claim_news(self: &Arc<Self>, name: &str) -> Option<(News, Lease)> {
        let news = self.entries().get_mut(name)?.news.take()?;
        let (instances, name) = (Arc::clone(self), name.to_owned());
        Some((news, Lease { instances, name }))
    }

    /// Ends the process, whatever it is doing. Its place is free once it has gone.
    fn close(&self, name: &str) {
        let entry = self.entries().remove(name);
        if let Some(entry) = entry {
            entry.instance.host.close();
        }
    }
}
