//! The promises and traps that are kept by refusing a program, or by what the manifest says.

use webcl_judges::case::Settings;
use webcl_judges::trial::rewrite;

fn refusal(source: &str) -> String {
    rewrite(source.as_bytes(), &Settings::default())
        .unwrap_err()
        .to_string()
}

fn emitted(source: &str) -> String {
    rewrite(source.as_bytes(), &Settings::default())
        .unwrap()
        .source()
        .into()
}

#[test]
fn a_constant_subscript_outside_an_array_is_an_error() {
    for (inside, outside) in [
        ("a[3]", "a[4]"),
        ("a[0]", "a[-1]"),
        ("m[1][2]", "m[2][2]"),
        ("m[1][2]", "m[1][3]"),
        ("a[1 + 2]", "a[2 * 2]"),
    ] {
        let program = |access| {
            format!("kernel void k(global int *o) {{\n int a[4], m[2][3];\n *o = {access};\n}}")
        };
        emitted(&program(inside));
        let refusal = refusal(&program(outside));
        assert!(refusal.contains("case.cl:3:"), "{refusal}");
    }
}

#[test]
fn a_call_tree_too_large_to_inline_is_refused() {
    let program = |depth: usize| {
        let helpers: String = (1..=depth)
            .map(|n| {
                format!(
                    "int f{n}(int x) {{ return f{0}(x) + f{0}(x + 1); }}\n",
                    n - 1
                )
            })
            .collect();
        format!(
            "int f0(int x) {{ return x; }}\n{helpers}kernel void k(global int *o) {{ *o = f{depth}(*o); }}"
        )
    };
    emitted(&program(6));
    let refusal = refusal(&program(60));
    assert!(refusal.contains("inlin"), "{refusal}");
}

#[test]
fn a_deep_tree_does_not_overflow_a_small_stack() {
    let program = |body: String| format!("kernel void k(global int *o) {{ {body} }}");
    let programs = [30, 120, 250, 1000, 100_000].into_iter().flat_map(|n| {
        [
            format!("*o = o[1]{};", " + o[1]".repeat(n)),
            format!("*o = {}0{};", "o[".repeat(n), "]".repeat(n)),
            format!("{}barrier(1);", "if (o[get_local_id(0)]) ".repeat(n)),
            format!("{}*o = 1;", "for (int i = 0; i < *o; i++) ".repeat(n)),
            format!("*o = {}0;", "o[1] ? o[2] : ".repeat(n)),
        ]
    });
    let programs: Vec<String> = programs.map(program).collect();
    let accepted = move || {
        programs
            .iter()
            .map(|source| rewrite(source.as_bytes(), &Settings::default()).is_ok())
            .collect::<Vec<_>>()
    };
    let accepted = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(accepted)
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(accepted[..5], [true; 5]);
    assert_eq!(accepted[21..], [false; 4]);
}

/// A host multiplies these by the size of the group, to keep a CPU driver within its stack.
#[test]
fn the_manifest_counts_private_memory_and_barriers() {
    let source = "
        int helper(int i) { int a[512]; a[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); return a[i + 1]; }
        kernel void waits(global int *o) { int b[512]; b[*o] = 1; *o = helper(b[o[1]]); }
        kernel void zeroes(global int *o) { local int t[4]; *o = t[*o]; }
        kernel void plain(global int *o) { *o = 1; }";
    let rewritten = rewrite(source.as_bytes(), &Settings::default()).unwrap();
    let kernels = &rewritten.manifest().kernels;
    assert!(kernels[0].private_bytes >= 4096 && kernels[2].private_bytes < 1024);
    assert_eq!(
        kernels
            .iter()
            .map(|kernel| kernel.has_barrier)
            .collect::<Vec<_>>(),
        [true, true, false]
    );
}

#[test]
fn a_loop_keeps_its_shape_and_its_pragma() {
    let emitted = emitted(
        "kernel void k(global int *o) {\n#pragma unroll 4\nfor (int i = 0; i < 8; i++) o[i] = i;\n}",
    );
    let after = emitted
        .split_once("#pragma unroll 4")
        .expect("the pragma is kept")
        .1;
    assert!(after.trim_start().starts_with("for ("), "{emitted}");
}
