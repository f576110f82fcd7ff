//! What releases have offered is still there. `record/` lists it; CONTRIBUTING.md says how to renew that.
//!
//! The C library and the JavaScript package are held to the same record by their own tests.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/record");

/// With `RECORD_RELEASE`, what is new is added to the record.
fn still_has(file: &str, lines: impl IntoIterator<Item = String>) {
    let (path, lines) = (Path::new(RECORD).join(file), BTreeSet::from_iter(lines));
    let record = fs::read_to_string(&path).unwrap();
    let gone: Vec<_> = record.lines().filter(|it| !lines.contains(*it)).collect();
    assert!(
        !record.is_empty() && gone.is_empty(),
        "released, and now gone or changed:\n{}",
        gone.join("\n")
    );
    if env::var_os("RECORD_RELEASE").is_some() {
        fs::write(path, Vec::from_iter(lines).join("\n") + "\n").unwrap();
    }
}

fn validate(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_webcl-validate"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(RECORD)
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn the_rust_crates() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("public-api");
    for name in ["webcl-validator", "webcl-rewriter", "webcl-shim"] {
        let mut rustdoc = Command::new(env!("CARGO"));
        rustdoc
            .args([
                "rustdoc",
                "--quiet",
                "--lib",
                "--package",
                name,
                "--target-dir",
            ])
            .arg(&target);
        // Stable rustdoc writes JSON only with this variable.
        rustdoc
            .args(["--", "-Zunstable-options", "--output-format=json"])
            .env("RUSTC_BOOTSTRAP", "1");
        assert!(rustdoc.current_dir(ROOT).status().unwrap().success());
        let json = target.join(format!("doc/{}.json", name.replace('-', "_")));
        let api = public_api::Builder::from_rustdoc_json(json)
            .omit_blanket_impls(true)
            .build()
            .unwrap();
        still_has(&format!("{name}.txt"), api.items().map(ToString::to_string));
    }
}

#[test]
fn the_flags_and_their_values() {
    let mut found = Vec::new();
    for line in validate("-h")
        .lines()
        .map(str::trim)
        .filter(|it| it.starts_with('-'))
    {
        let flags: Vec<_> = line
            .split([' ', ','])
            .take_while(|it| it.is_empty() || it.starts_with('-'))
            .collect();
        let values = line.split_once("[possible values: ").map_or("", |it| it.1);
        for flag in flags.into_iter().filter(|it| !it.is_empty()) {
            found.push(flag.to_owned());
            found.extend(
                values
                    .split([',', ']'])
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("{flag} {}", it.trim())),
            );
        }
    }
    still_has("flags.txt", found);
}

#[test]
fn the_diagnostic_codes() {
    let rules = validate("--explain all");
    still_has(
        "codes.txt",
        rules
            .lines()
            .filter_map(|it| it.strip_prefix("### "))
            .map(String::from),
    );
}

/// The path to each value, with its type; and the version itself.
fn keys(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, it)| keys(&format!("{path}.{key}"), it))
            .collect(),
        Value::Array(elements) => elements
            .iter()
            .flat_map(|it| keys(&format!("{path}[]"), it))
            .collect(),
        Value::Number(_) if path != ".version" => vec![format!("{path}: number")],
        Value::String(_) => vec![format!("{path}: string")],
        other => vec![format!("{path}: {other}")],
    }
}

#[test]
fn the_keys_of_the_manifest() {
    let manifest = validate("--emit manifest --report-faults accepted.cl");
    still_has(
        "manifest.txt",
        keys("", &serde_json::from_str(&manifest).unwrap()),
    );
}

#[test]
fn the_keys_of_the_report() {
    let report = validate("--format json --explain-checks accepted.cl refused.cl absent.cl");
    still_has(
        "report.txt",
        keys("", &serde_json::from_str(&report).unwrap()),
    );
}
