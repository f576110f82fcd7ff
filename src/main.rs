//! The `webcl-validate` command.

mod args;
mod check;
mod config;
mod inputs;
mod launch;
mod output;
mod parallel;
mod report;
mod rules;
mod settings;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use webcl_validate::disk;

use args::Args;
use check::Checker;
use config::Configs;
use output::Destination;
use report::Reporter;

/// The exit status. Of several inputs, the worst counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Accepted = 0,
    Rejected = 1,
    /// Wrong usage, or a file that could not be read or written.
    Failed = 2,
}

fn main() -> ExitCode {
    let status = run(&Args::parse_from(
        args::with_two_dashes(std::env::args_os()),
    ))
    .unwrap_or_else(|problem| {
        output::complain(&problem);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(args: &Args) -> Result<Status, String> {
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(
            shell,
            &mut Args::command(),
            env!("CARGO_BIN_NAME"),
            &mut script,
        );
        Destination::Stdout.write(&script)?;
        return Ok(Status::Accepted);
    }
    if let Some(name) = &args.explain {
        Destination::Stdout.write(rules::explain(name)?.as_bytes())?;
        return Ok(Status::Accepted);
    }
    let inputs = inputs::gather(&args.paths, &mut Configs::new(!args.no_config))?;
    args.check_usage(inputs.len())?;
    let destination = Destination::new(args.output.as_deref(), &inputs)?;
    let checker = Checker::new(args)?;
    let mut reporter = Reporter::new(args);
    parallel::map_in_order(
        &inputs,
        |input| checker.check(input),
        |outcome| reporter.add(outcome),
    );
    reporter.finish(&destination)
}
