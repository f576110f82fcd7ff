//! Objects that hold only constants, so that a load gives a value between their least and greatest:
//! program-scope data, and private arrays to which nothing else is ever stored.

use rustc_hash::FxHashMap;

use super::interval::Interval;
use crate::ir::flow::Flow;
use crate::ir::{
    ExprKind, Module, ObjectId, ObjectKind, Operation, OperationKind, Scalar, Space, Stmt, walk,
    wrap,
};

pub(super) struct Tables {
    /// The type and range of all that is stored to a private object; `None` if it is no table.
    stored: FxHashMap<ObjectId, Option<(Scalar, Interval)>>,
    data: FxHashMap<(ObjectId, Scalar), Interval>,
}

/// The type of an access to one whole, aligned integer.
fn element(operation: &Operation) -> Option<Scalar> {
    operation
        .ty
        .integer()
        .filter(|scalar| operation.align == scalar.size())
}

impl Tables {
    pub fn of(module: &Module) -> Self {
        let (mut stored, mut indirect) = (FxHashMap::default(), Vec::new());
        let mut note = |stmt: &Stmt| {
            let Stmt::Access(access) = stmt else { return };
            let operation = &access.operation;
            if operation.space != Space::Private || !operation.writes() {
                return;
            }
            let ExprKind::Base(object) = module.exprs[access.base].kind else {
                return indirect.push(access.base);
            };
            let value = match operation.kind {
                OperationKind::Store(value) => element(operation).zip(module.constant(value)),
                _ => None,
            };
            // It starts as zero, and a stray load gives that too.
            let known = stored
                .entry(object)
                .or_insert(value.map(|it| (it.0, Interval::point(0))));
            *known = match (*known, value) {
                (Some((scalar, range)), Some((same, value))) if scalar == same => {
                    Some((scalar, range.join(Interval::point(value))))
                }
                _ => None,
            };
        };
        for (_, function) in module.functions.iter() {
            walk::each(&function.body, &mut note);
        }
        if !indirect.is_empty() && stored.values().any(Option::is_some) {
            Flow::new(module).trace(indirect, |kind| {
                if let ExprKind::Base(object) = *kind {
                    stored.insert(object, None);
                }
            });
        }
        Self {
            stored,
            data: FxHashMap::default(),
        }
    }

    /// What a load from an object can give, zero for a stray one included.
    pub fn range(
        &mut self,
        module: &Module,
        id: ObjectId,
        operation: &Operation,
    ) -> Option<Interval> {
        let scalar =
            element(operation).filter(|_| matches!(operation.kind, OperationKind::Load(_)))?;
        let object = &module.objects[id];
        let ObjectKind::Data { bytes, pointers } = &object.kind else {
            // A packed pointer could lead a store to one that is in the frame.
            let (stored, range) = (*self.stored.get(&id)?).filter(|_| !object.in_frame)?;
            return (stored == scalar).then_some(range);
        };
        let entry = |chunk: &[u8]| {
            let bits = chunk
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | i128::from(byte));
            Interval::point(wrap(bits, scalar))
        };
        let hull = || {
            let entries = bytes.chunks(scalar.size() as usize).map(entry);
            entries.fold(Interval::point(0), Interval::join)
        };
        pointers
            .is_empty()
            .then(|| *self.data.entry((id, scalar)).or_insert_with(hull))
    }
}
