//! Statements, branches and calls.

use super::Analysis;
use super::expr::tracked;
use super::form::Value;
use super::formula::{ANY, YES};
use super::state::{Outcome, Slot};
use crate::ir::walk::{self, Jumps};
use crate::ir::{
    Access, Call, CheckKind, ExprId, FunctionId, Guard, If, ObjectId, RegId, Stmt, Switch, Ty,
};

/// Calls that nest deeper than this, blocks included, are analysed without their context.
const MAX_NESTING: usize = 48;

/// Whether control never leaves a block by its end.
fn jumps_away(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::If(it)) => jumps_away(&it.otherwise) && jumps_away(&it.then),
        last => last.is_some_and(Stmt::is_jump),
    }
}

/// Where the analysis stood, to return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub state: usize,
    pub facts: usize,
    pub writes: super::coverage::Mark,
}

impl Analysis<'_> {
    pub(super) fn mark(&self) -> Mark {
        Mark {
            state: self.state.mark(),
            facts: self.solver.mark(),
            writes: self.coverage.mark(),
        }
    }

    pub(super) fn back_to(&mut self, mark: Mark) {
        self.state.undo(mark.state);
        self.solver.forget(mark.facts);
        self.coverage.back_to(mark.writes);
    }

    /// Every statement is visited, reachable or not, so that no check misses a context.
    pub(super) fn block(&mut self, block: &[Stmt]) {
        self.nesting += 1;
        for stmt in block {
            self.stmt(stmt);
        }
        self.nesting -= 1;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.solver.fuel -= 1;
        match stmt {
            _ if self.is_abandoned() => {}
            Stmt::Assign(reg, value) => {
                let values = self.lanes(*value);
                self.assign(*reg, (0..).zip(values));
            }
            Stmt::AssignLanes(reg, lanes, value) => {
                let values = self.lanes(*value);
                if values.is_empty() {
                    self.havoc(*reg)
                } else {
                    self.assign(*reg, lanes.iter().copied().zip(values))
                }
            }
            Stmt::Access(access) => self.access(access),
            Stmt::If(it) => self.branch(it),
            Stmt::Loop(it) => self.repeat(it),
            Stmt::Switch(it) => self.switch(it),
            Stmt::Call(call) => self.call(call),
            Stmt::Return => self.leave(),
            Stmt::Break => self.note_flags(),
            Stmt::Barrier {
                divergent: false,
                fences,
                ..
            } if fences.local => self.coverage.publish(),
            Stmt::ClearLocal(clear) => self.start_coverage(&clear.objects),
            _ => {
                if let Stmt::Image(op) = stmt {
                    self.guards(&op.guards);
                }
                stmt.reads(|id| self.visit(id));
                stmt.assigns(|reg| self.havoc(reg));
            }
        }
    }

    /// The value of each lane; none if the type is not followed.
    fn lanes(&mut self, id: ExprId) -> smallvec::SmallVec<[Value; 4]> {
        let ty = self.module.ty(id);
        match (ty, &self.module.exprs[id].kind) {
            // An image is followed as the position of its parameter.
            (Ty::Image { .. }, &crate::ir::ExprKind::Reg(reg)) => {
                self.state.get(reg, 0).into_iter().collect()
            }
            _ if tracked(ty).is_some() => {
                (0..ty.lanes()).map(|lane| self.value(id, lane)).collect()
            }
            _ => {
                self.visit(id);
                Default::default()
            }
        }
    }

    fn assign(&mut self, reg: RegId, values: impl Iterator<Item = (u8, Value)>) {
        let ty = self.module.regs[reg].ty;
        if tracked(ty).is_some() || matches!(ty, Ty::Image { .. }) {
            values.for_each(|(lane, value)| self.state.set((reg, lane), Some(value)));
        }
    }

    fn guards(&mut self, guards: &[Guard]) {
        for guard in guards {
            self.testing_alignment = self.module.checks[guard.check].kind == CheckKind::Alignment;
            let truth = self.truth(guard.condition);
            self.testing_alignment = false;
            let holds = self.always(truth, true);
            self.record(Some(guard.check), holds);
        }
    }

    fn access(&mut self, access: &Access) {
        let base = self.value(access.base, 0);
        let object = self
            .solver
            .forms
            .as_constant(base.form)
            .filter(|&number| number > 0 && base.valid == YES)
            .map(|number| ObjectId::new(number as usize - 1));
        let (index, size) = (self.exact(access.index, 0), self.exact(access.size, 0));
        let offset =
            self.solver
                .forms
                .affine(access.displacement.into(), access.stride.into(), index.form);
        if let Some(check) = access.inside.filter(|&check| self.is_open(check)) {
            let beyond = offset.and_then(|offset| {
                self.solver
                    .forms
                    .difference(offset, size.form, access.operation.width.into())
            });
            let inside = self.solver.non_positive(beyond);
            let inside = self.solver.formulas.all([inside, index.valid, size.valid]);
            self.record(Some(check), inside);
        }
        if access.small.is_some() {
            let excess = self.solver.forms.affine(
                -i128::from(u32::MAX) * i128::from(access.stride),
                1,
                size.form,
            );
            let small = self.solver.non_positive(excess);
            let small = self.solver.formulas.and(small, size.valid);
            self.record(access.small, small);
        }
        if access.first.is_some() {
            let reach = access.displacement + access.operation.width;
            let lack = self.solver.forms.affine(reach.into(), -1, size.form);
            let fits = self.solver.non_positive(lack);
            let fits = self.solver.formulas.and(fits, size.valid);
            self.record(access.first, fits);
        }
        self.guards(&access.guards);
        access
            .operation
            .operands()
            .into_iter()
            .chain(access.report.map(|report| report.values[0]))
            .for_each(|id| self.visit(id));
        self.cover(
            access,
            object,
            offset.map(|form| Value {
                form,
                valid: index.valid,
            }),
            size,
        );
        if let Some(result) = access.operation.result() {
            match object
                .and_then(|object| self.tables.range(self.module, object, &access.operation))
            {
                Some(range) => {
                    let range = self.solver.formulas.constant(range);
                    let value = self.solver.forms.opaque(range, false);
                    self.state.set((result, 0), Some(value.into()));
                }
                None => self.havoc(result),
            }
        }
    }

    fn branch(&mut self, it: &If) {
        let truth = self.truth(it.condition);
        // The original beside a speculative copy may be printed alone, so it cannot rely on the test.
        let assume = |this: &mut Self, holds: bool| {
            if holds || it.speculated.is_empty() {
                this.solver.assume(truth, holds);
            }
        };
        for (check, holds) in it.settled.into_iter().flatten().zip([false, true]) {
            let always = self.always(truth, holds);
            self.record(Some(check), always);
        }
        let start = self.mark();
        // If one arm leaves, the rest of the block goes on with the facts of the other.
        for (leaving, staying, holds) in [
            (&it.then, &it.otherwise, true),
            (&it.otherwise, &it.then, false),
        ] {
            if jumps_away(leaving) {
                assume(self, holds);
                self.block(leaving);
                self.back_to(start);
                assume(self, !holds);
                return self.block(staying);
            }
        }

        assume(self, true);
        self.block(&it.then);
        let mut slots = self.state.changed(start.state);
        // What had no value before, and gets none from the other arm, has none afterwards.
        let is_wanted = |old: Option<Value>| old.is_some() || !it.otherwise.is_empty();
        let then: Vec<Option<Outcome>> = slots
            .iter()
            .map(|&(slot, old)| {
                is_wanted(old)
                    .then(|| self.slot_outcome(slot, start.facts))
                    .flatten()
            })
            .collect();
        let then_writes = self.coverage.since(start.writes);
        self.back_to(start);

        assume(self, false);
        self.block(&it.otherwise);
        let mut late = self.state.changed(start.state);
        late.retain(|entry| {
            slots
                .binary_search_by_key(&entry.0, |known| known.0)
                .is_err()
        });
        slots.extend(&late);
        let is_wanted = then
            .iter()
            .map(Option::is_some)
            .chain(late.iter().map(|entry| entry.1.is_some()));
        let otherwise: Vec<Option<Outcome>> = slots
            .iter()
            .zip(is_wanted)
            .map(|(entry, wanted)| {
                wanted
                    .then(|| self.slot_outcome(entry.0, start.facts))
                    .flatten()
            })
            .collect();
        let otherwise_writes = self.coverage.since(start.writes);
        self.back_to(start);

        // The first arm left these as they were; its condition still says something about them.
        let mut then = then;
        if !late.is_empty() {
            assume(self, true);
            then.extend(
                late.iter()
                    .map(|entry| self.slot_outcome(entry.0, start.facts)),
            );
            self.back_to(start);
        }
        for ((slot, _), pair) in slots.into_iter().zip(then.into_iter().zip(otherwise)) {
            let merged = pair.0.zip(pair.1).map(|(a, b)| self.merge(&[a, b]));
            self.state.set(slot, merged);
        }
        self.join_writes(truth, then_writes, otherwise_writes);
    }

    fn switch(&mut self, it: &Switch) {
        self.visit(it.value);
        let (start, flags) = (self.mark(), self.flags.take());
        let mut assigned = Vec::new();
        let mut falls_in = false;
        for case in &it.cases {
            if falls_in {
                // Repeating this for every case would take quadratic time.
                assigned.drain(..).for_each(|reg| self.havoc(reg));
            }
            let before = self.mark();
            self.block(&case.body);
            self.back_to(before);
            walk::each(&case.body, &mut |stmt| {
                stmt.assigns(|reg| assigned.push(reg))
            });
            falls_in = !jumps_away(&case.body);
        }
        self.flags = flags;
        self.solver.forget(start.facts);
        assigned.into_iter().for_each(|reg| self.havoc(reg));
    }

    fn result_slots(&self) -> Vec<Slot> {
        self.module.functions[self.function]
            .results
            .iter()
            .flat_map(|&reg| self.slots(reg))
            .map(|entry| entry.0)
            .collect()
    }

    fn leave(&mut self) {
        let outcomes = self
            .result_slots()
            .into_iter()
            .map(|slot| self.slot_outcome(slot, self.entry_facts))
            .collect();
        self.returns.push(outcomes);
    }

    fn call(&mut self, call: &Call) {
        let callee = &self.module.functions[call.callee];
        let is_followed = |reg: &RegId| {
            tracked(self.module.regs[*reg].ty).is_some()
                || matches!(self.module.regs[*reg].ty, Ty::Image { .. })
        };
        let repeats = self
            .budget
            .as_ref()
            .is_some_and(|budget| budget.has_loops(call.callee));
        let has_context =
            repeats || callee.syncs || callee.params.iter().chain(&callee.results).any(is_followed);
        if !has_context || self.nesting > MAX_NESTING || self.solver.fuel < 0 {
            call.args.iter().for_each(|&arg| self.visit(arg));
            call.results.iter().for_each(|&reg| self.havoc(reg));
            if repeats {
                self.add_iterations(ANY);
            }
            if self.without_context.insert(call.callee) {
                self.pending.push(call.callee);
            }
            return;
        }
        let args: Vec<_> = call.args.iter().map(|&arg| self.lanes(arg)).collect();
        let start = self.mark();
        for (&param, values) in callee.params.iter().zip(args) {
            self.assign(param, (0..).zip(values));
        }
        let results = self.function_body(call.callee);
        self.state.undo(start.state);
        self.solver.forget(start.facts);
        if Jumps::of(&callee.body).returns {
            self.coverage.back_to(start.writes);
        }
        let slots: Vec<Slot> = call
            .results
            .iter()
            .flat_map(|&reg| self.slots(reg))
            .map(|entry| entry.0)
            .collect();
        call.results.iter().for_each(|&reg| self.havoc(reg));
        for (slot, value) in slots
            .into_iter()
            .zip(results)
            .filter(|entry| entry.1.is_some())
        {
            self.state.set(slot, value);
        }
    }

    /// Analyses a body in the present state, and gives the value of each result slot.
    pub(super) fn function_body(&mut self, id: FunctionId) -> Vec<Option<Value>> {
        let outer = (
            std::mem::replace(&mut self.function, id),
            std::mem::replace(&mut self.entry_facts, self.solver.mark()),
            std::mem::take(&mut self.returns),
        );
        let body = &self.module.functions[id].body;
        self.block(body);
        if !jumps_away(body) || self.is_abandoned() {
            self.leave();
        }
        let merge = |position: usize| {
            self.returns
                .iter()
                .map(|outcomes| outcomes[position].clone())
                .collect::<Option<Vec<Outcome>>>()
        };
        let paths: Vec<_> = (0..self.result_slots().len()).map(merge).collect();
        (self.function, self.entry_facts, self.returns) = outer;
        paths
            .into_iter()
            .map(|outcomes| outcomes.map(|outcomes| self.merge(&outcomes)))
            .collect()
    }
}
