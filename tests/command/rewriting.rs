//! The options that call the rewriter.

use serde_json::json;

use crate::{Folder, Run};

#[test]
fn the_manifest_says_where_sizes_go() {
    let manifest = Folder::new().run("--emit manifest good.cl").exits(0).json();
    assert_eq!(manifest["version"], 1);
    let kernel = &manifest["kernels"][0];
    assert_eq!([&kernel["name"], &kernel["entry"]], ["add", "add"]);
    assert!(kernel["private_bytes"].is_u64() && kernel["local_bytes"] == 0);
    let keys = ["name", "type", "address_space", "index", "size_index"];
    let arg = |index: usize| json!(keys.map(|key| &kernel["args"][index][key]));
    assert_eq!(arg(0), json!(["a", "float*", "global", 0, 1]));
    assert_eq!(arg(1), json!(["b", "float", "private", 2, null]));
}

#[test]
fn no_text_of_the_authors_is_emitted() {
    let text = "#define SECRET_MACRO 1\n#pragma secret_pragma\n\
                kernel void k(global int *a) { a[0] = SECRET_MACRO; /* secret comment */ }";
    let source = Folder::new().pipe("--emit source -", text).exits(0).stdout;
    assert!(
        source.contains(" k(") && !source.to_lowercase().contains("secret"),
        "{source}"
    );
}

#[test]
fn the_status_buffer_is_added_only_on_request() {
    let folder = Folder::new();
    let index = |option: &str| {
        let manifest = folder
            .run(&format!("--emit manifest {option} good.cl"))
            .exits(0)
            .json();
        manifest["kernels"][0]["status_index"].as_u64()
    };
    assert_eq!(
        ["", "--report-faults", "--loop-budget 9"].map(index),
        [None, Some(3), Some(3)]
    );
}

#[test]
fn a_cpu_driver_that_is_named_gets_no_barrier() {
    let folder = Folder::new();
    let text = "kernel void k(global int *a) { a[get_local_id(0)] = 1; barrier(2); a[4] = a[0]; }";
    let has_barrier = |driver: &str| {
        let run = folder.pipe(&format!("--emit source {driver} -"), text);
        run.exits(0).stdout.contains("barrier(")
    };
    assert_eq!(
        ["", "--driver nvidia", "--driver pocl", "--driver cpu"].map(has_barrier),
        [true, true, false, false]
    );
    folder.run("--driver 3dfx good.cl").exits(2).says("pocl");
}

#[test]
fn checks_are_explained() {
    let folder = Folder::new();
    folder.write(
        "gather.cl",
        "constant int table[4] = {1, 2, 3, 4};\n\
         kernel void gather(global int *out, global int *in) {\n\
         int at = in[get_global_id(0)];\n\
         out[at] = table[at & 3];\n}",
    );
    let text = folder.run("--explain-checks gather.cl").exits(0).stdout;
    for line in [
        "gather.cl:3:10: read `in[get_global_id(0)]` in `gather`: proven at launch if ",
        "gather.cl:4:1: write `out[at]` in `gather`: checked: ",
        "gather.cl:4:11: read `table[at & 3]` in `gather`: proven\n",
        "gather.cl: 1 proven, 1 proven at launch, 1 checked\n",
    ] {
        assert!(text.contains(line), "no {line:?} in:\n{text}");
    }
    let report = folder
        .run("--explain-checks --format json gather.cl")
        .exits(0)
        .json();
    let accesses = report["files"][0]["accesses"].as_array().unwrap();
    let verdicts: Vec<_> = accesses.iter().map(|access| &access["verdict"]).collect();
    assert_eq!(verdicts, ["proven-at-launch", "checked", "proven"]);
}

#[test]
fn libclang_compiles_the_output() {
    let folder = Folder::new();
    folder
        .run("--cross-check -w good.cl warned.cl")
        .exits(0)
        .is_silent();
    folder
        .run("--cross-check bad.cl")
        .exits(1)
        .says("error[include]");
}

#[test]
fn an_absent_libclang_is_named() {
    let folder = Folder::new();
    let run = |arguments| {
        Run::of(
            folder
                .command(arguments)
                .env("LIBCLANG_PATH", folder.path("")),
        )
    };
    run("--cross-check good.cl")
        .exits(2)
        .says("libclang was not found");
    run("good.cl").exits(0).is_silent();
}
