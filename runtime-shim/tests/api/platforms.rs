//! Platforms, devices, contexts and queues.

use crate::support::*;

#[test]
fn without_a_driver_the_error_says_what_to_install() {
    in_own_process(
        &[
            ("OCL_ICD_VENDORS", "/nonexistent"),
            ("OCL_ICD_FILENAMES", ""),
        ],
        || {
            let webcl = WebCl::new();
            mentions(
                &fails(webcl.platforms(), DeviceNotFound),
                &["pocl-opencl-icd"],
            );
            mentions(
                &fails(webcl.create_context(DeviceType::Default), DeviceNotFound),
                &["apt install"],
            );
            assert!(webcl.supported_extensions().is_empty());
            assert!(!webcl.enable_extension("KHR_fp64"));
        },
    );
}

#[test]
fn an_object_found_twice_is_the_same_object() {
    let Rig {
        webcl,
        device,
        context,
        queue,
    } = Rig::new();
    assert_eq!(webcl.platforms(), webcl.platforms());
    assert_eq!(cpu(&webcl), device);
    assert_ne!(cpu(&WebCl::new()), device);
    assert_ne!(device.id(), device.platform().id());
    assert_eq!(
        device.info(DEVICE_PLATFORM),
        Ok(Info::Platform(device.platform().clone()))
    );
    assert_eq!(
        context.info(CONTEXT_DEVICES),
        Ok(Info::Devices(vec![device.clone()]))
    );
    assert_eq!(context.info(CONTEXT_NUM_DEVICES), Ok(Info::UInt(1)));
    assert_eq!(queue.info(QUEUE_CONTEXT), Ok(Info::Context(context)));
    assert_eq!(queue.info(QUEUE_DEVICE), Ok(Info::Device(device)));
}

#[test]
fn devices_are_found_by_type() {
    let webcl = WebCl::new();
    let device = cpu(&webcl);
    let platform = device.platform();
    assert!(platform.devices(DeviceType::All).unwrap().contains(&device));
    assert_eq!(platform.devices(DeviceType::Default).unwrap().len(), 1);
    fails(platform.devices(DeviceType::Accelerator), DeviceNotFound);
    fails(DeviceType::try_from(0x1234), InvalidDeviceType);
    fails(DeviceType::try_from(0x2 | 0x4), InvalidDeviceType);
}

#[test]
fn contexts_are_made_in_four_ways() {
    let webcl = WebCl::new();
    let device = cpu(&webcl);
    assert_eq!(
        webcl
            .create_context(DeviceType::Default)
            .unwrap()
            .devices()
            .len(),
        1
    );
    assert!(
        webcl
            .create_context(DeviceType::Cpu)
            .unwrap()
            .devices()
            .contains(&device)
    );
    assert!(
        device
            .platform()
            .create_context(DeviceType::All)
            .unwrap()
            .devices()
            .contains(&device)
    );
    let twice = [device.clone(), device.clone()];
    assert_eq!(
        webcl.create_context_for(&twice).unwrap().devices(),
        twice[..1]
    );

    fails(webcl.create_context(DeviceType::All), InvalidDeviceType);
    fails(
        webcl.create_context(DeviceType::Accelerator),
        DeviceNotFound,
    );
    fails(
        device.platform().create_context(DeviceType::Accelerator),
        DeviceNotFound,
    );
    fails(webcl.create_context_for(&[]), InvalidValue);
    fails(WebCl::new().create_context_for(&twice), InvalidDevice);
}

#[test]
fn every_device_query_is_answered_within_the_specification() {
    let rig = Rig::new();
    for name in DEVICE_TYPE..=DEVICE_OPENCL_C_VERSION {
        // 0x101A is DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, which WebCL removed.
        assert_eq!(rig.device.info(name).is_ok(), name != 0x101A, "{name:#x}");
    }
    assert_eq!(rig.limit(DEVICE_TYPE), 2);
    assert_eq!(rig.limit(DEVICE_ADDRESS_BITS), 64);
    assert_eq!(rig.limit(DEVICE_EXECUTION_CAPABILITIES), 1);
    assert_eq!(rig.limit(DEVICE_IMAGE3D_MAX_DEPTH), 0);
    assert!(rig.limit(DEVICE_SINGLE_FP_CONFIG) < 0x80);
    assert!(rig.limit(DEVICE_MAX_MEM_ALLOC_SIZE) >= rig.limit(DEVICE_GLOBAL_MEM_SIZE) / 4);
    assert_eq!(rig.device.info(DEVICE_ENDIAN_LITTLE), Ok(Info::Bool(true)));
    assert!(matches!(
        rig.device.info(DEVICE_MAX_WORK_ITEM_SIZES),
        Ok(Info::Sizes([(1..), (1..), (1..)]))
    ));
}

