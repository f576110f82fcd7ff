//! The embedder's watch on a worker: its clocks, the tickets that it owes, and its loss.
//!
//! The clocks run here, where nothing that befalls the worker can stop them. The worker says when a
//! build or launch has ended, which restarts them, but is believed only once for each that it was given.

use std::collections::BTreeSet;
use std::io::{self, BufReader};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use webcl_shim::ErrorKind;

use super::child::Child;
use super::envelope::News;
use crate::lock;
use crate::protocol::{Failure, Notice, Request, Result, Ticket, decode, frame};
use crate::session::jobs::TICK;

/// The time beyond the limit for a call that neither builds nor launches. It may load the driver.
const GRACE: Duration = Duration::from_secs(10);

const MAX_NOTICE_TEXT: usize = 256 << 10;

/// The time of the oldest job of one kind.
#[derive(Default)]
struct Clock {
    /// How many jobs the worker has been given.
    given: u64,
    /// The highest number that it has named, and since when.
    oldest: Option<(u64, Instant)>,
    is_running: bool,
}

impl Clock {
    /// Takes the worker's word for its oldest job. Returns whether that is progress.
    fn set(&mut self, oldest: Option<u64>) -> Result<bool> {
        self.is_running = oldest.is_some();
        let Some(number) = oldest.filter(|_| oldest > self.oldest.map(|(known, _)| known)) else {
            return Ok(false);
        };
        if number > self.given {
            return Err(Failure::internal("it named a job that it was not given"));
        }
        self.oldest = Some((number, Instant::now()));
        Ok(true)
    }

    fn start(&self) -> Option<Instant> {
        self.oldest
            .filter(|_| self.is_running)
            .map(|(_, since)| since)
    }
}

/// What is being timed.
#[derive(Clone, Copy)]
enum Work {
    Build,
    Launch,
    Other,
}

#[derive(Default)]
struct State {
    call: Option<(Work, Instant)>,
    builds: Clock,
    launches: Clock,
    tickets: BTreeSet<Ticket>,
}

pub(super) struct Watch {
    pub(super) child: Child,
    state: Mutex<State>,
    loss: OnceLock<Failure>,
    lost: Condvar,
}

impl Watch {
    pub(super) fn start(
        child: Child,
        limit: Option<Duration>,
        listener: impl Fn(Notice) + Send + 'static,
    ) -> Result<Arc<Self>> {
        let watch = Arc::new(Self {
            child,
            state: Mutex::default(),
            loss: OnceLock::new(),
            lost: Condvar::new(),
        });
        let spawn = |job: Box<dyn FnOnce(&Self) + Send>| {
            let shared = Arc::clone(&watch);
            let thread = thread::Builder::new().name("webcl-host".into());
            thread.spawn(move || job(&shared)).map_err(|cause| {
                let why = format!("cannot start a thread: {cause}");
                watch.lose(Some(Failure::loss(ErrorKind::OutOfHostMemory, why)))
            })
        };
        spawn(Box::new(move |watch| watch.hear_news(listener)))?;
        if let Some(limit) = limit {
            spawn(Box::new(move |watch| watch.keep_time(limit)))?;
        }
        Ok(watch)
    }

    /// Starts the clock of a call. Without a request, it is the worker's start that is timed.
    pub(super) fn begin(&self, request: Option<&Request>) -> Result<()> {
        let mut state = lock(&self.state);
        // Under the lock, so that a ticket is either refused here or settled by `hear_news`.
        if let Some(loss) = self.loss.get() {
            return Err(loss.clone());
        }
        let ticket = request.and_then(Request::ticket);
        if ticket.is_some_and(|ticket| !state.tickets.insert(ticket)) {
            return Err(Failure::internal("the ticket is in use"));
        }
        let work = match request {
            Some(Request::build { .. } | Request::validate { .. } | Request::explain { .. }) => {
                state.builds.given += u64::from(ticket.is_some());
                Work::Build
            }
            Some(Request::launch { .. }) => {
                state.launches.given += 1;
                Work::Launch
            }
            _ => Work::Other,
        };
        state.call = Some((work, Instant::now()));
        Ok(())
    }

    pub(super) fn end(&self) {
        lock(&self.state).call = None;
    }

