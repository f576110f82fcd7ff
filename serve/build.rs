//! Bundles the scripts that the server holds. That needs Node.js and npm.
//!
//! Without them the rest of the workspace must still build, so a failure is a warning here, and a
//! server that says the same when it is started.

use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGE: &str = "../bindings/node";
const BUNDLER: &str = "scripts/bundle.mjs";
const INPUTS: [&str; 6] = [
    BUNDLER,
    "package.json",
    "package-lock.json",
    "src",
    "browser",
    "playground",
];
const OUTPUTS: [&str; 5] = [
    "webcl.js",
    "playground.html",
    "playground.css",
    "playground.js",
    "playground-worker.js",
];

fn bundle(out: &Path) -> Result<(), String> {
    let run = Command::new("node")
        .arg(Path::new(PACKAGE).join(BUNDLER))
        .arg(out)
        .args(INPUTS)
        .output()
        .map_err(|cause| {
            format!("cannot run `node` ({cause}); install Node.js and npm (`apt install npm`)")
        })?;
    match run.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&run.stderr).trim().to_owned()),
    }
}

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for input in INPUTS {
        println!("cargo::rerun-if-changed={PACKAGE}/{input}");
    }
    let mut problem = String::new();
    if let Err(cause) = bundle(&out) {
        problem = format!("the scripts for pages could not be built: {cause}");
        for line in problem.lines() {
            println!("cargo::warning={line}");
        }
        // There is no such file, so the next build tries again.
        println!("cargo::rerun-if-changed=try-again");
        for name in OUTPUTS {
            std::fs::write(out.join(name), "")?;
        }
    }
    std::fs::write(out.join("problem.txt"), problem)
}
