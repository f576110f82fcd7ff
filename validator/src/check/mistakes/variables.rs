//! What each variable holds, and the rule against reading one that holds nothing yet.

use super::Walk;
use super::survey::Extent;
use super::value::{Sources, Value};
use crate::Code;
use crate::hir::{ExprId, Storage, Type, VarId};

#[derive(Clone, Debug, Default)]
pub(super) enum State {
    /// No way here has set any of it.
    #[default]
    Unset,
    /// Only a later part of an enclosing loop sets it. That loop has this many conditions before it.
    UnsetAtFirst(u32),
    Set(Value),
}

pub(super) struct Variables {
    states: Vec<State>,
    /// What each change replaced.
    log: Vec<(VarId, State)>,
}

impl Variables {
    pub fn new(count: usize) -> Self {
        Self {
            states: vec![State::Unset; count],
            log: Vec::new(),
        }
    }

    pub fn put(&mut self, var: VarId, state: State) {
        self.log
            .push((var, std::mem::replace(&mut self.states[var.index()], state)));
    }

    pub fn set(&mut self, var: VarId, value: Value) {
        self.put(var, State::Set(value));
    }

    pub fn value(&self, var: VarId) -> Option<&Value> {
        match &self.states[var.index()] {
            State::Set(value) => Some(value),
            _ => None,
        }
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Goes back to a mark, and gives what has been put since, newest first.
    pub fn undo(&mut self, mark: usize) -> Vec<(VarId, State)> {
        let changes = self.log.drain(mark..).rev();
        changes
            .map(|(var, old)| (var, std::mem::replace(&mut self.states[var.index()], old)))
            .collect()
    }
}

impl Walk<'_, '_> {
    /// Whether only assignments to all of a variable can change it.
    pub(super) fn is_followed(&self, id: VarId) -> bool {
        let var = &self.tree().vars[id];
        matches!(var.storage, Storage::Private)
            && !var.qualifiers.is_volatile
            && !self.survey.escapes[id.index()]
            && !matches!(
                self.check.kind(var.ty),
                Type::Array { .. } | Type::Record(_)
            )
    }

    /// Some of a variable is written, or may be from now on.
    pub(super) fn touch(&mut self, var: VarId, sources: Sources) {
        let old = self
            .variables
            .value(var)
            .map(|old| self.atoms.sources(&old.sum));
        if old.is_none() || self.is_followed(var) {
            let value = self.atoms.fresh(sources | old.unwrap_or_default());
            self.variables.set(var, value);
        }
    }

    /// Before a loop: what it writes may hold anything, but in the first round holds what it does now.
    pub(super) fn anticipate(&mut self, extent: &Extent) {
        let writes = self.survey.writes(extent);
        if !self.spend(writes.len()) {
            return;
        }
        for write in writes {
            match self.variables.states[write.var.index()] {
                State::Set(_) => self.forget(write.var),
                State::Unset if !write.is_update => self
                    .variables
                    .put(write.var, State::UnsetAtFirst(self.function.conditions)),
                State::Unset | State::UnsetAtFirst(_) => {}
            }
        }
    }

    /// All that a statement writes may have been written.
    pub(super) fn forget_writes(&mut self, extent: &Extent) {
        let writes = self.survey.writes(extent);
        if self.spend(writes.len()) {
            writes.iter().for_each(|write| self.forget(write.var));
        }
    }

    fn forget(&mut self, var: VarId) {
        let value = self.unknown(Sources::empty());
        self.variables.set(var, value);
    }

    /// Some of a variable is read at `place`.
    pub(super) fn check_is_set(&mut self, id: VarId, place: ExprId) {
        let var = &self.tree().vars[id];
        let when = match (&self.variables.states[id.index()], &var.storage) {
            (_, Storage::Constant(_)) => return,
            // Another work-item may have taken another way.
            (_, Storage::Local) if self.function.shared.may_be_written(id) => return,
            (State::Unset, _) => "",
            (&State::UnsetAtFirst(conditions), _) if conditions == self.function.conditions => {
                "in the loop's first round, "
            }
            _ => return,
        };
        let (Some(name), declared) = (var.name.clone(), var.span) else {
            return;
        };
        let help = match (&var.storage, self.check.kind(var.ty)) {
            (Storage::Local, _) => {
                "have the work-items fill it, and then call `barrier`".to_owned()
            }
            (_, Type::Array { .. } | Type::Record(_)) => {
                "give it a value where it is declared, such as `= {0}`".to_owned()
            }
            _ => format!("give it a value where it is declared, such as `{name} = 0`"),
        };
        if let Some(report) = self.warn(
            Code::Uninitialized,
            place,
            format!("{when}`{name}` is read before it is set"),
        ) {
            report
                .label(declared, "declared without a value")
                .note("it is zero once rewritten, and anything on other OpenCL hosts")
                .help(help);
        }
        self.forget(id);
    }
}
