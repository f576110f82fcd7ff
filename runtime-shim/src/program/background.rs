//! The threads that build in the background.
//!
//! One build can take a great deal of memory, so a root runs few at once and the rest wait in
//! line. Each root has a line of its own, and cannot hold up another's.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::callback::Task;
use crate::error::{Result, error};
use crate::object::lock;

const MAX_THREADS: usize = 2;

#[derive(Default)]
pub(crate) struct Builders(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    waiting: VecDeque<Task>,
    threads: usize,
}

impl Builders {
    /// Runs `build`, which must not panic, once those before it have started and a thread is free.
    pub(super) fn run(&self, build: Task) -> Result<()> {
        let mut line = lock(&self.0);
        if line.threads < MAX_THREADS {
            let shared = Arc::clone(&self.0);
            let work = move || std::iter::from_fn(|| lock(&shared).next()).for_each(|task| task());
            std::thread::Builder::new()
                .spawn(work)
                .map_err(|cause| error!(OutOfHostMemory, "could not start a thread: {cause}"))?;
            line.threads += 1;
        }
        line.waiting.push_back(build);
        Ok(())
    }
}

impl Line {
    /// The next build for a thread, which ends if there is none.
    fn next(&mut self) -> Option<Task> {
        let build = self.waiting.pop_front();
        self.threads -= usize::from(build.is_none());
        build
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn builds_wait_for_a_thread_and_all_run() {
        let (builders, (done, finished)) = (Builders::default(), channel());
        let door = Arc::new(Mutex::new(()));
        let shut = lock(&door);
        for _ in 0..40 {
            let (door, done) = (Arc::clone(&door), done.clone());
            let build = move || {
                drop(lock(&door));
                done.send(std::thread::current().id()).unwrap();
            };
            builders.run(Box::new(build)).unwrap();
        }
        drop((shut, done));
        let threads: Vec<_> = finished.iter().collect();
        assert_eq!(threads.len(), 40);
        assert!(std::collections::HashSet::<_>::from_iter(threads).len() <= MAX_THREADS);
    }
}
