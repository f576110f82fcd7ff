//! Each hostile shape at the largest size that the limit on source allows, and at a tenth of that.

use std::path::Path;
use std::process::Command;

use crate::COMMAND;
use crate::measure::{MIB, Usage, confine, process};
use crate::shapes::{DEEP, DOUBLING, LONG, WRONG};

/// The default limit.
const SOURCE_BYTES: usize = 4 << 20;

pub fn run(word: &str) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
    let measure = |text: String| {
        std::fs::write(file.path(), text).map_err(|error| error.to_string())?;
        Ok::<_, String>([
            command(&[], file.path())?,
            command(&["--emit", "source"], file.path())?,
        ])
    };
    println!(
        "| Shape | n | Lint | Rewrite | Lint, n/10 | Rewrite, n/10 |\n|---|---:|---|---|---|---|"
    );
    let groups = [
        ("deep", DEEP),
        ("doubling", DOUBLING),
        ("long", LONG),
        ("wrong", WRONG),
    ];
    for (group, shapes) in groups {
        for (name, make) in shapes {
            let name = format!("{group}: {name}");
            if !name.contains(word) {
                continue;
            }
            let n = if group == "doubling" {
                180
            } else {
                largest(*make)
            };
            let usages = [measure(make(n))?, measure(make(n / 10))?];
            let cells: Vec<_> = usages.iter().flatten().map(describe).collect();
            println!("| {name} | {n} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

/// Nearly the largest `n` at which a program is within the limit on source.
fn largest(make: fn(usize) -> String) -> usize {
    let mut n = 1000 * SOURCE_BYTES / make(1000).len();
    loop {
        match make(n).len() {
            ..=SOURCE_BYTES => return n,
            bytes => n = n * SOURCE_BYTES / bytes * 99 / 100,
        }
    }
}

fn command(options: &[&str], path: &Path) -> Result<Usage, String> {
    process(confine(
        Command::new(COMMAND).args(options).arg(path),
        5,
        4 << 30,
    ))
}

fn describe(usage: &Usage) -> String {
    let verdict = match usage.status {
        Some(0) => "accepted",
        Some(1) => "refused",
        _ => "FAILED",
    };
    format!(
        "{verdict}, {:.0} ms, {:.0} MiB",
        usage.seconds * 1e3,
        usage.bytes / MIB
    )
}
