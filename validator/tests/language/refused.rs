//! Each refusal, however it is spelt. Every program here has one fault and draws one diagnostic.

use webcl_validator::{Code, Options, Source, validate};

use crate::{FP16, FP64, bodies, expect, kernel, programs, run};

#[test]
fn goto() {
    bodies(
        "goto",
        &[
            "goto end; end: ;",
            "if (0) goto end; end: ;",
            "go\\\nto end; end: ;",
            "#define CAT(a, b) a##b\nCAT(go, to) end; end: ;",
            "goto *a;",
        ],
    );
    programs("goto", &["void unused(void) { again: goto again; }"]);
}

#[test]
fn what_webcl_removes() {
    programs(
        "image3d",
        &[
            "kernel void k(image3d_t a, image3d_t b) { get_image_width(a); }",
            "typedef image3d_t volume;",
            "void unused(read_only image3d_t);",
        ],
    );
    bodies(
        "async-copy",
        &[
            "async_work_group_copy(l, a, 4, 0);",
            "async_work_group_strided_copy(l, a, 4, 2, 0);",
            "(wait_group_events)(0, 0);",
            "event_t e;",
        ],
    );
    programs(
        "struct-argument",
        &[
            "struct S { int x; }; kernel void k(struct S s) {}",
            "typedef union { int x; } U; typedef const U V; kernel void k(V u) {}",
            "struct S { int x; }; kernel void k(struct S s); void k(struct S s) {}",
        ],
    );
    programs(
        "kernel-call",
        &[
            "kernel void j() {} kernel void k() { j(); }",
            "kernel void j() {} void unused() { if (0) j(); }",
            "void j(); kernel void k() { j(); } kernel void j() {}",
        ],
    );
}

#[test]
fn later_versions() {
    programs(
        "later-version",
        &[
            "static int f(void) { return 1; }",
            "inline static int f(void) { return 1; }",
            "static constant int x = 1;",
            "extern constant int x;",
            "extern int f(void);",
            "kernel void k(image1d_t a) {}",
            "kernel void k(read_only image2d_array_t a) {}",
            "kernel void k(image1d_buffer_t a) {}",
            "kernel void k(read_write image2d_t a) { get_image_width(a); }",
            "kernel void k(read_only write_only image2d_t a) {}",
            "kernel void k(global atomic_int *a) {}",
            "void f(__generic int *p) {}",
            "int printf(constant char *); kernel void k() { printf(\"\"); }",
        ],
    );
    bodies(
        "later-version",
        &[
            "static int x = 1;",
            "printf(\"%d\", n);",
            "n = popcount(n);",
            "v = read_imagef(in, (int2)(0));",
            "n = !f;",
            "n = n && f;",
            "i = !v;",
        ],
    );
}

#[test]
fn recursion() {
    programs(
        "recursion",
        &[
            "int f(int n) { return f(n); }",
            "void g(void); void f(void) { g(); } void g(void) { f(); } kernel void k() { f(); }",
            "void f(void) { if (0) (f)(); }",
            "void f(void) { void g(void); g(); } void h(void) { f(); } void g(void) { h(); }",
            "#define SELF f\nint f(void) { int t[1] = { SELF() }; return 0; }",
        ],
    );
    programs("", &["int f(void) { return sizeof f(); }"]);
}

#[test]
fn function_pointers() {
    programs(
        "function-pointer",
        &[
            "void f(int (*g)(int)) { g(1); }",
            "void f(int g(int)) {}",
            "typedef int F(int); void f(F *g) {}",
            "struct S { void (*g)(void); };",
            "int (*f(void))(int);",
            "void g(void) {} void f(void) { (void)g; }",
            "void g(void) {} void f(void) { (*g)(); }",
            "void g(void) {} ulong f(void) { return (ulong)&g; }",
            "void f(ulong x) { ((void (*)(void))x)(); }",
            "int f(void) { return sizeof(sin); }",
        ],
    );
}

