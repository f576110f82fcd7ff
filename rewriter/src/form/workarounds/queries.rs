//! Asks the work-item functions before any loop.
//!
//! PoCL keeps their answers in variables that it later replaces, load by load. If one is read in a
//! loop, the vectoriser may compare its address with a buffer's, and the kernel then cannot be linked,
//! which aborts the process.

use crate::ir::{Block, Module, Pure, Query, Stmt, Ty};

pub(super) fn hoist(module: &mut Module) {
    let work_dim = module.call(Ty::UINT, Pure::get_work_dim, &[]);
    let mut leaves = vec![(work_dim, "work_dim")];
    for &query in Query::ALL {
        let name = query.name().trim_start_matches("get_");
        leaves.extend((0..3).map(|dimension| (module.query(query, dimension), name)));
    }
    module.pass_down(&leaves);
    for position in 0..module.kernels.len() {
        let function = module.kernels[position].function;
        let mut body = std::mem::take(&mut module.functions[function].body);
        let (mut answers, mut asked) = (vec![None; leaves.len()], Block::new());
        each_loop(&mut body, &mut |stmt| {
            module.substitute_in(std::slice::from_mut(stmt), |m, id| {
                let kind = &m.exprs[id].kind;
                let at = leaves
                    .iter()
                    .position(|leaf| m.exprs[leaf.0].kind == *kind)?;
                let reg = *answers[at].get_or_insert_with(|| {
                    let reg = m.named(m.ty(id), leaves[at].1);
                    asked.push(Stmt::Assign(reg, id));
                    reg
                });
                Some(m.reg(reg))
            });
        });
        let start = module.prologue(&body);
        body.splice(start..start, asked);
        module.functions[function].body = body;
    }
}

/// Visits the outermost loops.
fn each_loop(block: &mut Block, visit: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        match stmt {
            Stmt::Loop(_) | Stmt::Items(_) => visit(stmt),
            _ => (stmt.blocks_mut().into_iter()).for_each(|inner| each_loop(inner, visit)),
        }
    }
}
