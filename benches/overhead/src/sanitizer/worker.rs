//! An ordinary OpenCL application, which does what each line of its input says and answers with a number.

use std::io::stdin;
use std::time::Instant;

use crate::device::{Device, DeviceKind, Loaded};
use crate::raw::{RawKernel, Sizes};
use crate::workload::Scale;
use crate::{Result, cases};

/// Calls in one sample: few enough that no driver's queue fills up and blocks.
const BATCH: usize = 100;

pub fn serve(kind: DeviceKind, scale: Scale) -> Result<()> {
    let device = &Device::open(kind, webcl_shim::Options::new())?;
    let plain = &device.without_profiling()?;
    let mut loaded = None;
    for line in stdin().lines() {
        let line = line?;
        let (verb, name) = line.split_once(' ').unwrap_or((&line, ""));
        if let Some(case) = cases::ALL.iter().find(|case| case.name == name) {
            drop(loaded.take());
            let workload = (case.workload)(if verb == "tiny" { Scale::Tiny } else { scale });
            let work = Loaded::new(device, &workload)?;
            let kernel = RawKernel::new(device, case.source, case.name, Sizes::Absent)?;
            kernel.set_args(&work.args)?;
            work.poison(device, &mut Vec::new())?;
            loaded = Some((kernel, work));
        }
        let (kernel, work) = loaded.as_ref().ok_or("no kernel is loaded")?;
        let microseconds = match verb {
            "time" => {
                work.restore(device)?;
                kernel.time(device, work)? as f64 / 1e3
            }
            "enqueue" | "set" | "wait" => {
                let start = Instant::now();
                for _ in 0..BATCH {
                    if verb == "set" {
                        kernel.set_args(&work.args)?;
                    }
                    kernel.enqueue(plain, work)?;
                    if verb == "wait" {
                        plain.raw_queue.finish()?;
                    }
                }
                let elapsed = start.elapsed();
                plain.raw_queue.finish()?;
                elapsed.as_secs_f64() * 1e6 / BATCH as f64
            }
            "check" => {
                let mut bytes = Vec::new();
                for output in &work.outputs {
                    work.read(device, output, &mut bytes)?;
                    output.expected.check_reference(&bytes)?;
                }
                0.0
            }
            _ => 0.0,
        };
        println!("{microseconds}");
    }
    Ok(())
}
