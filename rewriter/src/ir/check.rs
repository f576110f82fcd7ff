//! Checks: the things that must be either tested or proven, and the places that reports name.

use super::{BinaryOp, ExprId, ExprKind, Hazard, Id, Module, Space, Span, UnaryOp};

pub(crate) type CheckId = Id<Check>;
pub(crate) type SiteId = Id<Site>;

/// A defence that the output has unless it is needless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub kind: CheckKind,
    /// The analysis has proven that it cannot fail in this form, or it cannot by construction.
    pub needless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckKind {
    // Guards on memory.
    Bounds,
    Alignment,
    Lane,
    /// That index 0 is inside, so that a stray load can go there and be discarded.
    FirstPosition,
    // Guards on images.
    ChannelType,
    Pixel,
    // Arithmetic.
    Overflow,
    Division,
    Conversion,
    Saturation,
    /// That a loop ends.
    Termination,
    /// That the loop budget is not spent.
    Budget,
    /// That local memory is written before it is read.
    Zeroing,
    /// Allows faster code, and defends nothing.
    Shortcut,
}

/// A place in the source that a report can name: an access, a loop or a barrier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub span: Span,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    Memory {
        space: Space,
        width: u64,
        align: u64,
        writes: bool,
    },
    Image {
        writes: bool,
        /// How many coordinates are tested.
        axes: usize,
    },
    Loop,
    Barrier,
}

impl Module {
    pub fn check(&mut self, kind: CheckKind) -> CheckId {
        self.checks.push(Check {
            kind,
            needless: false,
        })
    }

    /// A check on code of our own, which the caller has shown to be needless.
    pub fn granted(&mut self, kind: CheckKind) -> CheckId {
        self.checks.push(Check {
            kind,
            needless: true,
        })
    }

    pub fn is_needless(&self, check: CheckId) -> bool {
        self.checks[check].needless
    }

    /// The check that an operation needs because C leaves it undefined for some operands.
    pub fn hazard(&self, id: ExprId) -> Option<CheckKind> {
        let ty = self.ty(id);
        match self.exprs[id].kind {
            _ if ty.is_float() => None,
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..)
            | ExprKind::Unary(UnaryOp::Negate, _)
                if ty.is_signed() =>
            {
                Some(CheckKind::Overflow)
            }
            ExprKind::Call(function, ref args)
                if function.hazard() == Hazard::Overflow && self.ty(args[0]).is_signed() =>
            {
                Some(CheckKind::Overflow)
            }
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor)
                if !self.is_safe_divisor(divisor) =>
            {
                Some(CheckKind::Division)
            }
            ExprKind::Cast(operand) | ExprKind::Convert { operand, .. }
                if self.ty(operand).is_float() =>
            {
                Some(CheckKind::Conversion)
            }
            _ => None,
        }
    }

    fn is_safe_divisor(&self, id: ExprId) -> bool {
        match &self.exprs[id].kind {
            ExprKind::Vector(parts) => parts.iter().all(|&part| self.is_safe_divisor(part)),
            _ => self
                .constant(id)
                .is_some_and(|value| value != 0 && value != -1),
        }
    }
}
