//! The same programs through us and through clang, interleaved.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::COMMAND;
use crate::measure::{MIB, Work, check, cpu_time, process};
use webcl_validate::libclang::Clang;

/// Each time is the least of this many.
const ROUNDS: usize = 3;

/// The device that WebCL describes: 64-bit, without `half` and `double`. Warnings cost clang time.
const DEVICE: [&str; 3] = ["-w", "-Xclang", "-cl-ext=-cl_khr_fp16,-cl_khr_fp64"];

const ROWS: [&str; 6] = [
    "`clang -fsyntax-only`, a process per program",
    "`webcl-validate`, a process per program",
    "libclang, in process",
    "lint, in process",
    "validate and rewrite, in process",
    "lint with `-Wall`, in process",
];

pub fn run(folder: &Path, other: Option<&str>) -> Result<(), String> {
    let paths = programs(folder)?;
    // Before libclang makes this process large.
    memory(&paths)?;
    let clang = Clang::load()?;
    let mut times: Vec<[f64; ROWS.len()]> = Vec::new();
    let (mut accepted, mut bytes) = (Vec::new(), 0);
    for path in &paths {
        let text = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        // A refusal can come early, so only programs that both accept are compared.
        if let Some(best) = time(path, &text, &clang)? {
            times.push(best);
            accepted.push(path);
            bytes += text.len();
        }
    }
    if times.is_empty() {
        return Err("no program is accepted both by clang and by us".to_owned());
    }
    let mut together = f64::INFINITY;
    for _ in 0..ROUNDS {
        together = together.min(process(Command::new(COMMAND).args(&accepted))?.seconds);
    }
    println!(
        "{} of {} programs are accepted by both: {:.1} MiB.\n",
        times.len(),
        paths.len(),
        bytes as f64 / MIB
    );
    let total = |row: usize| times.iter().map(|times| times[row]).sum::<f64>();
    println!("| | CPU time (ms) |\n|---|---:|");
    for (row, name) in ROWS.iter().enumerate() {
        println!("| {name} | {:.1} |", total(row) * 1e3);
    }
    println!(
        "| `webcl-validate`, one process for all | {:.1} |",
        together * 1e3
    );
    println!(
        "\n| Times faster | In total | Median program | Worst program |\n|---|---:|---:|---:|"
    );
    for (name, theirs, ours) in [
        ("`webcl-validate` on each than `clang -fsyntax-only`", 0, 1),
        ("lint than libclang", 2, 3),
        ("lint with `-Wall` than libclang", 2, 5),
        ("validate and rewrite than libclang", 2, 4),
    ] {
        let mut ratios: Vec<f64> = times
            .iter()
            .map(|times| times[theirs] / times[ours])
            .collect();
        ratios.sort_by(f64::total_cmp);
        let (all, median) = (total(theirs) / total(ours), ratios[ratios.len() / 2]);
        println!("| {name} | {all:.1} | {median:.1} | {:.1} |", ratios[0]);
    }
    other.map_or(Ok(()), |other| against(other, &accepted))
}

/// The command's time over another build's, such as the last release's, with one process for all.
fn against(other: &str, paths: &[&PathBuf]) -> Result<(), String> {
    let time = |command| match process(Command::new(command).args(paths))? {
        usage if usage.status == Some(0) => Ok(usage.seconds),
        _ => Err(format!("{command} does not accept all the programs")),
    };
    let mut ratios = (0..101)
        .map(|_| Ok(time(COMMAND)? / time(other)?))
        .collect::<Result<Vec<f64>, String>>()?;
    ratios.sort_by(f64::total_cmp);
    let [low, median, high] = [25, 50, 75].map(|rank| ratios[rank]);
    println!("\nTime over that of {other}: {median:.3}, with quartiles {low:.3} and {high:.3}.");
    Ok(())
}

fn programs(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry.map_err(|error| error.to_string())?.into_path();
        if path.extension().is_some_and(|extension| extension == "cl") {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn memory(paths: &[PathBuf]) -> Result<(), String> {
    let size = |path: &&PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
    let largest = paths
        .iter()
        .max_by_key(size)
        .ok_or("the folder has no `.cl` files")?;
    let lint = process(Command::new(COMMAND).arg(largest))?;
    let rewrite = process(
        Command::new(COMMAND)
            .args(["--emit", "source"])
            .arg(largest),
    )?;
    println!(
        "The largest program, of {} KiB, takes {:.1} MiB to lint and {:.1} MiB to rewrite.",
        size(&largest) / 1024,
        lint.bytes / MIB,
        rewrite.bytes / MIB
    );
    Ok(())
}

/// The best time for each of [`ROWS`], unless one of them refuses the program.
fn time(path: &Path, bytes: &[u8], clang: &Clang) -> Result<Option<[f64; ROWS.len()]>, String> {
    let text = String::from_utf8_lossy(bytes);
    let mut best = [f64::INFINITY; ROWS.len()];
    for _ in 0..ROUNDS {
        let ours = process(Command::new(COMMAND).arg(path))?;
        if ours.status != Some(0) {
            return Ok(None);
        }
        let language = [
            "-fsyntax-only",
            "-xcl",
            "-cl-std=CL1.1",
            "-target",
            "spir64",
        ];
        let theirs = process(Command::new("clang").args(language).args(DEVICE).arg(path))?;
        let mut is_accepted = theirs.status == Some(0);
        let mut in_process = |work: &dyn Fn() -> bool| cpu_time(|| is_accepted &= work());
        let round = [
            theirs.seconds,
            ours.seconds,
            in_process(&|| {
                clang
                    .parse(&text, &DEVICE)
                    .is_ok_and(|unit| unit.errors().is_empty())
            }),
            in_process(&|| check(bytes, Work::Lint)),
            in_process(&|| check(bytes, Work::Rewrite)),
            in_process(&|| check(bytes, Work::AllWarnings)),
        ];
        if !is_accepted {
            return Ok(None);
        }
        best = std::array::from_fn(|row| best[row].min(round[row]));
    }
    Ok(Some(best))
}
