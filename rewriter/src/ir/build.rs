//! Constructors for expressions, which fold what is trivially constant.

use super::{
    BinaryOp, Block, Expr, ExprId, ExprKind, ImageOp, LogicalOp, Module, Operands, Pure, Query,
    Reg, RegId, Stmt, Support, Ty, UnaryOp, image_extents, offset, wrap,
};

impl Module {
    pub fn ty(&self, id: ExprId) -> Ty {
        self.exprs[id].ty
    }

    /// The value of an integer constant.
    pub fn constant(&self, id: ExprId) -> Option<i128> {
        match self.exprs[id] {
            Expr {
                kind: ExprKind::Int(bits),
                ty,
                ..
            } => Some(wrap(bits.into(), ty.integer()?)),
            _ => None,
        }
    }

    /// Whether an expression costs nothing to repeat: a leaf, or an integer cast of one.
    pub fn is_atom(&self, id: ExprId) -> bool {
        match self.exprs[id].kind {
            ExprKind::Cast(operand) => {
                self.ty(operand).integer().is_some() && self.exprs[operand].depth == 0
            }
            _ => self.exprs[id].depth == 0,
        }
    }

    /// The integer of at most 32 bits that a `ulong` is the extension of.
    pub fn narrow(&self, id: ExprId) -> Option<ExprId> {
        match self.exprs[id].kind {
            ExprKind::Cast(operand)
                if self
                    .ty(operand)
                    .integer()
                    .is_some_and(|from| from.size() <= 4) =>
            {
                Some(operand)
            }
            _ => None,
        }
    }

    pub fn temp(&mut self, ty: Ty) -> RegId {
        let name = self.no_name.clone();
        self.regs.push(Reg {
            ty,
            name,
            part: None,
            fixed: false,
            volatile: false,
        })
    }

    pub fn named(&mut self, ty: Ty, name: &str) -> RegId {
        let reg = self.temp(ty);
        self.regs[reg].name = name.into();
        reg
    }

    /// Evaluates `value` into a new register at the end of `block`.
    pub fn spill(&mut self, block: &mut Block, value: ExprId) -> ExprId {
        let reg = self.temp(self.ty(value));
        block.push(Stmt::Assign(reg, value));
        self.reg(reg)
    }

    /// Like `spill`, but leaves an atom as it is.
    pub fn share(&mut self, block: &mut Block, value: ExprId) -> ExprId {
        if self.is_atom(value) {
            value
        } else if let Some(narrow) = self.narrow(value) {
            // The cast stays outside, where the bounds pass can see that the value is small.
            let narrow = self.spill(block, narrow);
            self.cast(self.ty(value), narrow)
        } else {
            self.spill(block, value)
        }
    }

    pub fn expr(&mut self, ty: Ty, kind: ExprKind) -> ExprId {
        self.fold(ty, &kind).unwrap_or_else(|| self.node(ty, kind))
    }

    /// Exactly this expression, unfolded.
    pub fn node(&mut self, ty: Ty, kind: ExprKind) -> ExprId {
        // A query is a call, which is not to be repeated.
        let mut depth = matches!(kind, ExprKind::Query(..)).into();
        kind.each_operand(|operand| depth = self.exprs[operand].depth.saturating_add(1).max(depth));
        self.exprs.push(Expr {
            kind,
            ty,
            depth,
            defence: None,
        })
    }

