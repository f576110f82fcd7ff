//! Expressions. Every literal has its suffix and every conversion is written out, so the driver's
//! own idea of C's implicit rules never matters.

use super::{Printer, put};
use crate::ir::{
    BinaryOp, ExprId, ExprKind, INTEGER_CHANNELS, LogicalOp, RowId, Scalar, Ty, UnaryOp, limits,
    rounding_suffix,
};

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

    fn level(&self, id: ExprId) -> Level {
        match self.module.exprs[id].kind {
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
            | ExprKind::Cell(..)
            | ExprKind::Unary(..)
            | ExprKind::Cast(_)
            | ExprKind::Vector(_) => Level::Prefix,
            _ => Level::Postfix,
        }
    }

    pub(super) fn operand(&mut self, id: ExprId, least: Level) {
        let bracket = self.level(id) < least;
        self.push(if bracket { "(" } else { "" });
        self.bare(id);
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
            ExprKind::Channel(position) => self.push(INTEGER_CHANNELS[position].0),
            ExprKind::Query(query, dimension) => put!(self.out, "{}({dimension})", query.name()),
            ExprKind::Cell(row, item) => {
                self.cast_to(ty);
                self.push("&");
                self.cell(row, item);
            }
            ExprKind::Reg(reg) => self.reg(reg),
            ExprKind::Base(object) => {
                if self.declared_element(object) != Ty::BYTE {
                    self.cast_to(ty);
                }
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
                match module.exprs[operand].kind {
                    ExprKind::Base(object) => self.object(object),
                    _ => self.operand(operand, Level::Prefix),
                }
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
                self.apply(&name, &[operand]);
            }
            ExprKind::Reinterpret(operand) => {
                self.push("as_");
                self.ty(ty);
                self.apply("", &[operand]);
            }
            ExprKind::Vector(ref parts) => {
                self.cast_to(ty);
                self.apply("", parts);
            }
            ExprKind::Swizzle(vector, ref lanes) => {
                self.operand(vector, Level::Postfix);
                self.lanes(lanes);
            }
            ExprKind::Call(function, ref args) => self.apply(function.name(), args),
            ExprKind::Support(function, ref args) => {
                let name = self.support_function(function, module.ty(args[0]), ty);
                self.apply(&name, args);
            }
            ExprKind::Saturate(operand, limit) => {
                let name = self.saturate();
                put!(self.out, "{name}(");
                self.expr(operand);
                put!(self.out, ", {limit}L)");
            }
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

    /// Makes the build fail, for what the verifier should have refused.
    pub(super) fn unfinished(&mut self) {
        self.push("\n#error the rewriter left a construct unguarded\n");
    }

    pub(super) fn cell(&mut self, row: RowId, item: ExprId) {
        self.row_name(row);
        self.push("[");
        self.expr(item);
        self.push("]");
    }

    pub(super) fn lanes(&mut self, lanes: &[u8]) {
        self.push(".s");
        self.out.extend(
            lanes
                .iter()
                .filter_map(|&lane| char::from_digit(lane.into(), 16)),
        );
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
                let null = self.null(ty);
                self.push(&null);
            }
            Ty::Image { .. } | Ty::Sampler => self.unfinished(),
        }
    }

    pub(super) fn null(&mut self, base: Ty) -> String {
        format!("({}){}", self.type_name(base), self.module.null_base)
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
        if ty.is_half() {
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
