//! Kernels with barriers, which a CPU runs as loops over the work-group.

use crate::support::*;

/// Reverses each group's part of `a`, and notes what the launch looks like from inside.
const REVERSE: &str = "kernel void reverse(global int *a, local int *t, global int *seen) {
    int l = get_local_id(0), n = get_local_size(0), i = get_global_id(0) - get_global_offset(0);
    int own = t[l] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = t[n - 1 - l] + 1000 * own;
    if (i == get_global_size(0) - 1)
        vstore4((int4)(n, get_num_groups(0), get_group_id(0), get_global_id(0)), 0, seen);
}";
const ITEMS: usize = 360;

/// Checks a launch with an offset of 7, and gives the size that its groups had.
fn reverse(rig: &Rig, kernel: &Kernel, local: Option<usize>) -> usize {
    let (a, seen) = (rig.buffer(&Vec::from_iter(0..ITEMS as i32)), rig.zeros(16));
    kernel.set_arg(0, &a).unwrap();
    kernel.set_arg(1, LocalMemory(4 * ITEMS)).unwrap();
    kernel.set_arg(2, &seen).unwrap();
    let range = NdRange::new([ITEMS]).offset([7]);
    let range = local.map_or(range, |size| range.local([size]));
    rig.launch(kernel, range).unwrap();

    let contents = |buffer| Vec::from_iter(rig.contents::<i32>(buffer).iter().map(|&v| v as usize));
    let seen = contents(&seen);
    let n = seen[0];
    assert_eq!(seen[1..], [ITEMS / n, ITEMS / n - 1, ITEMS + 6]);
    let expected = (0..ITEMS).map(|i| i / n * n + (n - 1 - i % n) + 1000 * i);
    assert_eq!(contents(&a), Vec::from_iter(expected));
    n
}

#[test]
fn past_eight_group_sizes_one_variant_serves_the_rest() {
    let rig = Rig::new();
    let kernel = rig.kernel(REVERSE, &[]);
    for (position, size) in [1, 2, 3, 5, 8, 24, 45, 90, 180, 360]
        .into_iter()
        .enumerate()
    {
        assert_eq!(reverse(&rig, &kernel, Some(size)), size);
        let source = kernel.last_variant_source().unwrap();
        assert_eq!(source.contains("group_size.s0"), position >= 8, "{source}");
    }
}

#[test]
fn the_shim_chooses_a_group_size_if_the_caller_does_not() {
    for options in [
        Options::new(),
        Options::new().max_variants(0),
        Options::new().report_faults(true).loop_budget(Some(9)),
    ] {
        let rig = Rig::with(options, &[]);
        let kernel = rig.kernel(REVERSE, &[]);
        assert!(reverse(&rig, &kernel, None) > 1);
        let source = kernel.last_variant_source().unwrap_or_default();
        assert!(!source.contains("barrier("), "{source}");
    }
}

#[test]
fn a_work_item_gives_a_lock_back_before_the_next_asks_for_it() {
    let rig = Rig::new();
    for barrier in ["", "barrier(CLK_GLOBAL_MEM_FENCE);"] {
        let source = format!(
            "kernel void k(global int *lock, global int *sum) {{
                {barrier}
                while (atomic_cmpxchg(lock, 0, 1) != 0) {{}}
                mem_fence(CLK_GLOBAL_MEM_FENCE);
                if (get_local_id(0) < 3) sum[1] += 1;
                sum[0] += 1;
                mem_fence(CLK_GLOBAL_MEM_FENCE);
                atomic_xchg(lock, 0);
            }}"
        );
        let sum = rig.zeros(8);
        let kernel = rig.kernel(&source, &[(&rig.zeros(4)).into(), (&sum).into()]);
        rig.launch(&kernel, NdRange::new([16]).local([8])).unwrap();
        assert_eq!(rig.contents::<i32>(&sum), [16, 6]);
    }
}
