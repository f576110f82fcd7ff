//! Zeroes private objects where they are declared, and local memory at the start of each kernel.

use rustc_hash::FxHashMap;

use crate::ir::{Module, Space, Stmt, walk};
use crate::options::{Options, Pass};

pub(super) fn run(module: &mut Module, options: &Options) {
    if options.runs(Pass::ZeroPrivate) {
        module.change_bodies(|_, _, body| {
            walk::each_mut(body, &mut |stmt| {
                if let Stmt::Declare(object) = *stmt {
                    *stmt = Stmt::Zero(object);
                }
            });
        });
    }
    if options.zero_local_memory && options.runs(Pass::ZeroLocal) {
        let mut by_kernel: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for id in module.objects.ids() {
            let object = &mut module.objects[id];
            if let (Space::Local, Some(kernel)) = (object.space, object.owner()) {
                // It is cleared a word at a time.
                object.align = object.align.max(4);
                by_kernel
                    .entry(kernel)
                    .or_default()
                    .push((id, module.defence()));
            }
        }
        for (kernel, objects) in by_kernel {
            // After the sizes of the arguments are worked out, and before anything of the author's.
            let body = &module.functions[kernel].body;
            let is_early =
                |stmt: &&Stmt| matches!(stmt, Stmt::Assign(reg, _) if module.regs[*reg].fixed);
            let start = body.iter().take_while(is_early).count();
            module.functions[kernel]
                .body
                .insert(start, Stmt::ClearLocal(objects));
        }
    }
}
