//! Recognises how a loop changes its integer registers.

use rustc_hash::FxHashMap;

use crate::ir::walk::{self, Jumps};
use crate::ir::{BinaryOp, ExprId, ExprKind, Loop, Module, RegId, Stmt};

/// Sums of two values up to this fit any 32-bit type.
const MAX_CYCLE: i128 = 1 << 24;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    /// Each whole iteration adds these invariant amounts, subtracting those marked.
    Linear(Vec<(ExprId, bool)>),
    /// Each iteration adds between the first and the second amount.
    Counts(i128, i128),
    /// It is only ever divided by a constant above one; by each whole iteration if `surely`.
    Shrinks {
        surely: bool,
    },
    /// Each whole iteration multiplies it by this constant above one.
    Grows(i128),
    /// Each assignment leaves it between zero and this, if it starts there, as with a ring's index.
    Cycles(i128),
    Other,
}

/// One assignment to a register.
struct Update {
    /// The operator and right operand, if it is `reg = reg op operand`.
    step: Option<(BinaryOp, ExprId)>,
    /// It happens exactly once in each whole iteration.
    surely: bool,
    /// It is in an inner loop.
    repeated: bool,
    /// It leaves the register between zero and this, given that it was between zero and `MAX_CYCLE`.
    at_most: Option<i128>,
}

pub(super) struct Changes {
    /// Every register that the loop assigns, in order.
    pub all: Vec<(RegId, Change)>,
}

impl Changes {
    pub fn of(module: &Module, it: &Loop) -> Self {
        let mut updates: FxHashMap<RegId, Vec<Update>> = FxHashMap::default();
        let mut surely = true;
        for stmt in &it.body {
            surely = surely && !Jumps::of(std::slice::from_ref(stmt)).continues;
            collect(module, stmt, surely, &mut updates);
        }
        it.step
            .iter()
            .for_each(|stmt| collect(module, stmt, true, &mut updates));
        let is_invariant = |id: ExprId| !module.mentions(id, &|reg| updates.contains_key(&reg));
        let mut all: Vec<_> = updates
            .iter()
            .map(|(&reg, list)| (reg, classify(module, list, &is_invariant)))
            .collect();
        all.sort_unstable_by_key(|entry| entry.0);
        Self { all }
    }

    pub fn get(&self, reg: RegId) -> Option<&Change> {
        self.all
            .binary_search_by_key(&reg, |entry| entry.0)
            .ok()
            .map(|at| &self.all[at].1)
    }

    pub fn is_invariant(&self, module: &Module, id: ExprId) -> bool {
        !module.mentions(id, &|reg| self.get(reg).is_some())
    }
}

fn collect(
    module: &Module,
    stmt: &Stmt,
    surely: bool,
    updates: &mut FxHashMap<RegId, Vec<Update>>,
) {
    if let Stmt::Loop(_) = stmt {
        let mut add = |stmt: &Stmt| {
            stmt.assigns(|reg| {
                updates.entry(reg).or_default().push(Update {
                    step: step_of(module, stmt),
                    at_most: bound_of(module, stmt),
                    surely: false,
                    repeated: true,
                })
            })
        };
        return walk::each(std::slice::from_ref(stmt), &mut add);
    }
    stmt.assigns(|reg| {
        updates.entry(reg).or_default().push(Update {
            step: step_of(module, stmt),
            at_most: bound_of(module, stmt),
            surely,
            repeated: false,
        })
    });
    for inner in stmt.blocks().into_iter().flatten() {
        collect(module, inner, false, updates);
    }
}

