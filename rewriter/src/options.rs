//! What a host can ask of the rewriter.

/// What the size after each pointer parameter counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeUnit {
    /// Bytes.
    #[default]
    Bytes,
    /// Elements of the type pointed to, as the Khronos validator has it.
    Elements,
}

/// Options for [`rewrite`](crate::rewrite). The defaults keep every promise and add nothing else.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) report_faults: bool,
    pub(crate) loop_budget: Option<u64>,
    pub(crate) size_unit: SizeUnit,
    pub(crate) zero_local_memory: bool,
    pub(crate) prove: bool,
    #[cfg(feature = "sabotage")]
    skipped: Option<Pass>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            report_faults: false,
            loop_budget: None,
            size_unit: SizeUnit::Bytes,
            zero_local_memory: true,
            prove: true,
            #[cfg(feature = "sabotage")]
            skipped: None,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has each launch record its first stray access in a [status buffer](crate::Status).
    #[must_use]
    pub fn report_faults(mut self, on: bool) -> Self {
        self.report_faults = on;
        self
    }

    /// Limits the loop iterations of each work-item, over all its loops. A work-item that has spent
    /// them leaves every loop at once, and says so in the [status buffer](crate::Status).
    #[must_use]
    pub fn loop_budget(mut self, iterations: Option<u64>) -> Self {
        self.loop_budget = iterations;
        self
    }

    /// Sets what the added size parameters count.
    #[must_use]
    pub fn size_unit(mut self, unit: SizeUnit) -> Self {
        self.size_unit = unit;
        self
    }

    /// Switch this off only if the driver zeroes local memory itself (`cl_khr_initialize_memory`).
    #[must_use]
    pub fn zero_local_memory(mut self, on: bool) -> Self {
        self.zero_local_memory = on;
        self
    }

    /// Switching this off skips the range analysis: its checks all stay, and there are no variants.
    #[must_use]
    pub fn prove(mut self, on: bool) -> Self {
        self.prove = on;
        self
    }

    /// Makes the output **unsafe** by leaving a pass out.
    #[cfg(feature = "sabotage")]
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, pass: Pass) -> Self {
        self.skipped = Some(pass);
        self
    }

    #[cfg(feature = "sabotage")]
    pub(crate) fn runs(&self, pass: Pass) -> bool {
        self.skipped != Some(pass)
    }

    #[cfg(not(feature = "sabotage"))]
    pub(crate) fn runs(&self, _: Pass) -> bool {
        true
    }

    pub(crate) fn has_status(&self) -> bool {
        self.report_faults || self.loop_budget.is_some()
    }
}

/// A safety pass, as tests name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Bounds and alignment guards.
    Bounds,
    /// Guards on images and their coordinates.
    Images,
    /// Zeroing of private variables.
    ZeroPrivate,
    /// Zeroing of local memory.
    ZeroLocal,
    /// Wrapping signed arithmetic.
    Wrapping,
    /// Guards on division.
    Division,
    /// Guards on float-to-integer conversions.
    Conversions,
    /// The side effect in loops that may not end.
    Progress,
    /// Uniform barriers.
    Barriers,
}

#[cfg(feature = "sabotage")]
impl Pass {
    /// Every pass.
    pub const ALL: &[Self] = &[
        Self::Bounds,
        Self::Images,
        Self::ZeroPrivate,
        Self::ZeroLocal,
        Self::Wrapping,
        Self::Division,
        Self::Conversions,
        Self::Progress,
        Self::Barriers,
    ];
}