#[test]
fn what_opencl_c_leaves_out_of_c() {
    bodies(
        "variable-length-array",
        &[
            "int t[n]; t[0] = 1;",
            "typedef int T[2][n + 1];",
            "n = sizeof(int[n]);",
            "int (*p)[get_local_size(0)];",
            "const int m = n; local int t[m];",
            "volatile const int m = 1; int t[m];",
            "struct { int count; int data[]; } *p;",
        ],
    );
    programs("variable-length-array", &["void f(int n, int t[n]) {}"]);
    bodies(
        "bit-field",
        &[
            "struct { int x : 1; int y; } b; b.x = b.y;",
            "struct { int : 3; } b;",
        ],
    );
    programs(
        "variadic-function",
        &["void f(int n, ...) {} void g(void) { f(1, 2); }"],
    );
    bodies(
        "inline-assembly",
        &[
            "asm(\"nop\");",
            "asm volatile (\"nop\" : : : \"memory\");",
            "__asm__ __volatile__(\"\");",
            "int x __asm(\"r0\");",
        ],
    );
    programs(
        "inline-assembly",
        &["__asm__(\"nop\");", "int f(void) __asm__(\"printf\");"],
    );
    bodies(
        "unsupported",
        &[
            "register int x;",
            "auto int x;",
            "float _Complex z;",
            "n = ({ int t = 1; t; });",
            "n = n ?: 1;",
            "switch (n) { case 1 ... 3: ; }",
            "int t[4] = {[0 ... 3] = 1};",
            "typedef int T __attribute__((vector_size(16)));",
            "__attribute__((address_space(1))) int *p;",
        ],
    );
    bodies(
        "unavailable-function",
        &["memcpy(a, c, 4);", "__builtin_unreachable();"],
    );
}

#[test]
fn kernel_signatures() {
    programs(
        "kernel-return",
        &[
            "__kernel add(global int *a) {}",
            "kernel int k() { return 1; }",
        ],
    );
    programs(
        "kernel-parameter",
        &[
            "kernel void k(size_t n) {}",
            "kernel void k(const ptrdiff_t n) {}",
            "typedef uintptr_t A; typedef A B; kernel void k(B n) {}",
            "typedef unsigned long size_t; kernel void k(size_t n) {}",
            "kernel void k(ulong n); kernel void k(size_t n) {}",
            "kernel void k(bool b) {}",
            "kernel void k(int *p) {}",
            "kernel void k(int t[4]) {}",
            "kernel void k(global int *global *p) {}",
            "kernel void k(int) {}",
        ],
    );
    programs(
        "invalid-attribute",
        &[
            "__attribute__((reqd_work_group_size(1, 0, 1))) kernel void k() {}",
            "__attribute__((reqd_work_group_size(1, 1, 1))) void f() {}",
            "struct S { int x __attribute__((aligned(3))); };",
        ],
    );
}

#[test]
fn address_spaces() {
    programs(
        "invalid-address-space",
        &[
            "int x;",
            "const float x = 1;",
            "global int x = 1;",
            "local int x;",
            "constant char *x = \"\";",
            "void f(void) { local int x; }",
            "void f(global int x) {}",
            "struct S { local int x; };",
            "global int f(void);",
            "typedef global int G; kernel void k(local G *p) {}",
        ],
    );
    bodies(
        "invalid-address-space",
        &["global int x;", "n = (local int){1};"],
    );
    bodies(
        "address-space-mismatch",
        &[
            "l = a;",
            "l = (local int *)a;",
            "int *p = (int *)c;",
            "void *p = a;",
            "typedef local int *L; l = (L)(global void *)a;",
            "a = &n;",
            "char *text = \"\";",
            "n = a == l;",
            "n = a - l;",
            "a = n ? a : c;",
            "local int **p = &a;",
            "void *p = 0; a = p;",
        ],
    );
}

