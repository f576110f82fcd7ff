//! What ten times the input costs, for a program of ordinary parts.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use crate::COMMAND;
use crate::measure::{MIB, process};

const ROUNDS: usize = 7;

/// About as many lines as the largest real programs have.
const PARTS: usize = 400;

/// One part. Each `@` becomes the number of the copy.
const PART: &str = "
// Softened gravity between the bodies of one tile.
#define SOFTENING_@ (0.01f + @ * 0.001f)
#define SQUARE_@(x) ((x) * (x))
typedef struct { float4 position; float4 velocity; int cell[4]; } Body@;
constant float weights@[4] = {0.125f, 0.375f, 0.375f, 0.125f};

float3 pull@(const Body@ *self, float4 other) {
    float3 d = other.xyz - self->position.xyz;
    float r = rsqrt(dot(d, d) + SQUARE_@(SOFTENING_@));
    return d * (other.w * r * r * r);
}

kernel void step@(global Body@ *bodies, local float4 *tile, uint count, float dt) {
    size_t i = get_global_id(0), lane = get_local_id(0);
    Body@ self = bodies[i];
    float3 force = (float3)(0.0f);
    for (uint base = 0; base < count; base += get_local_size(0)) {
        tile[lane] = base + lane < count ? bodies[base + lane].position : (float4)(0.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < get_local_size(0); j++)
            force += pull@(&self, tile[j]) * weights@[self.cell[j & 3] & 3];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < count) bodies[i].velocity.xyz = self.velocity.xyz + force * dt;
}
";

/// Each run is a fresh process. Within one, only the smaller program would find its memory ready.
pub fn run() -> Result<(), String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let sizes = [PARTS, 10 * PARTS];
    let paths = sizes.map(|parts| folder.path().join(format!("{parts}.cl")));
    for (parts, path) in sizes.into_iter().zip(&paths) {
        let write = |mut file: File| {
            (0..parts)
                .try_for_each(|i| file.write_all(PART.replace('@', &i.to_string()).as_bytes()))
        };
        File::create(path)
            .and_then(write)
            .map_err(|error| error.to_string())?;
    }
    let [few, many] = sizes.map(|parts| parts * PART.lines().count());
    println!("| From {few} to {many} lines | CPU time (ms) | Ratio | Memory (MiB) | Ratio |");
    println!("|---|---|---:|---|---:|");
    for (name, options) in [
        ("lint", &[][..]),
        ("validate and rewrite", &["--emit", "source"]),
    ] {
        let (mut times, mut memory) = ([f64::INFINITY; 2], [0.0; 2]);
        for size in (0..2).cycle().take(2 * ROUNDS) {
            let usage = process(Command::new(COMMAND).args(options).arg(&paths[size]))?;
            if usage.status != Some(0) {
                return Err("the generated program is not accepted".to_owned());
            }
            times[size] = times[size].min(usage.seconds * 1e3);
            memory[size] = usage.bytes / MIB;
        }
        let cells =
            |[small, large]: [f64; 2]| format!("{small:.1} to {large:.1} | {:.1}", large / small);
        println!("| {name} | {} | {} |", cells(times), cells(memory));
    }
    println!();
    Ok(())
}
