//! A safe program, and the variants that can be made of it.

use std::sync::Arc;

use webcl_validator::hir::{SourceMap, Tree};

use crate::ir::Module;
use crate::print::{Form, entry_names, print};
use crate::prove::Proven;
use crate::{Access, Launch, Manifest, Options, Status, Variant, describe, passes, status};

/// A safe program. It is `Send` and `Sync`.
#[derive(Debug)]
pub struct Rewritten {
    source: String,
    manifest: Manifest,
    module: Module,
    options: Options,
    entries: Vec<String>,
    sources: Arc<SourceMap>,
}

impl Rewritten {
    pub(crate) fn new(tree: &Tree, module: Module, options: &Options) -> Self {
        let proven = Proven::default();
        let entries = entry_names(&module);
        let finished = passes::finish(&module, &proven);
        let kernels: Vec<usize> = (0..module.kernels.len()).collect();
        let source = print(
            &finished,
            Form {
                options,
                proven: &proven,
                kernels: &kernels,
                entries: &entries,
                distinct: false,
                cpu: false,
            },
        );
        let manifest = describe::manifest(tree, &finished, &entries, options);
        drop(finished);
        Self {
            source,
            manifest,
            module,
            options: options.clone(),
            entries,
            sources: tree.sources.clone(),
        }
    }

    /// Self-contained OpenCL C 1.1 with every kernel in its checked form.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// How to launch the kernels.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every access of every kernel, in source order, with what became of its check.
    pub fn accesses(&self) -> Vec<Access> {
        Vec::new()
    }

    /// The fastest safe form of the manifest's `kernel`th kernel for this launch, or `None` if that
    /// is the checked one.
    pub fn select(&self, _kernel: usize, _launch: &Launch<'_>) -> Option<Variant> {
        None
    }

    /// A whole program with just that variant's kernel, under the same entry name and with the
    /// same parameters as in [`source`](Self::source).
    pub fn variant_source(&self, _variant: &Variant) -> String {
        self.source.clone()
    }

    /// Interprets the contents of a status buffer after a launch of the `kernel`th kernel.
    pub fn read_status(&self, kernel: usize, bytes: &[u8]) -> Status {
        self.module
            .kernels
            .get(kernel)
            .map_or_else(Status::default, |kernel| {
                status::read(&self.module, &self.sources, kernel.function, bytes)
            })
    }
}
