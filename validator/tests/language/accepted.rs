//! Valid programs draw nothing, and what compilers let pass draws at most a warning.

use crate::{FP16, FP64, bodies, expect, kernel, programs};

#[test]
fn declarations() {
    programs(
        "",
        &[
            ";;; kernel void k() { ; }; ;",
            "void kernel k(void) {} __kernel inline void j(global int *restrict const p) {}",
            "kernel void main(global int *a) {}",
            "typedef void nothing; int f(nothing) { return 1; } int g(void) { return f(); }",
            "int f(int); int f(int x); int f(const int y) { return y; } int f(int);",
            "int (f)(int (x)) { return x; } int g(void), h(int), *p(void);",
            "void f(int a[3], global float b[][4], const int c[const static 2], int (*d)[2]) {}",
            "int (*row(int (*m)[4]))[4] { return m + 1; }",
            "int f(int x) { int g(int); return g(x); } int g(int y) { return y; }",
            "typedef unsigned int uint; typedef unsigned char uchar; typedef float float4 __attribute__((ext_vector_type(4)));",
            "typedef int T; typedef int T; typedef T T; T f(T x) { typedef float T; T y = x; { int T = y; return T; } }",
            "typedef int T; void f(int T) { T = 1; } struct S { T T; };",
            "void f() { int uint = 1, float4 = 2; uint * float4; }",
            "typedef float2 double2; double2 f(double2 x) { return x; }",
            "long unsigned int const a(signed b, short int unsigned c, signed char d, _Bool e);",
            "__inline __const int f(__volatile__ int x) { return x; } __inline__ void g(int *__restrict p) {}",
            "struct A; struct B { struct A *a; }; struct A { struct B b; }; int f(struct A *a) { return !a->b.a->b.a; }",
            "struct S { int x; }; void f() { struct S; struct S *p; struct S { float y; } s; p = &s; p->y = 1; }",
            "struct S { int x;; union { int i; struct { short lo, hi; }; }; }; int f(struct S s) { return s.hi + s.i; }",
            "struct S { int x }; __extension__ typedef struct S S;",
            "enum E { A, B = 5, C, }; enum { D = C + 1 }; typedef enum E E; kernel void k(enum E e, E f) {}",
            "struct Later; void f(struct Later x); struct Later { int x; }; void f(struct Later x) {}",
            "typedef global float *buffer; typedef constant int fixed; fixed one = 1; kernel void k(buffer b) {}",
            "typedef write_only image2d_t target; kernel void k(target t) { write_imagef(t, (int2)0, 1.0f); }",
            "kernel void k(global size_t *sizes, global bool *flags, global void *bytes, private int n) {}",
            "_Static_assert(sizeof(long) == 8, \"long\"); struct S { _Static_assert(1, \"\"); int x; };",
            "__attribute__((vec_type_hint(float4), work_group_size_hint(8, 1, 1))) kernel void k(int x __attribute__((unused))) {}",
            "__attribute__((always_inline)) inline int f(void) __attribute__((const, )); __attribute__(()) int g(void);",
            "constant int _wcl_name = 1;",
        ],
    );
}

#[test]
fn a_prototype_needs_a_body_only_if_it_is_called() {
    expect([
        (format!("int g(int);{}", kernel("")), ""),
        (format!("int g(int);{}", kernel("n = sizeof g(1);")), ""),
        (
            format!("int g(int);{}", kernel("g(1); g(2);")),
            "undefined-function",
        ),
        (
            "int g(int); int unused(void) { return g(1); }".into(),
            "undefined-function",
        ),
    ]);
}

#[test]
fn programs_may_define_the_names_that_webcl_lacks_or_has() {
    programs(
        "",
        &[
            "int popcount(uint x) { return x & 1; } int f(void) { return popcount(3); }",
            "uint rand(uint *seed) { return *seed *= 5; } uint f(uint s) { return rand(&s); }",
            "int f(int printf, float length, float dot) { int asm = printf; asm++; return asm + length * dot; }",
            "typedef struct { float x; } V; float dot(V a, V b) { return a.x * b.x; }
         float f(V v, float4 w) { return dot(v, v) + dot(w, w); }",
        ],
    );
}