fn step_of(module: &Module, stmt: &Stmt) -> Option<(BinaryOp, ExprId)> {
    let &Stmt::Assign(reg, mut value) = stmt else {
        return None;
    };
    let size = module.regs[reg].ty.integer()?.size();
    // A sum worked out in a wider integer type is the same modulo the register's.
    let uncast = |id: ExprId| match module.exprs[id].kind {
        ExprKind::Cast(inner)
            if module
                .ty(inner)
                .integer()
                .is_some_and(|from| from.size() >= size) =>
        {
            inner
        }
        _ => id,
    };
    let is_cast = uncast(value) != value;
    value = uncast(value);
    let is_reg = |id: ExprId| module.exprs[uncast(id)].kind == ExprKind::Reg(reg);
    match module.exprs[value].kind {
        ExprKind::Binary(op, left, right)
            if is_reg(left) && (!is_cast || matches!(op, BinaryOp::Add | BinaryOp::Sub)) =>
        {
            Some((op, right))
        }
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Mul), left, right)
            if is_reg(right) && (!is_cast || op == BinaryOp::Add) =>
        {
            Some((op, left))
        }
        _ => None,
    }
}

/// For a constant, `x & mask` and `(reg + constant) % length`.
fn bound_of(module: &Module, stmt: &Stmt) -> Option<i128> {
    let &Stmt::Assign(reg, value) = stmt else {
        return None;
    };
    let scalar = module.regs[reg]
        .ty
        .integer()
        .filter(|scalar| scalar.size() >= 4)?;
    let small = |id: ExprId| {
        module
            .constant(id)
            .filter(|value| (0..=MAX_CYCLE).contains(value))
    };
    let is_ahead = |id: ExprId| matches!(module.exprs[id].kind, ExprKind::Binary(BinaryOp::Add, left, right) if module.exprs[left].kind == ExprKind::Reg(reg) && small(right).is_some());
    match module.exprs[value].kind {
        ExprKind::Binary(BinaryOp::And, _, mask) => small(mask),
        ExprKind::Binary(BinaryOp::Rem, left, length) if !scalar.is_signed() || is_ahead(left) => {
            small(length)
        }
        _ => small(value),
    }
    .map(|bound| {
        if matches!(
            module.exprs[value].kind,
            ExprKind::Binary(BinaryOp::Rem, ..)
        ) {
            (bound - 1).max(0)
        } else {
            bound
        }
    })
}

fn classify(module: &Module, updates: &[Update], is_invariant: &impl Fn(ExprId) -> bool) -> Change {
    if let Some(bound) = updates
        .iter()
        .try_fold(0, |bound, update| Some(update.at_most?.max(bound)))
    {
        return Change::Cycles(bound);
    }
    let Some(steps) = updates
        .iter()
        .map(|update| update.step)
        .collect::<Option<Vec<_>>>()
    else {
        return Change::Other;
    };
    let is_sum = steps
        .iter()
        .all(|step| matches!(step.0, BinaryOp::Add | BinaryOp::Sub));
    if is_sum
        && updates.iter().all(|update| update.surely)
        && steps.iter().all(|step| is_invariant(step.1))
    {
        return Change::Linear(
            steps
                .iter()
                .map(|&(op, amount)| (amount, op == BinaryOp::Sub))
                .collect(),
        );
    }
    let constant = |&(op, operand): &(BinaryOp, ExprId)| {
        Some((
            op,
            module.constant(operand)?,
            i128::from(module.ty(operand).size() * 8),
        ))
    };
    let Some(constants) = steps.iter().map(constant).collect::<Option<Vec<_>>>() else {
        return Change::Other;
    };
    if is_sum && updates.iter().all(|update| !update.repeated) {
        let amounts = constants
            .iter()
            .map(|&(op, amount, _)| if op == BinaryOp::Sub { -amount } else { amount });
        return Change::Counts(
            amounts.clone().map(|amount| amount.min(0)).sum(),
            amounts.map(|amount| amount.max(0)).sum(),
        );
    }
    let shrinks = |&(op, by, bits): &(BinaryOp, i128, i128)| {
        (op == BinaryOp::Shr && (1..bits).contains(&by)) || (op == BinaryOp::Div && by > 1)
    };
    match constants[..] {
        _ if constants.iter().all(shrinks) => Change::Shrinks {
            surely: updates.iter().any(|update| update.surely),
        },
        [(BinaryOp::Shl, by @ 1..16, _)] if updates[0].surely => Change::Grows(1 << by),
        [(BinaryOp::Mul, by @ 2..65536, _)] if updates[0].surely => Change::Grows(by),
        _ => Change::Other,
    }
}
