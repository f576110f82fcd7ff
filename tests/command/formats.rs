//! The four formats, and what reaches a terminal.

use serde_json::json;

use crate::{BAD, Folder, Run};

const THROUGH_A_MACRO: &str = "#define MODE CLK_ADDRESS_NONE\nconst sampler_t s = /* é */ MODE;\n";

#[test]
fn short_is_a_line_for_each_diagnostic() {
    let run = Folder::new()
        .run("--format short warned.cl bad.cl")
        .exits(1);
    assert_eq!(
        run.stderr,
        "warned.cl:1:9: warning[unknown-pragma]: the unknown pragma `mystery` is ignored\n\
         bad.cl:2:1: error[include]: WebCL has no file system, so no `#include`\n"
    );
}

#[test]
fn json_has_every_file() {
    let folder = Folder::new();
    folder.write("mode.cl", THROUGH_A_MACRO);
    let run = folder.run("--format json good.cl mode.cl").exits(1);
    assert_eq!(run.stderr, "");
    let files = &run.json()["files"];
    assert_eq!(
        files[0],
        json!({ "file": "good.cl", "accepted": true, "diagnostics": [] })
    );
    assert_eq!(files[1]["accepted"], false);
    let diagnostic = &files[1]["diagnostics"][0];
    for (key, value) in [
        ("code", json!("address-none")),
        ("severity", json!("error")),
        ("line", json!(2)),
        ("column", json!(29)),
        ("end_column", json!(33)),
    ] {
        assert_eq!(diagnostic[key], value, "{key}");
    }
    assert_eq!(diagnostic["labels"][0]["line"], 1);
    assert!(
        diagnostic["help"]
            .as_str()
            .unwrap()
            .contains("CLK_ADDRESS_CLAMP")
    );

    let missing = &folder.run("--format json none.cl").exits(2).json()["files"][0];
    assert_eq!(missing["accepted"], false);
    assert!(missing["failure"].is_string());
}

#[test]
fn sarif_has_what_code_scanning_requires() {
    let folder = Folder::new();
    folder.write("src/é#1.cl", THROUGH_A_MACRO);
    let log = folder
        .run("--format sarif ./src warned.cl bad.cl")
        .exits(1)
        .json();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|r| &r["level"]).collect::<Vec<_>>(),
        ["error", "warning", "error"]
    );
    for result in results {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        for text in [
            &rule["shortDescription"],
            &rule["fullDescription"],
            &rule["help"],
            &result["message"],
        ] {
            assert!(!text["text"].as_str().unwrap().is_empty());
        }
    }
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "src/%C3%A9%231.cl" },
            "region": { "startLine": 2, "startColumn": 29, "endLine": 2, "endColumn": 33 },
        })
    );
    let clean = folder.run("--format sarif good.cl").exits(0).json();
    assert_eq!(clean["runs"][0]["results"], json!([]));
    let failed = folder.run("--format sarif none.cl").exits(2).json();
    assert_eq!(
        failed["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
}

#[test]
fn colour_is_only_for_terminals_unless_asked_for() {
    let folder = Folder::new();
    assert!(!folder.run("bad.cl").stderr.contains('\x1b'));
    let forced = Run::of(folder.command("--color always bad.cl").env("NO_COLOR", "1"));
    assert!(forced.stderr.contains("\x1b["));
}

/// `script`, from util-linux, gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let folder = Folder::new();
    let is_colored = |no_color| {
        let line = format!("'{}' bad.cl", env!("CARGO_BIN_EXE_webcl-validate"));
        let mut script = std::process::Command::new("script");
        script
            .args(["-qec", &line, "/dev/null"])
            .current_dir(folder.path(""));
        let run = Run::of(script.env("TERM", "xterm").env("NO_COLOR", no_color)).exits(1);
        run.stdout.contains("\x1b[")
    };
    assert!(is_colored(""));
    assert!(!is_colored("1"));
}

#[cfg(unix)]
#[test]
fn control_characters_are_never_printed() {
    let folder = Folder::new();
    let tricks = "\x1b]0;title\x07\x1b[2J\u{9b}1m\x7f\x08";
    let text =
        format!("#error {tricks}\u{202e}\n#line 1 \"{tricks}\"\n#pragma \"{tricks}\"\n{tricks}");
    folder
        .write("in/text.cl", text)
        .write(&format!("in/{tricks}.cl"), BAD);
    for format in ["human", "short", "json", "sarif"] {
        let run = folder
            .run(&format!("--format {format} in {tricks}"))
            .exits(2);
        let all = run.stdout + &run.stderr;
        assert!(all.contains("title"), "{all}");
        assert!(
            !all.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{all:?}"
        );
    }
}

#[test]
fn a_long_line_is_cut_down_to_the_fault() {
    let padding = "/* filler */ ".repeat(10_000);
    let run = Folder::new()
        .pipe("-", &format!("{padding}before @ after{padding}"))
        .exits(1);
    let run = run.says("<stdin>:1:130008");
    let row = |needle| run.stderr.lines().find_map(|line| line.rfind(needle));
    assert_eq!(
        run.stderr
            .lines()
            .find_map(|line| line.find("before @"))
            .map(|at| at + 7),
        row('^')
    );
    assert!(run.stderr.len() < 1000, "{}", run.stderr);
}
