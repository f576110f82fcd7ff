//! `webcl-run`: runs an OpenCL application with every kernel rewritten, and reports its faults.

mod command;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use command::{Failure, Format, Report, Stage};

/// Runs an OpenCL application, stops its kernels' stray accesses, and reports them on stderr
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Exit with N if a fault was reported, and not with the program's status
    #[arg(long, value_name = "N")]
    error_exitcode: Option<u8>,
    /// Fail a build or a launch that cannot be protected
    #[arg(long)]
    strict: bool,
    /// Write the report to this file too
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The format of the log
    #[arg(long, value_enum, default_value = "text", requires = "log")]
    format: Format,
    /// End and report the loops of a work-item that has gone round N times in all
    #[arg(long, value_name = "N")]
    loop_budget: Option<u64>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

fn main() -> ExitCode {
    ExitCode::from(
        run(&Args::parse()).unwrap_or_else(|Failure { message, status }| {
            eprintln!("webcl-run: error: {}", webcl_validator::printable(&message));
            status
        }),
    )
}

fn run(args: &Args) -> Result<u8, Failure> {
    let mut stage = Stage::new(args.strict, args.loop_budget)?;
    let mut report = Report::new(args.log.as_deref(), args.format, args.strict)?;
    let mut command = std::process::Command::new(&args.command[0]);
    stage.lead_here(command.args(&args.command[1..]));
    let status = command::supervise(command, || stage.messages().for_each(|it| report.add(it)))?;
    let has_faults = report.has_faults();
    report.finish(stage.counts)?;
    Ok(args.error_exitcode.filter(|_| has_faults).unwrap_or(status))
}
