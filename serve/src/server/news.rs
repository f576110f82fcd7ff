//! The notices that wait for a page.

use std::sync::{Arc, mpsc};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The bytes of notices that may wait for one page.
pub const BACKLOG: usize = 128 << 20;

/// A notice, and its share of the backlog.
type Queued = (String, OwnedSemaphorePermit);

#[derive(Clone)]
pub struct Sender {
    queue: mpsc::Sender<Queued>,
    backlog: Arc<Semaphore>,
}

pub struct News(mpsc::Receiver<Queued>);

pub fn channel() -> (Sender, News) {
    let (queue, receiver) = mpsc::channel();
    let backlog = Arc::new(Semaphore::new(BACKLOG));
    (Sender { queue, backlog }, News(receiver))
}

impl Sender {
    /// Does not block. Returns whether the backlog had room.
    #[must_use]
    pub fn offer(&self, notice: String) -> bool {
        let bytes = u32::try_from(notice.len()).unwrap_or(u32::MAX);
        let share = Arc::clone(&self.backlog).try_acquire_many_owned(bytes);
        // If the sending fails, the page has gone.
        (share.map(|share| drop(self.queue.send((notice, share))))).is_ok()
    }
}

impl News {
    /// Blocks. `None` once every sender has gone.
    pub fn next(&mut self) -> Option<String> {
        Some(self.0.recv().ok()?.0)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn so_much_waits_until_it_is_taken() {
        let (sender, mut news) = super::channel();
        assert!(sender.offer("a".into()));
        assert!(sender.offer(" ".repeat((128 << 20) - 1)));
        assert!(!sender.offer("b".into()));
        assert_eq!(news.next().as_deref(), Some("a"));
        assert!(sender.offer("b".into()));
    }
}
