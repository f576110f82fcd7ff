//! Everything that a host chooses, for the validator and the rewriter together.

use webcl_rewriter::{SizeUnit, Warnings};
use webcl_validator::{Extension, Limits};

use super::stack::Stack;

/// The macro by which hosts of the Khronos validator say that the driver zeroes local memory.
const INITIALIZE_MEMORY: &str = "cl_khr_initialize_memory";

/// How to validate and rewrite.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub language: webcl_validator::Options,
    pub limits: Limits,
    pub warnings: Warnings,
    pub rewriting: webcl_rewriter::Options,
    pub size_unit: SizeUnit,
    pub stack: Stack,
}

impl Settings {
    /// What the Khronos validator does with these extensions and defines.
    pub fn khronos(extensions: &[&str], defines: &[&str]) -> Self {
        let mut settings = Self {
            size_unit: SizeUnit::Elements,
            ..Self::default()
        };
        for extension in extensions.iter().filter_map(|name| name.parse().ok()) {
            settings = settings.enable(extension);
        }
        for define in defines {
            settings = settings.define(define);
            if webcl_validator::Options::split_definition(define).0.trim() == INITIALIZE_MEMORY {
                settings.rewriting = settings.rewriting.zero_local_memory(false);
            }
        }
        settings
    }

    pub fn enable(mut self, extension: Extension) -> Self {
        self.language = self.language.enable(extension);
        self
    }

    /// Defines `NAME` or `NAME=VALUE`.
    pub fn define(mut self, define: &str) -> Self {
        self.language = self.language.definition(define);
        self
    }
}
