//! Kernels: their parameters become objects, each with a size.

use webcl_validator::hir::{self, Type};

use super::variable::Home;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, ExprId, ExprKind, Function, Kernel, KernelParam, LogicalOp, Object, ObjectKind, Part,
    Pointer, Reg, RegId, Space, Stmt, Ty,
};
use crate::options::SizeUnit;

/// How many earlier arguments a buffer is compared with to see whether it was passed twice.
const TWIN_SEARCH: usize = 32;

impl Lowerer<'_> {
    pub(super) fn kernel(&mut self, source: &hir::Function, size_unit: SizeUnit) -> Result<()> {
        self.function = self.module.functions.push(Function {
            name: source.name.as_str().into(),
            ..Function::default()
        });
        self.forget_shared(source);
        let mut params = Vec::new();
        let mut buffers = Vec::new();
        for (ordinal, param) in source.params.iter().enumerate() {
            let var = &self.tree.vars[param.var];
            params.push(match self.tree.types.get(var.ty) {
                Type::Pointer { .. } => {
                    self.memory_parameter(param.var, ordinal, size_unit, &mut buffers)?
                }
                Type::Sampler => {
                    // The manifest tells the host what this one sampler must be fit for.
                    let reg =
                        self.registers(var.name.as_deref().unwrap_or(""), var.ty, var.span)?[0];
                    self.homes[param.var.index()] = Some(Home::Registers(vec![reg; 3]));
                    KernelParam::Value(reg)
                }
                _ => KernelParam::Value(self.parameter(param.var)?[0]),
            });
        }
        // Sizes and tags depend on nothing else, and later passes want them first.
        self.block.sort_by_key(
            |stmt| !matches!(stmt, Stmt::Assign(reg, _) if self.module.regs[*reg].fixed),
        );
        let kernel = Kernel {
            function: self.function,
            params,
            required_group_size: source.required_group_size,
            entry: String::new(),
            framed: Vec::new(),
            cooperates: false,
            budget: None,
            group: None,
            span: source.span,
        };
        self.module.kernels.push(kernel);
        self.body(source)
    }

    fn memory_parameter(
        &mut self,
        id: hir::VarId,
        ordinal: usize,
        size_unit: SizeUnit,
        buffers: &mut Vec<Pointer>,
    ) -> Result<KernelParam> {
        let var = &self.tree.vars[id];
        let (Type::Pointer { pointee, .. }, Some((space, stride))) =
            (self.tree.types.get(var.ty), self.pointer_type(var.ty))
        else {
            return malformed(var.span);
        };
        if space == Space::Private {
            return malformed(var.span);
        }
        let name: std::sync::Arc<str> = var.name.as_deref().unwrap_or("").into();
        let count = self.module.regs.push(Reg {
            ty: Ty::ULONG,
            name: name.clone(),
            part: None,
            fixed: true,
            volatile: false,
        });
        let unit = if size_unit == SizeUnit::Elements {
            stride
        } else {
            1
        };
        let mut size = count;
        if unit != 1 {
            let count = self.module.reg(count);
            let bytes = self.module.with(count, BinaryOp::Mul, unit.into());
            size = self.fix(bytes);
        }
        let object = self.module.objects.push(Object {
            name,
            space,
            kind: ObjectKind::Argument {
                kernel: self.function,
                ordinal,
                size,
            },
            element: self.storage_element(pointee),
            size: 0,
            align: self
                .tree
                .types
                .layout(pointee)
                .map_or(1, |layout| layout.align),
            tag: 0,
            in_frame: false,
        });
        let mut pointer = Pointer {
            stride,
            ..self.start_of(object)
        };
        if space != Space::Local {
            pointer.tag = self.buffer_tag(pointer, buffers);
            buffers.push(pointer);
        }
        self.set_variable(id, Value::Pointer(pointer))?;
        Ok(KernelParam::Memory {
            object,
            count,
            unit,
            restrict: var.qualifiers.is_restrict,
        })
    }

    /// A buffer's tag is null's if the host passed none, and an earlier argument's if the host passed
    /// the same one, so that `if (p)` and `in == out` mean what they did.
    fn buffer_tag(&mut self, buffer: Pointer, earlier: &[Pointer]) -> ExprId {
        let m = &mut self.module;
        let null = m.ulong(0);
        let present = m.with(buffer.size, BinaryOp::Ne, 0);
        let mut tag = m.select(present, buffer.tag, null);
        for other in earlier.iter().take(TWIN_SEARCH) {
            if m.ty(other.base) == m.ty(buffer.base) {
                let same_base = m.expr(
                    Ty::INT,
                    ExprKind::Binary(BinaryOp::Eq, buffer.base, other.base),
                );
                let same_size = m.binary(BinaryOp::Eq, buffer.size, other.size);
                let same = m.logical(LogicalOp::And, same_base, same_size);
                tag = m.select(same, other.tag, tag);
            }
        }
        let tag = self.fix(tag);
        if let ExprKind::Base(object) = self.module.exprs[buffer.base].kind {
            self.module.regs[tag].name = self.module.objects[object].name.clone();
            self.module.regs[tag].part = Some(Part::Tag);
        }
        self.module.reg(tag)
    }

    fn fix(&mut self, value: ExprId) -> RegId {
        let reg = self.module.temp(Ty::ULONG);
        self.module.regs[reg].fixed = true;
        self.block.push(Stmt::Assign(reg, value));
        reg
    }
}
