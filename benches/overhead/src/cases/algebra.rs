//! Dense linear algebra.

use crate::workload::{Arg, Noise, Scale, Workload};

const A: Noise = Noise(3);
const B: Noise = Noise(4);

pub fn matmul_naive(scale: Scale) -> Workload {
    product(scale.pick([20, 35, 19], [200, 220, 180], [1000, 1100, 1200]))
}

pub fn matmul_tiled(scale: Scale) -> Workload {
    product(scale.pick([20, 35, 19], [140, 150, 130], [1300, 1400, 1200]))
}

fn product([m, n, k]: [usize; 3]) -> Workload {
    let c = Arg::output(m * n, move |at| {
        let (row, col) = (at / n, at % n);
        (0..k)
            .map(|i| A.unit(row * k + i) * B.unit(i * n + col))
            .sum::<f32>()
    });
    let sizes = [m, n, k].map(Arg::int);
    let matrices = [A.floats(m * k), B.floats(k * n), c];
    let args = sizes.into_iter().chain(matrices).collect();
    Workload::new([n, m], [16, 16], args)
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
    let result = Arg::output(rows, move |row| {
        (0..cols)
            .map(|col| A.unit(row * cols + col) * B.unit(col))
            .sum::<f32>()
    });
    let args = vec![
        A.floats(rows * cols),
        B.floats(cols),
        result,
        Arg::int(rows),
        Arg::int(cols),
    ];
    Workload::new([rows], [64], args)
}
