//! A process that ends while a driver is at work has its own exit status.
//!
//! A real compiler crashes only now and then when `exit` destroys its objects. So a handler of the
//! test's stands for those destructors, and ends the process badly whenever it finds work going on.
#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code)]

use std::sync::OnceLock;

use crate::support::*;

const STATUS: i32 = 7;
const DESTROYED_IN_USE: i32 = 99;

static LAUNCH: OnceLock<Launch> = OnceLock::new();

extern "C" fn destroy_compiler() {
    if LAUNCH.get().is_some_and(|launch| !launch.has_ended()) {
        // SAFETY: `_exit` asks nothing.
        unsafe { libc::_exit(DESTROYED_IN_USE) }
    }
    // SAFETY: the string ends with a NUL.
    unsafe { libc::puts(c"the handlers ran".as_ptr()) };
}

/// Runs `start` in a process that then exits at once, and gives what that printed.
fn exits_after<T>(start: impl FnOnce(Rig) -> T) -> String {
    let ending = run_in_own_process(&[("POCL_KERNEL_CACHE", "0")], || {
        let _kept = start(Rig::new());
        // SAFETY: the handler is a function of this program's, and does not unwind.
        unsafe { libc::atexit(destroy_compiler) };
        std::process::exit(STATUS);
    });
    let (status, text) = ending.unwrap();
    assert_eq!(status.code(), Some(STATUS), "{status}\n{text}");
    text
}

/// Starts a kernel that goes round a loop `turns` times, or for ever if that is negative.
fn launch(rig: &Rig, turns: i32) -> Launch {
    let source =
        "kernel void k(global volatile int *a, int n) { while (n < 0 || a[0] < n) a[0]++; }";
    let kernel = rig.kernel(source, &[(&rig.zeros(4)).into(), (&turns).into()]);
    rig.queue
        .enqueue_watched_kernel(&kernel, NdRange::new([1]), NONE)
        .unwrap()
}

#[test]
fn while_a_first_launch_compiles() {
    exits_after(|rig| (LAUNCH.set(launch(&rig, 10_000_000)), rig));
}

#[test]
fn while_a_kernel_never_ends() {
    exits_after(|rig| (LAUNCH.set(launch(&rig, -1)), rig));
}

#[test]
fn while_a_queue_that_is_gone_has_a_kernel() {
    // To watch the launch would keep the driver's queue, but this one is known not to end.
    let text = exits_after(|rig| drop(launch(&rig, -1)));
    assert!(!text.contains("the handlers ran"));
}

#[test]
fn the_other_handlers_run_if_the_driver_is_idle() {
    let text = exits_after(|rig| (launch(&rig, 1), rig.queue.finish(), rig));
    mentions(&text, &["the handlers ran"]);
}
