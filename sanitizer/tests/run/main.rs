//! `webcl-run` under programs that know nothing of it. They need PoCL, a C compiler and Python.

mod command;
mod faults;
mod notices;
mod unnoticed;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::Mutex;

use serde_json::Value;

const COMMAND: &str = env!("CARGO_BIN_EXE_webcl-run");
const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run/programs");
const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts");

/// The path of one of the C programs, which is compiled once.
fn program(name: &'static str) -> String {
    static BUILT: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());
    let compile = || {
        let stem = name.rsplit('/').next().unwrap();
        let path = format!("{}/run-{stem}", env!("CARGO_TARGET_TMPDIR"));
        let source = format!("{name}.c");
        let built = plainly(&[
            "cc", "-Wall", "-Wextra", "-Werror", "-o", &path, &source, "-lOpenCL", "-pthread",
        ]);
        assert_eq!(built.status, 0, "{}", built.stderr);
        path
    };
    BUILT
        .lock()
        .unwrap()
        .entry(name)
        .or_insert_with(compile)
        .clone()
}

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
    /// The JSON log, if there is one.
    log: Value,
}

impl Ran {
    /// What follows the last report or notice.
    fn summary(&self) -> &str {
        let last = self.stderr.rsplit("\n\n").next().unwrap();
        &last[last.find("webcl-run: ").unwrap()..]
    }

    /// For each fault, these keys of it.
    fn faults(&self, keys: &[&str]) -> Value {
        let faults = self.log["faults"].as_array().unwrap().iter();
        faults
            .map(|fault| Value::from_iter(keys.iter().map(|key| fault[key].clone())))
            .collect()
    }
}

fn plainly(words: &[&str]) -> Ran {
    let mut command = Command::new(words[0]);
    let Output {
        status,
        stdout,
        stderr,
    } = command
        .args(&words[1..])
        .current_dir(PROGRAMS)
        .output()
        .unwrap();
    Ran {
        status: status.code().unwrap(),
        stdout: String::from_utf8(stdout).unwrap(),
        stderr: String::from_utf8(stderr).unwrap(),
        log: Value::Null,
    }
}

/// Runs the command with these arguments, through the `wrapper` if there is one.
fn run_through(wrapper: &[&str], arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.json");
    let ours = [COMMAND, "--format", "json", "--log", text(&log)];
    let mut ran = plainly(&[wrapper, &ours, arguments].concat());
    ran.log = serde_json::from_slice(&std::fs::read(log).unwrap()).unwrap();
    ran
}

fn run(arguments: &[&str]) -> Ran {
    run_through(&[], arguments)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}
