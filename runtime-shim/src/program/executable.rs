//! A safe program for one device, and the forms of it that the driver has built.
//!
//! The validator gives the verdict, so the driver is not needed until a kernel is launched. By
//! then it is known which form will run, and only that one is built.

use std::sync::{Arc, Mutex, OnceLock};

use webcl_rewriter::{KernelInfo, Rewritten, Variant, VariantCache};

use crate::error::Result;
use crate::object::lock;
use crate::{Options, driver};

pub(crate) struct Executable {
    pub(crate) rewritten: Arc<Rewritten>,
    pub(crate) context: Arc<driver::Context>,
    pub(crate) device: &'static driver::Device,
    pub(crate) max_variants: usize,
    driver_options: String,
    show_log: bool,
    checked: OnceLock<Result<driver::Program>>,
    /// For each kernel of the manifest.
    variants: Vec<Mutex<VariantCache<driver::Program>>>,
}

impl Executable {
    pub(crate) fn new(
        rewritten: Arc<Rewritten>,
        context: Arc<driver::Context>,
        device: &'static driver::Device,
        driver_options: String,
        host: &Options,
    ) -> Self {
        Self {
            variants: rewritten
                .manifest()
                .kernels
                .iter()
                .map(|_| Mutex::new(VariantCache::new(host.max_variants)))
                .collect(),
            rewritten,
            context,
            device,
            max_variants: host.max_variants,
            driver_options,
            show_log: host.system_info,
            checked: OnceLock::new(),
        }
    }

    pub(crate) fn kernels(&self) -> &[KernelInfo] {
        &self.rewritten.manifest().kernels
    }

    /// A new driver kernel for the checked form of the `kernel`th kernel.
    pub(crate) fn checked_kernel(&self, kernel: usize) -> Result<driver::Kernel> {
        let program = self.checked.get_or_init(|| self.build(None));
        program
            .as_ref()
            .map_err(Clone::clone)?
            .kernel(&self.kernels()[kernel].entry)
    }

    /// The variant to run where `wanted` was selected: itself, built now if need be; or, once the
    /// kernel has had its share of builds, the best one that is safe in its place.
    pub(crate) fn variant_for(&self, kernel: usize, wanted: &Variant) -> Option<Variant> {
        let mut cache = lock(&self.variants[kernel]);
        let position = cache.choose(wanted, |made| self.build(Some(made)).ok())?;
        Some(cache.get(position)?.0.clone())
    }

    /// A new driver kernel for the checked form, or for a variant that
    /// [`variant_for`](Self::variant_for) gave.
    pub(crate) fn kernel(
        &self,
        kernel: usize,
        variant: Option<&Variant>,
    ) -> Result<driver::Kernel> {
        let of_variant = variant.and_then(|variant| {
            let cache = lock(&self.variants[kernel]);
            let (_, program) = cache.get(cache.find(variant)?)?;
            Some(program.kernel(&self.kernels()[kernel].entry))
        });
        of_variant.unwrap_or_else(|| self.checked_kernel(kernel))
    }

    fn build(&self, variant: Option<&Variant>) -> Result<driver::Program> {
        super::stack::with_room(|| {
            let of_variant = variant.map(|variant| self.rewritten.variant_source(variant));
            let source = of_variant
                .as_deref()
                .unwrap_or_else(|| self.rewritten.source());
            driver::Program::build(
                &self.context,
                self.device,
                source,
                &self.driver_options,
                self.show_log,
            )
        })
    }
}
