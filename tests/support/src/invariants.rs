//! What holds for every input, however mangled.

use webcl_rewriter::{AddressSpace, ArgKind, Rewritten, lint, rewrite};
use webcl_validator::{Diagnostic, Location, Options, Source, Style, validate};

pub struct Verdict {
    /// Those of the validator and the rewriter.
    pub diagnostics: Vec<Diagnostic>,
    pub rewritten: Option<Rewritten>,
}

/// Validates and rewrites, and panics if an invariant is broken.
pub fn check(source: &Source, options: &Options, rewriting: &webcl_rewriter::Options) -> Verdict {
    let validation = validate(source, options);
    let mut diagnostics = validation.diagnostics().to_vec();
    assert_eq!(
        validation.program().is_none(),
        diagnostics.iter().any(Diagnostic::is_error),
        "a program is refused exactly if it has an error"
    );
    assert!(diagnostics.is_sorted_by_key(Diagnostic::order));
    let rewritten = validation.program().and_then(|program| {
        let warnings = lint(program);
        assert!(!warnings.iter().any(Diagnostic::is_error));
        diagnostics.extend(warnings);
        let refuse = |refusal: Diagnostic| {
            assert!(refusal.is_error());
            diagnostics.push(refusal);
        };
        rewrite(program, rewriting).map_err(refuse).ok()
    });
    for diagnostic in &diagnostics {
        check_diagnostic(diagnostic);
    }
    if let Some(rewritten) = &rewritten {
        check_output(rewritten);
    }
    Verdict {
        diagnostics,
        rewritten,
    }
}

fn check_diagnostic(diagnostic: &Diagnostic) {
    check_location(diagnostic.source(), diagnostic.location());
    for label in diagnostic.labels() {
        check_location(label.source(), label.location());
    }
    let text = diagnostic.render();
    assert!(!diagnostic.message().is_empty());
    assert!(text.contains(" --> "), "no picture was drawn: {text}");
    assert!(
        text.len() < 20_000,
        "{} bytes for {}",
        text.len(),
        diagnostic.code()
    );
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "{text:?}"
    );
    assert_eq!(diagnostic.render_as(Style::Short).lines().count(), 1);
}

fn check_location(source: &Source, location: Location) {
    assert!(
        source.text().get(location.range()).is_some(),
        "{location:?}"
    );
    let before = &source.text()[..location.range().start];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    assert_eq!(location.line() as usize, 1 + before.matches('\n').count());
    assert_eq!(
        location.column() as usize,
        1 + before[line_start..].chars().count()
    );
}

fn check_output(rewritten: &Rewritten) {
    let emitted = rewritten.source();
    let is_plain = |byte: u8| byte == b'\n' || (b' '..=b'~').contains(&byte);
    assert!(
        emitted.bytes().all(is_plain),
        "the output is printable ASCII"
    );
    for kernel in &rewritten.manifest().kernels {
        assert!(
            emitted.contains(&format!(" {}(", kernel.entry)),
            "{} is missing",
            kernel.entry
        );
        let mut next = 0;
        for arg in &kernel.args {
            let is_pointer =
                arg.address_space != AddressSpace::Private && arg.kind != ArgKind::Image;
            assert_eq!(
                (arg.index, arg.size_index),
                (next, is_pointer.then_some(next + 1))
            );
            next += 1 + u32::from(is_pointer);
        }
    }
    for access in rewritten.accesses() {
        assert!(access.source.text().get(access.location.range()).is_some());
    }
}
