//! Built-in functions. Those that touch memory become accesses, and those with preconditions become
//! operations that have none.

use webcl_validator::hir::{self, Type, TypeId};

use super::place::Memory;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    Atomic, BinaryOp, Builtin, ExprId, ExprKind, Fences, ImageFunction, ImageKind, ImageOp,
    ImageOpKind, Operands, Operation, OperationKind, Pure, Query, Scalar, Site, SiteKind, Span,
    Stmt, Support, Transfer, TwoResults, Ty, image_extents,
};

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &'static str,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let Some(builtin) = Builtin::parse(name) else {
            return malformed(span);
        };
        match builtin {
            Builtin::Query(query) => {
                let [dimension] = exactly(args, span)?;
                let dimension = self.plain(dimension)?;
                Ok(Value::Plain(self.query(query, dimension)))
            }
            Builtin::Pure(function) => {
                let args = self.plains(args)?;
                Ok(Value::Plain(self.pure(function, &args, self.ty(ty, span)?)))
            }
            Builtin::TwoResults(function) => self.two_results(function, args, ty, span),
            Builtin::Atomic(function) => self.atomic(function, args, ty, span),
            Builtin::Transfer(transfer) => self.transfer(transfer, args, ty, span),
            Builtin::Image(function) => self.image(function, args, ty, span),
            Builtin::Copy => self.copy(args, ty, span),
            Builtin::Wait => self.wait(args, span),
            Builtin::Barrier => self.fence(args, span, |fences| Stmt::Barrier {
                fences,
                divergent: false,
                span,
                site: None,
            }),
            Builtin::Fence(function) => {
                self.fence(args, span, |fences| Stmt::Fence(function, fences))
            }
            Builtin::Prefetch => args
                .iter()
                .try_for_each(|&arg| self.effects(arg))
                .map(|()| Value::Void),
        }
    }

    fn plains(&mut self, args: &[hir::ExprId]) -> Result<Operands> {
        args.iter().map(|&arg| self.plain(arg)).collect()
    }

    fn pure(&mut self, function: Pure, args: &[ExprId], ty: Ty) -> ExprId {
        let m = &mut self.module;
        match (function, args) {
            (Pure::ilogb, &[value]) => self.exponent(value, ty),
            // The range analysis knows this function for two dimensions only.
            (Pure::get_image_dim, &[image]) if ty.lanes() == 4 => {
                let extents = image_extents(ImageKind::D3).iter();
                let mut lanes: Operands = extents
                    .map(|&extent| m.call(Ty::INT, extent, &[image]))
                    .collect();
                lanes.push(m.int(Ty::INT, 0));
                m.expr(ty, ExprKind::Vector(lanes))
            }
            (Pure::mul24, &[a, b]) => m.binary(BinaryOp::Mul, a, b),
            (Pure::mad24 | Pure::mad_hi, &[a, b, c]) => {
                let product = if function == Pure::mad24 {
                    m.binary(BinaryOp::Mul, a, b)
                } else {
                    m.call(ty, Pure::mul_hi, &[a, b])
                };
                // Scalars narrower than `int` are added as `int`s.
                let wide = if ty.lanes() == 1 && ty.size() < 4 {
                    Ty::INT
                } else {
                    ty
                };
                let (product, c) = (m.cast(wide, product), m.cast(wide, c));
                let sum = m.binary(BinaryOp::Add, product, c);
                m.cast(ty, sum)
            }
            (Pure::clamp, &[value, low, high]) if !ty.is_float() => {
                let raised = self.pure(Pure::max, &[value, low], ty);
                self.pure(Pure::min, &[raised, high], ty)
            }
            // Not every driver gets a scalar beside a vector right.
            (Pure::min | Pure::max, &[a, b]) => {
                let b = m.splat(ty, b);
                m.call(ty, function, &[a, b])
            }
            (Pure::select, &[otherwise, then, condition]) if ty.integer().is_some() => {
                m.select(condition, then, otherwise)
            }
            (Pure::shuffle | Pure::shuffle2, &[ref inputs @ .., mask]) if !inputs.is_empty() => {
                let lanes = i128::from(m.ty(inputs[0]).lanes()) * inputs.len() as i128;
                let last = m.int(m.ty(mask).with_lanes(1), lanes - 1);
                let last = m.splat(m.ty(mask), last);
                let args: Operands = inputs
                    .iter()
                    .copied()
                    .chain([m.binary(BinaryOp::And, mask, last)])
                    .collect();
                m.call(ty, function, &args)
            }
            _ => m.call(ty, function, args),
        }
    }

    /// `ilogb`, with our `FP_ILOGB0` and `FP_ILOGBNAN` in place of the driver's.
    fn exponent(&mut self, value: ExprId, ty: Ty) -> ExprId {
        let value = self.share(value);
        let m = &mut self.module;
        let mut result = m.call(ty, Pure::ilogb, &[value]);
        let zero = m.zero(m.ty(value));
        for (op, other, special) in [
            (BinaryOp::Eq, zero, i32::MIN),
            (BinaryOp::Ne, value, i32::MAX),
        ] {
            let mask = match m.ty(value) {
                Ty::Num(Scalar::Half, lanes @ 2..) => Ty::Num(Scalar::Short, lanes),
                Ty::Num(Scalar::Double, lanes @ 2..) => Ty::Num(Scalar::Long, lanes),
                _ => ty,
            };
            let mut applies = m.expr(mask, ExprKind::Binary(op, value, other));
            if mask != ty {
                applies = m.expr(
                    ty,
                    ExprKind::Convert {
                        operand: applies,
                        saturate: false,
                        rounding: None,
                    },
                );
            }
            let special = m.int(Ty::INT, special.into());
            let special = m.splat(ty, special);
            result = m.select(applies, special, result);
        }
        result
    }

    /// A work-item function, which the driver only ever sees with a constant dimension below 3.
    fn query(&mut self, query: Query, dimension: ExprId) -> ExprId {
        let dimension = self.share(dimension);
        let m = &mut self.module;
        let mut result = m.ulong(query.beyond_last_dimension());
        for candidate in (0..3).rev() {
            let chosen = m.with(dimension, BinaryOp::Eq, candidate.into());
            let mut value = m.query(query, candidate);
            if m.constant(chosen).is_none() {
                // Calls in the arms of a choice would be merged into one with a variable dimension.
                value = m.spill(&mut self.block, value);
            }
            result = m.select(chosen, value, result);
        }
        result
    }

    fn fence(
        &mut self,
        args: &[hir::ExprId],
        span: Span,
        make: impl FnOnce(Fences) -> Stmt,
    ) -> Result<Value> {
        let [flags] = exactly(args, span)?;
        let flags = self.plain(flags)?;
        // Flags that might differ between work-items become both fences.
        let bits = self.module.constant(flags).unwrap_or(3);
        self.block.push(make(Fences {
            local: bits & 1 != 0,
            global: bits & 2 != 0,
        }));
        Ok(Value::Void)
    }

    /// What a pointer argument points to, and its type.
    pub(super) fn target(&mut self, pointer: hir::ExprId) -> Result<(Memory, Ty)> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[pointer];
        let Type::Pointer { pointee, .. } = self.tree.types.get(ty) else {
            return malformed(span);
        };
        let place = self.pointee(pointer)?;
        Ok((self.address(&place, span)?, self.ty(pointee, span)?))
    }

    fn two_results(
        &mut self,
        function: TwoResults,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let &[ref inputs @ .., out] = args else {
            return malformed(span);
        };
        let args = self.plains(inputs)?;
        let (memory, out_ty) = self.target(out)?;
        let (result, out) = (
            self.module.temp(self.ty(ty, span)?),
            self.module.temp(out_ty),
        );
        self.block.push(Stmt::TwoResults {
            function,
            args,
            result,
            out,
        });
        let out = self.module.reg(out);
        self.store_whole(memory, out, span);
        Ok(Value::Plain(self.module.reg(result)))
    }

    fn atomic(
        &mut self,
        function: Atomic,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let &[pointer, ref operands @ ..] = args else {
            return malformed(span);
        };
        let (mut memory, target) = self.target(pointer)?;
        (memory.pointer.packed, memory.volatile) = (false, true);
        let operands = self.plains(operands)?;
        let result = self.module.temp(self.ty(ty, span)?);
        let kind = OperationKind::Atomic(function, result, operands);
        self.request(self.operation(kind, memory, target), memory, span);
        Ok(Value::Plain(self.module.reg(result)))
    }

    /// `vload*` and `vstore*`: all or nothing, at the alignment of one element.
    fn transfer(
        &mut self,
        transfer: Transfer,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let (data, offset, pointer) = match (transfer.stores, args) {
            (false, &[offset, pointer]) => (None, offset, pointer),
            (true, &[data, offset, pointer]) => (Some(self.plain(data)?), offset, pointer),
            _ => return malformed(span),
        };
        let offset = self.plain(offset)?;
        let (mut memory, element) = self.target(pointer)?;
        let vector = match data {
            Some(data) => self.module.ty(data),
            None => self.ty(ty, span)?,
        };
        let lanes = vector.lanes();
        let step = if transfer.padded {
            lanes.next_power_of_two()
        } else {
            lanes
        };
        memory.pointer = self.advance(
            memory.pointer,
            BinaryOp::Add,
            offset,
            element.size() * u64::from(step),
        );

        // A driver's library gets no address of halves: PoCL takes a vector of them to be aligned.
        let (mut ty, mut data) = (vector, data);
        if transfer.half {
            memory.pointer.packed = false;
            ty = Ty::Num(Scalar::UShort, lanes);
            let to_halves = Support::ToHalves(transfer.rounding);
            data = data.map(|data| self.module.support(ty, to_halves, &[data]));
        }
        let result = self.module.temp(ty);
        let kind = match data {
            Some(data) if lanes == 3 => OperationKind::StoreLanes(self.split(data, &[0, 1, 2], 3)),
            Some(data) => OperationKind::Store(data),
            None => OperationKind::Load(result),
        };
        let operation = Operation {
            ty,
            width: element.size() * u64::from(lanes),
            ..self.operation(kind, memory, element)
        };
        self.request(operation, memory, span);
        if data.is_some() {
            return Ok(Value::Void);
        }
        let loaded = self.module.reg(result);
        Ok(Value::Plain(match transfer.half {
            true => self.module.support(vector, Support::FromHalves, &[loaded]),
            false => loaded,
        }))
    }

    fn image(
        &mut self,
        function: ImageFunction,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let &[image, second, ref third @ ..] = args else {
            return malformed(span);
        };
        let (image, second, third) = (self.plain(image)?, self.value(second)?, self.plains(third)?);
        let Ty::Image {
            kind: shape,
            writes,
        } = self.module.ty(image)
        else {
            return malformed(span);
        };
        let (coordinates, kind, value) = match (second, &third[..]) {
            (Value::Plain(coordinates), &[color]) if writes => {
                (coordinates, ImageOpKind::Write(color), Value::Void)
            }
            _ => {
                let result = self.module.temp(self.ty(ty, span)?);
                let (coordinates, sampler) = match (second, &third[..]) {
                    (Value::Plain(coordinates), []) => (coordinates, None),
                    (Value::Sampler([any, nearest, integral]), &[coordinates]) => {
                        let sampler = match (
                            self.module.ty(coordinates).is_float(),
                            self.module.regs[result].ty.is_float(),
                        ) {
                            (true, true) => any,
                            (true, false) => nearest,
                            (false, _) => integral,
                        };
                        (coordinates, Some(sampler))
                    }
                    _ => return malformed(span),
                };
                (
                    coordinates,
                    ImageOpKind::Read { result, sampler },
                    Value::Plain(self.module.reg(result)),
                )
            }
        };
        let coordinates = self.share(coordinates);
        let site = self.module.sites.push(Site {
            span,
            kind: SiteKind::Image {
                writes,
                axes: kind.tested_axes(shape),
            },
        });
        self.block.push(Stmt::Image(Box::new(ImageOp {
            function,
            image,
            shape,
            coordinates,
            kind,
            guards: Vec::new(),
            proofs: Vec::new(),
            site,
            report: None,
        })));
        Ok(value)
    }
}

fn exactly<const N: usize>(args: &[hir::ExprId], span: Span) -> Result<[hir::ExprId; N]> {
    args.try_into().or_else(|_| malformed(span))
}
