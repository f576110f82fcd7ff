//! Functions, their parameters, and what is asked of a kernel's.

use super::{Attributes, Checker, Meaning, Name, Qualified, ty};
use crate::Code;
use crate::builtins::{self, Builtin};
use crate::hir::{
    Function, FunctionId, Param, Scalar, Space, Span, StmtId, Storage, Type, TypeId, VarId,
};
use crate::profile::Construct;
use crate::token::Symbol;

#[derive(Debug, Default)]
pub(super) struct FunctionFacts {
    /// Each call in its body, with the callee's name there.
    pub calls: Vec<(FunctionId, Span)>,
    /// Expressions and statements in its body.
    pub size: u64,
    pub private_bytes: u64,
    pub local_bytes: u64,
    pub local_variables: Vec<VarId>,
    /// If it has a `goto`.
    pub labels: Option<Box<super::goto::Labels>>,
    /// The built-in that has the same name.
    pub overloads: Option<&'static builtins::Function>,
    /// Its declaration has been reported, and its calls are not checked.
    pub is_invalid: bool,
    /// Its body has been reached.
    pub is_defined: bool,
}

/// How the author named a type, apart from what a declarator adds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spelling {
    Typedef(Symbol),
    Enum(Option<Symbol>),
    /// By keywords, or by a struct or union, which the type itself spells.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub var: VarId,
    pub name: Option<Name>,
    /// The whole declaration.
    pub span: Span,
    /// The type before its declarator, and how it was written.
    pub base: (TypeId, Spelling),
}

