//! One program through both front ends.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use webcl_validator::hir::{ExprKind, ImageAccess, Tree, Type, TypeId, Types};
use webcl_validator::{Diagnostic, Extension, Limits, Options, Profile, Source, validate};

use crate::differences::{self, Side};
use crate::oracle::{self, Error, Expression};
use webcl_validate::libclang::Clang;

/// The extensions that are part of OpenCL 1.1.
const CORE: &str = "-cl-ext=-all,+cl_khr_byte_addressable_store,\
    +cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,\
    +cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics";

/// A program with what the host chose for it.
#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub text: String,
    pub profile: Profile,
    pub extensions: Vec<Extension>,
    pub defines: Vec<String>,
}

pub struct Outcome {
    pub ours: Vec<Diagnostic>,
    pub theirs: Vec<Error>,
    pub types_compared: usize,
    pub type_faults: Vec<String>,
}

/// What many comparisons came to.
#[derive(Default)]
pub struct Tally {
    pub profile: Profile,
    pub accepted: usize,
    pub refused: usize,
    pub types_compared: usize,
    pub listed: BTreeMap<&'static str, usize>,
    pub faults: Vec<String>,
    /// Inputs on which clang gives no verdict.
    pub crashes: Vec<String>,
}

/// All that a host can enable.
pub fn extensions(profile: Profile) -> Vec<Extension> {
    let all = Extension::ALL.iter().copied();
    all.filter(|&it| profile.has_extension(it)).collect()
}

impl Case {
    pub fn clang_arguments(&self) -> Vec<String> {
        let mut extensions = CORE.to_owned();
        for extension in &self.extensions {
            extensions += &format!(",+{}", extension.opencl_name());
        }
        let mut arguments = vec!["-Xclang".to_owned(), extensions];
        let fixed = [
            "-ferror-limit=0",
            "-fno-spell-checking",
            "-nostdlibinc",
            "-U__clang__",
            "-U__GNUC__",
        ];
        arguments.extend(fixed.map(String::from));
        let version = match self.profile {
            Profile::WebCl => ["-cl-std=CL1.1", "-D__OPENCL_VERSION__=110"],
            _ => ["-cl-std=CL1.2", "-D__OPENCL_VERSION__=120"],
        };
        arguments.extend(version.map(String::from));
        arguments.extend(differences::clang_options().map(String::from));
        arguments.extend(self.defines.iter().map(|define| format!("-D{define}")));
        arguments
    }

    fn options(&self) -> Options {
        let mut options = Options::new()
            .profile(self.profile)
            .limits(Limits::new().diagnostics(usize::MAX));
        for &extension in &self.extensions {
            options = options.enable(extension);
        }
        self.defines.iter().fold(options, Options::definition)
    }

    /// `None` if clang crashes, which it survives.
    pub fn run(&self, clang: &Clang) -> Option<Outcome> {
        let source = Source::new(&self.name, &self.text);
        let validation = validate(&source, &self.options());
        let arguments = self.clang_arguments();
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let unit = clang.parse(source.text(), &arguments).ok()?;
        let errors = validation.diagnostics().iter().filter(|d| d.is_error());
        let mut outcome = Outcome {
            ours: errors.cloned().collect(),
            theirs: oracle::errors(&unit),
            types_compared: 0,
            type_faults: Vec::new(),
        };
        // An error of clang's can be listed by the warning that we give in its place.
        for warning in validation.diagnostics().iter().filter(|d| !d.is_error()) {
            let line = warning.location().line();
            for error in outcome.theirs.iter_mut().filter(|error| error.line == line) {
                error.message += &format!(" [{}]", warning.code().as_str());
            }
        }
        if let Some(program) = validation.program().filter(|_| outcome.theirs.is_empty()) {
            outcome.compare_types(source.text(), &program.tree, oracle::expressions(&unit));
        }
        Some(outcome)
    }
}

impl Outcome {
    /// Pairs expressions by their text's position. The typed program may have several nodes for
    /// one expression (`a[i]` is a sum and a dereference), of which one must have clang's type.
    fn compare_types(&mut self, text: &str, tree: &Tree, theirs: Vec<Expression>) {
        let range_of = |span| bare(text, tree.sources.location(span).range());
        let mut ours: HashMap<Range<usize>, Vec<TypeId>> = HashMap::new();
        for (_, expr) in tree.exprs.iter() {
            let is_implicit = match expr.kind {
                ExprKind::Convert(operand) | ExprKind::Splat(operand) => {
                    range_of(tree.exprs[operand].span) == range_of(expr.span)
                }
                _ => false,
            };
            if !is_implicit && !expr.span.is_expanded() {
                ours.entry(range_of(expr.span)).or_default().push(expr.ty);
            }
        }
        for expression in theirs {
            let Some(types) = ours.remove(&bare(text, expression.range.clone())) else {
                continue;
            };
            self.types_compared += 1;
            let types: Vec<String> = types.iter().map(|&ty| spell(&tree.types, ty)).collect();
            let written = &text[expression.range];
            if !types.contains(&expression.ty) && !is_shown_early(written, &expression.ty, &types) {
                let (theirs, ours) = (expression.ty, types.join(" or "));
                self.type_faults
                    .push(format!("`{written}` is {theirs} to clang and {ours} to us"));
            }
        }
    }
}

