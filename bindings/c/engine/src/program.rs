//! What a `clv_program` points to. Only its table of variants changes after it is made.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;
use webcl_rewriter::{Arg, ArgInfo, ArgKind, Compilation, KernelInfo, Launch, Rewritten, SizeUnit};
use webcl_validator::hir::{Param, Tree, Type};
use webcl_validator::{Diagnostic, Source};

use super::log::{self, Message};
use super::settings::Settings;
use super::stack::{Failure, Stack};
use super::variants::{CHECKED, Variants};

/// The outcome of one validation.
#[derive(Debug)]
pub struct Program {
    /// The diagnostics, flattened.
    pub log: Vec<Message>,
    /// `None` if the program was refused.
    pub output: Option<Output>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What an accepted program became.
#[derive(Debug)]
pub struct Output {
    pub rewritten: Arc<Rewritten>,
    pub size_unit: SizeUnit,
    pub variants: Variants,
    pub stack: Stack,
    /// By kernel: whether it has had its first launch.
    is_planned: Vec<AtomicBool>,
    /// By kernel and argument.
    type_names: Vec<Vec<String>>,
}

impl Program {
    /// Validates a program and, if it is accepted, rewrites it.
    pub fn new(source: Source, settings: Settings) -> Result<Self, Failure> {
        settings.stack.run(move || {
            let language = settings.language.limits(settings.limits);
            let rewriting = settings.rewriting.size_unit(settings.size_unit);
            let Compilation {
                diagnostics,
                program,
                rewritten,
                ..
            } = webcl_rewriter::compile(&source, &language, &rewriting, settings.warnings);
            let output = program.zip(rewritten).map(|(program, rewritten)| {
                let kernels = &rewritten.manifest().kernels;
                Output {
                    type_names: type_names(&program.tree, kernels),
                    is_planned: kernels.iter().map(|_| AtomicBool::new(false)).collect(),
                    rewritten: Arc::new(rewritten),
                    size_unit: settings.size_unit,
                    variants: Variants::default(),
                    stack: settings.stack,
                }
            });
            Self {
                log: log::flatten(&diagnostics),
                output,
                diagnostics,
            }
        })
    }

    pub fn kernels(&self) -> &[KernelInfo] {
        self.output.as_ref().map_or(&[], Output::kernels)
    }
}

impl Output {
    /// The text for the driver.
    pub fn source(&self) -> &str {
        self.rewritten.source()
    }

    /// The kernels of the manifest.
    pub fn kernels(&self) -> &[KernelInfo] {
        &self.rewritten.manifest().kernels
    }

    /// The number of the variant for a launch, which `describe` makes from the arguments. The kernel
    /// must exist.
    pub fn select(
        &self,
        kernel: usize,
        args: SmallVec<[Arg; 16]>,
        describe: impl FnOnce(&[Arg]) -> Launch<'_> + Send + 'static,
    ) -> Result<u32, Failure> {
        // A kernel's first launch has it analysed, which recurses. Later ones only evaluate.
        let variant = if self.is_planned[kernel].load(Ordering::Acquire) {
            self.rewritten.select(kernel, &describe(&args))
        } else {
            let rewritten = Arc::clone(&self.rewritten);
            let variant = self
                .stack
                .run(move || rewritten.select(kernel, &describe(&args)))?;
            self.is_planned[kernel].store(true, Ordering::Release);
            variant
        };
        Ok(variant.map_or(CHECKED, |variant| self.variants.number(variant)))
    }

    /// An argument's type as the Khronos validator spells it. The argument must exist.
    pub fn type_name(&self, kernel: usize, arg: usize) -> &str {
        &self.type_names[kernel][arg]
    }
}

fn type_names(tree: &Tree, kernels: &[KernelInfo]) -> Vec<Vec<String>> {
    // The manifest lists the kernels in the tree's order.
    let functions = tree.functions.iter().map(|(_, function)| function);
    let functions = functions.filter(|function| function.is_kernel && function.body.is_some());
    let name_all = |params: &[Param], args: &[ArgInfo]| -> Vec<String> {
        let pairs = params.iter().zip(args);
        pairs
            .map(|(param, arg)| type_name(tree, param, arg))
            .collect()
    };
    functions
        .zip(kernels)
        .map(|(function, kernel)| name_all(&function.params, &kernel.args))
        .collect()
}

/// The manifest has the author's name for a type. The Khronos API sees through typedefs.
fn type_name(tree: &Tree, param: &Param, arg: &ArgInfo) -> String {
    let ty = match tree.types.get(tree.vars[param.var].ty) {
        Type::Pointer { pointee, .. } => tree.types.get(pointee),
        value => value,
    };
    let authors = || arg.type_name.trim_end_matches('*').to_owned();
    let name = match ty {
        Type::Void => "void".to_owned(),
        Type::Scalar(scalar) => scalar.name().to_owned(),
        Type::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
        Type::Image(kind, _) => kind.name().to_owned(),
        Type::Sampler => "sampler_t".to_owned(),
        Type::Record(record) => {
            let record = &tree.types.records[record];
            let keyword = if record.is_union { "union" } else { "struct" };
            let tagged = record.name.as_ref().map(|tag| format!("{keyword} {tag}"));
            tagged.unwrap_or_else(authors)
        }
        Type::Array { .. } | Type::Pointer { .. } | Type::Error => authors(),
    };
    match arg.kind {
        ArgKind::Pointer => name + " *",
        _ => name,
    }
}
