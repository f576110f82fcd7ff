//! The range analysis: turns each check into a condition on the launch, under which it is needless.
//!
//! It walks each kernel once, into its helpers, and follows integers as [linear forms](form) under
//! the facts that branches give. A check's condition is the conjunction of its conditions in every
//! context that reaches it. One that holds for all launches removes the check from every form of
//! the kernel; the others are evaluated at enqueue by a [`Plan`].
//!
//! Whatever the analysis does not understand is any value of its type, and its check stays.

mod budget;
mod coverage;
mod expr;
mod flags;
mod form;
mod formula;
mod induction;
mod interval;
mod loops;
mod plan;
mod range;
mod state;
mod stmt;
mod tables;
mod unmet;
mod unroll;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use formula::{Formula, UNPROVEN, YES};
pub(crate) use plan::Plan;
pub(crate) use unmet::Evaluation;

use crate::ir::{
    CheckId, CheckKind, FunctionId, Kernel, KernelParam, Module, ObjectKind, Query, Scalar, Ty,
};
use form::{AtomId, FormId, Meaning};
use formula::{Formulas, Op, Symbol};
use range::Solver;
use state::{Outcome, State};

/// The analysis may take this many steps, and this many more for each expression of the program.
const BASE_FUEL: i64 = 200_000;
const FUEL_PER_EXPR: i64 = 24;
const MAX_FUEL: i64 = 2_000_000;

/// The checks that the analysis has shown to be needless.
#[derive(Clone, Debug, Default)]
pub(crate) struct Proven(Vec<bool>);

impl Proven {
    pub fn has(&self, check: CheckId) -> bool {
        self.0.get(check.index()).is_some_and(|&proven| proven)
    }
}

/// The conditions of a whole program.
#[derive(Debug)]
pub(crate) struct Proofs {
    formulas: Formulas,
    /// For each kernel, the condition of each check that it reaches. Kernels may be missing at the end.
    kernels: Vec<FxHashMap<CheckId, Formula>>,
    /// What holds in every launch of every kernel.
    pub always: Proven,
}

impl Proofs {
    /// Proves nothing.
    pub fn none() -> Self {
        Self {
            formulas: Formulas::new(),
            kernels: Vec::new(),
            always: Proven::default(),
        }
    }

    /// With a loop `budget`, each kernel gets a check that stands for it.
    pub fn of(module: &mut Module, budget: Option<u64>) -> Self {
        for position in 0..module.kernels.len() {
            module.kernels[position].budget = budget.map(|_| module.check(CheckKind::Budget));
        }
        let module = &*module;
        let fuel = (BASE_FUEL + FUEL_PER_EXPR * module.exprs.len() as i64).min(MAX_FUEL);
        let mut analysis = Analysis::new(module, fuel, budget);
        let mut kernels = Vec::new();
        for kernel in &module.kernels {
            let conditions = analysis.kernel(kernel);
            if analysis.is_abandoned() {
                break;
            }
            kernels.push(conditions);
        }
        let mut always = vec![None; module.checks.len()];
        for (check, &condition) in kernels
            .iter()
            .flatten()
            .filter(|_| kernels.len() == module.kernels.len())
        {
            always[check.index()] = Some(always[check.index()] != Some(false) && condition == YES);
        }
        let mut formulas = analysis.solver.formulas;
        formulas.finish();
        Self {
            formulas,
            kernels,
            always: Proven(
                always
                    .into_iter()
                    .map(|proven| proven == Some(true))
                    .collect(),
            ),
        }
    }

    pub fn condition(&self, kernel: usize, check: CheckId) -> Formula {
        self.kernels
            .get(kernel)
            .and_then(|conditions| conditions.get(&check))
            .copied()
            .unwrap_or(UNPROVEN)
    }
}

