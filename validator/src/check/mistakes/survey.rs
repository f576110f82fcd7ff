//! What lies inside each statement, found without walking it. A statement's expressions are
//! neighbours in their arena, so what they do is a slice of one list.

use std::ops::Range;

use crate::hir::{ExprId, ExprKind, StmtId, StmtKind, Tree, VarId};

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub var: VarId,
    /// It needs the old value, as `+=` does.
    pub is_update: bool,
}

/// The expressions of a statement, and the jumps that leave it.
#[derive(Clone, Default)]
pub(super) struct Extent {
    exprs: Range<usize>,
    pub breaks: bool,
    pub continues: bool,
    pub returns: bool,
}

pub(super) struct Survey {
    extents: Vec<Extent>,
    /// With `writers`: each assignment to a variable or a part of it, and each taking of its address.
    writes: Vec<Write>,
    writers: Vec<usize>,
    /// The expressions that are or may hold a barrier, and those that ask for a work-item's id.
    barriers: Vec<usize>,
    ids: Vec<usize>,
    /// Whether a pointer to each variable is kept or passed on.
    pub escapes: Vec<bool>,
}

/// The array in a pointer that `a[i]` or `*a` makes.
pub(super) fn subscripted(tree: &Tree, mut pointer: ExprId) -> Option<(ExprId, ExprId)> {
    if let ExprKind::Offset { pointer: start, .. } = tree.exprs[pointer].kind {
        pointer = start;
    }
    match tree.exprs[pointer].kind {
        ExprKind::AddressOf(array) => Some((pointer, array)),
        _ => None,
    }
}

impl Survey {
    pub fn of(tree: &Tree) -> Self {
        let mut survey = Self {
            extents: Vec::with_capacity(tree.stmts.len()),
            writes: Vec::new(),
            writers: Vec::new(),
            barriers: Vec::new(),
            ids: Vec::new(),
            escapes: vec![false; tree.vars.len()],
        };
        let mut is_subscripted = vec![false; tree.exprs.len()];
        for (_, expr) in tree.exprs.iter() {
            if let ExprKind::Deref(pointer) = expr.kind
                && let Some((decay, _)) = subscripted(tree, pointer)
            {
                is_subscripted[decay.index()] = true;
            }
        }
        // The oldest expression in each, and the variable that each place is a part of.
        let mut firsts: Vec<usize> = Vec::with_capacity(tree.exprs.len());
        let mut roots: Vec<Option<VarId>> = Vec::with_capacity(tree.exprs.len());
        for (id, expr) in tree.exprs.iter() {
            let mut first = id.index();
            expr.kind
                .each_operand(|operand| first = first.min(firsts[operand.index()]));
            firsts.push(first);
            roots.push(match expr.kind {
                ExprKind::Var(var) => Some(var),
                ExprKind::Member { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Lane { base, .. } => roots[base.index()],
                ExprKind::Deref(pointer) => {
                    subscripted(tree, pointer).and_then(|(_, array)| roots[array.index()])
                }
                _ => None,
            });
            match expr.kind {
                ExprKind::Assign { target, .. } => survey.write(id, roots[target.index()], false),
                ExprKind::Update { target, .. } => survey.write(id, roots[target.index()], true),
                ExprKind::AddressOf(place) if !is_subscripted[id.index()] => {
                    survey.write(id, roots[place.index()], false);
                    roots[place.index()].inspect(|var| survey.escapes[var.index()] = true);
                }
                ExprKind::Builtin("get_global_id" | "get_local_id", _) => {
                    survey.ids.push(id.index())
                }
                ExprKind::Builtin("barrier" | "wait_group_events", _) | ExprKind::Call(..) => {
                    survey.barriers.push(id.index())
                }
                _ => {}
            }
        }
        for (_, stmt) in tree.stmts.iter() {
            let extent = survey.measure(&stmt.kind, &firsts);
            survey.extents.push(extent);
        }
        survey
    }

    fn write(&mut self, writer: ExprId, var: Option<VarId>, is_update: bool) {
        self.writes.extend(var.map(|var| Write { var, is_update }));
        self.writers.extend(var.map(|_| writer.index()));
    }

    fn measure(&self, stmt: &StmtKind, firsts: &[usize]) -> Extent {
        let mut extent = Extent {
            breaks: matches!(stmt, StmtKind::Break),
            continues: matches!(stmt, StmtKind::Continue),
            returns: matches!(stmt, StmtKind::Return(_)),
            ..Extent::default()
        };
        stmt.each_expr(|expr| extent.cover(firsts[expr.index()]..expr.index() + 1));
        stmt.each_child(|child| {
            let inner = &self.extents[child.index()];
            let is_loop = matches!(stmt, StmtKind::Loop { .. });
            extent.cover(inner.exprs.clone());
            extent.breaks |= inner.breaks && !is_loop && !matches!(stmt, StmtKind::Switch { .. });
            extent.continues |= inner.continues && !is_loop;
            extent.returns |= inner.returns;
        });
        extent
    }

    pub fn extent(&self, stmt: StmtId) -> Extent {
        self.extents[stmt.index()].clone()
    }

    pub fn writes(&self, extent: &Extent) -> &[Write] {
        &self.writes[extent.among(&self.writers)]
    }

    pub fn may_have_barrier(&self, extent: &Extent) -> bool {
        !extent.among(&self.barriers).is_empty()
    }

    pub fn asks_for_id(&self, extent: &Extent) -> bool {
        !extent.among(&self.ids).is_empty()
    }
}

impl Extent {
    fn cover(&mut self, exprs: Range<usize>) {
        if self.exprs.is_empty() {
            self.exprs = exprs;
        } else if !exprs.is_empty() {
            self.exprs = self.exprs.start.min(exprs.start)..self.exprs.end.max(exprs.end);
        }
    }

    /// The positions in a sorted list of the expressions that are inside.
    fn among(&self, sorted: &[usize]) -> Range<usize> {
        let position = |end| sorted.partition_point(|&expr| expr < end);
        position(self.exprs.start)..position(self.exprs.end)
    }
}
