//! A child whose driver is `driver.c`: what such code can reach, and what it can do to its embedder.
#![cfg(target_os = "linux")]

mod confinement;
mod forgery;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use webcl_host::protocol::Options;
use webcl_host::{Host, Isolation};

/// A folder of vendors that lists only `driver.c`.
static VENDORS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("hostile-driver");
    let library = folder.join("driver.so");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("driver.icd"), library.to_str().unwrap()).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/child/driver.c");
    let cc = Command::new("cc")
        .args(["-shared", "-fPIC", source, "-o"])
        .arg(library)
        .status();
    assert!(cc.unwrap().success());
    folder
});

fn isolation(role: &str) -> Isolation {
    Isolation::new()
        .program(env!("CARGO_BIN_EXE_webcl-host"))
        .env("OCL_ICD_VENDORS", &*VENDORS)
        .env("OCL_ICD_FILENAMES", "")
        .env("ROLE", role)
}

fn start(isolation: &Isolation) -> Host {
    let options = Options {
        system_info: true,
        ..Options::default()
    };
    Host::start(options, isolation, drop).unwrap()
}