struct Analysis<'a> {
    module: &'a Module,
    /// Whether each expression has a defence in it.
    has_defence: Vec<bool>,
    tables: tables::Tables,
    budget: Option<budget::Budget>,
    solver: Solver,
    state: State,

    // For the kernel in hand.
    conditions: FxHashMap<CheckId, Formula>,
    required_group_size: Option<[u32; 3]>,
    symbols: FxHashMap<Symbol, FormId>,
    ids: FxHashMap<(Query, u8), FormId>,
    coverage: coverage::Coverage,
    /// Results of unrolled loops, which a launch may know exactly though they are not marked uniform.
    stepped: FxHashSet<FormId>,
    /// Helpers that are analysed once, for any arguments; and those of them still to do.
    without_context: FxHashSet<FunctionId>,
    pending: Vec<FunctionId>,

    // For the function in hand.
    function: FunctionId,
    entry_facts: usize,
    /// For each `return` so far, the outcome of each result slot.
    returns: Vec<Vec<Option<Outcome>>>,
    /// For the innermost loop, unless a `switch` is nearer.
    flags: Option<flags::Flags>,

    reserve: i64,
    nesting: usize,
    recording: bool,
    testing_alignment: bool,
    /// In the iterations that follow the unrolled ones.
    in_remainder: bool,
}

impl<'a> Analysis<'a> {
    fn new(module: &'a Module, fuel: i64, budget: Option<u64>) -> Self {
        fn mark(module: &Module, id: crate::ir::ExprId, marks: &mut [Option<bool>]) -> bool {
            marks[id.index()].unwrap_or_else(|| {
                let expr = &module.exprs[id];
                let found = expr.defence.is_some()
                    || expr
                        .kind
                        .any_operand(|operand| mark(module, operand, marks));
                *marks[id.index()].insert(found)
            })
        }
        let mut marks = vec![None; module.exprs.len()];
        Self {
            module,
            has_defence: module
                .exprs
                .ids()
                .map(|id| mark(module, id, &mut marks))
                .collect(),
            tables: tables::Tables::of(module),
            budget: budget.map(|limit| budget::Budget::new(module, limit)),
            solver: Solver::new(fuel),
            state: State::new(module.regs.len()),
            conditions: FxHashMap::default(),
            required_group_size: None,
            symbols: FxHashMap::default(),
            ids: FxHashMap::default(),
            coverage: coverage::Coverage::default(),
            stepped: FxHashSet::default(),
            without_context: FxHashSet::default(),
            pending: Vec::new(),
            function: FunctionId::new(0),
            entry_facts: 0,
            returns: Vec::new(),
            flags: None,
            reserve: fuel,
            nesting: 0,
            recording: true,
            testing_alignment: false,
            in_remainder: false,
        }
    }

    fn kernel(&mut self, kernel: &Kernel) -> FxHashMap<CheckId, Formula> {
        self.required_group_size = kernel.required_group_size;
        (self.symbols, self.ids, self.coverage, self.without_context) = Default::default();
        let start = self.mark();
        for (ordinal, param) in (0..).zip(&kernel.params) {
            match *param {
                KernelParam::Value(reg) => match self.module.regs[reg].ty {
                    Ty::Image { .. } => self.state.set(
                        (reg, 0),
                        Some(self.solver.forms.constant(ordinal.into()).into()),
                    ),
                    ty if let Some(scalar) = ty.integer() => {
                        let value = self.symbol(Symbol::Integer(ordinal, scalar));
                        self.state.set((reg, 0), Some(value.into()));
                    }
                    _ => self.havoc(reg),
                },
                KernelParam::Memory {
                    object,
                    count,
                    unit,
                    ..
                } => {
                    let (bytes, per) = (
                        self.symbol(Symbol::Size(ordinal)),
                        self.solver.forms.constant(unit.into()),
                    );
                    let is_bytes = matches!(self.module.objects[object].kind, ObjectKind::Argument { size, .. } if size == count);
                    let value = if is_bytes {
                        bytes
                    } else {
                        self.solver
                            .forms
                            .define(Meaning::Apply(Op::Div, bytes, per))
                    };
                    self.state.set((count, 0), Some(value.into()));
                }
            }
        }
        self.take_iterations();
        self.function_body(kernel.function);
        self.back_to(start);
        self.record_budget(kernel.budget);
        while let Some(id) = self.pending.pop() {
            self.module.functions[id]
                .params
                .iter()
                .for_each(|&param| self.havoc(param));
            self.function_body(id);
            self.back_to(start);
        }
        std::mem::take(&mut self.conditions)
    }

