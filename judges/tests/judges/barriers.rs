//! Nothing that is made for PoCL has a barrier, since PoCL miscompiles some.

use crate::{judge, written_cases};
use std::path::PathBuf;

fn have_none(arguments: &str, files: &[PathBuf]) {
    let output = judge(&format!("--no-barriers {arguments}"), files);
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(!stdout.contains(" 0 of them"), "{stdout}");
}

#[test]
fn written_cases_have_none() {
    have_none("--form shim", &written_cases());
    have_none("--form named", &written_cases());
}

#[test]
fn generated_programs_have_none() {
    have_none("--seed 4 --count 30", &[]);
}

#[test]
fn those_for_a_gpu_are_found() {
    let output = judge(
        "--no-barriers --driver gpu --family barriers --count 3",
        &[],
    );
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("the checked kernel has a barrier"));
}
