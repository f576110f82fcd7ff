//! Keeps track of the builds and launches that go on after their requests are answered.
//!
//! Only the oldest of each kind is reported, and so timed. A later one may be waiting for it, but it
//! waits for nothing later; and each becomes the oldest in its turn, so none can run for ever.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use webcl_shim::Launch;

use crate::lock;

/// How late a change may be reported.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// The oldest build and launch that have not ended, each counted from 1 within its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Oldest {
    pub(crate) build: Option<u64>,
    pub(crate) launch: Option<u64>,
}

/// The jobs of one kind, oldest first.
struct Line<Job> {
    ended: u64,
    running: VecDeque<Job>,
}

impl<Job> Default for Line<Job> {
    fn default() -> Self {
        Self {
            ended: 0,
            running: VecDeque::new(),
        }
    }
}

impl<Job> Line<Job> {
    fn oldest(&mut self, has_ended: impl Fn(&Job) -> bool) -> Option<u64> {
        while has_ended(self.running.front()?) {
            self.running.pop_front();
            self.ended += 1;
        }
        Some(self.ended + 1)
    }
}

#[derive(Default)]
struct State {
    builds: Line<Weak<()>>,
    launches: Line<Launch>,
    /// Launches behind a user event, where they use no time.
    held: Vec<Launch>,
    reported: Oldest,
}

impl State {
    fn take_freed(&mut self) {
        let freed = self.held.extract_if(.., |launch| !launch.is_held());
        self.launches.running.extend(freed);
    }
}

pub(crate) struct Jobs {
    state: Mutex<State>,
    added: Condvar,
    report: Box<dyn Fn(Oldest) + Send + Sync>,
}

impl Jobs {
    pub(crate) fn new(report: impl Fn(Oldest) + Send + Sync + 'static) -> Self {
        Self {
            state: Mutex::default(),
            added: Condvar::new(),
            report: Box::new(report),
        }
    }

    /// Adds a build, which lasts until the result is dropped.
    pub(super) fn add_build(&self) -> Arc<()> {
        let life = Arc::new(());
        self.add(|state| state.builds.running.push_back(Arc::downgrade(&life)));
        life
    }

    pub(super) fn add_launch(&self, launch: Launch) {
        self.add(|state| match launch.is_held() {
            true => state.held.push(launch),
            false => {
                // Those that a user event has just set free come before it.
                if state.held.last().is_some_and(|last| !last.is_held()) {
                    state.take_freed();
                }
                state.launches.running.push_back(launch)
            }
        });
    }

    fn add(&self, place: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        place(&mut state);
        // At once, so that a clock is running even if this process freezes now.
        if state.reported == Oldest::default() {
            self.review(&mut state);
            self.added.notify_one();
        }
    }

    fn review(&self, state: &mut State) {
        let oldest = Oldest {
            build: state.builds.oldest(|life| life.strong_count() == 0),
            launch: state.launches.oldest(Launch::has_ended),
        };
        if std::mem::replace(&mut state.reported, oldest) != oldest {
            (self.report)(oldest);
        }
    }

    /// Reports changes for ever.
    pub(crate) fn watch(&self) {
        loop {
            let is_idle =
                |state: &mut State| state.reported == Oldest::default() && state.held.is_empty();
            drop(self.added.wait_while(lock(&self.state), is_idle));
            std::thread::sleep(TICK);
            let state = &mut *lock(&self.state);
            state.take_freed();
            self.review(state);
        }
    }
}
