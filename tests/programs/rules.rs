//! The examples that `--explain` shows are true.

use std::collections::HashSet;

use webcl_validator::Code;

use crate::samples::Sample;
use webcl_test_support::invariants::check;

#[test]
fn each_wrong_example_draws_its_code_and_each_right_one_nothing() {
    let diagnostics = |text| {
        let sample = Sample::new("example.cl", text);
        check(&sample.source(), &sample.options, &sample.rewriting).diagnostics
    };
    let mut failures = String::new();
    for code in Code::all() {
        let Some((wrong, right)) = code.examples() else {
            continue;
        };
        let drawn: Vec<_> = diagnostics(wrong).iter().map(|d| d.code()).collect();
        if !drawn.contains(&code) {
            failures += &format!("the wrong example of {code} draws {drawn:?}\n");
        }
        for diagnostic in diagnostics(right) {
            failures += &format!("the right example of {code} draws\n{diagnostic}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn codes_are_distinct_and_well_formed() {
    // `--explain all` prints every rule.
    let mut names = HashSet::from(["all"]);
    for code in Code::all() {
        let name = code.as_str();
        assert!(names.insert(name), "{name} is taken");
        assert!(
            name.bytes()
                .all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-')),
            "{name}"
        );
        assert!(code.summary().ends_with('.'), "{name}: {}", code.summary());
    }
}
