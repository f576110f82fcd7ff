//! The work-items of a launch, and how they are grouped.

use crate::driver;
use crate::error::{Result, ensure};

/// No global id may be above this. WebCL allows 2^32 - 1, but drivers take ids to fit an `int`.
const MAX_ID: usize = i32::MAX as usize;

/// PoCL counts a launch's work-groups in 32 bits, and crashes when the count wraps.
const MAX_GROUPS: usize = u32::MAX as usize;

/// The work-items of a launch, in one, two or three dimensions.
///
/// ```
/// # use webcl_shim::NdRange;
/// let range = NdRange::new([640, 480]).local([16, 16]).offset([0, 8]);
/// ```
///
/// Mistakes, such as sizes with different numbers of dimensions, are reported by the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct NdRange {
    dimensions: usize,
    global: Sizes,
    offset: Option<Sizes>,
    local: Option<Sizes>,
}

/// The first three numbers of a list, and how many it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Sizes {
    values: [usize; 3],
    len: usize,
}

impl Sizes {
    #[inline]
    fn new(list: &[usize], padding: usize) -> Self {
        Self {
            values: std::array::from_fn(|axis| list.get(axis).copied().unwrap_or(padding)),
            len: list.len(),
        }
    }
}

impl NdRange {
    /// `global` work-items in each dimension, in groups of whatever size suits.
    #[inline]
    pub fn new(global: impl AsRef<[usize]>) -> Self {
        let global = Sizes::new(global.as_ref(), 1);
        Self {
            dimensions: global.len,
            global,
            offset: None,
            local: None,
        }
    }

    /// With the first global id of each dimension.
    #[inline]
    pub fn offset(self, offset: impl AsRef<[usize]>) -> Self {
        Self {
            offset: Some(Sizes::new(offset.as_ref(), 0)),
            ..self
        }
    }

    /// With the size of a work-group.
    #[inline]
    pub fn local(self, local: impl AsRef<[usize]>) -> Self {
        Self {
            local: Some(Sizes::new(local.as_ref(), 1)),
            ..self
        }
    }