    /// A simpler expression with the same value, if there is an obvious one.
    pub fn fold(&mut self, ty: Ty, kind: &ExprKind) -> Option<ExprId> {
        match *kind {
            ExprKind::Cast(operand) | ExprKind::Reinterpret(operand) if self.ty(operand) == ty => {
                Some(operand)
            }
            // Going through a type that is wider than the last changes nothing.
            ExprKind::Cast(middle)
                if let ExprKind::Cast(operand) = self.exprs[middle].kind
                    && [ty, self.ty(middle), self.ty(operand)]
                        .iter()
                        .all(|ty| ty.integer().is_some())
                    && self.ty(middle).size() > ty.size() =>
            {
                Some(self.cast(ty, operand))
            }
            ExprKind::Reinterpret(middle)
                if let ExprKind::Reinterpret(operand) = self.exprs[middle].kind
                    && self.ty(operand) == ty
                    && !self.ty(middle).is_float() =>
            {
                Some(operand)
            }
            ExprKind::Cast(operand) => {
                let value = self.constant(operand)?;
                match ty.integer() {
                    Some(_) => Some(self.int(ty, value)),
                    // Even `half` holds these exactly.
                    None => {
                        (value.abs() <= 2048).then(|| self.expr(ty, ExprKind::Float(value as f64)))
                    }
                }
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                Some(self.int(ty, -self.constant(operand)?))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                Some(self.int(ty, (self.constant(operand)? == 0).into()))
            }
            ExprKind::Binary(op, left, right) => self.fold_binary(ty, op, left, right),
            ExprKind::Logical(op, left, right) => {
                let decides = (self.constant(left)? != 0) == (op == LogicalOp::Or);
                Some(if decides {
                    self.int(ty, (op == LogicalOp::Or).into())
                } else {
                    self.truth(right)
                })
            }
            ExprKind::Select(_, then, otherwise) if self.same_leaf(then, otherwise) => Some(then),
            ExprKind::Select(condition, then, otherwise) => {
                Some(if self.constant(condition)? != 0 {
                    then
                } else {
                    otherwise
                })
            }
            ExprKind::Saturate(operand, limit)
                if self.narrow(operand).is_some() && limit >= 1 << 32 =>
            {
                Some(operand)
            }
            ExprKind::Saturate(operand, limit) => {
                let value = offset::saturate(self.constant(operand)? as i64, limit as i64);
                Some(self.int(ty, value.into()))
            }
            _ => None,
        }
    }

    /// Whether two expressions are the same leaf.
    pub fn same_leaf(&self, a: ExprId, b: ExprId) -> bool {
        let (a, b) = (&self.exprs[a], &self.exprs[b]);
        // Floats are left out because 0.0 == -0.0.
        a.depth == 0 && a.ty == b.ty && !a.ty.is_float() && a.kind == b.kind
    }

    fn fold_binary(&mut self, ty: Ty, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
        use BinaryOp::*;
        let bits = self.ty(left).integer()?.size() * 8;
        let value = match (self.constant(left), op, self.constant(right)) {
            (Some(a), _, Some(b)) => match op {
                Add => a + b,
                Sub => a - b,
                Mul => a.wrapping_mul(b),
                Div => a.checked_div(b)?,
                Rem => a.checked_rem(b)?,
                Shl => a.wrapping_shl((b as u64 % bits) as u32),
                Shr => a >> (b as u64 % bits),
                And => a & b,
                Or => a | b,
                Xor => a ^ b,
                Eq => (a == b).into(),
                Ne => (a != b).into(),
                Lt => (a < b).into(),
                Le => (a <= b).into(),
                Gt => (a > b).into(),
                Ge => (a >= b).into(),
            },
            (_, Add | Sub, Some(0)) | (_, Mul | Div, Some(1)) => return Some(left),
            (Some(0), Add, _) | (Some(1), Mul, _) => return Some(right),
            (_, Mul, Some(0)) | (Some(0), Mul, _) => 0,
            (_, Add, Some(b)) if ty == Ty::ULONG => {
                let ExprKind::Binary(Add, inner, a) = self.exprs[left].kind else {
                    return None;
                };
                let sum = self.int(ty, self.constant(a)? + b);
                return Some(self.binary(Add, inner, sum));
            }
            (_, Eq | Ne, _) if self.same_leaf(left, right) => (op == Eq).into(),
            _ => return None,
        };
        Some(self.int(ty, value))
    }

    /// The scalar integer of type `ty` that is congruent to `value`.
    pub fn int(&mut self, ty: Ty, value: i128) -> ExprId {
        let bits = ty.integer().map_or(value, |scalar| wrap(value, scalar)) as u64;
        self.exprs.push(Expr {
            kind: ExprKind::Int(bits),
            ty,
            depth: 0,
            defence: None,
        })
    }

    pub fn ulong(&mut self, value: u64) -> ExprId {
        self.int(Ty::ULONG, value.into())
    }

    pub fn zero(&mut self, ty: Ty) -> ExprId {
        if ty.integer().is_some() {
            self.int(ty, 0)
        } else {
            self.expr(ty, ExprKind::Zero)
        }
    }

