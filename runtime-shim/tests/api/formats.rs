//! Every image format that is listed works.

use webcl_shim::{ChannelOrder as Order, ChannelType as Type};

use crate::support::*;

/// For each stored channel, the components of a colour that it gives. The first is the one that
/// it is written from.
fn components(order: Order) -> &'static [&'static [usize]] {
    match order {
        Order::R => &[&[0]],
        Order::A => &[&[3]],
        Order::Rg => &[&[0], &[1]],
        Order::Ra => &[&[0], &[3]],
        Order::Rgba => &[&[0], &[1], &[2], &[3]],
        Order::Bgra => &[&[2], &[1], &[0], &[3]],
        Order::Argb => &[&[3], &[0], &[1], &[2]],
        Order::Intensity => &[&[0, 1, 2, 3]],
        Order::Luminance => &[&[0, 1, 2]],
        _ => &[&[2], &[1], &[0]],
    }
}

/// The `n`th sample of a type: the bits of a channel, how many they are, and what they stand for.
fn sample(kind: Type, n: u32, channel: usize) -> (u32, usize, f32) {
    let fraction =
        |width: usize, sign: usize| (n, width, n as f32 / ((1 << (width - sign)) - 1) as f32);
    match kind {
        Type::SnormInt8 => fraction(8, 1),
        Type::SnormInt16 => fraction(16, 1),
        Type::UnormInt8 => fraction(8, 0),
        Type::UnormInt16 => fraction(16, 0),
        Type::UnormShort565 => fraction(5 + channel % 2, 0),
        Type::UnormShort555 => fraction(5, 0),
        Type::UnormInt101010 => fraction(10, 0),
        Type::SignedInt8 | Type::UnsignedInt8 => (n, 8, n as f32),
        Type::SignedInt16 | Type::UnsignedInt16 => (n, 16, n as f32),
        Type::SignedInt32 | Type::UnsignedInt32 => (n, 32, n as f32),
        Type::HalfFloat => (0x4000 + (n << 4), 16, 2.0 + n as f32 / 32.0),
        _ => ((n as f32).to_bits(), 32, n as f32),
    }
}

/// The bytes and the colours of an image of 3 by 2 pixels, in which no two channels are equal.
fn picture(format: ImageDescriptor) -> (Vec<u8>, Vec<f32>) {
    let (mut bytes, mut colours) = (Vec::new(), Vec::new());
    for pixel in 0..6 {
        let (mut bits, mut used, mut colour) = (0u128, 0, [0.0, 0.0, 0.0, 1.0]);
        for (channel, components) in components(format.channel_order).iter().enumerate() {
            let (stored, width, value) =
                sample(format.channel_type, 2 + 4 * pixel + channel as u32, channel);
            bits |= u128::from(stored) << used;
            used += width;
            components.iter().for_each(|&at| colour[at] = value);
        }
        bytes.extend(&bits.to_le_bytes()[..format.pixel_size().unwrap()]);
        colours.extend(colour);
    }
    (bytes, colours)
}

const SOURCE: &str = "
    #define AT (int2)(get_global_id(0), get_global_id(1))
    #define COLOUR colours[get_global_id(1) * 3 + get_global_id(0)]
    #define KERNELS(s, type) \\
        kernel void get_##s(read_only image2d_t image, global float4 *colours) { \\
            COLOUR = convert_float4(read_image##s(image, plain, AT)); \\
        } \\
        kernel void put_##s(write_only image2d_t image, global float4 *colours) { \\
            write_image##s(image, AT, convert_##type(COLOUR)); \\
        }
    constant sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    KERNELS(f, float4) KERNELS(i, int4) KERNELS(ui, uint4)";

#[test]
fn kernels_read_and_write_every_listed_format() {
    let rig = Rig::with(Options::new().max_variants(0), &[]);
    let program = rig.program(SOURCE);
    let run = |verb: &str, image: &Image, colours: &Buffer| {
        let suffix = match image.descriptor().unwrap().channel_type {
            Type::SignedInt8 | Type::SignedInt16 | Type::SignedInt32 => "i",
            Type::UnsignedInt8 | Type::UnsignedInt16 | Type::UnsignedInt32 => "ui",
            _ => "f",
        };
        let kernel = program.create_kernel(&format!("{verb}_{suffix}")).unwrap();
        kernel.set_arg(0, image).unwrap();
        kernel.set_arg(1, colours).unwrap();
        rig.launch(&kernel, NdRange::new([3, 2])).unwrap();
    };
    let mut wrong = Vec::new();
    for flags in [ReadOnly, WriteOnly, ReadWrite] {
        let formats = rig.context.supported_image_formats(flags).unwrap();
        assert!(formats.contains(&ImageDescriptor::new(0, 0)));
        for format in formats {
            let (order, kind) = (format.channel_order, format.channel_type);
            let descriptor = ImageDescriptor::new(3, 2).format(order, kind);
            let (bytes, colours) = picture(format);
            if flags != WriteOnly {
                let image = rig.context.create_image_from(flags, descriptor, &bytes);
                let out = rig.zeros(4 * colours.len());
                run("get", &image.unwrap(), &out);
                let read = rig.contents::<f32>(&out);
                // A channel that is not stored is left out: PoCL gives integer pixels an alpha of 0.
                let stored = components(order).concat();
                let agrees = |at: usize| (read[at] - colours[at]).abs() <= colours[at] * 1e-5;
                if (0..read.len()).any(|at| stored.contains(&(at % 4)) && !agrees(at)) {
                    wrong.push(format!("{flags} {order}/{kind} reads {read:?}"));
                }
            }
            if flags != ReadOnly {
                let image = rig.context.create_image(flags, descriptor).unwrap();
                run("put", &image, &rig.buffer(&colours));
                let mut written = vec![0u8; bytes.len()];
                rig.queue.read(&image, &mut written, NONE).unwrap();
                if written != bytes {
                    wrong.push(format!("{flags} {order}/{kind} writes {written:?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
