//! Leaves out of the whole kernel the work-items that `if (x >= width) return;` sends away at its start.
//!
//! What follows the test is then under no branch, so its uniform loops can go around the loops over
//! work-items. Nothing with an effect comes before the test, so those that fail it need not run at all.

use rustc_hash::FxHashSet;

use super::ids::Ids;
use super::narrow::Narrower;
use super::recompute::Recipes;
use crate::ir::{BinaryOp, Block, If, Module, RegId, Stmt};

/// `prologue` gets the new bounds, and the uniform values that come before the last test.
pub(super) fn run(
    m: &mut Module,
    body: &mut Block,
    ids: &mut Ids,
    single: &FxHashSet<RegId>,
    prologue: &mut Block,
) {
    // Registers that are single and that the body has not assigned so far come from the prologue.
    let mut varying: FxHashSet<RegId> = ids.counters().collect();
    let (mut recipes, mut uniform, mut kept) = (Recipes::default(), Block::new(), Block::new());
    let mut rest = std::mem::take(body);
    rest.reverse();
    while let Some(stmt) = rest.pop() {
        let is_uniform = |reg| single.contains(&reg) && !varying.contains(&reg);
        match stmt {
            Stmt::Assign(reg, value)
                if single.contains(&reg)
                    && m.ty(value).scalar().is_some()
                    && !m.mentions(value, &|reg| !is_uniform(reg)) =>
            {
                uniform.push(stmt)
            }
            Stmt::Assign(reg, value) => {
                if single.contains(&reg) {
                    let is_given = |reg| is_uniform(reg) || ids.counters().any(|it| it == reg);
                    recipes.add(m, reg, value, &is_given);
                }
                varying.insert(reg);
                kept.push(stmt);
            }
            Stmt::Zero(_) => kept.push(stmt),
            Stmt::If(it)
                if let Some(stays) = stays_if(&it, rest.is_empty())
                    && let narrower = (Narrower {
                        ids,
                        recipes: &recipes,
                        is_uniform: &is_uniform,
                    })
                    && let Some(tests) = narrower.split(m, it.condition, stays) =>
            {
                prologue.append(&mut uniform);
                let mut counters = ids.loops();
                tests.apply(m, &mut counters, prologue);
                for (new, old) in counters.iter().zip(ids.loops()) {
                    if new.range != old.range {
                        let is_empty = m.binary(BinaryOp::Ge, new.range[0], new.range[1]);
                        prologue.push(Stmt::when(is_empty, vec![Stmt::Return]));
                    }
                }
                ids.restrict(counters);
                match tests.rest {
                    Some(other) if stays => rest.push(Stmt::when(other, it.then)),
                    Some(other) => rest.push(Stmt::when(m.not(other), vec![Stmt::Return])),
                    None if stays => rest.extend(it.then.into_iter().rev()),
                    None => {}
                }
            }
            _ => {
                kept.push(stmt);
                break;
            }
        }
    }
    *body = [uniform, kept].concat();
    body.extend(rest.into_iter().rev());
}

/// If one way out of the branch ends the kernel: the truth value that takes the other.
fn stays_if(it: &If, is_last: bool) -> Option<bool> {
    match (&it.then[..], &it.otherwise[..]) {
        ([Stmt::Return], []) => Some(false),
        (_, []) if is_last => Some(true),
        _ => None,
    }
}
