//! Where variables live: in registers, or in objects if they need an address.

use std::sync::Arc;

use webcl_validator::hir::{self, Initializer, Storage, Tree, Type, TypeId, VarId};

use super::place::Place;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    ExprId, ExprKind, Object, ObjectId, ObjectKind, Part, Pointer, Reg, RegId, Scalar, Space, Span,
    Stmt, Ty,
};

#[derive(Clone, Debug)]
pub(super) enum Home {
    Registers(Vec<RegId>),
    Object(ObjectId),
    /// In another function, whose object these registers point to.
    Behind([RegId; 5]),
}

/// Marks the variables whose address is taken, or whose lanes are chosen at run time.
pub(super) fn find_addressed(tree: &Tree) -> Vec<bool> {
    use hir::ExprKind::{AddressOf, Lane, Member, Swizzle, Var};
    let mut addressed = vec![false; tree.vars.len()];
    for (_, expr) in tree.exprs.iter() {
        let (AddressOf(mut place)
        | Lane {
            base: mut place, ..
        }) = expr.kind
        else {
            continue;
        };
        while let Member { base, .. } | Swizzle { base, .. } = tree.exprs[place].kind {
            place = base;
        }
        if let Var(var) | hir::ExprKind::CompoundLiteral(var, _) = tree.exprs[place].kind {
            addressed[var.index()] = true;
        }
    }
    addressed
}

