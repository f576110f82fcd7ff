//! Every program in `testdata/`. Adding a test is adding a file; see `testdata/README.md`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use webcl_validator::{Diagnostic, Extension};

use crate::driver::Pocl;
use crate::invariants::{Verdict, check};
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
fn accepted_programs_get_their_warnings() {
    each("accept", |sample, verdict| {
        let diagnostics = render(&verdict.diagnostics);
        assert!(verdict.rewritten.is_some(), "{diagnostics}");
        let had_warnings = samples::testdata()
            .join(&sample.name)
            .with_extension("snap")
            .exists();
        if had_warnings || !diagnostics.is_empty() {
            snapshot(sample, &diagnostics);
        }
    });
}

#[test]
fn output_builds_on_pocl() {
    let pocl = Pocl::open();
    each("accept", |sample, verdict| {
        let rewritten = verdict.rewritten.unwrap();
        // PoCL has no `half` arithmetic. The command's tests give those programs to libclang.
        if sample.options.is_enabled(Extension::Fp16) {
            return;
        }
        let kernels = rewritten.manifest().kernels.iter();
        let mut entries: Vec<_> = kernels.map(|kernel| kernel.entry.clone()).collect();
        entries.sort();
        match pocl.build(rewritten.source()) {
            Ok(names) => assert_eq!(names, entries, "{}", sample.name),
            Err(log) => panic!("{}: {log}\n{}", sample.name, rewritten.source()),
        }
    });
}
