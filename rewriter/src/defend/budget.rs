//! The loop budget: a register that counts a work-item's iterations down, handed to each helper
//! with a loop and back. With it, every loop ends.

use crate::ir::{BinaryOp, CheckKind, Module, Site, SiteKind, Stmt, Ty, walk};

pub(crate) fn run(module: &mut Module, iterations: u64) {
    let mut spends = vec![false; module.functions.len()];
    let mut is_kernel = spends.clone();
    for kernel in &module.kernels {
        is_kernel[kernel.function.index()] = true;
    }
    module.change_bodies(|m, id, body| {
        let budget = m.named(Ty::ULONG, "budget");
        let left = m.reg(budget);
        walk::each_mut(body, &mut |stmt| match stmt {
            Stmt::Call(call) if spends[call.callee.index()] => {
                call.args.push(left);
                call.results.push(budget);
                spends[id.index()] = true;
            }
            Stmt::Loop(it) if !it.ends.is_some_and(|check| m.is_needless(check)) => {
                let site = m.sites.push(Site {
                    span: it.span,
                    kind: SiteKind::Loop,
                });
                let spent = m.with(left, BinaryOp::Eq, 0);
                let stop = Stmt::when(spent, vec![Stmt::BudgetSpent(site), Stmt::Break]);
                let spend = Stmt::Assign(budget, m.with(left, BinaryOp::Sub, 1));
                it.body.splice(0..0, [stop, spend]);
                it.ends = Some(m.granted(CheckKind::Termination));
                spends[id.index()] = true;
            }
            _ => {}
        });
        match (spends[id.index()], is_kernel[id.index()]) {
            (false, _) => {}
            (true, true) => {
                body.insert(m.prologue(body), Stmt::Assign(budget, m.ulong(iterations)))
            }
            (true, false) => {
                m.functions[id].params.push(budget);
                m.functions[id].results.push(budget);
            }
        }
    });
}
