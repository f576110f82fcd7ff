//! Dynamic programming: tables whose cells follow from earlier ones.

use crate::workload::{Arg, Noise, Scale, Workload};

const COSTS: Noise = Noise(13);
const START: Noise = Noise(14);

pub fn pathfinder(scale: Scale) -> Workload {
    const GROUP: usize = 256;
    let (cols, steps) = scale.pick((600, 5), (100_000, 16), (3_000_000, 16));
    let first_row = 2;
    let toll = |at| COSTS.below(at, 10) as i32;
    let start = |col| START.below(col, 50) as i32;
    let finish = Arg::output(cols, move |col| {
        // No path from beyond these columns reaches `col`.
        let near = col.saturating_sub(steps)..cols.min(col + steps + 1);
        let mut costs: Vec<i32> = near.clone().map(start).collect();
        for row in first_row..first_row + steps {
            let step = |i: usize| {
                let (west, east) = (i.saturating_sub(1), (i + 1).min(near.len() - 1));
                costs[west].min(costs[i]).min(costs[east]) + toll(row * cols + near.start + i)
            };
            costs = (0..near.len()).map(step).collect();
        }
        costs[col - near.start]
    });
    let args = vec![
        Arg::int(steps),
        Arg::input((first_row + steps) * cols, toll),
        Arg::input(cols, start),
        finish,
        Arg::int(cols),
        Arg::int(first_row),
        Arg::Local(4 * GROUP),
        Arg::Local(4 * GROUP),
    ];
    Workload::new([cols.div_ceil(GROUP - 2 * steps) * GROUP], [GROUP], args)
}

pub fn wavefront(scale: Scale) -> Workload {
    const SIDE: usize = 16;
    const CELLS: usize = SIDE * SIDE;
    let pairs = scale.pick(3, 4000, 150_000);
    let gap = 2;
    let matching = |at| COSTS.below(at, 11) as i32 - 4;
    let scores = Arg::output(pairs * CELLS, move |at| {
        let (base, row, col) = (at - at % CELLS, at % CELLS / SIDE, at % SIDE);
        let mut score = [[0; SIDE + 1]; SIDE + 1];
        for y in 0..=row + 1 {
            for x in 0..=col + 1 {
                score[y][x] = if x == 0 || y == 0 {
                    -gap * (x + y) as i32
                } else {
                    let matched = score[y - 1][x - 1] + matching(base + (y - 1) * SIDE + x - 1);
                    matched.max(score[y][x - 1].max(score[y - 1][x]) - gap)
                };
            }
        }
        score[row + 1][col + 1]
    });
    let args = vec![
        Arg::input(pairs * CELLS, matching),
        scores,
        Arg::Local(4 * (SIDE + 1) * (SIDE + 1)),
        Arg::Local(4 * CELLS),
        Arg::Int(gap),
    ];
    Workload::new([pairs * SIDE], [SIDE], args)
}
