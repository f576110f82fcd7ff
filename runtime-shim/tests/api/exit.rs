//! A process that ends while a driver is at work has its own exit status.

use std::time::Duration;

use crate::support::*;

const STATUS: i32 = 7;

/// Runs `start` in processes that exit soon afterwards, each a little later than the last.
fn exits_after(milliseconds: &[u64], start: impl Fn(Rig) -> Option<Rig>) {
    for delay in milliseconds {
        let variables = [("POCL_KERNEL_CACHE", "0"), ("DELAY", &delay.to_string())];
        let (status, text) = run_in_own_process(&variables, || {
            let _kept = start(Rig::new());
            let delay = std::env::var("DELAY").unwrap().parse().unwrap();
            std::thread::sleep(Duration::from_millis(delay));
            std::process::exit(STATUS);
        })
        .unwrap();
        assert_eq!(
            status.code(),
            Some(STATUS),
            "after {delay} ms: {status}\n{text}"
        );
    }
}

fn launch(rig: &Rig) {
    rig.run(
        &rig.kernel(COPY, &[(&rig.zeros(256)).into(), (&rig.zeros(256)).into()]),
        64,
    );
    rig.queue.flush().unwrap();
}

#[test]
fn while_a_first_launch_compiles() {
    exits_after(&[0, 5, 15, 40], |rig| {
        launch(&rig);
        Some(rig)
    });
}

#[test]
fn while_a_released_queue_compiles() {
    exits_after(&[0, 5, 15, 40], |rig| {
        launch(&rig);
        rig.webcl.release_all();
        None
    });
}

#[test]
fn while_another_thread_builds() {
    exits_after(&[5, 20, 60, 150], |rig| {
        std::thread::spawn(move || {
            loop {
                launch(&rig);
            }
        });
        None
    });
}

#[test]
fn while_a_kernel_never_ends() {
    exits_after(&[0], |rig| {
        let source = "kernel void k(global volatile int *a) { while (a[0] == 0) a[1]++; }";
        rig.run(&rig.kernel(source, &[(&rig.zeros(8)).into()]), 1);
        rig.queue.flush().unwrap();
        Some(rig)
    });
}
