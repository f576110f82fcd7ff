//! Typed expressions, with every implicit step of C spelt out.

use smallvec::SmallVec;

use super::{FunctionId, Id, Scalar, TypeId, VarId};
use crate::source::Span;

pub type ExprId = Id<Expr>;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// An expression is a *place* or a *value*. Operands are values unless the variant says otherwise.
///
/// `Member`, `Swizzle` and `Lane` are places if their base is one, and values if it is a value.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// An integer of scalar type, sign- or zero-extended to 64 bits as that type demands.
    /// Character constants, enumerators, `sizeof` and `vec_step` become this.
    Int(u64),
    /// A floating-point scalar, already rounded to its type.
    Float(f64),
    /// The null pointer.
    Null,
    /// A constant sampler. Sampler variables do not exist here: each use is replaced by its
    /// initialiser, so a sampler value is this or the `Load` of a parameter.
    Sampler(Sampler),

    /// Place: a variable. A string literal is a nameless `constant` one.
    Var(VarId),
    /// Place: `*pointer`. `a[i]` is `*(a + i)`, and `p->m` is `(*p).m`.
    Deref(ExprId),
    /// Place: a compound literal in a function. The nameless private variable is initialised anew
    /// at each evaluation.
    CompoundLiteral(VarId, Initializer),
    /// A field, by its position in the record. Anonymous members are separate steps.
    Member { base: ExprId, field: u32 },
    /// Lanes of a vector. Lane 3 of a 3-vector occurs only through `.hi` and `.odd`.
    Swizzle {
        base: ExprId,
        lanes: SmallVec<[u8; 16]>,
    },
    /// `v[i]` on a vector; `index` has any integer type.
    Lane { base: ExprId, index: ExprId },

    /// The value in a place that is not an array.
    Load(ExprId),
    /// The address of a place, or with a pointer-to-element type the decay of an array.
    /// Only the decaying array can be a value (`f().array`); the operand is never a `Swizzle`.
    AddressOf(ExprId),

    /// The operand has been promoted, except that `Not` takes any scalar, vector or pointer.
    Unary(UnaryOp, ExprId),
    /// Both operands have the same type, scalars being splatted beside vectors; pointers occur only
    /// in comparisons. For shifts, the right operand has been converted to the left one's type.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` or `||`. Either both operands are scalars or pointers of any types, and the right one is
    /// evaluated only if needed, or both are vectors of one type, and both are evaluated.
    Logical(LogicalOp, ExprId, ExprId),
    /// `pointer + index` or `pointer - index`; `index` has any integer type. `void` counts as one byte.
    Offset {
        pointer: ExprId,
        index: ExprId,
        subtract: bool,
    },
    /// `left - right` on pointers, in elements.
    Difference(ExprId, ExprId),
    /// Both arms have the result's type. A scalar or pointer condition evaluates one arm; an
    /// integer vector with the result's lane count and width evaluates both and selects by lane.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Either operand may be `void`; neither is a place.
    Comma(ExprId, ExprId),

    /// `value` has the type of the place `target`.
    Assign { target: ExprId, value: ExprId },
    /// `target op= value`, `++` and `--`. The old value is converted to the type of `value`, combined
    /// with it and converted back. If `target` is a pointer, `value` is any integer and `op` is
    /// `Add` or `Sub`. With `yields_old`, the result is the value from before.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        yields_old: bool,
    },

    /// A C conversion, implicit or cast, to the expression's type: between scalars (`bool` too),
    /// between pointers of one address space, between a pointer and an integer or `bool`, or from
    /// anything to `void`.
    Convert(ExprId),
    /// A vector with a scalar of its element type in every lane.
    Splat(ExprId),
    /// `(float4)(a, b)`: scalars and vectors of the element type whose lanes add up.
    Vector(Vec<ExprId>),
    /// `as_type(x)`: the same bytes as another scalar or vector type.
    Reinterpret(ExprId),
    /// `convert_type[_sat][_rounding](x)`.
    ConvertBuiltin {
        operand: ExprId,
        saturate: bool,
        rounding: Option<Rounding>,
    },

    /// A call of a function that has a body. Each argument has its parameter's type.
    Call(FunctionId, Vec<ExprId>),
    /// A call of any other built-in, by its OpenCL name (`sin`, `vload4`, `vstorea_half3_rte`,
    /// `atom_add`). Each argument has the type of the chosen overload's parameter.
    Builtin(&'static str, Vec<ExprId>),
    /// `printf`. Each piece but text takes the next value, and any more are only evaluated.
    Print(Box<[Piece]>, Vec<ExprId>),
}

