//! Changing code that has been built: the counterparts of [`walk`](super::walk).

use super::{
    ExprId, ExprKind, FunctionId, ImageOpKind, Module, OperationKind, RegId, Report, Stmt, walk,
};

impl ExprKind {
    pub fn operands_mut(&mut self) -> smallvec::SmallVec<[&mut ExprId; 4]> {
        match self {
            Self::Int(_)
            | Self::Float(_)
            | Self::Zero
            | Self::Sampler(_)
            | Self::Channel(_)
            | Self::Reg(_)
            | Self::Base(_)
            | Self::Tag(_)
            | Self::Query(..) => Default::default(),
            Self::Unary(_, a)
            | Self::Cast(a)
            | Self::Convert { operand: a, .. }
            | Self::Reinterpret(a)
            | Self::Swizzle(a, _)
            | Self::Saturate(a, _)
            | Self::Lookup(_, a)
            | Self::Cell(_, a) => smallvec::smallvec![a],
            Self::Binary(_, a, b) | Self::Logical(_, a, b) | Self::Pack(a, b) => {
                smallvec::smallvec![a, b]
            }
            Self::Select(a, b, c) => smallvec::smallvec![a, b, c],
            Self::Vector(list) | Self::Call(_, list) | Self::Support(_, list) => {
                list.iter_mut().collect()
            }
            Self::Relate { parts, .. } => parts.iter_mut().collect(),
        }
    }
}

