//! What the worker and all that it has started hold.

use std::fs;
use std::path::Path;

use rustix::process::Pid;

/// The most threads that they may have between them. A driver has a few for each processor.
pub(super) const MAX_THREADS: usize = 2048;

#[derive(Default)]
pub(super) struct Usage {
    pub(super) threads: usize,
    /// Resident bytes: of the largest process, and of all.
    pub(super) largest: u64,
    pub(super) total: u64,
}

impl Usage {
    /// Orphans are this process's children. Whatever ends meanwhile is left out.
    pub(super) fn of(worker: Pid) -> Self {
        let read = |thread: &Path, file| fs::read_to_string(thread.join(file)).unwrap_or_default();
        let children = |thread: &Path| -> Vec<String> {
            let list = read(thread, "children");
            list.split_whitespace().map(String::from).collect()
        };
        let mut processes = children(Path::new("/proc/thread-self"));
        if processes.is_empty() {
            // Not every kernel lists children.
            processes.push(worker.to_string());
        }
        let mut usage = Self::default();
        while let Some(process) = processes.pop().filter(|_| usage.threads <= MAX_THREADS) {
            let mut pages = 0;
            let threads = fs::read_dir(format!("/proc/{process}/task"));
            for thread in threads.into_iter().flatten().flatten().map(|it| it.path()) {
                usage.threads += 1;
                processes.extend(children(&thread));
                // A thread that has ended shows none.
                if pages == 0 {
                    let resident = read(&thread, "statm").split(' ').nth(1).map(str::parse);
                    pages = resident.and_then(Result::ok).unwrap_or(0);
                }
            }
            let bytes = pages * rustix::param::page_size() as u64;
            (usage.largest, usage.total) = (usage.largest.max(bytes), usage.total + bytes);
        }
        usage
    }
}