    pub fn reg(&mut self, reg: RegId) -> ExprId {
        self.expr(self.regs[reg].ty, ExprKind::Reg(reg))
    }

    pub fn cast(&mut self, ty: Ty, operand: ExprId) -> ExprId {
        self.expr(ty, ExprKind::Cast(operand))
    }

    /// Arithmetic on operands of one type, or a comparison of scalars.
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let ty = if op.is_comparison() {
            Ty::INT
        } else {
            self.ty(left)
        };
        self.expr(ty, ExprKind::Binary(op, left, right))
    }

    /// `binary` on a scalar integer and a constant.
    pub fn with(&mut self, left: ExprId, op: BinaryOp, right: i128) -> ExprId {
        let right = self.int(self.ty(left), right);
        self.binary(op, left, right)
    }

    pub fn logical(&mut self, op: LogicalOp, left: ExprId, right: ExprId) -> ExprId {
        self.expr(Ty::INT, ExprKind::Logical(op, left, right))
    }

    pub fn not(&mut self, operand: ExprId) -> ExprId {
        self.expr(Ty::INT, ExprKind::Unary(UnaryOp::Not, operand))
    }

    /// 1 if a scalar is not zero, else 0.
    pub fn truth(&mut self, operand: ExprId) -> ExprId {
        match self.exprs[operand].kind {
            ExprKind::Binary(op, ..) if op.is_comparison() => operand,
            ExprKind::Logical(..) | ExprKind::Unary(UnaryOp::Not, _) => operand,
            _ => {
                let zero = self.zero(self.ty(operand));
                self.binary(BinaryOp::Ne, operand, zero)
            }
        }
    }

    pub fn select(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        self.expr(self.ty(then), ExprKind::Select(condition, then, otherwise))
    }

    pub fn call(&mut self, ty: Ty, function: Pure, args: &[ExprId]) -> ExprId {
        self.expr(ty, ExprKind::Call(function, Operands::from_slice(args)))
    }

    pub fn support(&mut self, ty: Ty, function: Support, args: &[ExprId]) -> ExprId {
        self.expr(ty, ExprKind::Support(function, Operands::from_slice(args)))
    }

    pub fn query(&mut self, query: Query, dimension: u8) -> ExprId {
        self.expr(Ty::ULONG, ExprKind::Query(query, dimension))
    }

    /// A scalar in each lane of `ty`; a vector as it is.
    pub fn splat(&mut self, ty: Ty, value: ExprId) -> ExprId {
        if self.ty(value) == ty {
            return value;
        }
        self.expr(ty, ExprKind::Vector(Operands::from_slice(&[value])))
    }

    pub fn lane(&mut self, vector: ExprId, lane: u8) -> ExprId {
        match self.ty(vector) {
            Ty::Num(_, 1) => vector,
            ty => self.expr(
                ty.with_lanes(1),
                ExprKind::Swizzle(vector, [lane].into_iter().collect()),
            ),
        }
    }

    /// One coordinate, and the image's extent there as an `int`.
    pub fn along(&mut self, op: &ImageOp, axis: usize) -> (ExprId, ExprId) {
        let (position, function) = (
            self.lane(op.coordinates, axis as u8),
            image_extents(op.shape)[axis],
        );
        let ty = if function == Pure::get_image_array_size {
            Ty::ULONG
        } else {
            Ty::INT
        };
        let extent = self.call(ty, function, &[op.image]);
        (position, self.cast(Ty::INT, extent))
    }

    /// Two `int`s in a `ulong`.
    pub fn pair(&mut self, low: ExprId, high: ExprId) -> ExprId {
        let parts = Operands::from_slice(&[low, high]);
        let pair = self.expr(Ty::INT.with_lanes(2), ExprKind::Vector(parts));
        self.expr(Ty::ULONG, ExprKind::Reinterpret(pair))
    }

    /// A 3-vector as a 4-vector whose last lane is zero; anything else as it is. Drivers leave
    /// leftovers in that lane, so its bytes are never shown without this.
    pub fn pad(&mut self, value: ExprId) -> ExprId {
        let ty = self.ty(value);
        if ty.lanes() != 3 {
            return value;
        }
        let zero = self.zero(ty.with_lanes(1));
        self.expr(
            ty.with_lanes(4),
            ExprKind::Vector(Operands::from_slice(&[value, zero])),
        )
    }
}
