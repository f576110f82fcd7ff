//! Work on every core, with results in the order of the inputs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// As on a main thread, so that a program fares the same alone and among others.
const STACK_BYTES: usize = 8 << 20;

/// Passes `work`'s result for each item to `take`, as soon as all earlier ones have been passed.
pub fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R),
) {
    let workers = match items.len() {
        0 | 1 => 0,
        count => thread::available_parallelism().map_or(0, |cores| cores.get().min(count)),
    };
    let next = AtomicUsize::new(0);
    let mut taken = 0;
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..workers {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let worker = move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    if sender.send((index, work(item))).is_err() {
                        break;
                    }
                }
            };
            // If no thread can be started, this one does the work below.
            let _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker);
        }
        drop(sender);
        let mut early = BTreeMap::new();
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&taken) {
                take(result);
                taken += 1;
            }
        }
    });
    items[taken..].iter().map(work).for_each(take);
}
