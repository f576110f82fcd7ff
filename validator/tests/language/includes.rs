//! `#include`, through a resolver that serves files from memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use webcl_validator::{Limits, Options, Source, Style, Validation, normalize_path, validate};

fn serving(files: &[(&str, &str)]) -> Options {
    let files: HashMap<PathBuf, Vec<u8>> = files
        .iter()
        .map(|&(name, text)| (name.into(), text.into()))
        .collect();
    Options::new().resolver(move |path: &Path| Ok(files.get(&normalize_path(path)).cloned()))
}

fn run(text: &str, options: &Options) -> Validation {
    validate(&Source::new("src/k.cl", text), options)
}

/// Each diagnostic as `file:line:column code`.
fn places(text: &str, options: &Options) -> Vec<String> {
    let validation = run(text, options);
    let place = |it: &webcl_validator::Diagnostic| {
        let (at, name) = (it.location(), it.source().name());
        format!("{name}:{}:{} {}", at.line(), at.column(), it.code())
    };
    validation.diagnostics().iter().map(place).collect()
}

#[track_caller]
fn holds(text: &str, condition: &str, options: &Options) {
    let found = places(&format!("{text}\n_Static_assert({condition});"), options);
    assert!(found.is_empty(), "{found:?}");
}

#[test]
fn quotes_look_beside_the_includer_first_and_brackets_do_not() {
    let files = [
        ("src/a.h", "#define A 1"),
        ("one/a.h", "#define A 2"),
        ("two/a.h", "#define A 3"),
        ("two/deep/b.h", "#include \"../a.h\""),
        ("/abs/c.h", "#define A 4"),
    ];
    let options = serving(&files).include_path("one").include_path("two");
    holds("#include \"a.h\"", "A == 1", &options);
    holds("#include <a.h>", "A == 2", &options);
    holds("#  include<deep//b.h> // why", "A == 3", &options);
    holds("#include \"/abs/c.h\"", "A == 4", &options);
    holds("#define H(x) <x.h>\n#include H(a)", "A == 2", &options);
    holds("#define S(x) #x\n#include S(a.h)", "A == 1", &options);
    holds("#if 0\n#include \"absent.h\"\n#endif", "1", &options);
    let test = "#if defined __has_include && __has_include(<a.h>) && !__has_include(\"z.h\")\n#define A 5\n#endif";
    holds(test, "A == 5", &options);
}

#[test]
fn a_file_may_stand_anywhere_and_end_without_a_line_feed() {
    let options = serving(&[
        ("src/n.h", "1, \\\n2 // last"),
        ("src/e.h", ""),
        ("src/l.h", "\n\n__LINE__, sizeof __FILE__"),
    ]);
    let text = "constant int t[] = {\n#include \"n.h\"\n#include \"e.h\"\n, 3 };\nenum { A = (\n#include \"l.h\"\n), B = __LINE__ };";
    holds(
        text,
        "sizeof t == 12 && A == sizeof \"src/l.h\" && B == 7",
        &options,
    );
}

#[test]
fn once_and_guards_admit_one_copy_by_any_path() {
    let options = serving(&[
        (
            "src/o.h",
            "#pragma once\n#include \"o.h\"\nstruct O { int x; };",
        ),
        (
            "src/g.h",
            "// G\n#ifndef G\n#define G\n#include \"g.h\"\nstruct G0 { int x; };\n#endif\n",
        ),
    ]);
    holds(
        "#include \"o.h\"\n#include \"../src/./o.h\"\n#include \"g.h\"\n#include \"g.h\"",
        "1",
        &options,
    );
}

#[test]
fn a_file_that_only_seems_guarded_is_read_again() {
    for text in [
        "#ifndef G\n#define G\n#endif\n+ 1",
        "#ifndef G\n#define G\n+ 1\n#else\n+ 1\n#endif",
        "#ifndef G\n#define G\n#endif\n#ifdef G\n+ 1\n#endif",
        "+ 1\n#ifndef G\n#define G\n#endif",
        "#ifndef G\n+ 1\n#endif",
    ] {
        let program = format!("enum {{ N = 0\n{}}};", "#include \"g.h\"\n".repeat(3));
        holds(&program, "N == 3", &serving(&[("src/g.h", text)]));
    }
}