impl Checker<'_> {
    /// Declares a parameter in the scope of its prototype.
    pub fn parameter(&mut self, name: Option<Name>, mut ty: Qualified, span: Span) -> VarId {
        let span = name.map_or(span, |name| name.span);
        if let Type::Array { element, .. } = self.kind(ty.ty) {
            ty = self
                .pointer_to(Qualified { ty: element, ..ty }, span)
                .into();
        }
        // Some compilers put images in `global` memory and samplers in `constant`, and say so.
        let is_placed = match (ty.space, self.kind(ty.ty)) {
            (None | Some(Space::Private), _) | (_, Type::Error) => true,
            (Some(Space::Global), Type::Image(..)) => true,
            (Some(space), other) => space == Space::Constant && other == Type::Sampler,
        };
        if !is_placed {
            self.report(
                Code::InvalidAddressSpace,
                span,
                "a parameter itself is always `private`",
            )
            .help("an address space describes what a pointer points to: `global float *p`");
            ty.ty = ty::ERROR;
        }
        if ty.ty == ty::VOID {
            self.report(
                Code::InvalidType,
                span,
                "a parameter cannot have type `void`",
            )
            .help("`void` stands alone, for a function with no parameters");
            ty.ty = ty::ERROR;
        }
        if ty.ty == ty::HALF {
            self.require(Scalar::Half, span);
        }
        let var = self.new_variable(name.map(|name| name.symbol), ty, Storage::Private, span);
        if let Some(name) = name {
            self.bind(name, Meaning::Variable(var));
        }
        var
    }

    /// Checks a return type.
    pub fn result_type(&mut self, ty: Qualified, span: Span) -> TypeId {
        if ty.space.is_some_and(|space| space != Space::Private) && ty.ty != ty::ERROR {
            self.report(
                Code::InvalidAddressSpace,
                span,
                "a function's result cannot have an address space",
            )
            .help("remove it; an address space describes variables, and what pointers point to");
        }
        match self.kind(ty.ty) {
            Type::Array { .. } => {
                self.report(Code::InvalidType, span, "a function cannot return an array")
                    .help("wrap it in a struct, or fill it through a pointer");
                return ty::ERROR;
            }
            Type::Scalar(Scalar::Half) => self.require(Scalar::Half, span),
            _ if self.refuse_opaque(ty.ty, span, "be returned") => return ty::ERROR,
            _ => {}
        }
        ty.ty
    }

    /// Declares a function, or matches a declaration with an earlier one.
    pub fn declare_function(
        &mut self,
        name: Name,
        returns: TypeId,
        parameters: &[Parameter],
        is_kernel: bool,
        attributes: &Attributes,
    ) -> FunctionId {
        let earlier = self.functions_by_name.get(&name.symbol).copied();
        let id = match earlier {
            Some(earlier) if self.agrees(earlier, returns, parameters) => earlier,
            _ => self.new_function(name, returns, parameters),
        };
        if let Some(earlier) = earlier.filter(|&earlier| earlier != id) {
            let message = format!(
                "{} was declared with another type",
                self.quoted(name.symbol)
            );
            let span = self.tree.functions[earlier].span;
            self.report(Code::Redefinition, name.span, message)
                .label(span, "declared here")
                .help("make the declarations agree; OpenCL C has no overloading, so different functions need different names");
            self.functions[id.index()].is_invalid = true;
            self.functions[earlier.index()].is_invalid = true;
        }
        match self
            .scopes
            .here(name.symbol, false)
            .map(|found| found.meaning)
        {
            Some(Meaning::Function(_)) => self.scopes.bind(name, Meaning::Function(id)),
            _ => self.bind(name, Meaning::Function(id)),
        }
        if is_kernel && !std::mem::replace(&mut self.tree.functions[id].is_kernel, true) {
            if self.functions[id.index()].is_defined {
                self.report(
                    Code::Redefinition,
                    name.span,
                    "this function was defined without `kernel`",
                )
                .help("write `kernel` on the definition");
            }
            self.check_kernel(name, returns, parameters);
        }
        if let Some(size) = attributes.group_size {
            let function = &mut self.tree.functions[id];
            let (is_kernel, earlier) = (
                function.is_kernel,
                function.required_group_size.replace(size),
            );
            if !is_kernel || earlier.is_some_and(|earlier| earlier != size) {
                let message = match is_kernel {
                    true => "this kernel was declared with another `reqd_work_group_size`",
                    false => "only a kernel can have `reqd_work_group_size`",
                };
                self.report(Code::InvalidAttribute, name.span, message);
            }
        }
        id
    }

    /// Stops calls of a function from being checked, after its declaration has been reported.
    pub fn invalidate_function(&mut self, function: FunctionId) {
        self.functions[function.index()].is_invalid = true;
    }

    fn agrees(&self, earlier: FunctionId, returns: TypeId, parameters: &[Parameter]) -> bool {
        let same = |a: TypeId, b: TypeId| a == b || a == ty::ERROR || b == ty::ERROR;
        let (function, vars) = (&self.tree.functions[earlier], &self.tree.vars);
        let mut pairs = function.params.iter().zip(parameters);
        same(function.returns, returns)
            && function.params.len() == parameters.len()
            && pairs.all(|(a, b)| same(vars[a.var].ty, vars[b.var].ty))
    }

    fn new_function(
        &mut self,
        name: Name,
        returns: TypeId,
        parameters: &[Parameter],
    ) -> FunctionId {
        let text = self.names.text(name.symbol);
        self.functions.push(FunctionFacts {
            overloads: match builtins::lookup(text, self.profile) {
                Some(Builtin::Function(builtin)) => Some(builtin),
                _ => None,
            },
            ..FunctionFacts::default()
        });
        let params = parameters.iter().map(|parameter| Param {
            var: parameter.var,
            type_name: Default::default(),
        });
        let id = self.tree.functions.push(Function {
            name: text.into(),
            params: params.collect(),
            returns,
            body: None,
            is_kernel: false,
            shared_variables: Vec::new(),
            required_group_size: None,
            span: name.span,
        });
        self.functions_by_name.insert(name.symbol, id);
        id
    }

    fn check_kernel(&mut self, name: Name, returns: TypeId, parameters: &[Parameter]) {
        if returns != ty::VOID && returns != ty::ERROR {
            let message = format!("a kernel returns `void`, not {}", self.spelt(returns));
            self.report(Code::KernelReturn, name.span, message)
                .help("write `kernel void`, and store the result through a `global` pointer");
        }
        for parameter in parameters {
            self.check_kernel_parameter(parameter);
        }
    }

    fn check_kernel_parameter(&mut self, parameter: &Parameter) {
        let ty = self.tree.vars[parameter.var].ty;
        let (what, help) = match self.kind(ty) {
            Type::Record(record) => {
                let construct = Construct::StructArgument(&self.spelt(ty));
                if self.forbid(construct, parameter.span).is_some()
                    || !self.records[record.index()].has_pointer
                {
                    return;
                }
                (
                    "a struct or union with a pointer in it",
                    "pass the buffer as a parameter of its own",
                )
            }
            _ if Some(ty) == self.event => ("an `event_t`", "declare it in the kernel"),
            Type::Pointer { pointee, .. } if self.is_pointer(pointee) => (
                "a pointer to a pointer",
                "pass one buffer, and offsets into it",
            ),
            Type::Pointer {
                space: Space::Private,
                ..
            } => (
                "a pointer to `private` memory",
                "write `global`, `constant` or `local` before the type",
            ),
            Type::Scalar(Scalar::Bool) => (
                "a `bool`, whose size depends on the device",
                "use `int` or `uchar`",
            ),

            _ if self.variables[parameter.var.index()].is_device_sized => (
                "a `size_t`, `ptrdiff_t`, `intptr_t` or `uintptr_t`, whose size depends on the device",
                "use `uint` or `ulong`, or `int` or `long`",
            ),
            _ => return,
        };
        let message = format!("a kernel's parameter cannot be {what}");
        self.report(Code::KernelParameter, parameter.span, message)
            .help(help);
    }

    /// The type of a kernel's parameter as `clGetKernelArgInfo` spells it.
    fn argument_type_name(&self, parameter: &Parameter) -> String {
        let (base, spelling) = parameter.base;
        let mut ty = self.tree.vars[parameter.var].ty;
        let mut suffix = String::new();
        let is_named = !matches!(spelling, Spelling::Plain);
        while ty != base || !is_named {
            match self.kind(ty) {
                Type::Pointer { pointee, .. } => {
                    suffix.push('*');
                    ty = self.unwrapped(pointee);
                }
                Type::Array { element, length } => {
                    let length = length.map_or(String::new(), |length| length.to_string());
                    suffix.insert_str(suffix.trim_end_matches('*').len(), &format!("[{length}]"));
                    ty = element;
                }
                _ => break,
            }
        }
        match (spelling, self.kind(ty)) {
            (Spelling::Typedef(name), _) if ty == base => {
                format!("{}{suffix}", self.names.text(name))
            }
            (Spelling::Enum(Some(tag)), _) => format!("enum {}{suffix}", self.names.text(tag)),
            (_, Type::Image(kind, _)) => kind.name().into(),
            _ => self.spell(ty) + &suffix,
        }
    }

    /// Enters a function's outermost block, with its parameters in scope.
    pub fn begin_body(&mut self, mut id: FunctionId, name: Name, parameters: &[Parameter]) {
        let (returns, earlier) = (
            self.tree.functions[id].returns,
            self.tree.functions[id].span,
        );
        if self.functions[id.index()].is_defined {
            self.redefinition(name, earlier);
            let is_kernel = self.tree.functions[id].is_kernel;
            id = self.new_function(name, returns, parameters);
            self.tree.functions[id].is_kernel = is_kernel;
        }
        if returns != ty::VOID
            && self
                .layout(returns, name.span, "a function's result")
                .is_none()
        {
            self.tree.functions[id].returns = ty::ERROR;
        }
        self.function = Some(id);
        self.tree.functions[id].span = name.span;
        self.functions[id.index()].is_defined = true;
        self.functions[id.index()].size = self.nodes();
        self.flow = Default::default();
        self.scopes.open();
        for (index, parameter) in parameters.iter().enumerate() {
            let (var, span) = (parameter.var, parameter.span);
            if self.tree.functions[id].is_kernel {
                // The definition may spell as `size_t` what a prototype spelt as `ulong`.
                let is_first = self.tree.functions[id].params[index].var == var;
                if !is_first && !self.sink.has_errors() {
                    self.check_kernel_parameter(parameter);
                }
                let type_name = self.argument_type_name(parameter).into();
                self.tree.functions[id].params[index].type_name = type_name;
            }
            self.tree.functions[id].params[index].var = var;
            let ty = self.tree.vars[var].ty;
            if !self.is_opaque(ty) {
                match self.layout(ty, span, "a parameter") {
                    Some(layout) => {
                        let align = &mut self.tree.vars[var].align;
                        *align = layout.align.max(*align);
                        self.use_private_memory(layout.size);
                    }
                    None => self.tree.vars[var].ty = ty::ERROR,
                }
            }
            match parameter.name {
                Some(name) => self.scopes.bind(name, Meaning::Variable(var)),
                None if self.tree.functions[id].is_kernel && ty != ty::ERROR => {
                    self.report(
                        Code::KernelParameter,
                        span,
                        "a kernel's parameter needs a name",
                    );
                }
                None => {}
            }
        }
    }

    /// `end` is the closing brace. The body is `None` if it could not be read.
    pub fn finish_body(&mut self, body: Option<StmtId>, end: Span) {
        self.scopes.close_to(0);
        let labels = self.finish_labels();
        let Some(id) = self.function.take() else {
            return;
        };
        self.functions[id.index()].labels = labels.map(Box::new);
        let function = &mut self.tree.functions[id];
        function.body = body;
        let returns = function.returns;
        self.functions[id.index()].size = self.nodes() - self.functions[id.index()].size;
        if self.flow.is_live && returns != ty::VOID && !self.sink.has_errors() {
            let name = &self.tree.functions[id].name;
            let message = format!("`{name}` can reach its end without returning a value");
            self.report(Code::MissingReturn, end, message)
                .note("the result is then zero")
                .help("add a `return`, or make the function `void`");
        }
        self.flow = Default::default();
    }

    pub(super) fn nodes(&self) -> u64 {
        (self.tree.exprs.len() + self.tree.stmts.len()) as u64
    }
}
