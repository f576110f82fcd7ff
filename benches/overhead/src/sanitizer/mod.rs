//! What `webcl-run` costs. One application runs plainly, under that command and on Oclgrind, all at
//! once, and they take turns.

pub mod worker;

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use clap::ValueEnum;

use crate::Result;
use crate::device::{Device, DeviceKind};
use crate::stats::{Ratio, geometric_mean, median};
use crate::workload::Scale;

const WARM_UP: usize = 3;
/// One kernel whose guards all go at launch, and one that keeps some, and so a journal.
const ENQUEUED: [&str; 2] = ["saxpy", "table_lookup"];
const CALLS: [(&str, &str); 3] = [
    ("enqueue", "an enqueue"),
    ("set", "an enqueue, and setting every argument"),
    ("wait", "an enqueue, and waiting for it"),
];

#[derive(clap::Args)]
pub struct Args {
    /// Run only these, as for `run`
    filters: Vec<String>,
    /// Use the first device of this kind, on any platform
    #[arg(long, value_enum, default_value = "cpu")]
    device: DeviceKind,
    /// Timed launches of each kernel
    #[arg(long, default_value = "40")]
    rounds: std::num::NonZeroUsize,
    /// The kernels to run once on Oclgrind too, on a CPU
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "saxpy,reduction,table_lookup"
    )]
    simulated: Vec<String>,
    /// Oclgrind's driver
    #[arg(long, default_value = "/usr/lib/oclgrind/liboclgrind-rt-icd.so")]
    oclgrind: PathBuf,
}

struct Worker(Child, BufReader<ChildStdout>);

impl Worker {
    fn start(wrapper: &[&OsStr], device: DeviceKind, scale: Scale) -> Result<Self> {
        let own = std::env::current_exe()?;
        let names =
            [device.to_possible_value(), scale.to_possible_value()].map(Option::unwrap_or_default);
        let mut command = Command::new("env");
        command
            .args(wrapper)
            .arg(own)
            .arg("application")
            .args(names.iter().map(|it| it.get_name()));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or("no pipe")?);
        Ok(Self(child, answers))
    }

    fn tell(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.0.stdin.as_ref().ok_or("no pipe")?, "{line}")?)
    }

    fn hear(&mut self) -> Result<f64> {
        let mut answer = String::new();
        self.1.read_line(&mut answer)?;
        Ok(answer
            .trim()
            .parse()
            .map_err(|_| "the application has failed")?)
    }

    fn ask(&mut self, line: &str) -> Result<f64> {
        self.tell(line).and_then(|()| self.hear())
    }

    fn finish(mut self) -> Result<()> {
        match self.0.wait()?.success() {
            true => Ok(()),
            false => Err("the application has failed, or a fault was reported".into()),
        }
    }
}

/// Has both do something that is not timed, at once.
fn prepare(pair: &mut [Worker; 2], line: &str) -> Result<()> {
    pair.iter_mut().try_for_each(|it| it.tell(line))?;
    pair.iter_mut().try_for_each(|it| it.hear().map(drop))
}

/// The answers of each, in turns that alternate.
fn compare(pair: &mut [Worker; 2], line: &str, rounds: usize) -> Result<[Vec<f64>; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..WARM_UP + rounds {
        for which in [round % 2, 1 - round % 2] {
            let time = pair[which].ask(line)?;
            times[which].extend((round >= WARM_UP).then_some(time));
        }
    }
    Ok(times)
}

pub fn run(args: &Args) -> Result<()> {
    let (cases, time_enqueue) = crate::select(&args.filters)?;
    let (kind, scale, rounds) = (args.device, args.device.scale(), args.rounds.get());
    let command = std::env::current_exe()?.with_file_name("webcl-run");
    let wrapper = [
        command.as_os_str(),
        "--strict".as_ref(),
        "--error-exitcode=1".as_ref(),
    ];
    let mut pair = [
        Worker::start(&[], kind, scale)?,
        Worker::start(&wrapper, kind, scale)?,
    ];
    let device = Device::open(kind, webcl_shim::Options::new())?;
    println!("{}, driver {}\n", device.name()?, device.driver()?);

    println!(
        "| Kernel | Plain, microseconds | Under webcl-run, over plain | Oclgrind, over webcl-run |"
    );
    println!("|---|---:|---:|---:|");
    let mut ratios = Vec::new();
    for case in cases {
        let load = format!("load {}", case.name);
        prepare(&mut pair, &load)?;
        let [plain, checked] = compare(&mut pair, "time", rounds)?;
        pair[1].ask("check")?;
        let ratio = Ratio::of(&checked, &plain).ok_or("no samples")?;
        ratios.push(ratio.value);
        let mut simulated = String::new();
        if matches!(kind, DeviceKind::Cpu) && args.simulated.iter().any(|it| it == case.name) {
            let driver = format!("OCL_ICD_VENDORS={}", args.oclgrind.display());
            let mut simulator = Worker::start(&[driver.as_ref()], kind, scale)?;
            simulator.ask(&load)?;
            simulated = format!("{:.0}", simulator.ask("time")? / median(&checked));
            simulator.finish()?;
        }
        println!(
            "| {} | {:.0} | {ratio} | {simulated} |",
            case.name,
            median(&plain)
        );
    }
    if let Some(mean) = geometric_mean(&ratios) {
        println!("| geometric mean | | {mean:.3} | |");
    }

    if time_enqueue {
        println!(
            "\n| Kernel | Microseconds for | Plain | More under webcl-run |\n|---|---|---:|---:|"
        );
        for name in ENQUEUED {
            prepare(&mut pair, &format!("tiny {name}"))?;
            for (verb, what) in CALLS {
                let [plain, checked] = compare(&mut pair, verb, rounds)?;
                let more: Vec<f64> = checked.iter().zip(&plain).map(|(a, b)| a - b).collect();
                println!(
                    "| {name} | {what} | {:.1} | {:.1} |",
                    median(&plain),
                    median(&more)
                );
            }
        }
    }
    pair.into_iter().try_for_each(Worker::finish)
}
