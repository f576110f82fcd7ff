//! What the host chooses: the language, macros, files, warnings and limits.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::diagnostic::Rules;
use crate::resolver::Files;
use crate::{Code, Level, Limits, Profile, Resolver};

/// How to validate. The default is WebCL with no extension, no macro, no file and the default
/// [`Limits`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) profile: Profile,
    pub(crate) files: Files,
    pub(crate) rules: Rules,
    pub(crate) extensions: Extensions,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) limits: Limits,
    pub(crate) single_precision_constants: bool,
    pub(crate) like_a_driver: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets programs use an extension, and defines its macro. In WebCL a program still needs its
    /// pragma, and an extension that the profile [does not have](Profile::has_extension) has no effect.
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

    /// The name and the value in the operand of `-D`: `NAME=VALUE`, or `NAME` for 1.
    #[doc(hidden)]
    pub fn split_definition(operand: &str) -> (&str, &str) {
        operand.split_once('=').unwrap_or((operand, "1"))
    }

    /// Defines a macro as the operand of `-D` does.
    #[doc(hidden)]
    #[must_use]
    pub fn definition(self, operand: impl AsRef<str>) -> Self {
        let (name, value) = Self::split_definition(operand.as_ref());
        self.define(name, value)
    }

    /// Makes an unsuffixed `1.0` a `float` even where there is `double`, as
    /// `-cl-single-precision-constant` does.
    #[must_use]
    pub fn single_precision_constants(mut self, on: bool) -> Self {
        self.single_precision_constants = on;
        self
    }

    /// Chooses the language.
    #[must_use]
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Lets programs use `#include`, in either profile. Without a resolver it is an error.
    #[must_use]
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.files.resolver = Some(Arc::new(resolver));
        self
    }

    /// Adds a folder in which the [resolver](Self::resolver) is to look, as `-I` does.
    #[must_use]
    pub fn include_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.files.include_paths.push(folder.into());
        self
    }

    /// Includes a file before the program, as `-include` does. The [resolver](Self::resolver) is
    /// asked for the path as it is, and then in each include path.
    #[must_use]
    pub fn prelude(mut self, file: impl Into<PathBuf>) -> Self {
        self.files.preludes.push(file.into());
        self
    }

    /// Has a file that is open add nothing if a prelude includes it again. Scripts for the
    /// `webcl-validator` command rely on that.
    #[doc(hidden)]
    #[must_use]
    pub fn skip_cycles_in_preludes(mut self) -> Self {
        self.files.skips_cycles_in_preludes = true;
        self
    }

    /// For a program that a driver has accepted. Its name says nothing of where its includes are, and a
    /// constant subscript outside its array is left to be guarded like any other.
    #[doc(hidden)]
    #[must_use]
    pub fn like_a_driver(mut self) -> Self {
        self.like_a_driver = true;
        self
    }

    /// Switches on the [optional](Code::is_optional) rules, as `-Wall` does.
    #[must_use]
    pub fn all_warnings(mut self, on: bool) -> Self {
        self.rules.all = on;
        self
    }

    /// Says what becomes of one warning, whatever [`Options::all_warnings`] says. An error stays one.
    #[must_use]
    pub fn rule(mut self, code: Code, level: Level) -> Self {
        self.rules.levels.retain(|(known, _)| *known != code);
        self.rules.levels.push((code, level));
        self
    }

    /// Replaces the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The extensions that are enabled, and that the profile has.
    pub(crate) fn usable_extensions(&self) -> Extensions {
        let mut usable = self.extensions;
        for &extension in Extension::ALL
            .iter()
            .filter(|&&it| !self.profile.has_extension(it))
        {
            usable.set(extension, false);
        }
        usable
    }

    /// What [`Options::profile`] has chosen.
    pub fn chosen_profile(&self) -> Profile {
        self.profile
    }

    /// Whether [`Options::enable`] was called for an extension.
    pub fn is_enabled(&self, extension: Extension) -> bool {
        self.extensions.has(extension)
    }
}

/// An extension that changes the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// `KHR_fp16`: arithmetic on `half`.
    Fp16,
    /// `KHR_fp64`: `double`.
    Fp64,
    /// `atom_add`, `atom_sub`, `atom_inc`, `atom_dec`, `atom_xchg` and `atom_cmpxchg` on 64 bits. Not in WebCL.
    Int64BaseAtomics,
    /// `atom_min`, `atom_max`, `atom_and`, `atom_or` and `atom_xor` on 64 bits. Not in WebCL.
    Int64ExtendedAtomics,
    /// `write_only image3d_t`. Not in WebCL.
    Image3dWrites,
}

impl Extension {
    /// Every extension.
    pub const ALL: &'static [Extension] = &[
        Extension::Fp16,
        Extension::Fp64,
        Extension::Int64BaseAtomics,
        Extension::Int64ExtendedAtomics,
        Extension::Image3dWrites,
    ];

    /// The name in WebCL, such as `KHR_fp16`.
    pub fn name(self) -> &'static str {
        match self {
            Extension::Fp16 => "KHR_fp16",
            Extension::Fp64 => "KHR_fp64",
            Extension::Int64BaseAtomics => "KHR_int64_base_atomics",
            Extension::Int64ExtendedAtomics => "KHR_int64_extended_atomics",
            Extension::Image3dWrites => "KHR_3d_image_writes",
        }
    }

    /// The name in OpenCL, in pragmas and as a macro, such as `cl_khr_fp16`.
    pub fn opencl_name(self) -> &'static str {
        match self {
            Extension::Fp16 => "cl_khr_fp16",
            Extension::Fp64 => "cl_khr_fp64",
            Extension::Int64BaseAtomics => "cl_khr_int64_base_atomics",
            Extension::Int64ExtendedAtomics => "cl_khr_int64_extended_atomics",
            Extension::Image3dWrites => "cl_khr_3d_image_writes",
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
        let names = |in_webcl| {
            let all = Extension::ALL
                .iter()
                .filter(|&&it| Profile::WebCl.has_extension(it) == in_webcl);
            all.map(|it| it.name()).collect::<Vec<_>>()
        };
        let (web, native) = (names(true).join(" and "), names(false).join(", "));
        write!(
            f,
            "unknown extension {name}; there are {web}, and in OpenCL C 1.2 {native}"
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
