//! A server that cannot start says what to do. The tests of one that runs are in `bindings/node/test/browser`.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::process::Command;

const SERVER: &str = env!("CARGO_BIN_EXE_webcl-serve");

fn assert_refuses(arguments: &[&str], parts: &[&str]) {
    complaint_of(Command::new(SERVER).args(arguments), parts);
}

fn complaint_of(server: &mut Command, parts: &[&str]) -> String {
    let output = server
        .env("OCL_ICD_VENDORS", "/nonexistent")
        .env_remove("OCL_ICD_FILENAMES")
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{complaint}");
    assert!(output.stdout.is_empty());
    for part in parts {
        assert!(complaint.contains(part), "{complaint}");
    }
    complaint.into_owned()
}

#[test]
fn without_a_temporary_folder() {
    let mut server = Command::new(SERVER);
    server.args(["--port", "0"]).env("TMPDIR", "/nonexistent");
    let complaint = complaint_of(&mut server, &["TMPDIR", "/nonexistent"]);
    assert!(!complaint.contains("--allow-unconfined"), "{complaint}");
}

#[test]
fn without_a_driver() {
    assert_refuses(&["--port", "0"], &["no OpenCL driver", "apt install"]);
}

#[test]
fn on_a_busy_port() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other.local_addr().unwrap().port().to_string();
    assert_refuses(&["--port", &port], &[&port, "in use", "--port 0"]);
}

#[test]
fn without_a_folder() {
    assert_refuses(&["missing"], &["missing: No such file", "name the folder"]);
    assert_refuses(&["Cargo.toml"], &["Not a directory"]);
}
