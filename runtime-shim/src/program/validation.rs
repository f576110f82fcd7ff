//! `WEBCL_validation_info`.

use super::Program;
use super::build::Purpose;
use super::compile::{Verdict, render};
use crate::Device;
use crate::consts::{BUILD_ERROR, BUILD_NONE, BUILD_SUCCESS};
use crate::error::{Result, ensure};
use crate::extension::Extension;
use crate::object::lock;

/// The outcome of a program's most recent validation or build.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValidationInfo {
    /// 0 if the program was accepted, -1 if it has not been validated, -2 if it was rejected.
    pub status: i32,
    /// The errors, if there are any.
    pub errors: Option<String>,
    /// The warnings, if there are any.
    pub warnings: Option<String>,
    /// The manifest of an accepted program, as JSON.
    pub info: Option<String>,
    /// An accepted program as it was rewritten, with every kernel in its checked form.
    pub source: Option<String>,
}

impl Program {
    /// Validates the program without building it. Needs `WEBCL_validation_info`.
    pub fn validate(&self, devices: Option<&[Device]>, options: &str) -> Result<()> {
        self.check_validation_enabled()?;
        crate::callback::forbid_in_callback("validate without a callback")?;
        self.begin(devices, options, Purpose::Validate)?.run()
    }

    /// As [`validate`](Self::validate), on another thread. `callback` gets the verdict, unless
    /// the program has been released by then.
    pub fn validate_in_background(
        &self,
        devices: Option<&[Device]>,
        options: &str,
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        self.check_validation_enabled()?;
        self.begin(devices, options, Purpose::Validate)?
            .spawn(callback)
    }

    /// The outcome of the most recent validation or build. Needs `WEBCL_validation_info`.
    pub fn validation_info(&self) -> Result<ValidationInfo> {
        self.check_validation_enabled()?;
        let verdict = lock(&self.live()?.state)
            .latest
            .clone()
            .map(|(verdict, _)| verdict);
        let messages = |errors: bool| {
            let all = verdict.as_ref()?.diagnostics.iter();
            Some(render(
                all.filter(|diagnostic| diagnostic.is_error() == errors),
            ))
            .filter(|text| !text.is_empty())
        };
        let rewritten = verdict
            .as_ref()
            .and_then(|verdict| verdict.rewritten.as_ref());
        Ok(ValidationInfo {
            status: match &verdict {
                None => BUILD_NONE,
                Some(Verdict {
                    rewritten: None, ..
                }) => BUILD_ERROR,
                Some(_) => BUILD_SUCCESS,
            },
            errors: messages(true),
            warnings: messages(false),
            info: rewritten.map(|rewritten| rewritten.manifest().to_json()),
            source: rewritten.map(|rewritten| rewritten.source().to_owned()),
        })
    }

    fn check_validation_enabled(&self) -> Result<()> {
        self.live()?;
        let extension = Extension::ValidationInfo;
        ensure!(
            self.context()
                .members()
                .iter()
                .any(|member| member.extensions.contains(extension)),
            ExtensionNotEnabled,
            "{} was not enabled when the context was made",
            extension.name()
        );
        Ok(())
    }
}
