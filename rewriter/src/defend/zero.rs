//! Zeroes private objects where they are declared, and local memory at the start of each kernel.

use rustc_hash::FxHashMap;

use crate::ir::{CheckKind, ClearLocal, Clearing, Module, Space, Stmt, walk};
use crate::options::{Options, Pass};

pub(super) fn run(module: &mut Module, options: &Options) {
    module.change_bodies(|_, _, body| {
        walk::replace_each(body, &mut |stmt, block| match stmt {
            Stmt::Declare(object) => block.extend(
                options
                    .runs(Pass::ZeroPrivate)
                    .then_some(Stmt::Zero(object)),
            ),
            other => block.push(other),
        });
    });
    if options.zero_local_memory {
        let mut by_kernel: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for id in module.objects.ids() {
            let object = &mut module.objects[id];
            if let (Space::Local, Some(kernel)) = (object.space, object.owner()) {
                // It is cleared a word at a time.
                object.align = object.align.max(4);
                by_kernel
                    .entry(kernel)
                    .or_default()
                    .push((id, module.check(CheckKind::Zeroing)));
            }
        }
        for (kernel, objects) in by_kernel {
            // After the sizes of the arguments are worked out, and before anything of the author's.
            let start = module.prologue(&module.functions[kernel].body);
            let clear = ClearLocal {
                objects,
                byte: 0,
                manner: Clearing::Shared,
            };
            module.functions[kernel]
                .body
                .insert(start, Stmt::ClearLocal(Box::new(clear)));
        }
    }
}