    /// Without fuel the analysis goes on coarsely. Once that has cost as much again it stops, and
    /// nothing is kept of the kernel in hand, since some of its contexts were never seen.
    fn is_abandoned(&self) -> bool {
        self.solver.fuel < -self.reserve
    }

    /// Whether it is still worth working out a condition for this check.
    fn is_open(&self, check: CheckId) -> bool {
        self.recording && self.conditions.get(&check) != Some(&UNPROVEN)
    }

    /// Adds the condition under which a check is needless in the present context.
    fn record(&mut self, check: Option<CheckId>, mut condition: Formula) {
        let Some(check) = check.filter(|_| self.recording) else {
            return;
        };
        let (unreachable, formulas) = (self.solver.unreachable(), &mut self.solver.formulas);
        // A check that fails on data is not worth a condition just because its code may be skipped.
        if condition != UNPROVEN || self.in_remainder || unreachable == YES {
            condition = formulas.or(condition, unreachable);
        }
        let known = self.conditions.entry(check).or_insert(YES);
        *known = formulas.and(*known, condition);
    }

    fn symbol(&mut self, symbol: Symbol) -> FormId {
        let solver = &mut self.solver;
        match (symbol, self.required_group_size) {
            // Drivers refuse any other size.
            (Symbol::LocalSize(dimension), Some(sizes)) => {
                solver.forms.constant(sizes[usize::from(dimension)].into())
            }
            _ => *self
                .symbols
                .entry(symbol)
                .or_insert_with(|| solver.forms.opaque(solver.formulas.symbol(symbol), true)),
        }
    }

    /// The value of a work-item function.
    fn work_item(&mut self, query: Query, dimension: u8) -> FormId {
        if let Some(&known) = self.ids.get(&(query, dimension)) {
            return known;
        }
        let [global, offset, local] = [Symbol::GlobalSize, Symbol::GlobalOffset, Symbol::LocalSize]
            .map(|symbol| self.symbol(symbol(dimension)));
        let groups = self
            .solver
            .forms
            .define(Meaning::Apply(Op::Div, global, local));
        let (first, count) = match query {
            Query::get_global_size => return global,
            Query::get_global_offset => return offset,
            Query::get_local_size => return local,
            Query::get_num_groups => return groups,
            Query::get_global_id => (Some(offset), global),
            Query::get_local_id => (None, local),
            Query::get_group_id => (None, groups),
        };
        // An id is shared by all contexts, so its range may not rest on the facts of this one.
        let count = self.solver.plain_range(count);
        let first = first.map(|first| self.solver.plain_range(first));
        let formulas = &mut self.solver.formulas;
        let (zero, last) = (formulas.point(0), formulas.offset(count, -1));
        let last = formulas.binary(Op::Max, last, zero);
        let range = formulas.binary(Op::Join, zero, last);
        let range = formulas.binary(Op::Add, range, first.unwrap_or(zero));
        let range = formulas.unary(Op::Wrap(Scalar::ULong), range);
        let id = self.solver.forms.opaque(range, false);
        self.ids.insert((query, dimension), id);
        id
    }

    /// The atom of each local id, and how many values it takes.
    fn local_ids(&mut self) -> Vec<(AtomId, Formula)> {
        let one = |dimension| {
            let (id, size) = (
                self.work_item(Query::get_local_id, dimension),
                self.symbol(Symbol::LocalSize(dimension)),
            );
            Some((
                self.solver.forms.as_atom(id)?,
                self.solver.plain_range(size),
            ))
        };
        (0..3).filter_map(one).collect()
    }
}
