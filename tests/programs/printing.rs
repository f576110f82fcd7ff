//! What `printf` prints on PoCL.

use std::process::Command;

use webcl_validator::{Extension, Options, Profile, Source};

use crate::driver::Pocl;

const STATEMENTS: &str = "PRINTING_STATEMENTS";

/// Statements, and what they print. `text` holds `hello`, with no zero after it.
const CASES: &[(&str, &str)] = &[
    (
        r#"printf("100%% \"plain\" ?\?= \\ #/* */");"#,
        r#"100% "plain" ??= \ #/* */"#,
    ),
    (
        r#"printf("%d %5u|%-4x|%+ld %c", -1, 2u, 255, 1L << 40, 'z');"#,
        "-1     2|ff  |+1099511627776 z",
    ),
    (r#"printf("%hhd %hu", 255, -1);"#, "-1 65535"),
    (r#"printf("%.2f %6.1e", 1.5f, 1024.0f);"#, "1.50 1.0e+03"),
    (
        r#"printf("%v3d %.1v2hlf", (int3)(1, 2, 3), (float2)(0.5f));"#,
        "1,2,3 0.5,0.5",
    ),
    (
        r#"printf("%s|%5s|%-5.2s|%s", "%d%n", "ab", "abc", "");"#,
        "%d%n|   ab|ab   |",
    ),
    (
        r#"half2 v = (half2)(0.1h, 65504); printf("%.5f %.1v2hf", v.x, v);"#,
        "0.09998 0.1,65504.0",
    ),
    // A string ends with its object.
    (
        r#"printf("%s|%7s|%-4.2s|", text, text, text + 1);"#,
        "hello|  hello|el  |",
    ),
    (
        r#"printf("[%s][%s][%s]", text + 5, text - 1, (global char *)0);"#,
        "[][][]",
    ),
    (r#"char own[2] = {'a', text[0]}; printf("%s", own);"#, "ah"),
    // An object's number and an offset, but no address; and nothing from beside a value of another size.
    (r#"printf("%p", text + 3);"#, "0x1000000000003"),
    (r#"printf("%ld %d %.0f", -2, 2.5f, 7);"#, "-2 2 7"),
    (r#"printf("%d", text[9]);"#, "0"),
    (r#"int n = 0; printf("", n++); printf("%d", n);"#, "1"),
    (r#"printf(" %d", printf("a"));"#, "a 0"),
];

/// What a driver prints goes to the standard output of the process, so this is run in one of its own.
#[test]
fn child() {
    let Ok(statements) = std::env::var(STATEMENTS) else {
        return;
    };
    let source = Source::new(
        "print.cl",
        format!(
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void k(global char *text) {{ {statements} }}"
        ),
    );
    let options = Options::new()
        .profile(Profile::OpenCl12)
        .enable(Extension::Fp16);
    let emulated = webcl_rewriter::Options::new().emulate_fp16(true);
    let verdict = webcl_test_support::invariants::check(&source, &options, &emulated);
    let rewritten = verdict
        .rewritten
        .unwrap_or_else(|| panic!("{:?}", verdict.diagnostics));
    Pocl::open().run(
        rewritten.source(),
        &rewritten.manifest().kernels[0].entry,
        b"hello",
    );
}

fn printed<'a>(statements: impl Iterator<Item = &'a str>) -> Vec<String> {
    let statements: String = statements
        .map(|it| format!("{{ printf(\"\\n>\"); {it} printf(\"\\n\"); }}\n"))
        .collect();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "printing::child", "--nocapture"])
        .env(STATEMENTS, statements)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines()
        .filter_map(|line| line.strip_prefix('>'))
        .map(str::to_owned)
        .collect()
}

#[test]
#[ignore = "needs PoCL; scripts/test runs it"]
fn each_conversion_prints_its_value_and_nothing_else() {
    let expected: Vec<_> = CASES.iter().map(|case| case.1).collect();
    assert_eq!(printed(CASES.iter().map(|case| case.0)), expected);
}

#[test]
#[ignore = "needs PoCL; scripts/test runs it"]
fn the_widest_fields_and_the_longest_calls_fit_the_driver() {
    let many = format!("printf(\"{}\"{});", "%d".repeat(100), ", 7".repeat(100));
    let long = format!("printf(\"{}\");", "%%".repeat(3000));
    let wide = [
        r#"printf("%0255d", 1);"#,
        r#"printf("%+.50ld", LONG_MIN);"#,
        r#"printf("%#255.50lo", -1L);"#,
        r#"printf("%.50f", FLT_MAX);"#,
        r#"printf("%0255.50e", FLT_MIN);"#,
        r#"printf("%255.50a", FLT_MIN);"#,
    ];
    let lines = printed(wide.into_iter().chain([&*many, &*long]));
    let lengths: Vec<_> = lines.iter().map(String::len).collect();
    assert_eq!(lengths, [255, 51, 255, 39 + 1 + 50, 255, 255, 100, 3000]);
}
