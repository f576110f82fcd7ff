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
    passes_the_audit("", &files("../testdata/accept"));
}

#[test]
fn written_cases_pass() {
    passes_the_audit("", &written_cases());
}

#[test]
fn generated_programs_and_their_variants_pass() {
    passes_the_audit("--seed 4 --count 48", &[]);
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
        "((global int *)a)[i] = 1; /* proven 3 */",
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
        "prefetch((global int *)a, 1); /* proven 1 */",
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
        objections("((global int *)a)[i] = 1; /* proven 3 */", true),
        1
    );
    assert_eq!(objections("((int *)m)[4UL] = 1; /* proven 3 */", true), 1);
    assert_eq!(objections("for (; i; ) {\n}", true), 1);
    assert_eq!(objections("for (; i; ) {\n_wcl_progress = 0;\n}", true), 0);
}
