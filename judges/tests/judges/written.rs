//! The cases in `testdata/run`, whose values were worked out from the promises.

use crate::{passes, written_cases};
use webcl_judges::case::{Case, Original};
use webcl_judges::reference::Reference;

#[test]
fn oclgrind_reports_the_originals_only() {
    let [checked, variants, _, reported] = passes("--oclgrind", &written_cases());
    assert!(checked > 0 && variants > 0 && reported >= 20);
}

fn read(path: &std::path::Path) -> Case {
    std::fs::read_to_string(path)
        .unwrap()
        .parse()
        .unwrap_or_else(|why| panic!("{path:?}: {why}"))
}

/// Two readings of the promises, made apart, must not contradict each other.
#[test]
fn the_interpreter_agrees() {
    let mut compared = 0;
    for path in written_cases() {
        let case = read(&path);
        let Ok(reference) = Reference::new(&case.source) else {
            continue;
        };
        for launch in &case.launches {
            let Ok(prediction) = reference.predict(launch) else {
                continue;
            };
            let predicted = prediction.launch;
            let buffers = launch
                .args
                .iter()
                .zip(&predicted.args)
                .filter_map(|(a, b)| a.contents().zip(b.contents()));
            let mut bytes =
                buffers.flat_map(|(written, predicted)| written.after.iter().zip(&predicted.after));
            assert!(
                bytes.all(|(a, b)| a.is_none() || b.is_none() || a == b),
                "{path:?}\n{launch}{predicted}"
            );
            assert!(
                launch.original != Original::Faulty || predicted.original != Original::Same,
                "{path:?}"
            );
            compared += 1;
        }
    }
    assert!(compared >= 40, "only {compared} launches were compared");
}

#[test]
fn the_interpreter_knows_an_array_in_parentheses() {
    let case: Case =
        "kernel void k(global int (*rows)[2]) { (&(*(rows + 1)))[0][1] = sizeof((*rows)); }
//: launch original=same
//: int[] 0*4 -> 0 0 0 8"
            .parse()
            .unwrap();
    let prediction = Reference::new(&case.source)
        .unwrap()
        .predict(&case.launches[0]);
    assert_eq!(prediction.unwrap().launch, case.launches[0]);
}

#[test]
fn a_malformed_case_is_refused_with_its_line() {
    let error = |text: &str| text.parse::<Case>().unwrap_err();
    assert_eq!(error("//: int 1"), "line 1: expected `launch` first");
    assert_eq!(
        error("//: launch\n//: int[] 1 2 -> 1"),
        "line 2: 8 bytes before `->`, 4 after"
    );
    assert_eq!(
        error("//: launch\n//: alias 0"),
        "line 2: argument 0 is not an earlier buffer"
    );
}
