//! Dense linear algebra.

use crate::workload::{Arg, Noise, Scale, Workload};

const A: Noise = Noise(3);
const B: Noise = Noise(4);

pub fn matmul_naive(scale: Scale) -> Workload {
    product(
        scale.pick([20, 35, 19], [200, 220, 180], [1000, 1100, 1200]),
        1,
    )
}

pub fn matmul_tiled(scale: Scale) -> Workload {
    product(
        scale.pick([20, 35, 19], [140, 150, 130], [1300, 1400, 1200]),
        1,
    )
}

pub fn matmul_blocked(scale: Scale) -> Workload {
    product(
        scale.pick([64, 128, 48], [256, 320, 240], [2048, 2304, 1600]),
        4,
    )
}

/// Each work-item computes `block` by `block` results.
fn product([m, n, k]: [usize; 3], block: usize) -> Workload {
    let c = Arg::output(m * n, move |at| {
        let (row, col) = (at / n, at % n);
        (0..k)
            .map(|i| A.unit(row * k + i) * B.unit(i * n + col))
            .sum::<f32>()
    });
    let sizes = [m, n, k].map(Arg::int);
    let matrices = [A.floats(m * k), B.floats(k * n), c];
    let args = sizes.into_iter().chain(matrices).collect();
    Workload::new([n / block, m / block], [16, 16], args)
}

pub fn transpose(scale: Scale) -> Workload {
    let [width, height] = scale.pick([37, 21], [1500, 1100], [9000, 7000]);
    let n = width * height;
    let out = Arg::output(n, move |at| A.unit(at % height * width + at / height));
    let args = vec![out, A.floats(n), Arg::uint(width), Arg::uint(height)];
    Workload::new([width, height], [16, 16], args)
}

pub fn pointer_walk(scale: Scale) -> Workload {
    let [rows, cols] = scale.pick([70, 23], [5000, 1000], [250_000, 250]);
    let mut args = matrix_times_vector(rows, cols);
    args.extend([rows, cols].map(Arg::int));
    Workload::new([rows], [64], args)
}

pub fn row_dot(scale: Scale) -> Workload {
    let [rows, cols] = scale.pick([128, 23], [32_768, 100], [1 << 20, 60]);
    let mut args = matrix_times_vector(rows, cols);
    args.push(Arg::int(cols));
    Workload::new([rows], [64], args)
}

/// A matrix, a vector and their product.
fn matrix_times_vector(rows: usize, cols: usize) -> Vec<Arg> {
    let result = Arg::output(rows, move |row| {
        (0..cols)
            .map(|col| A.unit(row * cols + col) * B.unit(col))
            .sum::<f32>()
    });
    vec![A.floats(rows * cols), B.floats(cols), result]
}
