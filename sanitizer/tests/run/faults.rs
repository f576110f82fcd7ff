//! What is reported, and what the kernels do in spite of it.

use serde_json::json;

use crate::{SCRIPTS, program, run};

#[test]
fn every_faulty_place_is_reported_once_and_counted() {
    let ran = run(&["--", &program("faults"), "all"]);
    let results = "shift: 1 2 3 4\nscratch: 0 3 4 0\nearly: 13 12 11 10\nearly: 12 11 10 10\n";
    assert_eq!((ran.status, &*ran.stdout), (7, results));
    // The driver has a warning of its own.
    insta::assert_snapshot!("report", ran.stderr[ran.stderr.find("error[").unwrap()..]);

    let mut second = ran.log["faults"][1].clone();
    let rendered = second["rendered"].take();
    assert!(ran.stderr.contains(rendered.as_str().unwrap()));
    let expected = json!({
        "code": "stray-access",
        "message": "stray write of 4 bytes at offset 16 of `out`, which has 16 bytes",
        "file": "faults.cl", "line": 7, "column": 5,
        "kernel": "shift", "launch": 2, "work_item": [3, 0, 0], "count": 3,
        "access": {"writes": true, "object": "out", "offset": 16, "width": 4, "size": 16},
        "rendered": null,
    });
    assert_eq!(second, expected);
    assert_eq!(ran.log["version"], 1);
    assert_eq!(
        ran.log["launches"],
        json!({"checked": 7, "unprotected": 0, "refused": 0, "unread": 0})
    );
}

#[test]
fn barriers_are_reported_where_the_driver_keeps_them_too() {
    let on_oclgrind = format!("{SCRIPTS}/with-driver");
    let ran = crate::run_through(&[&on_oclgrind, "oclgrind"], &[&program("faults"), "all"]);
    let keys = ["code", "line", "column", "launch", "work_item", "count"];
    assert_eq!(
        ran.faults(&keys),
        run(&[&program("faults"), "all"]).faults(&keys)
    );
    assert_eq!(
        ran.faults(&keys)[6],
        json!(["divergent-barrier", 23, 5, 7, [3, 0, 0], 1])
    );
}

#[test]
fn a_spent_budget_ends_a_loop_and_is_a_fault() {
    let ran = run(&[
        "--loop-budget=1000",
        "--error-exitcode=9",
        &program("faults"),
        "spin",
    ]);
    assert_eq!((ran.status, &*ran.stdout), (9, "spin: 1 1002 3 4\n"));
    assert_eq!(
        ran.faults(&["code", "line", "kernel", "launch", "count"]),
        json!([["loop-budget", 28, "spin", 1, 2]])
    );
}

#[test]
fn a_launch_that_nobody_waits_for_is_read_at_exit() {
    let ran = run(&[&program("faults"), "exit"]);
    assert_eq!((ran.status, ran.faults(&["line"])), (7, json!([[2], [7]])));
}

#[test]
fn reports_come_though_the_queue_is_never_empty_or_never_waited_for() {
    let ran = run(&[&program("faults"), "pipeline"]);
    assert_eq!(ran.faults(&["line", "count"]), json!([[2, 3], [7, 3]]));
    assert_eq!(ran.log["launches"]["unread"], 1);
    let ran = run(&[&program("faults"), "poll"]);
    assert_eq!(ran.faults(&["line", "count"]), json!([[2, 1], [7, 1]]));
}

#[test]
fn a_contexts_destructor_may_wait_for_another_queue() {
    let ran = run(&[&program("faults"), "destructor"]);
    assert_eq!((ran.status, &*ran.stdout), (7, "destroyed\n"));
    assert_eq!(ran.faults(&["line"]), json!([[2], [7]]));
}

#[test]
fn a_crash_loses_only_what_was_not_waited_for_and_says_so() {
    let ran = run(&[&program("faults"), "crash"]);
    assert_eq!(
        (ran.status, ran.faults(&["line", "count"])),
        (128 + 9, json!([[2, 1], [7, 1]]))
    );
    assert!(
        ran.summary()
            .ends_with("webcl-run: the program ended before the reports of 1 launch were read\n")
    );
}

#[test]
fn processes_share_one_report() {
    let ran = run(&[&program("faults"), "fork"]);
    assert_eq!(
        (ran.status, &*ran.stdout),
        (0, "child: 1 2 3 4\nparent: 1 2 3 4\n")
    );
    assert_eq!(ran.faults(&["line", "count"]), json!([[2, 2], [7, 2]]));
    assert_eq!(
        (
            &ran.log["launches"]["checked"],
            &ran.log["launches"]["unread"]
        ),
        (&json!(2), &json!(0))
    );
}

#[test]
fn threads_lose_no_fault() {
    let ran = run(&["--strict", &program("threads")]);
    assert_eq!(
        (ran.status, ran.stdout.as_str()),
        (0, &*"50 50 50 0\n".repeat(8))
    );
    assert_eq!(
        ran.faults(&["file", "count"]),
        json!([["<program 1>", 400], ["<program 1>", 400]])
    );
    assert_eq!(ran.log["launches"]["checked"], 400);
}

#[test]
fn each_way_of_building_is_protected() {
    let ran = run(&["--strict", &program("builds"), "too many"]);
    let expected = json!([[17, 1, 1], [5, 2, 1], [1, 3, 2], [1, 5, 1], [1, 5, 1]]);
    assert_eq!(ran.faults(&["line", "launch", "count"]), expected);
}

#[test]
fn the_wheel_of_pyopencl_is_protected_each_time() {
    let python = format!("{SCRIPTS}/with-pyopencl");
    let on_oclgrind = format!("{SCRIPTS}/with-driver");
    // On Oclgrind, PyOpenCL would keep binaries for the second run.
    for wrapper in [
        &[][..],
        &[&on_oclgrind, "oclgrind"],
        &[&on_oclgrind, "oclgrind"],
    ] {
        let ran = crate::run_through(wrapper, &["--strict", &python, "arrays.py"]);
        assert_eq!(
            ran.stdout, "60.0\n[6.0, 10.0, 14.0, -32.0]\n",
            "{}",
            ran.stderr
        );
        let message = "stray read of 4 bytes at offset 16 of `samples`, which has 16 bytes";
        assert_eq!(
            ran.faults(&["kernel", "line", "message"]),
            json!([["steps", 3, message]])
        );
    }
}

#[test]
fn the_manual_leads_from_its_example_to_the_fix() {
    let (page, folder) = (
        include_str!("../../../docs/webcl-run.md"),
        tempfile::tempdir().unwrap(),
    );
    let kernel = include_str!("../../examples/smooth.cl");
    assert!(page.contains(kernel));
    let (smooth, folder) = (
        program("../../../examples/smooth"),
        crate::text(folder.path()),
    );
    for (kernel, results) in [
        (kernel, "3 5 7 4\n"),
        (&kernel.replace("i + 1", "min(i + 1, n - 1)"), "3 5 7 8\n"),
    ] {
        std::fs::write(format!("{folder}/smooth.cl"), kernel).unwrap();
        let ran = crate::run_through(&["env", "-C", folder], &[&smooth]);
        assert_eq!(ran.stdout, results);
        assert!(
            page.contains(&format!("```text\n{}```", ran.stderr)),
            "{}",
            ran.stderr
        );
    }
}
