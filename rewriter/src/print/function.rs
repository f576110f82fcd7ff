//! Functions, kernels, and the declarations of objects.

use super::data::stored_element;
use super::scope::Scopes;
use super::types::{qualifier, without_half};
use super::{Printer, put};
use crate::ir::{
    Function, FunctionId, GroupLoops, Kernel, KernelParam, MAX_ALIGN, Object, ObjectId, ObjectKind,
    RegId, Scalar, Space, Stmt, Ty, walk,
};

impl Printer<'_> {
    pub(super) fn helper(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.function = id;
        self.names.enter_function(self.module, function);
        self.line("");
        match function.results.first() {
            Some(&result) => self.declarator(self.module.regs[result].ty),
            None => self.push("void "),
        }
        self.function_name(id);
        self.push(if self.frame.is_needed {
            "(_wcl_frame_t *_wcl_frame"
        } else {
            "("
        });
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

    pub(super) fn kernel(&mut self, kernel: &Kernel) {
        let (function, entry) = (&self.module.functions[kernel.function], &kernel.entry);
        let size_param = kernel.group.as_ref().and_then(|group| group.size_param);
        self.function = kernel.function;
        self.names.enter_function(self.module, function);
        // The driver may have a macro of this name.
        put!(self.out, "\n#undef {entry}\nkernel ");
        if let Some([x, y, z]) = kernel.required_group_size.filter(|_| size_param.is_none()) {
            put!(
                self.out,
                "__attribute__((reqd_work_group_size({x}, {y}, {z}))) "
            );
        }
        put!(self.out, "void {entry}(");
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
                    self.names.name_size(count, &object.name, ordinal);
                    self.push(qualifier(object.space));
                    self.ty(parameter_element(object));
                    self.push(if restrict { " *restrict " } else { " *" });
                    self.object(id);
                    self.push(", ");
                    self.declare(count);
                }
            }
        }
        if self.module.has_status {
            self.separate();
            self.push("global uint *_wcl_status");
        }
        if self.module.has_journal {
            self.push(", ulong _wcl_launch");
        }
        if let Some(reg) = size_param {
            given.push(reg);
            self.separate();
            self.declare(reg);
        }
        self.end_parameters();
        let named = self.locals(function, &given);
        kernel.group.iter().for_each(|group| self.rows(group));
        // The frame needs the sizes, which the first statements work out.
        let early = self.module.prologue(&function.body);
        self.block(&function.body[..early]);
        self.fill_frame(kernel, &named);
        self.block(&function.body[early..]);
        self.close();
        self.push("\n");
    }

    fn rows(&mut self, group: &GroupLoops) {
        for &row in &group.rows {
            self.line("");
            // After the type, since that may be a pointer's.
            self.declarator(self.module.rows[row].element);
            self.push(qualifier(group.space));
            self.row_name(row);
            put!(self.out, "[{}];", group.length);
        }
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
        if walk::any(&function.body, &|stmt| matches!(stmt, Stmt::Progress)) {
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
        let name = self.object_name(id);
        let is_hidden = object.space == Space::Local && self.module.hides_local_variables;
        let length = object.footprint() / element.size();
        match is_hidden {
            true => put!(self.out, "_wcl_{name}_stored[{length}]"),
            false => put!(self.out, "{name}[{length}]"),
        }
        if object.align > element.align() {
            put!(
                self.out,
                " __attribute__((aligned({})))",
                object.align.min(MAX_ALIGN)
            );
        }
        if is_hidden {
            put!(
                self.out,
                "; local uchar *volatile _wcl_{name}_hidden = (local uchar *)_wcl_{name}_stored"
            );
            put!(self.out, "; local uchar *{name} = _wcl_{name}_hidden");
        }
    }

    /// What [`object`](Self::object) points to.
    pub(super) fn declared_element(&mut self, id: ObjectId) -> Ty {
        let (object, hides) = (&self.module.objects[id], self.module.hides_local_variables);
        match (&object.kind, object.space) {
            (ObjectKind::Argument { .. }, _) => parameter_element(object),
            (_, Space::Private) if object.in_frame => Ty::BYTE,
            (_, Space::Local) if hides => Ty::BYTE,
            _ => *self
                .stored
                .entry(id)
                .or_insert_with(|| stored_element(object)),
        }
    }

    /// An expression for the start of an object, of some pointer type.
    pub(super) fn object(&mut self, id: ObjectId) {
        let object = &self.module.objects[id];
        if object.in_frame && object.space == Space::Private {
            return put!(self.out, "_wcl_frame->private{}", object.tag);
        }
        let name = self.object_name(id);
        self.push(&name);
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
