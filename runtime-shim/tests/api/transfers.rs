//! Reads, writes and copies.

use fastrand::Rng;

use crate::support::*;

const SIZE: usize = 384;
const AT_ZERO: [usize; 3] = [0; 3];

/// A box in `len` bytes, and the offsets that it covers unless it is not valid there.
fn random_rect(rng: &mut Rng, size: [usize; 3], len: usize) -> (Rect, Option<Vec<usize>>) {
    let [width, height, depth] = size;
    let row = if rng.bool() { 0 } else { rng.usize(1..16) };
    let real_row = if row == 0 { width } else { row };
    let slice = if rng.bool() {
        0
    } else {
        real_row * rng.usize(1..8)
    };
    let real_slice = if slice == 0 { real_row * height } else { slice };
    let [x, y, z] = [rng.usize(0..20), rng.usize(0..6), rng.usize(0..4)];
    let offsets: Vec<_> = (0..width * height * depth)
        .map(|i| {
            (z + i / width / height) * real_slice
                + (y + i / width % height) * real_row
                + x
                + i % width
        })
        .collect();
    let valid =
        real_row >= width && real_slice >= real_row * height && offsets.iter().all(|&at| at < len);
    (
        Rect::at([x, y, z]).pitches(row, slice),
        valid.then_some(offsets),
    )
}

#[test]
fn random_rectangles_do_what_a_byte_by_byte_model_does() {
    let rig = Rig::new();
    let mut rng = Rng::with_seed(7);
    let mut model: Vec<u8> = (0..SIZE).map(|_| rng.u8(..)).collect();
    let whole = rig.buffer(&model);
    let part = |origin, size| {
        (
            whole.create_sub_buffer(ReadWrite, origin, size).unwrap(),
            origin,
        )
    };
    let buffers = [
        (whole.clone(), 0),
        part(0, 200),
        part(128, 256),
        part(256, 100),
    ];
    let (mut moved, mut overlaps) = ([0; 5], 0);
    for _ in 0..4000 {
        let size = [rng.usize(1..9), rng.usize(1..4), rng.usize(1..4)];
        let (buffer, base) = &buffers[rng.usize(..4)];
        let (rect, inside) = random_rect(&mut rng, size, buffer.size());
        let (other, other_base) = &buffers[rng.usize(..4)];
        let (other_rect, outside) = random_rect(&mut rng, size, other.size());
        let mut host: Vec<u8> = (0..other.size()).map(|_| rng.u8(..)).collect();
        let mut expected_host = host.clone();
        let region = Region::rect(buffer, rect, other_rect, size);
        let operation = rng.usize(..5);
        let result = match operation {
            0 => rig.queue.read(region, &mut host, NONE),
            1 => rig
                .queue
                .enqueue_read(region, &host, NONE)
                .and_then(|read| read.copy_to(&mut host)),
            2 => rig.queue.write(region, &host, NONE),
            3 => rig.queue.enqueue_write(region, &host, NONE),
            _ => {
                rig.queue
                    .enqueue_copy_buffer_rect((buffer, rect), (other, other_rect), size, NONE)
            }
        };
        let (Some(inside), Some(outside)) = (inside, outside) else {
            fails(result, InvalidValue);
            continue;
        };
        if operation == 4
            && inside
                .iter()
                .any(|a| outside.iter().any(|b| base + a == other_base + b))
        {
            fails(result, MemCopyOverlap);
            overlaps += 1;
            continue;
        }
        result.unwrap_or_else(|error| panic!("{operation} {region:?}: {error}"));
        for (a, b) in inside.into_iter().zip(outside) {
            match operation {
                0 | 1 => expected_host[b] = model[base + a],
                2 | 3 => model[base + a] = host[b],
                _ => model[other_base + b] = model[base + a],
            }
        }
        assert_eq!(host, expected_host, "{operation} {region:?}");
        assert_eq!(
            rig.contents::<u8>(&whole),
            model,
            "{operation} {region:?} {other:?}"
        );
        moved[operation] += 1;
    }
    assert!(
        moved.iter().all(|&count| count > 100) && overlaps > 10,
        "{moved:?} {overlaps}"
    );
}

