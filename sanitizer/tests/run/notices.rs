//! What cannot be protected runs with one notice, or under `--strict` not at all.

use serde_json::json;

use crate::{SCRIPTS, plainly, program, run_through, text};

/// `refusal` is how the program's output starts under `--strict`.
fn expect(wrapper: &[&str], arguments: &[&str], message: &str, refusal: &str) {
    let (cause, program) = (arguments[0], program("notices"));
    let ran = run_through(
        wrapper,
        &[&["--error-exitcode=9", &program], arguments].concat(),
    );
    let result = if cause == "no-source" {
        "9 2 3 4"
    } else {
        "2 4 6 8"
    };
    assert_eq!(
        (ran.status, &ran.stdout),
        (0, &format!("result: {result}\n").repeat(2))
    );
    assert_eq!(
        ran.stderr
            .matches(&format!("webcl-run: not protected: {message}"))
            .count(),
        1,
        "{}",
        ran.stderr
    );
    let summary =
        "webcl-run: no launch was checked\nwebcl-run: 1 notice, and 2 launches not protected\n";
    assert_eq!(ran.summary(), summary);
    assert_eq!(ran.log["notices"][0]["cause"], json!(cause));

    let ran = run_through(wrapper, &[&["--strict", &program], arguments].concat());
    assert_eq!(ran.status, 3);
    assert!(
        ran.stdout.lines().next().unwrap().contains(refusal),
        "{}",
        ran.stdout
    );
    assert!(
        ran.stderr
            .contains(&format!("webcl-run: refused: {message}")),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.log["launches"]["unprotected"], 0);
}

fn fails_the_build(wrapper: &[&str], arguments: &[&str], message: &str) {
    let log = format!("build: status -11, state -2, webcl-run --strict: {message}");
    expect(wrapper, arguments, message, &log);
}

#[test]
fn a_binary_from_an_earlier_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(
        plainly(&[&program("notices"), "save", text(file.path())]).status,
        0
    );
    fails_the_build(
        &[],
        &["binary", text(file.path())],
        "a program comes from a binary",
    );
}

#[test]
fn spir_v() {
    let wrapper = [&format!("{SCRIPTS}/with-driver"), "pocl-7.1"];
    fails_the_build(&wrapper, &["no-source"], "a program comes from SPIR-V");
}

#[test]
fn a_later_language() {
    fails_the_build(
        &[],
        &["language"],
        "a program's language cannot be read: `CL3.0`",
    );
}

#[test]
fn a_vendors_extension() {
    fails_the_build(&[], &["source"], "<program 1> cannot be rewritten");
}

#[test]
fn a_device_without_images() {
    let entry = std::fs::read_to_string("/etc/OpenCL/vendors/pocl.icd").unwrap();
    fails_the_build(&[], &["device", entry.trim()], "the device `");
}

#[test]
fn shared_virtual_memory() {
    let message = "a launch of `k` cannot be checked: it uses shared virtual memory";
    expect(&[], &["shared-memory"], message, "status -59");
}

#[test]
fn a_command_buffer() {
    expect(
        &[],
        &["command-buffer"],
        "a launch is recorded in a command buffer",
        "status -59",
    );
}

#[test]
fn a_launch_that_the_shim_would_refuse() {
    expect(
        &[],
        &["launch"],
        "a launch of `k` cannot be checked: globalWorkOffset",
        "status -56",
    );
}
