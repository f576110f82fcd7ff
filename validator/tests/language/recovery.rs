//! After a fault, later ones are still found, and none is invented.

use crate::{bodies, expect, kernel, programs, run};

#[test]
fn a_later_fault_is_still_found() {
    let broken = [
        "n = 1\nn = 2;",
        "n = (1 + ;",
        "n = min(1, 2;",
        "int t[2] = {1 2}; t[0] = 1;",
        "int t[] = {1, ); t[0] = 1;",
        "if (n { n = 1; } else { n = 2; }\n",
        "for (int j = 0; j < 4, j++) { a[j] = j; }\n",
        "for (int j = 0; j < ; j++) { if (j) break; }\n",
        "while (n) { n = ; }",
        "else n = 1;",
        "int local = 1;",
        "int 1x, y; y = 1;",
        "struct S { int x y; int z; } r; r.y = r.z;",
        "struct S { x; int z; } r; r.x = r.z;",
        "enum { A B }; n = A + B;",
        "switch (n) { case 1 n++; case 2: break; }",
        "switch (n) { default: }",
        "if (n) int x;",
    ];
    expect(broken.map(|body| {
        (
            kernel(&format!("{body} c[0] = 1;")),
            "syntax not-assignable",
        )
    }));
}

#[test]
fn what_was_reported_fits_everywhere() {
    bodies(
        "undeclared",
        &[
            "v = sqrt(x) + x[1].y * -*x; if (x) a[x] = (float4)(x, 1); x(1); n = x ? &x : sizeof x;",
            "T t = {1, {2}, .x = 3}, *p = &t; p->x = t.y; T m[2]; m[5] = t;",
            "struct { T t; int x; } r = {1, 2}; r.x = r.t.y;",
            "int t[N]; t[9] = sizeof t; switch (n) { case N: case N: ; }",
        ],
    );
    programs(
        "undeclared",
        &["T f(T x) { return x; } int g(void) { return f(1).x; }"],
    );
}

#[test]
fn functions_that_could_not_be_read() {
    programs(
        "syntax",
        &[
            "int f(int x int y) { return x; }\nint g(void) { return f(1, 2); }",
            "int f(int); int g(void) { return f(1); }\nint f(int x,) { return x; }",
            "void f(void) { if (1) {\n}\nvoid g(void) { }\nvoid h(void) { g(); }",
            "void f(void) { } }\nvoid g(void) { f(); }",
            "void f(void) { if (1) {",
            "struct S { int x;",
            "typedef struct { int x; } S\nint f(S s) { return s.x; }",
        ],
    );
}

#[test]
fn faults_are_pointed_at_exactly() {
    for (body, place, advice) in [
        ("n = lenght(v);", "lenght", "`length`"),
        ("int total; totl = 1;", "totl", "`total`"),
        ("flaot4 w;", "flaot4", "`float4`"),
        ("uint32_t w;", "uint32_t", "`uint`"),
        ("struct S { int x; }; S w;", "S", "`struct S`"),
        ("float half = 0.5f;", "half", "another name"),
        ("int local = 1;", "local", "another name"),
        ("n = WIDTH;", "WIDTH", "-D WIDTH="),
        ("struct { int mass; } b; b.mas = 1;", "mas", "`mass`"),
        ("i = (v + v);", "(v + v)", "convert_int4"),
        ("f = f % 2;", "f % 2", "fmod"),
        ("l = (local char *)a;", "(local char *)a", "`global char *`"),
        ("int t[3]; t[1 + 2] = 0;", "1 + 2", "0 to 2"),
        (
            "constant float x = 2 * sqrt(2.0f);",
            "sqrt(2.0f)",
            "cannot be called",
        ),
        ("float length; length = length(v);", "length", "hides"),
    ] {
        let text = kernel(body);
        let validation = run(&text);
        let [only] = validation.diagnostics() else {
            panic!("{body}: {validation:?}")
        };
        assert_eq!(&text[only.location().range()], place);
        assert!(
            only.help().is_some_and(|help| help.contains(advice)),
            "{only}"
        );
    }
}
