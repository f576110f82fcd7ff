//! The one place that knows what each statement contains, reads and assigns.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Block, ExprId, ExprKind, FunctionId, ImageOpKind, Module, RegId, Report, Stmt};

impl Stmt {
    /// The blocks directly inside, in source order.
    pub fn blocks(&self) -> SmallVec<[&Block; 2]> {
        match self {
            Self::If(it) => smallvec![&it.then, &it.otherwise],
            Self::Loop(it) => smallvec![&it.body, &it.step],
            Self::Switch(it) => it.cases.iter().map(|case| &case.body).collect(),
            Self::Items(it) => smallvec![&it.body],
            _ => SmallVec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> SmallVec<[&mut Block; 2]> {
        match self {
            Self::If(it) => smallvec![&mut it.then, &mut it.otherwise],
            Self::Loop(it) => smallvec![&mut it.body, &mut it.step],
            Self::Switch(it) => it.cases.iter_mut().map(|case| &mut case.body).collect(),
            Self::Items(it) => smallvec![&mut it.body],
            _ => SmallVec::new(),
        }
    }

    /// Calls `visit` on each expression that the statement itself may evaluate.
    pub fn reads(&self, mut visit: impl FnMut(ExprId)) {
        let reported = |report: Option<Report>| report.into_iter().flat_map(|report| report.values);
        match self {
            Self::Assign(_, value) | Self::AssignLanes(_, _, value) | Self::Vote(_, value) => {
                visit(*value)
            }
            Self::TwoResults { args, .. } => args.iter().copied().for_each(visit),
            Self::Unguarded(request) => {
                request.pointer.parts().into_iter().for_each(&mut visit);
                request.lane.iter().for_each(|lane| visit(lane.0));
                request.operation.operands().into_iter().for_each(visit);
            }
            Self::Access(access) => {
                [access.base, access.size, access.index]
                    .into_iter()
                    .chain(reported(access.report))
                    .for_each(&mut visit);
                access
                    .guards
                    .iter()
                    .for_each(|guard| visit(guard.condition));
                access.operation.operands().into_iter().for_each(visit);
            }
            Self::Image(op) => {
                op.guards.iter().for_each(|guard| visit(guard.condition));
                let last = match op.kind {
                    ImageOpKind::Read { sampler, .. } => sampler,
                    ImageOpKind::Write(value) => Some(value),
                };
                [op.image, op.coordinates]
                    .into_iter()
                    .chain(last)
                    .chain(reported(op.report))
                    .for_each(visit);
            }
            Self::Print(it) => it.args.iter().copied().for_each(visit),
            Self::Call(call) => call.args.iter().copied().for_each(visit),
            Self::If(it) => visit(it.condition),
            Self::Loop(it) => it.condition.into_iter().for_each(visit),
            Self::Switch(it) => visit(it.value),
            Self::Items(it) => it
                .counters
                .iter()
                .flat_map(|counter| counter.range)
                .for_each(visit),
            Self::Fault(_, report, place) => {
                report.values.into_iter().chain(*place).for_each(visit)
            }
            Self::Restore { item, .. } => visit(*item),
            Self::Save { item, value, .. } => [*item, *value].into_iter().for_each(visit),
            Self::Declare(_)
            | Self::Zero(_)
            | Self::ClearLocal(_)
            | Self::Break
            | Self::Continue
            | Self::Return
            | Self::Barrier { .. }
            | Self::Fence(..)
            | Self::Progress
            | Self::Tripped(_)
            | Self::BudgetSpent(_) => {}
        }
    }

    /// Calls `visit` on each register that the statement itself assigns, wholly or in part.
    pub fn assigns(&self, mut visit: impl FnMut(RegId)) {
        match self {
            Self::Assign(reg, _)
            | Self::AssignLanes(reg, ..)
            | Self::Vote(reg, _)
            | Self::Restore { reg, .. } => visit(*reg),
            Self::TwoResults { result, out, .. } => [*result, *out].into_iter().for_each(visit),
            Self::Unguarded(request) => request.operation.result().into_iter().for_each(visit),
            Self::Access(access) => access.operation.result().into_iter().for_each(visit),
            Self::Image(op) => {
                if let ImageOpKind::Read { result, .. } = op.kind {
                    visit(result);
                }
            }
            Self::Print(it) => visit(it.result),
            Self::Call(call) => call.results.iter().copied().for_each(visit),
            Self::Declare(_)
            | Self::Zero(_)
            | Self::ClearLocal(_)
            | Self::If(_)
            | Self::Loop(_)
            | Self::Switch(_)
            | Self::Break
            | Self::Continue
            | Self::Return
            | Self::Barrier { .. }
            | Self::Items(_)
            | Self::Save { .. }
            | Self::Progress
            | Self::Tripped(_)
            | Self::BudgetSpent(_)
            | Self::Fault(..)
            | Self::Fence(..) => {}
        }
    }

    /// The statement as a block.
    pub fn alone(&self) -> &[Self] {
        std::slice::from_ref(self)
    }

    pub fn is_jump(&self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return)
    }
}

/// Visits every statement at any depth, parents first.
pub(crate) fn each<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        for inner in stmt.blocks() {
            each(inner, visit);
        }
    }
}

