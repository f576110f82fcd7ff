//! What the rewriter leaves to its host, and what drivers crash on.

use crate::support::*;

const ONE: [usize; 1] = [1];

#[test]
fn constant_memory_is_bounded() {
    let rig = Rig::new();
    let limit = rig.limit(DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    let kernel = rig.kernel(
        "kernel void k(global int *out, constant int *table) { out[0] = table[1] + 1; }",
        &[],
    );
    let out = rig.zeros(4);
    kernel.set_arg(0, &out).unwrap();
    kernel.set_arg(1, &rig.zeros(limit)).unwrap();
    rig.run(&kernel, 1);
    assert_eq!(rig.contents::<i32>(&out), [1]);
    kernel.set_arg(1, &rig.zeros(limit + 1)).unwrap();
    let message = fails(rig.launch(&kernel, NdRange::new(ONE)), OutOfResources);
    mentions(&message, &["argument 1", "table", &limit.to_string()]);
}

#[test]
fn constant_arguments_are_counted() {
    let rig = Rig::new();
    let (count, buffer) = (rig.limit(DEVICE_MAX_CONSTANT_ARGS) + 1, rig.zeros(4));
    let parameters: Vec<_> = (0..count).map(|i| format!("constant int *c{i}")).collect();
    let kernel = rig.kernel(
        &format!("kernel void k({}) {{}}", parameters.join(", ")),
        &vec![(&buffer).into(); count],
    );
    // Intel's runtime allows more of them than there is room for among the parameters.
    let limit = if count * 8 > rig.limit(DEVICE_MAX_PARAMETER_SIZE) {
        "DEVICE_MAX_PARAMETER_SIZE"
    } else {
        "DEVICE_MAX_CONSTANT_ARGS"
    };
    mentions(
        &fails(rig.launch(&kernel, NdRange::new(ONE)), OutOfResources),
        &[limit],
    );
}

#[test]
fn constant_memory_does_not_change_under_its_kernel() {
    let rig = Rig::new();
    // Each turn reads, as `constant`, the element that the turn before it wrote.
    let source = "kernel void k(constant int *table, global int *out, int n) {
        for (int i = 1; i < n; i++) out[i] = table[i - 1] + 1;
    }";
    let (whole, other) = (rig.zeros(256), rig.buffer(&[10, 20, 30]));
    let out = whole.create_sub_buffer(ReadWrite, 128, 16).unwrap();
    let same = whole.create_sub_buffer(ReadWrite, 128, 12).unwrap();
    let kernel = rig.kernel(source, &[(&out).into(), (&out).into(), (&4).into()]);
    for (table, expected) in [
        (&out, [0, 1, 1, 1]),
        (&out, [0, 1, 2, 2]),
        (&other, [0, 11, 21, 31]),
        (&same, [0, 1, 12, 22]),
    ] {
        kernel.set_arg(0, table).unwrap();
        rig.run(&kernel, 1);
        assert_eq!(rig.contents::<i32>(&out), expected);
    }
}

#[test]
fn another_queue_cannot_change_constant_memory_under_a_kernel() {
    let rig = Rig::new();
    let source = "kernel void k(constant int *table, global volatile int *changes, int n) {
        int first = table[0];
        // The index is always 0, but the compiler must load each time.
        for (int i = 0; i < n; i++) changes[0] += table[changes[1]] != first;
    }";
    let (table, changes) = (rig.zeros(4), rig.zeros(8));
    let kernel = rig.kernel(
        source,
        &[(&table).into(), (&changes).into(), (&20_000_000).into()],
    );
    // The first launch is made while the context has one queue, and the second when it has more.
    for properties in [QueueProperties::NONE, QueueProperties::OUT_OF_ORDER] {
        let launch = Event::new();
        rig.queue
            .enqueue_kernel(&kernel, NdRange::new(ONE), Events::signal(&launch))
            .unwrap();
        let writer = rig.context.create_queue(None, properties).unwrap();
        for value in (1..).take_while(|_| launch.status().unwrap() > COMPLETE) {
            writer.write(&table, &[value], NONE).unwrap();
        }
        assert_eq!(rig.contents::<i32>(&changes), [0, 0]);
    }
}