/// A part of what `printf` prints.
#[derive(Clone, Debug)]
pub enum Piece {
    /// As it is, without a zero.
    Text(Box<[u8]>),
    /// A scalar, or the lanes of a vector with commas between. Each is converted to `as_type`, and
    /// `format` is one conversion that C defines for that type once it is promoted.
    Number { format: Box<str>, as_type: Scalar },
    /// The characters that a pointer leads to, up to a zero.
    String(Padding),
}

#[derive(Clone, Copy, Debug)]
pub struct Padding {
    /// Spaces make up this many characters, before the text or after it.
    pub width: u32,
    pub is_after: bool,
    /// The most characters of the text.
    pub most: Option<u32>,
}

impl ExprKind {
    /// The operand by which a chain of operators goes on, and which is to be walked with a loop.
    pub fn chained_operand(&self) -> Option<ExprId> {
        match *self {
            Self::Binary(_, left, _)
            | Self::Logical(_, left, _)
            | Self::Comma(left, _)
            | Self::Offset { pointer: left, .. }
            | Self::Convert(left)
            | Self::Splat(left) => Some(left),
            _ => None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn each_operand(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match *self {
            Int(_) | Float(_) | Null | Sampler(_) | Var(_) => {}
            Deref(a)
            | Load(a)
            | AddressOf(a)
            | Unary(_, a)
            | Convert(a)
            | Splat(a)
            | Reinterpret(a)
            | ConvertBuiltin { operand: a, .. }
            | Member { base: a, .. }
            | Swizzle { base: a, .. } => visit(a),
            Binary(_, a, b)
            | Logical(_, a, b)
            | Comma(a, b)
            | Difference(a, b)
            | Offset {
                pointer: a,
                index: b,
                ..
            }
            | Lane { base: a, index: b }
            | Assign {
                target: a,
                value: b,
            }
            | Update {
                target: a,
                value: b,
                ..
            } => {
                visit(a);
                visit(b);
            }
            Conditional {
                condition,
                then,
                otherwise,
            } => [condition, then, otherwise].into_iter().for_each(visit),
            Vector(ref operands)
            | Call(_, ref operands)
            | Builtin(_, ref operands)
            | Print(_, ref operands) => operands.iter().copied().for_each(visit),
            CompoundLiteral(_, ref initializer) => {
                initializer.parts.iter().for_each(|part| visit(part.1))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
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

impl BinaryOp {
    pub const fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge
        )
    }

    /// The comparison of integers that holds exactly where this one does not.
    pub const fn negated(self) -> Self {
        match self {
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            other => other,
        }
    }

    /// The same comparison for swapped operands.
    pub const fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            other => other,
        }
    }

    /// The OpenCL C spelling.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicalOp {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    Zero,
    Up,
    Down,
}

/// The settings of a constant sampler, free of any driver's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: Addressing,
    pub linear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    ClampToEdge,
    Clamp,
    Repeat,
    MirroredRepeat,
}

/// The initial value of a private variable: all zero, then each part stored in order.
#[derive(Clone, Debug, Default)]
pub struct Initializer {
    /// A byte offset and a value of scalar, vector, pointer or record type. A variable that is not
    /// an array or a record has at most one part, of its own type.
    pub parts: Vec<(u64, ExprId)>,
}
