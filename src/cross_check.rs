//! `--cross-check`: whether libclang compiles what the rewriter printed.

use webcl_validator::{Code, Diagnostic, Profile, Program};

use crate::libclang::Clang;

/// Errors of libclang that one diagnostic shows.
const SHOWN_CLANG_ERRORS: usize = 5;

pub fn cross_check(
    program: &Program,
    emitted: &str,
    profile: Profile,
) -> Result<Option<Diagnostic>, String> {
    let language: &[&str] = if profile == Profile::WebCl {
        &[]
    } else {
        &["-cl-std=CL1.2"]
    };
    let errors = Clang::load()?.parse(emitted, language)?.errors();
    Ok((!errors.is_empty()).then(|| {
        let message = "libclang does not compile the rewritten program".to_owned();
        let diagnostic =
            program
                .tree
                .sources
                .diagnostic(Code::CrossCheck, Default::default(), message);
        errors
            .into_iter()
            .take(SHOWN_CLANG_ERRORS)
            .fold(diagnostic, Diagnostic::with_note)
    }))
}
