//! Extensions and masking.

use crate::support::*;

const DOUBLES: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *out, double x) { out[0] = x + 1e-12; }";

const HALVES: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half *a, global half *sum, global half4 *wide) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + (half)1;
    wide[i] = (half4)(a[i]) * (half4)(1, 2, 4, -1);
}";

fn text(info: Result<Info>) -> String {
    info.unwrap().as_str().unwrap().to_owned()
}

#[test]
fn only_webcl_extensions_show() {
    let rig = Rig::new();
    let known = ["KHR_fp16", "KHR_fp64", "WEBCL_validation_info"];
    let supported = rig.device.supported_extensions();
    assert!(supported.contains(&"KHR_fp64") && supported.iter().all(|name| known.contains(name)));
    assert_eq!(
        text(rig.device.info(DEVICE_EXTENSIONS)),
        supported.join(" ")
    );
    let platform = rig.device.platform();
    assert_eq!(
        text(platform.info(PLATFORM_EXTENSIONS)),
        platform.supported_extensions().join(" ")
    );
    for name in [
        "cl_khr_icd",
        "cl_khr_fp64",
        "KHR_gl_sharing",
        "WEBCL_system_info",
        "",
    ] {
        assert!(!rig.webcl.enable_extension(name));
        assert!(!platform.enable_extension(name));
        assert!(!rig.device.enable_extension(name));
    }
}

#[test]
fn details_are_masked_until_a_privileged_page_asks() {
    let rig = Rig::with(Options::new().allow_system_info(true), &[]);
    let (device, platform) = (&rig.device, rig.device.platform());
    let details = || {
        let of_platform = [PLATFORM_NAME, PLATFORM_VENDOR, PLATFORM_VERSION]
            .map(|name| text(platform.info(name)));
        let of_device = [
            DEVICE_NAME,
            DEVICE_VENDOR,
            DEVICE_VERSION,
            DEVICE_OPENCL_C_VERSION,
            DRIVER_VERSION,
        ];
        [
            of_platform.as_slice(),
            &of_device.map(|name| text(device.info(name))),
        ]
        .concat()
    };
    let masked = details();
    assert_eq!(
        masked,
        [
            "WebCL platform",
            "WebCL",
            "WebCL 1.0",
            "WebCL CPU",
            "WebCL",
            "WebCL 1.0",
            "WebCL C 1.0",
            "1.0"
        ]
    );
    assert_eq!(text(platform.info(PLATFORM_PROFILE)), "WEBCL_PROFILE");
    assert_eq!(
        [DEVICE_VENDOR_ID, DEVICE_MAX_CLOCK_FREQUENCY].map(|name| rig.limit(name)),
        [0, 0]
    );
    assert!(rig.limit(DEVICE_GLOBAL_MEM_SIZE).is_power_of_two());
    assert!(!text(device.info(DEVICE_EXTENSIONS)).contains("cl_"));
    assert_eq!(rig.limit(DEVICE_DOUBLE_FP_CONFIG), 0);

    assert!(rig.webcl.enable_extension("WEBCL_system_info"));
    assert!(
        details()
            .iter()
            .zip(&masked)
            .all(|(real, masked)| real != masked)
    );
    assert!(text(device.info(DEVICE_VERSION)).starts_with("WebCL 1.0 OpenCL"));
    mentions(
        &text(device.info(DEVICE_EXTENSIONS)),
        &["WEBCL_system_info", " cl_khr_fp64"],
    );
    assert!(!device.supported_extensions().contains(&"cl_khr_fp64"));
    assert_ne!(rig.limit(DEVICE_DOUBLE_FP_CONFIG), 0);
}

#[test]
fn an_extension_is_enabled_at_any_level_and_never_retroactively() {
    let levels: [fn(&Rig) -> bool; 3] = [
        |rig| rig.webcl.enable_extension("KHR_fp64"),
        |rig| rig.device.platform().enable_extension("khr_FP64"),
        |rig| rig.device.enable_extension("KHR_fp64"),
    ];
    for enable in levels {
        let rig = Rig::new();
        assert_eq!(rig.limit(DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), 0);
        assert!(enable(&rig));
        assert!(rig.limit(DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) > 0);
        let build = |context: &Context| context.create_program(DOUBLES).unwrap().build(None, "");
        mentions(&fails(build(&rig.context), ExtensionNotEnabled), &["fp64"]);
        build(&rig.webcl.create_context_for(&[rig.device]).unwrap()).unwrap();
    }
}

