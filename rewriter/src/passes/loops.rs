//! Loops that may never end.
//!
//! A compiler may assume that a loop without side effects ends, conclude that its condition is false
//! afterwards, and delete a later guard. So a loop has a side effect unless it is proven to end.
//! With a budget, every loop ends.

use crate::ir::{Block, Module, Site, SiteKind, Stmt, Ty, walk};
use crate::options::{Options, Pass};

pub(super) fn run(module: &mut Module, options: &Options) {
    module.change_bodies(|m, _, body| {
        walk::each_mut(body, &mut |stmt| {
            let Stmt::Loop(it) = stmt else { return };
            if it.condition.and_then(|condition| m.constant(condition)) == Some(0) {
                return;
            }
            if options.loop_budget.is_some() {
                let (spent, site) = (
                    m.temp(Ty::INT),
                    m.sites.push(Site {
                        span: it.span,
                        kind: SiteKind::Loop,
                    }),
                );
                it.body.splice(
                    0..0,
                    [
                        Stmt::Spend(spent, site),
                        Stmt::branch(m.reg(spent), vec![Stmt::Break], Block::new()),
                    ],
                );
            } else if options.runs(Pass::Progress) {
                it.ends = Some(m.defence());
            }
        });
    });
}
