//! Every program in `testdata/`. Adding a test is adding a file; see `testdata/README.md`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use webcl_validator::{Diagnostic, Extension};

use crate::driver::Pocl;
use crate::invariants::{Verdict, check};
use crate::libclang::Clang;
use crate::samples::{self, Sample};

/// Runs `test` on each program of a folder, and goes on after a failure to name them all.
fn each(folder: &str, test: impl Fn(&Sample, Verdict)) {
    let fails = |sample: &Sample| {
        let run = || {
            test(
                sample,
                check(&sample.source(), &sample.options, &sample.rewriting),
            )
        };
        catch_unwind(AssertUnwindSafe(run)).is_err()
    };
    let failed: Vec<_> = samples::in_folder(folder)
        .into_iter()
        .filter(fails)
        .map(|s| s.name)
        .collect();
    assert!(failed.is_empty(), "these fixtures failed: {failed:?}");
}

/// Compares with the `.snap` file beside the program.
fn snapshot(sample: &Sample, text: &str) {
    let (folder, file) = sample.name.split_once('/').unwrap();
    insta::with_settings!({
        snapshot_path => samples::testdata().join(folder),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(file.trim_end_matches(".cl"), text);
    });
}

fn render(diagnostics: &[Diagnostic]) -> String {
    diagnostics
        .iter()
        .map(|diagnostic| diagnostic.render() + "\n")
        .collect()
}

#[test]
fn rejected_programs_get_their_diagnostics() {
    each("reject", |sample, verdict| {
        assert!(verdict.rewritten.is_none(), "{} was accepted", sample.name);
        snapshot(sample, &render(&verdict.diagnostics));
    });
}

#[test]
fn accepted_programs_get_their_warnings_and_output() {
    each("accept", |sample, verdict| {
        let warnings = render(&verdict.diagnostics);
        let rewritten = verdict.rewritten.expect(&warnings);
        let (source, manifest) = (rewritten.source(), brief(&rewritten.manifest().to_json()));
        snapshot(
            sample,
            &format!("{warnings}=== source\n{source}\n=== manifest\n{manifest}"),
        );
    });
}

/// A manifest with a line for each kernel and each argument.
fn brief(manifest: &str) -> String {
    let mut manifest: serde_json::Value = serde_json::from_str(manifest).unwrap();
    let mut text = String::new();
    for kernel in manifest["kernels"].as_array_mut().unwrap() {
        let args = kernel.as_object_mut().unwrap().remove("args").unwrap();
        text += &format!("{kernel}\n");
        text.extend(
            args.as_array()
                .unwrap()
                .iter()
                .map(|arg| format!("    {arg}\n")),
        );
    }
    text
}

#[test]
fn output_builds_on_pocl() {
    let pocl = Pocl::open();
    each("accept", |sample, verdict| {
        let rewritten = verdict.rewritten.unwrap();
        // PoCL has no `half` arithmetic, so there libclang stands in.
        if sample.options.is_enabled(Extension::Fp16) {
            let clang = Clang::load().unwrap();
            let errors = clang.parse(rewritten.source(), &[]).unwrap().errors();
            return assert!(errors.is_empty(), "{}: {errors:?}", sample.name);
        }
        let kernels = rewritten.manifest().kernels.iter();
        let mut entries: Vec<_> = kernels.map(|kernel| kernel.entry.clone()).collect();
        entries.sort();
        match pocl.build(rewritten.source(), sample.options.chosen_profile()) {
            Ok(names) => assert_eq!(names, entries, "{}", sample.name),
            Err(log) => panic!("{}: {log}\n{}", sample.name, rewritten.source()),
        }
    });
}