#[test]
fn local_memory_is_bounded() {
    let rig = Rig::new();
    let source = "kernel void k(global char *out, local char *a, local char *b) {
        local char own[256];
        own[out[0]] = a[0] = b[0] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[1] = own[out[1]] + a[1] + b[0];
    }";
    let (limit, out) = (rig.limit(DEVICE_LOCAL_MEM_SIZE), rig.zeros(2));
    let kernel = rig.kernel(
        source,
        &[(&out).into(), LocalMemory(1).into(), LocalMemory(1).into()],
    );
    let used = kernel.work_group_info(None, KERNEL_LOCAL_MEM_SIZE).unwrap();
    let room = limit + 1 - used.as_u64().unwrap() as usize;
    // A kernel that does not vote may also use the 128 bytes that are kept for that.
    for bytes in [room + 129, usize::MAX] {
        kernel.set_arg(2, LocalMemory(bytes)).unwrap();
        mentions(
            &fails(rig.launch(&kernel, NdRange::new(ONE)), OutOfResources),
            &[&limit.to_string()],
        );
    }
    kernel.set_arg(2, LocalMemory(room)).unwrap();
    rig.run(&kernel, 1);
    assert_eq!(rig.contents::<u8>(&out), [0, 2]);
}

#[test]
fn a_kernel_that_votes_can_have_all_local_memory_as_an_argument() {
    let rig = Rig::new();
    let source = "kernel void k(global int *out, local char *all, int last) {
        all[last] = 7;
        for (int i = 0; i < out[get_local_id(0)]; i++) barrier(CLK_LOCAL_MEM_FENCE);
        out[2] = all[last];
    }";
    let (limit, out) = (rig.limit(DEVICE_LOCAL_MEM_SIZE), rig.buffer(&[1, 2, 0]));
    let kernel = rig.kernel(
        source,
        &[
            (&out).into(),
            LocalMemory(limit).into(),
            (&(limit as i32 - 1)).into(),
        ],
    );
    let range = NdRange::new([2]).local([2]);
    rig.launch(&kernel, range).unwrap();
    assert_eq!(rig.contents::<i32>(&out), [1, 2, 7]);
    kernel.set_arg(1, LocalMemory(limit + 1)).unwrap();
    fails(rig.launch(&kernel, range), OutOfResources);
}

/// Launches a kernel with `count` pointers: one result, `local` bytes, and the rest of local memory.
fn launch_with_pointers(rig: &Rig, count: usize) -> Result<Vec<u8>> {
    let small: String = (2..count).map(|i| format!(", local char *p{i}")).collect();
    let last = count - 1;
    let source = format!(
        "kernel void k(global char *out, local char *rest{small}) {{
            rest[0] = 3, p{last}[0] = 4;
            out[0] = rest[0] + p{last}[0];
        }}"
    );
    let (out, rest) = (rig.zeros(1), rig.limit(DEVICE_LOCAL_MEM_SIZE) - (count - 2));
    let mut args = vec![(&out).into(), LocalMemory(rest).into()];
    args.resize(count, LocalMemory(1).into());
    rig.launch(&rig.kernel(&source, &args), NdRange::new(ONE))?;
    Ok(rig.contents(&out))
}

#[test]
fn parameters_are_bounded_and_so_is_the_padding_of_local_ones() {
    for options in [Options::new(), Options::new().report_faults(true)] {
        let rig = Rig::with(options, &[]);
        let limit = rig.limit(DEVICE_MAX_PARAMETER_SIZE);
        assert!(limit >= 256, "WebCL's minimum");
        assert_eq!(launch_with_pointers(&rig, limit / 8), Ok(vec![7]));
        for count in [limit / 8 + 1, 1102] {
            mentions(
                &fails(launch_with_pointers(&rig, count), OutOfResources),
                &[
                    "DEVICE_MAX_PARAMETER_SIZE",
                    &limit.to_string(),
                    &(count * 8).to_string(),
                ],
            );
        }
    }
}

#[test]
fn the_padding_of_local_variables_is_allowed_for() {
    let rig = Rig::new();
    let small: String = (0..1100)
        .map(|i| format!("local char v{i}; v{i} = *out;\n"))
        .collect();
    let source = format!(
        "kernel void k(global char *out, local char *rest) {{ {small} *rest = 4; *out = *rest + v1099; }}"
    );
    let (out, limit) = (rig.buffer(&[3u8]), rig.limit(DEVICE_LOCAL_MEM_SIZE));
    let kernel = rig.kernel(&source, &[(&out).into(), LocalMemory(limit - 1100).into()]);
    let message = fails(rig.launch(&kernel, NdRange::new(ONE)), OutOfResources);
    mentions(&message, &["local memory"]);
    kernel.set_arg(1, LocalMemory(limit - 1100 * 128)).unwrap();
    rig.run(&kernel, 1);
    assert_eq!(rig.contents::<u8>(&out), [7]);
}

