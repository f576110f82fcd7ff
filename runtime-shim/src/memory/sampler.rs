//! `WebCLSampler`.

use std::sync::Arc;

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
}

impl Release for Inner {
    fn release(&self) {
        self.raw.release();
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

    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    pub(crate) fn modes(&self) -> (bool, AddressingMode, FilterMode) {
        (self.0.normalized, self.0.addressing, self.0.filter)
    }
}