    /// From the arguments of `enqueueNDRangeKernel`. An empty `offset` or `local` counts as none.
    pub fn from_parts(
        dimensions: usize,
        offset: Option<&[usize]>,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Self {
        let sizes = |list: Option<&[usize]>, padding| {
            list.filter(|list| !list.is_empty())
                .map(|list| Sizes::new(list, padding))
        };
        Self {
            dimensions,
            global: Sizes::new(global, 1),
            offset: sizes(offset, 0),
            local: sizes(local, 1),
        }
    }

    /// Applies the specification's rules. `required` is the kernel's `reqd_work_group_size`.
    pub(crate) fn check(
        &self,
        device: &driver::Device,
        required: Option<[usize; 3]>,
    ) -> Result<Grid> {
        let Self {
            dimensions,
            global: Sizes {
                values: global,
                len,
            },
            ..
        } = *self;
        ensure!(
            (1..=3).contains(&dimensions),
            InvalidWorkDimension,
            "workDim is {dimensions}, and must be 1, 2 or 3"
        );
        ensure!(
            len == dimensions,
            InvalidGlobalWorkSize,
            "globalWorkSize has {len} elements, and workDim is {dimensions}"
        );
        ensure!(
            global.iter().all(|size| (1..=MAX_ID).contains(size)),
            InvalidGlobalWorkSize,
            "globalWorkSize is {:?}, and each size must be from 1 to {MAX_ID}",
            &global[..dimensions]
        );
        // Drivers, and kernels that flatten their ids, count work-items in 64 bits.
        ensure!(
            global
                .iter()
                .try_fold(1_i64, |items, &size| items.checked_mul(size as i64))
                .is_some(),
            InvalidGlobalWorkSize,
            "globalWorkSize is {global:?}, which is 2^63 work-items or more"
        );

        let Sizes {
            values: offset,
            len,
        } = self.offset.unwrap_or(Sizes {
            values: [0; 3],
            len,
        });
        ensure!(
            len == dimensions,
            InvalidGlobalOffset,
            "globalWorkOffset has {len} elements, and workDim is {dimensions}"
        );
        ensure!(
            (0..3).all(|axis| offset[axis] <= MAX_ID - global[axis]),
            InvalidGlobalOffset,
            "globalWorkOffset {:?} plus globalWorkSize {:?} is above {MAX_ID}",
            &offset[..dimensions],
            &global[..dimensions]
        );

        let grid = Grid {
            dimensions,
            offset,
            global,
            local: self.local.map(|local| local.values),
        };
        if let Some(Sizes { len, values }) = self.local {
            ensure!(
                len == dimensions,
                InvalidWorkGroupSize,
                "localWorkSize has {len} elements, and workDim is {dimensions}"
            );
            grid.check_local(values, device)?;
        }
        if let Some(required) = required {
            ensure!(
                grid.local == Some(required),
                InvalidWorkGroupSize,
                "localWorkSize must be given as {required:?}, the kernel's reqd_work_group_size"
            );
        }
        Ok(grid)
    }
}

/// The work-items of a launch, valid for its device and padded to three dimensions.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "only the hidden `plan` module exports it")]
pub struct Grid {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: Option<[usize; 3]>,
}

impl Grid {
    fn check_local(&self, local: [usize; 3], device: &driver::Device) -> Result<()> {
        let shown = &local[..self.dimensions];
        ensure!(
            (0..3).all(|axis| local[axis] <= device.max_items[axis]),
            InvalidWorkItemSize,
            "localWorkSize is {shown:?}, and DEVICE_MAX_WORK_ITEM_SIZES is {:?}",
            device.max_items
        );
        ensure!(
            (0..3).all(|axis| local[axis] > 0 && self.global[axis].is_multiple_of(local[axis])),
            InvalidWorkGroupSize,
            "localWorkSize {shown:?} does not divide globalWorkSize {:?}",
            &self.global[..self.dimensions]
        );
        ensure!(
            self.group_size() <= Some(device.max_group),
            InvalidWorkGroupSize,
            "localWorkSize is {shown:?}, and DEVICE_MAX_WORK_GROUP_SIZE is {}",
            device.max_group
        );
        Ok(())
    }

    /// The work-items in a group, unless the driver is to choose.
    pub(crate) fn group_size(&self) -> Option<usize> {
        self.local
            .map(|local| local.into_iter().fold(1, usize::saturating_mul))
    }

    /// Refuses more work-groups than a driver can count. If it is to choose them, it may give
    /// each work-item its own.
    pub(crate) fn check_group_count(&self) -> Result<()> {
        let size = self.group_size().unwrap_or(1);
        let groups = self.global.iter().product::<usize>() / size;
        ensure!(
            groups <= MAX_GROUPS,
            InvalidGlobalWorkSize,
            "globalWorkSize {:?} makes {groups} work-groups of {size}, and a launch can have at most {MAX_GROUPS}",
            &self.global[..self.dimensions]
        );
        Ok(())
    }

    /// The range that runs a kernel whose groups, of this size, the rewriter has turned into loops.
    pub(crate) fn one_item_per_group(self, size: [usize; 3]) -> Self {
        Self {
            global: [0, 1, 2].map(|axis| self.global[axis] / size[axis]),
            local: Some([1; 3]),
            ..self
        }
    }

    /// Chooses groups of at most `limit` work-items, as wide as they can be.
    pub(crate) fn choose_local(&mut self, mut limit: usize, device: &driver::Device) {
        self.local = Some([0, 1, 2].map(|axis| {
            let widest = limit.min(device.max_items[axis]).min(self.global[axis]);
            let size = (1..=widest)
                .rev()
                .find(|&size| self.global[axis].is_multiple_of(size))
                .unwrap_or(1);
            limit /= size;
            size
        }));
    }
}