#[test]
fn work_groups_are_counted_in_32_bits() {
    let rig = Rig::new();
    let kernel = rig.kernel("kernel void k() {}", &[]);
    for range in [
        NdRange::new([65536, 65536]).local([1, 1]),
        NdRange::new([4096, 4096, 512]).local([2, 1, 1]),
        // No size of group divides these primes.
        NdRange::new([65537, 65537]),
        NdRange::new([1 << 17; 3]),
    ] {
        mentions(
            &fails(rig.launch(&kernel, range), InvalidGlobalWorkSize),
            &["work-groups", "4294967295"],
        );
    }
    // These would take long to run, so they wait for an event that fails.
    let never = rig.context.create_user_event().unwrap();
    for range in [
        NdRange::new([65535, 65537]).local([1, 1]),
        NdRange::new([65536, 65536]),
    ] {
        let after = [Event::from(&never)];
        rig.queue
            .enqueue_kernel(&kernel, range, Events::after(&after))
            .unwrap();
    }
}

/// A kernel in which each work-item keeps 4 KiB of private memory across `between`.
fn keeps_private(between: &str) -> String {
    format!(
        "kernel void k(global int *out, int n) {{
            int mine[1024];
            for (int i = 0; i < n; i++) mine[i] = i;
            {between}
            out[get_global_id(0)] = mine[n - 1] + get_local_size(0);
        }}"
    )
}

#[test]
fn a_group_never_overflows_the_drivers_stack() {
    let rig = Rig::new();
    let out = rig.zeros(4096 * 4);
    let kernel = rig.kernel(
        &keeps_private("barrier(CLK_GLOBAL_MEM_FENCE);"),
        &[(&out).into(), (&1000).into()],
    );
    let most = kernel
        .work_group_info(None, KERNEL_WORK_GROUP_SIZE)
        .unwrap()
        .as_u64()
        .unwrap() as usize;
    assert!((64..1024).contains(&most), "{most}");
    let message = fails(
        rig.launch(&kernel, NdRange::new([most + 1]).local([most + 1])),
        InvalidWorkGroupSize,
    );
    mentions(&message, &["private memory", &most.to_string()]);
    rig.launch(&kernel, NdRange::new([most]).local([most]))
        .unwrap();
    assert_eq!(rig.contents::<i32>(&out)[most - 1], 999 + most as i32);

    // Left to itself, the driver would choose a group that crashes it.
    rig.run(&kernel, 4096);
    assert_eq!(rig.contents::<i32>(&out), vec![999 + 256; 4096]);
}

#[test]
fn private_memory_that_crosses_no_barrier_is_there_once() {
    let rig = Rig::new();
    let out = rig.zeros(4096 * 4);
    let kernel = rig.kernel(&keeps_private(""), &[(&out).into(), (&1000).into()]);
    rig.launch(&kernel, NdRange::new([4096]).local([4096]))
        .unwrap();
    assert_eq!(rig.contents::<i32>(&out), vec![999 + 4096; 4096]);
}

#[test]
fn much_private_memory_bounds_a_group_without_a_barrier_too() {
    let rig = Rig::new();
    let out = rig.zeros(4096 * 4);
    let source = keeps_private("").replace("1024", "100000");
    let kernel = rig.kernel(&source, &[(&out).into(), (&1000).into()]);
    fails(
        rig.launch(&kernel, NdRange::new([4096]).local([64])),
        InvalidWorkGroupSize,
    );
    rig.launch(&kernel, NdRange::new([4096]).local([4]))
        .unwrap();
    assert_eq!(rig.contents::<i32>(&out), vec![999 + 4; 4096]);
}

#[test]
fn a_sampler_must_suit_the_reads_that_use_it() {
    let rig = Rig::new();
    let source = "kernel void k(read_only image2d_t image, sampler_t s, global float4 *out) { *out = read_imagef(image, s, (int2)(0)); }";
    let kernel = rig.kernel(source, &[(&rig.image(1, 1)).into()]);
    kernel.set_arg(2, &rig.zeros(16)).unwrap();
    for (normalized, filter, reason) in [
        (true, FilterMode::Nearest, "normalised"),
        (false, FilterMode::Linear, "FILTER_NEAREST"),
    ] {
        kernel
            .set_arg(
                1,
                &rig.context
                    .create_sampler(normalized, AddressingMode::Clamp, filter)
                    .unwrap(),
            )
            .unwrap();
        mentions(
            &fails(rig.launch(&kernel, NdRange::new(ONE)), InvalidKernelArgs),
            &["argument 1", reason],
        );
    }
}
