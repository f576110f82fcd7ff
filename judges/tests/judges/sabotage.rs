//! The test of the tests: with any one safety pass switched off, the suite must fail.

use crate::judge;
use std::path::Path;
use webcl_rewriter::Pass;

const CPU: &str = "--device cpu";
const OCLGRIND: &str = "--oclgrind";
const AUDIT: &str = "--audit";

/// Judges that must notice, each with a case that the other tests see it pass.
fn witnesses(pass: Pass) -> &'static [(&'static str, &'static str)] {
    match pass {
        Pass::Bounds => &[
            (CPU, "faults/stray-atomic"),
            (OCLGRIND, "promises/2-members"),
            (AUDIT, "promises/2-global-edges"),
        ],
        Pass::Images => &[
            (OCLGRIND, "promises/3-image-writes"),
            (AUDIT, "faults/only-images"),
        ],
        Pass::ZeroPrivate => &[
            (CPU, "promises/4-private"),
            (OCLGRIND, "promises/4-jumped-over"),
        ],
        Pass::ZeroLocal => &[(CPU, "promises/4-local"), (OCLGRIND, "promises/4-local")],
        Pass::Wrapping => &[(CPU, "promises/5-wrapping")],
        Pass::Division => &[(CPU, "promises/5-division")],
        Pass::Conversions => &[(CPU, "promises/5-conversions")],
        // Only a launch that never ends could show this one at run time.
        Pass::Progress => &[(AUDIT, "promises/1-linked-list")],
        // Group loops give these cases the same results with and without the pass.
        Pass::Barriers => &[
            ("--form unknown", "promises/5-barriers"),
            ("--oclgrind --driver gpu", "traps/return-before-barrier"),
        ],
        other => panic!("no test shows that {other:?} is needed"),
    }
}

#[test]
fn each_pass_is_missed() {
    let mut unnoticed = Vec::new();
    for &pass in Pass::ALL {
        for (arguments, case) in witnesses(pass) {
            let case =
                Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../testdata/run/{case}.cl"));
            let output = judge(
                &format!("{arguments} --timeout 40 --without {pass:?}"),
                &[case],
            );
            let stdout = String::from_utf8_lossy(&output.stdout);
            // A program that is refused, or does not build, would prove nothing.
            if output.status.code() != Some(1)
                || ["refused", "error", "no pass", "sabotage"]
                    .iter()
                    .any(|word| stdout.contains(word))
            {
                unnoticed.push(format!("{pass:?}, {arguments}: {stdout}"));
            }
        }
    }
    assert!(unnoticed.is_empty(), "{}", unnoticed.join("\n"));
}
