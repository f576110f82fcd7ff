//! `-W` options and `webcl.toml`.

use crate::{BAD, Folder, GOOD, Run};

const CARELESS: &str = "kernel void k(global int *a) { int spare; a[0] == 1; }\n";
const DIVERGENT: &str =
    "kernel void k(int n) {\n if (get_local_id(0) > n) return;\n barrier(1);\n}\n";

/// Each diagnostic as `file severity[code]`.
fn found(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.run(&format!("--format short {arguments}"));
    let brief = |line: &str| {
        let parts: Vec<&str> = line.split(':').collect();
        format!("{}{}", parts[0], parts[3])
    };
    run.stderr.lines().map(brief).collect()
}

#[test]
fn options_switch_warnings_on_and_off() {
    let folder = Folder::new();
    folder.write("k.cl", CARELESS).write("d.cl", DIVERGENT);
    folder.run("k.cl").exits(0).is_silent();
    assert_eq!(
        found(&folder, "-Wall k.cl"),
        ["k.cl warning[unused-variable]", "k.cl warning[no-effect]"]
    );
    assert_eq!(
        found(&folder, "-Wno-no-effect -Wall -Werror k.cl"),
        ["k.cl error[unused-variable]"]
    );
    assert_eq!(
        found(&folder, "-Werror=no-effect k.cl"),
        ["k.cl error[no-effect]"]
    );
    folder.run("-w -Werror=no-effect k.cl").exits(0).is_silent();
    folder
        .run("-Werror -Wno-unknown-pragma -Wno-divergent-barrier warned.cl d.cl")
        .exits(0)
        .is_silent();
    folder.run("-Werror=divergent-barrier d.cl").exits(1);
    folder.write(
        "d.cl",
        DIVERGENT.replace("(1);", "(1); // webcl-allow: divergent-barrier"),
    );
    folder.run("d.cl").exits(0).is_silent();
    folder
        .run("-Wno-data-rase k.cl")
        .exits(2)
        .says("did you mean `data-race`?");
    folder
        .run("-Wno-goto k.cl")
        .exits(2)
        .says("`goto` is an error");
}

/// The first released form of the file, with every key.
const EVERY_KEY: &str = r#"
profile = "CL1.2"
extensions = ["KHR_fp64"]
defines = ["N=4", "SQ(x)=((x)*(x))"]
include-paths = ["inc"]
preludes = ["inc/first.h"]
exclude = ["old", "src/gen/*.cl", "*-draft.cl"]

[rules]
all = true
unused-variable = "allow"

[[overrides]]
paths = ["src/strict/**"]
defines = { N = 8, NAME = '"x"', ON = true, HALF = 0.5, MASK = 0xff }
rules = { no-effect = "deny", unused-variable = "warn" }
"#;

fn project(config: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    let sized = |size| {
        format!(
            "#include <n.h>\n_Static_assert(SQ(N) == FIRST * {size} && cl_khr_fp64);\n{CARELESS}"
        )
    };
    folder
        .write("p/webcl.toml", config)
        .write("p/inc/n.h", "")
        .write("p/inc/first.h", "#define FIRST 1")
        .write("p/src/a.cl", sized("16"))
        .write("p/src/strict/deep/b.cl", sized("64 && MASK == 255 && ON"))
        .write("p/src/gen/c.cl", BAD)
        .write("p/src/old/d.cl", BAD)
        .write("p/e-draft.cl", BAD);
    folder
}

const EXPECTED: [&str; 3] = [
    "p/src/a.cl warning[no-effect]",
    "p/src/strict/deep/b.cl warning[unused-variable]",
    "p/src/strict/deep/b.cl error[no-effect]",
];

#[test]
fn a_configuration_speaks_for_the_project_and_by_path() {
    let folder = project(EVERY_KEY);
    assert_eq!(found(&folder, "p"), EXPECTED);
    folder.run("p/src/old").exits(0).is_silent();
    // A file that is named is checked all the same.
    folder.run("p/e-draft.cl").exits(1);
    let mut inside = folder.command("a.cl");
    Run::of(inside.current_dir(folder.path("p/src")))
        .exits(0)
        .says("no-effect");
    folder
        .run("-D N=5 p/src/a.cl")
        .exits(1)
        .says("static-assertion");
    folder.run("-Wno-no-effect p/src/a.cl").exits(0).is_silent();
    folder
        .run("--no-config p/src/a.cl")
        .exits(1)
        .says("error[include]");
    // The nearest is the only one that counts.
    folder
        .write("p/src/webcl.toml", "")
        .run("p/src/a.cl")
        .exits(1)
        .says("error[include]");
}

#[test]
fn a_configuration_reads_the_same_however_it_was_saved() {
    let text = format!("\u{feff}# caf\u{e9}{}", EVERY_KEY.replace('\n', "\r\n"));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(found(&project(&text), "p"), EXPECTED);
    assert_eq!(found(&project(wide), "p"), EXPECTED);
}

#[test]
fn a_mistake_in_a_configuration_is_named_with_its_place() {
    for (text, problem) in [
        (
            "\ninclude_paths = []",
            "2:1: unknown key `include_paths`; did you mean `include-paths`?",
        ),
        (
            "std = 'CL1.2'",
            "1:1: unknown key `std`; did you mean `profile`?",
        ),
        (
            "colour = 1",
            "1:1: unknown key `colour`; here there are `profile`, ",
        ),
        (
            "[[overrides]]\npath = []",
            "2:1: unknown key `path`; did you mean `paths`?",
        ),
        (
            "[[overrides]]\ndefines = []",
            "1:1: an override needs `paths`",
        ),
        (
            "[overrides]",
            "1:1: expected a section that starts with `[[overrides]]`",
        ),
        (
            "[rules]\nno-efect = 'deny'",
            "2:1: there is no code `no-efect`; did you mean `no-effect`?",
        ),
        (
            "rules.no-effect = 'off'",
            "1:19: expected \"allow\", \"warn\" or \"deny\"",
        ),
        (
            "profile =\u{a0}\"CL1.2\"",
            "1:10: missing opening quote, expected `\"`; this has the character U+00A0",
        ),
        ("profile = 'CL3.0'", "1:11: unknown profile `CL3.0`"),
        (
            "extensions = 'KHR_fp64'",
            "1:14: expected a list of strings",
        ),
        ("defines = ['1=2']", "1:12: in the option `-D 1=2`"),
        ("exclude = ['a**']", "1:12: in the pattern `a**`"),
        ("profile = ", "1:11: "),
    ] {
        let folder = Folder::new();
        folder.write("webcl.toml", text).write("k.cl", GOOD);
        folder
            .run("k.cl")
            .exits(2)
            .says(&format!("error: webcl.toml:{problem}"));
    }
}
