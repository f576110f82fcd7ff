//! Built-in functions. Those that touch memory become accesses, and those with preconditions become
//! operations that have none.

use webcl_validator::hir::{self, Type, TypeId};

use super::place::Memory;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, ExprId, ExprKind, Fences, ImageOp, ImageOpKind, Operands, Operation, OperationKind,
    Scalar, Site, SiteKind, Span, Stmt, Ty,
};

/// The half-precision transfers that need no more than element alignment, by lane count.
const LOAD_HALF: [&str; 6] = [
    "vload_half",
    "vload_half2",
    "vload_half3",
    "vload_half4",
    "vload_half8",
    "vload_half16",
];
macro_rules! roundings {
    ($($name:literal),*) => {
        [$([$name, concat!($name, "_rte"), concat!($name, "_rtz"), concat!($name, "_rtp"), concat!($name, "_rtn")]),*]
    };
}
const STORE_HALF: [[&str; 5]; 6] = roundings!(
    "vstore_half",
    "vstore_half2",
    "vstore_half3",
    "vstore_half4",
    "vstore_half8",
    "vstore_half16"
);

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &'static str,
        args: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        match (name, args) {
            ("barrier" | "mem_fence" | "read_mem_fence" | "write_mem_fence", &[flags]) => {
                self.fence(name, flags, span)
            }
            ("prefetch", _) => args
                .iter()
                .try_for_each(|&arg| self.effects(arg))
                .map(|()| Value::Void),
            (
                "sincos" | "fract" | "modf" | "frexp" | "lgamma_r" | "remquo",
                &[ref inputs @ .., out],
            ) => self.two_results(name, inputs, out, ty, span),
            (_, &[offset, pointer]) if name.starts_with("vload") => {
                self.transfer(name, None, [offset, pointer], ty, span)
            }
            (_, &[data, offset, pointer]) if name.starts_with("vstore") => {
                self.transfer(name, Some(data), [offset, pointer], ty, span)
            }
            (_, &[pointer, ref operands @ ..]) if name.starts_with("atom") => {
                self.atomic(name, pointer, operands, ty, span)
            }
            (_, &[image, second, third])
                if name.starts_with("read_image") || name.starts_with("write_image") =>
            {
                self.image(name, [image, second, third], ty, span)
            }
            // `plain` refuses a pointer or a sampler, so no unknown function gets one.
            _ => {
                let args = self.plains(args)?;
                Ok(Value::Plain(self.pure(name, &args, self.ty(ty, span)?)))
            }
        }
    }

    fn plains(&mut self, args: &[hir::ExprId]) -> Result<Operands> {
        args.iter().map(|&arg| self.plain(arg)).collect()
    }

    fn pure(&mut self, name: &'static str, args: &[ExprId], ty: Ty) -> ExprId {
        let m = &mut self.module;
        match (name, args) {
            (
                "get_global_id" | "get_local_id" | "get_group_id" | "get_global_offset",
                &[dimension],
            ) => self.per_dimension(name, dimension, 0),
            ("get_global_size" | "get_local_size" | "get_num_groups", &[dimension]) => {
                self.per_dimension(name, dimension, 1)
            }
            ("mul24", &[a, b]) => m.binary(BinaryOp::Mul, a, b),
            ("mad24" | "mad_hi", &[a, b, c]) => {
                let product = if name == "mad24" {
                    m.binary(BinaryOp::Mul, a, b)
                } else {
                    m.call(ty, "mul_hi", &[a, b])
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
            ("clamp", &[value, low, high]) if !ty.is_float() => {
                let raised = m.call(ty, "max", &[value, low]);
                m.call(ty, "min", &[raised, high])
            }
            ("select", &[otherwise, then, condition]) if ty.integer().is_some() => {
                m.select(condition, then, otherwise)
            }
            ("shuffle" | "shuffle2", &[ref inputs @ .., mask]) if !inputs.is_empty() => {
                let lanes = i128::from(m.ty(inputs[0]).lanes()) * inputs.len() as i128;
                let last = m.int(m.ty(mask).with_lanes(1), lanes - 1);
                let last = m.expr(m.ty(mask), ExprKind::Vector(Operands::from_slice(&[last])));
                let args: Operands = inputs
                    .iter()
                    .copied()
                    .chain([m.binary(BinaryOp::And, mask, last)])
                    .collect();
                m.call(ty, name, &args)
            }
            _ => m.call(ty, name, args),
        }
    }

    /// A work-item function, which the driver only ever sees with a constant dimension below 3.
    fn per_dimension(&mut self, name: &'static str, dimension: ExprId, beyond: u64) -> ExprId {
        let dimension = self.share(dimension);
        let m = &mut self.module;
        let mut result = m.ulong(beyond);
        for candidate in (0..3).rev() {
            let (chosen, constant) = (
                m.with(dimension, BinaryOp::Eq, candidate),
                m.int(Ty::UINT, candidate),
            );
            let value = m.call(Ty::ULONG, name, &[constant]);
            result = m.select(chosen, value, result);
        }
        result
    }

    fn fence(&mut self, name: &'static str, flags: hir::ExprId, span: Span) -> Result<Value> {
        let flags = self.plain(flags)?;
        // Flags that might differ between work-items become both fences.
        let bits = self.module.constant(flags).unwrap_or(3);
        let fences = Fences {
            local: bits & 1 != 0,
            global: bits & 2 != 0,
        };
        if name == "barrier" {
            self.module.functions[self.function].syncs = true;
            self.block.push(Stmt::Barrier {
                fences,
                divergent: false,
                span,
            });
        } else {
            self.block.push(Stmt::Fence(name, fences));
        }
        Ok(Value::Void)
    }

    /// What a pointer argument points to, and its type.
    fn target(&mut self, pointer: hir::ExprId) -> Result<(Memory, Ty)> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[pointer];
        let Type::Pointer { pointee, .. } = self.tree.types.get(ty) else {
            return malformed(span);
        };
        let place = self.pointee(pointer)?;
        Ok((self.address(&place, span)?, self.ty(pointee, span)?))
    }

    fn two_results(
        &mut self,
        name: &'static str,
        inputs: &[hir::ExprId],
        out: hir::ExprId,
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let args = self.plains(inputs)?;
        let (memory, out_ty) = self.target(out)?;
        let (result, out) = (
            self.module.temp(self.ty(ty, span)?),
            self.module.temp(out_ty),
        );
        self.block.push(Stmt::TwoResults {
            name,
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
        name: &'static str,
        pointer: hir::ExprId,
        operands: &[hir::ExprId],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        // `atomic_*` is the same function as `atom_*`, and needs no pragma.
        const NAMES: [&str; 11] = [
            "atomic_add",
            "atomic_sub",
            "atomic_xchg",
            "atomic_inc",
            "atomic_dec",
            "atomic_cmpxchg",
            "atomic_min",
            "atomic_max",
            "atomic_and",
            "atomic_or",
            "atomic_xor",
        ];
        let suffix = name.split_once('_').map(|parts| parts.1);
        let Some(name) = NAMES
            .into_iter()
            .find(|known| known.strip_prefix("atomic_") == suffix)
        else {
            return malformed(span);
        };
        let (mut memory, target) = self.target(pointer)?;
        (memory.pointer.packed, memory.volatile) = (false, true);
        let after = self.plains(operands)?;
        let result = self.module.temp(self.ty(ty, span)?);
        let kind = OperationKind::Builtin {
            name,
            result: Some(result),
            before: Operands::new(),
            after,
            writes: true,
        };
        self.request(self.operation(kind, memory, target), memory, span);
        Ok(Value::Plain(self.module.reg(result)))
    }

    /// `vload*` and `vstore*`: all or nothing, at the alignment of one element.
    fn transfer(
        &mut self,
        name: &str,
        data: Option<hir::ExprId>,
        [offset, pointer]: [hir::ExprId; 2],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let data = data.map(|data| self.plain(data)).transpose()?;
        let offset = self.plain(offset)?;
        let (mut memory, element) = self.target(pointer)?;
        let vector = match data {
            Some(data) => self.module.ty(data),
            None => self.ty(ty, span)?,
        };
        let lanes = vector.lanes();
        let step = if name.contains("a_half") {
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

        let result = self.module.temp(vector);
        let (kind, ty) = if name.contains("_half") {
            memory.pointer.packed = false;
            let row = [1, 2, 3, 4, 8, 16]
                .iter()
                .position(|&count| count == lanes)
                .unwrap_or(0);
            let rounding = ["_rte", "_rtz", "_rtp", "_rtn"]
                .iter()
                .position(|suffix| name.ends_with(suffix))
                .map_or(0, |at| at + 1);
            let kind = OperationKind::Builtin {
                name: if data.is_some() {
                    STORE_HALF[row][rounding]
                } else {
                    LOAD_HALF[row]
                },
                result: data.is_none().then_some(result),
                before: data.into_iter().chain([self.module.ulong(0)]).collect(),
                after: Operands::new(),
                writes: data.is_some(),
            };
            (kind, Ty::Num(Scalar::Half, 1))
        } else {
            let kind = match data {
                Some(data) if lanes == 3 => {
                    OperationKind::StoreLanes(self.split(data, &[0, 1, 2], 3))
                }
                Some(data) => OperationKind::Store(data),
                None => OperationKind::Load(result),
            };
            (kind, vector)
        };
        let operation = Operation {
            ty,
            width: element.size() * u64::from(lanes),
            ..self.operation(kind, memory, element)
        };
        self.request(operation, memory, span);
        Ok(if data.is_some() {
            Value::Void
        } else {
            Value::Plain(self.module.reg(result))
        })
    }

    fn image(
        &mut self,
        name: &'static str,
        [image, second, third]: [hir::ExprId; 3],
        ty: TypeId,
        span: Span,
    ) -> Result<Value> {
        let image = self.plain(image)?;
        let (second, third) = (self.value(second)?, self.plain(third)?);
        let (coordinates, kind, value) = match second {
            Value::Plain(coordinates) => (coordinates, ImageOpKind::Write(third), Value::Void),
            Value::Sampler([any, nearest, integral]) => {
                let result = self.module.temp(self.ty(ty, span)?);
                let sampler = match (
                    self.module.ty(third).is_float(),
                    self.module.regs[result].ty.is_float(),
                ) {
                    (true, true) => any,
                    (true, false) => nearest,
                    (false, _) => integral,
                };
                (
                    third,
                    ImageOpKind::Read {
                        result,
                        sampler,
                        tame: false,
                    },
                    Value::Plain(self.module.reg(result)),
                )
            }
            _ => return malformed(span),
        };
        let coordinates = self.share(coordinates);
        let site = self.module.sites.push(Site {
            span,
            kind: SiteKind::Image {
                writes: matches!(kind, ImageOpKind::Write(_)),
            },
        });
        self.block.push(Stmt::Image(Box::new(ImageOp {
            name,
            image,
            coordinates,
            kind,
            guards: Vec::new(),
            site,
        })));
        Ok(value)
    }
}
