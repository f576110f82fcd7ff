//! Particle systems and Monte Carlo.

use std::collections::VecDeque;

use crate::workload::{Arg, Noise, Scale, Workload};

const STATE: Noise = Noise(8);

pub fn nbody(scale: Scale) -> Workload {
    let count = scale.pick(100, 1000, 24_000);
    Workload::new([count], [64], bodies(count))
}

pub fn nbody_tiled(scale: Scale) -> Workload {
    const GROUP: usize = 128;
    let count = GROUP * scale.pick(2, 8, 192);
    let mut args = bodies(count);
    args.push(Arg::Local(16 * GROUP));
    Workload::new([count], [GROUP], args)
}

/// Bodies, their accelerations, their number and the softening.
fn bodies(count: usize) -> Vec<Arg> {
    let softening = 0.01;
    let body = move |at| STATE.unit(at) / if at % 4 == 3 { count as f32 } else { 1.0 };
    let acceleration = Arg::output(4 * count, move |at| {
        let (i, axis) = (at / 4, at % 4);
        if axis == 3 {
            return 0.0;
        }
        let pulls = (0..count).map(|j| {
            let d = [0, 1, 2].map(|axis| body(4 * j + axis) - body(4 * i + axis));
            let square = d.iter().map(|d| d * d).sum::<f32>() + softening;
            d[axis] * body(4 * j + 3) / (square * square.sqrt())
        });
        pulls.sum::<f32>()
    });
    vec![
        Arg::input(4 * count, body),
        acceleration,
        Arg::int(count),
        Arg::Float(softening),
    ]
}

pub fn particles(scale: Scale) -> Workload {
    const FIELDS: usize = 8;
    let count = scale.pick(100, 700_001, 8_000_001);
    let dt = 0.1;
    let swarm = Arg::updated(
        FIELDS * count,
        |at| STATE.unit(at),
        move |at| {
            let old = |field| STATE.unit(at - at % FIELDS + field);
            let velocity = |axis: usize| old(3 + axis) * (1.0 - old(6) * dt);
            match at % FIELDS {
                axis @ 0..3 => old(axis) + velocity(axis) * dt,
                field @ 3..6 => velocity(field - 3),
                6 => old(6),
                _ => old(7) + dt,
            }
        },
    );
    let args = vec![swarm, Arg::uint(count), Arg::Float(dt)];
    Workload::new([count], [128], args)
}

pub fn generator(scale: Scale) -> Workload {
    let items = scale.pick(128, 8192, 1 << 20);
    let throws = 100;
    let hits = Arg::output(items, move |id| {
        let mut seed = STATE.bits(id);
        let mut words: VecDeque<u32> = (0..17)
            .map(|_| {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                seed ^ (seed >> 15)
            })
            .collect();
        let mut square = || {
            let value = words[0].wrapping_add(words[17 - 5]);
            words.pop_front();
            words.push_back(value);
            (value >> 17).pow(2)
        };
        (0..throws)
            .filter(|_| square() + square() < 1 << 30)
            .count() as u32
    });
    let seeds = Arg::input(items, |id| STATE.bits(id));
    Workload::new([items], [128], vec![seeds, hits, Arg::int(throws)])
}
