//! Includes, and the options that compilers spell with one dash.

use serde_json::json;

use crate::{Folder, GOOD};

fn project() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "src/k.cl",
            "#include <lib.h>\nkernel void k(global int *a) { put(a, a[0]); }\n",
        )
        .write("inc/lib.h", "#pragma once\n#include \"../inc/put.h\"\n")
        .write(
            "inc/put.h",
            "\n#warning {[x](y)}\nvoid put(global int *a, int i) { a[i] = 1; }\n",
        );
    folder
}

#[test]
fn any_of_three_options_lets_a_program_include() {
    let folder = Folder::new();
    folder
        .write("k.cl", "#include \"good.cl\"\n")
        .write("empty.h", "");
    folder.run("k.cl").exits(1).says("error[include]");
    for option in [
        "-I.",
        "-I absent",
        "-include empty.h",
        "--include=empty.h",
        "--std CL1.2",
        "-cl-std=CL1.2",
    ] {
        folder.run(&format!("{option} k.cl")).exits(0).is_silent();
    }
    folder
        .run("--std CL2.0 k.cl")
        .exits(2)
        .says("there are `webcl` and `CL1.2`");
    folder
        .run("-include absent.h good.cl")
        .exits(1)
        .says("cannot find `absent.h`");
    folder.write("-include", GOOD).run("-- -include").exits(0);
}

#[test]
fn each_format_names_the_file_and_the_chain() {
    let folder = project();
    let run = |arguments: &str| folder.run(&format!("-I inc src/k.cl {arguments}")).exits(0);
    run("")
        .says("--> inc/put.h:2:1")
        .says("included from inc/lib.h:2\n")
        .says("included from src/k.cl:1\n");

    let report = run("--format json --explain-checks").json();
    let (file, diagnostic) = (&report["files"][0], &report["files"][0]["diagnostics"][0]);
    assert_eq!(
        [&file["file"], &diagnostic["file"]],
        ["src/k.cl", "inc/put.h"]
    );
    let chain = diagnostic["included_from"].as_array().unwrap().iter();
    let chain: Vec<_> = chain
        .map(|site| json!([site["file"], site["line"]]))
        .collect();
    assert_eq!(chain, [json!(["inc/lib.h", 2]), json!(["src/k.cl", 1])]);
    assert_eq!(file["accesses"][0]["file"], "inc/put.h");
    assert!(
        run("--explain-checks")
            .stdout
            .starts_with("inc/put.h:3:34: write `a[i]`")
    );

    let result = &run("--format sarif").json()["runs"][0]["results"][0];
    let uri =
        |place: &serde_json::Value| place["physicalLocation"]["artifactLocation"]["uri"].clone();
    assert_eq!(uri(&result["locations"][0]), "inc/put.h");
    assert_eq!(uri(&result["relatedLocations"][1]), "src/k.cl");
    assert_eq!(result["message"]["text"], r"#warning {{\[x\](y)}}");
}

#[test]
fn a_sarif_uri_has_no_dots() {
    let folder = project();
    let uri = |mut command: std::process::Command| {
        let report = crate::Run::of(&mut command).json();
        report["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone()
    };
    assert_eq!(
        uri(folder.command("--format sarif src/../bad.cl")),
        "bad.cl"
    );
    let mut below = folder.command("--format sarif ../bad.cl");
    below.current_dir(folder.path("src"));
    let whole = folder.path("bad.cl").canonicalize().unwrap();
    assert_eq!(uri(below), format!("file://{}", whole.display()));
}

#[cfg(unix)]
#[test]
fn a_link_is_the_same_file_and_a_device_is_not_read() {
    let folder = project();
    std::os::unix::fs::symlink("inc", folder.path("link")).unwrap();
    folder.write(
        "twice.cl",
        "#include \"inc/lib.h\"\n#include \"link/lib.h\"\n",
    );
    folder.run("-w -I. twice.cl").exits(0).is_silent();
    folder.write("device.cl", "#include \"/dev/null\"\n");
    folder
        .run("-I. device.cl")
        .exits(1)
        .says("it is not a regular file");
}

#[test]
fn a_fault_report_names_the_included_file() {
    let header =
        |_: &std::path::Path| Ok(Some(b"\nvoid put(global int *a) { a[9] = 1; }".to_vec()));
    let source = webcl_validator::Source::new(
        "k.cl",
        "#include \"put.h\"\nkernel void k(global int *a) { put(a); }",
    );
    let language = webcl_validator::Options::new().resolver(header);
    let options = webcl_rewriter::Options::new().report_faults(true);
    let compiled = webcl_rewriter::compile(&source, &language, &options, Default::default());
    // The first word is the site plus one, and there is one site.
    let fault = compiled
        .rewritten
        .unwrap()
        .read_status(0, &[1])
        .fault
        .unwrap();
    let report = fault.diagnostic.render();
    assert!(
        report.contains("--> put.h:2:27") && report.contains("included from k.cl:1"),
        "{report}"
    );
}
