//! Loops that may never end.
//!
//! A compiler may assume that a loop without side effects ends, conclude that its condition is false
//! afterwards, and delete a later guard. So a loop gets a side effect unless it is proven to end.

use crate::ir::{CheckKind, Module, Stmt, walk};

pub(super) fn run(module: &mut Module) {
    module.change_bodies(|m, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Loop(it) = stmt {
                it.ends = Some(match it.condition.and_then(|test| m.constant(test)) {
                    Some(0) => m.granted(CheckKind::Termination),
                    _ => m.check(CheckKind::Termination),
                });
            }
        });
    });
}
