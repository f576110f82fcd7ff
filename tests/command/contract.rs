//! Exit status, streams and options.

use crate::Folder;

#[test]
fn the_exit_status_is_the_verdict() {
    let folder = Folder::new();
    folder.run("good.cl").exits(0).is_silent();
    folder
        .run("warned.cl")
        .exits(0)
        .says("warning[unknown-pragma]");
    let run = folder
        .run("bad.cl")
        .exits(1)
        .says("error[include]")
        .says("bad.cl:2:1");
    assert_eq!(run.stdout, "");
    folder
        .run("good.cl bad.cl")
        .exits(1)
        .says("Rejected 1 of 2");
    folder
        .run("bad.cl none.cl")
        .exits(2)
        .says("cannot read `none.cl`")
        .says("error[include]");
}

#[test]
fn wrong_usage_is_status_2_with_its_cause() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("", "<PATH>"),
        ("--frobnicate good.cl", "--frobnicate"),
        ("--format xml good.cl", "sarif"),
        ("--enable cl_amd_fp64 good.cl", "KHR_fp64"),
        ("-D 1x=2 good.cl", "`-D 1x=2`"),
        ("-Wextra good.cl", "there is no code `extra`"),
        ("--emit source good.cl warned.cl", "one program"),
        ("-o out.cl good.cl", "--emit"),
        ("--explain no-such-rule", "no code"),
        ("--explain macro", "`macro-redefined`"),
    ] {
        assert_eq!(folder.run(arguments).exits(2).says(cause).stdout, "");
    }
}

#[test]
fn an_extension_is_off_until_it_is_enabled() {
    let folder = Folder::new();
    folder.write(
        "half.cl",
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half *a) { a[0] *= a[1]; }",
    );
    folder.run("half.cl").exits(1).says("--enable KHR_fp16");
    folder.run("--enable KHR_fp64 half.cl").exits(1);
    for option in [
        "KHR_fp16",
        "cl_khr_fp16",
        "KHR_fp64 --enable KHR_fp16",
        "KHR_fp64,KHR_fp16",
    ] {
        folder
            .run(&format!("--enable {option} half.cl"))
            .exits(0)
            .is_silent();
    }
}

#[test]
fn macros_come_from_the_command_line() {
    let folder = Folder::new();
    folder.write(
        "sum.cl",
        "#if A + B + SQ(C) != 12 || defined E && E + 0\n#error wrong\n#endif",
    );
    folder
        .run("-DA -D B=2 -DC=3 -DSQ(x)=x*x -DE= sum.cl")
        .exits(0)
        .is_silent();
    folder
        .run("-DA=0 -D B=2 -DC=3 -DSQ(x)=x*x sum.cl")
        .exits(1)
        .says("#error wrong");
}

#[test]
fn warnings_can_be_silenced_or_made_errors() {
    let folder = Folder::new();
    folder.run("-w warned.cl").exits(0).is_silent();
    folder.run("-w bad.cl").exits(1).says("error[include]");
    folder.run("-Werror good.cl").exits(0).is_silent();
    let run = folder
        .run("-Werror --emit source warned.cl")
        .exits(1)
        .says("error[unknown-pragma]");
    assert_eq!(run.stdout, "");
}

#[test]
fn a_code_is_explained() {
    let folder = Folder::new();
    let run = folder.run("--explain include").exits(0);
    assert!(
        run.stdout.contains("#include \"scale.h\""),
        "{}",
        run.stdout
    );
    assert_eq!(folder.run("--explain error[include]").stdout, run.stdout);
}

#[test]
fn the_rules_page_is_current() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    assert!(
        std::fs::read_to_string(page).unwrap() == Folder::new().run("--explain all").stdout,
        "run `cargo run -- --explain all > docs/rules.md`"
    );
}

#[test]
fn completions_know_the_options_and_their_values() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new()
            .run(&format!("--completions {shell}"))
            .exits(0)
            .stdout;
        assert!(
            script.contains("cross-check") && script.contains("KHR_fp16"),
            "{shell}"
        );
    }
}
