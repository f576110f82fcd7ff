//! Checks OpenCL C against the rules of WebCL or, by another [`Profile`], of OpenCL C 1.2.
//!
//! The source is untrusted: any text ends in a verdict, within the [`Limits`]. This crate does no
//! I/O, keeps no global state and needs no OpenCL.
//!
//! ```
//! use webcl_validator::{Options, Source, validate};
//!
//! let source = Source::new("skip.cl", "kernel void k(global int *a) { goto end; end: ; }");
//! let validation = validate(&source, &Options::new());
//! assert!(validation.program().is_none());
//! for diagnostic in validation.diagnostics() {
//!     eprintln!("{diagnostic}");
//! }
//! ```
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod builtins;
mod check;
mod diagnostic;
#[doc(hidden)]
pub mod hir;
mod lexer;
mod limits;
mod options;
mod parse;
mod preprocess;
mod profile;
mod resolver;
mod source;
mod token;

#[doc(hidden)]
pub use diagnostic::printable;
pub use diagnostic::{Code, Diagnostic, Label, Level, Severity, Style};
pub use hir::Program;
pub use limits::Limits;
pub use options::{Extension, Options, UnknownExtension};
pub use profile::{Profile, UnknownProfile};
pub use resolver::Resolver;
#[doc(hidden)]
pub use resolver::normalize_path;
pub use source::{Location, Source};

use std::sync::Arc;

use diagnostic::Sink;

/// The verdict on a program.
#[derive(Clone, Debug)]
pub struct Validation {
    diagnostics: Vec<Diagnostic>,
    program: Option<Program>,
}

impl Validation {
    /// Errors and warnings, in order of position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The program, if there is no error.
    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }

    /// The program, if there is no error.
    pub fn into_program(self) -> Option<Program> {
        self.program
    }
}

/// The keywords of the language.
#[doc(hidden)]
pub fn keywords() -> &'static [&'static str] {
    token::keywords()
}

/// Preprocesses, parses and checks a program.
pub fn validate(source: &Source, options: &Options) -> Validation {
    validate_parts(&[(source, options)])
}

/// Checks a program that is compiled in parts and linked, as by `clLinkProgram`. There must be at least
/// one. Each has its own macros, files and precision of constants; the first chooses all other options.
#[doc(hidden)]
pub fn validate_parts(parts: &[(&Source, &Options)]) -> Validation {
    let (source, options) = parts[0];
    let mut sink = Sink::new(source.clone(), options);
    let tree = preprocess::preprocess_parts(parts, &mut sink)
        .map(|text| parse::parse(&text.tokens, &text.names, parts, &mut sink));
    let tree = tree.filter(|_| !sink.has_errors());
    let (diagnostics, sources) = sink.finish();
    // A warning may have been made an error.
    let tree = tree.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    let program = tree.map(|mut tree| {
        #[cfg(debug_assertions)]
        hir::verify::verify(&tree);
        tree.sources = Arc::new(sources);
        Program { tree }
    });
    Validation {
        diagnostics,
        program,
    }
}
