//! `WebCLSampler`.

use std::sync::Arc;

use crate::budget::{Cost, Receipt};
use crate::consts::*;
use crate::error::{Result, ensure, error};
use crate::info::unknown_query;
use crate::object::{Release, Slot, identity, next_id};
use crate::{AddressingMode, Context, FilterMode, Info, driver};

/// How a kernel reads an image.
#[derive(Clone)]
pub struct Sampler(Arc<Inner>);

identity!(Sampler);

struct Inner {
    id: u64,
    context: Context,
    normalized: bool,
    addressing: AddressingMode,
    filter: FilterMode,
    raw: Slot<driver::Sampler>,
    receipt: Slot<Receipt>,
}

impl Release for Inner {
    fn release(&self) {
        self.raw.release();
        self.receipt.release();
    }
}

impl Sampler {
    pub(crate) fn new(
        context: &Context,
        normalized: bool,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Self> {
        let raw_context = context.raw()?;
        ensure!(
            normalized
                || !matches!(
                    addressing,
                    AddressingMode::Repeat | AddressingMode::MirroredRepeat
                ),
            InvalidValue,
            "{addressing} needs normalizedCoords"
        );
        let receipt = Slot::new(context.charge("a sampler", Cost::OBJECT)?);
        let raw = Slot::new(driver::Sampler::new(
            &raw_context,
            normalized,
            addressing.into(),
            filter.into(),
        )?);
        let inner = Arc::new(Inner {
            id: next_id(),
            context: context.clone(),
            normalized,
            addressing,
            filter,
            raw,
            receipt,
        });
        context.adopt(&inner);
        Ok(Self(inner))
    }

    /// Answers one of the `SAMPLER_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        self.raw("the sampler")?;
        Ok(match name {
            SAMPLER_CONTEXT => Info::Context(self.0.context.clone()),
            SAMPLER_NORMALIZED_COORDS => Info::Bool(self.0.normalized),
            SAMPLER_ADDRESSING_MODE => Info::number(self.0.addressing),
            SAMPLER_FILTER_MODE => Info::number(self.0.filter),
            _ => return Err(unknown_query("a sampler", name)),
        })
    }

    /// Releases the sampler. Launches that are already enqueued are not affected.
    pub fn release(&self) {
        self.0.release();
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.0.raw.is_released()
    }

    pub(crate) fn raw(&self, what: impl std::fmt::Display) -> Result<Arc<driver::Sampler>> {
        self.0
            .raw
            .get()
            .ok_or_else(|| error!(InvalidSampler, "{what} has been released"))
    }

    /// The same sampler, as a handle that nothing can release. The caller knows it as `what`.
    pub(crate) fn retained(&self, what: impl std::fmt::Display) -> Result<Self> {
        Ok(Self(Arc::new(Inner {
            context: self.0.context.clone(),
            raw: Slot::new(self.raw(what)?),
            receipt: Slot::new(Receipt::default()),
            ..*self.0
        })))
    }

    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    pub(crate) fn modes(&self) -> (bool, AddressingMode, FilterMode) {
        (self.0.normalized, self.0.addressing, self.0.filter)
    }
}
