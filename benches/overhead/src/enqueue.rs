//! The host's time to enqueue a small kernel, through the shim and without it.

use std::time::Instant;

use crate::Result;
use crate::cases::SAXPY;
use crate::device::{Device, Loaded, Value};
use crate::raw::{RawKernel, Sizes};
use crate::record::{EnqueueTimes, HostTimes};
use crate::shim::ShimKernel;
use crate::workload::Scale;

/// Calls in one sample: few enough that no driver's queue fills up and blocks.
const BATCH: usize = 100;
const BATCHES_PER_ROUND: usize = 5;

pub fn measure(device: &Device, rounds: usize) -> Result<EnqueueTimes> {
    let device = &device.without_profiling()?;
    let work = Loaded::new(device, &(SAXPY.workload)(Scale::Tiny))?;
    let [Value::Int(n), _, Value::Buffer(x), Value::Buffer(y)] = &work.args[..] else {
        unreachable!("saxpy takes a count, a factor and two buffers");
    };
    let raw = RawKernel::new(device, SAXPY.source, SAXPY.name, Sizes::Absent)?;
    let shim = ShimKernel::new(device, SAXPY.source, SAXPY.name)?;
    raw.set_args(&work.args)?;
    shim.set_args(&work.args)?;

    let same_arguments = compare(
        device,
        rounds,
        &|_| raw.enqueue(device, &work).map(drop),
        &|_| shim.enqueue(device, &work),
    )?;

    // Every argument differs from the call before: the buffers swap roles.
    let scalars = |call: usize| (n - call as i32, -0.001 * call as f32);
    let buffers = [x, y];
    let handles = buffers.map(webcl_shim::raw::buffer);
    let changing_arguments = compare(
        device,
        rounds,
        &|call| {
            let (n, alpha) = scalars(call);
            raw.set(0, &n)?;
            raw.set(1, &alpha)?;
            raw.set(2, &handles[call % 2])?;
            raw.set(3, &handles[1 - call % 2])?;
            raw.enqueue(device, &work).map(drop)
        },
        &|call| {
            let (n, alpha) = scalars(call);
            shim.0.set_arg(0, &n)?;
            shim.0.set_arg(1, &alpha)?;
            shim.0.set_arg(2, buffers[call % 2])?;
            shim.0.set_arg(3, buffers[1 - call % 2])?;
            shim.enqueue(device, &work)
        },
    )?;
    Ok(EnqueueTimes {
        same_arguments,
        changing_arguments,
    })
}

type Call<'a> = &'a dyn Fn(usize) -> Result<()>;

fn compare(device: &Device, rounds: usize, raw: Call<'_>, shim: Call<'_>) -> Result<HostTimes> {
    let batch = |call: Call<'_>| -> Result<f64> {
        let start = Instant::now();
        (0..BATCH).try_for_each(call)?;
        let elapsed = start.elapsed();
        device.queue.finish()?;
        Ok(elapsed.as_secs_f64() * 1e6 / BATCH as f64)
    };
    // These build whatever the launches need.
    batch(raw)?;
    batch(shim)?;

    let mut times = HostTimes::default();
    let mut order = [(raw, &mut times.raw), (shim, &mut times.shim)];
    for _ in 0..rounds * BATCHES_PER_ROUND {
        order.reverse();
        for (call, samples) in &mut order {
            samples.push(batch(*call)?);
        }
    }
    Ok(times)
}
