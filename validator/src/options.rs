//! What the host chooses: extensions, macros and limits.

use std::fmt;
use std::str::FromStr;

use crate::Limits;

/// How to validate. The default has no extension, no macro and the default [`Limits`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) extensions: Extensions,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) limits: Limits,
    pub(crate) single_precision_constants: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets programs use an extension, and defines its macro. A program still needs its pragma.
    #[must_use]
    pub fn enable(mut self, extension: Extension) -> Self {
        self.extensions.set(extension, true);
        self
    }

    /// Defines a macro, as `-D name=value` does. The name may have parameters: `SQ(x)`.
    ///
    /// A definition that is not valid is an error in the validation of any program.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Makes an unsuffixed `1.0` a `float` even where there is `double`, as
    /// `-cl-single-precision-constant` does.
    #[must_use]
    pub fn single_precision_constants(mut self, on: bool) -> Self {
        self.single_precision_constants = on;
        self
    }

    /// Replaces the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Whether [`Options::enable`] was called for an extension.
    pub fn is_enabled(&self, extension: Extension) -> bool {
        self.extensions.has(extension)
    }
}

/// A WebCL extension that changes the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// `KHR_fp16`: arithmetic on `half`.
    Fp16,
    /// `KHR_fp64`: `double`.
    Fp64,
}

impl Extension {
    /// Every extension.
    pub const ALL: &'static [Extension] = &[Extension::Fp16, Extension::Fp64];

    /// The name in WebCL, such as `KHR_fp16`.
    pub fn name(self) -> &'static str {
        match self {
            Extension::Fp16 => "KHR_fp16",
            Extension::Fp64 => "KHR_fp64",
        }
    }

    /// The name in OpenCL, in pragmas and as a macro, such as `cl_khr_fp16`.
    pub fn opencl_name(self) -> &'static str {
        match self {
            Extension::Fp16 => "cl_khr_fp16",
            Extension::Fp64 => "cl_khr_fp64",
        }
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes either name, in any case, as WebCL's `enableExtension` does.
impl FromStr for Extension {
    type Err = UnknownExtension;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_named = |extension: &Extension| {
            name.eq_ignore_ascii_case(extension.name())
                || name.eq_ignore_ascii_case(extension.opencl_name())
        };
        let found = Extension::ALL.iter().copied().find(is_named);
        found.ok_or_else(|| UnknownExtension(name.to_owned()))
    }
}

/// A name that is not that of an [`Extension`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownExtension(String);

impl fmt::Display for UnknownExtension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = crate::diagnostic::quote(&self.0);
        let known: Vec<_> = Extension::ALL.iter().map(|e| e.name()).collect();
        write!(
            f,
            "unknown extension {name}; there are {}",
            known.join(" and ")
        )
    }
}

impl std::error::Error for UnknownExtension {}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions(u8);

impl Extensions {
    #[inline]
    pub fn has(self, extension: Extension) -> bool {
        self.0 & (1 << extension as u8) != 0
    }

    pub fn set(&mut self, extension: Extension, on: bool) {
        self.0 = self.0 & !(1 << extension as u8) | u8::from(on) << extension as u8;
    }
}
