//! Stencils and picture filters.

use crate::check::Channel;
use crate::workload::{Arg, Noise, Scale, Workload};

const CELLS: Noise = Noise(5);
const MASK: Noise = Noise(6);
const POWER: Noise = Noise(15);

/// The index of the cell `step` away from cell `at`, stopping at the edges.
fn neighbour<const N: usize>(size: [usize; N], at: usize, step: [isize; N]) -> usize {
    let (mut index, mut stride) = (0, 1);
    for (extent, step) in size.into_iter().zip(step) {
        let moved = (at / stride % extent).saturating_add_signed(step);
        index += stride * moved.min(extent - 1);
        stride *= extent;
    }
    index
}

pub fn stencil_2d(scale: Scale) -> Workload {
    let size @ [width, height] = scale.pick([37, 21], [1500, 1100], [9000, 7000]);
    let rate = 0.2;
    let dst = Arg::output(width * height, move |at| {
        let around = [[-1, 0], [1, 0], [0, -1], [0, 1]]
            .map(|step| CELLS.unit(neighbour(size, at, step)) - CELLS.unit(at));
        CELLS.unit(at) + rate * around.iter().sum::<f32>()
    });
    let args = vec![
        CELLS.floats(width * height),
        dst,
        Arg::int(width),
        Arg::int(height),
        Arg::Float(rate),
    ];
    Workload::new(size, [32, 8], args)
}

pub fn hotspot(scale: Scale) -> Workload {
    const SIDE: usize = 16;
    const STEPS: usize = 3;
    const COUPLING: f32 = 0.15;
    const COOLING: f32 = 0.05;
    const AMBIENT: f32 = 0.5;

    fn heat(size: [usize; 2], at: usize, steps: usize) -> f32 {
        if steps == 0 {
            return CELLS.unit(at);
        }
        let own = heat(size, at, steps - 1);
        let around = [[-1, 0], [1, 0], [0, -1], [0, 1]]
            .map(|step| heat(size, neighbour(size, at, step), steps - 1) - own);
        own + COUPLING * around.iter().sum::<f32>() + COOLING * (POWER.unit(at) + AMBIENT - own)
    }

    let size @ [cols, rows] = scale.pick([37, 21], [512, 384], [4096, 3072]);
    let args = vec![
        Arg::int(STEPS),
        POWER.floats(cols * rows),
        CELLS.floats(cols * rows),
        Arg::output(cols * rows, move |at| heat(size, at, STEPS)),
        Arg::int(cols),
        Arg::int(rows),
        Arg::Float(COUPLING),
        Arg::Float(COOLING),
    ];
    let items = size.map(|cells| cells.div_ceil(SIDE - 2 * STEPS) * SIDE);
    Workload::new(items, [SIDE, SIDE], args)
}

pub fn stencil_3d(scale: Scale) -> Workload {
    let size = scale.pick([35, 7, 5], [125, 110, 99], [410, 390, 351]);
    let n = size.iter().product();
    let next = Arg::output(n, move |at| {
        let faces = [-1, 1]
            .into_iter()
            .flat_map(|d| [[d, 0, 0], [0, d, 0], [0, 0, d]]);
        let values = faces.map(|step| CELLS.unit(neighbour(size, at, step)));
        values.sum::<f32>() / 6.0
    });
    let mut args = vec![CELLS.floats(n), next];
    args.extend(size.map(Arg::int));
    Workload::new(size, [32, 4, 2], args)
}

pub fn convolution(scale: Scale) -> Workload {
    const RADIUS: isize = 3;
    const SIDE: usize = 2 * RADIUS as usize + 1;
    let size @ [width, height] = scale.pick([37, 21], [410, 300], [4100, 3000]);
    let out = Arg::output(width * height, move |at| {
        (0..SIDE * SIDE)
            .map(|tap| {
                let step = [tap % SIDE, tap / SIDE].map(|d| d as isize - RADIUS);
                MASK.unit(tap) * CELLS.unit(neighbour(size, at, step))
            })
            .sum::<f32>()
    });
    let args = vec![
        CELLS.floats(width * height),
        out,
        MASK.floats(SIDE * SIDE),
        Arg::int(width),
        Arg::int(height),
        Arg::Int(RADIUS as i32),
    ];
    Workload::new(size, [16, 16], args)
}

pub fn sobel(scale: Scale) -> Workload {
    let size @ [width, height] = scale.pick([37, 21], [1300, 900], [12_100, 9000]);
    let out = Arg::output(width * height, move |at| {
        let (x, y) = (at % width, at / width);
        if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
            return 0;
        }
        let grey = |step| i32::from(CELLS.byte(neighbour(size, at, step)));
        let (mut gx, mut gy) = (0, 0);
        for (d, weight) in [(-1, 1), (0, 2), (1, 1)] {
            gx += weight * (grey([1, d]) - grey([-1, d]));
            gy += weight * (grey([d, 1]) - grey([d, -1]));
        }
        ((gx.abs() + gy.abs()) / 4).min(255) as u8
    });
    let picture = Arg::input(width * height, |at| CELLS.byte(at));
    let args = vec![picture, out, Arg::int(width), Arg::int(height)];
    Workload::new(size, [32, 8], args)
}

pub fn image_sharpen(scale: Scale) -> Workload {
    let size @ [width, height] = scale.pick([37, 21], [250, 150], [7000, 5000]);
    let channels = 4 * width * height;
    let dst = Arg::output(channels, move |at| {
        let channel = |step| f32::from(CELLS.byte(4 * neighbour(size, at / 4, step) + at % 4));
        let mut blurred = 0.0;
        for (dy, wy) in [(-1, 0.25), (0, 0.5), (1, 0.25)] {
            for (dx, wx) in [(-1, 0.25), (0, 0.5), (1, 0.25)] {
                blurred += wx * wy * channel([dx, dy]);
            }
        }
        Channel((2.0 * channel([0, 0]) - blurred).round() as u8)
    });
    let src = Arg::input(channels, |at| CELLS.byte(at));
    let args = vec![src.into_image(size), dst.into_image(size)];
    Workload::new(size, [16, 16], args)
}

pub fn max_pool(scale: Scale) -> Workload {
    let size @ [planes, height, width] = scale.pick([3, 10, 14], [100, 112, 150], [7000, 112, 150]);
    let n = planes * height * width;
    let output = Arg::output(n / 4, move |at| {
        let corner = at / (width / 2) * 2 * width + at % (width / 2) * 2;
        [0, 1, width, width + 1]
            .map(|offset| CELLS.unit(corner + offset))
            .into_iter()
            .fold(0.0, f32::max)
    });
    let mut args = vec![CELLS.floats(n), output];
    args.extend(size.map(Arg::int));
    Workload::new([n / 4], [256], args)
}
