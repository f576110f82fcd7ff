//! Variables, typedefs and nameless objects, and the address spaces that they may live in.

use super::constant::Known;
use super::{Checker, Filler, Meaning, Qualified, ty};
use crate::Code;
use crate::hir::{
    ExprId, ExprKind, Image, Initializer, Scalar, Space, Span, StmtId, StmtKind, Storage, Type,
    TypeId, Var, VarId,
};
use crate::token::Symbol;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// The attributes that mean something. The parser drops the rest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attributes {
    pub is_packed: bool,
    pub may_be_unused: bool,
    pub align: Option<u32>,
    /// The greatest alignment of a member, from `#pragma pack`.
    pub pack: Option<u8>,
    pub group_size: Option<[u32; 3]>,
    /// `ext_vector_type`.
    pub lanes: Option<u8>,
    /// `opencl_unroll_hint`, with zero for no count.
    pub unroll: Option<u32>,
}

/// What one declarator declares, unless that is a function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    pub ty: Qualified,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct VariableFacts {
    /// What reading it gives, if it cannot change and its initialiser is constant. Compilers let
    /// such a variable be the length of an array, and real programs rely on that.
    pub value: Known,
    pub is_string: bool,
    /// It has only been declared `extern`.
    pub awaits_definition: bool,
    pub may_be_unused: bool,
    pub is_device_sized: bool,
}

