//! The rules of `-Wall`: what each finds, and the right code beside it that it must leave alone.

use webcl_validator::{Code, Extension, Level, Options, Source, validate};

fn drawn(body: &str, options: &Options) -> String {
    let text = format!(
        "void fill(int *p) {{ *p = 1; }}\nvoid sync() {{ barrier(1); }}\ntypedef struct {{ int a[2], b, z[1]; }} S;\n\
         kernel void k(global int *a, local int *t, int n, uint u) {{\n\
         int l = get_local_id(0), g = get_global_id(0); a[g] = l;\n{body}\n}}"
    );
    let validation = validate(&Source::new("k.cl", text), options);
    let codes: Vec<_> = validation
        .diagnostics()
        .iter()
        .map(|it| it.code().as_str())
        .collect();
    codes.join(" ")
}

#[track_caller]
fn rule(code: &str, wrong: &[&str], right: &[&str]) {
    let all = Options::new().all_warnings(true).enable(Extension::Fp64);
    let cases = wrong
        .iter()
        .map(|body| (body, code))
        .chain(right.iter().map(|body| (body, "")));
    let failed: Vec<_> = cases
        .map(|(body, wanted)| (body, wanted, drawn(body, &all)))
        .filter(|it| it.1 != it.2)
        .collect();
    assert!(failed.is_empty(), "{failed:#?}");
    for body in wrong {
        assert_eq!(
            drawn(body, &Options::new().enable(Extension::Fp64)),
            "",
            "{body}"
        );
    }
}

#[test]
fn out_of_bounds() {
    rule(
        "out-of-bounds",
        &[
            "int w[3] = {0}; a[g] = *(w + 5);",
            "int w[3] = {0}, *p = w + 1; a[g] = p[2];",
            "int w[3] = {0}, i = 3; if (n) a[g] = w[i];",
            "int w[4]; for (int j = 0; j <= 4; j++) w[j] = 1;",
            "int w[4]; for (int j = 4; j > 0; j = j - 1) w[j] = 1;",
            "int w[4]; for (uint j = 0; j != 6; j += 2) w[j] = 1;",
            "int w[4], j = 0; while (j < 4) { w[j + 1] = 1; j++; }",
            "int w[4]; for (int j = 0; j < n; j++) w[j - 1] = 1;",
            "int w[6]; for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) w[2 * i + j] = 1;",
            "int w[2][2]; for (int j = 0; j < 3; j++) w[j][0] = 1;",
            "S s; for (int j = 0; j < 3; j++) s.a[j] = 1;",
            "int w[3] = {0}; a[g] = *(int *)((char *)w + 10);",
            "t[l - 1] = 0;",
            "int x = 0; a[g] = (&x)[1];",
        ],
        &[
            "int w[4]; for (int j = 0; j < 4; j++) w[j] = 1;",
            "int w[4]; for (int j = 0; j <= 4; j += 3) w[j] = 1;",
            "int w[4]; for (int j = 0; j <= 4; j++) if (j < 4) w[j] = 1;",
            "int w[4]; for (int j = 0; j <= 4; j++) a[g] = j < 4 && (w[j] = 1);",
            "int w[4]; for (int j = 0; j < 9; j++) { w[j] = 1; if (a[j]) break; }",
            "int w[4]; for (int j = 0; j < 9; j++) { if (a[j]) continue; w[j] = 1; }",
            "int w[4]; for (int j = 0; j < 5; j++) { w[j] = 1; j += 5; }",
            "int w[4]; for (int i = 0; i < 4; i++) for (int j = 0; j < i; j++) w[i - 1] = 1;",
            "int w[4]; for (int j = 9; j < 4; j++) w[j] = 1;",
            "int w[4], i = 4; if (i < 4) w[i] = 1;",
            "int w[4], i = 4; if (n) i = 0; w[i] = 1;",
            "int w[4], i = 4; fill(&i); w[i] = 1;",
            "int w[4], i = 4; switch (i) { case 1: w[i] = 1; }",
            "int w[4], *end = w + 4; end[-1] = 1;",
            "int w[2][2]; for (int j = 0; j < 4; j++) w[0][j] = 1;",
            "for (int j = 0; j < 4; j++) ((global S *)a)[g].z[j] = 1;",
            "if (l == 0) return; t[l - 1] = 0;",
            "if (g % 64) t[l - 1] = 0;",
        ],
    );
}

