//! The passes between lowering and printing, and their order.
//!
//! Each adds its defence everywhere, under a [`Check`](crate::ir::Check). Only the range analysis,
//! which runs afterwards, can take one away.

mod arithmetic;
mod barriers;
mod bounds;
mod flow;
mod frame;
mod images;
mod loops;
mod propagate;
mod prune;
mod speculate;
mod uniformity;
mod zero;

use std::borrow::Cow;

pub(crate) use flow::Flow;
pub(crate) use uniformity::suspect_barriers;

use crate::ir::Module;
use crate::lower::Result;
use crate::options::{Options, Pass};
use crate::prove::Proven;

/// Makes a lowered module safe, but for its barriers.
pub(crate) fn secure(module: &mut Module, options: &Options) -> Result<()> {
    // First, so that guards see which parts of a pointer are constant.
    propagate::run(module);
    bounds::run(module, options);
    if options.runs(Pass::Images) {
        images::run(module);
    }
    // After the guards, which say which parts of a pointer are needed.
    prune::run(module);
    // After pruning, so that only objects whose pointers really escape move to the frame.
    frame::run(module)?;
    zero::run(module, options);
    if options.prove && !options.has_status() {
        speculate::run(module);
    }
    loops::run(module, options);
    // After everything that builds arithmetic.
    arithmetic::run(module, options);
    // After the loop budget, which lets a work-item leave a loop alone.
    if options.runs(Pass::Barriers) {
        // For the form that needs the most; `finish` looks again.
        uniformity::run(module, false);
    }
    Ok(())
}

/// Makes the barriers uniform in one form of the program. This comes after the analysis, since a
/// launch may show that a branch cannot part a group. It changes nothing that a work-item computes
/// while it is switched on, so the proofs hold afterwards.
pub(crate) fn finish<'a>(module: &'a Module, proven: &Proven, gpu: bool) -> Cow<'a, Module> {
    if !barriers::are_needed(module) {
        return Cow::Borrowed(module);
    }
    let mut module = module.clone();
    barriers::drop_settled_branches(&mut module, proven);
    uniformity::run(&mut module, gpu);
    barriers::run(&mut module);
    Cow::Owned(module)
}