impl Checker<'_> {
    pub fn declare_typedef(&mut self, name: Name, declared: &Declared) {
        let mut ty = declared.ty;
        ty.align = declared.attributes.align.or(ty.align);
        if declared.attributes.is_packed {
            let message = "`packed` has no effect here, as on other compilers";
            self.report(Code::UnknownAttribute, name.span, message)
                .help("write it just after `struct`, or just after the `}`");
        }
        if let Some(lanes) = declared.attributes.lanes {
            ty.ty = match self.kind(ty.ty) {
                Type::Scalar(element) if element != Scalar::Bool => {
                    self.require(element, name.span);
                    self.vector(element, lanes)
                }
                _ => {
                    let message = "`ext_vector_type` needs a number as its element type";
                    self.report(Code::InvalidAttribute, name.span, message);
                    ty::ERROR
                }
            };
        }
        if let Type::Record(record) = self.kind(ty.ty) {
            self.records[record.index()]
                .alias
                .get_or_insert(name.symbol);
        }
        if self.function.is_none() && self.scopes.lookup(name.symbol).is_none() {
            self.check_builtin_typedef(name, &mut ty);
        }
        match self
            .scopes
            .here(name.symbol, false)
            .map(|found| found.meaning)
        {
            // C11 and every compiler let a typedef be repeated.
            Some(Meaning::Typedef(old)) if old.ty == ty::ERROR || ty.ty == ty::ERROR => {}
            Some(Meaning::Typedef(old))
                if (old.ty, old.qualifiers, old.space) == (ty.ty, ty.qualifiers, ty.space) => {}
            _ => self.bind(name, Meaning::Typedef(ty)),
        }
    }

    /// Headers shared with the host repeat `typedef unsigned int uint;`, and programs without an
    /// extension define its types. Any other new meaning for a built-in type is refused.
    fn check_builtin_typedef(&mut self, name: Name, ty: &mut Qualified) {
        let Some(builtin) = self.builtin_type(name.symbol) else {
            return;
        };
        ty.is_device_sized |= builtin.is_device_sized;
        let exists = self
            .shape(builtin.ty)
            .is_none_or(|(element, _)| self.is_usable(element));
        if exists && builtin.ty != ty.ty && ty.ty != ty::ERROR {
            let message = format!("{} is a built-in type", self.quoted(name.symbol));
            self.report(Code::Redefinition, name.span, message)
                .help("remove the typedef, or choose another name");
        }
    }

    pub(super) fn new_variable(
        &mut self,
        name: Option<Symbol>,
        ty: Qualified,
        storage: Storage,
        span: Span,
    ) -> VarId {
        self.variables.push(VariableFacts {
            value: Known::No,
            is_string: false,
            awaits_definition: false,
            may_be_unused: false,
            is_device_sized: ty.is_device_sized,
        });
        self.tree.vars.push(Var {
            name: name.map(|name| self.names.text(name).into()),
            ty: ty.ty,
            qualifiers: ty.qualifiers,
            storage,
            align: ty.align.map_or(1, u64::from),
            span,
        })
    }

    /// Declares a variable, which is in scope from here on, within its own initialiser too.
    pub fn begin_variable(&mut self, name: Name, declared: &Declared, has_value: bool) -> VarId {
        let mut ty = declared.ty;
        ty.align = ty.align.max(declared.attributes.align);
        if self.refuse_opaque(ty.ty, name.span, "be a variable, only a parameter") {
            ty.ty = ty::ERROR;
        }
        let is_sized_later = has_value && matches!(self.kind(ty.ty), Type::Array { .. });
        if !is_sized_later && self.layout(ty.ty, name.span, "a variable").is_none() {
            ty.ty = ty::ERROR;
        }
        if self.innermost(ty.ty) == ty::HALF {
            self.require(Scalar::Half, name.span);
        }
        let storage = self.storage(name, ty, has_value).unwrap_or_else(|| {
            ty.ty = ty::ERROR;
            Storage::Private
        });
        self.in_constant_initializer = matches!(storage, Storage::Constant(_));
        let is_linked =
            self.function.is_none() && self.in_constant_initializer && self.profile.declares_1_2();
        if is_linked && let Some(var) = self.awaited_variable(name, ty.ty) {
            let known = &mut self.tree.vars[var];
            (known.qualifiers, known.align) = (
                ty.qualifiers,
                known.align.max(ty.align.map_or(1, u64::from)),
            );
            return var;
        }
        let var = self.new_variable(Some(name.symbol), ty, storage, name.span);
        if is_linked
            && let Some(other) = self.program_variables.insert(name.symbol, var)
            && self.scopes.here(name.symbol, false).is_none()
        {
            self.redefinition(name, self.tree.vars[other].span);
        }
        self.variables[var.index()].may_be_unused = declared.attributes.may_be_unused;
        self.bind(name, Meaning::Variable(var));
        var
    }

    /// Where a variable lives. `None` has been reported.
    fn storage(&mut self, name: Name, ty: Qualified, has_value: bool) -> Option<Storage> {
        let in_kernel = self
            .function
            .map(|function| self.tree.functions[function].is_kernel);
        let is_outermost = in_kernel == Some(true) && self.scopes.depth() == 1;
        let (message, help) = match (ty.space, in_kernel) {
            (None | Some(Space::Private), Some(_)) => return Some(Storage::Private),
            _ if ty.ty == ty::ERROR => return None,
            (Some(Space::Constant), _) if has_value => {
                if in_kernel.is_some() && !is_outermost {
                    self.in_inner_block(Space::Constant, name.span, "move it to program scope");
                }
                return Some(Storage::Constant(Box::default()));
            }
            (Some(Space::Constant), _) => {
                self.report(
                    Code::InvalidInitializer,
                    name.span,
                    "a `constant` variable needs an initialiser",
                )
                .help(
                    "give it a value here, or make it a `constant` pointer argument of the kernel",
                );
                return None;
            }
            (Some(Space::Local), Some(true)) if has_value => {
                self.report(
                    Code::InvalidInitializer,
                    name.span,
                    "a `local` variable cannot have an initialiser",
                )
                .help("assign to it from one work-item, then call `barrier`");
                return None;
            }
            (Some(Space::Local), Some(true)) => {
                if !is_outermost {
                    let help = "move it to the outermost block of the kernel";
                    self.in_inner_block(Space::Local, name.span, help);
                }
                return Some(Storage::Local);
            }
            (Some(Space::Local), _) => (
                "only a kernel can declare a `local` variable",
                "declare it in the kernel, and pass a `local` pointer to other functions",
            ),
            (Some(Space::Global), Some(_)) => (
                "a variable cannot be in `global` memory",
                "`global` describes what a pointer points to: `global float *p`",
            ),
            (_, None) if self.is_pointer(self.innermost(ty.ty)) => (
                "a variable at program scope must be `constant`",
                "for a pointer, the word follows the `*`: `constant char *constant p`",
            ),
            (_, None) => (
                "a variable at program scope must be `constant`",
                "declare it `constant`, which `const` does not imply; pass data that changes in a buffer",
            ),
        };
        self.report(Code::InvalidAddressSpace, name.span, message)
            .help(help);
        None
    }

    #[cold]
    fn in_inner_block(&mut self, space: Space, span: Span, help: &str) {
        let space = space.name();
        let message = format!("many compilers refuse a `{space}` variable in this block");
        self.report(Code::Nonstandard, span, message).help(help);
    }

    /// Completes a variable, and gives the statement that declares it if it is private.
    pub fn finish_variable(
        &mut self,
        var: VarId,
        filler: Option<Filler>,
        span: Span,
    ) -> Option<StmtId> {
        self.in_constant_initializer = false;
        let initializer = self.complete(var, filler);
        matches!(self.tree.vars[var].storage, Storage::Private)
            .then(|| self.statement(StmtKind::Declare(var, initializer), span))
    }

    /// Gives up on a variable whose initialiser has a syntax error.
    pub fn abandon_variable(&mut self, var: VarId) {
        self.in_constant_initializer = false;
        if self.tree.types.layout(self.tree.vars[var].ty).is_none() {
            self.tree.vars[var].ty = ty::ERROR;
        }
    }

    /// Settles a variable's type, alignment and contents, and counts its memory.
    fn complete(&mut self, id: VarId, filler: Option<Filler>) -> Option<Initializer> {
        let initializer = filler.map(|filler| {
            let (ty, initializer) = self.finish_filling(filler);
            self.tree.vars[id].ty = ty;
            initializer
        });
        let var = &mut self.tree.vars[id];
        let layout = self.tree.types.layout(var.ty)?;
        var.align = var.align.max(layout.align);
        let size = layout.size.next_multiple_of(var.align);
        let (ty, qualifiers, span) = (var.ty, var.qualifiers, var.span);
        let is_constant = matches!(var.storage, Storage::Constant(_));
        match (&var.storage, self.function) {
            (Storage::Local, Some(kernel)) => {
                self.functions[kernel.index()].local_bytes += size;
                self.functions[kernel.index()].local_variables.push(id);
            }
            (Storage::Constant(_), _) => {
                if let (true, Some(initializer)) =
                    (self.use_constant_memory(size, span), &initializer)
                {
                    let image = self.evaluate_image(initializer, layout.size);
                    self.tree.vars[id].storage = Storage::Constant(Box::new(image));
                }
            }
            _ => self.use_private_memory(size),
        }
        if (is_constant || qualifiers.is_const) && !qualifiers.is_volatile {
            let parts = initializer
                .as_ref()
                .map(|initializer| &initializer.parts[..]);
            self.variables[id.index()].value = match (self.kind(ty), parts) {
                (Type::Record(_), _) if is_constant => Known::Object(id),
                (Type::Record(_) | Type::Array { .. }, _) => Known::No,
                (_, Some(&[(_, value)])) => self.known(value),
                _ => Known::No,
            };
        }
        initializer
    }

    pub(super) fn use_private_memory(&mut self, bytes: u64) {
        if let (Some(function), false) = (self.function, self.is_unevaluated) {
            self.functions[function.index()].private_bytes += bytes;
        }
    }

    /// Whether the program's `constant` objects are still within the limit. It is asked before an
    /// object's bytes are allocated.
    fn use_constant_memory(&mut self, bytes: u64, span: Span) -> bool {
        let (before, limit) = (self.constant_bytes, self.limits.constant_bytes);
        self.constant_bytes += bytes;
        if before <= limit && self.constant_bytes > limit {
            let message = format!(
                "with this, the program has {} bytes of `constant` data, and the limit is {limit}",
                self.constant_bytes
            );
            self.report(Code::ConstantMemoryLimit, span, message)
                .help("pass large tables in `global` buffers");
        }
        self.constant_bytes <= limit
    }

    pub(super) fn string_object(&mut self, array: TypeId, bytes: Vec<u8>, span: Span) -> ExprId {
        self.use_constant_memory(bytes.len() as u64, span);
        let image = Box::new(Image {
            bytes,
            addresses: Vec::new(),
        });
        let var = self.new_variable(None, array.into(), Storage::Constant(image), span);
        self.variables[var.index()].is_string = true;
        self.variable(var, span)
    }

    /// `(type){...}`.
    pub fn compound_literal(&mut self, ty: Qualified, filler: Filler, span: Span) -> ExprId {
        let is_constant = self.function.is_none()
            || self.in_constant_initializer
            || ty.space == Some(Space::Constant);
        if let Some(space @ (Space::Global | Space::Local)) = ty.space {
            let message = format!("a compound literal cannot be in `{}` memory", space.name());
            self.report(Code::InvalidAddressSpace, span, message);
            return self.poison(span);
        }
        let storage = match is_constant {
            true => Storage::Constant(Box::default()),
            false => Storage::Private,
        };
        let var = self.new_variable(None, ty, storage, span);
        match self.complete(var, Some(filler)) {
            None => self.poison(span),
            Some(_) if is_constant => self.variable(var, span),
            Some(initializer) => {
                let place = super::node::Place::new(Space::Private, ty.qualifiers);
                let kind = ExprKind::CompoundLiteral(var, initializer);
                self.add_node(kind, self.tree.vars[var].ty, span, Known::No, Some(place))
            }
        }
    }

    /// The type to initialise in a compound literal, which must be one that a variable could have.
    pub fn literal_type(&mut self, ty: TypeId, span: Span) -> TypeId {
        let is_valid = matches!(self.kind(ty), Type::Array { .. })
            || !self.refuse_opaque(ty, span, "be a compound literal")
                && self.layout(ty, span, "a compound literal").is_some();
        if self.innermost(ty) == ty::HALF {
            self.require(Scalar::Half, span);
        }
        if is_valid { ty } else { ty::ERROR }
    }
}
