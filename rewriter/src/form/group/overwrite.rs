//! Takes the branch out of a comparison that decides what local memory keeps, as in a sort or a
//! search for the largest. No CPU predicts it.
//!
//! ```c
//! x = t[i];  if (x > y) t[i] = y;
//! // becomes
//! x = t[i];  t[i] = x > y ? y : x;
//! ```
//!
//! Only one thread has a group's local memory, so nothing sees a value being stored again. Each new
//! store is a copy of the load before the branch, and so rests on no proof that the branch gave.

use crate::ir::{Access, Block, ExprId, If, Module, OperationKind, RegId, Space, Stmt, Ty, walk};

/// The most loads that are remembered, and the most statements in a branch.
const MAX_LOADS: usize = 4;
const MAX_STATEMENTS: usize = 12;

pub(super) fn run(m: &mut Module, body: &mut Block) {
    walk::each_mut(body, &mut |stmt| {
        if let Stmt::Items(it) = stmt {
            block(m, &mut it.body);
        }
    });
}

fn block(m: &mut Module, body: &mut Block) {
    // Those whose result and place still hold the same value.
    let mut loads: Vec<Access> = Vec::new();
    for mut stmt in std::mem::take(body) {
        if let Stmt::If(it) = &stmt
            && let Some(mut straight) = without_branch(m, it, &loads)
        {
            body.append(&mut straight);
            loads.clear();
            continue;
        }
        match &stmt {
            Stmt::Access(it) if it.operation.writes() => loads.clear(),
            Stmt::Access(_) | Stmt::Assign(..) => {
                stmt.assigns(|reg| loads.retain(|load| !depends_on(m, load, reg)))
            }
            _ => loads.clear(),
        }
        if let Stmt::Access(it) = &stmt
            && let OperationKind::Load(result) = it.operation.kind
            && loads.len() < MAX_LOADS
            && is_plain(m, it)
            && !is_placed_by(m, it, result)
        {
            loads.push(Access::clone(it));
        }
        stmt.blocks_mut().into_iter().for_each(|it| block(m, it));
        body.push(stmt);
    }
}

/// Whether it is to a scalar in local memory, and has no guard left.
fn is_plain(m: &Module, it: &Access) -> bool {
    it.operation.space == Space::Local
        && matches!(it.operation.ty, Ty::Num(_, 1))
        && !it.operation.volatile
        && it.guards.is_empty()
        && it.inside.is_none_or(|check| m.is_needless(check))
}

fn is_placed_by(m: &Module, it: &Access, reg: RegId) -> bool {
    [it.base, it.size, it.index]
        .into_iter()
        .any(|part| m.mentions(part, &|other| other == reg))
}

fn depends_on(m: &Module, load: &Access, reg: RegId) -> bool {
    load.operation.result() == Some(reg) || is_placed_by(m, load, reg)
}

fn is_same_place(m: &Module, a: &Access, b: &Access) -> bool {
    let index = |it: &Access| m.narrow(it.index).unwrap_or(it.index);
    m.same_leaf(a.base, b.base)
        && m.same_leaf(index(a), index(b))
        && (a.stride, a.displacement, a.operation.ty) == (b.stride, b.displacement, b.operation.ty)
}

/// The same without a branch, if all that it does is to move values between places just loaded.
fn without_branch(m: &mut Module, it: &If, loads: &[Access]) -> Option<Block> {
    if loads.is_empty() || !it.otherwise.is_empty() || it.then.len() > MAX_STATEMENTS {
        return None;
    }
    let (mut block, mut has_stored) = (Block::new(), false);
    let truth = m.truth(it.condition);
    let is_taken = m.spill(&mut block, truth);
    let assign = |m: &mut Module, reg: RegId, new: ExprId| {
        let old = m.reg(reg);
        Stmt::Assign(reg, m.select(is_taken, new, old))
    };
    for stmt in &it.then {
        let mut is_harmless = true;
        stmt.assigns(|reg| is_harmless &= !loads.iter().any(|load| depends_on(m, load, reg)));
        block.push(match *stmt {
            _ if !is_harmless => return None,
            Stmt::Assign(reg, value) if m.is_atom(value) && m.ty(value).scalar().is_some() => {
                assign(m, reg, value)
            }
            Stmt::Access(ref access) if is_plain(m, access) => {
                let load = loads.iter().find(|load| is_same_place(m, load, access))?;
                let loaded = m.reg(load.operation.result()?);
                match access.operation.kind {
                    OperationKind::Load(reg) if !has_stored => assign(m, reg, loaded),
                    OperationKind::Store(value) if m.is_atom(value) => {
                        has_stored = true;
                        let mut store = load.clone();
                        store.operation.kind =
                            OperationKind::Store(m.select(is_taken, value, loaded));
                        Stmt::Access(Box::new(store))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        });
    }
    has_stored.then_some(block)
}
