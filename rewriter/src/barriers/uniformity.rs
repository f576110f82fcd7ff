//! Finds the barriers that only some work-items of a group might reach.
//!
//! A register *varies* if work-items of one group may hold different values in it. Control is
//! *apart* where a varying condition, or a jump under one, may have parted the group. Memory always
//! varies, but for program-scope data: another work-item may write between two reads of it.

use rustc_hash::FxHashMap;

use super::mask::is_divergent;
use super::tiles::Tiles;
use crate::ir::walk::{self, Jumps};
use crate::ir::{
    Block, Call, ExprId, ExprKind, FunctionId, Loop, Module, ObjectKind, RegId, Span, Stmt,
};

/// After this many rounds on one loop, all that it assigns is taken to vary.
const ROUNDS: usize = 8;
/// Loops nested deeper than this are taken to part the group, which bounds the work on a nest.
const MAX_NEST: usize = 12;

/// Sets `divergent` on barriers and calls, and `entered_apart` on functions.
pub(crate) fn run(module: &mut Module, rigour: Rigour) {
    Analysis::run(module, rigour);
}

/// The barriers, and calls that lead to one, that are worth a warning: those where the group may
/// be apart even if work-items that read one address get one value. Each comes with the condition
/// that parts the group.
pub(crate) fn suspect_barriers(module: &mut Module) -> Vec<(Span, Option<ExprId>)> {
    let causes = Analysis::run(module, Rigour::TrustMemory);
    let mut spans = Vec::new();
    for (_, function) in module
        .functions
        .iter()
        .filter(|(_, function)| !function.entered_apart)
    {
        walk::each(&function.body, &mut |stmt| match stmt {
            Stmt::Barrier {
                divergent: true,
                span,
                ..
            } => spans.push(*span),
            Stmt::Call(call) if call.divergent => spans.push(call.span),
            _ => {}
        });
    }
    spans
        .into_iter()
        .map(|span| (span, causes.get(&span).copied()))
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rigour {
    /// Work-items that read one address get one value.
    TrustMemory,
    Exact,
    /// Any branch around a barrier or a jump is taken to part the group, which then stays apart.
    /// What is left are barriers at the top level and in loops with one exit.
    NoBranches,
}

struct Analysis<'a> {
    module: &'a Module,
    trust_memory: bool,
    no_branches: bool,
    varies: Vec<bool>,
    /// Registers that an assignment made uniform. They vary again at the end of its block, so what
    /// is known there covers every path out of the block.
    cleared: Vec<RegId>,
    /// Whether each function's result varies even if its arguments do not.
    result_varies: Vec<bool>,
    /// What calls have been seen to pass.
    param_varies: Vec<bool>,
    entered_apart: Vec<bool>,
    /// What earlier visits found for each loop, by its address, so that nests take no exponential time.
    loops: FxHashMap<usize, Option<Vec<RegId>>>,
    nest: usize,
    /// Only for warnings.
    tiles: Option<Tiles>,
    function: FunctionId,
    /// The condition that last parted the group, the one that led to the last jump, and that of each
    /// divergent barrier or call.
    cause: Option<ExprId>,
    jump_cause: Option<ExprId>,
    causes: FxHashMap<Span, ExprId>,
}