    pub(super) fn close(&self) {
        self.lose(Some(Failure::closed()));
    }

    /// Loses the instance because the worker sent what it must not.
    pub(super) fn violated(&self, cause: &str) -> Failure {
        let why = format!("its process broke the protocol: {cause}");
        self.lose(Some(Failure::loss(ErrorKind::ImplementationFailure, why)))
    }

    /// Loses the instance because a stream failed.
    pub(super) fn broken(&self, cause: io::Error) -> Failure {
        match cause.kind() {
            io::ErrorKind::InvalidData => self.violated(&cause.to_string()),
            _ => self.lose(None),
        }
    }

    /// Ends the child. The first reason stands; with none, the warden gives it.
    pub(super) fn lose(&self, reason: Option<Failure>) -> Failure {
        let loss = self.loss.get_or_init(|| {
            let killed =
                || Failure::loss(ErrorKind::ImplementationFailure, "its process was killed");
            reason.or(self.child.end()).unwrap_or_else(killed)
        });
        drop(lock(&self.state));
        self.lost.notify_all();
        loss.clone()
    }

    fn hear_news(&self, listener: impl Fn(Notice)) {
        let mut stream = BufReader::new(&self.child.news);
        let loss = loop {
            match frame::read(&mut stream).map(|text| self.hear(&text)) {
                Ok(Ok(notice)) => notice.into_iter().for_each(&listener),
                Ok(Err(failure)) => break self.violated(&failure.message),
                Err(cause) => break self.broken(cause),
            }
        };
        let tickets = std::mem::take(&mut lock(&self.state).tickets);
        for ticket in tickets {
            let failure = Some(loss.clone());
            listener(Notice {
                ticket,
                due: true,
                failure,
            });
        }
    }

    fn hear(&self, text: &[u8]) -> Result<Option<Notice>> {
        let news = decode(text)?;
        let mut state = lock(&self.state);
        match news {
            News::Notice(mut notice) if state.tickets.remove(&notice.ticket) => {
                // The listener may queue any number of notices.
                if let Some(Failure { name, message, .. }) = &mut notice.failure {
                    for text in [name, message] {
                        text.truncate(text.floor_char_boundary(MAX_NOTICE_TEXT));
                        text.shrink_to_fit();
                    }
                }
                Ok(Some(notice))
            }
            News::Notice(_) => Err(Failure::internal("it named a ticket that it was not given")),
            News::Oldest(oldest) => {
                let built = state.builds.set(oldest.build)?;
                let launched = state.launches.set(oldest.launch)?;
                // The call may be waiting for those jobs, and each of them has the whole limit.
                if let Some((work, since)) = &mut state.call
                    && (built || (launched && !matches!(work, Work::Build)))
                {
                    *since = Instant::now();
                }
                Ok(None)
            }
        }
    }

    fn keep_time(&self, limit: Duration) {
        let mut state = lock(&self.state);
        while self.loss.get().is_none() {
            let left = |(work, since): (Work, Instant)| {
                let slack = if matches!(work, Work::Other) {
                    GRACE
                } else {
                    TICK
                };
                (
                    limit.saturating_add(slack).saturating_sub(since.elapsed()),
                    work,
                )
            };
            let clocks = [
                state.launches.start().map(|since| (Work::Launch, since)),
                state.builds.start().map(|since| (Work::Build, since)),
                state.call,
            ];
            let next = clocks
                .into_iter()
                .flatten()
                .map(left)
                .min_by_key(|&(left, _)| left);
            if let Some((Duration::ZERO, work)) = next {
                drop(state);
                let limit = limit.as_millis();
                let why = match work {
                    Work::Build => format!("a build ran past the time limit of {limit} ms"),
                    Work::Launch => format!("a launch ran past the time limit of {limit} ms"),
                    Work::Other => "its process stopped answering".into(),
                };
                self.lose(Some(Failure::loss(ErrorKind::OutOfResources, why)));
                return;
            }
            // A clock that starts meanwhile has at least this long, so nobody need wake us.
            let soonest = limit.saturating_add(TICK);
            let nap = next.map_or(soonest, |(left, _)| left.min(soonest));
            state = match self.lost.wait_timeout(state, nap) {
                Ok((state, _)) => state,
                Err(poison) => poison.into_inner().0,
            };
        }
    }
}