#[test]
fn images_and_samplers_stay_opaque() {
    bodies(
        "invalid-image",
        &[
            "image2d_t copy = in;",
            "image2d_t *p;",
            "image2d_t t[2];",
            "struct { image2d_t m; } x;",
            "in = in;",
            "&in;",
            "n = (int)in;",
            "get_image_width((image2d_t)n);",
            "get_image_width(n ? in : in);",
            "get_image_width((n, in));",
            "read_only int x;",
        ],
    );
    programs(
        "invalid-image",
        &[
            "image2d_t f(image2d_t x) { return x; }",
            "typedef read_only image2d_t I; kernel void k(write_only I x) {}",
        ],
    );
    bodies(
        "invalid-sampler",
        &[
            "sampler_t t = n;",
            "const sampler_t t = CLK_ADDRESS_CLAMP | n;",
            "read_imagef(in, n, (int2)(0));",
            "read_imagef(in, (sampler_t)n, (int2)(0));",
            "read_imagef(in, n ? s : s, (int2)(0));",
            "sampler_t t;",
            "sampler_t t = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR | CLK_FILTER_NEAREST;",
            "sampler_t t = CLK_ADDRESS_CLAMP | CLK_ADDRESS_MIRRORED_REPEAT;",
            "local sampler_t t = CLK_ADDRESS_CLAMP;",
            "s = CLK_ADDRESS_CLAMP;",
            "n = s | 1;",
            "union { sampler_t s; int n; } x;",
            "&s;",
        ],
    );
    programs("invalid-sampler", &["sampler_t g = CLK_ADDRESS_CLAMP;"]);
    bodies(
        "address-none",
        &[
            "const sampler_t t = CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;",
            "const sampler_t t = CLK_FILTER_LINEAR;",
            "read_imagef(in, 0, (int2)(0));",
            "sampler_t t = CLK_ADDRESS_CLAMP ^ CLK_ADDRESS_CLAMP;",
        ],
    );
    bodies(
        "no-overload",
        &[
            "write_imagef(in, (int2)(0), v);",
            "read_imagef(out, s, (int2)(0));",
        ],
    );
}

#[test]
fn half_and_double_need_their_pragmas() {
    let uses = [
        "double d; double e;",
        "double4 d;",
        "typedef double real;",
        "n = sizeof(double);",
        "f = convert_double(f);",
        "f = sqrt((double)f);",
        "half h;",
        "local half t[4];",
        "half4 h;",
        "f = (half)f;",
        "f = 1.0h;",
        "f = *(global half *)a;",
        "*(global half *)a = f;",
        "((global half *)a)[1]++;",
    ];
    bodies("missing-pragma", &uses);
    for text in uses {
        let validation = validate(&Source::new("test.cl", kernel(text)), &Options::new());
        let [only] = validation.diagnostics() else {
            panic!("{text}")
        };
        assert_eq!(only.code(), Code::ExtensionNotEnabled);
        let help = only.help().unwrap();
        assert!(
            help.contains("--enable KHR_fp") && help.contains("#pragma"),
            "{help}"
        );
    }
    assert!(
        !run(&kernel("half h;")).diagnostics()[0]
            .render()
            .contains("--enable")
    );
    let disabled = "#pragma OPENCL EXTENSION cl_khr_fp64 : disable\n";
    expect([
        (
            format!("{FP64}double f(void);\n{disabled}double g(void);"),
            "missing-pragma",
        ),
        ("kernel void k(half h) {}".into(), "missing-pragma"),
        (format!("{FP16}kernel void k(half h) {{}}"), ""),
        (format!("half f(void);\n{FP16}"), "missing-pragma"),
    ]);
}

#[test]
fn types_and_names() {
    bodies(
        "undeclared",
        &[
            "x = x + 1;",
            "g(1); g(2);",
            "flaot x = 1; x++;",
            "n = (real)f;",
            "enum E e;",
        ],
    );
    bodies(
        "redefinition",
        &[
            "int n;",
            "int x; float x;",
            "typedef int T; typedef float T;",
            "struct S { int x, x; };",
            "struct S { int x; union { int x; }; };",
            "struct S { int x; }; struct S { int x; };",
            "struct S { int x; }; union S *p;",
            "enum { A, A };",
        ],
    );
    programs(
        "redefinition",
        &[
            "void f(void) {} void f(void) {}",
            "int f(int); int f(float x) { return 1; } int g(void) { return f(1); }",
            "constant int f = 1; void f(void);",
            "typedef int uint;",
            "void f(void) {} kernel void f(void);",
        ],
    );
    bodies(
        "invalid-type",
        &[
            "unsigned float x;",
            "short long x;",
            "int char x;",
            "signed unsigned x;",
            "int t[0];",
            "int t[-1];",
            "restrict int x;",
            "struct {} x;",
        ],
    );
    bodies(
        "incomplete-type",
        &[
            "void x;",
            "int t[];",
            "int t[2][];",
            "struct S x;",
            "struct S { struct S x; };",
            "struct S *p; p++;",
            "struct S *p; p->x;",
            "n = sizeof(void);",
            "n = sizeof s;",
        ],
    );
    bodies(
        "invalid-literal",
        &[
            "f = 1f;",
            "n = 08;",
            "n = 0x;",
            "n = 1uu;",
            "f = 1e;",
            "f = 0x1.8;",
            "f = 1.0ff;",
            "n = 18446744073709551616;",
            "n = '';",
            r"n = '\x100';",
            r"n = '\777';",
        ],
    );
}