#[test]
fn statements() {
    bodies(
        "",
        &[
            "for (;;) break; for (int j = 0, k = 1; j < k; j++, k--) continue; for (n = 0; n;) ;",
            "for (int n = 0; n < 2; n++) { int n = 1; }",
            "do n++; while (f); while (a) { if (n) break; else if (u) continue; else ; }",
            "switch (n) { int hidden; case 1: case 'a': hidden = 1; default: ; } switch (u) ; switch (n) case 0: n++;",
            "switch (n) { case 0: do { n--; case 1: if (u) { case 2: continue; } } while (n); }",
            "switch (n) { case 0: switch (n) { case 0: default: break; } default: break; }",
            "unused: n++; if (n) other: n--;",
            "__attribute__((opencl_unroll_hint(2))) for (;;) break; __attribute__((aligned(16))) int x;",
            "switch (n) { case 0: n++; __attribute__((fallthrough)); case 1: break; }",
            "return barrier(CLK_LOCAL_MEM_FENCE);",
            "local int tile[4][4], *p; local int *local shared; constant int table[] = {1}; shared = p = tile[1];",
        ],
    );
}

#[test]
fn scalars_and_pointers() {
    bodies(
        "",
        &[
            "n = u = f = 'a' + true - -+~!n; n += f; f *= n; u <<= n; f++; --f; bool b = a; b++; b |= 2;",
            "n = a && n || !c; n = n ? u : f; n ? (void)0 : barrier(0); n = (f, n), u++;",
            "a[0] = 1[a] + *(2 + a - 1) + (&a[3] - a) + (a < a + 1) + (a == 0) + (NULL != a);",
            "global void *p = a; a = p; p += 4; p = (global char *)p + 1; a = n ? p : a; a = n ? a : NULL;",
            "a = 0; a = NULL; c = (constant int *)NULL; l = (void *)0; l = (local int *)0;",
            "a = (global int *)((uintptr_t)a + 4); n = (int)(size_t)c; global const volatile int *p = a;",
            "int m[2][3]; int (*row)[3] = m, *first = *m, (*all)[2][3] = &m, (*open)[] = m; n = (*all)[1][2] + (*open)[7];",
            "n = sizeof n + sizeof(int[3]) + sizeof(int){1} + sizeof \"ab\" + vec_step(v) + vec_step(int3) + __alignof__(v);",
            "int *p = (int[]){1, 2}; p = &(int){3}; (int){4} = 5; n = (struct { int x; }){.x = 1}.x;",
            "constant char *text = \"a\" \"b\"; char copy[] = \"ab\"; n = text[0] + \"xyz\"[n];",
            "n = (min)(n, 1) + ((max))(n, 2); __typeof__(n + f) x = 1.5f; __typeof__(*a) *p = a;",
            "const int size = 2 + 2; int t[size * 2]; switch (n) { case size: ; }",
            "(void)in; (void)s; (void)v; (void)a; in; n;",
            "f = 1.0 + .5e1 + 0x1p-2 + 1.f + M_PI; v = v * 2.0;",
        ],
    );
    programs(
        "",
        &[
            "typedef struct { int t[2]; float2 v; } S; S g(void) { S s = {0}; return s; }
         int f(S a) { S b = a; b = g(); a = 1 ? a : b; return g().t[1] + g().v.y + (a = b).t[0]; }",
        ],
    );
}

#[test]
fn vectors() {
    bodies(
        "",
        &[
            "v = (float4)(1, 2, 3, 4) + (float4)(v.xy, 1, n) * (float4)(f) - (float4)n / (float4)(v);",
            "v = 1; v += n; v = 2 * v / f; i = i % 3 << 1L >> (char4)(1) & ~i; i++; i = -i; i <<= u;",
            "i = v < v; i = v == 0; i = !i || i && 1; v = i ? v : 0; v = i ? 1.0f : 2; v = n ? v : 0;",
            "v.xy = v.zw; v.lo.x = v.hi.s1; v.s31 = v.even + v.odd; v.w++; v.xz *= 2; f = v.S0;",
            "float16 w = v.xyzwxyzwxyzwxyzw; w.sAf = w.s01; float3 t = v.xyz; v.lo = t.hi; t.odd = v.lo;",
            "f = v[n] + (v + v)[1] + v.xy[u]; v[n] = 1; float4 *p = &v; p->x = p->lo.y;",
            "f = (float4)(1, 2, 3, 4).z + ((float2)(f)).y; v = (float4)(float)n; v = (float4){v.xy, 1, 2};",
            "float4 w = {1, 2, 3, 4}, z = {}, t[2] = {v, {1, 2, 3, 4}}; uchar4 b = 1; b = b + (uchar)1;",
            "i = convert_int4_sat_rte(v) + as_int4(v); n = any(i) + as_int(f);",
        ],
    );
}

