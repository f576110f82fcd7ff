//! The type checker: what each construct means, and whether the profile allows it.
//!
//! The parser calls a [`Checker`] as it recognises each construct, so the typed program is built in
//! one pass and there is no untyped tree. Nothing here reads tokens, and nothing recurses on the
//! program: what a parent needs to know of its children is kept in side tables.
//!
//! A construct that has been reported gets the type [`Type::Error`](crate::hir::Type::Error), which
//! fits everywhere in silence. That is what prevents cascades.

mod access;
mod alignment;
mod arithmetic;
mod assignment;
mod call;
mod cast;
mod constant;
mod convert;
mod copy;
mod enumeration;
mod float;
mod flow;
mod function;
mod goto;
mod graph;
mod image;
mod initializer;
mod linkage;
mod literal;
mod mistakes;
mod name;
mod node;
mod operator;
mod parts;
mod printf;
mod record;
mod sampler;
mod scope;
mod selection;
mod swizzle;
mod types;
mod variable;

pub(crate) use assignment::Step;
pub(crate) use enumeration::Enumeration;
pub(crate) use function::{Parameter, Spelling};
pub(crate) use initializer::Filler;
pub(crate) use record::Member;
pub(crate) use scope::Meaning;
pub(crate) use types::{Measure, Qualified, ty};
pub(crate) use variable::{Attributes, Declared, Name};

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Report, Sink, quote};
use crate::hir::{Arena, ExprId, FunctionId, RecordId, Scalar, Span, Tree, TypeId, VarId};
use crate::options::Extensions;
use crate::profile::Construct;
use crate::token::{Interner, Symbol};
use crate::{Code, Extension, Limits, Options, Profile, Severity};

/// The program so far, and what is known about its parts.
pub(crate) struct Checker<'a> {
    pub tree: Tree,
    pub names: &'a Interner,
    pub limits: &'a Limits,
    pub profile: Profile,
    pub scopes: scope::Scopes,
    pub flow: flow::Flow,
    sink: &'a mut Sink,

    /// What the host allows, what pragmas have switched on, and what has been reported as missing.
    allowed: Extensions,
    active: Extensions,
    missed: Extensions,
    single_precision_constants: bool,
    like_a_driver: bool,

    // Side tables, each indexed like its arena.
    facts: Vec<node::Facts>,
    statement_heights: Vec<u32>,
    variables: Vec<variable::VariableFacts>,
    functions: Vec<function::FunctionFacts>,
    records: Vec<record::RecordFacts>,
    type_depths: Vec<u32>,

    /// The lanes of every constant vector.
    lanes: Vec<constant::Number>,
    /// The field that holds each member of a record, directly or within an anonymous member.
    members: FxHashMap<(RecordId, Symbol), u32>,
    /// The struct that stands for each type behind a pointer of lower alignment.
    wrappers: FxHashMap<(TypeId, u32), TypeId>,
    /// A function is the same one in whichever scope it is declared.
    functions_by_name: FxHashMap<Symbol, FunctionId>,
    /// Likewise for the variables at program scope, which `extern` can name.
    program_variables: FxHashMap<Symbol, VarId>,
    parts: parts::Parts,
    /// `event_t`, once it has been needed.
    event: Option<TypeId>,
    /// Those of the function whose body is being read.
    labels: goto::Labels,
    /// Unknown names that have been reported once.
    unknown: FxHashSet<Symbol>,

    /// The function whose body is being read.
    function: Option<FunctionId>,
    /// Within `sizeof` and its kin.
    is_unevaluated: bool,
    /// Within the initialiser of a `constant` variable.
    in_constant_initializer: bool,
    /// The last decimal constant above `LONG_MAX`, and its value.
    oversized_decimal: Option<(ExprId, u64)>,
    /// Constants that would be more exact with the pragma for `double`, which the host allows.
    rounded_literals: FxHashSet<ExprId>,
    constant_bytes: u64,
    /// See [`Checker::charge`].
    implied_tokens: usize,
    /// Diagnostics so far, with the repeats that the sink drops.
    errors: usize,
    warnings: usize,
    is_over_limit: bool,
    /// Text was skipped after a syntax error, so what seems to be missing may not be.
    pub has_skipped_text: bool,
}

