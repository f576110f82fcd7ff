//! The WebCL instances of the pages that are open, each in a confined process.

use std::collections::HashMap;
use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use webcl_host::protocol::{Notice, Options, encode};
use webcl_host::{Host, Isolation};

use super::args::Args;
use super::budget::Budget;
use super::guard::secret;
use super::lock;
use super::news::{self, News};
use super::requests::Unanswered;
use super::response::Refusal;

/// How long a new page waits for a place. A page that reloads may ask before its old one is free.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long an instance lasts without a call if its page never listens for news, and so cannot be
/// seen to go. If a new page needs its place, it lasts for `PATIENCE`.
const UNCLAIMED: Duration = Duration::from_secs(10);

pub struct Instance {
    pub host: Host,
    /// Held during a call. It says when the last one ended.
    pub turn: tokio::sync::Mutex<Instant>,
    pub unanswered: Unanswered,
}

struct Entry {
    instance: Arc<Instance>,
    /// Until the page claims it.
    news: Option<News>,
    /// The page's socket for news, once it has one.
    socket: Option<TcpStream>,
    /// Keeps the news open after a loss, so that the page stays until it has heard the reason.
    _sender: news::Sender,
    _place: OwnedSemaphorePermit,
}

impl Entry {
    /// For how long its page has given no sign, unless it has claimed the news.
    fn silence(&self) -> Option<Duration> {
        self.news.as_ref()?;
        let last_call = self.instance.turn.try_lock();
        Some(last_call.map_or(Duration::ZERO, |end| end.elapsed()))
    }
}

pub struct Instances {
    pub budget: Budget,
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

impl Lease {
    /// Has the socket end with the instance, so that no notices wait on for a page that does not read.
    pub fn end_with(&self, socket: TcpStream) -> io::Result<()> {
        let mut entries = lock(&self.instances.entries);
        let entry = entries.get_mut(&self.name).ok_or(io::ErrorKind::NotFound)?;
        entry.socket = Some(socket);
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.instances.close(&self.name);
    }
}

impl Instances {
    pub fn new(args: &Args) -> Self {
        Self {
            budget: Budget::new(),
            options: args.options(),
            isolation: args.isolation(),
            limit: args.max_pages,
            places: Arc::new(Semaphore::new(args.max_pages.into())),
            entries: Mutex::default(),
        }
    }

    async fn find_place(self: &Arc<Self>) -> Result<OwnedSemaphorePermit, Refusal> {
        loop {
            if let Ok(Ok(place)) = timeout(PATIENCE, Arc::clone(&self.places).acquire_owned()).await
            {
                return Ok(place);
            }
            let abandoned = (lock(&self.entries).iter())
                .find(|(_, entry)| entry.silence() >= Some(PATIENCE))
                .map(|(name, _)| name.clone());
            let Some(name) = abandoned else {
                let why = format!(
                    "the limit on pages that use WebCL is {}: close one, or raise --max-pages",
                    self.limit
                );
                return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, why));
            };
            Arc::clone(self).close_soon(name).await;
        }
    }

    /// Starts an instance, and gives its name, which cannot be guessed.
    pub async fn open(self: &Arc<Self>) -> Result<String, Refusal> {
        let place = self.find_place().await?;
        let (name, this) = (secret(), Arc::clone(self));
        let (sender, news) = news::channel();
        let listener = self.listener(name.clone(), sender.clone());
        let started = spawn_blocking(move || Host::start(this.options, &this.isolation, listener));
        let host = started.await.expect("starting a host does not panic");
        let host =
            host.map_err(|why| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, why.message))?;
        let entry = Entry {
            instance: Arc::new(Instance {
                host,
                turn: Instant::now().into(),
                unanswered: Unanswered::new(),
            }),
            news: Some(news),
            socket: None,
            _sender: sender,
            _place: place,
        };
        lock(&self.entries).insert(name.clone(), entry);
        tokio::spawn(Arc::clone(self).close_if_unclaimed(name.clone()));
        Ok(name)
    }

    /// A page that lets too many notices pile up loses its instance.
    fn listener(self: &Arc<Self>, name: String, sender: news::Sender) -> impl Fn(Notice) + use<> {
        let this = Arc::clone(self);
        move |notice: Notice| {
            if !sender.offer(encode(&notice)) && this.get(&name).is_some() {
                let most = news::BACKLOG >> 20;
                eprintln!("webcl-serve: a page that left {most} MiB of notices unread is cut off");
                this.close(&name);
            }
        }
    }

    async fn close_if_unclaimed(self: Arc<Self>, name: String) {
        loop {
            let silence = lock(&self.entries).get(&name).and_then(Entry::silence);
            match silence.map(|silence| UNCLAIMED.saturating_sub(silence)) {
                None => return,
                Some(Duration::ZERO) => return self.close_soon(name).await,
                Some(left) => sleep(left).await,
            }
        }
    }

    async fn close_soon(self: Arc<Self>, name: String) {
        let closed = spawn_blocking(move || self.close(&name)).await;
        closed.expect("closing a host does not panic");
    }

    pub fn get(&self, name: &str) -> Option<Arc<Instance>> {
        Some(Arc::clone(&lock(&self.entries).get(name)?.instance))
    }

    /// Only the first to ask gets them.
    pub fn claim_news(self: &Arc<Self>, name: &str) -> Option<(News, Lease)> {
        let news = lock(&self.entries).get_mut(name)?.news.take()?;
        let (instances, name) = (Arc::clone(self), name.to_owned());
        Some((news, Lease { instances, name }))
    }

    /// Ends the process, whatever it is doing. Its place is free once it has gone.
    fn close(&self, name: &str) {
        let entry = lock(&self.entries).remove(name);
        if let Some(entry) = entry {
            entry.instance.host.close();
            // This fails only if it has ended already.
            let _ = entry.socket.map(|socket| socket.shutdown(Shutdown::Both));
        }
    }
}
