//! The string of `clBuildProgram`.

use std::path::Path;

use webcl_rewriter::{BuildOptions, InvalidBuildOptions, Warnings};
use webcl_validator::{Options, Profile, Source, validate};

fn native() -> Options {
    Options::new().profile(Profile::OpenCl12)
}

#[test]
fn macros_and_paths_reach_the_validator() {
    let host = native().resolver(|path: &Path| {
        Ok((path == Path::new("my lib/a.h")).then(|| b"#define A 1".to_vec()))
    });
    let text = r#"-DB -D C=2 -D "SUM(x)=(x + 1)" -DS=\"ab\" -I "my lib" -include a.h -cl-fast-relaxed-math"#;
    let build = BuildOptions::parse(text, host).unwrap();
    let program = "_Static_assert(A + B + C + SUM(1) + sizeof S + __FAST_RELAXED_MATH__ == 10);";
    let validation = validate(&Source::new("k.cl", program), &build.language);
    assert!(
        validation.diagnostics().is_empty(),
        "{:?}",
        validation.diagnostics()
    );
}

#[test]
fn only_harmless_options_reach_the_driver() {
    let text = "-cl-finite-math-only -cl-denorms-are-zero -cl-unsafe-math-optimizations -cl-mad-enable \
                -cl-std=CL1.1 -cl-nv-verbose -cl-kernel-arg-info -Werror";
    let build = BuildOptions::parse(text, native()).unwrap();
    assert_eq!(
        build.for_driver,
        "-w -cl-mad-enable -cl-denorms-are-zero -cl-kernel-arg-info"
    );
    assert_eq!(
        (build.unknown, build.warnings),
        (vec!["-cl-nv-verbose".to_owned()], Warnings::Deny)
    );
}

#[test]
fn a_page_cannot_choose_its_language_or_files() {
    for text in ["-cl-std=CL1.2", "-I.", "-include a.h", "-x"] {
        let refusal = BuildOptions::parse(text, Options::new()).unwrap_err();
        assert!(
            matches!(refusal, InvalidBuildOptions::NotInWebCl(_)),
            "{text}"
        );
    }
    let refusal = |text| BuildOptions::parse(text, native()).unwrap_err().to_string();
    assert_eq!(
        refusal("-cl-std=CL2.0"),
        "`CL2.0` is not OpenCL C 1.2 or earlier"
    );
    assert_eq!(refusal("-D"), "`-D` needs an argument");
    assert_eq!(
        refusal("-D 1x"),
        "`-D` needs the name of a macro, and has `1x`"
    );
    assert_eq!(refusal("-I \"a"), "a quotation mark is not closed");
}
