//! What ten times the input costs, for a program of ordinary parts.

use crate::measure::{check, cpu_time, peak_heap};

const ROUNDS: usize = 15;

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

pub fn run() {
    println!("\n| Ten times the input | Lines | Time | Peak heap |\n|---|---|---:|---:|");
    for (name, rewrites) in [("lint", false), ("validate and rewrite", true)] {
        for parts in [30, 300] {
            let program = |parts| crate::shapes::each(parts, |i| PART.replace('@', &i.to_string()));
            let texts = [parts, 10 * parts].map(program);
            let work = |text: &String| assert!(check(text.as_bytes(), rewrites));
            let mut times = [f64::INFINITY; 2];
            for _ in 0..ROUNDS {
                for (text, best) in texts.iter().zip(&mut times) {
                    *best = best.min(cpu_time(|| work(text)));
                }
            }
            let heaps = texts.each_ref().map(|text| peak_heap(|| work(text)));
            let [few, many] = texts.map(|text| text.lines().count());
            let (time, heap) = (times[1] / times[0], heaps[1] / heaps[0]);
            println!("| {name} | {few} to {many} | {time:.1} | {heap:.1} |");
        }
    }
}
