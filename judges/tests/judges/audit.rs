//! The audit of emitted source, and that it can object.

use crate::{files, judge, passes, written_cases};
use webcl_judges::audit::emitted;

fn passes_the_audit(arguments: &str, files: &[std::path::PathBuf]) {
    let output = judge(&format!("--audit {arguments}"), files);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}

#[test]
fn testdata_passes() {
    passes_the_audit("--form all", &files("../testdata/accept"));
}

#[test]
fn written_cases_pass() {
    passes_the_audit("--form all", &written_cases());
    passes_the_audit("--driver gpu", &written_cases());
}

#[test]
fn generated_programs_and_their_variants_pass() {
    passes_the_audit("--seed 4 --count 30 --form all", &[]);
}

#[test]
fn testdata_draws_no_report_from_oclgrind() {
    let [checked, variants, _, reported] =
        passes("--oclgrind --improvise", &files("../testdata/accept"));
    assert!(checked > 0 && variants > 0 && reported > 0);
}

fn objections(statement: &str, strict: bool) -> usize {
    let source = format!(
        "kernel void k(global int *a, ulong size, ulong i, ulong j) {{\nint m[4];\nint x;\n{statement}\n}}\n"
    );
    emitted(&source, strict).objections.len()
}

#[test]
fn accepts_guards_and_records() {
    for statement in [
        "x = i < size / 4UL ? ((global int *)a)[i] : 0;",
        "if (i < 4UL) ((int *)m)[i] = 1;",
        "((int *)m)[3UL] = 1;",
        "m[3] = 1;",
        "x = i < size / 4UL ? a[i] : 0;",
        "((global int *)a)[i] = 1; /* proven */",
        "x = i < 3UL ? vload2(0, (int *)(m + i * 4UL)).x : 0;",
    ] {
        assert_eq!(objections(statement, false), 0, "{statement}");
    }
}

#[test]
fn objects_to_everything_else() {
    for statement in [
        "a[i] = 1;",
        "*a = 1;",
        "m[4] = 1;",
        "x = atomic_inc(&a[i]);",
        "if (i < size / 2UL) a[i] = 1;",
        "((global int *)a)[i] = 1;",
        "if (j < size / 4UL) ((global int *)a)[i] = 1;",
        "if (i < size / 4UL || j) ((global int *)a)[i] = 1;",
        "if (i < size / 4UL) { i++; ((global int *)a)[i] = 1; }",
        "x = i < size / 4UL ? 0 : ((global int *)a)[i];",
        "if (i < 5UL) ((int *)m)[i] = 1;",
        "if (i < 4UL) ((long *)m)[i] = 1;",
        "((int *)m)[4UL] = 1;",
        "x = i < 4UL ? vload2(0, (int *)(m + i * 4UL)).x : 0;",
        "x = i < 3UL ? vload2(j, (int *)(m + i * 4UL)).x : 0;",
        "x = atomic_inc((global int *)(a + i * 4UL));",
        "x = frexp(1.0f, (global int *)(a + i));",
        "prefetch((global int *)a, 1); /* proven */",
        "write_imagef(a, (int2)(0), (float4)(0));",
        "x = a->x;",
        "#include \"more.cl\"",
        "x = ;",
    ] {
        assert_eq!(objections(statement, false), 1, "{statement}");
    }
}

#[test]
fn takes_no_record_on_trust_when_strict() {
    assert_eq!(
        objections("((global int *)a)[i] = 1; /* proven */", true),
        1
    );
    assert_eq!(objections("((int *)m)[4UL] = 1; /* proven */", true), 1);
    assert_eq!(objections("for (; i; ) {\n}", true), 1);
    assert_eq!(objections("for (; i; ) {\n_wcl_progress = 0;\n}", true), 0);
}

