//! Accesses to memory and images, under their guards.

use super::expr::Level;
use super::types::qualifier;
use super::{Printer, put};
use crate::ir::{Access, Atomic, ExprKind, Guard, ImageOp, ImageOpKind, OperationKind, RegId, Ty};

impl Printer<'_> {
    pub(super) fn access(&mut self, access: &Access) {
        let is_proven = access.inside.is_none() || !access.proofs.is_empty();
        let operation = |this: &mut Self| this.operation(access);
        self.guarded(
            &access.guards,
            access.operation.result(),
            operation,
            is_proven,
        );
    }

    pub(super) fn image(&mut self, op: &ImageOp) {
        let (result, args) = match op.kind {
            ImageOpKind::Read { result, sampler } => (
                Some(result),
                [Some(op.image), sampler, Some(op.coordinates)],
            ),
            ImageOpKind::Write(value) => (None, [op.image, op.coordinates, value].map(Some)),
        };
        let args: Vec<_> = args.into_iter().flatten().collect();
        let operation = |this: &mut Self| this.apply(op.function.name(), &args);
        self.guarded(&op.guards, result, operation, !op.proofs.is_empty());
    }

    /// `result = guards ? operation : 0;` or `if (guards) operation;`. A comment marks each access
    /// that goes without some guard.
    fn guarded(
        &mut self,
        guards: &[Guard],
        result: Option<RegId>,
        operation: impl Fn(&mut Self),
        is_proven: bool,
    ) {
        self.line("");
        result.iter().for_each(|&result| self.assign_to(result));
        let (before, after) = if result.is_some() {
            ("", " ? ")
        } else {
            ("if (", ") ")
        };
        for (position, guard) in guards.iter().enumerate() {
            self.push(if position == 0 { before } else { " && " });
            self.operand(guard.condition, Level::Comparison);
        }
        self.push(if guards.is_empty() { "" } else { after });
        operation(self);
        if let Some(result) = result.filter(|_| !guards.is_empty()) {
            self.push(" : ");
            self.zero(self.module.regs[result].ty);
        }
        self.push(match (is_proven, guards.is_empty()) {
            (true, true) => "; /* proven */",
            (true, false) => "; /* partly proven */",
            (false, _) => ";",
        });
    }

    fn operation(&mut self, access: &Access) {
        let ty = access.operation.ty;
        let lane_ty = ty.with_lanes(1);
        match &access.operation.kind {
            // A 3-vector without its padding.
            OperationKind::Load(_) if access.operation.width < ty.size() => {
                self.cast_to(ty);
                for lane in 0..3 {
                    self.push(if lane == 0 { "(" } else { ", " });
                    self.place(access, lane_ty, lane * lane_ty.size());
                }
                self.push(")");
            }
            OperationKind::Load(_) => self.place(access, ty, 0),
            OperationKind::Store(value) => {
                self.place(access, ty, 0);
                self.push(" = ");
                self.expr(*value);
            }
            OperationKind::StoreLanes(lanes) => {
                for (position, &(lane, value)) in lanes.iter().enumerate() {
                    self.push(if position == 0 { "" } else { ", " });
                    self.place(access, lane_ty, u64::from(lane) * lane_ty.size());
                    self.push(" = ");
                    self.expr(value);
                }
            }
            OperationKind::Atomic(function, _, operands) => {
                let mut name = function.name().to_owned();
                if ty.size() == 8 {
                    use Atomic::{atomic_and, atomic_max, atomic_min, atomic_or, atomic_xor};
                    self.support.enable(match function {
                        atomic_min | atomic_max | atomic_and | atomic_or | atomic_xor => {
                            "cl_khr_int64_extended_atomics"
                        }
                        _ => "cl_khr_int64_base_atomics",
                    });
                    name = name.replace("atomic_", "atom_");
                }
                put!(self.out, "{name}(");
                let pointee = self.type_name(ty);
                if self.is_element(access, ty, 0) {
                    self.push("&");
                    self.element(access, &pointee, false);
                } else {
                    self.address(access, &pointee, 0);
                }
                self.push(if operands.is_empty() { "" } else { ", " });
                self.list(operands);
                self.push(")");
            }
        }
    }

    /// The `ty` that lies `extra` bytes into the access.
    fn place(&mut self, access: &Access, ty: Ty, extra: u64) {
        let operation = &access.operation;
        let (view, member) =
            self.view(ty, operation.align, self.aliased.contains(&operation.space));
        if self.is_element(access, ty, extra) {
            self.element(access, &view, operation.volatile);
        } else {
            self.push("(*");
            self.address(access, &view, extra);
            self.push(")");
        }
        self.push(member);
    }

    fn is_element(&self, access: &Access, ty: Ty, extra: u64) -> bool {
        access.stride == ty.size() && access.displacement + extra == 0
    }

    /// An element of the object as an array of `view`, which it may have been declared as.
    fn element(&mut self, access: &Access, view: &str, is_volatile: bool) {
        let object = match self.module.exprs[access.base].kind {
            ExprKind::Base(object) => Some(object),
            _ => None,
        };
        let declared = object.map_or(Ty::BYTE, |it| self.declared_element(it));
        let is_cast = is_volatile || self.type_name(declared) != view;
        if is_cast {
            self.push("(");
            self.pointer_cast(access, view);
        }
        match object {
            Some(object) => self.object(object),
            None => self.operand(
                access.base,
                if is_cast {
                    Level::Prefix
                } else {
                    Level::Postfix
                },
            ),
        }
        self.push(if is_cast { ")[" } else { "[" });
        // A subscript is widened as the cast would.
        let index = self.module.narrow(access.index).unwrap_or(access.index);
        match self.module.constant(index) {
            Some(small @ 0..0x8000_0000) => self.integer(small, Ty::INT),
            _ => self.expr(index),
        }
        self.push("]");
    }

    fn pointer_cast(&mut self, access: &Access, pointee: &str) {
        let volatile = if access.operation.volatile {
            "volatile "
        } else {
            ""
        };
        put!(
            self.out,
            "({volatile}{}{pointee} *)",
            qualifier(access.operation.space)
        );
    }

    fn address(&mut self, access: &Access, pointee: &str, extra: u64) {
        let mut displacement = access.displacement + extra;
        self.pointer_cast(access, pointee);
        self.push("(");
        self.operand(access.base, Level::Prefix);
        if let Some(index) = self.module.constant(access.index) {
            displacement = displacement.wrapping_add((index as u64).wrapping_mul(access.stride));
        } else {
            self.push(" + ");
            self.operand(access.index, Level::Prefix);
            if access.stride != 1 {
                put!(self.out, " * {}UL", access.stride);
            }
        }
        if displacement != 0 {
            put!(self.out, " + {displacement}UL");
        }
        self.push(")");
    }
}
