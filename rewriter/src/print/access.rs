//! Accesses to memory and images, under their guards.

use super::expr::Level;
use super::types::qualifier;
use super::{Printer, put};
use crate::ir::{
    Access, ExprKind, Guard, ImageOp, ImageOpKind, OperationKind, RegId, Scalar, SiteId, Ty,
};

impl Printer<'_> {
    pub(super) fn access(&mut self, access: &Access) {
        let mut tests = Vec::new();
        let is_proven = access
            .inside
            .is_none_or(|check| self.form.proven.has(check));
        if !is_proven {
            tests.push(self.capture(|this| this.inside(access)));
        }
        self.tests(&access.guards, &mut tests);
        let report = access
            .tag
            .filter(|_| !tests.is_empty())
            .map(|tag| self.capture(|this| this.report_access(access, tag)));
        self.guarded(&tests, access.operation.result(), report, |this| {
            this.operation(access)
        });
        self.record_proof(is_proven, access.site);
    }

    pub(super) fn image(&mut self, op: &ImageOp) {
        let mut tests = Vec::new();
        self.tests(&op.guards, &mut tests);
        let report = (self.form.options.report_faults && !tests.is_empty())
            .then(|| self.capture(|this| this.report_image(op)));
        let result = match op.kind {
            ImageOpKind::Read { result, .. } => Some(result),
            ImageOpKind::Write(_) => None,
        };
        self.guarded(&tests, result, report, |this| match op.kind {
            ImageOpKind::Write(value) => {
                put!(this.out, "{}(", op.name);
                this.list(&[op.image, op.coordinates]);
                this.push(", ");
                this.argument(value, true);
                this.push(")");
            }
            ImageOpKind::Read { sampler, tame, .. } => {
                put!(this.out, "{}(", op.name);
                this.list(&[op.image, sampler]);
                this.push(", ");
                let tame = if tame { this.tame() } else { String::new() };
                if tame.is_empty() {
                    this.expr(op.coordinates)
                } else {
                    this.apply(&tame, &[op.coordinates])
                }
                this.push(")");
            }
        });
        self.record_proof(tests.is_empty() || tests.len() < op.guards.len(), op.site);
    }

    /// A comment marks each access that has no bounds test because the analysis removed it.
    fn record_proof(&mut self, is_proven: bool, site: SiteId) {
        if is_proven {
            put!(self.out, " /* proven {} */", site.index());
        }
    }

    fn tests(&mut self, guards: &[Guard], tests: &mut Vec<String>) {
        for guard in guards {
            if !self.form.proven.has(guard.check) {
                tests.push(self.capture(|this| this.operand(guard.condition, Level::Comparison)));
            }
        }
    }

    /// `result = tests ? operation : 0;` or `if (tests) operation;`.
    fn guarded(
        &mut self,
        tests: &[String],
        result: Option<RegId>,
        report: Option<String>,

        operation: impl FnOnce(&mut Self),
    ) {
        let test = tests.join(" && ");
        self.line("");
        match result {
            Some(result) => self.assign_to(result),
            None if !tests.is_empty() => put!(self.out, "if ({test}) "),
            None => {}
        }
        match result {
            Some(result) if !tests.is_empty() => {
                put!(self.out, "{test} ? ");
                operation(self);
                self.push(" : ");
                if let Some(report) = &report {
                    put!(self.out, "({report}, ");
                }
                self.zero(self.module.regs[result].ty);
                self.push(if report.is_some() { ");" } else { ";" });
            }
            _ => {
                operation(self);
                self.push(";");
                if let Some(report) = report {
                    put!(self.out, " else {report};");
                }
            }
        }
    }

    /// `index < count`, in 32 bits where that is exact, since GPUs are slower in 64.
    fn inside(&mut self, access: &Access) {
        let m = self.module;
        let (stride, reach) = (access.stride, access.displacement + access.operation.width);
        let known = m.constant(access.size).map(|size| {
            (size as u64)
                .checked_sub(reach)
                .map_or(0, |room| room / stride + 1)
        });
        let is_small = known.is_some_and(|count| count <= u64::from(u32::MAX))
            || access
                .small
                .is_some_and(|check| self.form.proven.has(check));
        // A negative index, seen as unsigned, is at least 2^31.
        let narrow = m
            .narrow(access.index)
            .filter(|&narrow| is_small || m.ty(narrow).is_signed());
        let is_capped = narrow.is_some_and(|narrow| m.ty(narrow).is_signed());
        match narrow {
            Some(narrow) => {
                self.push("(uint)");
                self.operand(narrow, Level::Prefix);
            }
            None => self.operand(access.index, Level::Sum),
        }
        self.push(" < ");
        if let Some(count) = known {
            let count = if is_capped { count.min(1 << 31) } else { count };
            return self.integer(
                count.into(),
                if narrow.is_some() {
                    Ty::UINT
                } else {
                    Ty::ULONG
                },
            );
        }
        self.push(if is_capped {
            "(uint)min("
        } else if narrow.is_some() {
            "(uint)("
        } else {
            ""
        });
        if stride == reach {
            self.expr(access.size);
            put!(self.out, " / {stride}UL");
        } else {
            let count = self.count();
            put!(self.out, "{count}(");
            self.expr(access.size);
            put!(self.out, ", {stride}UL, {reach}UL)");
        }
        self.push(if is_capped {
            ", 2147483648UL)"
        } else if narrow.is_some() {
            ")"
        } else {
            ""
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
            OperationKind::Builtin {
                name,
                before,
                after,
                ..
            } => {
                put!(self.out, "{name}(");
                for &arg in before {
                    self.argument(arg, self.module.ty(arg).is_float());
                    self.push(", ");
                }
                // `half` can be pointed to without its extension.
                let pointee = if ty.scalar() == Some(Scalar::Half) {
                    "half".into()
                } else {
                    self.type_name(ty)
                };
                self.address(access, &pointee, 0);
                self.push(if after.is_empty() { "" } else { ", " });
                self.list(after);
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
        if let OperationKind::Builtin { name, .. } = access.operation.kind
            && name.starts_with('v')
        {
            put!(
                self.out,
                "({}{pointee} *)",
                qualifier(access.operation.space)
            );
        } else {
            self.pointer_cast(access, pointee);
        }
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
