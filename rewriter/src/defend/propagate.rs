//! Finds the parts of pointers that never change, and puts their values in their place.
//!
//! Most pointers stay in one object and keep their type, so this leaves just an index. Lowering
//! assigns every part before it is read, so a register whose assignments all agree has that value.

use crate::ir::flow::{Flow, Source};
use crate::ir::{BinaryOp, ExprId, ExprKind, Module, RegId, Ty};

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Always(ExprId),
    Varies,
}

pub(super) fn run(module: &mut Module) {
    let known = solve(module);
    // Operands are older than their users, so one sweep folds whole trees.
    for id in module.exprs.ids() {
        let (ty, kind) = (module.ty(id), module.exprs[id].kind.clone());
        let better = match kind {
            ExprKind::Reg(reg) => match known[reg.index()] {
                Known::Always(value) => Some(value),
                _ => None,
            },
            ExprKind::Relate { op, parts, stride } => Some(relate(module, op, parts, stride)),
            _ => module.fold(ty, &kind),
        };
        if let Some(better) = better {
            module.exprs[id] = module.exprs[better].clone();
        }
    }
}

fn solve(module: &Module) -> Vec<Known> {
    let flow = Flow::new(module);
    let is_part = |reg: RegId| module.regs[reg].part.is_some();
    // Only a constant means the same on both sides of a call.
    let mut crosses_call = vec![false; module.regs.len()];
    for (_, function) in module.functions.iter() {
        function
            .params
            .iter()
            .chain(&function.results)
            .for_each(|reg| crosses_call[reg.index()] = true);
    }
    let mut users = vec![Vec::new(); module.regs.len()];
    let mut work = Vec::new();
    for reg in module.regs.ids().filter(|&reg| is_part(reg)) {
        for &source in &flow.sources[reg.index()] {
            match source {
                Source::Result(from) => users[from.index()].push(reg),
                Source::Expr(id) => match module.exprs[id].kind {
                    ExprKind::Reg(from) if is_part(from) => users[from.index()].push(reg),
                    // A kernel's sizes and tags are set once, at its start.
                    ExprKind::Reg(from) if module.regs[from].fixed => {
                        work.push((reg, Known::Always(id)))
                    }
                    ExprKind::Int(_) | ExprKind::Zero | ExprKind::Base(_) | ExprKind::Tag(_) => {
                        work.push((reg, Known::Always(id)))
                    }
                    _ => work.push((reg, Known::Varies)),
                },
            }
        }
    }
    let mut known = vec![Known::Nothing; module.regs.len()];
    while let Some((reg, offered)) = work.pop() {
        let old = known[reg.index()];
        let new = match (old, offered) {
            (_, Known::Always(id))
                if crosses_call[reg.index()] && module.constant(id).is_none() =>
            {
                Known::Varies
            }
            (Known::Nothing, _) => offered,
            (Known::Always(a), Known::Always(b)) if module.same_leaf(a, b) => old,
            _ => Known::Varies,
        };
        if new != old {
            known[reg.index()] = new;
            work.extend(users[reg.index()].iter().map(|&user| (user, new)));
        }
    }
    known
}

fn relate(
    module: &mut Module,
    op: BinaryOp,
    [left_bytes, left, right_bytes, right]: [ExprId; 4],
    stride: u64,
) -> ExprId {
    let (left, right, unit) = if module.same_leaf(left_bytes, right_bytes) {
        (left, right, 1)
    } else {
        (
            module.offset(left_bytes, left, stride),
            module.offset(right_bytes, right, stride),
            stride,
        )
    };
    if op == BinaryOp::Sub {
        let distance = module.binary(op, left, right);
        let distance = module.cast(Ty::LONG, distance);
        return module.with(distance, BinaryOp::Div, unit.into());
    }
    let (left, right) = (module.cast(Ty::LONG, left), module.cast(Ty::LONG, right));
    module.binary(op, left, right)
}