#[test]
fn uninitialized() {
    rule(
        "uninitialized",
        &[
            "int x; a[g] = x + x;",
            "int x = x + 1; a[g] = x;",
            "int x; if (n) x = 1; else a[g] = x;",
            "int x; for (int j = 0; j < n; j++) if (a[j]) x += j;",
            "int x; for (int j = 0; j < n; j++) { a[g] = x; x = j; }",
            "int w[4]; for (int j = 0; j < 4; j++) w[j] += j;",
            "int4 v; v.x += 1;",
            "S s; a[g] = s.b;",
            "global int *p; p[g] = 1;",
            "local int w[8]; a[g] = w[l];",
            "int x; if (n) { x = 1; return; } a[g] = x;",
        ],
        &[
            "int x; if (n) x = 1; a[g] = x;",
            "int x; fill(&x); a[g] = x;",
            "int w[4]; fill(w); a[g] = w[0];",
            "int x; for (int j = 0; j < n; j++) { if (j) a[g] = x; x = j; }",
            "int x; for (int i = 0; i < n; i++) { for (int j = 0; j < i; j++) a[g] = x; x = i; }",
            "int x; while (1) { if (a[g]) { x = 1; break; } } a[g] = x;",
            "int x; switch (n) { case 0: x = 1; case 1: a[g] = x; }",
            "int x; a[g] = n && (x = n) ? x : 0;",
            "int x; a[g] = sizeof x;",
            "int4 v; v.x = 1; a[g] = v.x;",
            "int x; if (0) a[g] = x;",
            "local int w; if (l == 0) w = 1; sync(); a[g] = w;",
        ],
    );
}

#[test]
fn missing_barrier() {
    rule(
        "missing-barrier",
        &[
            "t[l] = g; a[g] = t[l + 1];",
            "if (g < n) t[l] = g; if (l > 0) a[g] = t[l - 1];",
            "t[l] = g; a[g] = t[0];",
            "t[l] = g; a[g] = t[63 - l];",
            "t[l] = g; a[g] = t[get_local_size(0) - 1 - l];",
            "t[l] = g; if (l == 0) for (int j = 0; j < n; j++) a[g] += t[j];",
            "local int w[8][9]; int y = get_local_id(1); w[y][l] = g; a[g] = w[l][y];",
            "local int w[8][9]; int y = get_local_id(1); w[y][l] = g; a[g] = w[y + 1][l];",
            "local int w; if (l == 0) w = n; a[g] = w;",
            "for (int s = 32; s > 0; s >>= 1) if (l < s) t[l] += t[l + s];",
        ],
        &[
            "t[l] = g; barrier(CLK_LOCAL_MEM_FENCE); a[g] = t[l + 1];",
            "t[l] = g; sync(); a[g] = t[l + 1];",
            "t[l] = g; a[g] = t[l];",
            "t[l] = g; a[g] = t[l + 64];",
            "t[2 * l] = g; a[g] = t[2 * l + 1];",
            "t[l] = g; if (l == 0) a[g] = t[0];",
            "if (l % 2 == 0) { t[l] = g; a[g] = t[l + 1]; }",
            "if (n) t[l] = g; else a[g] = t[l + 1];",
            "t[0] = n; a[g] = t[0];",
            "local int w[64]; w[l] = g; a[g] = t[l + 1];",
            "volatile local int *v = t; v[l] = g; a[g] = v[l + 1];",
            "for (int s = 32; s > 0; s >>= 1) { if (l < s) t[l] += t[l + s]; barrier(1); }",
            "for (int j = 64; j < n; j += 64) t[l] += t[l + j];",
            "for (int s = 32; s > 1; s >>= 1) { barrier(1); int j = l + l / s * s; t[j] = g; a[g] = t[j + s]; }",
        ],
    );
}

#[test]
fn data_race() {
    rule(
        "data-race",
        &[
            "a[0] += g;",
            "if (g >= n) return; a[n]++;",
            "if (a[g] > 3) *a = *a + 1;",
            "t[0] = max(t[0], g);",
            "a[get_group_id(0)] += t[l];",
            "for (int j = g; j < n; j += 64) a[0] |= j;",
            "t[a[g] & 15]++;",
        ],
        &[
            "a[g] += n;",
            "if (g == 0) a[0] += n;",
            "if (l < 1) t[0]++;",
            "if (l) return; a[0]++;",
            "a[0] = 1;",
            "a[t[l]] += g;",
            "atomic_inc(a);",
            "while (atomic_xchg(a, 1)); a[1]++;",
            "int x = 0; x += g; a[g] = x;",
        ],
    );
    let alone = "kernel void k(global int *a) { a[0]++; }";
    assert!(
        validate(
            &Source::new("k.cl", alone),
            &Options::new().all_warnings(true)
        )
        .diagnostics()
        .is_empty()
    );
}