impl Stmt {
    /// Like [`reads`](Self::reads).
    pub fn reads_mut(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        let mut all = |ids: &mut dyn Iterator<Item = &mut ExprId>| ids.for_each(&mut visit);
        fn reported(report: &mut Option<Report>) -> impl Iterator<Item = &mut ExprId> {
            report.iter_mut().flat_map(|report| &mut report.values)
        }
        match self {
            Self::Assign(_, value) | Self::AssignLanes(_, _, value) | Self::Vote(_, value) => {
                visit(value)
            }
            Self::TwoResults { args, .. } => all(&mut args.iter_mut()),
            Self::Unguarded(request) => {
                all(&mut request.pointer.parts_mut().into_iter());
                all(&mut request.lane.iter_mut().map(|lane| &mut lane.0));
                all(&mut request.operation.kind.operands_mut().into_iter());
            }
            Self::Access(it) => {
                all(&mut [&mut it.base, &mut it.size, &mut it.index].into_iter());
                all(&mut it.guards.iter_mut().map(|guard| &mut guard.condition));
                all(&mut it.operation.kind.operands_mut().into_iter());
                all(&mut reported(&mut it.report));
            }
            Self::Image(op) => {
                all(&mut op.guards.iter_mut().map(|guard| &mut guard.condition));
                let last = match &mut op.kind {
                    ImageOpKind::Read { sampler, .. } => sampler.as_mut(),
                    ImageOpKind::Write(value) => Some(value),
                };
                all(&mut [&mut op.image, &mut op.coordinates].into_iter().chain(last));
                all(&mut reported(&mut op.report));
            }
            Self::Print(it) => all(&mut it.args.iter_mut()),
            Self::Call(call) => all(&mut call.args.iter_mut()),
            Self::If(it) => visit(&mut it.condition),
            Self::Loop(it) => all(&mut it.condition.iter_mut()),
            Self::Switch(it) => visit(&mut it.value),
            Self::Items(it) => all(&mut it
                .counters
                .iter_mut()
                .flat_map(|counter| &mut counter.range)),
            Self::Fault(_, report, place) => all(&mut report.values.iter_mut().chain(place)),
            Self::Restore { item, .. } => visit(item),
            Self::Save { item, value, .. } => all(&mut [item, value].into_iter()),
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

    /// Like [`assigns`](Self::assigns).
    pub fn assigns_mut(&mut self, mut visit: impl FnMut(&mut RegId)) {
        match self {
            Self::Assign(reg, _)
            | Self::AssignLanes(reg, ..)
            | Self::Vote(reg, _)
            | Self::Restore { reg, .. } => visit(reg),
            Self::TwoResults { result, out, .. } => [result, out].into_iter().for_each(visit),
            Self::Unguarded(it) => it.operation.kind.result_mut().into_iter().for_each(visit),
            Self::Access(it) => it.operation.kind.result_mut().into_iter().for_each(visit),
            Self::Image(op) => {
                if let ImageOpKind::Read { result, .. } = &mut op.kind {
                    visit(result);
                }
            }
            Self::Print(it) => visit(&mut it.result),
            Self::Call(call) => call.results.iter_mut().for_each(visit),
            Self::Declare(_)
            | Self::Zero(_)
            | Self::ClearLocal(_)
            | Self::If(_)
            | Self::Loop(_)
            | Self::Switch(_)
            | Self::Items(_)
            | Self::Save { .. }
            | Self::Break
            | Self::Continue
            | Self::Return
            | Self::Barrier { .. }
            | Self::Fence(..)
            | Self::Progress
            | Self::Tripped(_)
            | Self::BudgetSpent(_)
            | Self::Fault(..) => {}
        }
    }
}

impl OperationKind {
    pub fn operands_mut(&mut self) -> smallvec::SmallVec<[&mut ExprId; 4]> {
        match self {
            Self::Load(_) => Default::default(),
            Self::Store(value) => smallvec::smallvec![value],
            Self::StoreLanes(lanes) => lanes.iter_mut().map(|lane| &mut lane.1).collect(),
            Self::Atomic(_, _, operands) => operands.iter_mut().collect(),
        }
    }

    fn result_mut(&mut self) -> Option<&mut RegId> {
        match self {
            Self::Load(result) | Self::Atomic(_, result, _) => Some(result),
            Self::Store(_) | Self::StoreLanes(_) => None,
        }
    }
}

impl Module {
    /// An expression with each node replaced for which `replace` gives another. What is not
    /// replaced keeps its defence.
    pub fn substitute(
        &mut self,
        id: ExprId,
        replace: &mut impl FnMut(&mut Self, ExprId) -> Option<ExprId>,
    ) -> ExprId {
        if let Some(new) = replace(self, id) {
            return new;
        }
        let (ty, mut kind) = (self.ty(id), self.exprs[id].kind.clone());
        for operand in kind.operands_mut() {
            *operand = self.substitute(*operand, replace);
        }
        if kind == self.exprs[id].kind {
            return id;
        }
        self.fold(ty, &kind).unwrap_or_else(|| {
            let new = self.node(ty, kind);
            self.exprs[new].defence = self.exprs[id].defence;
            new
        })
    }

    /// Like [`substitute`](Self::substitute), but below a node that is replaced too.
    pub fn substitute_upwards(
        &mut self,
        root: ExprId,
        replace: &mut dyn FnMut(&mut Self, ExprId) -> Option<ExprId>,
    ) -> ExprId {
        let new = self.substitute(root, &mut |m, id| {
            (id != root).then(|| m.substitute_upwards(id, replace))
        });
        replace(self, new).unwrap_or(new)
    }

    /// A copy of an expression that may be evaluated anywhere, since it rests on no proof.
    pub fn without_proofs(&mut self, id: ExprId) -> ExprId {
        let (ty, mut kind) = (self.ty(id), self.exprs[id].kind.clone());
        for operand in kind.operands_mut() {
            *operand = self.without_proofs(*operand);
        }
        let new = self.node(ty, kind);
        self.exprs[new].defence = self.hazard(new).map(|kind| self.check(kind));
        new
    }

    /// [`substitute`](Self::substitute) for all that a block reads.
    pub fn substitute_in(
        &mut self,
        block: &mut [Stmt],
        mut replace: impl FnMut(&mut Self, ExprId) -> Option<ExprId>,
    ) {
        walk::each_mut(block, &mut |stmt| {
            stmt.reads_mut(|id| *id = self.substitute(*id, &mut replace))
        });
    }

    /// Leaves the given leaves to be evaluated by kernels alone: each helper that needs one gets it
    /// as a parameter of that name.
    pub fn pass_down(&mut self, leaves: &[(ExprId, &str)]) {
        let mut passed: Vec<Vec<ExprId>> = vec![Vec::new(); self.functions.len()];
        let mut is_kernel = vec![false; self.functions.len()];
        for kernel in &self.kernels {
            is_kernel[kernel.function.index()] = true;
        }
        self.change_bodies(|module, id: FunctionId, body| {
            walk::each_mut(body, &mut |stmt| {
                if let Stmt::Call(call) = stmt {
                    call.args.extend(&passed[call.callee.index()]);
                }
            });
            if is_kernel[id.index()] {
                return;
            }
            let mut params = vec![None; leaves.len()];
            module.substitute_in(body, |m, node| {
                let is_same = |leaf: &(ExprId, &str)| m.exprs[leaf.0].kind == m.exprs[node].kind;
                let at = leaves.iter().position(is_same)?;
                let param = *params[at].get_or_insert_with(|| m.named(m.ty(node), leaves[at].1));
                Some(m.reg(param))
            });
            for (param, leaf) in params.into_iter().zip(leaves) {
                module.functions[id].params.extend(param);
                passed[id.index()].extend(param.map(|_| leaf.0));
            }
        });
    }
}
