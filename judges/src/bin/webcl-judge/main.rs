//! `webcl-judge`: runs generated or written cases on a device, or audits what is emitted for them.

mod barriers;
mod cases;
mod inspect;
mod run;

use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use webcl_judges::generate::Family;
use webcl_judges::trial::{self, Result, Target};

/// Checks that rewritten kernels compute exactly what the promises say.
///
/// Exits with 0 if every case passes, 1 if any fails, and 2 if they could not be run.
#[derive(Parser)]
#[command(name = "webcl-judge")]
struct Command {
    /// Case files to run instead of generated programs
    files: Vec<PathBuf>,
    /// The seed of the generated programs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many programs to generate
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The number of the first program
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Generate one family only
    #[arg(long)]
    family: Option<Family>,
    /// Worker processes
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// What runs the kernels
    #[arg(long, default_value = "cpu")]
    device: Target,
    /// Short for `--device oclgrind`
    #[arg(long, conflicts_with = "device")]
    oclgrind: bool,
    /// The form to judge [default: the one that a file names, or `shim`; for generated programs,
    /// `shim` or `named`]
    #[arg(long)]
    form: Option<Forms>,
    /// Judge the form for this driver, such as `pocl` or `gpu`, and not for the device's own
    #[arg(long, value_name = "NAME")]
    driver: Option<String>,
    /// Keep the proven guards as tripwires in every program
    #[arg(long)]
    tripwires: bool,
    /// Seconds after which one build and launch counts as hung
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    timeout: u64,
    /// Seconds to spend on cutting down each of the first few failing programs
    #[arg(long, default_value_t = 30, value_name = "SECONDS")]
    shrink: u64,
    /// Start no program after this many seconds
    #[arg(long, value_name = "SECONDS")]
    stop_after: Option<u64>,
    /// Write each failing case to a file in this directory, instead of printing it
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Print the cases, or what the rewriter makes of them, and run nothing
    #[arg(long, value_name = "WHAT")]
    print: Option<Print>,
    /// Audit the emitted source with lang-c, and run nothing
    #[arg(long, conflicts_with = "print")]
    audit: bool,
    /// Check that no source has a barrier, with or without fault reports and a loop budget, and run nothing
    #[arg(long, conflicts_with_all = ["print", "audit"])]
    no_barriers: bool,
    /// The files are plain programs: make up launches for each of their kernels
    #[arg(long, requires = "files")]
    improvise: bool,
    /// The language of all the files, such as `CL1.2`
    #[arg(long, value_name = "NAME")]
    std: Option<String>,
    /// Enable an extension for all the files
    #[arg(long, value_name = "EXT")]
    enable: Vec<String>,
    /// Switch a safety pass off, to see the judge notice (needs the `sabotage` feature)
    #[arg(long, value_name = "PASS")]
    without: Option<String>,
    #[arg(long, hide = true)]
    worker: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Print {
    Case,
    Checked,
    Variants,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Forms {
    /// What the shim launches
    Shim,
    /// What a host gets that only names its driver
    Named,
    /// What a host gets that does not
    Unknown,
    /// Each of the three
    All,
}

impl Command {
    fn target(&self) -> Target {
        if self.oclgrind {
            Target::Oclgrind
        } else {
            self.device
        }
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    let passed = match command.print {
        _ if command.worker => trial::serve(command.target()).map(|()| true),
        _ if command.audit => command.audit(),
        _ if command.no_barriers => command.find_no_barriers(),
        Some(what) => command.print(what).map(|()| true),
        None => command.judge(),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("webcl-judge: {error}");
            ExitCode::from(2)
        }
    }
}
