//! Files, directories and standard input.

use crate::{BAD, Folder, GOOD, Run};

fn names(run: &Run) -> Vec<&str> {
    run.stderr
        .lines()
        .map(|line| line.split(':').next().unwrap())
        .collect()
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    folder.pipe("-", GOOD).exits(0).is_silent();
    folder
        .pipe("good.cl - -", BAD)
        .exits(1)
        .says("<stdin>:2:1")
        .says("1 of 2");
    folder.pipe("-", "").exits(0).says("warning[empty-source]");
}

#[test]
fn a_directory_is_searched_in_order_of_name() {
    let folder = Folder::new();
    for name in [
        "z.cl",
        "a/y.CL",
        "b.cl",
        "notes.txt",
        ".cache/c.cl",
        "folder.cl/d.cl",
    ] {
        folder.write(&format!("src/{name}"), BAD);
    }
    let run = folder
        .run("--format short bad.cl src src/b.cl src/notes.txt")
        .exits(1);
    let expected = [
        "bad.cl",
        "src/a/y.CL",
        "src/b.cl",
        "src/folder.cl/d.cl",
        "src/z.cl",
        "src/notes.txt",
    ];
    assert_eq!(names(&run), expected);
}

#[test]
fn a_directory_without_programs_is_not_a_success() {
    let folder = Folder::new();
    folder
        .write("docs/notes.txt", GOOD)
        .run("docs")
        .exits(2)
        .says("no `.cl` files");
}

#[test]
fn the_order_of_reports_is_not_that_of_finishing() {
    let folder = Folder::new();
    let expected: Vec<_> = (0..40).map(|n| format!("many/{n:02}.cl")).collect();
    for (n, name) in expected.iter().enumerate() {
        let work = if n % 10 == 0 { 5000 } else { 0 };
        folder.write(name, "#if 1\n#endif\n".repeat(work) + BAD);
    }
    assert_eq!(names(&folder.run("--format short many")), expected);
}

#[test]
fn a_file_is_decoded() {
    let utf16: Vec<u8> = format!("\u{feff}{BAD}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    Folder::new()
        .write("wide.cl", utf16)
        .run("wide.cl")
        .exits(1)
        .says("wide.cl:2:1");
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_hide_a_missing_file() {
    let folder = Folder::new();
    folder.write("src/a.cl", GOOD);
    std::os::unix::fs::symlink("..", folder.path("src/up")).unwrap();
    folder.run("src").exits(0).is_silent();
    std::os::unix::fs::symlink("gone", folder.path("src/b.cl")).unwrap();
    folder.run("src").exits(2).says("cannot read `src/b.cl`");
}

#[cfg(unix)]
#[test]
fn an_endless_input_meets_the_limit() {
    Folder::new()
        .run("--format short /dev/zero")
        .exits(1)
        .says("source-limit");
}