#[test]
fn rectangles_that_interleave_do_not_overlap() {
    let rig = Rig::new();
    let buffer = rig.buffer(&[1u8, 2, 0, 0, 3, 4, 0, 0]);
    let at = |x| (&buffer, Rect::at([x, 0, 0]).pitches(4, 0));
    fails(
        rig.queue
            .enqueue_copy_buffer_rect(at(0), at(1), [2, 2, 1], NONE),
        MemCopyOverlap,
    );
    rig.queue
        .enqueue_copy_buffer_rect(at(0), at(2), [2, 2, 1], NONE)
        .unwrap();
    assert_eq!(rig.contents::<u8>(&buffer), [1, 2, 1, 2, 3, 4, 3, 4]);
}

#[test]
fn sums_that_wrap_are_out_of_bounds() {
    let rig = Rig::new();
    let (buffer, other, image) = (rig.zeros(64), rig.zeros(64), rig.image(4, 4));
    let (queue, mut host, plain) = (&rig.queue, [0u8; 64], Rect::at(AT_ZERO));
    let (max, half) = (usize::MAX, 1 << (usize::BITS - 1));
    for (offset, len) in [(0, 0), (0, 65), (64, 1), (max, 2), (2, max), (half, half)] {
        fails(
            queue.read(Region::buffer(&buffer, offset, len), &mut host, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_write(Region::buffer(&buffer, offset, len), &host, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_buffer((&buffer, offset), (&other, 0), len, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_buffer((&buffer, 0), (&other, offset), len, NONE),
            InvalidValue,
        );
    }
    for (rect, size) in [
        (plain, [0, 1, 1]),
        (plain, [1, 1, 0]),
        (plain, [2, half, 1]),
        (plain, [2, 2, half]),
        (Rect::at([max, 0, 0]), [2, 1, 1]),
        (Rect::at([0, half, 0]), [2, 1, 1]),
        (Rect::at([0, 0, half]), [2, 1, 1]),
        (plain.pitches(half, 0), [1, 3, 1]),
        (plain.pitches(1, half), [1, 1, 3]),
        (plain.pitches(4, 9), [2, 2, 2]),
    ] {
        fails(
            queue.read(Region::rect(&buffer, rect, plain, size), &mut host, NONE),
            InvalidValue,
        );
        fails(
            queue.write(Region::rect(&buffer, plain, rect, size), &host, NONE),
            InvalidValue,
        );
    }
    for (origin, size) in [
        ([0, 0], [0, 1]),
        ([0, 0], [5, 1]),
        ([0, 4], [1, 1]),
        ([max, 0], [2, 1]),
        ([0, 2], [1, max]),
    ] {
        fails(
            queue.read(Region::image(&image, origin, size, 0), &mut host, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_image((&rig.image(8, 8), [0, 0]), (&image, origin), size, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_image_to_buffer((&image, origin), (&buffer, 0), size, NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_buffer_to_image((&buffer, 0), (&image, origin), size, NONE),
            InvalidValue,
        );
    }
    for pitch in [15, 17, half] {
        fails(
            queue.write(Region::image(&image, [0, 0], [4, 4], pitch), &host, NONE),
            InvalidValue,
        );
    }
    for offset in [1, max] {
        fails(
            queue.enqueue_copy_image_to_buffer((&image, [0, 0]), (&buffer, offset), [4, 4], NONE),
            InvalidValue,
        );
        fails(
            queue.enqueue_copy_buffer_to_image((&buffer, offset), (&image, [0, 0]), [4, 4], NONE),
            InvalidValue,
        );
    }
}

#[test]
fn a_transfer_moves_whole_elements_of_its_array() {
    let rig = Rig::new();
    let (buffer, image, mut host) = (rig.zeros(64), rig.image(1, 2), [0u32; 8]);
    let plain = Rect::at(AT_ZERO);
    for (region, argument) in [
        (Region::buffer(&buffer, 0, 6), "numBytes"),
        (Region::buffer(&buffer, 0, 36), "hostPtr"),
        (
            Region::rect(&buffer, plain, plain.pitches(6, 0), [4, 2, 1]),
            "hostRowPitch",
        ),
        (
            Region::rect(&buffer, plain, plain.pitches(4, 10), [4, 2, 1]),
            "hostSlicePitch",
        ),
        (Region::image(&image, [0, 0], [1, 2], 6), "hostRowPitch"),
    ] {
        mentions(
            &fails(rig.queue.read(region, &mut host, NONE), InvalidValue),
            &[argument],
        );
        mentions(
            &fails(rig.queue.write(region, &host, NONE), InvalidValue),
            &[argument],
        );
    }
}

#[test]
fn spans_are_copied_unless_they_overlap() {
    let rig = Rig::new();
    let buffer = rig.buffer(&[1u8, 2, 3, 0, 0, 0]);
    fails(
        rig.queue
            .enqueue_copy_buffer((&buffer, 0), (&buffer, 2), 3, NONE),
        MemCopyOverlap,
    );
    let part = buffer.create_sub_buffer(ReadWrite, 0, 4).unwrap();
    fails(
        rig.queue
            .enqueue_copy_buffer((&part, 2), (&buffer, 1), 2, NONE),
        MemCopyOverlap,
    );
    rig.queue
        .enqueue_copy_buffer((&buffer, 0), (&buffer, 3), 3, NONE)
        .unwrap();
    assert_eq!(rig.contents::<u8>(&buffer), [1, 2, 3, 1, 2, 3]);
}

#[test]
fn pixels_move_between_images_buffers_and_the_host() {
    let rig = Rig::new();
    let (queue, first, second) = (&rig.queue, rig.image(3, 3), rig.image(3, 3));
    let whole = rig.zeros(256);
    let buffer = whole.create_sub_buffer(ReadWrite, 128, 20).unwrap();
    queue
        .write(
            Region::image(&first, [1, 1], [2, 2], 12),
            &[1u32, 2, 99, 3, 4],
            NONE,
        )
        .unwrap();
    queue
        .enqueue_copy_image((&first, [1, 1]), (&second, [0, 1]), [2, 2], NONE)
        .unwrap();
    queue
        .enqueue_copy_image_to_buffer((&second, [0, 1]), (&buffer, 4), [2, 2], NONE)
        .unwrap();
    assert_eq!(rig.contents::<u32>(&buffer), [0, 1, 2, 3, 4]);
    queue
        .enqueue_copy_buffer_to_image((&buffer, 8), (&second, [2, 0]), [1, 3], NONE)
        .unwrap();
    queue
        .enqueue_copy_image((&second, [0, 2]), (&second, [1, 0]), [1, 1], NONE)
        .unwrap();
    queue
        .enqueue_write(Region::image(&second, [0, 0], [1, 1], 0), &[7u32], NONE)
        .unwrap();

    let expected = [7, 3, 2, 99, 1, 2, 3, 99, 3, 4, 4];
    let region = Region::image(&second, [0, 0], [3, 3], 16);
    let (mut now, mut later) = ([99u32; 11], [99u32; 11]);
    queue.read(region, &mut now, NONE).unwrap();
    queue
        .enqueue_read(region, &later, NONE)
        .unwrap()
        .copy_to(&mut later)
        .unwrap();
    assert_eq!((now, later), (expected, expected));

    fails(
        queue.enqueue_copy_image((&first, [0, 0]), (&first, [1, 1]), [2, 2], NONE),
        MemCopyOverlap,
    );
    let floats = ImageDescriptor::new(3, 3).format(ChannelOrder::Rgba, ChannelType::Float);
    let floats = rig.context.create_image(ReadWrite, floats).unwrap();
    fails(
        queue.enqueue_copy_image((&first, [0, 0]), (&floats, [0, 0]), [1, 1], NONE),
        ImageFormatMismatch,
    );
}

#[test]
fn a_non_blocking_transfer_owns_its_memory() {
    let rig = Rig::new();
    let (buffer, gate) = (rig.zeros(16), rig.context.create_user_event().unwrap());
    let mut host = vec![1, 2];
    rig.queue
        .enqueue_write(&buffer, &host, Events::after(&[(&gate).into()]))
        .unwrap();
    host.fill(9);
    rig.queue
        .enqueue_write_owned(Region::buffer(&buffer, 8, 8), vec![3, 4], NONE)
        .unwrap();
    drop(rig.queue.enqueue_read(&buffer, &host, NONE).unwrap());
    let mut result = [0; 4];
    let read = rig.queue.enqueue_read(&buffer, &result, NONE).unwrap();
    let (done, finished) = callback();
    read.when_finished(|| done(()));
    assert!(!read.is_finished());

    gate.set_status(COMPLETE).unwrap();
    assert_eq!(finished.outcome(), Some(()));
    assert!(read.is_finished());
    fails(read.copy_to(&mut host), InvalidValue);
    read.copy_to(&mut result).unwrap();
    assert_eq!((host, result), (vec![9, 9], [1, 2, 3, 4]));
}
