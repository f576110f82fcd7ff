//! Where the values of registers come from, across calls and regardless of order.

use smallvec::SmallVec;

use super::{ExprId, ExprKind, Module, RegId, Stmt, walk};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Expr(ExprId),
    /// A callee's result register.
    Result(RegId),
}

pub(crate) struct Flow<'a> {
    module: &'a Module,
    pub(crate) sources: Vec<SmallVec<[Source; 1]>>,
}

impl<'a> Flow<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut sources = vec![SmallVec::new(); module.regs.len()];
        for (_, function) in module.functions.iter() {
            walk::each(&function.body, &mut |stmt| match stmt {
                Stmt::Assign(reg, value) | Stmt::AssignLanes(reg, _, value) => {
                    sources[reg.index()].push(Source::Expr(*value))
                }
                Stmt::Call(call) => {
                    let callee = &module.functions[call.callee];
                    for (param, &arg) in callee.params.iter().zip(&call.args) {
                        sources[param.index()].push(Source::Expr(arg));
                    }
                    for (result, &inner) in call.results.iter().zip(&callee.results) {
                        sources[result.index()].push(Source::Result(inner));
                    }
                }
                _ => {}
            });
        }
        Self { module, sources }
    }

    /// Visits every node that can contribute to the roots, and returns which registers can.
    pub fn trace(
        &self,
        roots: impl IntoIterator<Item = ExprId>,
        visit: impl FnMut(&ExprKind),
    ) -> Vec<bool> {
        self.trace_sources(roots.into_iter().map(Source::Expr).collect(), visit)
    }

    pub(crate) fn trace_sources(
        &self,
        mut work: Vec<Source>,
        mut visit: impl FnMut(&ExprKind),
    ) -> Vec<bool> {
        let mut reached = vec![false; self.sources.len()];
        while let Some(source) = work.pop() {
            let reg = match source {
                Source::Result(reg) => reg,
                Source::Expr(id) => {
                    let kind = &self.module.exprs[id].kind;
                    visit(kind);
                    match *kind {
                        ExprKind::Reg(reg) => reg,
                        _ => {
                            kind.each_operand(|operand| work.push(Source::Expr(operand)));
                            continue;
                        }
                    }
                }
            };
            if !std::mem::replace(&mut reached[reg.index()], true) {
                work.extend_from_slice(&self.sources[reg.index()]);
            }
        }
        reached
    }
}
