//! Building programs.

use crate::support::*;

#[test]
fn a_program_shows_only_what_its_author_wrote() {
    let rig = Rig::new();
    let source = "\u{feff}// é\r\nint helper(int x) { return x; }
        kernel void main(global int *a) { a[0] = helper(5); }
        kernel void second(constant float4 *c, local uint *l, ulong n, write_only image2d_t i, sampler_t s) {}";
    let program = rig.program(source);
    assert_eq!(
        program.info(PROGRAM_SOURCE),
        Ok(Info::String(source.into()))
    );
    assert_eq!(
        program.info(PROGRAM_CONTEXT),
        Ok(Info::Context(rig.context.clone()))
    );
    assert_eq!(program.info(PROGRAM_NUM_DEVICES), Ok(Info::UInt(1)));
    assert_eq!(
        program.info(PROGRAM_DEVICES),
        Ok(Info::Devices(vec![rig.device.clone()]))
    );
    mentions(
        &fails(program.create_kernel("helper"), InvalidKernelName),
        &["helper", "second"],
    );

    let [main, second] = &program.create_kernels().unwrap()[..] else {
        panic!("there are two")
    };
    assert_eq!(
        main.info(KERNEL_FUNCTION_NAME),
        Ok(Info::String("main".into()))
    );
    assert_eq!(
        main.info(KERNEL_PROGRAM),
        Ok(Info::Program(program.clone()))
    );
    assert_eq!(
        main.info(KERNEL_CONTEXT),
        Ok(Info::Context(rig.context.clone()))
    );
    fails(main.info(0x1192), InvalidValue);
    assert_eq!(second.info(KERNEL_NUM_ARGS), Ok(Info::UInt(5)));
    let describe = |index| {
        let arg = second.arg_info(index).unwrap();
        format!(
            "{} {} {} {}",
            arg.address_qualifier, arg.access_qualifier, arg.type_name, arg.name
        )
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(describe),
        [
            "constant none float4 c",
            "local none uint l",
            "private none ulong n",
            "private write_only image2d_t i",
            "private none sampler_t s"
        ]
    );
    fails(second.arg_info(5), InvalidArgIndex);

    let out = rig.zeros(4);
    main.set_arg(0, &out).unwrap();
    fails(main.set_arg(1, &4u64), InvalidArgIndex);
    rig.run(main, 1);
    assert_eq!(rig.contents::<i32>(&out), [5]);
}

#[test]
fn the_build_log_is_the_diagnostics() {
    let rig = Rig::new();
    fails(rig.context.create_program(""), InvalidValue);
    let source = "kernel void k(global int *a) {\n#ifndef FIXED\n    goto end; end: ;\n#endif\n}";
    let program = rig.context.create_named_program("jump.cl", source).unwrap();
    let info = |name| program.build_info(&rig.device, name).unwrap();
    assert_eq!(info(PROGRAM_BUILD_STATUS), Info::Int(BUILD_NONE));
    fails(program.create_kernel("k"), InvalidProgramExecutable);

    let message = fails(program.build(None, "-w"), BuildProgramFailure);
    mentions(&message, &["jump.cl:3:5", "goto"]);
    mentions(
        info(PROGRAM_BUILD_LOG).as_str().unwrap(),
        &["jump.cl:3:5", "goto"],
    );
    assert_eq!(
        program.diagnostics(&rig.device).unwrap()[0]
            .location()
            .line(),
        3
    );
    assert_eq!(info(PROGRAM_BUILD_STATUS), Info::Int(BUILD_ERROR));
    assert_eq!(info(PROGRAM_BUILD_OPTIONS), Info::String("-w".into()));
    fails(program.create_kernels(), InvalidProgramExecutable);

    program.build(None, "-DFIXED").unwrap();
    assert_eq!(info(PROGRAM_BUILD_STATUS), Info::Int(BUILD_SUCCESS));
    assert_eq!(info(PROGRAM_BUILD_LOG), Info::String(String::new()));
    fails(program.build_info(&rig.device, 0x1184), InvalidValue);
    fails(
        program.build_info(&cpu(&WebCl::new()), PROGRAM_BUILD_LOG),
        InvalidDevice,
    );

    // A failed build takes the place of a good one.
    fails(program.build(None, ""), BuildProgramFailure);
    fails(program.create_kernel("k"), InvalidProgramExecutable);
}

#[test]
fn build_arguments_are_checked() {
    let rig = Rig::new();
    let program = rig.context.create_program(COPY).unwrap();
    fails(program.build(Some(&[]), ""), InvalidValue);
    fails(
        program.build(Some(&[cpu(&WebCl::new())]), ""),
        InvalidDevice,
    );
    for options in [
        "-I /",
        "-cl-std=CL2.0",
        "-cl-strict-aliasing",
        "-g",
        "-W",
        "x",
        "-D",
        "-D -w",
        "-D 1a",
        "-D=1",
        "-D \"A",
        "-w\0",
    ] {
        fails(program.build(None, options), InvalidBuildOptions);
        fails(
            program.build_in_background(None, options, drop),
            InvalidBuildOptions,
        );
    }
    program.build(None, "").unwrap();
    let kernel = program.create_kernel("copy").unwrap();
    fails(program.build(None, ""), InvalidOperation);
    kernel.release();
    program.build(None, "").unwrap();
}

