//! Expressions. Every literal has its suffix and every conversion is written out, so the driver's
//! own idea of C's implicit rules never matters.

use super::library::is_library_conversion;
use super::support::rounding_suffix;
use super::{Printer, put};
use crate::ir::{BinaryOp, ExprId, ExprKind, LogicalOp, Scalar, Ty, UnaryOp, limits};

/// How tightly an expression binds. Operators that are easily confused share a level, and so get
/// parentheses from each other.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Any,
    Logical,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Printer<'_> {
    pub(super) fn expr(&mut self, id: ExprId) {
        self.operand(id, Level::Any);
    }

    pub(super) fn list(&mut self, ids: &[ExprId]) {
        for (position, &id) in ids.iter().enumerate() {
            self.push(if position == 0 { "" } else { ", " });
            self.expr(id);
        }
    }

    pub(super) fn apply(&mut self, name: &str, args: &[ExprId]) {
        self.push(name);
        self.push("(");
        self.list(args);
        self.push(")");
    }

    fn is_defended(&self, id: ExprId) -> bool {
        self.module.exprs[id]
            .defence
            .is_some_and(|check| !self.form.proven.has(check))
    }

    fn level(&self, id: ExprId) -> Level {
        match self.module.exprs[id].kind {
            _ if self.is_defended(id) => Level::Postfix,
            ExprKind::Saturate(operand, _) => self.level(operand),
            ExprKind::Binary(op, ..) => match op {
                BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => Level::Product,
                BinaryOp::Add | BinaryOp::Sub => Level::Sum,
                _ if op.is_comparison() => Level::Comparison,
                _ => Level::Bitwise,
            },
            ExprKind::Logical(..) => Level::Logical,
            ExprKind::Select(..) => Level::Any,
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Zero
            | ExprKind::Base(_)
            | ExprKind::Unary(..)
            | ExprKind::Cast(_)
            | ExprKind::Vector(_) => Level::Prefix,
            _ => Level::Postfix,
        }
    }

    pub(super) fn operand(&mut self, id: ExprId, least: Level) {
        let bracket = self.level(id) < least;
        self.push(if bracket { "(" } else { "" });
        if self.is_defended(id) {
            self.defended(id)
        } else {
            self.bare(id)
        }
        self.push(if bracket { ")" } else { "" });
    }

    pub(super) fn cast_to(&mut self, ty: Ty) {
        self.push("(");
        self.ty(ty);
        self.push(")");
    }

    fn bare(&mut self, id: ExprId) {
        let module = self.module;
        let ty = module.ty(id);
        match module.exprs[id].kind {
            ExprKind::Int(_) => self.integer(module.constant(id).unwrap_or(0), ty),
            ExprKind::Float(value) => self.float(value, ty),
            ExprKind::Zero => self.zero(ty),
            ExprKind::Sampler(sampler) => {
                let name = self.sampler(sampler);
                self.push(&name);
            }
            ExprKind::Reg(reg) => self.reg(reg),
            ExprKind::Base(object) => {
                self.cast_to(ty);
                self.object(object);
            }
            ExprKind::Tag(object) => self.integer(module.objects[object].tag.into(), ty),
            ExprKind::Unary(op, operand) => {
                self.push(match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Complement => "~",
                    UnaryOp::Not => "!",
                });
                self.operand(operand, Level::Postfix);
            }
            ExprKind::Binary(op, left, right) => {
                let (left_least, right_least) = match self.level(id) {
                    Level::Sum => (Level::Sum, Level::Product),
                    Level::Product => (Level::Product, Level::Prefix),
                    Level::Comparison => (Level::Sum, Level::Sum),
                    _ => (Level::Prefix, Level::Prefix),
                };
                self.operand(left, left_least);
                put!(self.out, " {} ", op.symbol());
                self.operand(right, right_least);
            }
            ExprKind::Logical(op, left, right) => {
                let chains =
                    matches!(module.exprs[left].kind, ExprKind::Logical(inner, ..) if inner == op);
                self.operand(
                    left,
                    if chains {
                        Level::Logical
                    } else {
                        Level::Comparison
                    },
                );
                self.push(if op == LogicalOp::And { " && " } else { " || " });
                self.operand(right, Level::Comparison);
            }
            ExprKind::Select(condition, then, otherwise) => {
                // C would promote a narrow result, and a built-in then pick another overload.
                let narrow = ty.integer().is_some() && ty.size() < 4;
                if narrow {
                    self.cast_to(ty);
                    self.push("(");
                }
                self.operand(condition, Level::Logical);
                self.push(" ? ");
                self.operand(then, Level::Logical);
                self.push(" : ");
                self.operand(otherwise, Level::Logical);
                self.push(if narrow { ")" } else { "" });
            }
            ExprKind::Cast(operand) => {
                self.cast_to(ty);
                self.operand(operand, Level::Prefix);
            }
            ExprKind::Convert {
                operand,
                saturate,
                rounding,
            } => {
                // Rounding means nothing between integers, and not every driver declares those forms.
                let rounding = rounding.filter(|_| ty.is_float() || module.ty(operand).is_float());
                let name = format!(
                    "convert_{}{}{}",
                    self.type_name(ty),
                    if saturate { "_sat" } else { "" },
                    rounding_suffix(rounding)
                );
                put!(self.out, "{name}(");
                self.argument(operand, rounding.is_some());
                self.push(")");
            }
            ExprKind::Reinterpret(operand) => self.reinterpret(ty, operand),
            ExprKind::Vector(ref parts) => {
                self.cast_to(ty);
                self.apply("", parts);
            }
            ExprKind::Swizzle(vector, ref lanes) => {
                self.operand(vector, Level::Postfix);
                self.lanes(lanes);
            }
            ExprKind::Call(name, ref args) => {
                self.open_call(name, args);
                self.push(")");
            }
            ExprKind::Saturate(operand, _) => self.expr(operand),
            ExprKind::Pack(tag, offset) => {
                let name = self.pack();
                self.apply(&name, &[tag, offset]);
            }
            ExprKind::Lookup(space, tag) => {
                let name = self.lookup(space, ty);
                put!(self.out, "{name}(_wcl_frame, ");
                self.expr(tag);
                self.push(")");
            }
            ExprKind::Relate { .. } => self.unfinished(),
        }
    }

    /// Makes the build fail, for what an earlier pass should have replaced.
    pub(super) fn unfinished(&mut self) {
        self.push("\n#error the rewriter left a construct unguarded\n");
    }

    fn reinterpret(&mut self, ty: Ty, operand: ExprId) {
        self.push("as_");
        self.ty(ty);
        self.apply("", &[operand]);
    }

    pub(super) fn lanes(&mut self, lanes: &[u8]) {
        self.push(".s");
        self.out.extend(
            lanes
                .iter()
                .filter_map(|&lane| char::from_digit(lane.into(), 16)),
        );
    }

    /// The form of an operation that is defined for all operands.
    fn defended(&mut self, id: ExprId) {
        let module = self.module;
        let ty = module.ty(id);
        match module.exprs[id].kind {
            ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem), left, right) => {
                let name = self.safe_division(op.symbol(), ty);
                self.apply(&name, &[left, right]);
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) => {
                self.push("as_");
                self.ty(ty);
                self.push("(");
                self.wrapping(id);
                self.push(")");
            }
            ExprKind::Call(_, ref args) => {
                let signed = module.ty(args[0]);
                let name = self.safe_distance(signed);
                put!(self.out, "{name}(");
                self.list(args);
                if args.len() == 1 {
                    self.push(", ");
                    self.zero(signed);
                }
                self.push(")");
            }
            ExprKind::Cast(operand) => {
                let name = self.safe_conversion(module.ty(operand), ty, false, None);
                self.apply(&name, &[operand]);
            }
            ExprKind::Convert {
                operand,
                saturate,
                rounding,
            } => {
                let name = self.safe_conversion(module.ty(operand), ty, saturate, rounding);
                put!(self.out, "{name}(");
                self.argument(operand, is_library_conversion(saturate, rounding));
                self.push(")");
            }
            ExprKind::Saturate(operand, limit) => {
                let name = self.saturate();
                put!(self.out, "{name}(");
                self.expr(operand);
                put!(self.out, ", {limit}L)");
            }
            _ => self.unfinished(),
        }
    }

    /// Signed arithmetic done in the unsigned type, which a whole tree of it stays in.
    fn wrapping(&mut self, id: ExprId) {
        let operand = |this: &mut Self, id: ExprId| {
            let unsigned = this.module.ty(id).unsigned();
            match (&this.module.exprs[id].kind, this.module.constant(id)) {
                (ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..), _)
                    if this.is_defended(id) =>
                {
                    this.push("(");
                    this.wrapping(id);
                    this.push(")");
                }
                (_, Some(value @ 0..)) => this.integer(value, unsigned),
                _ => this.reinterpret(unsigned, id),
            }
        };
        match self.module.exprs[id].kind {
            ExprKind::Binary(op, left, right) => {
                operand(self, left);
                put!(self.out, " {} ", op.symbol());
                operand(self, right);
            }
            ExprKind::Unary(_, negated) => {
                self.push("-");
                operand(self, negated);
            }
            _ => self.unfinished(),
        }
    }

    pub(super) fn zero(&mut self, ty: Ty) {
        match ty {
            Ty::Num(_, 1) if ty.is_float() => self.float(0.0, ty),
            Ty::Num(_, 1) => self.integer(0, ty),
            Ty::Num(..) => {
                self.cast_to(ty);
                self.push("(0)");
            }
            Ty::Blob { .. } => {
                self.cast_to(ty);
                self.push("{{0}}");
            }
            Ty::Base(_) => {
                self.cast_to(ty);
                self.push("0");
            }
            Ty::Image { .. } | Ty::Sampler => self.unfinished(),
        }
    }

    pub(super) fn integer(&mut self, value: i128, ty: Ty) {
        let scalar = ty.scalar().unwrap_or(Scalar::Int);
        let suffix = match scalar {
            Scalar::Int => "",
            Scalar::UInt => "u",
            Scalar::Long => "L",
            Scalar::ULong => "UL",
            _ => {
                self.cast_to(ty);
                ""
            }
        };
        if scalar.is_signed() && value == limits(scalar).0 {
            put!(self.out, "({}{suffix} - 1)", value + 1);
        } else {
            self.push(itoa::Buffer::new().format(value));
            self.push(suffix);
        }
    }

    /// The shortest decimal that reads back as this value.
    pub(super) fn float(&mut self, value: f64, ty: Ty) {
        let single = value as f32;
        if ty.scalar() == Some(Scalar::Half) {
            self.cast_to(ty);
        }
        if ty.scalar() == Some(Scalar::Double) {
            self.support.note(Scalar::Double);
            if value.is_finite() {
                put!(self.out, "{value:?}")
            } else {
                put!(self.out, "as_double({:#x}UL)", value.to_bits())
            }
        } else if single.is_finite() {
            put!(self.out, "{single:?}f");
        } else {
            put!(self.out, "as_float({:#x}u)", single.to_bits());
        }
    }
}
