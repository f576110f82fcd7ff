//! One kernel on one device, and which form of it suits a launch.

use std::sync::Arc;

use webcl_rewriter::{Arg as Fact, KernelInfo, Launch, Variant};

use super::{Builder, Executable, Grid, Objects, limits};
use crate::error::{Result, ensure};
use crate::range::NdRange;

/// The most work-items in a group whose size is left to us, where the rewriter makes the loops.
const USUAL_GROUP: usize = 256;

/// One of a driver's kernels, of the checked form or of a variant.
pub trait Instance: Sized {
    type Builder: Builder;

    fn new(
        executable: &Arc<Executable<Self::Builder>>,
        kernel: usize,
        variant: Option<Variant>,
    ) -> Result<Self>;

    fn variant(&self) -> Option<&Variant>;

    /// The largest group that the driver takes for it.
    fn max_group(&self) -> usize;

    /// The local memory of its variables, by the driver's count.
    fn local_bytes(&self) -> u64;
}

/// A kernel on one device.
pub struct Target<I: Instance> {
    pub executable: Arc<Executable<I::Builder>>,
    /// Its position in the manifest.
    pub index: usize,
    pub instances: Vec<I>,
}

/// What a launch needs besides its arguments.
#[derive(Clone, Copy)]
pub struct Setup {
    pub grid: Grid,
    /// The author's work-group size, if `grid` has one work-item for each group.
    pub group: Option<[usize; 3]>,
    /// Its `constant` arguments could change while it runs, so it must have copies.
    pub copies_constants: bool,
}

/// How to launch.
#[derive(Clone, Copy)]
pub struct Choice {
    pub setup: Setup,
    /// Which of the device's instances.
    pub instance: usize,
}

impl<I: Instance> Target<I> {
    pub fn new(executable: Arc<Executable<I::Builder>>, index: usize) -> Self {
        Self {
            executable,
            index,
            instances: Vec::new(),
        }
    }

    pub fn info(&self) -> &KernelInfo {
        &self.executable.kernels()[self.index]
    }

    pub(crate) fn required_group(&self) -> Option<[usize; 3]> {
        self.info()
            .required_group_size
            .map(|sizes| sizes.map(|size| size as usize))
    }

    /// The checked form, built now if need be.
    pub(crate) fn checked(&mut self) -> Result<&I> {
        limits::check_parameters(self.info(), self.executable.device())?;
        let position = self.instance(None)?;
        Ok(&self.instances[position])
    }

    /// `KERNEL_WORK_GROUP_SIZE`: the smaller of the driver's limit for the checked form and ours.
    pub(crate) fn max_group(&mut self) -> Result<usize> {
        let executable = Arc::clone(&self.executable);
        let device = executable.device();
        let drivers = if device.max_group_is_fixed || self.info().group_size_index.is_some() {
            device.max_group
        } else {
            self.checked()?.max_group()
        };
        Ok(limits::max_group(self.info(), device).min(drivers).max(1))
    }

    fn find(&self, variant: Option<&Variant>) -> Option<usize> {
        self.instances
            .iter()
            .position(|instance| instance.variant() == variant)
    }

    fn instance(&mut self, variant: Option<Variant>) -> Result<usize> {
        if let Some(position) = self.find(variant.as_ref()) {
            return Ok(position);
        }
        self.instances
            .push(I::new(&self.executable, self.index, variant)?);
        Ok(self.instances.len() - 1)
    }

    /// Checks a launch against the device, and says how to run it.
    pub fn choose(&mut self, facts: &[Fact], objects: Objects, range: &NdRange) -> Result<Choice> {
        let executable = Arc::clone(&self.executable);
        let device = executable.device();
        let mut grid = range.check(device, self.required_group())?;
        limits::check_private(self.info(), &grid, device)?;
        let has_loops = self.info().group_size_index.is_some();
        if grid.local.is_none() && has_loops {
            grid.choose_local(self.max_group()?.min(USUAL_GROUP), device);
        }
        // Left to choose, a driver may make groups that are too large, or too many.
        if grid.local.is_none()
            && (limits::max_group(self.info(), device) < device.drivers_max_group
                || grid.check_group_count().is_err())
        {
            grid.choose_local(self.max_group()?, device);
        }
        grid.check_group_count()?;
        let instance = self.fastest(facts, objects, &grid)?;
        limits::check_local(
            self.info(),
            self.instances[instance].local_bytes(),
            objects,
            device,
        )?;
        let group = grid.local.filter(|_| has_loops);
        let setup = Setup {
            grid: group.map_or(grid, |size| grid.one_item_per_group(size)),
            group,
            copies_constants: objects.constants_can_change,
        };
        Ok(Choice { setup, instance })
    }

    /// The position of the fastest instance that is safe for this launch.
    fn fastest(&mut self, facts: &[Fact], objects: Objects, grid: &Grid) -> Result<usize> {
        // What the driver will be asked for.
        let group = match self.info().group_size_index {
            Some(_) => 1,
            None => grid.group_size().unwrap_or(1),
        };
        if self.executable.max_variants > 0 {
            let wide = |sizes: [usize; 3]| sizes.map(|size| size as u64);
            let launch = Launch::new(facts, wide(grid.global))
                .offset(wide(grid.offset))
                .local_size(grid.local.map(wide))
                .distinct_buffers(objects.distinct);
            if let Some(wanted) = self.executable.rewritten.select(self.index, &launch) {
                let position = match self.find(Some(&wanted)) {
                    Some(position) => position,
                    None => self.instance(self.executable.variant_for(self.index, &wanted))?,
                };
                // A variant may need more registers than the checked form, whose limit the page sees.
                if group <= self.instances[position].max_group() {
                    return Ok(position);
                }
            }
        }
        let position = self.instance(None)?;
        let limit = self.instances[position].max_group();
        ensure!(
            group <= limit,
            InvalidWorkGroupSize,
            "a work-group of {group} is too large: KERNEL_WORK_GROUP_SIZE of `{}` is {limit}",
            self.info().name
        );
        Ok(position)
    }
}