#[test]
fn arithmetic() {
    rule(
        "division-by-zero",
        &["int d = 0; a[g] /= d;", "int d = n - n; a[g] = n % d;"],
        &["int d = 0; if (d) a[g] /= d;", "float d = 0; a[g] = n / d;"],
    );
    rule(
        "oversized-shift",
        &[
            "a[g] = n << 32;",
            "a[g] >>= -1;",
            "int s = 40; a[g] = 1 << s;",
            "a[g] = ((char2)(n) << 8).x;",
        ],
        &[
            "a[g] = n << 31;",
            "a[g] = 1L << 40;",
            "a[g] = (char)n << 9;",
            "a[g] = sizeof n == 8 ? n >> 32 : 0;",
        ],
    );
    rule(
        "invalid-dimension",
        &[
            "a[g] = get_local_size(3);",
            "int d = -1; a[g] = get_group_id(d);",
        ],
        &["a[g] = get_group_id(n) + get_num_groups(2);"],
    );
    rule(
        "single-precision",
        &["a[g] *= 0.1; a[g] *= 0.2;", "a[g] = -M_PI * n;"],
        &["a[g] *= 0.5;", "a[g] *= 0.1f;", "float x = 0.1; a[g] = x;"],
    );
}

#[test]
fn wording() {
    rule(
        "assignment-as-condition",
        &["if (n = 1) a[g] = 0;", "while (n = a[g]) a[g]--;"],
        &["if ((n = a[g])) a[g] = 0;"],
    );
    rule(
        "unsigned-comparison",
        &["a[g] = u >= 0;", "a[g] = 0 > u - n;"],
        &[
            "a[g] = n >= 0 && u > 0;",
            "#define LOW 0\na[g] = u >= LOW;",
            "#define OK(x) (x >= 0)\na[g] = OK(u);",
        ],
    );
    rule(
        "no-effect",
        &["n == 3;", "a[g] + 1;", "max(n, 1);", "a[n++] == 1;"],
        &[
            "(void)n;",
            "n && (a[g] = 1);",
            "#define TRACE(x) 0\nTRACE(n);",
            "atomic_inc(a);",
        ],
    );
    rule(
        "empty-if",
        &["if (n); a[g] = 0;", "#define N 2\nif (n > N) ; a[g] = 0;"],
        &[
            "if (n) {}",
            "if (n)\n;",
            "if (n); else a[g] = 0;",
            "#define TRACE(x)\nif (n) TRACE(n);",
        ],
    );
    rule(
        "precedence",
        &["a[g] = n & 1 == 0;", "a[g] = n != 0 | u;"],
        &[
            "a[g] = (n & 1) == 0;",
            "a[g] = n & (u == 0);",
            "a[g] = n < 1 & g < 2 & l < 3;",
        ],
    );
    rule(
        "unused-variable",
        &["int x;", "int x = n;", "local int w[2];"],
        &[
            "int x __attribute__((unused));",
            "int x; x = 1;",
            "#define SPARE int x\nSPARE;",
        ],
    );
}

#[test]
fn a_comment_silences_one_rule_on_one_line() {
    let all = Options::new().all_warnings(true);
    for (body, wanted) in [
        (
            "int x; n == 3; // webcl-allow: no-effect",
            "unused-variable",
        ),
        (
            "int x; n == 3; /* webcl-allow: no-effect, unused-variable */",
            "",
        ),
        (
            "  // webcl-allow: no-effect (a reason)\r\nn == 3;\nn == 4;",
            "no-effect",
        ),
        ("a[g] = 1; // webcl-allow: no-effect\nn == 3;", "no-effect"),
        ("a[g] = n / 0; //webcl-allow:constant-range", ""),
        ("a[g] = x; // webcl-allow: undeclared", "undeclared"),
    ] {
        assert_eq!(drawn(body, &all), wanted, "{body}");
    }
    // Those that are silenced leave room for the rest.
    let many = "a[g] = n / 0; // webcl-allow: constant-range\n".repeat(300)
        + "int *p = &u; *p = (float *)p == p;";
    assert_eq!(
        drawn(&many, &all),
        drawn("int *p = &u; *p = (float *)p == p;", &all)
    );
}

#[test]
fn the_host_sets_the_level_of_each_warning() {
    let code = |name| Code::from_name(name).unwrap();
    let body = "int x; n == 3;";
    assert_eq!(
        drawn(body, &Options::new().rule(code("no-effect"), Level::Warn)),
        "no-effect"
    );
    assert_eq!(
        drawn(
            body,
            &Options::new()
                .rule(code("no-effect"), Level::Allow)
                .all_warnings(true)
        ),
        "unused-variable"
    );
    assert_eq!(
        drawn("x;", &Options::new().rule(code("undeclared"), Level::Allow)),
        "undeclared"
    );
    // One that is denied refuses the program, even after more warnings than are shown.
    let text = format!("{}kernel void k() {{ 1; }}", "#warning\n".repeat(99));
    let validation = validate(
        &Source::new("k.cl", text),
        &Options::new().rule(code("no-effect"), Level::Deny),
    );
    assert!(validation.program().is_none() && validation.diagnostics().last().unwrap().is_error());
}
