//! The typed program: what the validator hands to the rewriter. Not part of the stable interface.
//!
//! A [`Program`] exists only for accepted source, so its readers may assume:
//!
//! - every expression is typed as its variant documents, and no type is [`Type::Error`];
//! - every called function has a body, and the call graph has no cycle;
//! - there is no `goto`: it has become loops and branches;
//! - a handle in an expression or statement is older than its parent, and has one parent. The
//!   arenas may also hold nodes that no function reaches;
//! - the height of a function's tree is a small multiple of the nesting limit, **if** one walks with
//!   a loop down the left operands of `Binary`, `Logical`, `Comma` and `Offset`, and the `Convert` and
//!   `Splat` nodes between them. Such chains can be as long as the source;
//! - sizes of types, memory per kernel, the depth of calls and the size of each kernel once inlined
//!   are within the limits.
#![allow(missing_docs)]

mod arena;
mod expr;
mod stmt;
mod types;
#[cfg(debug_assertions)]
pub(crate) mod verify;

use std::sync::Arc;

use smol_str::SmolStr;

pub use arena::{Arena, Id};
pub use expr::*;
pub use stmt::*;
pub use types::*;

pub use crate::source::{SourceMap, Span};

pub type VarId = Id<Var>;
pub type FunctionId = Id<Function>;

/// A program that the validator accepted.
#[derive(Clone, Debug)]
pub struct Program {
    #[doc(hidden)]
    pub tree: Tree,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub types: Types,
    pub exprs: Arena<Expr>,
    /// Each `Builtin` and `Print` among them.
    pub builtin_calls: Vec<ExprId>,
    pub stmts: Arena<Stmt>,
    pub vars: Arena<Var>,
    /// In order of first declaration.
    pub functions: Arena<Function>,
    pub sources: Arc<SourceMap>,
    /// `#pragma OPENCL FP_CONTRACT OFF` occurs somewhere.
    pub contraction_off: bool,
    /// The expressions and statements of all kernels, with their calls inlined.
    pub inlined_size: u64,
    /// How many warnings may be reported.
    pub warning_limit: usize,
    pub(crate) rules: crate::diagnostic::Rules,
}

#[derive(Clone, Debug)]
pub struct Var {
    /// `None` for strings, compound literals and nameless parameters.
    pub name: Option<SmolStr>,
    /// Complete, or for a parameter an image or a sampler. Array parameters are pointers.
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub storage: Storage,
    /// The type's alignment, or more if an attribute asks for it.
    pub align: u64,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Storage {
    /// A parameter, a variable in a function or a compound literal there.
    Private,
    /// A `local` variable of a kernel.
    Local,
    /// A `constant` variable at any scope, a string, or a compound literal at program scope.
    Constant(Box<Image>),
}

/// The evaluated contents of a `constant` object.
#[derive(Clone, Debug, Default)]
pub struct Image {
    /// As long as the object, with zero in padding and in the place of each address.
    pub bytes: Vec<u8>,
    pub addresses: Vec<Address>,
}

/// Eight bytes of an [`Image`] that point into another `constant` object.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// Where in the image they are.
    pub at: u64,
    pub target: VarId,
    /// Bytes from the start of the target.
    pub offset: i64,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: SmolStr,
    pub params: Vec<Param>,
    pub returns: TypeId,
    /// `None` for a prototype that nothing calls, whose types may be incomplete.
    pub body: Option<StmtId>,
    pub is_kernel: bool,
    /// The `local` variables of the kernels that the program calls, as far as this is or reaches one.
    pub shared_variables: Vec<VarId>,
    /// `reqd_work_group_size`.
    pub required_group_size: Option<[u32; 3]>,
    /// The name, in the definition if there is one.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub var: VarId,
    /// For a kernel's parameter, the type as `clGetKernelArgInfo` spells it: without qualifiers or
    /// spaces before `*`, `uint` for `unsigned int`, and the author's name for a typedef
    /// (`float4*`, `struct Body*`, `real`). Empty in other functions.
    pub type_name: SmolStr,
}