impl<'a> Checker<'a> {
    /// `tokens` is their number, from which the size of the tree is guessed.
    pub fn new(
        names: &'a Interner,
        options: &'a Options,
        sink: &'a mut Sink,
        tokens: usize,
    ) -> Self {
        let expressions = tokens;
        let mut checker = Self {
            tree: Tree {
                types: Default::default(),
                exprs: Arena::with_capacity(expressions),
                builtin_calls: Vec::new(),
                stmts: Arena::with_capacity(tokens / 10),
                vars: Arena::with_capacity(tokens / 20),
                functions: Arena::default(),
                sources: Arc::default(),
                contraction_off: false,
                inlined_size: 0,
                warning_limit: options.limits.diagnostics,
                rules: options.rules.clone(),
            },
            names,
            limits: &options.limits,
            profile: options.profile,
            scopes: scope::Scopes::new(names.len()),
            flow: flow::Flow::default(),
            sink,
            allowed: options.usable_extensions(),
            active: Extensions::default(),
            missed: Extensions::default(),
            single_precision_constants: options.single_precision_constants,
            like_a_driver: options.like_a_driver,
            facts: Vec::with_capacity(expressions),
            statement_heights: Vec::with_capacity(tokens / 10),
            variables: Vec::with_capacity(tokens / 20),
            functions: Vec::new(),
            records: Vec::new(),
            type_depths: Vec::new(),
            lanes: Vec::new(),
            members: FxHashMap::default(),
            wrappers: FxHashMap::default(),
            functions_by_name: FxHashMap::default(),
            program_variables: FxHashMap::default(),
            parts: Default::default(),
            event: None,
            labels: Default::default(),
            unknown: FxHashSet::default(),
            function: None,
            is_unevaluated: false,
            in_constant_initializer: false,
            oversized_decimal: None,
            rounded_literals: FxHashSet::default(),
            constant_bytes: 0,
            implied_tokens: 0,
            errors: 0,
            warnings: 0,
            is_over_limit: false,
            has_skipped_text: false,
        };
        checker.intern_basic_types();
        for &extension in Extension::ALL {
            checker.set_extension(extension, false);
        }
        checker
    }

    /// Applies the rules that need the whole program. The tree is valid only if nothing was reported.
    pub fn finish(mut self) -> Tree {
        if !self.has_given_up() {
            self.check_externs();
            self.check_calls();
        }
        if self.tree.rules.has_optional() && !self.has_errors() {
            self.find_mistakes();
        }
        if !self.has_errors() {
            self.share_local_variables();
            let before = self.nodes();
            for id in self.tree.functions.ids() {
                if let Some(labels) = self.functions[id.index()].labels.take() {
                    self.eliminate_goto(id, *labels);
                }
            }
            self.tree.inlined_size += self.nodes() - before;
        }
        self.tree
    }

    /// Reports a construct if the profile forbids it.
    pub fn forbid(&mut self, construct: Construct<'_>, span: Span) -> Option<Report<'_>> {
        let refusal = self.profile.refusal(construct)?;
        Some(
            self.report(refusal.code, span, refusal.message)
                .help(refusal.help),
        )
    }

    #[cold]
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        // A macro can repeat one fault without end, and each repeat costs a search for advice.
        match code.severity() {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += usize::from(self.sink.wants(code, span)),
        }
        self.is_over_limit |= self.errors > 4 * self.limits.diagnostics.max(16);
        self.sink.report(code, span, message)
    }

    pub fn has_errors(&self) -> bool {
        self.sink.has_errors()
    }

    /// Whether another warning could be shown, and so is worth composing.
    pub fn wants_warnings(&self) -> bool {
        self.warnings <= 4 * self.limits.diagnostics
    }

    /// Whether an error has been reported after which there is no point in reading on.
    #[inline]
    pub fn has_given_up(&self) -> bool {
        self.is_over_limit || self.sink.is_full()
    }

