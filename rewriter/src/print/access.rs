//! Accesses to memory and images, under their guards.

use super::expr::Level;
use super::types::qualifier;
use super::{Printer, put};
use crate::ir::{
    Access, Atomic, ExprKind, Guard, ImageOp, ImageOpKind, OperationKind, RegId, SiteId, Ty,
};

/// Prints one call or assignment.
type Part<'a, 'm> = &'a dyn Fn(&mut Printer<'m>);

impl<'m> Printer<'m> {
    pub(super) fn access(&mut self, access: &Access) {
        let report = |this: &mut Self| this.report_access(access);
        let report = access.report.map(|_| &report as Part<'_, 'm>);
        self.guarded(
            &access.guards,
            access.operation.result(),
            &|this| this.operation(access),
            report,
        );
        self.mark(
            access.inside.is_none() || !access.proofs.is_empty(),
            access.site,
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
        let report = |this: &mut Self| this.report_image(op);
        let report = op.report.map(|_| &report as Part<'_, 'm>);
        self.guarded(
            &op.guards,
            result,
            &|this| this.apply(op.function.name(), &args),
            report,
        );
        self.mark(!op.proofs.is_empty(), op.site);
    }

    /// A comment marks each access that goes without some guard.
    fn mark(&mut self, is_proven: bool, site: SiteId) {
        if is_proven {
            put!(self.out, " /* proven {} */", site.index());
        }
    }

    /// `result = guards ? operation : 0;` or `if (guards) operation;`.
    fn guarded(
        &mut self,
        guards: &[Guard],
        result: Option<RegId>,
        operation: Part<'_, 'm>,
        report: Option<Part<'_, 'm>>,
    ) {
        let test = |this: &mut Self| {
            for (position, guard) in guards.iter().enumerate() {
                this.push(if position == 0 { "" } else { " && " });
                this.operand(guard.condition, Level::Comparison);
            }
        };
        self.line("");
        result.iter().for_each(|&result| self.assign_to(result));
        match result {
            _ if guards.is_empty() => operation(self),
            Some(result) => {
                test(self);
                self.push(" ? ");
                operation(self);
                self.push(" : ");
                if let Some(report) = report {
                    self.push("(");
                    report(self);
                    self.push(", ");
                }
                self.zero(self.module.regs[result].ty);
                self.push(if report.is_some() { ")" } else { "" });
            }
            None => {
                self.push("if (");
                test(self);
                self.push(") ");
                operation(self);
                if let Some(report) = report {
                    self.push("; else ");
                    report(self);
                }
            }
        }
        self.push(";");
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
                self.address(access, &pointee, 0);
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
        if access.stride == ty.size() && access.displacement + extra == 0 {
            self.push("(");
            self.pointer_cast(access, &view);
            match self.module.exprs[access.base].kind {
                ExprKind::Base(object) => self.object(object),
                _ => self.operand(access.base, Level::Prefix),
            }
            self.push(")[");
            self.expr(access.index);
            self.push("]");
        } else {
            self.push("(*");
            self.address(access, &view, extra);
            self.push(")");
        }
        self.push(member);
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