#[test]
fn queries_that_webcl_lacks_are_refused() {
    let rig = Rig::new();
    // Each is OpenCL's own: reference counts, host pointers, binaries and the like.
    fails(rig.device.platform().info(0x0920), InvalidValue);
    fails(rig.device.info(0x103F), InvalidValue);
    fails(rig.context.info(0x1080), InvalidValue);
    fails(rig.queue.info(0x1092), InvalidValue);
    fails(rig.zeros(4).info(0x1103), InvalidValue);
    fails(rig.image(1, 1).info(0x1105), InvalidValue);
    fails(rig.marker().info(0x11D2), InvalidValue);
    fails(
        rig.context.create_program(COPY).unwrap().info(0x1166),
        InvalidValue,
    );
}

#[test]
fn queues_have_the_properties_asked_for() {
    let rig = Rig::new();
    for bits in 0..4 {
        let queue = rig
            .context
            .create_queue(Some(&rig.device), bits.try_into().unwrap())
            .unwrap();
        assert_eq!(queue.info(QUEUE_PROPERTIES), Ok(Info::UInt(bits.into())));
    }
    fails(QueueProperties::try_from(4), InvalidValue);
    fails(
        rig.context
            .create_queue(Some(&cpu(&WebCl::new())), QueueProperties::NONE),
        InvalidDevice,
    );
}

#[test]
fn devices_of_one_context_keep_their_own_builds() {
    in_own_process(&[("POCL_DEVICES", "basic pthread")], || {
        let webcl = WebCl::new();
        let devices = cpu(&webcl).platform().devices(DeviceType::Cpu).unwrap();
        assert!(devices[1].enable_extension("KHR_fp64"));
        let context = webcl.create_context_for(&devices).unwrap();
        let queue = |index: usize| {
            context
                .create_queue(Some(&devices[index]), QueueProperties::NONE)
                .unwrap()
        };
        assert_eq!(
            queue(1).info(QUEUE_DEVICE),
            Ok(Info::Device(devices[1].clone()))
        );

        let program = context
            .create_program(
                "kernel void k(global int *a) { a[0] += N; }
                 #ifdef cl_khr_fp64
                 kernel void differs(float x) {}
                 #else
                 kernel void differs(int x) {}
                 #endif",
            )
            .unwrap();
        program.build(Some(&devices[..1]), "-D N=1").unwrap();
        assert_eq!(
            program.build_info(&devices[1], PROGRAM_BUILD_STATUS),
            Ok(Info::Int(BUILD_NONE))
        );
        let buffer = context.create_buffer(ReadWrite, 4).unwrap();
        let kernel = program.create_kernel("k").unwrap();
        kernel.set_arg(0, &buffer).unwrap();
        fails(
            queue(1).enqueue_kernel(&kernel, NdRange::new([1]), NONE),
            InvalidProgramExecutable,
        );
        fails(
            kernel.work_group_info(Some(&devices[1]), KERNEL_WORK_GROUP_SIZE),
            InvalidDevice,
        );
        kernel.release();

        program.build(Some(&devices[1..]), "-D N=10").unwrap();
        fails(program.create_kernel("differs"), InvalidKernelDefinition);
        let [kernel] = &program.create_kernels().unwrap()[..] else {
            panic!("only `k` agrees")
        };
        fails(
            kernel.work_group_info(None, KERNEL_WORK_GROUP_SIZE),
            InvalidDevice,
        );
        kernel.set_arg(0, &buffer).unwrap();
        let mut sum = [0];
        for (index, expected) in [(0, 1), (1, 11)] {
            let queue = queue(index);
            queue
                .enqueue_kernel(kernel, NdRange::new([1]), NONE)
                .unwrap();
            queue.read(&buffer, &mut sum, NONE).unwrap();
            assert_eq!(sum, [expected]);
        }
    });
}

#[test]
fn a_cpu_can_pass_for_a_gpu() {
    let rig = Rig::with(Options::new().cpu_as_gpu(true), &[]);
    let gpus = rig.device.platform().devices(DeviceType::Gpu).unwrap();
    assert!(gpus.contains(&rig.device));
    assert_eq!(rig.limit(DEVICE_TYPE), u32::from(DeviceType::Gpu) as usize);
    assert_eq!(rig.limit(DEVICE_MAX_WORK_GROUP_SIZE), 256);

    let size = rig.zeros(4);
    let source = "kernel void k(global int *size) { atomic_max(size, get_local_size(0)); }";
    let kernel = rig.kernel(source, &[(&size).into()]);
    let wide = NdRange::new([32, 32]).local([32, 32]);
    fails(rig.launch(&kernel, wide), InvalidWorkGroupSize);
    rig.run(&kernel, 1 << 16);
    assert_eq!(rig.contents::<i32>(&size), [256]);

    // Another root sees what it is.
    assert!(Rig::new().limit(DEVICE_MAX_WORK_GROUP_SIZE) > 256);
}
