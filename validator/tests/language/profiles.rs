//! What the two profiles make of the same text.

use webcl_validator::{Extension, Options, Profile, Source, validate};

use crate::kernel;

fn codes(text: &str, options: &Options) -> String {
    let validation = validate(&Source::new("test.cl", text), options);
    let codes: Vec<_> = validation
        .diagnostics()
        .iter()
        .map(|d| d.code().as_str())
        .collect();
    codes.join(" ")
}

fn native() -> Options {
    Options::new().profile(Profile::OpenCl12)
}

#[test]
fn what_only_webcl_refuses() {
    let long = format!("void {}(void) {{}}", "a".repeat(300));
    let cases = [
        ("goto", kernel("goto end; n++; end:;")),
        ("later-version", "static void f(void) {}".into()),
        (
            "later-version",
            "extern constant int c; constant int c = 1;".into(),
        ),
        ("later-version", kernel("n = !f && f;")),
        ("later-version", kernel("n = popcount(n);")),
        ("later-version", kernel("printf(\"%d\", n);")),
        ("later-version", kernel("v = read_imagef(in, i.xy);")),
        ("later-version", "kernel void k(image1d_t a) {}".into()),
        (
            "later-version",
            "kernel void k(image2d_array_t a) {}".into(),
        ),
        ("image3d", "kernel void k(image3d_t a) {}".into()),
        ("async-copy", kernel("async_work_group_copy(l, a, 4, 0);")),
        (
            "struct-argument",
            "struct s { int a; }; kernel void k(struct s a) {}".into(),
        ),
        (
            "kernel-call",
            "kernel void a(void) {} kernel void b(void) { a(); }".into(),
        ),
        (
            "address-none",
            "const sampler_t s = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;".into(),
        ),
        ("unsupported", kernel("({ n++; });")),
        ("long-identifier", long),
    ];
    for (code, text) in cases {
        assert!(codes(&text, &Options::new()).starts_with(code), "{text}");
        assert_eq!(codes(&text, &native()), "", "{text}");
    }
}

#[test]
fn what_opencl_1_2_still_reports() {
    let cases = [
        ("recursion", "kernel void k(void) { k(); }".into()),
        ("undeclared", kernel("goto nowhere;")),
        ("redefinition", kernel("here: here:;")),
        (
            "undefined-variable",
            "extern constant int c; int f(void) { return c; }".into(),
        ),
        (
            "undefined-function",
            "extern int f(void); int g(void) { return f(); }".into(),
        ),
        ("unsupported", kernel("({ n; }) + 1;")),
        ("invalid-format", kernel("printf((constant char *)c);")),
        ("invalid-format", kernel("printf(\"%*d\", n, n);")),
        ("invalid-format", kernel("printf(\"%.51f\", f);")),
        ("invalid-format", kernel("printf(\"%\");")),
        ("invalid-format", kernel("printf(\"%v2hlf\", v);")),
        ("invalid-format", kernel("printf(\"%s\", n);")),
        ("format-mismatch", kernel("printf(\"%d\", f);")),
        ("format-mismatch", kernel("printf(\"\", f);")),
        (
            "ignored-extension",
            "#pragma OPENCL EXTENSION cl_amd_printf : enable\n".into(),
        ),
    ];
    for (code, text) in cases {
        assert_eq!(codes(&text, &native()), code, "{text}");
    }
}

#[test]
fn an_extension_is_the_hosts_to_give() {
    let cases = [
        (Extension::Fp64, "void f(double d) {}"),
        (
            Extension::Int64BaseAtomics,
            "void f(global long *p) { atom_add(p, 1L); }",
        ),
        (
            Extension::Int64ExtendedAtomics,
            "void f(local ulong *p) { atom_max(p, 1UL); }",
        ),
        (
            Extension::Image3dWrites,
            "void f(write_only image3d_t i) { write_imagei(i, (int4)0, (int4)0); }",
        ),
    ];
    for (extension, text) in cases {
        assert_ne!(codes(text, &native()), "", "{text}");
        assert_eq!(codes(text, &native().enable(extension)), "", "{text}");
        assert_ne!(codes(text, &Options::new().enable(extension)), "", "{text}");
    }
}

#[test]
fn the_version_macros_follow_the_profile() {
    let text =
        "#if __OPENCL_C_VERSION__ != 120 || __OPENCL_VERSION__ != CL_VERSION_1_2\n#error\n#endif";
    assert_eq!(codes(text, &native()), "");
    assert_eq!(codes(text, &Options::new()), "error-directive");
}