#[test]
fn expressions() {
    bodies(
        "type-mismatch",
        &[
            "v = i;",
            "f = v;",
            "v = v.xy;",
            "f = a;",
            "f += v;",
            "n = a[f];",
            "if (v) ;",
            "n = f ? 1 : 2;",
            "switch (f) ;",
            "n = barrier(0);",
            "return 1;",
            "int t[1.5f];",
        ],
    );
    bodies(
        "invalid-operands",
        &[
            "v + i;",
            "i * f;",
            "i + u;",
            "(char4)(1) + 1;",
            "v + v.xy;",
            "f % 2;",
            "v & v;",
            "~f;",
            "v++;",
            "n << i;",
            "i << i.xy;",
            "a + a;",
            "a * 2;",
            "a + f;",
            "-a;",
            "*n;",
            "n[1];",
            "n(1);",
            "a - (global char *)a;",
            "(char4)(1) ? v : v;",
            "struct { int x; } x; x == x;",
        ],
    );
    bodies(
        "invalid-cast",
        &[
            "(int4)v;",
            "(float)v;",
            "(float)a;",
            "(global int *)f;",
            "(int[1])n;",
        ],
    );
    bodies(
        "not-assignable",
        &[
            "c[0] = 1;",
            "const int x = 1; x++;",
            "n + 1 = 2;",
            "(int)n = 1;",
            "+n = 1;",
            "(n, n) = 1;",
            "(n ? n : n) = 1;",
            "n++ = 1;",
            "int t[1]; t = 0;",
            "v.xx = 1;",
            "v.xx.x = 1;",
            "\"ab\"[0] = 0;",
            "struct { const int x; } x, y; x = y;",
            "const struct { int t[1]; } x = {0}; x.t[0] = 1;",
            "enum { A }; A = 1;",
        ],
    );
    bodies("not-addressable", &["&v.x;", "&v[1];", "&1;", "&(n + 1);"]);
    bodies(
        "unknown-member",
        &[
            "n.x;",
            "v->x;",
            "struct { int x; } x; x.y;",
            "struct { int x; } *p; p.x;",
        ],
    );
    bodies(
        "invalid-swizzle",
        &[
            "v.xy.z;", "v.s4;", "v.xs0;", "v.xyzwx;", "v.s;", "v.xyz.w;", "v.xg;",
        ],
    );
    bodies(
        "vector-literal",
        &[
            "(float4)(1, 2);",
            "(float4)(v, 1);",
            "(float4)(i.xy, 1, 2);",
            "float4 w = {0};",
        ],
    );
    bodies(
        "argument-count",
        &["get_global_id();", "convert_int(f, f);"],
    );
    programs("argument-count", &["void f(); void g(void) { f(1); }"]);
}

#[test]
fn statements_and_initialisers() {
    bodies(
        "misplaced-statement",
        &["break;", "switch (n) { default: continue; }", "case 1: ;"],
    );
    bodies(
        "duplicate-case",
        &[
            "switch (n) { case 1: case 2 - 1: ; }",
            "switch (u) { case -1: case 0xffffffff: ; }",
            "switch (n) { default: default: ; }",
        ],
    );
    bodies(
        "not-constant",
        &[
            "switch (n) { case n: ; }",
            "enum { A = n };",
            "constant int x = n;",
        ],
    );
    programs(
        "not-constant",
        &[
            "constant float x[] = {1, 2 * sqrt(2.0f), sqrt(3.0f)};",
            "constant int x = 1 / (sizeof(int) - 4 ? 1 : x);",
            "constant int y = 1; constant uint x = (uint)&y;",
            "constant int *constant x = (constant int *)64;",
        ],
    );
    bodies(
        "invalid-initializer",
        &[
            "local int x = 1;",
            "constant int x;",
            "int t[2] = 1;",
            "int t[] = {};",
            "int t[2] = {[2] = 1};",
            "int t[2] = {[-1] = 1};",
            "int t[2] = {.x = 1};",
            "struct { int x; } x = {[0] = 1};",
        ],
    );
    bodies(
        "static-assertion",
        &["_Static_assert(sizeof(size_t) == 4, \"32 bits\");"],
    );
}
