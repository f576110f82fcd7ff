//! Every program in `testdata/`. Adding a test is adding a file; see `testdata/README.md`.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use webcl_judges::case::{Case, Form};
use webcl_judges::trial::Subject;
use webcl_rewriter::{Driver, Pass};
use webcl_test_support::invariants::check;
use webcl_validate::cross_check::cross_check;
use webcl_validate::libclang::Clang;
use webcl_validator::{Code, Diagnostic, Extension, validate};

use crate::driver::Pocl;
use crate::samples::{self, Sample};

/// Runs `test` on each program below a folder, and goes on after a failure to name them all.
fn each(folder: &str, test: impl Fn(&Sample)) {
    let fails = |sample: &Sample| catch_unwind(AssertUnwindSafe(|| test(sample))).is_err();
    let samples = samples::in_folder(folder).into_iter();
    let failed: Vec<_> = samples.filter(fails).map(|it| it.name).collect();
    assert!(failed.is_empty(), "these fixtures failed: {failed:?}");
}

/// Compares with the `.snap` file beside the program.
fn snapshot(sample: &Sample, text: &str) {
    let (folder, file) = sample.name.rsplit_once('/').unwrap();
    insta::with_settings!({
        snapshot_path => samples::testdata().join(folder),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(file.trim_end_matches(".cl"), text);
    });
}

fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    diagnostics
        .into_iter()
        .map(|it| it.render() + "\n")
        .collect()
}

/// Whether a program is accepted, and all that is made of it.
fn outcome(sample: &Sample) -> (bool, String) {
    let verdict = check(&sample.source(), &sample.options, &sample.rewriting);
    let mut text = render(&verdict.diagnostics);
    let Some(rewritten) = verdict.rewritten else {
        return (false, text);
    };
    if sample.spoils_cross_check {
        let validation = validate(&sample.source(), &sample.options);
        let spoilt = format!("{}#error a fault of the rewriter\n", rewritten.source());
        let objection = cross_check(
            validation.program().unwrap(),
            &spoilt,
            sample.options.chosen_profile(),
        );
        return (false, render(&objection.unwrap()));
    }
    text += &format!("=== source\n{}\n", rewritten.source());
    if sample.shows_manifest {
        text += &format!("=== manifest\n{}", brief(&rewritten.manifest().to_json()));
    }
    if !sample.status.is_empty() {
        let status = rewritten.read_status(0, &sample.status);
        let reports = status
            .fault
            .iter()
            .map(|it| &it.diagnostic)
            .chain(&status.budget_spent);
        text += &format!("=== status\n{}", render(reports));
    }
    (true, text)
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
fn rejected_programs_get_their_diagnostics() {
    each("reject", |sample| {
        let (is_accepted, text) = outcome(sample);
        assert!(!is_accepted, "{} was accepted", sample.name);
        snapshot(sample, &text);
    });
}

#[test]
fn accepted_programs_get_their_warnings_and_output() {
    each("accept", |sample| {
        let (is_accepted, text) = outcome(sample);
        assert!(is_accepted, "{text}");
        snapshot(sample, &text);
    });
}

#[test]
fn launched_programs_get_their_forms() {
    each("run", |sample| {
        let mut case: Case = sample.text.parse().unwrap();
        let mut text = format!("=== source\n{}\n", Subject::new(&case).unwrap().source());
        for (kind, driver) in [("GPU", "nvidia"), ("CPU", "pocl")] {
            (case.settings.form, case.settings.driver) = (Form::Shim, Some(driver.into()));
            let subject = Subject::new(&case).unwrap();
            let variant = subject
                .variant_as_told(&case.launches[0], kind == "CPU", true)
                .unwrap();
            let form = variant.as_deref().unwrap_or(subject.source());
            text += &format!("=== the first launch on a {kind} ({driver})\n{form}\n");
        }
        snapshot(sample, &text);
    });
}

#[test]
fn every_code_has_a_snapshot() {
    let mut missing: BTreeSet<_> = Code::all().map(Code::as_str).collect();
    for sample in ["accept", "reject"]
        .into_iter()
        .flat_map(samples::in_folder)
    {
        let path = samples::testdata()
            .join(&sample.name)
            .with_extension("snap");
        let snapshot = std::fs::read_to_string(path).unwrap_or_default();
        let heads = snapshot
            .lines()
            .filter_map(|it| it.strip_prefix("error[").or(it.strip_prefix("warning[")));
        heads.for_each(|it| _ = missing.remove(it.split(']').next().unwrap()));
    }
    assert!(missing.is_empty(), "no snapshot shows {missing:?}");
}

/// Whether some program of a folder's has another outcome once it is changed like this.
fn shows(folder: &str, change: impl Fn(&mut Sample)) -> bool {
    let samples = samples::all().into_iter();
    samples
        .filter(|it| it.name.contains(&format!("/{folder}/")))
        .any(|mut sample| {
            let before = outcome(&sample);
            change(&mut sample);
            outcome(&sample) != before
        })
}

#[test]
fn every_workaround_has_a_snapshot() {
    let mut missing = Driver::workarounds();
    missing.retain(|name| {
        !shows("workarounds", |sample| {
            let driver = sample
                .driver
                .expect("a workaround's program names its driver");
            sample.rewriting = sample.rewriting.clone().driver(driver.without(name));
        })
    });
    assert!(missing.is_empty(), "no snapshot shows {missing:?}");
}

#[test]
fn every_defence_has_a_snapshot() {
    let mut missing = Pass::ALL.to_vec();
    missing.retain(|&pass| {
        !shows("defences", |it| {
            it.rewriting = it.rewriting.clone().without(pass)
        })
    });
    assert!(missing.is_empty(), "no snapshot shows {missing:?}");
}

#[test]
#[ignore = "needs PoCL; scripts/test runs it"]
fn output_builds_on_pocl() {
    let pocl = Pocl::open();
    each("accept", |sample| {
        let verdict = check(&sample.source(), &sample.options, &sample.rewriting);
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