impl Lowerer<'_> {
    /// New registers that can hold a value of this type.
    pub(super) fn registers(&mut self, name: &str, ty: TypeId, span: Span) -> Result<Vec<RegId>> {
        let (ty, count) = match self.tree.types.get(ty) {
            Type::Void => return Ok(Vec::new()),
            Type::Pointer { space, .. } => return Ok(self.pointer_registers(name, space).into()),
            Type::Sampler => (Ty::Sampler, 3),
            _ => (self.ty(ty, span)?, 1),
        };
        let name = self.name(name);
        Ok((0..count).map(|_| self.register(&name, ty, None)).collect())
    }

    pub(super) fn pointer_registers(&mut self, name: &str, space: Space) -> [RegId; 5] {
        let name = self.name(name);
        Part::ALL.map(|part| {
            let ty = if part == Part::Base {
                Ty::Base(space)
            } else {
                Ty::ULONG
            };
            self.register(&name, ty, Some(part))
        })
    }

    fn name(&self, name: &str) -> Arc<str> {
        if name.is_empty() {
            self.module.no_name.clone()
        } else {
            name.into()
        }
    }

    fn register(&mut self, name: &Arc<str>, ty: Ty, part: Option<Part>) -> RegId {
        self.module.regs.push(Reg {
            ty,
            name: name.clone(),
            part,
            fixed: false,
            volatile: false,
        })
    }

    /// The value of type `ty` that these registers hold.
    pub(super) fn read(&mut self, regs: &[RegId], ty: TypeId) -> Value {
        let stride = self.pointer_type(ty).map_or(1, |pointer| pointer.1);
        let mut read = |reg| self.module.reg(reg);
        match *regs {
            [reg] => Value::Plain(read(reg)),
            [a, b, c] => Value::Sampler([a, b, c].map(read)),
            [a, b, c, d, e] => {
                Value::Pointer(Pointer::from_parts([a, b, c, d, e].map(read), stride))
            }
            _ => Value::Void,
        }
    }

    /// A value of type `ty`, as one expression for each register that would hold it.
    pub(super) fn flatten(&mut self, value: Value, ty: TypeId) -> Vec<ExprId> {
        match value {
            Value::Void => Vec::new(),
            Value::Plain(value) => vec![value],
            Value::Sampler(forms) => forms.into(),
            Value::Pointer(pointer) => {
                let stride = self.pointer_type(ty).map_or(1, |pointer| pointer.1);
                self.module.restride(pointer, stride).parts().into()
            }
        }
    }

    /// Assigns all the registers at once: no part sees the new value of another.
    pub(super) fn write(&mut self, regs: &[RegId], value: Value, ty: TypeId) {
        let mut parts = self.flatten(value, ty);
        for position in 1..parts.len().min(regs.len()) {
            if self
                .module
                .mentions(parts[position], &|reg| regs[..position].contains(&reg))
            {
                parts[position] = self.module.spill(&mut self.block, parts[position]);
            }
        }
        for (&reg, part) in regs.iter().zip(parts) {
            if self.module.exprs[part].kind != ExprKind::Reg(reg) {
                self.block.push(Stmt::Assign(reg, part));
            }
        }
    }

    pub(super) fn clear(&mut self, regs: &[RegId]) {
        for &reg in regs {
            let zero = self.module.zero(self.module.regs[reg].ty);
            self.block.push(Stmt::Assign(reg, zero));
        }
    }

    pub(super) fn needs_object(&self, id: VarId) -> bool {
        let var = &self.tree.vars[id];
        match self.tree.types.get(var.ty) {
            Type::Image(..) | Type::Sampler => false,
            Type::Array { .. } | Type::Record(_) => true,
            _ => {
                self.addressed[id.index()]
                    || var.qualifiers.is_volatile
                    || !matches!(var.storage, Storage::Private)
            }
        }
    }

    pub(super) fn home(&mut self, id: VarId) -> Result<Home> {
        if let Some(home) = &self.homes[id.index()] {
            return Ok(home.clone());
        }
        let var = &self.tree.vars[id];
        let name = var.name.as_deref().unwrap_or("");
        let home = if self.needs_object(id) {
            let (space, kind) = match &var.storage {
                Storage::Private => (Space::Private, ObjectKind::Variable(self.function)),
                Storage::Local => (Space::Local, ObjectKind::Variable(self.function)),
                Storage::Constant(image) => {
                    self.pending_data.push(id);
                    (
                        Space::Constant,
                        ObjectKind::Data {
                            bytes: image.bytes.clone(),
                            pointers: Vec::new(),
                        },
                    )
                }
            };
            let object = self.object(name, var.ty, space, kind, var.span)?;
            let align = &mut self.module.objects[object].align;
            *align = var.align.max(*align);
            Home::Object(object)
        } else {
            Home::Registers(self.registers(name, var.ty, var.span)?)
        };
        self.homes[id.index()] = Some(home.clone());
        Ok(home)
    }

    pub(super) fn object(
        &mut self,
        name: &str,
        ty: TypeId,
        space: Space,
        kind: ObjectKind,
        span: Span,
    ) -> Result<ObjectId> {
        let Some(layout) = self.tree.types.layout(ty) else {
            return malformed(span);
        };
        let element = self.storage_element(ty);
        let object = Object {
            name: name.into(),
            space,
            kind,
            element,
            size: layout.size,
            align: layout.align,
            tag: 0,
            in_frame: false,
        };
        Ok(self.module.objects.push(object))
    }

    /// The type of which memory of this type is best declared an array.
    pub(super) fn storage_element(&self, mut ty: TypeId) -> Ty {
        while let Type::Array { element, .. } = self.tree.types.get(ty) {
            ty = element;
        }
        match self.ty(ty, Span::default()) {
            Ok(Ty::Num(scalar, lanes)) => Ty::Num(scalar, lanes.next_power_of_two()),
            Ok(Ty::Blob { align: 2, .. }) => Ty::Num(Scalar::UShort, 1),
            Ok(Ty::Blob { align: 4.., .. }) => Ty::UINT,
            _ => Ty::BYTE,
        }
    }

    /// Gives each pointer in program-scope data its object.
    pub(super) fn link_data(&mut self) -> Result<()> {
        while let Some(id) = self.pending_data.pop() {
            let var = &self.tree.vars[id];
            let (Storage::Constant(image), Home::Object(object)) = (&var.storage, self.home(id)?)
            else {
                return malformed(var.span);
            };
            let mut linked = Vec::new();
            for address in &image.addresses {
                let Storage::Constant(_) = self.tree.vars[address.target].storage else {
                    return malformed(var.span);
                };
                let Home::Object(target) = self.home(address.target)? else {
                    return malformed(var.span);
                };
                linked.push((address.at, target, address.offset));
            }
            if let ObjectKind::Data { pointers, .. } = &mut self.module.objects[object].kind {
                *pointers = linked;
            }
        }
        Ok(())
    }

    /// The registers through which a helper's parameter arrives.
    pub(super) fn parameter(&mut self, id: VarId) -> Result<Vec<RegId>> {
        if let Home::Registers(regs) = self.home(id)? {
            return Ok(regs);
        }
        let var = &self.tree.vars[id];
        let regs = self.registers(var.name.as_deref().unwrap_or(""), var.ty, var.span)?;
        let value = self.read(&regs, var.ty);
        self.set_variable(id, value)?;
        Ok(regs)
    }

    pub(super) fn set_variable(&mut self, id: VarId, value: Value) -> Result<()> {
        let place = self.variable(id)?;
        self.store(
            &place,
            value,
            self.tree.vars[id].ty,
            self.tree.vars[id].span,
        )
    }

    pub(super) fn declare(&mut self, id: VarId, initializer: Option<&Initializer>) -> Result<()> {
        let var = &self.tree.vars[id];
        let parts = initializer.map_or(&[][..], |initializer| &initializer.parts);
        // A declaration that a jump can pass or repeat has been made, and zeroed, at the start of its block.
        let was_known = self.homes[id.index()].is_some();
        if let [(0, whole)] = *parts
            && self.tree.exprs[whole].ty == var.ty
        {
            let (mut block, value) = self.nested(|this| this.value(whole))?;
            // Only an initialiser that mentions its own variable can have given it a home since.
            if !was_known && self.homes[id.index()].is_some() {
                self.declare(id, None)?;
            }
            self.block.append(&mut block);
            return self.set_variable(id, value);
        }
        let object = match self.home(id)? {
            Home::Registers(regs) if parts.is_empty() => {
                self.clear(&regs);
                return Ok(());
            }
            Home::Registers(_) | Home::Behind(_) => return malformed(var.span),
            Home::Object(object) => object,
        };
        self.block.push(if initializer.is_some() {
            Stmt::Zero(object)
        } else {
            Stmt::Declare(object)
        });
        for &(offset, part) in parts {
            let value = self.value(part)?;
            self.initialise(object, offset, part, value)?;
        }
        Ok(())
    }

    /// A compound literal. In a loop, its initialiser may read what it held the last time.
    pub(super) fn literal(&mut self, id: VarId, initializer: &Initializer) -> Result<()> {
        let parts = &initializer.parts;
        let is_whole =
            matches!(parts[..], [(0, whole)] if self.tree.exprs[whole].ty == self.tree.vars[id].ty);
        if is_whole || !self.needs_object(id) {
            return self.declare(id, Some(initializer));
        }
        let mut values = Vec::new();
        for &(_, part) in parts {
            let hir::Expr { ty, span, .. } = self.tree.exprs[part];
            values.push(match self.value(part)? {
                Value::Plain(value) if !self.module.mentions(value, &|_| true) => {
                    Value::Plain(value)
                }
                value => self.snapshot(value, ty, span)?,
            });
        }
        let Home::Object(object) = self.home(id)? else {
            return malformed(self.tree.vars[id].span);
        };
        self.block.push(Stmt::Zero(object));
        parts
            .iter()
            .zip(values)
            .try_for_each(|(&(offset, part), value)| self.initialise(object, offset, part, value))
    }

    /// Stores the value of one part of an initialiser.
    fn initialise(
        &mut self,
        object: ObjectId,
        offset: u64,
        part: hir::ExprId,
        value: Value,
    ) -> Result<()> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[part];
        let mut pointer = self.start_of(object);
        pointer.bytes = self.module.ulong(offset);
        let natural = self.ty(ty, span)?.align();
        pointer.packed =
            !offset.is_multiple_of(natural) || self.module.objects[object].align < natural;
        self.store(&Place::memory(pointer, false), value, ty, span)
    }
}