impl Analysis<'_> {
    fn run(module: &mut Module, rigour: Rigour) -> FxHashMap<Span, ExprId> {
        if !module
            .kernels
            .iter()
            .any(|kernel| module.functions[kernel.function].syncs)
        {
            return FxHashMap::default();
        }
        let is_tiled = rigour == Rigour::TrustMemory
            && module
                .kernels
                .iter()
                .any(|it| it.required_group_size.is_some());
        let tiles = is_tiled.then(|| Tiles::of(module));
        let mut bodies: Vec<Block> = module
            .functions
            .ids()
            .map(|id| std::mem::take(&mut module.functions[id].body))
            .collect();
        let (regs, functions) = (module.regs.len(), module.functions.len());
        let mut analysis = Analysis {
            module,
            trust_memory: rigour == Rigour::TrustMemory,
            no_branches: rigour == Rigour::NoBranches,
            varies: vec![false; regs],
            cleared: Vec::new(),
            result_varies: vec![false; functions],
            param_varies: vec![false; regs],
            entered_apart: vec![false; functions],
            loops: FxHashMap::default(),
            nest: 0,
            tiles,
            function: FunctionId::new(0),
            cause: None,
            jump_cause: None,
            causes: FxHashMap::default(),
        };
        for &id in &module.order {
            let results = &module.functions[id].results;
            if !results.is_empty() {
                analysis.function = id;
                analysis.block(&mut bodies[id.index()], false);
                analysis.result_varies[id.index()] =
                    results.iter().any(|reg| analysis.varies[reg.index()]);
            }
        }
        for &id in module
            .order
            .iter()
            .rev()
            .filter(|&&id| module.functions[id].syncs)
        {
            analysis.enter(id, &mut bodies[id.index()]);
        }
        let Analysis {
            entered_apart,
            causes,
            ..
        } = analysis;
        for (id, body) in module.functions.ids().zip(bodies) {
            module.functions[id].body = body;
            module.functions[id].entered_apart = entered_apart[id.index()];
        }
        causes
    }

    fn enter(&mut self, id: FunctionId, body: &mut Block) {
        self.function = id;
        for param in &self.module.functions[id].params {
            self.varies[param.index()] = self.param_varies[param.index()];
        }
        self.block(body, self.entered_apart[id.index()]);
    }

    fn expr_varies(&self, root: ExprId) -> bool {
        let mut varies = false;
        self.module.each_node(root, &mut |kind| match *kind {
            ExprKind::Reg(reg) => varies |= self.varies[reg.index()],
            ExprKind::Query(query, _) => varies |= !query.is_uniform(),
            _ => {}
        });
        varies
    }

    /// Whether a condition parts a group that comes to it together.
    fn parts(&mut self, condition: ExprId) -> bool {
        let varies = |id| self.expr_varies(id);
        let agree = |tiles: &Tiles| tiles.agree(self.module, self.function, condition, &varies);
        let parts = varies(condition) && !self.tiles.as_ref().is_some_and(agree);
        if parts {
            self.cause = Some(condition);
        }
        parts
    }

    fn blame(&mut self, span: Span, apart: bool) {
        if let Some(cause) = self.cause.filter(|_| apart && self.trust_memory) {
            self.causes.insert(span, cause);
        }
    }

    fn set(&mut self, reg: RegId, varies: bool) {
        if std::mem::replace(&mut self.varies[reg.index()], varies) && !varies {
            self.cleared.push(reg);
        }
    }

    /// Returns the jumps out of the block that only some work-items may take.
    fn block(&mut self, block: &mut Block, mut apart: bool) -> Jumps {
        let mark = self.cleared.len();
        let mut jumps = Jumps::default();
        for stmt in block {
            jumps = jumps.or(self.stmt(stmt, apart));
            if !apart && jumps.any() {
                self.cause = self.jump_cause;
            }
            apart = apart || jumps.any() || (self.no_branches && is_divergent(stmt));
        }
        for reg in self.cleared.drain(mark..) {
            self.varies[reg.index()] = true;
        }
        jumps
    }

    fn stmt(&mut self, stmt: &mut Stmt, apart: bool) -> Jumps {
        let mut varies = apart;
        match stmt {
            Stmt::Loop(_) => {}
            Stmt::If(_) | Stmt::Switch(_) => stmt.reads(|id| varies = varies || self.parts(id)),
            _ => stmt.reads(|id| varies |= self.expr_varies(id)),
        }
        if self.no_branches && !varies && matches!(stmt, Stmt::If(_) | Stmt::Switch(_)) {
            let alone = std::slice::from_ref(&*stmt);
            varies = Jumps::of(alone).any() || self.module.has_barrier(alone);
        }
        match stmt {
            Stmt::Break | Stmt::Continue | Stmt::Return if apart => {
                self.jump_cause = self.cause;
                return Jumps::of(std::slice::from_ref(stmt));
            }
            Stmt::If(it) => {
                return self
                    .block(&mut it.then, varies)
                    .or(self.block(&mut it.otherwise, varies));
            }
            Stmt::Loop(it) => return self.repeat(it, apart),
            Stmt::Switch(it) => {
                let mut jumps = Jumps::default();
                for case in &mut it.cases {
                    jumps = jumps.or(self.block(&mut case.body, varies || jumps.any()));
                }
                return Jumps {
                    breaks: false,
                    ..jumps
                };
            }
            Stmt::Barrier {
                divergent, span, ..
            } => {
                *divergent = apart;
                self.blame(*span, apart);
            }
            Stmt::Call(call) => {
                self.call(call, apart);
                varies |= self.result_varies[call.callee.index()];
            }
            Stmt::AssignLanes(reg, ..) => varies |= self.varies[reg.index()],
            Stmt::Unguarded(request) => {
                varies |= request.operation.writes() || !self.is_steady(request.pointer.base)
            }
            Stmt::Access(access) => {
                varies |= access.operation.writes() || !self.is_steady(access.base)
            }
            Stmt::Print(_) => varies = true,
            Stmt::Image(_) => varies |= !self.trust_memory,
            _ => {}
        }
        stmt.assigns(|reg| self.set(reg, varies));
        Jumps::default()
    }

    /// Whether all work-items that read one place in this object get one value.
    fn is_steady(&self, base: ExprId) -> bool {
        let is_data = |object: crate::ir::ObjectId| {
            matches!(self.module.objects[object].kind, ObjectKind::Data { .. })
        };
        self.trust_memory
            || matches!(self.module.exprs[base].kind, ExprKind::Base(object) if is_data(object))
    }

    fn call(&mut self, call: &mut Call, apart: bool) {
        let callee = &self.module.functions[call.callee];
        if callee.syncs {
            call.divergent = apart;
            self.blame(call.span, apart);
            self.entered_apart[call.callee.index()] |= apart;
            for (param, &arg) in callee.params.iter().zip(&call.args) {
                self.param_varies[param.index()] |= self.expr_varies(arg);
            }
        }
    }

    fn repeat(&mut self, it: &mut Loop, entered_apart: bool) -> Jumps {
        self.nest += 1;
        let together = (!entered_apart && self.nest <= MAX_NEST)
            .then(|| self.repeat_together(it))
            .flatten();
        // Apart, all that the loop assigns varies, so one round settles it.
        let jumps = together.unwrap_or_else(|| {
            self.block(&mut it.body, true)
                .or(self.block(&mut it.step, true))
        });
        self.nest -= 1;
        Jumps {
            returns: jumps.returns,
            ..Jumps::default()
        }
    }

    /// Analyses a loop that the group enters together; `None` if it may not stay so.
    fn repeat_together(&mut self, it: &mut Loop) -> Option<Jumps> {
        let jumps = Jumps::of(&it.body).or(Jumps::of(&it.step));
        if self.no_branches
            && (jumps.returns
                || (jumps.any()
                    && (self.module.has_barrier(&it.body) || self.module.has_barrier(&it.step))))
        {
            return None;
        }
        let key = std::ptr::from_mut(it).addr();
        // A loop that has parted the group keeps this entry.
        let known = self.loops.insert(key, None).unwrap_or(Some(Vec::new()))?;
        known.iter().for_each(|reg| self.varies[reg.index()] = true);
        let mut assigned = Vec::new();
        for block in [&it.body, &it.step] {
            walk::each(block, &mut |stmt| stmt.assigns(|reg| assigned.push(reg)));
        }
        let count = |this: &Self| {
            assigned
                .iter()
                .filter(|reg| this.varies[reg.index()])
                .count()
        };
        for round in 0.. {
            if round == ROUNDS {
                assigned
                    .iter()
                    .for_each(|reg| self.varies[reg.index()] = true);
            }
            if it.condition.is_some_and(|condition| self.parts(condition)) {
                return None;
            }
            let before = count(self);
            let jumps = self
                .block(&mut it.body, false)
                .or(self.block(&mut it.step, false));
            let is_masked = self.no_branches && it.body.iter().chain(&it.step).any(is_divergent);
            if jumps.breaks || jumps.returns || is_masked {
                self.cause = self.jump_cause;
                return None;
            }
            if before == count(self) {
                break;
            }
        }
        assigned.retain(|reg| self.varies[reg.index()]);
        self.loops.insert(key, Some(assigned));
        Some(Jumps::default())
    }
}