#[test]
fn options_reach_our_preprocessor_and_checker() {
    let rig = Rig::with(Options::new(), &["KHR_fp64"]);
    let source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void k(global int *a) { a[0] = A; a[1] = B; a[2] = TWICE(C); a[3] = __FAST_RELAXED_MATH__; a[4] = sizeof(1.0); }";
    let program = rig.context.create_program(source).unwrap();
    // `get_global_id` is not in the source. If it reached the driver, it could be in ours.
    let options = "-D A -DB=7 \t-D \"C=1 + 2\" -DTWICE(x)=2*(x) -D get_global_id=; -D ulong=char \
                   -cl-fast-relaxed-math -cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable";
    program.build(None, options).unwrap();
    let (kernel, out) = (program.create_kernel("k").unwrap(), rig.zeros(20));
    kernel.set_arg(0, &out).unwrap();
    rig.run(&kernel, 1);
    assert_eq!(rig.contents::<i32>(&out), [1, 7, 6, 1, 4]);
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let rig = Rig::new();
    let program = rig
        .context
        .create_program(&format!("#pragma odd\n{COPY}"))
        .unwrap();
    let warnings = |options| {
        program
            .build(None, options)
            .map(|()| program.diagnostics(&rig.device).unwrap().len())
    };
    assert_eq!(
        [warnings(""), warnings("-w"), warnings("-w -Werror")],
        [Ok(1), Ok(0), Ok(0)]
    );
    mentions(
        &fails(warnings("-Werror"), BuildProgramFailure),
        &["error", "odd"],
    );
}

#[test]
fn a_background_build_gives_its_verdict_to_the_callback() {
    let rig = Rig::new();
    for (source, accepted) in [(COPY, true), ("kernel void k(", false)] {
        let (program, (done, verdict)) = (rig.context.create_program(source).unwrap(), callback());
        program.build_in_background(None, "", done).unwrap();
        assert_eq!(verdict.outcome().unwrap().is_ok(), accepted);
        assert_eq!(program.create_kernels().is_ok(), accepted);
    }
}

#[test]
fn a_second_build_waits_for_the_first() {
    let rig = Rig::new();
    let source: String = (0..300)
        .map(|i| COPY.replace("copy", &format!("copy{i}")))
        .collect();
    let program = rig.context.create_program(&source).unwrap();
    // The first build may win the race, so this tries until it has seen one that did not.
    let seen_busy = (0..50).any(|_| {
        let (done, verdict) = callback();
        program.build_in_background(None, "", done).unwrap();
        let status = program
            .build_info(&rig.device, PROGRAM_BUILD_STATUS)
            .unwrap();
        let second = program.build(None, "");
        verdict.outcome().unwrap().unwrap();
        second.is_err_and(|error| {
            error.kind() == InvalidOperation && status == Info::Int(BUILD_IN_PROGRESS)
        })
    });
    assert!(seen_busy);
}

#[test]
fn every_one_of_many_background_builds_ends() {
    let rig = Rig::new();
    let start = |number: usize| {
        let (program, (done, verdict)) = (
            rig.context
                .create_program("kernel void k(global int *a) { *a = N; }")
                .unwrap(),
            callback(),
        );
        let options = if number.is_multiple_of(2) {
            "-D N=1"
        } else {
            ""
        };
        program.build_in_background(None, options, done).unwrap();
        verdict
    };
    let verdicts: Vec<_> = (0..40).map(start).collect();
    for (number, verdict) in verdicts.into_iter().enumerate() {
        assert_eq!(verdict.outcome().unwrap().is_ok(), number.is_multiple_of(2));
    }
}

#[test]
fn a_kernel_may_have_any_name() {
    let rig = Rig::new();
    let long = "k".repeat(255);
    // The first two are functions of PoCL's library, which `tgamma` and `atan2` call.
    for name in ["gammafk", "atan2kf_u1", "main", "memset", &long] {
        let out = rig.buffer(&[5.0f32]);
        let source = format!(
            "kernel void {name}(global float *a) {{ *a = round(tgamma(*a) + atan2(*a, *a)); }}"
        );
        let kernel = rig.program(&source).create_kernel(name).unwrap();
        kernel.set_arg(0, &out).unwrap();
        rig.run(&kernel, 1);
        assert_eq!(rig.contents::<f32>(&out), [25.0], "{name}");
    }
    for name in ["size_t", "uint", "float4"] {
        let source = format!("kernel void {name}(global int *a) {{ *a = 7; }}");
        let out = rig.zeros(4);
        rig.run(&rig.kernel(&source, &[(&out).into()]), 1);
        assert_eq!(rig.contents::<i32>(&out), [7], "{name}");
    }
}
