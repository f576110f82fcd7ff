//! Functions, kernels, and the declarations of objects.

use super::names::size_name;
use super::scope::Scopes;
use super::types::qualifier;
use super::{Printer, put};
use crate::ir::{
    Function, FunctionId, KernelParam, MAX_ALIGN, Object, ObjectId, ObjectKind, PACKED_REACH,
    RegId, Scalar, Space, Stmt, TAG_SHIFT, Ty, walk,
};

impl Printer<'_> {
    pub(super) fn helper(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.function = id;
        self.line("");
        match function.results.first() {
            Some(&result) => self.declarator(self.module.regs[result].ty),
            None => self.push("void "),
        }
        self.function_name(id);
        self.push(if self.has_frame {
            "(_wcl_frame_t *_wcl_frame"
        } else {
            "("
        });
        if self.has_zero {
            self.separate();
            self.push("ulong _wcl_zero");
        }
        for &param in &function.params {
            self.separate();
            self.declare(param);
        }
        for (position, &result) in function.results.iter().enumerate().skip(1) {
            self.separate();
            self.declarator(self.module.regs[result].ty);
            put!(self.out, "*_wcl_result{position}");
        }
        self.end_parameters();
        self.locals(function, &function.params);
        self.block(&function.body);
        if !function.results.is_empty() {
            self.leave();
        }
        self.close();
        self.push("\n");
    }

    pub(super) fn kernel(&mut self, position: usize) {
        let kernel = &self.module.kernels[position];
        let function = &self.module.functions[kernel.function];
        let entry = &self.form.entries[position];
        self.function = kernel.function;
        self.in_meeting_kernel = self.meets(kernel.function);
        self.is_unconditional = self.in_meeting_kernel;
        // The driver may have a macro of this name.
        put!(self.out, "\n#undef {entry}\nkernel ");
        if let Some([x, y, z]) = kernel.required_group_size {
            put!(
                self.out,
                "__attribute__((reqd_work_group_size({x}, {y}, {z}))) "
            );
        }
        put!(self.out, "void {entry}(");
        let add_restrict = self.form.distinct && self.gains_from_restrict(kernel.function);
        let mut given = Vec::new();
        for (ordinal, param) in kernel.params.iter().enumerate() {
            self.separate();
            match *param {
                KernelParam::Value(reg) => {
                    given.push(reg);
                    self.declare(reg);
                }
                KernelParam::Memory {
                    object: id,
                    count,
                    restrict,
                    ..
                } => {
                    let object = &self.module.objects[id];
                    given.push(count);
                    self.size_names
                        .insert(count, size_name(&object.name, ordinal));
                    self.push(qualifier(object.space));
                    self.ty(parameter_element(object));
                    // The author's `restrict` may be a lie, so it waits for a launch that shows it true.
                    let restrict = self.form.distinct
                        && object.space == Space::Global
                        && (restrict || add_restrict);
                    self.push(if restrict { " *restrict " } else { " *" });
                    self.object_name(id);
                    self.push(", ");
                    self.declare(count);
                }
            }
        }
        if self.form.options.has_status() {
            self.separate();
            self.push("global uint *_wcl_status");
        }
        self.end_parameters();
        let named = self.locals(function, &given);
        self.declare_zero(kernel);
        // The frame needs the sizes, which the first statements work out.
        let early = function
            .body
            .iter()
            .take_while(|stmt| matches!(stmt, Stmt::Assign(reg, _) if self.module.regs[*reg].fixed))
            .count();
        self.block(&function.body[..early]);
        self.fill_frame(kernel.function, &named);
        self.block(&function.body[early..]);
        self.close();
        self.push("\n");
    }

    /// Whether to add `restrict` that the author did not write. It lets the driver move loads past
    /// guarded stores, so it is added where guards remain, unless work-items can talk through global
    /// memory. A kernel without guards stays as its author tuned it.
    fn gains_from_restrict(&self, kernel: FunctionId) -> bool {
        let (mut isolated, mut guarded) = (true, false);
        for id in self.module.reachable(kernel) {
            walk::each(&self.module.functions[id].body, &mut |stmt| match stmt {
                Stmt::Barrier { .. } | Stmt::Fence(..) => isolated = false,
                Stmt::Access(access) => {
                    isolated &= !access.operation.volatile;
                    guarded |= access
                        .inside
                        .is_some_and(|check| !self.form.proven.has(check));
                }
                _ => {}
            });
        }
        isolated && guarded
    }

    fn end_parameters(&mut self) {
        self.push(if self.out.ends_with('(') {
            "void)"
        } else {
            ")"
        });
        self.open();
    }

    fn declare(&mut self, reg: RegId) {
        self.reg_declarator(reg);
        self.reg(reg);
    }

    /// Declares what a function needs at its top, and returns the objects among that.
    fn locals(&mut self, function: &Function, given: &[RegId]) -> Vec<ObjectId> {
        let mut scopes = Scopes::of(self.module, function, given);
        scopes.objects.retain(|&id| {
            let object = &self.module.objects[id];
            matches!(object.kind, ObjectKind::Variable(_))
                && !(object.in_frame && object.space == Space::Private)
        });
        for &id in &scopes.objects {
            self.declare_object(id);
            self.push(";");
        }
        for reg in scopes.at_top {
            self.line("");
            self.declare(reg);
            self.push(" = ");
            self.zero(self.module.regs[reg].ty);
            self.push(";");
        }
        let mut may_spin = false;
        walk::each(
            &function.body,
            &mut |stmt| may_spin |= matches!(stmt, Stmt::Loop(it) if it.ends.is_some_and(|check| !self.form.proven.has(check))),
        );
        if may_spin {
            self.line("volatile int _wcl_progress;");
            self.line("uint _wcl_turns = 0u;");
        }
        self.undeclared = scopes.in_place;
        scopes.objects
    }

    /// An object's declaration, without initialiser or semicolon.
    pub(super) fn declare_object(&mut self, id: ObjectId) {
        let object = &self.module.objects[id];
        let element = stored_element(object);
        self.line(qualifier(object.space));
        self.declarator(element);
        self.object_name(id);
        put!(self.out, "[{}]", object.footprint() / element.size());
        if object.align > element.align() {
            put!(
                self.out,
                " __attribute__((aligned({})))",
                object.align.min(MAX_ALIGN)
            );
        }
    }

    /// An expression for the start of an object, of some pointer type.
    pub(super) fn object(&mut self, id: ObjectId) {
        let object = &self.module.objects[id];
        if object.in_frame && object.space == Space::Private {
            return put!(self.out, "_wcl_frame->private{}", object.tag);
        }
        if let ObjectKind::Data { .. } = object.kind {
            self.data.insert(id);
        }
        self.object_name(id);
    }

    /// The program-scope objects that the code named.
    pub(super) fn program_data(&mut self) {
        let mut ids: Vec<ObjectId> = self.data.iter().copied().collect();
        ids.sort_unstable();
        for &id in &ids {
            let object = &self.module.objects[id];
            let ObjectKind::Data { bytes, pointers } = &object.kind else {
                continue;
            };
            let mut bytes = bytes.clone();
            bytes.resize(object.footprint() as usize, 0);
            for &(at, target, offset) in pointers {
                let packed = (i64::from(self.module.objects[target].tag) << TAG_SHIFT)
                    + offset.clamp(-PACKED_REACH, PACKED_REACH);
                if let Some(slot) = bytes.get_mut(at as usize..at as usize + 8) {
                    slot.copy_from_slice(&packed.to_le_bytes());
                }
            }
            self.declare_object(id);
            self.push(" =");
            self.open();
            self.words(&bytes, stored_element(object));
            self.close();
            self.push(";");
        }
        self.push(if ids.is_empty() { "" } else { "\n" });
    }

    /// The elements of an array, but for the zeros at its end.
    fn words(&mut self, bytes: &[u8], element: Ty) {
        let width = element.size() as usize;
        let used = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) / width + 1;
        for (position, chunk) in bytes.chunks(width).take(used).enumerate() {
            if position % 8 == 0 {
                self.line("")
            } else {
                self.push(" ")
            }
            let bits = chunk
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match element.scalar() {
                Some(Scalar::Float) => self.float(f32::from_bits(bits as u32).into(), element),
                Some(Scalar::Double) => self.float(f64::from_bits(bits), element),
                _ => put!(self.out, "{bits:#x}{}", if width == 8 { "UL" } else { "" }),
            }
            self.push(",");
        }
    }
}

