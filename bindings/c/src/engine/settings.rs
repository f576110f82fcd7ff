//! Everything that a host chooses, for the validator and the rewriter together.

use webcl_rewriter::{SizeUnit, Warnings};
use webcl_validator::{Extension, Limits};

use super::stack::Stack;

/// The macro by which hosts of the Khronos validator say that the driver zeroes local memory.
const INITIALIZE_MEMORY: &str = "cl_khr_initialize_memory";

/// How to validate and rewrite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) language: webcl_validator::Options,
    pub(crate) limits: Limits,
    pub(crate) warnings: Warnings,
    pub(crate) rewriting: webcl_rewriter::Options,
    pub(crate) size_unit: SizeUnit,
    pub(crate) stack: Stack,
}

impl Settings {
    /// What the Khronos validator does with these extensions and defines.
    pub(crate) fn khronos(extensions: &[&str], defines: &[&str]) -> Self {
        let mut settings = Self {
            size_unit: SizeUnit::Elements,
            ..Self::default()
        };
        for extension in extensions.iter().filter_map(|name| name.parse().ok()) {
            settings = settings.enable(extension);
        }
        for define in defines {
            settings = settings.define(define);
            if split(define).0 == INITIALIZE_MEMORY {
                settings.rewriting = settings.rewriting.zero_local_memory(false);
            }
        }
        settings
    }

    pub(crate) fn enable(mut self, extension: Extension) -> Self {
        self.language = self.language.enable(extension);
        self
    }

    /// Defines `NAME` or `NAME=VALUE`.
    pub(crate) fn define(mut self, define: &str) -> Self {
        let (name, value) = split(define);
        self.language = self.language.define(name, value);
        self
    }
}

fn split(define: &str) -> (&str, &str) {
    let (name, value) = define.split_once('=').unwrap_or((define, "1"));
    (name.trim(), value)
}
