//! The passes that add defences, and their order.
//!
//! Each adds its defence everywhere, under a [`Check`](crate::ir::Check). Only the range analysis,
//! which runs afterwards, can show one to be needless.

mod arithmetic;
mod bounds;
pub(crate) mod budget;
mod frame;
mod images;
mod loops;
mod propagate;
mod prune;
mod speculate;
mod zero;

pub(crate) use frame::might_refuse;

use crate::ir::Module;
use crate::options::Options;
use crate::refusal::Result;

/// Defends a lowered module against all but its barriers, which are left to each form.
pub(crate) fn run(module: &mut Module, options: &Options) -> Result<()> {
    (module.has_status, module.has_journal) = (options.has_status(), options.journal);
    // First, so that guards see which parts of a pointer are constant.
    propagate::run(module);
    bounds::run(module, options);
    images::run(module, options);
    // After the guards, which say which parts of a pointer are needed.
    prune::run(module);
    // After pruning, so that only objects whose pointers really escape move to the frame.
    frame::run(module)?;
    zero::run(module, options);
    if options.prove {
        speculate::run(module);
    }
    loops::run(module);
    // After everything that builds arithmetic.
    arithmetic::run(module);
    Ok(())
}
