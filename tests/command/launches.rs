//! `--explain-checks` for a launch, and the reasons for the checks that stay.

use crate::Folder;

const SHIFT: &str = "kernel void shift(global float *a, local float *t, int by, float scale) {
    t[get_local_id(0)] = a[get_global_id(0) + by];
    while (a[0] > scale) a[0] = (int)t[0] / by;
}
kernel void other(write_only image2d_t out) { write_imagef(out, (int2)(get_global_id(0), 0), 0.0f); }
";

fn explain(text: &str, arguments: &str) -> crate::Run {
    Folder::new()
        .write("k.cl", text)
        .run(&format!("--explain-checks k.cl {arguments}"))
}

#[test]
fn a_launch_meets_a_condition_to_the_last_byte() {
    let launch = |rest| {
        explain(
            SHIFT,
            &format!("--kernel shift --global 128 --local 64 --arg t=64 --arg by=2 {rest}"),
        )
        .exits(0)
        .stdout
    };
    let enough = launch("--arg a=130");
    assert!(
        enough.ends_with("k.cl: 0 proven, 5 proven at launch, 0 checked\n"),
        "{enough}"
    );
    for short in ["--arg a=519B", "--arg a=130 --offset 1"] {
        let report = launch(short);
        let line = report
            .lines()
            .find(|line| line.contains(": checked: "))
            .unwrap();
        assert!(
            line.starts_with("k.cl:2:26: ") && line.ends_with("<= bytes(a)"),
            "{line}"
        );
        assert!(
            report.ends_with("4 proven at launch, 1 checked\n"),
            "{report}"
        );
    }
    let image = |size| {
        explain(
            SHIFT,
            &format!("--kernel other --global 8 --arg out={size}"),
        )
        .exits(0)
        .stdout
    };
    assert!(image("8x1:FLOAT").ends_with(" 0 checked\n"));
    assert!(image("7x1:FLOAT").contains("<= width(out)\n"));
    assert!(
        image("8x1:SIGNED_INT8")
            .contains("does not show that the image's channel type suits the call\n")
    );
}

#[test]
fn what_else_is_paid_for_depends_on_the_launch() {
    let costs = |rest| {
        let arguments = format!(
            "--format json --kernel shift --global 64 --local 64 --arg a=99 --arg t=64 {rest}"
        );
        let report = explain(SHIFT, &arguments).exits(0).json();
        let costs = report["files"][0]["costs"].as_array().unwrap().iter();
        costs
            .map(|cost| cost["kind"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        costs("--arg by=2"),
        ["local-zeroing", "loops", "conversion"]
    );
    assert_eq!(
        costs("--arg by=0 --loop-budget 9"),
        ["local-zeroing", "division", "conversion", "loop-budget"]
    );
    let early = "kernel void k(uint n) { if (get_global_id(0) >= n) return;\nbarrier(1); }";
    let masks = |n| {
        explain(early, &format!("--global 64 --arg n={n}"))
            .stdout
            .contains("may skip: line 2")
    };
    assert_eq!([masks(64), masks(63)], [false, true]);
}

#[test]
fn a_launch_that_cannot_be_is_refused() {
    for (arguments, problem) in [
        ("--global 8", "name one of `shift`, `other` with `--kernel`"),
        ("--global 8 --kernel shfit", "did you mean `shift`?"),
        (
            "--global 8 --kernel shift --arg a=1",
            "also needs `--arg t=.. --arg by=..`",
        ),
        (
            "--global 8 --kernel shift --arg b=1",
            "has no parameter `b`",
        ),
        (
            "--global 8 --kernel shift --arg by=4294967296",
            "an integer from -2147483648 to 2147483647",
        ),
        ("--global 8 --local 3 --kernel other", "must divide"),
        ("--global 0", "numbers of 1 or more"),
        ("--local 8", "--global"),
    ] {
        explain(SHIFT, arguments).exits(2).says(problem);
    }
}

#[test]
fn each_checked_access_has_its_own_reason() {
    for (body, reason) in [
        (
            "a[b[0]] = 1;",
            "its index depends on loaded data: `b[0]` on line 1",
        ),
        (
            "a[(int)f] = 1;",
            "its index is converted from a floating-point value",
        ),
        (
            "int i = 0; while ((f *= 2) < 9) i += 3; a[i] = 1;",
            "its index depends on `i`",
        ),
        (
            "global int *p[] = {a, b}; *p[get_global_id(0) & 1] = 1;",
            "its pointer has been in memory",
        ),
        (
            "(f > 0 ? a : b)[(int)f] = 1;",
            "its pointer may lead into `",
        ),
    ] {
        let report = explain(
            &format!("kernel void k(global int *a, global int *b, float f) {{ {body} }}"),
            "",
        )
        .stdout;
        assert!(report.contains(&format!("checked: {reason}")), "{report}");
    }
}

#[test]
fn a_divergent_barrier_shows_its_condition_and_a_tiled_test_is_uniform() {
    let lint = |head: &str, body: &str| {
        let text = format!(
            "kernel {head} void k(int n) {{ int l = get_local_id(0), g = get_group_id(0);\n{body}\n}}"
        );
        let report = Folder::new()
            .write("k.cl", text)
            .run("--format json k.cl")
            .json();
        let diagnostics = report["files"][0]["diagnostics"].as_array().unwrap().iter();
        let label = |it: &serde_json::Value| {
            ["column", "end_column"].map(|key| it["labels"][0][key].as_u64().unwrap() as usize - 1)
        };
        diagnostics
            .map(label)
            .map(|[start, end]| body[start..end].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lint("", "if (l > 1) n++; if (l > 2) return; barrier(1);"),
        ["l > 2"]
    );
    assert_eq!(
        lint("", "for (int i = l; i < n; i++) barrier(1);"),
        ["i < n"]
    );
    assert_eq!(
        lint("", "while (n) { barrier(1); if (l == 3) break; }"),
        ["l == 3"]
    );
    assert_eq!(lint("", "switch (l) { case 1: barrier(1); }"), ["l"]);
    let tiled = "int m = l * 4 + g * 32; if (m < n / 32 * 32 && n) barrier(1);";
    let sized = |size| format!("__attribute__((reqd_work_group_size({size}, 1, 1)))");
    assert!(lint(&sized(8), tiled).is_empty());
    assert_eq!(lint(&sized(9), tiled).len() + lint("", tiled).len(), 2);
}
