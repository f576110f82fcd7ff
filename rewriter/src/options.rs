//! What a host can ask of the rewriter.

use crate::Driver;
use crate::driver::Workaround;
use crate::ir::{CheckKind, Kernel};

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
    pub(crate) emulate_fp16: bool,
    pub(crate) driver: Option<Driver>,
    pub(crate) one_item_per_group: bool,
    pub(crate) group_stack_bytes: u64,
    pub(crate) tripwires: bool,
    pub(crate) journal: bool,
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
            emulate_fp16: false,
            driver: None,
            one_item_per_group: false,
            group_stack_bytes: 2 << 20,
            tripwires: false,
            journal: false,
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

    /// Does `half` arithmetic with `float`s, so that the driver need not have `cl_khr_fp16`.
    /// Memory and arguments are laid out as they would be without this.
    #[must_use]
    pub fn emulate_fp16(mut self, on: bool) -> Self {
        self.emulate_fp16 = on;
        self
    }

    /// Names the driver that will build the output, which is then safe with no other.
    ///
    /// A CPU driver gets no barrier, and a kernel may then have a
    /// [`max_group_size`](crate::KernelInfo::max_group_size). Every kernel gets an
    /// [`entry`](crate::KernelInfo::entry) name that cannot clash with the driver's library.
    #[must_use]
    pub fn driver(mut self, driver: Driver) -> Self {
        self.driver = Some(driver);
        self
    }

    /// Lets a kernel have a [`group_size_index`](crate::KernelInfo::group_size_index).
    #[doc(hidden)]
    #[must_use]
    pub fn one_item_per_group(mut self, on: bool) -> Self {
        self.one_item_per_group = on;
        self
    }

    /// The stack that such a kernel may take for its whole group.
    #[doc(hidden)]
    #[must_use]
    pub fn group_stack_bytes(mut self, bytes: u64) -> Self {
        self.group_stack_bytes = bytes;
        self
    }

    /// Has launches record every faulty place in a [`Journal`](crate::Journal), which takes the
    /// place of the status buffer.
    #[doc(hidden)]
    #[must_use]
    pub fn journal(mut self) -> Self {
        (self.journal, self.report_faults) = (true, true);
        self
    }

    /// For tests: keeps each guard that is proven needless, and [reports](crate::Status::tripped) if
    /// it fails. Local memory that is proven to need no zeroing is filled with 0xA5.
    #[doc(hidden)]
    #[must_use]
    pub fn tripwires(mut self, on: bool) -> Self {
        self.tripwires = on;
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

    /// Whether a test has switched off the pass that checks of this kind belong to.
    pub(crate) fn waives(&self, kind: CheckKind) -> bool {
        !self.runs(match kind {
            CheckKind::Bounds | CheckKind::Alignment | CheckKind::Lane | CheckKind::Saturation => {
                Pass::Bounds
            }
            CheckKind::ChannelType | CheckKind::Pixel => Pass::Images,
            CheckKind::Overflow => Pass::Wrapping,
            CheckKind::Division => Pass::Division,
            CheckKind::Conversion => Pass::Conversions,
            CheckKind::Termination => Pass::Progress,
            CheckKind::Zeroing => Pass::ZeroLocal,
            CheckKind::Budget | CheckKind::FirstPosition | CheckKind::Shortcut => return false,
        })
    }

    /// Whether a kernel becomes group loops. Under the caller's range, only one that needs them does.
    pub(crate) fn loops_over_groups(&self, kernel: &Kernel) -> bool {
        self.needs(Workaround::GroupLoops) && (kernel.cooperates || self.one_item_per_group)
    }

    /// Whether a driver is named that needs this.
    pub(crate) fn needs(&self, workaround: Workaround) -> bool {
        self.driver.is_some_and(|driver| driver.needs(workaround))
    }

    pub(crate) fn has_status(&self) -> bool {
        self.tripwires || self.report_faults || self.loop_budget.is_some()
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
