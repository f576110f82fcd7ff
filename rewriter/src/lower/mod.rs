//! From the typed program to the [IR](crate::ir).
//!
//! Lowering separates effects from values, splits pointers into their parts, and turns members into
//! offsets. It adds no guard: every access comes out as a [`Stmt::Unguarded`]. Only what a kernel
//! can reach is lowered.

mod builtin;
mod copy;
mod expr;
mod kernel;
mod place;
mod pointer;
mod print;
mod shared;
mod stmt;
mod switch;
mod variable;

use rustc_hash::{FxHashMap, FxHashSet};
use webcl_validator::hir::{self, Tree, Type, TypeId};

use crate::ir::{
    Block, ExprId, Function, FunctionId, ImageAccess, MAX_ALIGN, Module, Pointer, Scalar, Space,
    Span, Stmt, Ty, walk,
};
use crate::options::SizeUnit;
use crate::refusal::{Refusal, Result};
use crate::size::Allowance;
use variable::Home;

/// Refuses a tree that breaks the validator's promises, in place of a panic.
fn malformed<T>(span: Span) -> Result<T> {
    Err(Refusal::unguardable(
        span,
        "the rewriter does not know how to guard this construct",
    ))
}

/// What an expression evaluates to.
#[derive(Clone, Copy, Debug)]
enum Value {
    Void,
    Plain(ExprId),
    Pointer(Pointer),
    /// The sampler to use for float pixels, for integer pixels, and for integer coordinates.
    Sampler([ExprId; 3]),
}

struct Lowerer<'a> {
    tree: &'a Tree,
    module: Module,
    /// Whether each variable needs an address.
    addressed: Vec<bool>,
    homes: Vec<Option<Home>>,
    functions: FxHashMap<hir::FunctionId, FunctionId>,
    pending_functions: Vec<hir::FunctionId>,
    pending_data: Vec<hir::VarId>,
    /// The function in hand, and the block that statements are added to.
    function: FunctionId,
    block: Block,
    /// How many arms of `if` chains the statement in hand may end up nested in.
    enclosing_arms: usize,
    /// Set while lowering a switch whose labels are inside other statements.
    seek: Option<switch::Seek>,
    allowance: Allowance,
    conditions: Conditions,
}

/// Where each value that is branched on is written.
pub(crate) type Conditions = Vec<(ExprId, Span)>;

pub(crate) fn lower(tree: &Tree, size_unit: SizeUnit) -> Result<Module> {
    Ok(lower_with_conditions(tree, size_unit)?.0)
}

pub(crate) fn lower_with_conditions(
    tree: &Tree,
    size_unit: SizeUnit,
) -> Result<(Module, Conditions)> {
    let mut lowerer = Lowerer {
        tree,
        module: Module {
            contraction_off: tree.contraction_off,
            ..Module::default()
        },
        addressed: variable::find_addressed(tree),
        homes: vec![None; tree.vars.len()],
        functions: FxHashMap::default(),
        pending_functions: Vec::new(),
        pending_data: Vec::new(),
        function: FunctionId::new(0),
        block: Block::new(),
        enclosing_arms: 0,
        seek: None,
        allowance: Allowance::new(),
        conditions: Vec::new(),
    };
    for (_, function) in tree.functions.iter() {
        if function.is_kernel && function.body.is_some() {
            lowerer.kernel(function, size_unit)?;
        }
    }
    lowerer.forget_variables();
    while let Some(id) = lowerer.pending_functions.pop() {
        lowerer.helper(id)?;
    }
    lowerer.link_data()?;
    let mut module = lowerer.module;
    module.order_functions();
    let shared = module
        .objects
        .iter()
        .filter(|(_, object)| object.space == Space::Local);
    let owners: FxHashSet<_> = shared.filter_map(|(_, object)| object.owner()).collect();
    for kernel in &mut module.kernels {
        kernel.cooperates =
            module.functions[kernel.function].syncs || owners.contains(&kernel.function);
    }
    Ok((module, lowerer.conditions))
}

impl Lowerer<'_> {
    /// The function that a call reaches. Its body is lowered later, so calls do not nest on our stack.
    fn callee(&mut self, id: hir::FunctionId) -> Result<FunctionId> {
        if let Some(&known) = self.functions.get(&id) {
            return Ok(known);
        }
        let source = &self.tree.functions[id];
        let results = self.registers("", source.returns, source.span)?;
        let function = Function {
            name: source.name.as_str().into(),
            results,
            ..Function::default()
        };
        let function = self.module.functions.push(function);
        self.functions.insert(id, function);
        self.pending_functions.push(id);
        Ok(function)
    }

    fn helper(&mut self, id: hir::FunctionId) -> Result<()> {
        let source = &self.tree.functions[id];
        self.function = self.functions[&id];
        for param in &source.params {
            let regs = self.parameter(param.var)?;
            self.module.functions[self.function].params.extend(regs);
        }
        self.receive_shared(source);
        if let Type::Pointer { .. } = self.tree.types.get(source.returns) {
            // Spelt out, so that propagation sees that a missing `return` gives null.
            let results = self.module.functions[self.function].results.clone();
            self.clear(&results);
        }
        self.body(source)
    }

    fn body(&mut self, source: &hir::Function) -> Result<()> {
        let Some(body) = source.body else {
            return malformed(source.span);
        };
        self.stmt(body)?;
        if matches!(self.block.last(), Some(Stmt::Return)) {
            self.block.pop();
        }
        self.allowance
            .spend(walk::count(&self.block), source.span)?;
        self.module.functions[self.function].body = std::mem::take(&mut self.block);
        Ok(())
    }

    /// Runs `lower` with a block of its own.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        let outer = std::mem::take(&mut self.block);
        let result = lower(self);
        Ok((std::mem::replace(&mut self.block, outer), result?))
    }

    fn share(&mut self, value: ExprId) -> ExprId {
        self.module.share(&mut self.block, value)
    }

    /// The IR type of a value that is not a pointer, or of a pointer once packed.
    fn ty(&self, id: TypeId, span: Span) -> Result<Ty> {
        Ok(match self.tree.types.get(id) {
            Type::Scalar(Scalar::Bool) => Ty::BYTE,
            Type::Scalar(scalar) => Ty::Num(scalar, 1),
            Type::Vector(scalar, lanes) => Ty::Num(scalar, lanes),
            Type::Pointer { .. } => Ty::ULONG,
            Type::Record(_) => match self.tree.types.layout(id) {
                Some(layout) => Ty::Blob {
                    size: layout.size,
                    align: layout.align.min(MAX_ALIGN) as u32,
                },
                None => return malformed(span),
            },
            Type::Image(kind, access) => Ty::Image {
                kind,
                writes: access == ImageAccess::WriteOnly,
            },
            Type::Sampler => Ty::Sampler,
            Type::Void | Type::Array { .. } | Type::Error => return malformed(span),
        })
    }

    /// The address space and stride of a pointer type.
    fn pointer_type(&self, id: TypeId) -> Option<(Space, u64)> {
        let Type::Pointer { pointee, space, .. } = self.tree.types.get(id) else {
            return None;
        };
        Some((
            space,
            self.tree
                .types
                .layout(pointee)
                .map_or(1, |layout| layout.size),
        ))
    }

    fn is_bool(&self, id: TypeId) -> bool {
        self.tree.types.get(id) == Type::Scalar(Scalar::Bool)
    }
}