    /// Reports that `what` passes the nesting limit, and gives up.
    #[cold]
    pub fn too_deep(&mut self, span: Span, what: &str) {
        if !std::mem::replace(&mut self.is_over_limit, true) {
            let limit = self.limits.nesting;
            let message = format!("{what} is nested more deeply than the limit of {limit} levels");
            self.report(Code::NestingLimit, span, message)
                .help("name the inner parts with variables, functions or typedefs");
        }
    }

    /// Counts work that the text only implies, toward a limit of its own as large as that of tokens.
    /// Otherwise each `.x` through hundreds of anonymous members would multiply time and memory.
    #[inline]
    fn charge(&mut self, tokens: usize, span: Span) {
        self.implied_tokens += tokens;
        if self.implied_tokens > self.limits.tokens
            && !std::mem::replace(&mut self.is_over_limit, true)
        {
            let limit = self.limits.tokens;
            let message =
                format!("written out in full, the program passes the limit of {limit} tokens here");
            self.report(Code::TokenLimit, span, message)
                .note("anonymous members, elided braces, strings that fill arrays and constant vectors count as if spelt out")
                .help("split the program, or pass large tables in buffers");
        }
    }

    /// A name, in backticks.
    pub fn quoted(&self, name: Symbol) -> String {
        quote(self.names.text(name))
    }

    /// Follows an extension pragma.
    pub fn set_extension(&mut self, extension: Extension, is_active: bool) {
        let is_implied = self.allowed.has(extension) && !self.profile.needs_pragma(extension);
        self.active.set(extension, is_active || is_implied);
    }

    /// Whether values of this type can be used here.
    #[inline]
    fn is_usable(&self, scalar: Scalar) -> bool {
        extension_for(scalar).is_none_or(|extension| self.active.has(extension))
    }

    /// Reports a use of `half` or `double` without its extension. One pragma cures all uses, so only
    /// the first is reported.
    #[inline]
    pub fn require(&mut self, scalar: Scalar, span: Span) {
        if let Some(extension) = extension_for(scalar) {
            self.require_extension(extension, span);
        }
    }

    #[inline]
    pub fn require_extension(&mut self, extension: Extension, span: Span) {
        if !self.active.has(extension) {
            self.missing_extension(extension, span);
        }
    }

    #[cold]
    fn missing_extension(&mut self, extension: Extension, span: Span) {
        if self.missed.has(extension) {
            return;
        }
        self.missed.set(extension, true);
        let (subject, otherwise) = match extension {
            Extension::Fp16 => (
                "computing with `half`",
                "without the extension, `half` is a storage format for `vload_half` and `vstore_half`",
            ),
            Extension::Fp64 => ("`double`", "`float` needs no extension"),
            Extension::Int64BaseAtomics | Extension::Int64ExtendedAtomics => (
                "this 64-bit atomic",
                "those on `int` and `uint` need no extension",
            ),
            Extension::Image3dWrites => (
                "writing to a 3D image",
                "an `image2d_array_t` needs no extension",
            ),
        };
        let pragma = format!(
            "`#pragma OPENCL EXTENSION {} : enable`",
            extension.opencl_name()
        );
        let (code, message, help) = if self.allowed.has(extension) {
            (
                Code::MissingPragma,
                format!("{subject} needs the pragma for {extension}"),
                format!("write {pragma} above this line"),
            )
        } else if !self.profile.needs_pragma(extension) {
            (
                Code::ExtensionNotEnabled,
                format!("{subject} needs {extension}, which is not enabled"),
                format!("pass `--enable {extension}`, or add it to `extensions` in `webcl.toml`"),
            )
        } else {
            (
                Code::ExtensionNotEnabled,
                format!("{subject} needs {extension}, which is not enabled, and its pragma"),
                format!(
                    "pass `--enable {extension}` (in a page, call `enableExtension(\"{extension}\")`), \
                     and write {pragma} above this line"
                ),
            )
        };
        self.report(code, span, message).note(otherwise).help(help);
    }
}

#[inline]
fn extension_for(scalar: Scalar) -> Option<Extension> {
    match scalar {
        Scalar::Half => Some(Extension::Fp16),
        Scalar::Double => Some(Extension::Fp64),
        _ => None,
    }
}
