//! `setArg`.

use crate::support::*;

#[test]
fn values_of_every_shape_reach_the_kernel() {
    let rig = Rig::with(Options::new(), &["KHR_fp64"]);
    let source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void k(global long *out, char c, ushort s, int4 v, float3 t, long l, ulong2 u, double d, local int *scratch, long16 w) {
            scratch[3] = 9; scratch[4] = 9;
            out[0] = c; out[1] = s; out[2] = v.w; out[3] = t.z; out[4] = l; out[5] = u.y; out[6] = d;
            out[7] = scratch[3] + scratch[4]; out[8] = w.sf;
        }";
    let out = rig.zeros(72);
    let wide: [i64; 16] = std::array::from_fn(|lane| lane as i64);
    let kernel = rig.kernel(
        source,
        &[
            (&out).into(),
            (&-3i8).into(),
            (&65535u16).into(),
            (&[1, 2, 3, 4]).into(),
            (&[1.0f32, 2.0, 3.0]).into(),
            (&(-1i64 << 40)).into(),
            (&[5u64, 6]).into(),
            (&1e15f64).into(),
            LocalMemory(16).into(),
            (&wide).into(),
        ],
    );
    rig.run(&kernel, 1);
    assert_eq!(
        rig.contents::<i64>(&out),
        [-3, 65535, 4, 3, -1 << 40, 6, 1_000_000_000_000_000, 9, 15]
    );

    // The forms that JavaScript has always used.
    kernel.set_arg(4, &[1.0f32, 2.0, 30.0, 40.0]).unwrap();
    kernel.set_arg(5, &[-2i32, -1]).unwrap();
    kernel.set_arg(6, &[0u32, 0, 1, 1]).unwrap();
    kernel.set_arg(8, &[20u32]).unwrap();
    rig.run(&kernel, 1);
    assert_eq!(
        rig.contents::<i64>(&out)[3..8],
        [30, -2, (1 << 32) + 1, 1_000_000_000_000_000, 18]
    );
}

#[test]
fn an_argument_must_suit_its_parameter() {
    let (rig, foreign) = (Rig::new(), Rig::new());
    let source = "kernel void k(global int *g, read_only image2d_t i, sampler_t s, local int *l, int2 v, ulong n, write_only image2d_t o) {}";
    let kernel = rig.kernel(source, &[]);
    let (buffer, image) = (rig.zeros(8), rig.image(1, 1));
    let sampler = rig
        .context
        .create_sampler(false, AddressingMode::Clamp, FilterMode::Nearest)
        .unwrap();
    let right: [Arg<'_>; 6] = [
        (&buffer).into(),
        (&image).into(),
        (&sampler).into(),
        LocalMemory(4).into(),
        (&[1, 2]).into(),
        (&1u64).into(),
    ];
    for index in 0..6 {
        for (suits, arg) in right.into_iter().enumerate() {
            let result = kernel.set_arg(index, arg);
            if suits == index {
                result.unwrap();
            } else {
                mentions(
                    &fails(result, InvalidArgValue),
                    &[&format!("argument {index}")],
                );
            }
        }
    }
    fails(kernel.set_arg(4, &[1.0f32, 2.0]), InvalidArgValue);
    fails(kernel.set_arg(4, &[1u32, 2]), InvalidArgValue);
    fails(kernel.set_arg(4, &[1]), InvalidArgSize);
    fails(kernel.set_arg(4, &[1, 2, 3, 4]), InvalidArgSize);
    fails(kernel.set_arg(5, &[1u32]), InvalidArgSize);
    fails(kernel.set_arg(3, &[4u32, 4]), InvalidArgValue);
    fails(kernel.set_arg(3, &[0u32]), InvalidArgSize);
    fails(kernel.set_arg(3, LocalMemory(0)), InvalidArgSize);
    fails(kernel.set_arg(usize::MAX, &buffer), InvalidArgIndex);
    fails(kernel.set_arg(0, &foreign.zeros(4)), InvalidContext);
    for (index, flags) in [(1, WriteOnly), (6, ReadOnly)] {
        let image = rig
            .context
            .create_image(flags, ImageDescriptor::new(1, 1))
            .unwrap();
        fails(kernel.set_arg(index, &image), InvalidArgValue);
    }

    buffer.release();
    image.release();
    sampler.release();
    fails(kernel.set_arg(0, &buffer), InvalidMemObject);
    fails(kernel.set_arg(1, &image), InvalidMemObject);
    fails(kernel.set_arg(2, &sampler), InvalidSampler);
}

#[test]
fn a_launch_names_the_argument_that_is_missing() {
    let rig = Rig::new();
    let (from, to) = (rig.zeros(16), rig.zeros(16));
    let kernel = rig.kernel(COPY, &[(&from).into()]);
    mentions(
        &fails(rig.launch(&kernel, NdRange::new([4])), InvalidKernelArgs),
        &["argument 1", "to`"],
    );
    kernel.set_arg(1, &to).unwrap();
    rig.run(&kernel, 4);
    from.release();
    mentions(
        &fails(rig.launch(&kernel, NdRange::new([4])), InvalidMemObject),
        &["argument 0", "from`"],
    );
}

#[test]
fn a_held_launch_keeps_the_arguments_that_it_was_enqueued_with() {
    let rig = Rig::new();
    let (first, second, a, b) = (
        rig.buffer(&[1; 4]),
        rig.buffer(&[2; 4]),
        rig.zeros(16),
        rig.zeros(16),
    );
    let kernel = rig.kernel(COPY, &[(&first).into(), (&a).into()]);
    let user = rig.context.create_user_event().unwrap();
    rig.queue
        .enqueue_kernel(&kernel, NdRange::new([4]), Events::after(&[(&user).into()]))
        .unwrap();
    kernel.set_arg(0, &second).unwrap();
    kernel.set_arg(1, &b).unwrap();
    rig.run(&kernel, 4);
    kernel.release();
    first.release();
    user.set_status(COMPLETE).unwrap();
    assert_eq!(
        (rig.contents::<i32>(&a), rig.contents::<i32>(&b)),
        (vec![1; 4], vec![2; 4])
    );
}

#[test]
fn a_type_is_named_without_its_typedefs() {
    let source = "typedef float4 colour; typedef unsigned short index;
        typedef global colour *table; typedef sampler_t how; typedef struct { int x; } point;
        kernel void k(colour a, table b, index c, global index *d, how e, global point *f) {}";
    let kernel = Rig::new().kernel(source, &[]);
    let names: Vec<_> = (0..6)
        .map(|i| kernel.arg_info(i).unwrap().type_name)
        .collect();
    assert_eq!(
        names,
        ["float4", "float4", "ushort", "ushort", "sampler_t", "point"]
    );
}

#[test]
fn the_wrong_kind_of_array_is_named_as_javascript_names_it() {
    let kernel = Rig::new().kernel("kernel void k(int n) {}", &[]);
    let message = fails(kernel.set_arg(0, &1u32), InvalidArgValue);
    mentions(&message, &["takes Int32Array", "given Uint32Array"]);
}