#[test]
fn samplers_are_constants_or_parameters() {
    let flags = "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST";
    let read = |sampler: &str| format!("v = read_imagef(in, {sampler}, (int2)(0));");
    expect([
        (
            format!("const sampler_t g = {flags};") + &kernel(&read("g")),
            "",
        ),
        (
            format!("constant sampler_t g = {flags};") + &kernel(&read("g")),
            "",
        ),
        (
            kernel(&format!("sampler_t t = {flags}, w = t; {}", read("w"))),
            "",
        ),
        (kernel(&format!("const sampler_t t = s; {}", read("t"))), ""),
        (kernel(&read(flags)), ""),
    ]);
}

#[test]
fn half_and_double() {
    expect([
        (
            format!(
                "{FP64}{}",
                kernel("double2 d = 1.0; d.x += f; f = sqrt(d.y);")
            ),
            "",
        ),
        (
            format!(
                "{FP16}{}",
                kernel("half h = 1.5h; half4 w = h; f = h * w.x + 1;")
            ),
            "",
        ),
        (
            kernel("global half *h = (global half *)a; f = vload_half(0, &h[1] + sizeof *h);"),
            "",
        ),
    ]);
}

#[test]
fn leniencies_draw_one_warning() {
    bodies(
        "incompatible-pointer",
        &[
            "global float *p = a;",
            "global uint *p; p = a;",
            "n = a == (global float *)a;",
            "global void *p = n ? a : (global float *)a;",
        ],
    );
    bodies(
        "discarded-qualifier",
        &[
            "const int x = 1; int *p = &x;",
            "volatile int x; int *p = &x;",
        ],
    );
    bodies("pointer-integer", &["n = a;", "a = n;", "n = a == 1;"]);
    bodies(
        "excess-initializer",
        &[
            "int t[1] = {1, 2, 3};",
            "int x = {1, 2};",
            "char t[2] = \"abc\";",
            "char t[] = {\"abc\", 1, 2};",
            "union { int x; float y; } w = {1, 2, 3};",
        ],
    );
    bodies(
        "constant-range",
        &["f = 1e39f;", "f = 1e300;", "n /= 0;", "n = n % (1 - 1);"],
    );
    bodies(
        "unknown-attribute",
        &[
            "int x __attribute__((shiny(1, (2), \"three\")));",
            "typedef struct { int x; } S __attribute__((packed));",
        ],
    );
    bodies(
        "nonstandard",
        &[
            "long long x;",
            "n = 1ULL;",
            "f = 1.0L;",
            "f = v.r;",
            "n = 'ab';",
            "const x = 1;",
            "int;",
            "{ local int x; }",
            "{ constant int x = 1; }",
        ],
    );
}

#[test]
fn a_missing_return_is_noticed_only_where_it_can_happen() {
    let function = |body: &str| format!("int f(int n) {{ {body} }}");
    let complete = [
        "if (n) return 1; else return 2;",
        "for (;;) if (n++) return 1;",
        "while (1) { while (n) break; }",
        "do { return 1; } while (0);",
        "switch (n) { case 0: n++; default: return 1; }",
        "if (sizeof n == 4) return 1;",
    ];
    let incomplete = [
        "",
        "return;",
        "if (n) return 1;",
        "for (;;) if (n++) break;",
        "do { if (n) continue; return 1; } while (0);",
        "switch (n) { case 0: return 1; }",
        "switch (n) { case 0: break; default: return 1; }",
    ];
    expect(complete.map(|body| (function(body), "")));
    expect(incomplete.map(|body| (function(body), "missing-return")));
}
