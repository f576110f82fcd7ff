//! The one table from drivers to their workarounds. docs/drivers.md has the fault behind each.

use std::fmt;
use std::str::FromStr;

/// A pass that is there only because some driver miscompiles what we would otherwise emit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workaround {
    /// Turns each work-group into loops, so that the driver sees no barrier.
    GroupLoops,
    /// Keeps library calls from being folded.
    HideArguments,
    /// Keeps the compiler from taking offsets and the depth of the range to be small.
    HideRange,
    /// Leaves no work-item function in a loop.
    HoistQueries,
    /// Keeps stores to `local` variables from being taken for dead.
    HideLocalBases,
    /// Keeps sums of products of bytes from being fused.
    HideBytes,
    /// Leaves no access whose address can be folded to an offset from null.
    AvoidNull,
    /// Shapes that are faster on NVIDIA's GPUs.
    TuneForGpu,
    /// Makes loops seem to vary between work-items, so that the driver adds no barrier to them.
    DivergeLoops,
    /// Refuses a kernel on which the driver's compiler would hang or crash.
    LimitEffort,
    // Where barriers are kept, though the driver may be one that turns the group into loops itself:
    /// Leaves no barrier under a branch.
    StraightenBarriers,
    /// Keeps a load that a guard rests on from being repeated.
    PinLoads,
    /// Keeps the zeroing of local memory from being inlined.
    OutlineClearing,
}

use Workaround::*;

#[derive(Debug, PartialEq, Eq)]
struct Row {
    name: &'static str,
    /// Part of `CL_PLATFORM_NAME`; any will do if there is none.
    platforms: &'static [&'static str],
    /// Whether the device is a GPU, if it matters.
    gpu: Option<bool>,
    workarounds: &'static [Workaround],
    /// The largest work-group that it offers, and the local memory that group loops may take of it.
    max_group: u64,
    spare_local_bytes: u64,
}

const fn row(
    name: &'static str,
    platforms: &'static [&'static str],
    gpu: Option<bool>,
    workarounds: &'static [Workaround],
) -> Row {
    Row {
        name,
        platforms,
        gpu,
        workarounds,
        max_group: 8192,
        spare_local_bytes: 16 << 10,
    }
}

const CPU: &[Workaround] = &[
    GroupLoops,
    HideArguments,
    HideRange,
    HoistQueries,
    DivergeLoops,
    LimitEffort,
];
/// Compilers for hardware that has barriers. A host that says only that it has a GPU gets this too.
const GPU: Row = row(
    "gpu",
    &["AMD Accelerated", "Intel(R) OpenCL", "Apple"],
    Some(true),
    &[HideBytes, AvoidNull],
);
/// Group loops would leave a GPU idle, so this gets every other workaround that is for safety.
const UNKNOWN: Row = row(
    "unknown",
    &[],
    None,
    &[
        HideArguments,
        HideRange,
        HoistQueries,
        HideBytes,
        AvoidNull,
        StraightenBarriers,
        DivergeLoops,
        PinLoads,
        OutlineClearing,
    ],
);

/// The first row that fits is the driver's.
const TABLE: &[Row] = &[
    Row {
        max_group: 4096,
        spare_local_bytes: 128 << 10,
        ..row("pocl", &["Portable Computing Language"], Some(false), CPU)
    },
    Row {
        spare_local_bytes: 64 << 10,
        ..row(
            "intel-cpu",
            &["Intel(R) OpenCL"],
            Some(false),
            &[GroupLoops, HideArguments, HideLocalBases, LimitEffort],
        )
    },
    row(
        "nvidia",
        &["NVIDIA CUDA"],
        Some(true),
        &[HideBytes, AvoidNull, TuneForGpu],
    ),
    row("oclgrind", &["Oclgrind"], None, &[]),
    GPU,
    row("cpu", &[], Some(false), CPU),
    UNKNOWN,
];

/// The OpenCL driver that will build the output, which decides the form that the output takes.
///
/// ```
/// use webcl_rewriter::Driver;
///
/// let driver = Driver::identify("Portable Computing Language", "3.1", false);
/// assert_eq!(driver, "pocl".parse().unwrap());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Driver(&'static Row);

impl Driver {
    /// Any driver, for any device.
    pub const UNKNOWN: Self = Self(&UNKNOWN);
    pub(crate) const GPU: Self = Self(&GPU);

    /// The driver with this `CL_PLATFORM_NAME` and `CL_DRIVER_VERSION`, for a device that is a GPU
    /// or is not. So far, every version of a driver gets the same workarounds.
    pub fn identify(platform: &str, _version: &str, is_gpu: bool) -> Self {
        let fits = |row: &&Row| {
            row.gpu.is_none_or(|gpu| gpu == is_gpu)
                && (row.platforms.is_empty()
                    || row.platforms.iter().any(|part| platform.contains(part)))
        };
        TABLE.iter().find(fits).map_or(Self::UNKNOWN, Self)
    }

    /// The names that [`parse`](str::parse) takes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TABLE.iter().map(|row| row.name)
    }

    /// The name of every workaround.
    #[cfg(feature = "sabotage")]
    #[doc(hidden)]
    pub fn workarounds() -> std::collections::BTreeSet<String> {
        let all = TABLE.iter().flat_map(|row| row.workarounds);
        all.map(|it| format!("{it:?}")).collect()
    }

    /// Makes the output **unsafe** by leaving a workaround out.
    #[cfg(feature = "sabotage")]
    #[doc(hidden)]
    pub fn without(self, name: &str) -> Self {
        let others = self
            .0
            .workarounds
            .iter()
            .filter(|it| format!("{it:?}") != name);
        let workarounds = others.copied().collect::<Vec<_>>().leak();
        Self(Box::leak(Box::new(Row {
            workarounds,
            ..*self.0
        })))
    }

    pub(crate) fn needs(self, workaround: Workaround) -> bool {
        self.0.workarounds.contains(&workaround)
    }

    pub(crate) fn max_group(self) -> u64 {
        self.0.max_group
    }

    pub(crate) fn spare_local_bytes(self) -> u64 {
        self.0.spare_local_bytes
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name)
    }
}

/// The error for a name that is not one of [`Driver::names`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownDriver;

impl fmt::Display for UnknownDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Driver::names().collect();
        write!(f, "no such driver; there are {}", names.join(", "))
    }
}

impl std::error::Error for UnknownDriver {}

impl FromStr for Driver {
    type Err = UnknownDriver;

    fn from_str(name: &str) -> Result<Self, UnknownDriver> {
        let row = TABLE.iter().find(|row| row.name == name);
        row.map(Self).ok_or(UnknownDriver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_is_known_by_its_platform_and_kind_of_device() {
        for (platform, is_gpu, name) in [
            ("Portable Computing Language", false, "pocl"),
            // PoCL's back ends for GPUs are untried.
            ("Portable Computing Language", true, "unknown"),
            ("Intel(R) OpenCL", false, "intel-cpu"),
            ("Intel(R) OpenCL Graphics", true, "gpu"),
            ("NVIDIA CUDA", true, "nvidia"),
            ("Oclgrind", false, "oclgrind"),
            ("Apple", true, "gpu"),
            ("Apple", false, "cpu"),
            ("rusticl", false, "cpu"),
            ("rusticl", true, "unknown"),
        ] {
            let driver = Driver::identify(platform, "1.0", is_gpu);
            assert_eq!(driver.to_string(), name, "{platform}");
            assert_eq!(name.parse(), Ok(driver));
        }
    }
}
