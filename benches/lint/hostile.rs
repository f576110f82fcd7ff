//! Each hostile shape at the largest size that the limits on size allow, and at a tenth of that.

use std::path::Path;
use std::process::Command;

use webcl_validator::{Code, Limits, Options, Source, validate};

use crate::COMMAND;
use crate::measure::{MIB, Usage, confine, process};
use webcl_test_support::shapes::{DEEP, DOUBLING, LONG, NATIVE, WRONG};

// The default limits.
const SOURCE_BYTES: usize = 8 << 20;
const TOKENS: usize = 2 << 20;

pub fn run(word: &str) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
    let measure = |text: String, profile: &str| {
        std::fs::write(file.path(), text).map_err(|error| error.to_string())?;
        Ok::<_, String>([
            command(&["--std", profile], file.path())?,
            command(&["--std", profile, "--emit", "source"], file.path())?,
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
        ("CL1.2", NATIVE),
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
            let profile = if group == "CL1.2" { group } else { "webcl" };
            let usages = [measure(make(n), profile)?, measure(make(n / 10), profile)?];
            let cells: Vec<_> = usages.iter().flatten().map(describe).collect();
            println!("| {name} | {n} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

/// Nearly the largest `n` at which a program is within the limits on source and on tokens.
fn largest(make: fn(usize) -> String) -> usize {
    let mut n = 1000 * SOURCE_BYTES / make(1000).len();
    loop {
        match make(n).len() {
            ..=SOURCE_BYTES => break,
            bytes => n = n * SOURCE_BYTES / bytes * 99 / 100,
        }
    }
    // A limit on tokens that is a thousand times lower is met at an `n` a thousand times lower.
    let options = Options::new().limits(Limits::new().tokens(TOKENS / 1000));
    let is_within = |&thousands: &usize| {
        let validation = validate(&Source::new("", make(thousands)), &options);
        !validation
            .diagnostics()
            .iter()
            .any(|d| d.code() == Code::TokenLimit)
    };
    match (1..=n / 1000)
        .collect::<Vec<_>>()
        .partition_point(is_within)
    {
        0 => n,
        thousands => thousands * 1000,
    }
}

fn command(options: &[&str], path: &Path) -> Result<Usage, String> {
    process(confine(
        Command::new(COMMAND).args(options).arg(path),
        30,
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