/// Whether `test` holds for a statement at any depth.
pub(crate) fn any(block: &[Stmt], test: &impl Fn(&Stmt) -> bool) -> bool {
    block
        .iter()
        .any(|stmt| test(stmt) || stmt.blocks().iter().any(|inner| any(inner, test)))
}

/// The number of statements at any depth.
pub(crate) fn count(block: &[Stmt]) -> usize {
    let mut count = 0;
    each(block, &mut |_| count += 1);
    count
}

/// Has `replace` put what it likes in the place of each statement, at any depth, innermost first.
pub(crate) fn replace_each(block: &mut Block, replace: &mut impl FnMut(Stmt, &mut Block)) {
    each_block_mut(block, &mut |block| {
        let old = std::mem::replace(block, Block::with_capacity(block.len()));
        old.into_iter().for_each(|stmt| replace(stmt, block));
    });
}

/// Visits every block at any depth, innermost first.
pub(crate) fn each_block_mut(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for stmt in block.iter_mut() {
        for inner in stmt.blocks_mut() {
            each_block_mut(inner, visit);
        }
    }
    visit(block);
}

/// Visits every statement at any depth, innermost first.
pub(crate) fn each_mut(block: &mut [Stmt], visit: &mut impl FnMut(&mut Stmt)) {
    for inner in block.iter_mut().flat_map(Stmt::blocks_mut) {
        each_mut(inner, visit);
    }
    block.iter_mut().for_each(visit);
}

/// The kinds of jump that leave a block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jumps {
    pub breaks: bool,
    pub continues: bool,
    pub returns: bool,
}

impl Jumps {
    pub fn of(block: &[Stmt]) -> Self {
        let mut jumps = Self::default();
        for stmt in block {
            jumps.breaks |= matches!(stmt, Stmt::Break);
            jumps.continues |= matches!(stmt, Stmt::Continue);
            jumps.returns |= matches!(stmt, Stmt::Return);
            for inner in stmt.blocks() {
                let inner = Self::of(inner);
                jumps.breaks |= inner.breaks && matches!(stmt, Stmt::If(_) | Stmt::Items(_));
                jumps.continues |= inner.continues && !matches!(stmt, Stmt::Loop(_));
                jumps.returns |= inner.returns;
            }
        }
        jumps
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
            returns: self.returns || other.returns,
        }
    }

    pub fn any(self) -> bool {
        self.breaks || self.continues || self.returns
    }
}

impl Module {
    /// Whether a block can reach a barrier, in a helper too.
    pub fn has_barrier(&self, block: &[Stmt]) -> bool {
        block.iter().any(|stmt| match stmt {
            Stmt::Barrier { .. } | Stmt::Vote(..) => true,
            Stmt::Call(call) => self.functions[call.callee].syncs,
            _ => stmt.blocks().iter().any(|inner| self.has_barrier(inner)),
        })
    }

    /// The parameters of a function that its body never assigns.
    pub fn unchanged_params(&self, function: FunctionId, body: &[Stmt]) -> FxHashSet<RegId> {
        let mut params: FxHashSet<_> = self.functions[function].params.iter().copied().collect();
        each(body, &mut |stmt| {
            stmt.assigns(|reg| _ = params.remove(&reg))
        });
        params
    }

    /// Visits an expression and all below it, parents first.
    pub fn each_node(&self, root: ExprId, visit: &mut impl FnMut(&ExprKind)) {
        let kind = &self.exprs[root].kind;
        visit(kind);
        kind.each_operand(|operand| self.each_node(operand, visit));
    }

    /// Visits every node that a block reads, at any depth.
    pub fn each_node_in(&self, block: &[Stmt], visit: &mut impl FnMut(&ExprKind)) {
        each(block, &mut |stmt| {
            stmt.reads(|root| self.each_node(root, visit))
        });
    }

    /// Whether an expression reads a register for which `test` holds.
    pub fn mentions(&self, root: ExprId, test: &impl Fn(RegId) -> bool) -> bool {
        match &self.exprs[root].kind {
            ExprKind::Reg(reg) => test(*reg),
            kind => kind.any_operand(|operand| self.mentions(operand, test)),
        }
    }
}
