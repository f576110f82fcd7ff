//! The typed program. Every conversion is explicit.

use super::types::{Space, Type};

#[derive(Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    /// The program-scope variables and strings.
    pub constants: Vec<(usize, Initializer)>,
    pub functions: Vec<Function>,
    pub kernel: usize,
}

pub struct Variable {
    pub ty: Type,
    pub space: Space,
    pub address_taken: bool,
}

pub struct Function {
    pub parameters: Vec<usize>,
    pub result: Type,
    pub body: Stmt,
}

/// Values to store at byte offsets. Whatever they leave out is zero.
pub type Initializer = Vec<(usize, Expr)>;

pub enum Stmt {
    /// The variables that live as long as the block, and its statements.
    Block(Vec<usize>, Vec<Stmt>),
    Declare(usize, Option<Initializer>),
    Expr(Expr),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    Loop {
        test: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
        test_first: bool,
    },
    /// The value, and the parts of a block with the labels among its statements.
    Switch(Expr, Vec<usize>, Vec<Stmt>),
    /// A `case`, or `default`.
    Label(Option<i128>),
    /// `name:`, and a jump to one.
    Named(String),
    Goto(String),
    Break,
    Continue,
    Return(Option<Expr>),
}

impl Stmt {
    /// Whether a label for which `test` holds is in it.
    pub fn has_label(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Stmt::Named(name) => test(name),
            Stmt::Block(_, body) | Stmt::Switch(_, _, body) => {
                body.iter().any(|it| it.has_label(test))
            }
            Stmt::If(_, then, otherwise) => {
                then.has_label(test) || otherwise.iter().any(|it| it.has_label(test))
            }
            Stmt::Loop { body, .. } => body.has_label(test),
            _ => false,
        }
    }
}

pub struct Expr {
    pub ty: Type,
    pub kind: Kind,
}

pub enum Kind {
    Constant(u64),
    Variable(usize),
    /// A compound literal, and the variable that holds it.
    Literal(usize, Initializer),
    Deref(Box<Expr>),
    /// A member, by its position in the record.
    Member(Box<Expr>, usize),
    Swizzle(Box<Expr>, Vec<usize>),
    /// `v[i]` on a vector.
    Lane(Box<Expr>, Box<Expr>),
    /// `&place`, or an array that has become a pointer.
    Address(Box<Expr>),
    Convert(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// `&&` if true, `||` if false.
    Logical(bool, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    /// `place op= operand`, worked out in type `within`.
    Update {
        place: Box<Expr>,
        op: Op,
        operand: Box<Expr>,
        within: Type,
        postfix: bool,
    },
    Vector(Vec<Expr>),
    Call(usize, Vec<Expr>),
    Builtin(String, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Op {
    pub fn compares(self) -> bool {
        matches!(self, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge)
    }
}

impl Expr {
    /// Whether it is arithmetic on constants, ids and variables that nothing points to.
    pub fn is_plain(&self, program: &Program) -> bool {
        match &self.kind {
            Kind::Constant(_) => true,
            Kind::Variable(id) => {
                let variable = &program.variables[*id];
                variable.space == Space::Private
                    && !variable.address_taken
                    && variable.ty.is_arithmetic()
            }
            Kind::Convert(operand) => operand.is_plain(program),
            Kind::Binary(_, a, b) => a.is_plain(program) && b.is_plain(program),
            Kind::Builtin(name, args) => {
                name.starts_with("get_")
                    && args.iter().all(|arg| matches!(arg.kind, Kind::Constant(_)))
            }
            _ => false,
        }
    }

    /// The address space of what this designates, if it is an lvalue.
    pub fn space(&self, program: &Program) -> Option<Space> {
        match &self.kind {
            Kind::Variable(id) | Kind::Literal(id, _) => Some(program.variables[*id].space),
            Kind::Deref(pointer) => pointer.ty.pointee().map(|(_, space)| space),
            Kind::Member(base, _) | Kind::Swizzle(base, _) | Kind::Lane(base, _) => {
                base.space(program)
            }
            _ => None,
        }
    }
}
