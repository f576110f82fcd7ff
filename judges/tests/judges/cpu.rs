//! What runs on the CPU's driver. scripts/test runs these on two versions of PoCL.

use crate::{files, passes, written_cases};
use std::path::PathBuf;

fn hold(arguments: &str, cases: &[PathBuf]) {
    let [checked, variants, originals, _] = passes(arguments, cases);
    assert!(checked > 0 && variants > 0 && originals > 0);
}

#[test]
fn promises() {
    hold("", &files("../testdata/run/promises"));
}

#[test]
fn traps() {
    hold("", &files("../testdata/run/traps"));
}

#[test]
fn faults_that_users_met() {
    hold("", &files("../testdata/run/faults"));
}

#[test]
fn faults_of_drivers() {
    hold("", &files("../testdata/run/drivers"));
}

#[test]
fn fault_reports_and_loop_budgets() {
    hold("", &files("../testdata/run/options"));
}

/// Most drivers cannot build the originals.
#[test]
fn halves() {
    for driver in ["", "--driver nvidia"] {
        let [checked, variants, ..] = passes(driver, &files("../testdata/run/halves"));
        assert!(checked >= 11 && variants > 0);
    }
}

#[test]
fn opencl_1_2() {
    hold("", &files("../testdata/run/opencl-1.2"));
    let [checked, variants, ..] = passes("--family native --count 8", &[]);
    assert!(checked > 0 && variants > 0);
}

/// Without barriers and local memory, this form is the shim's.
#[test]
fn the_form_for_a_host_that_names_its_driver() {
    let mut cases = written_cases();
    cases.retain(|path| {
        let source = std::fs::read_to_string(path).unwrap();
        source.contains("barrier") || source.contains("local ")
    });
    hold("--form named", &cases);
}

#[test]
fn the_form_for_an_unknown_driver_keeps_its_guards() {
    let mut cases = files("../testdata/run/drivers");
    cases.retain(|path| {
        path.ends_with("loop-of-one-round.cl") || path.ends_with("load-repeated-after-barrier.cl")
    });
    assert_eq!(cases.len(), 2);
    hold("--form unknown", &cases);
}

#[test]
fn generated_programs() {
    hold("--seed 1 --count 60", &[]);
}
