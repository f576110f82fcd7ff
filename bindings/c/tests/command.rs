//! The `webcl-validator` command, as scripts for the Khronos validator use it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_webcl-validator"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // On wrong usage the command exits without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn the_header_has_the_old_layout() {
    let run = run(&["-"], "kernel void k(global unsigned *a) { *a = 1; }");
    let header = r#"
/* WebCL Validator JSON header
{
    "version" : "1.0",
    "kernels" :
        {
            "k" :
                {
                    "a" :
                        {
                            "index" : 0,
                            "type" : "uint *",
                            "address-space" : "global",
                            "size-parameter" : "_wcl_a_size"
                        },
                    "_wcl_a_size" :
                        {
                            "index" : 1,
                            "type" : "ulong"
                        }
                }
        }
}
*/

"#;
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let source = run.stdout.strip_prefix(header).expect(&run.stdout);
    assert!(source.contains("ulong _wcl_a_size"), "{source}");
}

#[test]
fn the_header_describes_every_kind_of_argument() {
    let source = "typedef float4 pixel;
        kernel void late(int n);
        kernel void k(local pixel *t, pixel p, image2d_t i, write_only image2d_t o, sampler_t s) {}
        kernel void late(int n) {}";
    let stdout = run(&["-"], source).stdout;
    let json = &stdout[stdout.find('{').unwrap()..stdout.find("*/").unwrap()];
    let header: Value = serde_json::from_str(json).unwrap();
    let expected = json!({
        "late": {"n": {"index": 0, "type": "int"}},
        "k": {
            "t": {
                "index": 0,
                "type": "float4 *",
                "address-space": "local",
                "size-parameter": "_wcl_t_size",
            },
            "_wcl_t_size": {"index": 1, "type": "ulong"},
            "p": {"index": 2, "type": "float4"},
            "i": {"index": 3, "type": "image2d_t", "access": "read_only"},
            "o": {"index": 4, "type": "image2d_t", "access": "write_only"},
            "s": {"index": 5, "type": "sampler_t"},
        },
    });
    assert_eq!(header["kernels"], expected);
}

#[test]
fn a_refusal_prints_errors_and_nothing_else() {
    let run = run(
        &["-"],
        "kernel void k(int n) {\n goto end; /* \x1b[2J */\nend: ; }",
    );
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.starts_with("error: "), "{}", run.stderr);
    assert!(run.stderr.contains("\n goto end; /* "), "{}", run.stderr);
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn half_and_double_are_on_until_disabled() {
    for (extension, ty) in [("cl_khr_fp16", "half"), ("cl_khr_fp64", "double")] {
        let source =
            format!("#pragma OPENCL EXTENSION {extension} : enable\nvoid f() {{ {ty} x = 1; }}");
        let disable = format!("--disable={extension}");
        assert_eq!(run(&["-"], &source).code, 0);
        assert_eq!(run(&["-", "--disable=cl_khr_gl_sharing"], &source).code, 0);
        assert_eq!(run(&["-", &disable], &source).code, 1);
    }
}

#[test]
fn defines_and_included_files_come_first() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(directory.path().join(name), text).unwrap();
    write("twice.h", "# include \"two.h\"\n#define TWICE (TWO * N)");
    write("two.h", "#include <twice.h> // a cycle\n#define TWO 2");
    let search = format!("-I{}", directory.path().display());
    let source = b"// caf\xe9\n#if TWICE != 6\n#error\n#endif\n";
    let code = |define| {
        run(
            &["-", "-include", "twice.h", &search, define, "-Wall"],
            source,
        )
        .code
    };
    assert_eq!((code("-DN=3"), code("-DN")), (0, 1));

    // The program's own includes are followed only if an option names a file or a folder.
    write(
        "one.h",
        "#if 0\n#include \"absent.h\"\n#endif\n#define ONE 1",
    );
    let source = "#include <one.h>\nconstant int one = ONE;";
    assert_eq!(run(&["-", &search], source).code, 0);
    assert!(run(&["-"], source).stderr.contains("no file system"));
    let cycle = run(&["-", &search], "#include \"two.h\"\n");
    assert!(cycle.code == 1 && cycle.stderr.contains("in a cycle"));
}

#[test]
fn wrong_usage_exits_with_one_and_names_the_cause() {
    let cases: [(&[&str], &str); 7] = [
        (&[], "Usage: "),
        (&["--help"], "Usage: "),
        (&["absent.cl"], "error: cannot read `absent.cl`"),
        (&["-"], "error: the program is empty"),
        (&["-", "-include"], "error: `-include` needs an argument"),
        (
            &["-", "-include", "absent.h"],
            "error: cannot find `absent.h`",
        ),
        (&["-", "--disable=fp8"], "error: cannot disable unknown"),
    ];
    for (arguments, cause) in cases {
        let run = run(arguments, "");
        assert_eq!((run.code, run.stdout.as_str()), (1, ""), "{arguments:?}");
        assert!(run.stderr.starts_with(cause), "{}", run.stderr);
    }
}
