//! A safe program for one device, and the forms of it that the driver has built.
//!
//! The validator gives the verdict, so the driver is not needed until a kernel is launched. By
//! then it is known which form will run, and only that one is built.

use std::sync::{Arc, Mutex, OnceLock};

use webcl_rewriter::{KernelInfo, Options, Rewritten, Variant, VariantCache};

use super::Device;
use crate::error::Result;
use crate::object::lock;
use crate::program::with_room;

/// What has a driver build source, for one device.
pub trait Builder: Send + Sync {
    type Program: Send + Sync;

    fn device(&self) -> &Device;

    fn build(&self, source: &str) -> Result<Self::Program>;
}

/// The options under which the rewriter makes forms for a device.
pub fn rewriter_options(device: &Device) -> Options {
    Options::new()
        .driver(device.driver)
        .one_item_per_group(true)
        .group_stack_bytes(device.group_stack_bytes.unwrap_or(0))
}

pub struct Executable<B: Builder> {
    pub rewritten: Arc<Rewritten>,
    pub(super) max_variants: usize,
    checked: OnceLock<Result<B::Program>>,
    /// For each kernel of the manifest.
    variants: Vec<Mutex<VariantCache<B::Program>>>,
    pub builder: B,
}

impl<B: Builder> Executable<B> {
    pub fn new(rewritten: Arc<Rewritten>, builder: B, host: &crate::Options) -> Self {
        let kernels = rewritten.manifest().kernels.iter();
        Self {
            variants: kernels
                .map(|_| Mutex::new(VariantCache::new(host.max_variants)))
                .collect(),
            rewritten,
            builder,
            max_variants: host.max_variants,
            checked: OnceLock::new(),
        }
    }

    pub fn device(&self) -> &Device {
        self.builder.device()
    }

    pub fn kernels(&self) -> &[KernelInfo] {
        &self.rewritten.manifest().kernels
    }

    /// The variant to run where `wanted` was selected: itself, built now if need be; or, once the
    /// kernel has had its share of builds, the best one that is safe in its place.
    pub(super) fn variant_for(&self, kernel: usize, wanted: &Variant) -> Option<Variant> {
        let mut cache = lock(&self.variants[kernel]);
        let position = cache.choose(wanted, |made| self.build(Some(made)).ok())?;
        Some(cache.get(position)?.0.clone())
    }

    /// Gives `action` the program and the entry name of the checked form, or of a variant that
    /// [`variant_for`](Self::variant_for) gave.
    pub fn with_form<T>(
        &self,
        kernel: usize,
        variant: Option<&Variant>,
        action: impl FnOnce(&B::Program, &str) -> Result<T>,
    ) -> Result<T> {
        let entry = &self.kernels()[kernel].entry;
        if let Some(variant) = variant {
            let cache = lock(&self.variants[kernel]);
            if let Some((_, program)) = cache.find(variant).and_then(|at| cache.get(at)) {
                return action(program, entry);
            }
        }
        let program = self.checked.get_or_init(|| self.build(None));
        action(program.as_ref().map_err(Clone::clone)?, entry)
    }

    fn build(&self, variant: Option<&Variant>) -> Result<B::Program> {
        with_room(|| match variant {
            Some(variant) => self.builder.build(&self.rewritten.variant_source(variant)),
            None => self.builder.build(self.rewritten.source()),
        })
    }
}
