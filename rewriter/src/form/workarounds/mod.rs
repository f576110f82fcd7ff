//! Small passes for faults of particular drivers. They add to a form; only [`stacks`] replaces a defence.

mod arguments;
mod barriers;
mod divergence;
mod hidden;
mod loads;
mod queries;
mod stacks;
mod zero;

use crate::driver::{Driver, Workaround};
use crate::ir::Module;

type Pass = fn(&mut Module);

pub(super) fn run(module: &mut Module, driver: Driver) {
    let passes: [(Workaround, Pass); 14] = [
        (Workaround::HideArguments, arguments::hide),
        (Workaround::HideRange, hidden::range),
        (Workaround::HoistQueries, queries::hoist),
        (Workaround::HideLocalBases, hidden::local_bases),
        (Workaround::HideBytes, hidden::bytes),
        (Workaround::AvoidNull, hidden::null),
        (Workaround::TuneForGpu, hidden::pointer_starts),
        (Workaround::TuneForGpu, stacks::run),
        (Workaround::TuneForGpu, |it| {
            it.outlines_private_faults = true
        }),
        (Workaround::TuneForGpu, |it| it.loads_halves = true),
        (Workaround::StraightenBarriers, barriers::enclose_loops),
        (Workaround::DivergeLoops, divergence::run),
        (Workaround::OutlineClearing, barriers::outline_clearing),
        (Workaround::PinLoads, loads::pin),
    ];
    for (workaround, pass) in passes {
        if driver.needs(workaround) {
            pass(module);
        }
    }
    zero::supply(module);
}

/// By function: whether it may run as part of a kernel that has a barrier.
fn beside_barriers(module: &Module) -> Vec<bool> {
    let mut marks = vec![false; module.functions.len()];
    for &id in module.order.iter().rev() {
        let function = &module.functions[id];
        if marks[id.index()] || function.syncs {
            marks[id.index()] = true;
            function
                .callees
                .iter()
                .for_each(|callee| marks[callee.index()] = true);
        }
    }
    marks
}
