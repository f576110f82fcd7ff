//! Builds this package's library as a shared object, for the command to hold. `cargo install`
//! installs nothing but commands, and a package cannot depend on a shared object.

use std::env::{var, var_os};
use std::path::PathBuf;
use std::process::Command;

const NESTED: &str = "WEBCL_RUN_NESTED_BUILD";
const INPUTS: [&str; 7] = [
    "src",
    "Cargo.toml",
    "../Cargo.toml",
    "../Cargo.lock",
    "../validator/src",
    "../rewriter/src",
    "../runtime-shim/src",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(var("OUT_DIR")?);
    let library = out.join("library.so");
    // Neither of these links the command.
    if var_os(NESTED).is_some() || var_os("CLIPPY_ARGS").is_some() {
        return Ok(std::fs::write(library, "")?);
    }
    let (target, profile) = (var("TARGET")?, var("PROFILE")?);
    let status = Command::new(var("CARGO")?)
        .args(["rustc", "--lib", "--crate-type=cdylib", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .arg("--target-dir")
        .arg(&out)
        // Drivers call into it to the end, even if their loader has closed it.
        .args(["--", "-Clink-arg=-Wl,-z,nodelete"])
        .env("CARGO_BUILD_BUILD_DIR", &out)
        .env(NESTED, "1")
        .status()?;
    if !status.success() {
        return Err("the library could not be built".into());
    }
    std::fs::copy(
        out.join(target).join(profile).join("libwebcl_run.so"),
        library,
    )?;
    Ok(())
}
