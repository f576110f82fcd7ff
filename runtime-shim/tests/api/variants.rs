//! The choice between the checked kernel and its launch-proven variants.

use crate::support::*;

const FILL: &str =
    "kernel void fill(global int *a, int at, int value) { a[get_global_id(0) + at] = value; }";

#[test]
fn a_variant_is_dropped_whenever_its_proof_stops_holding() {
    let rig = Rig::new();
    let whole = rig.zeros(64);
    let part = |ints: usize| whole.create_sub_buffer(ReadWrite, 0, ints * 4).unwrap();
    let kernel = rig.kernel(FILL, &[(&part(8)).into(), (&0).into()]);
    let four = NdRange::new([4]).local([4]);
    let mut expected = [0; 16];
    let mut step = |value: i32, range, proven: bool, written: std::ops::Range<usize>| {
        kernel.set_arg(2, &value).unwrap();
        rig.launch(&kernel, range).unwrap();
        expected[written].fill(value);
        assert_eq!(
            (kernel.ran_variant(), rig.contents::<i32>(&whole)),
            (proven, expected.to_vec()),
            "step {value}"
        );
    };
    step(1, four, true, 0..4);
    step(2, NdRange::new([12]).local([4]), false, 0..8);
    step(3, four.offset([4]), true, 4..8);
    step(4, four.offset([5]), false, 5..8);
    step(5, four, true, 0..4);
    kernel.set_arg(1, &5).unwrap();
    step(6, four, false, 5..8);
    kernel.set_arg(1, &4).unwrap();
    step(7, four, true, 4..8);
    kernel.set_arg(0, &part(7)).unwrap();
    step(8, four, false, 4..7);
    kernel.set_arg(1, &-1).unwrap();
    step(9, four, false, 0..3);
}

#[test]
fn the_embedder_can_keep_to_the_checked_kernel() {
    let rig = Rig::with(Options::new().max_variants(0), &[]);
    let out = rig.zeros(16);
    let kernel = rig.kernel(FILL, &[(&out).into(), (&0).into(), (&1).into()]);
    rig.launch(&kernel, NdRange::new([4]).local([4])).unwrap();
    assert_eq!(
        (kernel.ran_variant(), rig.contents::<i32>(&out)),
        (false, vec![1; 4])
    );
}

#[test]
fn past_the_cap_only_a_variant_that_is_safe_stands_in() {
    let rig = Rig::with(Options::new().max_variants(1), &[]);
    let source = "kernel void k(global int *a, global int *b) { a[get_global_id(0)] += 1; b[get_global_id(0)] += 1; }";
    let kernel = rig.kernel(source, &[]);
    let run = |a_ints: usize, b_ints: usize| {
        let wholes = [rig.zeros(16), rig.zeros(16)];
        for (index, ints) in [a_ints, b_ints].into_iter().enumerate() {
            kernel
                .set_arg(
                    index,
                    &wholes[index]
                        .create_sub_buffer(ReadWrite, 0, ints * 4)
                        .unwrap(),
                )
                .unwrap();
        }
        rig.run(&kernel, 4);
        let sums = wholes.map(|whole| rig.contents::<i32>(&whole).iter().sum::<i32>() as usize);
        assert_eq!(sums, [a_ints, b_ints]);
        kernel.last_variant_source()
    };
    let first = run(4, 2);
    assert!(first.is_some());
    assert_eq!(run(4, 4), first);
    assert_eq!(run(2, 4), None);
}
