//! Applies the proofs that hold in one form. No other step marks a check of the author's code needless.

use super::Form;
use crate::ir::{
    Block, CheckId, Clearing, FunctionId, Guard, If, KernelParam, Module, Space, Stmt, walk,
};

/// What tripwires leave in local memory that is proven to need no zeroing.
const POISON: u8 = 0xA5;

pub(crate) fn run(module: &mut Module, form: Form<'_>) {
    if let Some(position) = form.kernel {
        module.kernels = vec![module.kernels.swap_remove(position)];
        module.order_functions();
    }
    for id in module.checks.ids() {
        let check = &mut module.checks[id];
        check.needless |= form.proven.has(id) || form.options.waives(check.kind);
    }
    module.change_bodies(|module, id, body| {
        // Barriers may go with a branch, so each form finds anew where the group can be apart.
        module.functions[id].entered_apart = false;
        walk::replace_each(body, &mut |stmt, block| simplify(module, stmt, block, form));
    });
    module.order_functions();
    for position in 0..module.kernels.len() {
        restrict(module, position, form);
    }
}

fn simplify(m: &Module, mut stmt: Stmt, block: &mut Block, form: Form<'_>) {
    let tripwires = form.options.tripwires;
    let remove_guards = |guards: &mut Vec<Guard>, proofs: &mut Vec<CheckId>| {
        let removed = guards.extract_if(.., |guard| m.is_needless(guard.check) && !tripwires);
        proofs.extend(removed.map(|guard| guard.check));
        guards.is_empty()
    };
    match stmt {
        Stmt::If(it) => return branch(m, *it, block),
        Stmt::Call(ref mut call) => call.divergent = false,
        Stmt::Access(ref mut it) => {
            let is_inside = it.inside.is_none_or(|check| m.is_needless(check));
            let is_bare = remove_guards(&mut it.guards, &mut it.proofs);
            it.report.take_if(|_| is_bare && is_inside);
        }
        Stmt::Image(ref mut it) => {
            let is_bare = remove_guards(&mut it.guards, &mut it.proofs);
            it.report.take_if(|_| is_bare);
        }
        Stmt::ClearLocal(mut clear) => {
            clear.manner = form.group.map_or(clear.manner, Clearing::Sized);
            let (mut poison, start) = (clear.clone(), block.len());
            poison.byte = POISON;
            poison
                .objects
                .retain(|entry| m.is_needless(entry.1) && tripwires);
            clear.objects.retain(|entry| !m.is_needless(entry.1));
            let needed = [clear, poison]
                .into_iter()
                .filter(|it| !it.objects.is_empty());
            block.extend(needed.map(Stmt::ClearLocal));
            return block.extend((block.len() > start).then(Stmt::barrier));
        }
        _ => {}
    }
    block.push(stmt);
}

/// Leaves one arm of a branch that all work-items take the same way, and drops a speculative copy
/// that has no guard less than its original.
fn branch(m: &Module, mut it: If, block: &mut Block) {
    let gains = |&[copy, original]: &[CheckId; 2]| m.is_needless(copy) && !m.is_needless(original);
    let is_idle = !it.speculated.is_empty() && !it.speculated.iter().any(gains);
    match it
        .settled
        .map(|checks| checks.map(|check| m.is_needless(check)))
    {
        _ if is_idle => block.append(&mut it.otherwise),
        Some([true, _]) => block.append(&mut it.otherwise),
        Some([_, true]) => block.append(&mut it.then),
        _ => block.push(Stmt::If(Box::new(it))),
    }
}

/// The author's `restrict` may be a lie, so it waits for a launch that shows it true.
fn restrict(module: &mut Module, position: usize, form: Form<'_>) {
    let kernel = &module.kernels[position];
    let is_grouped = form.options.loops_over_groups(kernel);
    let add = form.distinct && gains_from_restrict(module, kernel.function, is_grouped);
    for param in &mut module.kernels[position].params {
        if let KernelParam::Memory {
            object, restrict, ..
        } = param
        {
            *restrict = match module.objects[*object].space {
                Space::Global => form.distinct && (*restrict || add),
                Space::Local => is_grouped && add,
                Space::Constant | Space::Private => false,
            };
        }
    }
}

/// Whether to add `restrict` that the author did not write. It lets the driver vectorise group loops
/// and move loads past guarded stores, so it is added for those, unless threads can talk through
/// memory. Any other kernel stays as its author tuned it.
fn gains_from_restrict(module: &Module, kernel: FunctionId, is_grouped: bool) -> bool {
    let (mut isolated, mut guarded) = (true, false);
    for id in module.reachable(kernel) {
        walk::each(&module.functions[id].body, &mut |stmt| match stmt {
            Stmt::Barrier { .. } => isolated &= is_grouped,
            Stmt::Fence(..) => isolated = false,
            Stmt::Access(access) => {
                let is_own = is_grouped && access.operation.space == Space::Local;
                isolated &= is_own || !access.operation.volatile;
                guarded |= access
                    .inside
                    .is_some_and(|check| !module.is_needless(check));
            }
            _ => {}
        });
    }
    isolated && (guarded || is_grouped)
}
