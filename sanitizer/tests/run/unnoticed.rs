//! A correct program prints the same with and without the command.

use crate::{plainly, program, run};

fn compare(name: &'static str, last_line: &str, summary: &str) {
    let (plain, checked) = (plainly(&[&program(name)]), run(&[&program(name)]));
    assert_eq!(plain.stdout.lines().last(), Some(last_line));
    assert_eq!((checked.status, &checked.stdout), (0, &plain.stdout));
    assert_eq!(checked.summary(), summary);
}

#[test]
fn queries_errors_events_memory_and_counts() {
    compare(
        "observe",
        "look: 62 5",
        "webcl-run: 7 launches checked, nothing found\n",
    );
}

#[test]
fn macros_includes_linking_rebuilding_and_binaries() {
    compare(
        "builds",
        "binary: 21 22 23 24",
        "webcl-run: 5 launches checked, nothing found\n",
    );
}

#[test]
fn samplers_that_are_replaced_outlast_their_launches() {
    compare(
        "samplers",
        "samplers: 20 20 10 10",
        "webcl-run: 4 launches checked, nothing found\n",
    );
}
