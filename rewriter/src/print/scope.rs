//! Decides where each register of a function is declared.
//!
//! One that is first assigned by a statement of some block, and used only in the rest of that block,
//! is declared by that assignment. Any other is declared, as zero, at the top.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{ExprKind, Function, Module, ObjectId, RegId, Stmt};

#[derive(Default)]
pub(super) struct Scopes {
    pub at_top: Vec<RegId>,
    pub in_place: FxHashSet<RegId>,
    /// The objects that the function names.
    pub objects: Vec<ObjectId>,
}

struct Survey<'a> {
    module: &'a Module,
    /// The block that could declare each register; `None` for the top.
    homes: FxHashMap<RegId, Option<usize>>,
    /// Whether the walk is inside each block that it has met.
    open: Vec<bool>,
    /// Registers that their loops declare.
    counters: Vec<RegId>,
    objects: Vec<ObjectId>,
}

impl Scopes {
    /// `given` are declared already, as parameters.
    pub fn of(module: &Module, function: &Function, given: &[RegId]) -> Self {
        let homes = function.results.iter().map(|&reg| (reg, None)).collect();
        let mut survey = Survey {
            module,
            homes,
            open: Vec::new(),
            counters: Vec::new(),
            objects: Vec::new(),
        };
        survey.block(&function.body, true);
        for reg in given.iter().chain(&survey.counters) {
            survey.homes.remove(reg);
        }
        let mut scopes = Self {
            objects: survey.objects,
            ..Self::default()
        };
        for (reg, home) in survey.homes {
            if home.is_some() {
                scopes.in_place.insert(reg);
            } else {
                scopes.at_top.push(reg);
            }
        }
        scopes.at_top.sort_unstable();
        scopes.objects.sort_unstable();
        scopes.objects.dedup();
        scopes
    }
}

impl Survey<'_> {
    fn block(&mut self, block: &[Stmt], can_declare: bool) {
        let number = self.open.len();
        self.open.push(true);
        for stmt in block {
            let module = self.module;
            stmt.reads(|root| {
                module.each_node(root, &mut |kind| match *kind {
                    ExprKind::Reg(reg) => self.meet(reg, None),
                    ExprKind::Base(object) => self.objects.push(object),
                    _ => {}
                });
            });
            // Only the first of several results is assigned with `=`.
            let mut declares = can_declare && !matches!(stmt, Stmt::AssignLanes(..));
            stmt.assigns(|reg| self.meet(reg, std::mem::take(&mut declares).then_some(number)));
            match stmt {
                Stmt::Zero(object) => self.objects.push(*object),
                Stmt::Items(it) => {
                    self.counters
                        .extend(it.counters.iter().map(|counter| counter.reg));
                    self.block(&it.body, true);
                }
                Stmt::ClearLocal(clear) => self
                    .objects
                    .extend(clear.objects.iter().map(|entry| entry.0)),
                Stmt::Loop(it) => {
                    self.block(&it.body, true);
                    self.block(&it.step, false);
                }
                _ => stmt
                    .blocks()
                    .into_iter()
                    .for_each(|inner| self.block(inner, true)),
            }
        }
        self.open[number] = false;
    }

    fn meet(&mut self, reg: RegId, could_declare: Option<usize>) {
        let home = self.homes.entry(reg).or_insert(could_declare);
        *home = home.filter(|&block| self.open[block]);
    }
}
