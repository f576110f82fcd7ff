//! A safe program, and the variants that can be made of it.

use std::sync::{Arc, OnceLock};

use webcl_validator::Code;
use webcl_validator::hir::{SourceMap, Tree};

use crate::driver::Workaround;
use crate::explain::{Explainer, Explanation};
use crate::form::{self, Form};
use crate::ir::{Module, Stmt};
use crate::print::print;
use crate::prove::{Plan, Proofs};
use crate::refusal::Result;
use crate::{
    Access, Driver, Journal, Launch, Manifest, Options, Status, Variant, barriers, defend,
    describe, explain, status,
};

/// The first bit of a variant says that its buffers are distinct; those of the plan follow.
const DISTINCT: u64 = 1;
const RESERVED_BITS: usize = 1;

/// A defended module, and what is proven of it.
#[derive(Debug)]
struct Analysed {
    module: Module,
    proofs: Proofs,
    /// For each kernel, made at its first launch.
    plans: Vec<OnceLock<Plan>>,
}

impl Analysed {
    /// With a `budget`, each kernel also gets the condition that its loops stay within it.
    fn new(mut module: Module, options: &Options, budget: Option<u64>) -> Self {
        barriers::mark(
            &mut module,
            form::rigour(options.driver.unwrap_or(Driver::UNKNOWN)),
        );
        Self {
            proofs: match options.prove {
                true => Proofs::of(&mut module, budget),
                false => Proofs::none(),
            },
            plans: module.kernels.iter().map(|_| OnceLock::new()).collect(),
            module,
        }
    }

    fn plan(&self, kernel: usize) -> Option<&Plan> {
        Some(
            self.plans
                .get(kernel)?
                .get_or_init(|| Plan::new(&self.proofs, kernel)),
        )
    }
}

/// A safe program. It is `Send` and `Sync`.
#[derive(Debug)]
pub struct Rewritten {
    source: String,
    manifest: Manifest,
    checked: Analysed,
    /// With a loop budget: the program that does not count, for launches that cannot spend it.
    uncounted: Option<Analysed>,
    /// For each kernel, the local memory that the manifest allows for group loops.
    row_bytes: Vec<u64>,
    options: Options,
    sources: Arc<SourceMap>,
}

impl Rewritten {
    pub(crate) fn new(tree: &Tree, mut module: Module, options: &Options) -> Result<Self> {
        if options.journal {
            barriers::add_sites(&mut module);
        }
        let mut uncounted = None;
        if let Some(budget) = options.loop_budget {
            uncounted = options
                .prove
                .then(|| Analysed::new(module.clone(), options, Some(budget)));
            defend::budget::run(&mut module, budget);
        }
        let checked = Analysed::new(module, options, None);
        let form = Form {
            options,
            driver: options.driver.unwrap_or(Driver::UNKNOWN),
            proven: &checked.proofs.always,
            kernel: None,
            distinct: false,
            group: None,
        };
        let made = form::make(checked.module.clone(), form)?;
        let kernels = made.module().kernels.iter();
        Ok(Self {
            source: print(&made),
            manifest: describe::manifest(tree, &checked.module, made.module()),
            row_bytes: kernels
                .map(|it| describe::local_row_bytes(made.module(), it))
                .collect(),
            checked,
            uncounted,
            options: options.clone(),
            sources: tree.sources.clone(),
        })
    }

    /// Self-contained OpenCL C with every kernel in its checked form. That of a WebCL program is 1.1.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// How to launch the kernels.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every access of every kernel, in source order, with what became of its check. Past 50,000,
    /// a helper's are listed only for the first kernel that reaches it.
    pub fn accesses(&self) -> Vec<Access> {
        let Analysed { module, proofs, .. } = &self.checked;
        Explainer::new(module, proofs, &self.sources, &self.manifest.kernels).of_all_kernels()
    }

    /// What the form that [`select`](Self::select) chooses for a launch still pays for, and why.
    /// `None` if the manifest has no such kernel.
    pub fn explain(&self, kernel: usize, launch: &Launch<'_>) -> Option<Explanation> {
        let within_budget = self
            .select(kernel, launch)
            .is_some_and(|it| it.within_budget);
        let analysed = self
            .uncounted
            .as_ref()
            .filter(|_| within_budget)
            .unwrap_or(&self.checked);
        let (Analysed { module, proofs, .. }, plan) = (analysed, analysed.plan(kernel)?);
        let form = Form {
            options: &self.options,
            driver: self.options.driver.unwrap_or(Driver::UNKNOWN),
            proven: &plan.proven(
                &proofs.always,
                module.checks.len(),
                &plan.evaluate(launch, 0),
                0,
            ),
            kernel: Some(kernel),
            distinct: launch.distinct,
            group: launch.group(),
        };
        let mut specialised = module.clone();
        form::specialise::run(&mut specialised, form);
        Some(Explanation {
            accesses: Explainer::new(module, proofs, &self.sources, &self.manifest.kernels)
                .of_launch(kernel, launch),
            costs: explain::costs(specialised, &self.sources),
        })
    }

