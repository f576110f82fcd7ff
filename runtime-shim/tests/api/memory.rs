//! Making buffers, images and samplers.

use crate::support::*;

#[test]
fn new_memory_is_zero() {
    let rig = Rig::new();
    for size in [1, 100, 4096, 1 << 20] {
        // The allocator is likely to hand these bytes out again.
        rig.buffer(&vec![0xA5u8; size]).release();
        assert_eq!(rig.contents::<u8>(&rig.zeros(size)), vec![0; size]);
    }
    let mut pixels = [0xA5u8; 16 * 16 * 4];
    rig.context
        .create_image_from(ReadWrite, ImageDescriptor::new(16, 16), &pixels)
        .unwrap()
        .release();
    rig.queue
        .read(&rig.image(16, 16), &mut pixels, NONE)
        .unwrap();
    assert_eq!(pixels, [0; 16 * 16 * 4]);
}

#[test]
fn buffer_arguments_are_checked() {
    let rig = Rig::new();
    let (context, most) = (&rig.context, rig.limit(DEVICE_MAX_MEM_ALLOC_SIZE));
    for size in [0, most + 1, usize::MAX] {
        fails(context.create_buffer(ReadWrite, size), InvalidBufferSize);
    }
    fails(
        context.create_buffer_with(ReadWrite, 9, &[1, 2]),
        InvalidHostPtr,
    );
    assert_eq!(
        rig.contents::<i32>(&context.create_buffer_with(ReadOnly, 4, &[1, 2]).unwrap()),
        [1]
    );
    // 8 is OpenCL's MEM_USE_HOST_PTR.
    for flags in [0, 3, 8, 9] {
        fails(MemFlags::try_from(flags), InvalidValue);
    }
}

#[test]
fn the_embedder_can_bound_memory() {
    let rig = Rig::with(Options::new().memory_limit(1000), &[]);
    let first = rig.zeros(600);
    let part = first.create_sub_buffer(ReadWrite, 0, 600).unwrap();
    fails(
        rig.context.create_buffer(ReadWrite, 401),
        MemObjectAllocationFailure,
    );
    fails(
        rig.context
            .create_image(ReadWrite, ImageDescriptor::new(101, 1)),
        MemObjectAllocationFailure,
    );
    first.release();
    fails(
        rig.context.create_buffer(ReadWrite, 401),
        MemObjectAllocationFailure,
    );
    part.release();
    rig.zeros(1000);
}

