//! The judges, at the size that CI can afford. docs/evidence.md has the long runs.

mod audit;
mod barriers;
mod cpu;
mod generated;
mod refusals;
mod sabotage;
mod written;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use walkdir::WalkDir;

/// The `.cl` files below a directory, which is relative to this crate. The judges follow no `#include`.
fn files(directory: impl AsRef<Path>) -> Vec<PathBuf> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory);
    let entries = WalkDir::new(&directory).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "includes");
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().into_path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "cl"));
    assert!(!files.is_empty(), "{directory:?} has no programs");
    files
}

fn written_cases() -> Vec<PathBuf> {
    files("../testdata/run")
}

fn judge(arguments: &str, files: &[PathBuf]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_webcl-judge"));
    command
        .args(arguments.split_whitespace())
        .args(files)
        .output()
        .unwrap()
}

/// Runs the judge, which must find nothing. Returns its counts of launches: checked, of variants,
/// unprotected and compared, unprotected and reported.
fn passes(arguments: &str, files: &[PathBuf]) -> [usize; 4] {
    let output = judge(arguments, files);
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let counts = stdout
        .lines()
        .find(|line| line.starts_with("launches:"))
        .unwrap();
    let counts: Vec<usize> = counts
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    counts.try_into().unwrap()
}