    /// The fastest safe form of the manifest's `kernel`th kernel for this launch, or `None` if that
    /// is the checked one.
    pub fn select(&self, kernel: usize, launch: &Launch<'_>) -> Option<Variant> {
        let plan = self.checked.plan(kernel).filter(|_| self.options.prove)?;
        let uncounted = self.uncounted.as_ref().and_then(|it| {
            let (plan, check) = (it.plan(kernel)?, it.module.kernels[kernel].budget?);
            let holds = plan.evaluate(launch, RESERVED_BITS);
            (it.proofs.always.has(check) || plan.proves(check, &holds, RESERVED_BITS))
                .then_some(holds)
        });
        let within_budget = uncounted.is_some();
        let mut holds = uncounted.unwrap_or_else(|| plan.evaluate(launch, RESERVED_BITS));
        let group = launch
            .group()
            .filter(|_| self.gains_from_group_size(kernel));
        let gains = within_budget
            || group.is_some()
            || plan.always_gains()
            || holds.iter().any(|&word| word != 0);
        holds[0] |= if launch.distinct { DISTINCT } else { 0 };
        gains.then_some(Variant {
            kernel,
            gpu: launch.gpu && self.options.driver.is_none(),
            within_budget,
            group,
            holds,
        })
    }

    /// Whether a kernel has loops over its group, or zeroes local memory, faster for a known size.
    fn gains_from_group_size(&self, kernel: usize) -> bool {
        let module = &self.checked.module;
        let kernel = &module.kernels[kernel];
        let body = &module.functions[kernel.function].body;
        let clears = || matches!(body.get(module.prologue(body)), Some(Stmt::ClearLocal(_)));
        self.options.loops_over_groups(kernel)
            || (self.options.needs(Workaround::TuneForGpu) && clears())
    }

    /// A whole program with just that variant's kernel, under the same entry name and with the
    /// same parameters as in [`source`](Self::source).
    pub fn variant_source(&self, variant: &Variant) -> String {
        self.specialised(variant)
            .unwrap_or_else(|| self.source.clone())
    }

    /// `None` if the variant cannot be made, or would take more memory than the checked kernel.
    fn specialised(&self, variant: &Variant) -> Option<String> {
        let analysed = match variant.within_budget {
            true => self.uncounted.as_ref()?,
            false => &self.checked,
        };
        let Analysed { module, proofs, .. } = analysed;
        let plan = analysed.plan(variant.kernel)?;
        let form = Form {
            options: &self.options,
            driver: match variant.gpu {
                true => Driver::GPU,
                false => self.options.driver.unwrap_or(Driver::UNKNOWN),
            },
            proven: &plan.proven(
                &proofs.always,
                module.checks.len(),
                &variant.holds,
                RESERVED_BITS,
            ),
            kernel: Some(variant.kernel),
            distinct: variant.holds[0] & DISTINCT != 0,
            group: variant.group,
        };
        let made = form::make(module.clone(), form);
        debug_assert!(
            !matches!(&made, Err(refusal) if refusal.code == Code::Unguardable),
            "{:?}",
            made.as_ref().err()
        );
        let made = made.ok()?;
        let (kernel, info) = (
            &made.module().kernels[0],
            &self.manifest.kernels[variant.kernel],
        );
        let has_room =
            kernel
                .group
                .as_ref()
                .is_none_or(|group| match (variant.group, group.capacity) {
                    (_, None) => true,
                    (Some(_), Some(capacity)) => group.length <= capacity,
                    (None, Some(capacity)) => {
                        info.max_group_size.is_some_and(|most| most <= capacity)
                    }
                });
        let row_bytes = describe::local_row_bytes(made.module(), kernel);
        (has_room && row_bytes <= self.row_bytes[variant.kernel]).then(|| print(&made))
    }

    /// With that [option](Options::journal), the journal of the manifest's `kernel`th kernel.
    #[doc(hidden)]
    pub fn journal(&self, kernel: usize) -> Journal<'_> {
        let module = &self.checked.module;
        Journal {
            module,
            sources: &self.sources,
            kernel: module.kernels[kernel].function,
        }
    }

    /// Interprets the contents of a status buffer after a launch of the `kernel`th kernel.
    pub fn read_status(&self, kernel: usize, bytes: &[u8]) -> Status {
        let module = &self.checked.module;
        module
            .kernels
            .get(kernel)
            .map_or_else(Status::default, |kernel| {
                status::read(module, &self.sources, kernel.function, bytes)
            })
    }
}