/// libclang shows two types as they were before the language changed them: that of an array
/// parameter, which is a pointer, and that of `1.0` without `cl_khr_fp64`, which is `float`.
fn is_shown_early(written: &str, theirs: &str, ours: &[String]) -> bool {
    match theirs.rsplit_once('[').filter(|_| theirs.ends_with(']')) {
        Some((element, _)) => ours.iter().all(|ty| ty.ends_with(&format!(" {element} *"))),
        None => {
            theirs == "double"
                && ours[0] == "float"
                && written.trim_matches(['(', ')', ' ']).parse::<f64>().is_ok()
        }
    }
}

impl Tally {
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            ..Self::default()
        }
    }

    /// Records the verdicts on one program or line, which `what` shows if they differ.
    pub fn verdicts(&mut self, ours: &[Diagnostic], theirs: &[Error], what: impl Fn() -> String) {
        // Later errors may only follow from the first.
        match (ours.first(), theirs.first()) {
            (None, None) => self.accepted += 1,
            (Some(_), Some(_)) => self.refused += 1,
            (Some(error), None) => {
                let reason = format!("[{}] {}", error.code().as_str(), error.message());
                self.record(Side::WeRefuse, &reason, what);
            }
            (None, Some(error)) => self.record(Side::ClangRefuses, &error.message, what),
        }
    }

    pub fn types(&mut self, outcome: &Outcome, name: &str) {
        self.types_compared += outcome.types_compared;
        for fault in &outcome.type_faults {
            self.record(Side::Type, fault, || name.to_owned());
        }
    }

    fn record(&mut self, side: Side, reason: &str, what: impl Fn() -> String) {
        match differences::find(self.profile, side, reason, &what()) {
            Some(key) => *self.listed.entry(key).or_default() += 1,
            None => self.faults.push(format!("{side:?}: {reason}: {}", what())),
        }
    }

    pub fn assert_no_faults(&self) {
        println!(
            "both accept {}, both refuse {}, {} types compared; listed differences: {:?}",
            self.accepted, self.refused, self.types_compared, self.listed
        );
        for crash in &self.crashes {
            println!("clang crashes on {crash}");
        }
        assert!(
            self.faults.is_empty(),
            "{} differences from clang are not in docs/clang-differences.md:\n{}",
            self.faults.len(),
            self.faults.join("\n")
        );
    }
}

/// A range without the parentheses and spaces at its ends, on which the two need not agree.
fn bare(text: &str, range: Range<usize>) -> Range<usize> {
    let inner = text.get(range.clone()).unwrap_or_default();
    let rest = inner.trim_start_matches(|c: char| c == '(' || c.is_whitespace());
    let start = range.start + inner.len() - rest.len();
    start
        ..start
            + rest
                .trim_end_matches(|c: char| c == ')' || c.is_whitespace())
                .len()
}

fn spell(types: &Types, id: TypeId) -> String {
    match types.get(id) {
        Type::Void => "void".to_owned(),
        Type::Scalar(scalar) => scalar.name().to_owned(),
        Type::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
        Type::Pointer {
            pointee,
            space,
            qualifiers,
        } => format!(
            "{}{}{} {} *",
            if qualifiers.is_const { "const " } else { "" },
            if qualifiers.is_volatile {
                "volatile "
            } else {
                ""
            },
            format!("{space:?}").to_lowercase(),
            spell(types, pointee)
        ),
        Type::Array { element, length } => {
            format!("{}[{}]", spell(types, element), length.unwrap_or(0))
        }
        Type::Record(_) => {
            let (size, align) = types.layout(id).map_or((0, 0), |l| (l.size, l.align));
            format!("record({size}, {align})")
        }
        Type::Image(kind, ImageAccess::ReadOnly) => format!("read_only {}", kind.name()),
        Type::Image(kind, ImageAccess::WriteOnly) => format!("write_only {}", kind.name()),
        Type::Sampler => "sampler_t".to_owned(),
        Type::Error => "an error".to_owned(),
    }
}
