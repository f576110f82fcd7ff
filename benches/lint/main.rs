//! How fast the linter is, in CPU time and as ratios within one run. See `docs/linter-speed.md`.
//!
//! ```text
//! cargo bench --bench lint -- [FOLDER [COMMAND]]   against clang, and another `webcl-validate`
//! cargo bench --bench lint -- --hostile [WORD]     on programs that grow until they meet a limit
//! ```

mod against_clang;
mod hostile;
mod measure;
mod scaling;

use std::process::ExitCode;

const COMMAND: &str = env!("CARGO_BIN_EXE_webcl-validate");

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|a| a != "--bench")
        .collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let result = match arguments[..] {
        ["--hostile"] => hostile::run(""),
        ["--hostile", word] => hostile::run(word),
        [] => compare(
            concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/accept"),
            None,
        ),
        [folder] if !folder.starts_with('-') => compare(folder, None),
        [folder, other] if !folder.starts_with('-') => compare(folder, Some(other)),
        _ => Err("usage: lint [FOLDER [COMMAND]] | lint --hostile [WORD]".to_owned()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        }
    }
}

fn compare(folder: &str, other: Option<&str>) -> Result<(), String> {
    // First, while this process is too small to count in the memory of those that it starts.
    scaling::run()?;
    against_clang::run(folder.as_ref(), other)
}
