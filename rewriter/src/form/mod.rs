//! The back end: from the defended program to one form of it, for one driver and kind of launch.
//!
//! Each step maps IR to IR. Only what [`verify`] has passed can be printed.

pub(crate) mod effort;
mod expand;
mod faults;
mod group;
mod limits;
pub(crate) mod specialise;
mod verify;
mod workarounds;

pub(crate) use verify::Verified;

use crate::barriers::{mask, uniformity, uniformity::Rigour};
use crate::driver::{Driver, Workaround};
use crate::ir::Module;
use crate::options::{Options, Pass};
use crate::prove::Proven;
use crate::refusal::Result;

/// Which form to make.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub options: &'a Options,
    pub driver: Driver,
    pub proven: &'a Proven,
    /// The position of the one kernel that is wanted, unless all are.
    pub kernel: Option<usize>,
    /// No buffer that is written overlaps another.
    pub distinct: bool,
    /// The size of a work-group, if it is known and all global ids fit an `int`.
    pub group: Option<[u32; 3]>,
}

/// What counts as a barrier that part of a group might skip.
pub(crate) fn rigour(driver: Driver) -> Rigour {
    if driver.needs(Workaround::StraightenBarriers) {
        Rigour::NoBranches
    } else {
        Rigour::Exact
    }
}

pub(crate) fn make(mut module: Module, form: Form<'_>) -> Result<Verified> {
    specialise::run(&mut module, form);
    // Masking changes nothing that a work-item computes while it is switched on, so proofs still hold.
    if form.driver.needs(Workaround::GroupLoops) {
        group::run(&mut module, form)?;
    } else if form.options.runs(Pass::Barriers) {
        let rigour = rigour(form.driver);
        uniformity::run(&mut module, rigour);
        mask::run(&mut module, rigour == Rigour::NoBranches);
    }
    expand::run(&mut module, form.options);
    workarounds::run(&mut module, form.driver);
    verify::verify(module, form.driver)
}