#[test]
fn a_diagnostic_names_its_file_and_the_way_there() {
    let options = serving(&[
        ("src/a.h", "\n#include \"sub/b.h\""),
        (
            "src/sub/b.h",
            "#define BAD (1 + nothing)\n\nconstant int b = \\\n  missing;",
        ),
        ("first.h", "#warning first"),
    ])
    .prelude("first.h");
    let text = "#warning early\n#include \"a.h\"\nconstant int c = BAD;";
    let wanted = [
        "first.h:1:1 warning-directive",
        "src/k.cl:1:1 warning-directive",
        "src/sub/b.h:4:3 undeclared",
        "src/k.cl:3:18 undeclared",
    ];
    assert_eq!(places(text, &options), wanted);
    let validation = run(text, &options);
    let [.., included, expanded] = validation.diagnostics() else {
        unreachable!()
    };
    let chain = "  = note: included from src/a.h:2\n  = note: included from src/k.cl:2\n";
    assert!(included.render().contains(chain), "{included}");
    assert!(
        included
            .render_as(Style::Short)
            .starts_with("src/sub/b.h:4:3: ")
    );
    assert_eq!(expanded.labels()[0].source().name(), "src/sub/b.h");
    assert!(
        expanded.render().contains("1 | #define BAD (1 + nothing)"),
        "{expanded}"
    );
}

#[test]
fn what_a_file_opens_it_must_close() {
    for (header, text, wanted) in [
        (
            "#if 1",
            "#include \"a.h\"\n#endif",
            "src/a.h:1:1 unterminated",
        ),
        ("#if 0", "#include \"a.h\"", "src/a.h:1:1 unterminated"),
        (
            "#endif",
            "#if 1\n#include \"a.h\"\n#endif",
            "src/a.h:1:1 directive",
        ),
        ("/* open", "#include \"a.h\"\n", "src/a.h:1:1 unterminated"),
        ("", "#include", "src/k.cl:1:1 directive"),
        ("", "#include \"\"", "src/k.cl:1:10 directive"),
        ("", "#include <a.h", "src/k.cl:1:10 directive"),
        ("", "#include <a.h>", "src/k.cl:1:10 include-not-found"),
    ] {
        assert_eq!(
            places(text, &serving(&[("src/a.h", header)]))[0],
            wanted,
            "{text}"
        );
    }
}

#[test]
fn cycles_depth_and_size_have_limits() {
    let cycle = serving(&[
        ("src/a.h", "#include \"b.h\""),
        ("src/b.h", "#include \"a.h\""),
    ]);
    assert_eq!(
        places("#include \"a.h\"", &cycle),
        ["src/b.h:1:10 include-cycle"]
    );
    assert!(
        run("#include \"a.h\"", &cycle).diagnostics()[0]
            .render()
            .len()
            < 1000
    );
    assert_eq!(
        places("#include \"k.cl\"", &cycle),
        ["src/k.cl:1:10 include-cycle"]
    );
    holds(
        "#ifndef AGAIN\n#define AGAIN\n#include \"k.cl\"\n#endif",
        "1",
        &cycle,
    );

    // `n.h` includes `n-1.h` twice.
    let asked = Arc::new(Mutex::new(0));
    let counter = asked.clone();
    let doubling = Options::new().resolver(move |path: &Path| {
        *counter.lock().unwrap() += 1;
        let level: u32 = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
        let next = level
            .checked_sub(1)
            .map(|next| format!("#include \"{next}.h\"\n").repeat(2));
        Ok(Some(next.unwrap_or_default().into_bytes()))
    });
    let depth = |limit| doubling.clone().limits(Limits::new().include_depth(limit));
    holds("#include \"3.h\"", "1", &depth(4));
    assert_eq!(*asked.lock().unwrap(), 4);
    assert_eq!(
        places("#include \"3.h\"", &depth(3)),
        ["src/1.h:1:10 include-depth-limit"]
    );
    let small = doubling.limits(Limits::new().source_bytes(50_000));
    assert!(places("#include \"60.h\"", &small)[0].ends_with("source-limit"));

    let large = format!("#ifndef G\n#define G\n{}\n#endif", " ".repeat(1000));
    let guarded = serving(&[("src/g.h", &large)]).limits(Limits::new().source_bytes(3000));
    holds(&"#include \"g.h\"\n".repeat(100), "1", &guarded);
}

#[test]
fn a_failure_of_the_resolver_is_quoted_and_without_one_nothing_is_read() {
    let failing = Options::new().resolver(|_: &Path| Err(std::io::Error::other("no entry")));
    let validation = run("#include \"a.h\"", &failing);
    assert_eq!(
        validation.diagnostics()[0].message(),
        "cannot read `src/a.h`: no entry"
    );
    let without = Options::new().include_path("src");
    assert_eq!(
        places("#include \"a.h\"", &without),
        ["src/k.cl:1:1 include"]
    );
    assert_eq!(
        places(";", &without.prelude("a.h")),
        ["src/k.cl:1:1 include-not-found"]
    );
}