#[test]
fn doubles_run() {
    let rig = Rig::with(Options::new(), &["KHR_fp64"]);
    let out = rig.zeros(8);
    rig.run(&rig.kernel(DOUBLES, &[(&out).into(), (&1.0f64).into()]), 1);
    assert_eq!(rig.contents::<f64>(&out), [1.0 + 1e-12]);
}

#[test]
fn halves_need_their_extension() {
    let program = Rig::new().context.create_program(HALVES).unwrap();
    fails(program.build(None, ""), ExtensionNotEnabled);
}

#[test]
fn halves_are_offered_as_if_native_unless_the_embedder_says_no() {
    let queries = [
        DEVICE_HALF_FP_CONFIG,
        DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
        DEVICE_NATIVE_VECTOR_WIDTH_HALF,
    ];
    let rig = Rig::new();
    assert_eq!(queries.map(|name| rig.limit(name)), [0; 3]);
    assert!(rig.webcl.enable_extension("KHR_fp16"));
    let [config, preferred, native] = queries.map(|name| rig.limit(name));
    // Subnormals, infinities and rounding to nearest.
    assert!(config & 7 == 7 && preferred > 0 && native > 0);

    let options = Options::new().emulate_fp16(false).allow_system_info(true);
    let rig = Rig::with(options, &["WEBCL_system_info"]);
    let is_native = text(rig.device.info(DEVICE_EXTENSIONS)).contains("cl_khr_fp16");
    assert_eq!(rig.device.enable_extension("KHR_fp16"), is_native);
    assert_eq!(rig.limit(DEVICE_NATIVE_VECTOR_WIDTH_HALF) > 0, is_native);
}

#[test]
fn halves_run() {
    for max_variants in [0, 4] {
        let rig = Rig::with(Options::new().max_variants(max_variants), &["KHR_fp16"]);
        assert!(rig.limit(DEVICE_NATIVE_VECTOR_WIDTH_HALF) > 0);
        // 1.5 and 2048. In half precision, and only there, 2048 + 1 is 2048.
        let (a, sum, wide) = (rig.buffer(&[0x3E00u16, 0x6800]), rig.zeros(6), rig.zeros(8));
        let kernel = rig.kernel(HALVES, &[(&a).into(), (&sum).into(), (&wide).into()]);
        for (items, stray) in [(1, 0), (2, 0), (64, 0x3C00)] {
            rig.run(&kernel, items);
            let second = if items == 1 { 0 } else { 0x6800 };
            assert_eq!(rig.contents::<u16>(&sum), [0x4100, second, stray]);
            assert_eq!(rig.contents::<u16>(&wide), [0x3E00, 0x4200, 0x4600, 0xBE00]);
        }
    }
}

#[test]
fn validation_info_needs_its_extension() {
    let program = Rig::new().context.create_program(COPY).unwrap();
    fails(program.validate(None, ""), ExtensionNotEnabled);
    fails(
        program.validate_in_background(None, "", drop),
        ExtensionNotEnabled,
    );
    fails(program.validation_info(), ExtensionNotEnabled);
}

#[test]
fn validation_info_tells_of_the_latest_validation() {
    let rig = Rig::with(Options::new(), &["WEBCL_validation_info"]);
    let program = rig
        .context
        .create_program("#pragma odd\nkernel void k(global int *a) { a[0] = N; }")
        .unwrap();
    assert_eq!(program.validation_info().unwrap().status, -1);

    fails(program.validate(None, ""), BuildProgramFailure);
    let info = program.validation_info().unwrap();
    assert_eq!((info.status, info.source, info.info), (-2, None, None));
    mentions(&info.errors.unwrap(), &["error", "N"]);

    let (done, verdict) = callback();
    program
        .validate_in_background(None, "-D N=77", done)
        .unwrap();
    assert_eq!(verdict.outcome(), Some(Ok(())));
    let info = program.validation_info().unwrap();
    assert_eq!((info.status, info.errors), (0, None));
    mentions(&info.warnings.unwrap(), &["warning", "odd"]);
    mentions(&info.source.unwrap(), &["77", "ulong"]);
    mentions(&info.info.unwrap(), &["size_index"]);
    fails(program.create_kernel("k"), InvalidProgramExecutable);

    program.validate(None, "-D N -W").unwrap();
    assert_eq!(program.validation_info().unwrap().warnings, None);
    fails(
        program.validate(None, "-cl-mad-enable"),
        InvalidBuildOptions,
    );
    fails(
        program.validate(Some(&[cpu(&WebCl::new())]), ""),
        InvalidDevice,
    );
    fails(program.build(None, ""), BuildProgramFailure);
    assert_eq!(program.validation_info().unwrap().status, -2);
}
