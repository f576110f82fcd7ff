//! Steps of the classic parallel algorithms.

use std::f32::consts::PI;

use crate::workload::{Arg, Noise, Scale, Workload};

const DATA: Noise = Noise(7);
const GROUP: usize = 256;

pub fn reduction(scale: Scale) -> Workload {
    let n = scale.pick(1000usize, 1_000_003, 64_000_003);
    let partial = Arg::output(n.div_ceil(GROUP), move |group| {
        (group * GROUP..n.min((group + 1) * GROUP))
            .map(|i| DATA.unit(i))
            .sum::<f32>()
    });
    let args = vec![DATA.floats(n), partial, Arg::Local(4 * GROUP), Arg::uint(n)];
    Workload::new([n], [GROUP], args)
}

pub fn scan(scale: Scale) -> Workload {
    let n = scale.pick(1024, 512 << 10, 40 << 20);
    let count = |i| DATA.bits(i) % 1000;
    let sum_to = move |i: usize| (i - i % GROUP..=i).map(count).sum::<u32>();
    let totals = Arg::output(n / GROUP, move |group| sum_to((group + 1) * GROUP - 1));
    let args = vec![Arg::input(n, count), Arg::output(n, sum_to), totals];
    Workload::new([n], [GROUP], args)
}

pub fn bitonic_step(scale: Scale) -> Workload {
    let (n, stride) = scale.pick((1024, 64), (2 << 20, 1024), (64 << 20, 1024));
    let run = 4 * stride;
    let keys = Arg::updated(
        n,
        |i| DATA.bits(i),
        move |i| {
            let (own, other) = (DATA.bits(i), DATA.bits(i ^ stride));
            if (i & stride == 0) == (i & run == 0) {
                own.min(other)
            } else {
                own.max(other)
            }
        },
    );
    Workload::new([n], [GROUP], vec![keys, Arg::uint(stride), Arg::uint(run)])
}

pub fn bitonic_local(scale: Scale) -> Workload {
    let n = scale.pick(1024, 64 << 10, 12 << 20);
    let mut sorted: Vec<u32> = (0..n).map(|i| DATA.bits(i)).collect();
    sorted
        .chunks_mut(2 * GROUP)
        .for_each(<[u32]>::sort_unstable);
    let keys = Arg::input(n, |i| DATA.bits(i));
    Workload::new(
        [n / 2],
        [GROUP],
        vec![keys, Arg::output(n, move |i| sorted[i])],
    )
}

pub fn fft_step(scale: Scale) -> Workload {
    let (points, span) = scale.pick((1024, 16), (256 << 10, 256), (32 << 20, 256));
    let point = |i: usize| [DATA.unit(2 * i), DATA.unit(2 * i + 1)];
    let dst = Arg::output(2 * points, move |at| {
        let (j, part) = (at / 2, at % 2);
        let i = j / (2 * span) * span + j % span;
        let (sin, cos) = (-PI * (j % (2 * span)) as f32 / span as f32).sin_cos();
        let [re, im] = point(i + points / 2);
        point(i)[part] + [re * cos - im * sin, re * sin + im * cos][part]
    });
    let args = vec![DATA.floats(2 * points), dst, Arg::int(span)];
    Workload::new([points / 2], [GROUP], args)
}
