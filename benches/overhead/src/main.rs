//! Measures what safety costs. docs/performance.md gives the method.

mod cases;
mod chart;
mod check;
mod device;
mod enqueue;
mod form;
mod halves;
mod measure;
mod proven;
mod raw;
mod record;
mod sanitizer;
mod shim;
mod stats;
mod table;
mod workload;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::{Args, Parser};

use cases::Case;
use device::{Contexts, DeviceKind};
use measure::{Plan, Scratch};
use record::{Form, Run};
use workload::Scale;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures what safety costs: rewritten kernels against unprotected ones.
#[derive(Parser)]
#[command(name = "overhead")]
enum Command {
    /// Time the kernels on one device, check their results and print a table
    Run(RunArgs),
    /// Print the tables of saved runs, and draw their chart
    Report {
        /// Files written by `run --json`
        #[arg(required = true)]
        runs: Vec<PathBuf>,
        /// Write the chart here
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Time kernels on `half` against their twins on `float`
    Halves {
        /// Use the first device of this kind, on any platform
        #[arg(long, value_enum, default_value = "cpu")]
        device: DeviceKind,
        /// Timed launches of each twin
        #[arg(long, default_value = "40")]
        rounds: NonZeroUsize,
    },
    /// Time the kernels in an application under the `webcl-run` that is beside this program
    Sanitizer(sanitizer::Args),
    /// Be that application
    #[command(hide = true)]
    Application { device: DeviceKind, scale: Scale },
    /// Print the share of accesses that are proven in a set of programs
    Proven {
        /// Programs, or folders of .cl files
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Give each program a row
        #[arg(long)]
        each: bool,
    },
}

#[derive(Args)]
struct RunArgs {
    /// Run only these: a kernel's name or a part of some, a class (`barriers`,
    /// `regular`, `data-dependent`), or `enqueue` for the host's benchmark
    filters: Vec<String>,
    /// Use the first device of this kind, on any platform
    #[arg(long, value_enum, default_value = "cpu")]
    device: DeviceKind,
    /// Problem sizes [default: the device's]
    #[arg(long, value_enum)]
    scale: Option<Scale>,
    /// Timed launches of each form
    #[arg(long, default_value = "40")]
    rounds: NonZeroUsize,
    /// Count the process's CPU time in place of device events: for tuning on a
    /// CPU device while the machine is busy
    #[arg(long)]
    cpu_time: bool,
    /// What to compare with the unprotected kernel
    #[arg(long, value_enum, value_delimiter = ',', default_values_t = Form::COMPARED)]
    forms: Vec<Form>,
    /// Also time source to first result, this often for each kernel
    #[arg(long, value_name = "BUILDS", default_value = "0")]
    cold: usize,
    /// Write each form's source and the driver's binary into this folder
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
    /// Save every sample here, for `report`
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

const ENQUEUE: &str = "enqueue";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(args) => run(args),
        Command::Sanitizer(args) => sanitizer::run(&args),
        Command::Application { device, scale } => sanitizer::worker::serve(device, scale),
        Command::Report { runs, svg } => report(&runs, svg.as_deref()),
        Command::Halves { device, rounds } => {
            halves::markdown(device, device.scale(), rounds.get()).map(|table| print!("{table}"))
        }
        Command::Proven { paths, each } => {
            proven::markdown(&paths, each).map(|table| print!("{table}"))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: RunArgs) -> Result<()> {
    let (cases, time_enqueue) = select(&args.filters)?;
    if args.cold > 0 && !args.forms.contains(&Form::Shim) {
        return Err("--cold times the shim, which --forms leaves out".into());
    }
    if args.cpu_time && matches!(args.device, DeviceKind::Gpu) {
        return Err("--cpu-time cannot see a GPU's work".into());
    }
    let contexts = Contexts::open(args.device)?;
    let device = &contexts.plain;
    let plan = Plan {
        scale: args.scale.unwrap_or(args.device.scale()),
        rounds: args.rounds.get(),
        cpu_time: args.cpu_time,
        forms: args.forms,
        cold_builds: args.cold,
        dump: args.dump,
    };
    let mut run = Run {
        device: device.name()?,
        driver: device.driver()?,
        rounds: plan.rounds,
        cpu_time: plan.cpu_time,
        kernels: Vec::new(),
        enqueue: None,
        failures: Vec::new(),
    };

    if plan.cold_builds > 0 {
        measure::load_compiler(device)?;
    }
    let mut scratch = Scratch::default();
    for case in cases {
        let start = Instant::now();
        match measure::kernel(&contexts, case, &plan, &mut scratch) {
            Ok(times) => {
                eprintln!("{}: done in {:.1?}", case.name, start.elapsed());
                run.kernels.push(times);
            }
            Err(error) => fail(&mut run, case.name, &*error),
        }
    }
    if time_enqueue && plan.forms.contains(&Form::Shim) {
        match enqueue::measure(device, plan.rounds) {
            Ok(times) => run.enqueue = Some(times),
            Err(error) => fail(&mut run, ENQUEUE, &*error),
        }
    }

    print!("{}", table::markdown(&run));
    if let Some(path) = &args.json {
        write(path, run.to_json()?)?;
    }
    match run.failures.len() {
        0 => Ok(()),
        count => Err(format!("{count} of the benchmarks failed").into()),
    }
}

/// The kernels that `filters` name, and whether they name the enqueue benchmark.
fn select(filters: &[String]) -> Result<(Vec<&'static Case>, bool)> {
    let names = |filter: &str, case: &Case| {
        if cases::ALL.iter().any(|case| case.name == filter) {
            case.name == filter
        } else {
            case.name.contains(filter) || case.class.label() == filter
        }
    };
    let idle =
        |filter: &&String| *filter != ENQUEUE && !cases::ALL.iter().any(|c| names(filter, c));
    if let Some(filter) = filters.iter().find(idle) {
        let known: Vec<&str> = cases::ALL.iter().map(|case| case.name).collect();
        return Err(format!("`{filter}` matches none of: {}", known.join(", ")).into());
    }
    let cases = (cases::ALL.iter())
        .filter(|case| filters.is_empty() || filters.iter().any(|filter| names(filter, case)));
    let enqueue = filters.is_empty() || filters.iter().any(|filter| filter == ENQUEUE);
    Ok((cases.collect(), enqueue))
}

fn fail(run: &mut Run, name: &str, error: &dyn std::error::Error) {
    let message = format!("{name}: {error}");
    eprintln!("{message}");
    run.failures
        .extend(message.lines().next().map(String::from));
}

fn report(paths: &[PathBuf], svg: Option<&Path>) -> Result<()> {
    let read = |path: &PathBuf| -> Result<Run> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
    let runs = paths
        .iter()
        .map(|path| read(path).map_err(|error| format!("{}: {error}", path.display()).into()))
        .collect::<Result<Vec<Run>>>()?;
    let tables: Vec<String> = runs.iter().map(table::markdown).collect();
    print!("{}", tables.join("\n"));
    svg.map_or(Ok(()), |path| write(path, chart::svg(&runs)))
}

/// Writes a file, and makes its folder if need be.
fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, contents))
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