/// A kernel with two buffers, and a helper that trusts its caller for a base and its size.
fn objections_to_bounds(body: &str) -> usize {
    let source = format!(
        "ulong _wcl_count(ulong size, ulong stride, ulong reach) {{ return 0; }}
void put(global uchar *base, ulong size, ulong i) {{ if (i < size) ((global uchar *)base)[i] = 1; }}
kernel void k(global int *a, ulong a_size, global int *b, ulong b_size, ulong i, int n, uint4 group) {{
global uchar *base = (global uchar *)a;
ulong size = a_size;
int width = (int)group.s0;
int _wcl_v_row[64];
{body}
}}
"
    );
    emitted(&source, true).objections.len()
}

#[test]
fn checks_what_a_guard_compares_with() {
    let store = "((global int *)a)[i] = 1;";
    let narrow = "((global int *)a)[(ulong)n] = 1;";
    let member = "(*(global int *)((global uchar *)a + i * 12UL + 8UL)) = 1;";
    let through = "if (i < size / 4UL) ((global int *)base)[i] = 1;";
    let items = "for (int x = 0; x < width; x++) { _wcl_v_row[x] = 1; }";
    // Each is right as it stands, and wrong after the replacement.
    for (right, from, to) in [
        (format!("if (i < a_size / 4UL) {store}"), "a_size", "b_size"),
        (
            format!("if (i < a_size / 4UL) {store}"),
            "a_size / 4UL",
            "a_size",
        ),
        (
            format!("if (i < a_size / 4UL) {store}"),
            "/ 4UL",
            "/ 4UL + 1UL",
        ),
        (
            format!("if (i < a_size / 4UL) {store}"),
            "a_size / 4UL",
            "4UL",
        ),
        (
            format!("if (i < a_size / 4UL) {store}"),
            "(i <",
            "((uint)i <",
        ),
        (
            format!("ulong count = a_size / 4UL; if (i < count) {store}"),
            "; if",
            "; count++; if",
        ),
        (
            format!("if ((uint)n < (uint)min(a_size / 4UL, 2147483648UL)) {narrow}"),
            "648",
            "649",
        ),
        (
            format!("if ((uint)n < (uint)min(a_size / 4UL, 2147483648UL)) {narrow}"),
            "(uint)",
            "(int)",
        ),
        (
            format!("if (i < _wcl_count(a_size, 12UL, 12UL)) {member}"),
            "12UL))",
            "11UL))",
        ),
        (
            format!("if (i < _wcl_count(a_size, 12UL, 12UL)) {member}"),
            "12UL,",
            "8UL,",
        ),
        (
            "if (2UL < a_size / 4UL) ((global int *)a)[2UL] = 1;".into(),
            "(2UL <",
            "(1UL <",
        ),
        (
            format!("if (n) {{ base = (global uchar *)b; size = b_size; }} {through}"),
            "size = b_size;",
            "",
        ),
        (
            format!("if (n) {{ base = (global uchar *)b; size = b_size; }} {through}"),
            "; size",
            "; } if (i) { size",
        ),
        (
            format!("do {{ {through} base = (global uchar *)b; size = b_size; }} while (0);"),
            "size = b_size;",
            "",
        ),
        (
            "put((global uchar *)a, a_size, i); put((global uchar *)b, b_size, i);".into(),
            "b_size",
            "a_size",
        ),
        (
            format!("if ((ulong)width > 64UL) {{ return; }} {items}"),
            "64UL",
            "65UL",
        ),
        (
            format!("if ((ulong)width > 64UL) {{ return; }} {items}"),
            "x = 0",
            "x = n",
        ),
        (
            format!("if ((ulong)width > 64UL) {{ return; }} {items}"),
            "< width",
            "< n",
        ),
        (
            "for (int y = 0; y < 8; y++) for (int x = 0; x < 8; x++) { _wcl_v_row[y * 8 + x] = 1; }"
                .into(),
            "y < 8",
            "y < 9",
        ),
        (
            "for (int y = 0; y < 8; y++) for (int x = 0; x < 8; x++) { _wcl_v_row[y * 8 + x] = 1; }"
                .into(),
            "x < 8",
            "x < 9",
        ),
    ] {
        assert_eq!(objections_to_bounds(&right), 0, "{right}");
        let wrong = right.replace(from, to);
        assert_eq!(objections_to_bounds(&wrong), 1, "{wrong}");
    }
}
