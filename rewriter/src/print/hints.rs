//! Names for temporaries, from what they hold. Only those with one name are numbered, so an edit
//! renames few others.

use rustc_hash::FxHashMap;

use crate::ir::{ExprId, ExprKind, Function, Module, OperationKind, RegId, Stmt, Ty, walk};

pub(super) fn of(m: &Module, function: &Function) -> FxHashMap<RegId, String> {
    let mut hints = FxHashMap::default();
    let mut suggest = |reg: Option<RegId>, parts: &[&str]| {
        if let Some(reg) = reg.filter(|&reg| m.regs[reg].name.is_empty()) {
            let parts = parts.iter().copied().filter(|it| !it.is_empty());
            hints
                .entry(reg)
                .or_insert_with(|| parts.collect::<Vec<_>>().join("_"));
        }
    };
    function
        .results
        .iter()
        .for_each(|&reg| suggest(Some(reg), &["result"]));
    walk::each(&function.body, &mut |stmt| match *stmt {
        Stmt::Assign(reg, value) if let ExprKind::Query(query, axis) = m.exprs[value].kind => {
            suggest(
                Some(reg),
                &[
                    query.name().trim_start_matches("get_"),
                    ["x", "y", "z"][usize::from(axis)],
                ],
            )
        }
        Stmt::Assign(reg, value) if let ExprKind::Lookup(_, tag) = m.exprs[value].kind => {
            suggest(register(m, tag), &["pointee_tag"]);
            suggest(
                Some(reg),
                &[
                    "pointee",
                    if m.ty(value) == Ty::ULONG {
                        "size"
                    } else {
                        "base"
                    },
                ],
            );
        }
        Stmt::Access(ref access) => {
            let (object, constant) = (name(m, access.base), m.constant(access.index));
            let constant = constant.filter(|&it| it < 1 << 16).map(|it| it.to_string());
            let what = match (&access.operation.kind, name(m, access.index)) {
                (OperationKind::Atomic(..), _) => "old",
                (_, "") => constant
                    .as_deref()
                    .filter(|_| !object.is_empty())
                    .unwrap_or("value"),
                (_, index) if object.is_empty() || index == object => "value",
                (_, index) => index,
            };
            suggest(register(m, access.index), &[object, "index"]);
            suggest(access.operation.result(), &[object, what]);
        }
        Stmt::Image(ref op) => {
            stmt.assigns(|reg| suggest(Some(reg), &[name(m, op.image), "pixel"]))
        }
        Stmt::Call(ref call) => {
            stmt.assigns(|reg| suggest(Some(reg), &[&m.functions[call.callee].name, "result"]))
        }
        Stmt::Vote(reg, _) => suggest(Some(reg), &["any_on"]),
        _ => {}
    });
    // A load without a branch gives any value, from which its own is then chosen.
    walk::each(&function.body, &mut |stmt| {
        if let Stmt::Assign(reg, value) = *stmt
            && let ExprKind::Select(_, chosen, zero) = m.exprs[value].kind
            && let ExprKind::Reg(loaded) = m.exprs[chosen].kind
            && matches!(m.exprs[zero].kind, ExprKind::Int(0) | ExprKind::Zero)
            && loaded > reg
            && let Some(hint) = hints.get(&loaded).cloned()
        {
            hints.insert(loaded, format!("{hint}_or_first"));
            hints.extend(m.regs[reg].name.is_empty().then_some((reg, hint)));
        }
    });
    hints
}

fn bare(m: &Module, id: ExprId) -> ExprId {
    match m.exprs[id].kind {
        ExprKind::Cast(operand) | ExprKind::Select(_, operand, _) if m.ty(id) == Ty::ULONG => {
            bare(m, operand)
        }
        _ => id,
    }
}

fn register(m: &Module, id: ExprId) -> Option<RegId> {
    match m.exprs[bare(m, id)].kind {
        ExprKind::Reg(reg) => Some(reg),
        _ => None,
    }
}

/// The author's name for an object or a variable; otherwise empty.
fn name(m: &Module, id: ExprId) -> &str {
    match m.exprs[id].kind {
        ExprKind::Base(object) => &m.objects[object].name,
        _ => register(m, id).map_or("", |reg| &m.regs[reg].name),
    }
}
