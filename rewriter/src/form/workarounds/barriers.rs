//! Shapes that a CPU driver is less likely to miscompile, for a form that must keep its barriers.
//!
//! Where a barrier may be skipped, PoCL can let the first work-item decide a nearby branch, such as a
//! guard, for its whole group. These shapes were found by test. Group loops need none of them.

use crate::ir::{Block, Clearing, Module, Stmt, walk};

/// A loop that runs no times skips its barriers, so the group meets on all sides of the loop's test.
pub(super) fn enclose_loops(module: &mut Module) {
    let meet = |block: &mut Block| {
        if !matches!(block.last(), Some(Stmt::Barrier { .. })) {
            block.push(Stmt::barrier());
        }
    };
    module.change_bodies(|m, _, body| {
        walk::replace_each(body, &mut |stmt, block| match stmt {
            Stmt::Loop(mut it) if m.has_barrier(&it.body) || m.has_barrier(&it.step) => {
                let is_clause = it.step.iter().all(|stmt| matches!(stmt, Stmt::Assign(..)));
                meet(if is_clause {
                    &mut it.body
                } else {
                    &mut it.step
                });
                meet(block);
                block.extend([Stmt::Loop(it), Stmt::barrier()]);
            }
            other => block.push(other),
        });
    });
}

/// Once the zeroing of local memory is inlined, Intel's CPU runtime may drop most of its stores.
pub(super) fn outline_clearing(module: &mut Module) {
    module.change_bodies(|_, _, body| {
        for stmt in body {
            if let Stmt::ClearLocal(clear) = stmt {
                clear.manner = Clearing::OutOfLine;
            }
        }
    });
}
