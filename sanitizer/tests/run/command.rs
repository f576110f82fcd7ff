//! Exit codes, the log, signals and the choice of driver.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::{COMMAND, PROGRAMS, plainly, program, run, run_through, text};

#[test]
fn the_status_is_the_programs_unless_there_is_a_fault_and_a_code_for_it() {
    let status = |mode| run(&["--error-exitcode", "42", "--", &program("faults"), mode]).status;
    assert_eq!(
        [status("none"), status("exit"), status("crash")],
        [7, 42, 42]
    );
}

#[test]
fn the_program_keeps_its_arguments_and_streams() {
    let ran = run(&[
        "sh",
        "-c",
        "echo $0 $1; echo aside >&2; exit 3",
        "--strict",
        "--help",
    ]);
    assert_eq!((ran.status, &*ran.stdout), (3, "--strict --help\n"));
    assert_eq!(ran.stderr, "aside\nwebcl-run: no launch was checked\n");
}

#[test]
fn a_log_of_text_has_what_stderr_has() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let ran = plainly(&[COMMAND, "--log", text(log.path()), &program("threads")]);
    assert!(ran.stderr.starts_with("error[stray-access]"));
    assert_eq!(std::fs::read_to_string(log).unwrap(), ran.stderr);
}

#[test]
fn its_own_failures_name_their_cause() {
    for (words, status, message) in [
        (
            &[COMMAND, "./absent"][..],
            127,
            "cannot run `./absent`: No such file",
        ),
        (
            &[COMMAND, "./faults.cl"],
            126,
            "cannot run `./faults.cl`: Permission denied",
        ),
        (
            &[COMMAND, "--log", "absent/log", "echo"],
            125,
            "cannot write absent/log: No such file",
        ),
        (
            &[COMMAND, "--log", "/dev/full", "true"],
            125,
            "cannot write /dev/full: No space",
        ),
        (
            &["env", "TMPDIR=absent", COMMAND, "echo"],
            125,
            "set TMPDIR to another folder",
        ),
        (&[COMMAND], 2, "<PROGRAM>"),
    ] {
        let ran = plainly(words);
        assert_eq!((ran.status, &*ran.stdout), (status, ""));
        assert!(ran.stderr.contains(message), "{}", ran.stderr);
    }
}

#[test]
fn reports_come_while_it_runs_and_a_signal_reaches_the_program() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(COMMAND);
    command
        .args([&program("faults"), "hang"])
        .current_dir(PROGRAMS)
        .env("TMPDIR", folder.path());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    assert!((&mut stderr).lines().any(|line| {
        line.unwrap()
            .starts_with("error[stray-access]: stray write")
    }));
    assert_eq!(
        plainly(&["sh", "-c", &format!("kill {}", child.id())]).status,
        0
    );
    let mut rest = String::new();
    stderr.read_to_string(&mut rest).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(128 + 15));
    assert!(
        rest.contains("webcl-run: 1 launch checked, faults at 2 places"),
        "{rest}"
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_drivers_are_those_that_the_loader_would_take() {
    let entry = "/etc/OpenCL/vendors/pocl.icd";
    let library = std::fs::read_to_string(entry).unwrap();
    let empty = tempfile::tempdir().unwrap();
    for (chosen, checked) in [
        (entry, 1),
        ("pocl.icd", 1),
        (library.trim(), 1),
        (text(empty.path()), 0),
    ] {
        let wrapper = ["env", &format!("OCL_ICD_VENDORS={chosen}")];
        let ran = run_through(&wrapper, &[&program("faults"), "none"]);
        let plain = plainly(&[&wrapper[..], &[&program("faults"), "none"]].concat());
        assert_eq!(
            (&ran.stdout, &ran.log["launches"]["checked"]),
            (&plain.stdout, &checked.into())
        );
    }
}

#[test]
fn the_drivers_keep_their_order() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["c", "a", "d", "b"] {
        std::fs::write(
            folder.path().join(format!("{name}.icd")),
            format!("lib{name}.so\n"),
        )
        .unwrap();
    }
    let wrapper = ["env", &format!("OCL_ICD_VENDORS={}", text(folder.path()))];
    for list in ["ls", "ls -U"] {
        let show = [
            "sh",
            "-c",
            &format!("cd $OCL_ICD_VENDORS; {list} | grep icd | xargs cat"),
        ];
        let (plain, ran) = (
            plainly(&[&wrapper[..], &show].concat()),
            run_through(&wrapper, &show),
        );
        let (ours, others) = ran.stdout.split_once('\n').unwrap();
        assert!(ours.ends_with("libwebcl-run.so"));
        assert_eq!((others, others.lines().count()), (&*plain.stdout, 4));
    }
}
