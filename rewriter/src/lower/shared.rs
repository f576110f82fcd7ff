//! The `local` variables of a kernel that the program calls.
//!
//! A driver allows them only in the kernel that is launched. So that kernel declares all that it can
//! reach, and each function on the way gets a pointer to each as an added parameter.

use webcl_validator::hir::{self, Storage};

use super::variable::Home;
use super::{Lowerer, Result};
use crate::ir::{ExprId, Space, Span};

impl Lowerer<'_> {
    /// Before a kernel: it has objects of its own.
    pub(super) fn forget_shared(&mut self, source: &hir::Function) {
        source
            .shared_variables
            .iter()
            .for_each(|var| self.homes[var.index()] = None);
    }

    /// After the kernels: one that is called is lowered again, as a helper with variables of its own.
    pub(super) fn forget_variables(&mut self) {
        for (id, var) in self.tree.vars.iter() {
            if !matches!(var.storage, Storage::Constant(_)) {
                self.homes[id.index()] = None;
            }
        }
    }

    /// Adds the parameters to the helper in hand.
    pub(super) fn receive_shared(&mut self, source: &hir::Function) {
        for &var in &source.shared_variables {
            let regs = self.pointer_registers(
                self.tree.vars[var].name.as_deref().unwrap_or(""),
                Space::Local,
            );
            self.module.functions[self.function].params.extend(regs);
            self.homes[var.index()] = Some(Home::Behind(regs));
        }
    }

    /// The arguments for them.
    pub(super) fn pass_shared(
        &mut self,
        callee: hir::FunctionId,
        span: Span,
    ) -> Result<Vec<ExprId>> {
        let mut args = Vec::new();
        for &var in &self.tree.functions[callee].shared_variables {
            let place = self.variable(var)?;
            args.extend(self.address(&place, span)?.pointer.parts());
        }
        Ok(args)
    }
}
