//! Drops the assignments, parameters and results that nothing needs: mostly unused parts of pointers.

use crate::ir::flow::Flow;
use crate::ir::{Module, ObjectKind, RegId, Stmt, walk};

pub(super) fn run(module: &mut Module) {
    let mut roots = Vec::new();
    for (_, function) in module.functions.iter() {
        walk::each(&function.body, &mut |stmt| {
            if !matches!(
                stmt,
                Stmt::Assign(..) | Stmt::AssignLanes(..) | Stmt::Call(_)
            ) {
                stmt.reads(|id| roots.push(id));
            }
        });
    }
    // The frame and the clearing of local memory read sizes.
    for id in module.objects.ids() {
        if let ObjectKind::Argument { size, .. } = module.objects[id].kind {
            roots.push(module.reg(size));
        }
    }
    let live = Flow::new(module).trace(roots, |_| {});
    let is_live = |reg: &RegId| live[reg.index()];

    module.change_bodies(|module, _, body| {
        walk::each_block_mut(body, &mut |block| {
            block.retain_mut(|stmt| match stmt {
                Stmt::Assign(reg, _) | Stmt::AssignLanes(reg, ..) => is_live(reg),
                Stmt::Call(call) => {
                    let callee = &module.functions[call.callee];
                    keep_beside(&mut call.args, callee.params.iter().map(is_live));
                    keep_beside(&mut call.results, callee.results.iter().map(is_live));
                    true
                }
                _ => true,
            });
        });
    });
    for id in module.functions.ids() {
        module.functions[id].params.retain(is_live);
        module.functions[id].results.retain(is_live);
    }
}

fn keep_beside<T>(items: &mut Vec<T>, mut keep: impl Iterator<Item = bool>) {
    items.retain(|_| keep.next().unwrap_or(false));
}
