//! A safe program, and the variants that can be made of it.

use std::sync::{Arc, OnceLock};

use webcl_validator::hir::{SourceMap, Tree};

use crate::ir::Module;
use crate::print::{Form, entry_names, print};
use crate::prove::{Plan, Proofs};
use crate::{
    Access, Launch, Manifest, Options, Status, Variant, describe, explain, passes, status,
};

/// The first bit of a variant says that its buffers are distinct; those of the plan follow.
const DISTINCT: u64 = 1;
const RESERVED_BITS: usize = 1;

/// A safe program. It is `Send` and `Sync`.
#[derive(Debug)]
pub struct Rewritten {
    source: String,
    manifest: Manifest,
    module: Module,
    proofs: Proofs,
    /// For each kernel, made at its first launch.
    plans: Vec<OnceLock<Plan>>,
    options: Options,
    entries: Vec<String>,
    sources: Arc<SourceMap>,
}

impl Rewritten {
    pub(crate) fn new(tree: &Tree, module: Module, options: &Options) -> Self {
        let proofs = if options.prove {
            Proofs::of(&module)
        } else {
            Proofs::none()
        };
        let proven = &proofs.always;
        let entries = entry_names(&module);
        let finished = passes::finish(&module, proven, false);
        let kernels: Vec<usize> = (0..module.kernels.len()).collect();
        let source = print(
            &finished,
            Form {
                options,
                proven,
                kernels: &kernels,
                entries: &entries,
                distinct: false,
                gpu: false,
            },
        );
        let manifest = describe::manifest(tree, &finished, &entries, options);
        drop(finished);
        Self {
            source,
            manifest,
            plans: kernels.iter().map(|_| OnceLock::new()).collect(),
            module,
            proofs,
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
        let kernels = self.manifest.kernels.iter().enumerate();
        kernels
            .flat_map(|(position, info)| {
                explain::accesses(&self.module, &self.proofs, &self.sources, position, info)
            })
            .collect()
    }

    fn plan(&self, kernel: usize) -> Option<&Plan> {
        Some(
            self.plans
                .get(kernel)?
                .get_or_init(|| Plan::new(&self.proofs, kernel)),
        )
    }

    /// The fastest safe form of the manifest's `kernel`th kernel for this launch, or `None` if that
    /// is the checked one.
    pub fn select(&self, kernel: usize, launch: &Launch<'_>) -> Option<Variant> {
        let plan = self.plan(kernel).filter(|_| self.options.prove)?;
        let mut holds = plan.evaluate(launch, RESERVED_BITS);
        let gains = plan.always_gains() || holds.iter().any(|&word| word != 0);
        holds[0] |= if launch.distinct { DISTINCT } else { 0 };
        gains.then_some(Variant {
            kernel,
            gpu: launch.gpu,
            holds,
        })
    }

    /// A whole program with just that variant's kernel, under the same entry name and with the
    /// same parameters as in [`source`](Self::source).
    pub fn variant_source(&self, variant: &Variant) -> String {
        let Some(plan) = self.plan(variant.kernel) else {
            return self.source.clone();
        };
        let proven = plan.proven(
            &self.proofs.always,
            self.module.checks.len(),
            &variant.holds,
            RESERVED_BITS,
        );
        let distinct = variant.holds[0] & DISTINCT != 0;
        let form = Form {
            options: &self.options,
            proven: &proven,
            kernels: &[variant.kernel],
            entries: &self.entries,
            distinct,
            gpu: variant.gpu,
        };
        print(&passes::finish(&self.module, &proven, variant.gpu), form)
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
