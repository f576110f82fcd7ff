//! Kernels that map elements to elements.

use crate::workload::{Arg, Noise, Scale, Workload};

const A: Noise = Noise(1);
const B: Noise = Noise(2);

pub fn vector_add(scale: Scale) -> Workload {
    let n = scale.pick(1024, 4 << 20, 56 << 20);
    let sum = Arg::output(n, |i| A.unit(i) + B.unit(i));
    Workload::new([n], [256], vec![A.floats(n), B.floats(n), sum])
}

pub fn saxpy(scale: Scale) -> Workload {
    let n = scale.pick(1000, 4_000_037, 56_000_037);
    let alpha = 2.5;
    let y = Arg::updated(n, |i| B.unit(i), move |i| alpha * A.unit(i) + B.unit(i));
    let args = vec![Arg::int(n), Arg::Float(alpha), A.floats(n), y];
    Workload::new([n], [256], args)
}

pub fn grid_stride(scale: Scale) -> Workload {
    let (n, items) = scale.pick((1000, 256), (2_000_003, 250_000), (72_000_003, 540_000));
    let slope = 0.125;
    let signed = |i| A.unit(i) - 0.5;
    let out = Arg::output(n, move |i| signed(i).max(slope * signed(i)));
    let args = vec![Arg::input(n, signed), out, Arg::Float(slope), Arg::uint(n)];
    Workload::new([items], [128], args)
}

pub fn crossfade(scale: Scale) -> Workload {
    let n = scale.pick(1000, 4_000_100, 56_000_100);
    let t = 0.3;
    let out = Arg::output(n, move |i| (1.0 - t) * A.unit(i) + t * B.unit(i));
    let args = vec![A.floats(n), B.floats(n), out, Arg::Float(t), Arg::uint(n)];
    Workload::new([n / 4], [256], args)
}