/// `half` cannot be declared without its extension, so it is stored as `ushort`.
fn without_half(element: Ty) -> Ty {
    if element.scalar() == Some(Scalar::Half) {
        Ty::Num(Scalar::UShort, element.lanes())
    } else {
        element
    }
}

/// Drivers align a `local` argument for the type that it points to, and no further.
fn parameter_element(object: &Object) -> Ty {
    match object.align.min(MAX_ALIGN) {
        align if object.space != Space::Local || align <= object.element.align() => {
            without_half(object.element)
        }
        2 => Ty::Num(Scalar::UShort, 1),
        4 => Ty::UINT,
        align => Ty::Num(Scalar::ULong, (align / 8) as u8),
    }
}

/// Data is written as scalars: floats if all are finite, and otherwise unsigned words with the same bits.
fn stored_element(object: &Object) -> Ty {
    let ObjectKind::Data { bytes, .. } = &object.kind else {
        return without_half(object.element);
    };
    let is_finite = |chunk: &[u8]| match *chunk {
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).is_finite(),
        _ => chunk
            .try_into()
            .is_ok_and(|bytes| f64::from_le_bytes(bytes).is_finite()),
    };
    let scalar = without_half(object.element).with_lanes(1);
    match scalar.size() {
        size if scalar.is_float() && bytes.chunks(size as usize).all(is_finite) => scalar,
        4 => Ty::UINT,
        8 => Ty::ULONG,
        _ => scalar.unsigned(),
    }
}
