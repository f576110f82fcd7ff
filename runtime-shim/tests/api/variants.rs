//! The choice between the checked kernel and its launch-proven variants.

use crate::support::*;

const FILL: &str =
    "kernel void fill(global int *a, int at, int value) { a[get_global_id(0) + at] = value; }";

/// Whether the last launch of `FILL` had no guard. On a CPU, one that has may be a variant too.
fn ran_unguarded(kernel: &Kernel) -> bool {
    let source = kernel.last_variant_source();
    source.is_some_and(|source| !source.contains("a_count"))
}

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
            (ran_unguarded(&kernel), rig.contents::<i32>(&whole)),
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

#[test]
fn a_variant_does_not_outlast_the_distinctness_of_its_buffers() {
    let rig = Rig::new();
    let source = "kernel void k(global int *restrict a, global int *restrict b) { a[0] = 1; b[0] = 2; a[1] = a[0]; }";
    let (a, b) = (rig.zeros(8), rig.zeros(8));
    let kernel = rig.kernel(source, &[(&a).into()]);
    for (second, expected) in [(&b, [1, 1]), (&a, [2, 2]), (&b, [1, 1])] {
        kernel.set_arg(1, second).unwrap();
        rig.run(&kernel, 1);
        assert_eq!(rig.contents::<i32>(&a), expected);
    }
}

#[test]
fn the_driver_builds_only_what_runs_and_that_once() {
    // PoCL keeps a folder for each program that it has built, under one named by its hash's start.
    let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("pocl-builds");
    in_own_process(&[("POCL_CACHE_DIR", cache.to_str().unwrap())], || {
        let _ = std::fs::remove_dir_all(&cache);
        let folders = |path| {
            std::fs::read_dir(path)
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path())
        };
        let builds = || {
            folders(cache.clone())
                .flat_map(folders)
                .filter(|path| path.join("program.bc").exists())
                .count()
        };
        let rig = Rig::new();
        let (program, buffer) = (rig.program(COPY), rig.zeros(16));
        for (items, before, after) in [(4, 0, 1), (3, 1, 1), (5, 1, 2)] {
            let kernel = program.create_kernel("copy").unwrap();
            kernel
                .work_group_info(None, KERNEL_WORK_GROUP_SIZE)
                .unwrap();
            kernel.set_arg(0, &buffer).unwrap();
            kernel.set_arg(1, &buffer).unwrap();
            assert_eq!(builds(), before);
            rig.launch(&kernel, NdRange::new([items]).local([1]))
                .unwrap();
            rig.queue.finish().unwrap();
            assert_eq!(builds(), after);
        }
    });
}

#[test]
fn remembered_launches_are_never_mistaken_for_each_other() {
    let rig = Rig::new();
    let whole = rig.zeros(4096);
    let part = whole.create_sub_buffer(ReadWrite, 0, 2048).unwrap();
    let kernel = rig.kernel(FILL, &[(&part).into(), (&0).into(), (&1).into()]);
    // More launches than are remembered, about half of them stray, and each made several times.
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let (at, items) = (rng.i32(400..600), 4 * rng.usize(1..3));
        kernel.set_arg(1, &at).unwrap();
        rig.launch(&kernel, NdRange::new([items]).local([4]))
            .unwrap();
        assert_eq!(
            ran_unguarded(&kernel),
            at as usize + items <= 512,
            "{items} at {at}"
        );
    }
    assert_eq!(rig.contents::<i32>(&whole)[512..], [0; 512]);
}

#[test]
fn buffers_count_as_distinct_only_while_no_other_command_can_run() {
    let rig = Rig::new();
    let source = COPY.replace("*to", "*restrict to");
    let kernel = rig.kernel(&source, &[(&rig.zeros(16)).into(), (&rig.zeros(16)).into()]);
    let relies = || {
        rig.run(&kernel, 4);
        rig.queue.finish().unwrap();
        kernel.last_variant_source().unwrap().contains("restrict")
    };
    assert!(relies());
    rig.context
        .create_queue(None, QueueProperties::NONE)
        .unwrap();
    assert!(!relies());
}
