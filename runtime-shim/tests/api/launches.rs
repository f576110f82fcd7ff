//! Ranges, and what a launch can reach.

use crate::support::*;

#[test]
fn stray_reads_give_zero_and_stray_writes_change_nothing() {
    let rig = Rig::new();
    let whole = rig.buffer(&[7; 256]);
    let part = |origin, size| whole.create_sub_buffer(ReadWrite, origin, size).unwrap();
    let (from, to) = (part(0, 8), part(512, 14));
    rig.run(&rig.kernel(COPY, &[(&from).into(), (&to).into()]), 256);
    // Half of the fourth `int` is inside `to`, which is not enough.
    let mut expected = [7; 256];
    expected[130] = 0;
    assert_eq!(rig.contents::<i32>(&whole), expected);
}

#[test]
fn the_range_reaches_the_kernel() {
    let rig = Rig::new();
    let source = "kernel void k(global uint *out) {
        size_t x = get_global_id(0) - 10, y = get_global_id(1) - 20, z = get_global_id(2) - 30;
        out[(z * 2 + y) * 4 + x] = get_work_dim() * 100 + get_group_id(0) * 10 + get_local_id(2);
    }";
    let out = rig.zeros(64);
    let range = NdRange::new([4, 2, 2])
        .offset([10, 20, 30])
        .local([2, 1, 2]);
    rig.launch(&rig.kernel(source, &[(&out).into()]), range)
        .unwrap();
    let (front, back) = ([300, 300, 310, 310], [301, 301, 311, 311]);
    assert_eq!(
        rig.contents::<u32>(&out),
        [front, front, back, back].concat()
    );
}

#[test]
fn ranges_are_checked() {
    let rig = Rig::new();
    let kernel = rig.kernel(COPY, &[(&rig.zeros(16)).into(), (&rig.zeros(16)).into()]);
    let Ok(Info::Sizes([widest, ..])) = rig.device.info(DEVICE_MAX_WORK_ITEM_SIZES) else {
        panic!("sizes")
    };
    let (group, last) = (rig.limit(DEVICE_MAX_WORK_GROUP_SIZE), i32::MAX as usize);
    for (range, kind) in [
        (NdRange::new([]), InvalidWorkDimension),
        (NdRange::new([1; 4]), InvalidWorkDimension),
        (
            NdRange::from_parts(2, None, &[4], None),
            InvalidGlobalWorkSize,
        ),
        (NdRange::new([4, 0]), InvalidGlobalWorkSize),
        (NdRange::new([last + 1]), InvalidGlobalWorkSize),
        (NdRange::new([last; 3]), InvalidGlobalWorkSize),
        (NdRange::new([4]).offset([0, 0]), InvalidGlobalOffset),
        (NdRange::new([4]).offset([last - 3]), InvalidGlobalOffset),
        (NdRange::new([4]).offset([usize::MAX]), InvalidGlobalOffset),
        (NdRange::new([4]).local([1, 1]), InvalidWorkGroupSize),
        (NdRange::new([4]).local([3]), InvalidWorkGroupSize),
        (NdRange::new([4]).local([0]), InvalidWorkGroupSize),
        (
            NdRange::new([group, 2]).local([group, 2]),
            InvalidWorkGroupSize,
        ),
        (
            NdRange::new([widest + 1]).local([widest + 1]),
            InvalidWorkItemSize,
        ),
    ] {
        fails(rig.launch(&kernel, range), kind);
    }
    rig.launch(&kernel, NdRange::from_parts(1, Some(&[]), &[4], Some(&[])))
        .unwrap();
    rig.launch(&kernel, NdRange::new([4]).offset([last - 4]))
        .unwrap();
    rig.queue.finish().unwrap();
}

