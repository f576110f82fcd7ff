//! A constant subscript outside a declared array is an error, unless a constant condition makes it dead.

use crate::{expect, kernel};

fn with_arrays(wanted: &str, bodies: &[&str]) {
    let arrays = "int t[4], m[2][3]; struct { int x[2], y; } r, rs[2]; enum { N = 4 };";
    expect(
        bodies
            .iter()
            .map(|body| (kernel(&format!("{arrays}\n{body}")), wanted)),
    );
}

#[test]
fn outside() {
    with_arrays(
        "subscript-out-of-bounds",
        &[
            "t[4] = 1;",
            "n = t[-1];",
            "t[N]++;",
            "n = 4[t];",
            "n = (t)[2 + 2];",
            "n = t[4294967296];",
            "n = t[0x8000000000000000];",
            "n = t[sizeof t];",
            "const int j = 9; n = t[j];",
            "n = m[2][0];",
            "n = m[0][3];",
            "n = m[n][3];",
            "n = m[2][n];",
            "n = r.x[2];",
            "n = rs[2].y;",
            "n = rs[2].x[0];",
            "int *p = &t[5];",
            "int *p = &t[-1];",
            "f = v[4];",
            "f = v.xy[2];",
            "n = \"ab\"[3];",
            "local int tile[2]; tile[2] = 0;",
            "int (*p)[4] = &t; n = (*p)[4];",
            "int one[1]; one[1] = 0;",
        ],
    );
}

#[test]
fn inside_or_not_an_access() {
    with_arrays(
        "",
        &[
            "n = t[0] + t[3] + m[1][2] + v[3] + \"ab\"[2];",
            "int *end = &t[4]; end = &m[2][0]; end = m[2]; end = &rs[2].y; end = t + 9;",
            "n = sizeof t[9] + a[-1] + a[1000];",
            "global struct { int count, data[1]; } *p = 0; n = p->data[5];",
        ],
    );
    expect([("int f(int t[2]) { return t[2]; }".to_owned(), "")]);
}

#[test]
fn dead() {
    with_arrays(
        "",
        &[
            "if (N > 4) t[4] = 1;",
            "if (N == 4) n = 1; else t[4] = 1;",
            "if (n) ; else if (1) ; else if (t[4]) t[5] = 1;",
            "if (n && N > 4) { while (n) t[4] = 1; }",
            "if (!(n || N == 4)) t[4] = 1;",
            "n = N > 4 && t[4]; n = N == 4 || t[4] + 1; n = N > 4 ? t[4] : 1 ? 2 : t[5];",
            "while (0) t[4] = 1; for (; N < 0; t[4]++) t[5] = 1;",
            "if (N <= 4) return; t[4] = 1;",
            "switch (N) { default: t[4] = 1; break; case 4: return; } t[5] = 1;",
            "switch (N) { default: switch (N) { default: t[4] = 1; } case 4: ; }",
            "while (n) { if (N <= 4) continue; t[4] = 1; }",
            "switch (N) { case 5: t[4] = 1; break; case 4: break; default: t[9] = 1; }",
        ],
    );
}

#[test]
fn live_again() {
    with_arrays(
        "subscript-out-of-bounds",
        &[
            "if (0) ; t[4] = 1;",
            "if (0) ; else t[4] = 1;",
            "if (n) return; t[4] = 1;",
            "if (n || 0) t[4] = 1;",
            "n = 0 && n || t[4];",
            "n = (0 ? 1 : 2) + t[4];",
            "n = sizeof n + t[4];",
            "i = (int4)(0) && t[4];",
            "do t[4] = 1; while (0);",
            "for (;;) break; t[4] = 1;",
            "switch (n) { case 0: if (0) { case 1: t[4] = 1; } }",
            "switch (N) { case 4: n++; case 5: t[4] = 1; }",
            "switch (N) { case 5: return; } t[4] = 1;",
            "switch (N) { case 5: return; default: break; } t[4] = 1;",
            "switch (N) { default: t[4] = 1; case 5: break; }",
        ],
    );
}
