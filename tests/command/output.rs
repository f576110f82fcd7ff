//! `-o`, and streams that fail.

use crate::{Folder, GOOD, Run};

#[test]
fn a_file_gets_what_standard_output_would() {
    let folder = Folder::new();
    for option in [
        "--emit source",
        "--emit manifest",
        "--format sarif",
        "--explain-checks",
    ] {
        let expected = folder.run(&format!("{option} good.cl")).exits(0).stdout;
        folder
            .run(&format!("{option} -o out good.cl"))
            .exits(0)
            .is_silent();
        assert_eq!(folder.read("out"), expected);
        assert_eq!(
            folder.run(&format!("{option} -o - good.cl")).stdout,
            expected
        );
    }
    assert_eq!(
        std::fs::read_dir(folder.path("")).unwrap().count(),
        4,
        "no file is left behind"
    );
}

#[test]
fn a_failure_loses_nothing() {
    let folder = Folder::new();
    folder.write("out", "earlier");
    folder.run("--emit source -o out bad.cl").exits(1);
    folder
        .run("--emit source --format json -o out bad.cl")
        .exits(1);
    assert_eq!(folder.read("out"), "earlier");
    folder.run("--emit source -o new bad.cl").exits(1);
    assert!(!folder.path("new").exists());
    folder
        .run("--emit source -o ./good.cl good.cl")
        .exits(2)
        .says("overwrite the input");
    assert_eq!(folder.read("good.cl"), GOOD);
    folder
        .run("--emit source -o nowhere/out good.cl")
        .exits(2)
        .says("cannot write `nowhere/out`");
}

#[test]
fn standard_output_holds_one_document() {
    let folder = Folder::new();
    let both = folder
        .run("--format json --emit manifest warned.cl")
        .exits(0)
        .says("unknown-pragma");
    assert_eq!(both.json()["kernels"][0]["name"], "k");
    let apart = folder
        .run("--format json --emit manifest -o out warned.cl")
        .exits(0);
    assert_eq!(apart.json()["files"][0]["accepted"], true);
    assert_eq!(folder.read("out"), both.stdout);
    let rejected = folder.run("--format json --emit manifest bad.cl").exits(1);
    assert_eq!(rejected.json()["files"][0]["accepted"], false);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    folder.write("target", "earlier");
    std::fs::set_permissions(folder.path("target"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("target", folder.path("link")).unwrap();
    folder.run("--emit source -o link good.cl").exits(0);
    assert!(folder.path("link").is_symlink() && folder.read("target").contains("add("));
    assert_eq!(mode("target"), 0o640);
    folder.run("--emit source -o new good.cl").exits(0);
    assert_eq!(mode("new"), mode("good.cl"));
}

#[test]
fn a_closed_pipe_leaves_the_verdict() {
    let folder = Folder::new();
    for (arguments, status) in [
        ("--emit source warned.cl", 0),
        ("--format json bad.cl", 1),
        ("bad.cl warned.cl", 1),
        ("none.cl", 2),
        ("--explain all", 0),
        ("--completions bash", 0),
        ("--help", 0),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        Run::of(folder.command(arguments).stdout(closed()).stderr(closed())).exits(status);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let folder = Folder::new();
    Run::of(folder.command("--emit source good.cl").stdout(full))
        .exits(2)
        .says("cannot write");
}