#[test]
fn a_required_group_size_is_required() {
    let rig = Rig::new();
    let source = "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *a, local int *l) {
        local int own[32];
        int mine[16];
        own[a[0]] = mine[a[1]] = l[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        a[2] = own[a[1]] + mine[a[0]] + get_local_size(0);
    }";
    let out = rig.zeros(12);
    let kernel = rig.kernel(source, &[(&out).into(), LocalMemory(1000).into()]);
    fails(rig.launch(&kernel, NdRange::new([4])), InvalidWorkGroupSize);
    fails(
        rig.launch(&kernel, NdRange::new([4]).local([4])),
        InvalidWorkGroupSize,
    );
    rig.launch(&kernel, NdRange::new([4]).local([2])).unwrap();
    assert_eq!(rig.contents::<i32>(&out)[2], 2);

    let info = |name| kernel.work_group_info(Some(&rig.device), name).unwrap();
    assert_eq!(info(KERNEL_COMPILE_WORK_GROUP_SIZE), Info::Sizes([2, 1, 1]));
    assert!(info(KERNEL_LOCAL_MEM_SIZE).as_u64() >= Some(1128));
    assert!(info(KERNEL_PRIVATE_MEM_SIZE).as_u64() >= Some(64));
    assert!(info(KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).as_u64() >= Some(1));
    assert_eq!(
        kernel.work_group_info(None, KERNEL_WORK_GROUP_SIZE),
        Ok(info(KERNEL_WORK_GROUP_SIZE))
    );
    fails(kernel.work_group_info(None, KERNEL_NUM_ARGS), InvalidValue);
    fails(
        kernel.work_group_info(Some(&cpu(&WebCl::new())), KERNEL_WORK_GROUP_SIZE),
        InvalidDevice,
    );
}

#[test]
fn images_are_read_through_a_sampler_that_is_released_at_once() {
    let rig = Rig::new();
    let source =
        "kernel void k(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at, read_imagef(from, sampler, at + (int2)(1, 0)));
    }";
    let from = rig
        .context
        .create_image_from(ReadOnly, ImageDescriptor::new(3, 1), &[10u32, 20, 30])
        .unwrap();
    let sampler = rig
        .context
        .create_sampler(false, AddressingMode::ClampToEdge, FilterMode::Nearest)
        .unwrap();
    let to = rig.image(3, 1);
    let kernel = rig.kernel(source, &[(&from).into(), (&sampler).into(), (&to).into()]);
    rig.launch(&kernel, NdRange::new([8, 8])).unwrap();
    sampler.release();
    fails(rig.launch(&kernel, NdRange::new([8, 8])), InvalidSampler);
    from.release();
    kernel.release();
    let mut pixels = [0u32; 3];
    rig.queue.read(&to, &mut pixels, NONE).unwrap();
    assert_eq!(pixels, [20, 30, 30]);
}

#[test]
fn an_embedder_can_watch_a_launch_that_has_no_event() {
    let rig = Rig::new();
    let kernel = rig.kernel(COPY, &[(&rig.zeros(4)).into(), (&rig.zeros(4)).into()]);
    let watch = |events| {
        rig.queue
            .enqueue_watched_kernel(&kernel, NdRange::new([1]), events)
            .unwrap()
    };
    let user = rig.context.create_user_event().unwrap();
    let after = [Event::from(&user)];
    let (free, held) = (watch(NONE), watch(Events::after(&after)));
    assert!(!free.is_held() && held.is_held() && !held.has_ended());
    user.set_status(COMPLETE).unwrap();
    rig.queue.finish().unwrap();
    assert!(free.has_ended() && held.has_ended() && !held.is_held());
}

#[test]
fn the_last_pixel_of_the_widest_image_is_reached() {
    let rig = Rig::new();
    let width = rig.limit(DEVICE_IMAGE2D_MAX_WIDTH);
    let (image, out) = (rig.image(width, 1), rig.zeros(4));
    let mark = "kernel void k(write_only image2d_t image) {
        write_imagef(image, (int2)(get_image_width(image) - 1, 0), (float4)1);
    }";
    let read = "kernel void k(read_only image2d_t image, global float *out) {
        const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        *out = read_imagef(image, sampler, (float2)(get_image_width(image) - 0.5f, 0.5f)).x;
    }";
    rig.run(&rig.kernel(mark, &[(&image).into()]), 1);
    rig.run(&rig.kernel(read, &[(&image).into(), (&out).into()]), 1);
    assert_eq!(rig.contents::<f32>(&out), [1.0]);
}
