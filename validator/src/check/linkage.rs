//! `extern` variables, and kernels that the program calls. There is no linker: all is in one program.

use super::{Checker, Declared, Meaning, Name, ty};
use crate::Code;
use crate::hir::{ExprKind, FunctionId, Image, Space, Storage, Type, TypeId, VarId};

impl Checker<'_> {
    /// `extern` without an initialiser.
    pub fn declare_extern(&mut self, name: Name, declared: &Declared) {
        let mut ty = declared.ty;
        if self.refuse_opaque(ty.ty, name.span, "be `extern`") {
            ty.ty = ty::ERROR;
        } else if ty.space != Some(Space::Constant) && ty.ty != ty::ERROR {
            self.report(
                Code::InvalidAddressSpace,
                name.span,
                "an `extern` variable must be `constant`",
            )
            .help("pass data that changes in a buffer");
            ty.ty = ty::ERROR;
        }
        let var = match self.program_variables.get(&name.symbol).copied() {
            Some(earlier) if self.is_redeclared_as(earlier, ty.ty) => earlier,
            earlier => {
                earlier.inspect(|&earlier| self.redefinition(name, self.tree.vars[earlier].span));
                let var = self.new_variable(
                    Some(name.symbol),
                    ty,
                    Storage::Constant(Box::default()),
                    name.span,
                );
                self.variables[var.index()].awaits_definition = true;
                self.program_variables.insert(name.symbol, var);
                var
            }
        };
        self.bind_again(name, var);
    }

    /// The variable that a definition at program scope completes, if one has been declared `extern`.
    pub(super) fn awaited_variable(&mut self, name: Name, ty: TypeId) -> Option<VarId> {
        let var = *self.program_variables.get(&name.symbol)?;
        if !self.variables[var.index()].awaits_definition || !self.is_redeclared_as(var, ty) {
            return None;
        }
        self.variables[var.index()].awaits_definition = false;
        self.tree.vars[var].span = name.span;
        self.bind_again(name, var);
        Some(var)
    }

    fn bind_again(&mut self, name: Name, var: VarId) {
        let here = self.scopes.here(name.symbol, false);
        if !matches!(here.map(|it| it.meaning), Some(Meaning::Variable(known)) if known == var) {
            self.bind(name, Meaning::Variable(var));
        }
    }

    /// Whether a second declaration has the variable's type. It may add an array's length.
    fn is_redeclared_as(&mut self, var: VarId, ty: TypeId) -> bool {
        let known = self.tree.vars[var].ty;
        match (self.kind(known), self.kind(ty)) {
            (
                Type::Array {
                    element,
                    length: None,
                },
                Type::Array { element: other, .. },
            ) if element == other => {
                self.tree.vars[var].ty = ty;
                true
            }
            (
                Type::Array { element, .. },
                Type::Array {
                    element: other,
                    length: None,
                },
            ) => element == other,
            _ => known == ty || known == ty::ERROR || ty == ty::ERROR,
        }
    }

    /// At the end of the program, an `extern` variable without a definition must be unused.
    pub(super) fn check_externs(&mut self) {
        let mut variables = self.program_variables.values();
        if !variables.any(|var| self.variables[var.index()].awaits_definition) {
            return;
        }
        for id in self.tree.exprs.ids() {
            if let ExprKind::Var(var) = self.tree.exprs[id].kind
                && std::mem::take(&mut self.variables[var.index()].awaits_definition)
            {
                let var = &self.tree.vars[var];
                let (message, declared) = (
                    format!(
                        "`{}` is used, but is never defined",
                        var.name.as_deref().unwrap_or("")
                    ),
                    var.span,
                );
                self.report(Code::UndefinedVariable, self.span(id), message)
                    .label(declared, "declared here")
                    .help("define it in this program, or include the file that does: there is no linker");
            }
        }
        for var in self
            .tree
            .vars
            .ids()
            .filter(|var| self.variables[var.index()].awaits_definition)
        {
            // Its type may be incomplete, and every variable of the tree has contents.
            self.tree.vars[var].ty = ty::CHAR;
            self.tree.vars[var].storage = Storage::Constant(Box::new(Image {
                bytes: vec![0],
                addresses: Vec::new(),
            }));
        }
    }

    /// Gives each function the `local` variables of the kernels that it is or reaches by a call. The
    /// calls have no cycle, and are within the limit on depth.
    pub(super) fn share_local_variables(&mut self) {
        let calls = self.functions.iter().flat_map(|facts| &facts.calls);
        let callees = calls
            .map(|call| call.0)
            .filter(|callee| !self.functions[callee.index()].local_variables.is_empty());
        for callee in callees.collect::<Vec<_>>() {
            let own = std::mem::take(&mut self.functions[callee.index()].local_variables);
            self.tree.functions[callee].shared_variables.extend(own);
        }
        if self
            .tree
            .functions
            .iter()
            .any(|(_, function)| !function.shared_variables.is_empty())
        {
            let mut is_done = vec![false; self.functions.len()];
            self.tree
                .functions
                .ids()
                .for_each(|id| self.gather_shared(id, &mut is_done));
        }
    }

    fn gather_shared(&mut self, id: FunctionId, is_done: &mut [bool]) {
        if std::mem::replace(&mut is_done[id.index()], true) {
            return;
        }
        let mut all = std::mem::take(&mut self.tree.functions[id].shared_variables);
        for (callee, span) in self.functions[id.index()].calls.clone() {
            self.gather_shared(callee, is_done);
            // Each is one more argument.
            self.charge(8 * self.tree.functions[callee].shared_variables.len(), span);
            if self.has_given_up() {
                return;
            }
            all.extend(&self.tree.functions[callee].shared_variables);
        }
        all.sort_unstable();
        all.dedup();
        self.tree.functions[id].shared_variables = all;
    }
}
