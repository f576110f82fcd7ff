//! Expressions: effects go to the current block, and a pure value comes back.

use webcl_validator::hir::{self, Addressing, ExprKind as Hir, Type, TypeId};

use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, Call, ExprId, ExprKind, LogicalOp, Operands, Pointer, Sampler, Span, Stmt, Ty,
    UnaryOp,
};

/// Deeper expressions are cut into statements, for the sake of our stack and the driver's.
const MAX_DEPTH: u8 = 24;

impl Lowerer<'_> {
    pub(super) fn value(&mut self, id: hir::ExprId) -> Result<Value> {
        // Chains of operators can be as long as the source, so they are walked with a loop.
        let mut chain = Vec::new();
        let mut first = id;
        while let Some(left) = self.tree.exprs[first].kind.chained_operand() {
            chain.push(first);
            first = left;
        }
        let mut value = match chain.last().map(|&parent| &self.tree.exprs[parent].kind) {
            Some(Hir::Comma(..)) => self.operand(first, false)?,
            _ => self.operand(first, true)?,
        };
        value = self.shallow(value);
        for link in chain.into_iter().rev() {
            value = self.link(link, value)?;
            value = self.shallow(value);
        }
        Ok(value)
    }

    /// Evaluates an expression for its effects alone.
    pub(super) fn effects(&mut self, id: hir::ExprId) -> Result<()> {
        match self.tree.exprs[id].kind {
            Hir::Assign { .. } | Hir::Update { .. } => self.operand(id, false).map(drop),
            Hir::Comma(left, right) if !matches!(self.tree.exprs[left].kind, Hir::Comma(..)) => {
                self.effects(left)?;
                self.effects(right)
            }
            _ => self.value(id).map(drop),
        }
    }

    pub(super) fn plain(&mut self, id: hir::ExprId) -> Result<ExprId> {
        match self.value(id)? {
            Value::Plain(value) => Ok(value),
            _ => malformed(self.tree.exprs[id].span),
        }
    }

    pub(super) fn pointer(&mut self, id: hir::ExprId) -> Result<Pointer> {
        match self.value(id)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => malformed(self.tree.exprs[id].span),
        }
    }

    /// An integer that is not zero if the expression is true.
    pub(super) fn condition(&mut self, id: hir::ExprId) -> Result<ExprId> {
        let (value, span) = (self.value(id)?, self.tree.exprs[id].span);
        let condition = self.test(value, span)?;
        self.conditions.push((condition, span));
        Ok(condition)
    }

    fn test(&mut self, value: Value, span: Span) -> Result<ExprId> {
        match value {
            Value::Plain(value) if self.module.ty(value).is_float() => Ok(self.module.truth(value)),
            Value::Plain(value) => Ok(value),
            Value::Pointer(pointer) => Ok(self.is_not_null(pointer)),
            _ => malformed(span),
        }
    }

    pub(super) fn boolean(&mut self, value: ExprId) -> ExprId {
        let truth = self.module.truth(value);
        self.module.cast(Ty::BYTE, truth)
    }

    fn shallow(&mut self, value: Value) -> Value {
        let deep = |id: ExprId| self.module.exprs[id].depth > MAX_DEPTH;
        match value {
            Value::Plain(id) if deep(id) => Value::Plain(self.module.spill(&mut self.block, id)),
            Value::Pointer(pointer) if pointer.parts().into_iter().any(deep) => {
                Value::Pointer(self.share_pointer(pointer))
            }
            _ => value,
        }
    }

    /// Applies an operator of a chain to the value of its left operand.
    fn link(&mut self, id: hir::ExprId, left: Value) -> Result<Value> {
        let hir::Expr { ref kind, ty, span } = self.tree.exprs[id];
        Ok(match (kind, left) {
            (&Hir::Comma(_, right), _) => self.value(right)?,
            (&Hir::Convert(_), _) => self.convert(left, ty, span)?,
            (&Hir::Splat(_), Value::Plain(lane)) => Value::Plain(self.module.expr(
                self.ty(ty, span)?,
                ExprKind::Vector(Operands::from_slice(&[lane])),
            )),
            (&Hir::Binary(op, _, right), Value::Plain(left)) => {
                let right = self.plain(right)?;
                Value::Plain(
                    self.module
                        .expr(self.ty(ty, span)?, ExprKind::Binary(op, left, right)),
                )
            }
            (&Hir::Binary(op, _, right), Value::Pointer(left)) if op.is_comparison() => {
                self.two_pointers(op, left, right)?
            }
            (&Hir::Logical(op, _, right), Value::Plain(left))
                if self.module.ty(left).lanes() > 1 =>
            {
                let right = self.plain(right)?;
                Value::Plain(
                    self.module
                        .expr(self.ty(ty, span)?, ExprKind::Logical(op, left, right)),
                )
            }
            (&Hir::Logical(op, _, right), _) => {
                let left = self.test(left, span)?;
                Value::Plain(self.short_circuit(op, left, right)?)
            }
            (
                &Hir::Offset {
                    index, subtract, ..
                },
                Value::Pointer(pointer),
            ) => {
                let steps = self.plain(index)?;
                let stride = self.pointer_type(ty).map_or(1, |pointer| pointer.1);
                Value::Pointer(self.advance(
                    pointer,
                    if subtract {
                        BinaryOp::Sub
                    } else {
                        BinaryOp::Add
                    },
                    steps,
                    stride,
                ))
            }
            _ => return malformed(span),
        })
    }

    fn two_pointers(&mut self, op: BinaryOp, left: Pointer, right: hir::ExprId) -> Result<Value> {
        let stride = self
            .pointer_type(self.tree.exprs[right].ty)
            .map_or(1, |pointer| pointer.1.max(1));
        let right = self.pointer(right)?;
        Ok(Value::Plain(self.relate(op, left, right, stride)))
    }

    fn short_circuit(&mut self, op: LogicalOp, left: ExprId, right: hir::ExprId) -> Result<ExprId> {
        let (mut effects, right) = self.nested(|this| this.condition(right))?;
        let m = &mut self.module;
        if effects.is_empty() {
            return Ok(m.logical(op, left, right));
        }
        let result = m.temp(Ty::INT);
        effects.push(Stmt::Assign(result, m.truth(right)));
        let skipped = vec![Stmt::Assign(
            result,
            m.int(Ty::INT, (op == LogicalOp::Or).into()),
        )];
        self.block.push(match op {
            LogicalOp::And => Stmt::branch(left, effects, skipped),
            LogicalOp::Or => Stmt::branch(left, skipped, effects),
        });
        Ok(m.reg(result))
    }

    fn convert(&mut self, value: Value, to: TypeId, span: Span) -> Result<Value> {
        Ok(match (value, self.tree.types.get(to)) {
            (_, Type::Void) => Value::Void,
            _ if self.is_bool(to) => {
                let test = self.test(value, span)?;
                Value::Plain(self.boolean(test))
            }
            (Value::Pointer(pointer), Type::Pointer { space, .. })
                if self.module.ty(pointer.base) == Ty::Base(space) =>
            {
                value
            }
            (Value::Pointer(pointer), Type::Scalar(scalar)) if !scalar.is_float() => {
                let packed = self.pack(pointer);
                Value::Plain(self.module.cast(Ty::Num(scalar, 1), packed))
            }
            (Value::Plain(integer), Type::Pointer { space, .. }) => {
                let stride = self.pointer_type(to).map_or(1, |pointer| pointer.1);
                let packed = self.module.cast(Ty::ULONG, integer);
                Value::Pointer(self.unpack(packed, space, stride))
            }
            (Value::Plain(scalar), Type::Scalar(to)) => {
                Value::Plain(self.module.cast(Ty::Num(to, 1), scalar))
            }
            (Value::Plain(same), _) if self.module.ty(same) == self.ty(to, span)? => value,
            _ => return malformed(span),
        })
    }

    /// Anything but a link of a chain. Unless the value is `wanted`, an assignment gives none.
    fn operand(&mut self, id: hir::ExprId, wanted: bool) -> Result<Value> {
        let hir::Expr { ref kind, ty, span } = self.tree.exprs[id];
        match *kind {
            Hir::Load(place) => {
                let place = self.place(place)?;
                self.load(&place, ty, span)
            }
            Hir::Var(_) | Hir::Deref(_) if self.tree.types.get(ty) == Type::Void => {
                self.place(id).map(|_| Value::Void)
            }
            Hir::Var(_)
            | Hir::Deref(_)
            | Hir::CompoundLiteral(..)
            | Hir::Member { .. }
            | Hir::Lane { .. } => {
                let place = self.place(id)?;
                self.load(&place, ty, span)
            }
            Hir::AddressOf(place) => {
                let place = self.place(place)?;
                Ok(Value::Pointer(self.address(&place, span)?.pointer))
            }
            Hir::Difference(left, right) => {
                let left = self.pointer(left)?;
                self.two_pointers(BinaryOp::Sub, left, right)
            }
            Hir::Null => match self.pointer_type(ty) {
                Some((space, stride)) => Ok(Value::Pointer(self.null(space, stride))),
                None => malformed(span),
            },
            Hir::Sampler(sampler) => Ok(self.sampler(sampler)),
            Hir::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, [then, otherwise], ty, span),
            Hir::Assign { target, value } => self.assign(target, value, wanted),
            Hir::Update {
                op,
                target,
                value,
                yields_old,
            } => self.update(op, target, value, wanted.then_some(yields_old)),
            Hir::Call(callee, ref args) => self.call(callee, args, ty, span),
            Hir::Builtin(name, ref args) => self.builtin(name, args, ty, span),
            Hir::Print(ref pieces, ref args) => self.print(pieces, args, span),
            _ => self.arithmetic(id).map(Value::Plain),
        }
    }

    fn arithmetic(&mut self, id: hir::ExprId) -> Result<ExprId> {
        let hir::Expr { ref kind, ty, span } = self.tree.exprs[id];
        let ty = self.ty(ty, span)?;
        let kind = match *kind {
            Hir::Int(bits) => return Ok(self.module.int(ty, bits.into())),
            Hir::Float(value) => ExprKind::Float(value),
            Hir::Unary(UnaryOp::Not, operand) if ty.lanes() == 1 => {
                ExprKind::Unary(UnaryOp::Not, self.condition(operand)?)
            }
            Hir::Unary(op, operand) => ExprKind::Unary(op, self.plain(operand)?),
            Hir::Vector(ref parts) => ExprKind::Vector(
                parts
                    .iter()
                    .map(|&part| self.plain(part))
                    .collect::<Result<_>>()?,
            ),
            Hir::ConvertBuiltin {
                operand,
                saturate,
                rounding,
            } => ExprKind::Convert {
                operand: self.plain(operand)?,
                saturate,
                rounding,
            },
            Hir::Swizzle { base, ref lanes } => {
                let vector = self.plain(base)?;
                return Ok(self.swizzle(vector, lanes));
            }
            Hir::Reinterpret(operand) => {
                let operand = self.plain(operand)?;
                let operand = self.module.pad(operand);
                if ty.lanes() != 3 {
                    ExprKind::Reinterpret(operand)
                } else {
                    ExprKind::Swizzle(
                        self.module
                            .expr(ty.with_lanes(4), ExprKind::Reinterpret(operand)),
                        (0..3).collect(),
                    )
                }
            }
            _ => return malformed(span),
        };
        Ok(self.module.expr(ty, kind))
    }

    /// A constant sampler, made fit for each kind of read where OpenCL leaves the pair undefined.
    fn sampler(&mut self, written: Sampler) -> Value {
        let unrepeated = |sampler: Sampler| match sampler.addressing {
            Addressing::Repeat | Addressing::MirroredRepeat if !sampler.normalized => Sampler {
                addressing: Addressing::ClampToEdge,
                ..sampler
            },
            _ => sampler,
        };
        let nearest = Sampler {
            linear: false,
            ..written
        };
        let forms = [
            written,
            nearest,
            Sampler {
                normalized: false,
                ..nearest
            },
        ];
        Value::Sampler(forms.map(|form| {
            self.module
                .expr(Ty::Sampler, ExprKind::Sampler(unrepeated(form)))
        }))
    }

    fn conditional(
        &mut self,
        condition: hir::ExprId,
        arms: [hir::ExprId; 2],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        if let Type::Vector(..) = self.tree.types.get(self.tree.exprs[condition].ty) {
            let (condition, then, otherwise) = (
                self.plain(condition)?,
                self.plain(arms[0])?,
                self.plain(arms[1])?,
            );
            return Ok(Value::Plain(self.module.select(condition, then, otherwise)));
        }
        let condition = self.condition(condition)?;
        let (mut then_block, then) = self.nested(|this| this.value(arms[0]))?;
        let (mut otherwise_block, otherwise) = self.nested(|this| this.value(arms[1]))?;
        if let Some(constant) = self.module.constant(condition) {
            self.block.append(if constant != 0 {
                &mut then_block
            } else {
                &mut otherwise_block
            });
            return Ok(if constant != 0 { then } else { otherwise });
        }
        match (then, otherwise) {
            // Drivers cannot choose between these at run time.
            (Value::Sampler(_), _) => return malformed(span),
            (Value::Plain(image), _) if matches!(self.module.ty(image), Ty::Image { .. }) => {
                return malformed(span);
            }
            (Value::Plain(then), Value::Plain(otherwise))
                if then_block.is_empty() && otherwise_block.is_empty() =>
            {
                return Ok(Value::Plain(self.module.select(condition, then, otherwise)));
            }
            _ => {}
        }
        let results = self.registers("", ty, span)?;
        for (block, value) in [(&mut then_block, then), (&mut otherwise_block, otherwise)] {
            std::mem::swap(&mut self.block, block);
            self.write(&results, value, ty);
            std::mem::swap(&mut self.block, block);
        }
        self.block
            .push(Stmt::branch(condition, then_block, otherwise_block));
        Ok(self.read(&results, ty))
    }

    /// Copies a value to new registers, where later assignments cannot change it.
    pub(super) fn snapshot(&mut self, value: Value, ty: TypeId, span: Span) -> Result<Value> {
        let regs = self.registers("", ty, span)?;
        self.write(&regs, value, ty);
        Ok(self.read(&regs, ty))
    }

    fn assign(&mut self, target: hir::ExprId, value: hir::ExprId, wanted: bool) -> Result<Value> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[target];
        let place = self.place(target)?;
        let value = self.value(value)?;
        let value = if wanted {
            self.snapshot(value, ty, span)?
        } else {
            value
        };
        self.store(&place, value, ty, span)?;
        Ok(if wanted { value } else { Value::Void })
    }

    /// `yields_old` is `None` if no value is wanted.
    fn update(
        &mut self,
        op: BinaryOp,
        target: hir::ExprId,
        value: hir::ExprId,
        yields_old: Option<bool>,
    ) -> Result<Value> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[target];
        let place = self.place(target)?;
        let operand = self.plain(value)?;
        let old = self.load(&place, ty, span)?;
        let mut result = if yields_old == Some(true) {
            self.snapshot(old, ty, span)?
        } else {
            Value::Void
        };
        let new = match (old, self.pointer_type(ty)) {
            (Value::Pointer(pointer), Some((_, stride))) => {
                Value::Pointer(self.advance(pointer, op, operand, stride))
            }
            (Value::Plain(old), None) => {
                let old = self.module.cast(self.module.ty(operand), old);
                let combined = self.module.binary(op, old, operand);
                self.convert(Value::Plain(combined), ty, span)?
            }
            _ => return malformed(span),
        };
        if yields_old == Some(false) && !place.is_whole_variable() {
            result = self.snapshot(new, ty, span)?;
            self.store(&place, result, ty, span)?;
            return Ok(result);
        }
        // A variable is updated in one step, which is how the analysis knows a loop's counter.
        self.store(&place, new, ty, span)?;
        if yields_old == Some(false) {
            let new = self.load(&place, ty, span)?;
            result = self.snapshot(new, ty, span)?;
        }
        Ok(result)
    }

    fn call(
        &mut self,
        id: hir::FunctionId,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let callee = self.callee(id)?;
        let params = &self.tree.functions[id].params;
        if params.len() != args.len() {
            return malformed(span);
        }
        let mut flat = Vec::new();
        for (&arg, param) in args.iter().zip(params) {
            let value = self.value(arg)?;
            flat.extend(self.flatten(value, self.tree.vars[param.var].ty));
        }
        flat.extend(self.pass_shared(id, span)?);
        let results = self.registers("", ty, span)?;
        let value = self.read(&results, ty);
        self.block.push(Stmt::Call(Box::new(Call {
            callee,
            args: flat,
            results,
            divergent: false,
            span,
        })));
        Ok(value)
    }
}
