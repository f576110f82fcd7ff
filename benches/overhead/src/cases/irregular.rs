//! Kernels whose addresses come from their data.

use std::ops::Range;

use crate::workload::{Arg, Noise, Scale, Workload};

const SHAPE: Noise = Noise(9);
const INDICES: Noise = Noise(10);
const VALUES: Noise = Noise(11);
const TABLE: Noise = Noise(12);

/// A square sparse matrix, or a graph: rows of uneven length, whose entries
/// lie near the diagonal as they do in a mesh.
#[derive(Clone, Copy)]
struct Pattern {
    rows: usize,
    mean_length: usize,
}

impl Pattern {
    const BAND: usize = 4096;

    fn start(self, row: usize) -> usize {
        let jitter = SHAPE.below(row, self.mean_length);
        row * self.mean_length + if row == 0 { 0 } else { jitter }
    }

    fn row(self, row: usize) -> Range<usize> {
        self.start(row)..self.start(row + 1)
    }

    fn column(self, entry: usize) -> usize {
        (entry / self.mean_length + INDICES.below(entry, Self::BAND)) % self.rows
    }

    fn columns(self) -> Arg {
        Arg::input(self.start(self.rows), |entry| self.column(entry) as i32)
    }
}

pub fn sparse_product(scale: Scale) -> Workload {
    let rows = scale.pick(100, 150_001, 2_500_001);
    Workload::new([rows], [128], matrix_times_vector(rows, 16))
}

pub fn sparse_rows(scale: Scale) -> Workload {
    const GROUP: usize = 64;
    let rows = scale.pick(20, 8001, 300_001);
    Workload::new([rows * GROUP], [GROUP], matrix_times_vector(rows, 150))
}

/// The number of rows, a sparse matrix in three buffers, a vector and their product.
fn matrix_times_vector(rows: usize, mean_length: usize) -> Vec<Arg> {
    let pattern = Pattern { rows, mean_length };
    let y = Arg::output(rows, move |row| {
        let term = |entry| VALUES.unit(entry) * TABLE.unit(pattern.column(entry));
        pattern.row(row).map(term).sum::<f32>()
    });
    vec![
        Arg::int(rows),
        Arg::input(rows + 1, |row| pattern.start(row) as i32),
        pattern.columns(),
        VALUES.floats(pattern.start(rows)),
        TABLE.floats(rows),
        y,
    ]
}

pub fn histogram(scale: Scale) -> Workload {
    const BINS: usize = 128;
    let (n, items) = scale.pick((1000, 512), (1_000_003, 125_000), (100_000_003, 270_000));
    let (low, high) = (0.25, 0.75);
    // Most samples fall inside the range, and some on each side of it.
    let sample = |i| 0.234375 + VALUES.unit(i) * 0.53125;
    let mut counts = [0u32; BINS];
    for value in (0..n).map(sample).filter(|v| (low..high).contains(v)) {
        counts[((value - low) / (high - low) * BINS as f32) as usize] += 1;
    }
    let args = vec![
        Arg::input(n, sample),
        Arg::uint(n),
        Arg::Float(low),
        Arg::Float(high),
        Arg::updated(BINS, |_| 0, move |bin| counts[bin]),
        Arg::Local(4 * BINS),
        Arg::int(BINS),
    ];
    Workload::new([items], [256], args)
}

pub fn bfs_step(scale: Scale) -> Workload {
    const UNSEEN: i32 = -1;
    const LEVEL: i32 = 3;
    let rows = scale.pick(300, 400_001, 12_000_001);
    let graph = Pattern {
        rows,
        mean_length: 6,
    };
    // Midway through a search: a quarter done, a quarter on the frontier.
    let before = |vertex| [LEVEL - 1, LEVEL, UNSEEN, UNSEEN][VALUES.below(vertex, 4)];
    let mut reached = vec![false; rows];
    for vertex in (0..rows).filter(|&vertex| before(vertex) == LEVEL) {
        for edge in graph.row(vertex) {
            reached[graph.column(edge)] = true;
        }
    }
    let after = move |vertex| match before(vertex) {
        UNSEEN if reached[vertex] => LEVEL + 1,
        level => level,
    };
    let vertices = Arg::input(2 * rows, |at| {
        let edges = graph.row(at / 2);
        [edges.start, edges.len()][at % 2] as i32
    });
    let args = vec![
        vertices,
        graph.columns(),
        Arg::updated(rows, before, after),
        Arg::updated(1, |_| 0, |_| 1),
        Arg::int(rows),
        Arg::Int(LEVEL),
    ];
    Workload::new([rows], [256], args)
}

