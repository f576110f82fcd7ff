//! What one region does with a work-item's own registers and objects.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::ir::{Access, ExprId, ExprKind, Module, ObjectId, OperationKind, RegId, Space, Stmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Variable {
    Reg(RegId),
    Object(ObjectId),
}

#[derive(Default)]
pub(super) struct Usage {
    /// It may be read before the region has set it.
    pub exposed: BTreeSet<Variable>,
    pub written: BTreeSet<Variable>,
    /// All of it is set on every path through the region.
    pub defined: FxHashSet<Variable>,
    /// The objects whose base is used for more than a direct access.
    pub handed_on: Vec<ObjectId>,
    /// It may reach private objects that it does not name.
    pub is_indirect: bool,
}

impl Usage {
    pub fn of(m: &Module, varying: &FxHashSet<RegId>, body: &[Stmt]) -> Self {
        let mut survey = Survey {
            m,
            varying,
            usage: Self::default(),
            trail: Vec::new(),
        };
        body.iter().for_each(|stmt| survey.stmt(stmt));
        survey.usage
    }
}

/// The private object whose base an expression is.
pub(super) fn private_object(m: &Module, base: ExprId) -> Option<ObjectId> {
    match m.exprs[base].kind {
        ExprKind::Base(object) if m.objects[object].space == Space::Private => Some(object),
        _ => None,
    }
}

struct Survey<'a> {
    m: &'a Module,
    varying: &'a FxHashSet<RegId>,
    usage: Usage,
    /// The members of `defined`, in order.
    trail: Vec<Variable>,
}

impl Survey<'_> {
    fn read(&mut self, variable: Variable) {
        if !self.usage.defined.contains(&variable) {
            self.usage.exposed.insert(variable);
        }
    }

    fn define(&mut self, variable: Variable) {
        self.usage.written.insert(variable);
        if self.usage.defined.insert(variable) {
            self.trail.push(variable);
        }
    }

    /// Surveys a block that may not run, and returns what it defines if it does.
    fn optional(&mut self, block: &[Stmt]) -> FxHashSet<Variable> {
        let mark = self.trail.len();
        block.iter().for_each(|stmt| self.stmt(stmt));
        let defined: FxHashSet<Variable> = self.trail.drain(mark..).collect();
        for variable in &defined {
            self.usage.defined.remove(variable);
        }
        defined
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let m = self.m;
        let direct = match stmt {
            Stmt::Access(access) => self.access(access),
            _ => None,
        };
        stmt.reads(|root| {
            m.each_node(root, &mut |kind| match *kind {
                ExprKind::Reg(reg) if self.varying.contains(&reg) => self.read(Variable::Reg(reg)),
                ExprKind::Base(object)
                    if m.objects[object].space == Space::Private && direct != Some(root) =>
                {
                    self.read(Variable::Object(object));
                    self.usage.written.insert(Variable::Object(object));
                    self.usage.handed_on.push(object);
                }
                _ => {}
            })
        });
        match stmt {
            Stmt::If(it) => {
                let (then, otherwise) = (self.optional(&it.then), self.optional(&it.otherwise));
                then.intersection(&otherwise)
                    .for_each(|&variable| self.define(variable));
            }
            Stmt::Zero(object) => self.define(Variable::Object(*object)),
            Stmt::AssignLanes(reg, ..) => self.read(Variable::Reg(*reg)),
            Stmt::Call(_) => self.usage.is_indirect = true,
            _ => stmt
                .blocks()
                .into_iter()
                .for_each(|inner| drop(self.optional(inner))),
        }
        stmt.assigns(|reg| {
            if self.varying.contains(&reg) {
                self.define(Variable::Reg(reg));
            }
        });
    }

    /// Returns the base of a direct access to a private object.
    fn access(&mut self, access: &Access) -> Option<ExprId> {
        let operation = &access.operation;
        let Some(object) = private_object(self.m, access.base) else {
            self.usage.is_indirect |= operation.space == Space::Private;
            return None;
        };
        let variable = Variable::Object(object);
        let is_whole = operation.width == self.m.objects[object].footprint()
            && access.inside.is_none()
            && access.guards.is_empty();
        match operation.kind {
            OperationKind::Store(_) if is_whole => self.define(variable),
            _ => {
                self.read(variable);
                self.usage
                    .written
                    .extend(operation.writes().then_some(variable));
            }
        }
        Some(access.base)
    }
}
