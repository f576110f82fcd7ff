//! From the page's source to a safe program and a log, without the driver.

use std::sync::Arc;

use webcl_rewriter::{BuildOptions, Rewritten};
use webcl_validator::{Code, Diagnostic, Source};

use crate::error::{Error, ErrorKind, Result};
use crate::extension::{Extension, Extensions};
use crate::{Options, driver};

/// The outcome of validating and rewriting a program.
#[derive(Clone)]
pub(crate) struct Verdict {
    pub(crate) diagnostics: Arc<[Diagnostic]>,
    /// `None` if a diagnostic is an error.
    pub(crate) rewritten: Option<Arc<Rewritten>>,
}

impl Verdict {
    pub(crate) fn of(
        source: &Source,
        build: &BuildOptions,
        (extensions, device): (Extensions, &driver::Device),
        host: &Options,
    ) -> Self {
        let options = crate::plan::rewriter_options(device)
            .report_faults(host.report_faults)
            .loop_budget(host.loop_budget)
            .emulate_fp16(extensions.contains(Extension::Fp16) && !device.has_fp16);
        let language = validator_options(build, extensions);
        let compiled = webcl_rewriter::compile(source, &language, &options, build.warnings);
        Self {
            diagnostics: compiled.diagnostics.into(),
            rewritten: compiled.rewritten.map(Arc::new),
        }
    }

    /// The exception for a rejected program, with the errors as its message.
    pub(crate) fn result(&self) -> Result<()> {
        if self.rewritten.is_some() {
            return Ok(());
        }
        let errors = || {
            self.diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_error())
        };
        let kind = if errors().any(|error| error.code() == Code::ExtensionNotEnabled) {
            ErrorKind::ExtensionNotEnabled
        } else {
            ErrorKind::BuildProgramFailure
        };
        Err(Error::new(
            kind,
            format!("the program was rejected\n{}", render(errors())),
        ))
    }
}

/// Diagnostics as a log.
pub(crate) fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    diagnostics
        .into_iter()
        .map(Diagnostic::render)
        .collect::<Vec<_>>()
        .join("\n")
}

fn validator_options(build: &BuildOptions, extensions: Extensions) -> webcl_validator::Options {
    let mut options = build.language.clone();
    for (ours, theirs) in [
        (Extension::Fp16, webcl_validator::Extension::Fp16),
        (Extension::Fp64, webcl_validator::Extension::Fp64),
    ] {
        if extensions.contains(ours) {
            options = options.enable(theirs);
        }
    }
    options
}