#[test]
fn a_sub_buffer_shares_its_parents_bytes() {
    let rig = Rig::new();
    let alignment = rig.limit(DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    let parent = rig.zeros(alignment + 8);
    let part = parent.create_sub_buffer(WriteOnly, alignment, 4).unwrap();
    rig.queue.write(&part, &[7], NONE).unwrap();
    assert_eq!(rig.contents::<i32>(&parent)[alignment / 4 - 1..], [0, 7, 0]);

    let answers = |buffer: &Buffer| {
        [MEM_TYPE, MEM_FLAGS, MEM_SIZE, MEM_OFFSET]
            .map(|name| buffer.info(name).unwrap().as_u64().unwrap() as usize)
    };
    assert_eq!(answers(&part), [0x10F0, 2, 4, alignment]);
    assert_eq!(answers(&parent), [0x10F0, 1, alignment + 8, 0]);
    assert_eq!(
        part.info(MEM_ASSOCIATED_MEMOBJECT),
        Ok(Info::Buffer(parent.clone()))
    );
    assert_eq!(parent.info(MEM_ASSOCIATED_MEMOBJECT), Ok(Info::Null));
    assert_eq!(
        part.info(MEM_CONTEXT),
        Ok(Info::Context(rig.context.clone()))
    );

    parent.release();
    assert_eq!(rig.contents::<i32>(&part), [7]);
}

#[test]
fn sub_buffer_arguments_are_checked() {
    let rig = Rig::new();
    let parent = rig.context.create_buffer(ReadOnly, 1024).unwrap();
    for (origin, size) in [
        (0, 0),
        (0, 1025),
        (1024, 1),
        (512, usize::MAX),
        (usize::MAX - 511, 1024),
    ] {
        fails(
            parent.create_sub_buffer(ReadOnly, origin, size),
            InvalidValue,
        );
    }
    fails(parent.create_sub_buffer(ReadWrite, 0, 4), InvalidValue);
    fails(parent.create_sub_buffer(WriteOnly, 0, 4), InvalidValue);
    fails(
        parent.create_sub_buffer(ReadOnly, 4, 4),
        MisalignedSubBufferOffset,
    );
    let part = parent.create_sub_buffer(ReadOnly, 0, 4).unwrap();
    fails(part.create_sub_buffer(ReadOnly, 0, 4), InvalidMemObject);
}

#[test]
fn every_listed_image_format_keeps_its_pixels() {
    let rig = Rig::new();
    let formats = rig.context.supported_image_formats(ReadWrite).unwrap();
    assert!(formats.contains(&ImageDescriptor::new(0, 0)));
    for mut descriptor in formats {
        (descriptor.width, descriptor.height) = (3, 2);
        let pixels: Vec<u8> = (0..6 * descriptor.pixel_size().unwrap() as u8).collect();
        let image = rig
            .context
            .create_image_from(ReadWrite, descriptor, &pixels)
            .unwrap();
        let mut back = vec![0u8; pixels.len()];
        rig.queue.read(&image, &mut back, NONE).unwrap();
        assert_eq!(back, pixels, "{descriptor:?}");
    }
}

#[test]
fn an_image_is_made_from_rows_with_gaps() {
    let rig = Rig::new();
    let descriptor = ImageDescriptor::new(1, 2).row_pitch(5);
    let image = rig
        .context
        .create_image_from(ReadOnly, descriptor, &[1u8, 2, 3, 4, 0, 5, 6, 7, 8, 0])
        .unwrap();
    let mut pixels = [0u8; 8];
    rig.queue.read(&image, &mut pixels, NONE).unwrap();
    assert_eq!(pixels, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(image.descriptor(), Ok(descriptor));
    let names = [
        MEM_TYPE,
        MEM_FLAGS,
        MEM_SIZE,
        IMAGE_WIDTH,
        IMAGE_HEIGHT,
        IMAGE_ELEMENT_SIZE,
        IMAGE_ROW_PITCH,
    ];
    assert_eq!(
        names.map(|name| image.info(name).unwrap().as_u64().unwrap()),
        [0x10F1, 4, 8, 1, 2, 4, 5]
    );
}

#[test]
fn image_arguments_are_checked() {
    let rig = Rig::new();
    let (context, new) = (&rig.context, ImageDescriptor::new);
    let (widest, tallest) = (
        rig.limit(DEVICE_IMAGE2D_MAX_WIDTH),
        rig.limit(DEVICE_IMAGE2D_MAX_HEIGHT),
    );
    for descriptor in [
        new(0, 1),
        new(1, 0),
        new(widest + 1, 1),
        new(1, tallest + 1),
        new(1, 1).row_pitch(4),
    ] {
        fails(
            context.create_image(ReadWrite, descriptor),
            InvalidImageSize,
        );
    }
    let from = |descriptor| context.create_image_from(ReadWrite, descriptor, &[0u8; 15]);
    fails(from(new(2, 1).row_pitch(7)), InvalidImageSize);
    fails(from(new(2, 2)), InvalidHostPtr);
    fails(from(new(1, 2).row_pitch(8)), InvalidHostPtr);
    fails(from(new(1, 2).row_pitch(usize::MAX)), InvalidHostPtr);
    fails(
        from(new(1, 1).format(ChannelOrder::Rgb, ChannelType::Float)),
        ImageFormatNotSupported,
    );
    fails(ChannelOrder::try_from(0x10BD), InvalidImageFormatDescriptor);
    fails(ChannelType::try_from(0), InvalidImageFormatDescriptor);
}

#[test]
fn samplers_never_leave_the_image() {
    let rig = Rig::new();
    // ADDRESS_NONE
    fails(AddressingMode::try_from(0x1130), InvalidValue);
    fails(FilterMode::try_from(0x1142), InvalidValue);
    for mode in [AddressingMode::Repeat, AddressingMode::MirroredRepeat] {
        fails(
            rig.context.create_sampler(false, mode, FilterMode::Nearest),
            InvalidValue,
        );
    }
    let sampler = rig
        .context
        .create_sampler(true, AddressingMode::Repeat, FilterMode::Linear)
        .unwrap();
    assert_eq!(
        sampler.info(SAMPLER_NORMALIZED_COORDS),
        Ok(Info::Bool(true))
    );
    assert_eq!(
        sampler.info(SAMPLER_ADDRESSING_MODE),
        Ok(Info::UInt(0x1133))
    );
    assert_eq!(sampler.info(SAMPLER_FILTER_MODE), Ok(Info::UInt(0x1141)));
    assert_eq!(
        sampler.info(SAMPLER_CONTEXT),
        Ok(Info::Context(rig.context))
    );
    fails(sampler.info(0x1150), InvalidValue);
}
