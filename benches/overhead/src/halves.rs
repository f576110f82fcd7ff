//! Kernels on `half` against their twins on `float`, both through the shim.

use half::f16;
use webcl_shim::{Buffer, Element, Events, Kernel, MemFlags, NdRange};

use crate::Result;
use crate::cases::{self, Case};
use crate::device::{Device, DeviceKind};
use crate::shim::ShimKernel;
use crate::stats::{Ratio, median};
use crate::workload::{Noise, Scale};

/// A number type of the kernels, as the host holds it.
trait Real: Element + Default + PartialEq {
    fn source(float: &str) -> String;
    fn of(value: f32) -> Self;
}

impl Real for f32 {
    fn source(float: &str) -> String {
        float.into()
    }

    fn of(value: f32) -> Self {
        value
    }
}

impl Real for u16 {
    fn source(float: &str) -> String {
        let halves = float.replace("float", "half").replace("0.0f", "0.0h");
        format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{halves}")
    }

    fn of(value: f32) -> Self {
        f16::from_f32(value).to_bits()
    }
}

/// A kernel with its arguments, ready to launch.
struct Twin {
    kernel: ShimKernel,
    range: NdRange,
    /// A kernel does not keep its arguments alive.
    _buffers: Vec<Buffer>,
}

/// Inputs are -1, 0 or 1, so that both types give exact results.
fn input(buffer: usize, at: usize) -> f32 {
    Noise(buffer as u64).below(at, 3) as f32 - 1.0
}

/// Sets up `case` with `buffers` buffers after the scalars that `set` sets, and checks the last.
fn twin<T: Real>(
    device: &Device,
    (case, range): (&Case, NdRange),
    (buffers, len): (usize, usize),
    set: impl Fn(&Kernel) -> Result<usize>,
    expected: impl Fn(usize) -> f32,
) -> Result<Twin> {
    let ShimKernel(kernel) = ShimKernel::new(device, &T::source(case.source), case.name)?;
    let first = set(&kernel)?;
    let mut made = Vec::new();
    for buffer in 0..buffers {
        let data: Vec<T> = (0..len).map(|at| T::of(input(buffer, at))).collect();
        made.push((device.context).create_buffer_from(MemFlags::ReadWrite, &data)?);
        kernel.set_arg(first + buffer, &made[buffer])?;
    }
    let mut results = vec![T::default(); len];
    device.queue.enqueue_kernel(&kernel, range, Events::NONE)?;
    (device.queue).read(&made[buffers - 1], &mut results, Events::NONE)?;
    let is_wrong = |&at: &usize| results[at] != T::of(expected(at));
    match (0..len).step_by(997).find(is_wrong) {
        Some(at) => Err(format!("{}: element {at} is wrong", case.name).into()),
        None => Ok(Twin {
            kernel: ShimKernel(kernel),
            range,
            _buffers: made,
        }),
    }
}

fn saxpy<T: Real>(device: &Device, scale: Scale) -> Result<Twin> {
    let len = scale.pick(1 << 12, 1 << 23, 1 << 26);
    let set = |kernel: &Kernel| {
        kernel.set_arg(0, &(len as i32))?;
        kernel.set_arg(1, &[T::of(0.5)])?;
        Ok(2)
    };
    let launch = (&cases::SAXPY, NdRange::new([len]).local([256]));
    twin::<T>(device, launch, (2, len), set, |at| {
        0.5 * input(0, at) + input(1, at)
    })
}

fn product<T: Real>(device: &Device, scale: Scale) -> Result<Twin> {
    let side = scale.pick(32, 256, 1024);
    let set = |kernel: &Kernel| {
        (0..3).try_for_each(|at| kernel.set_arg(at, &(side as i32)))?;
        Ok(3)
    };
    let launch = (&cases::MATMUL_TILED, NdRange::new([side; 2]).local([16; 2]));
    twin::<T>(device, launch, (3, side * side), set, |at| {
        let term = |k| input(0, at / side * side + k) * input(1, k * side + at % side);
        (0..side).fold(0.0, |sum, k| sum + term(k))
    })
}

pub fn markdown(kind: DeviceKind, scale: Scale, rounds: usize) -> Result<String> {
    let device = &Device::with_halves(kind)?;
    let mut table = format!(
        "{}, driver {}; {rounds} rounds.\n\n| kernel | float, ms | half over float |\n|---|---:|---:|\n",
        device.name()?,
        device.driver()?
    );
    type Make = fn(&Device, Scale) -> Result<Twin>;
    let pairs: [(&str, [Make; 2]); 2] = [
        ("saxpy", [saxpy::<f32>, saxpy::<u16>]),
        ("matmul_tiled", [product::<f32>, product::<u16>]),
    ];
    for (name, [float, half]) in pairs {
        let twins = [float(device, scale)?, half(device, scale)?];
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..rounds {
            for which in [round % 2, 1 - round % 2] {
                let Twin { kernel, range, .. } = &twins[which];
                times[which].push(kernel.time(device, *range)? as f64 / 1e6);
            }
        }
        let ratio = Ratio::of(&times[1], &times[0]).ok_or("there are no rounds")?;
        table += &format!("| {name} | {:.2} | {ratio} |\n", median(&times[0]));
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_twins_of_each_kernel_give_right_results() {
        let table = markdown(DeviceKind::Cpu, Scale::Tiny, 1).unwrap();
        assert!(table.contains("| saxpy |") && table.contains("| matmul_tiled |"));
    }
}