pub fn radix_scatter(scale: Scale) -> Workload {
    const RADIX: usize = 16;
    let (items, run, shift) = (scale.pick(64, 32 << 10, 256 << 10), 64, 8);
    let n = items * run;
    let key = |i| VALUES.bits(i);

    let mut buckets: [Vec<u32>; RADIX] = Default::default();
    let mut ranks = vec![0; RADIX * items];
    for item in 0..items {
        for (digit, bucket) in buckets.iter().enumerate() {
            ranks[digit * items + item] = bucket.len();
        }
        for key in (item * run..(item + 1) * run).map(key) {
            buckets[(key >> shift) as usize % RADIX].push(key);
        }
    }
    let offsets = Arg::input(RADIX * items, |at| {
        let smaller: usize = buckets[..at / items].iter().map(Vec::len).sum();
        (smaller + ranks[at]) as u32
    });
    let sorted = buckets.concat();
    let args = vec![
        Arg::input(n, key),
        Arg::output(n, move |i| sorted[i]),
        offsets,
        Arg::uint(run),
        Arg::Uint(shift),
    ];
    Workload::new([items], [64], args)
}

pub fn table_lookup(scale: Scale) -> Workload {
    const ENTRIES: usize = 1025;
    let n = scale.pick(1000, 2_000_003, 60_000_003);
    let out = Arg::output(n, |i| {
        let position = VALUES.unit(i) * (ENTRIES - 1) as f32;
        let [below, above] = [0, 1].map(|step| TABLE.unit(position as usize + step));
        below + position.fract() * (above - below)
    });
    let args = vec![
        VALUES.floats(n),
        out,
        TABLE.floats(ENTRIES),
        Arg::int(ENTRIES),
        Arg::int(n),
    ];
    Workload::new([n], [256], args)
}

pub fn tree_walk(scale: Scale) -> Workload {
    let (leaves, queries) = scale.pick((64, 100), (1 << 14, 20_001), (1 << 14, 2_000_001));
    // Leaves are intervals of uneven length, in order. All ends are exact floats.
    let low = |leaf: usize| 4.0 * leaf as f32;
    let high = move |leaf| low(leaf) + SHAPE.below(leaf, 4) as f32;
    let query = move |id| INDICES.below(id, 8 * leaves) as f32 / 2.0;
    let reach = 20.0;

    // A complete tree, stored level by level.
    let nodes = Arg::input(4 * (2 * leaves - 1), |at| {
        let node = at / 4;
        let depth = (node + 1).ilog2();
        let span = leaves >> depth;
        let first = (node + 1 - (1 << depth)) * span;
        match at % 4 {
            0 => low(first).to_bits(),
            1 => high(first + span - 1).to_bits(),
            _ if span == 1 => u32::MAX,
            field => (2 * node + field - 1) as u32,
        }
    });
    let overlaps = Arg::output(queries, move |id| {
        let (from, to) = (query(id), query(id) + reach);
        let near = from as usize / 4..leaves.min(to as usize / 4 + 1);
        near.filter(|&leaf| high(leaf) >= from).count() as i32
    });
    let args = vec![
        nodes,
        Arg::input(queries, query),
        overlaps,
        Arg::Float(reach),
        Arg::int(queries),
    ];
    Workload::new([queries], [128], args)
}

pub fn btree_search(scale: Scale) -> Workload {
    const ORDER: usize = 256;
    const SLOTS: usize = ORDER + 1;
    const NODE: usize = 1 + 2 * SLOTS;
    /// Record `r` has the key `r * SPACING`, so some queries find nothing.
    const SPACING: usize = 2;
    // Two levels above the leaves, stored level by level. Each node has `fan` children.
    let (fan, queries) = scale.pick((3usize, 20), (32, 4000), (128, 200_000));
    let (first_leaf, records) = (1 + fan, fan.pow(3));
    let node_count = first_leaf + fan * fan;
    let nodes = Arg::input(node_count * NODE, |at| {
        let node = at / NODE;
        // The first record below this node, the records below each child, and its first child.
        let (first, span, child) = match node.checked_sub(first_leaf) {
            Some(leaf) => (leaf * fan, 1, leaf * fan),
            None if node == 0 => (0, fan * fan, 1),
            None => ((node - 1) * fan * fan, fan, 1 + node * fan),
        };
        match (at % NODE).checked_sub(1).map(|i| (i / SLOTS, i % SLOTS)) {
            None => fan as i32,
            Some((_, slot)) if slot >= fan => i32::MAX,
            Some((0, slot)) => ((first + slot * span) * SPACING) as i32,
            Some((_, slot)) => (child + slot) as i32,
        }
    });
    let value = |record| VALUES.below(record, 1 << 30) as i32;
    let query = move |id| INDICES.below(id, records * SPACING);
    let leaf = move |id| (first_leaf + query(id) / SPACING / fan) as i32;
    let answer = move |id| match query(id) % SPACING {
        0 => value(query(id) / SPACING),
        _ => -1,
    };
    let args = vec![
        Arg::Int(2),
        nodes,
        Arg::int(node_count),
        Arg::input(records, value),
        Arg::updated(queries, |_| 0, leaf),
        Arg::updated(queries, |_| 0, leaf),
        Arg::input(queries, |id| query(id) as i32),
        Arg::updated(queries, |_| -1, answer),
    ];
    Workload::new([queries * ORDER], [ORDER], args)
}
