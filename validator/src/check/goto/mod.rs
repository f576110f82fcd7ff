//! `goto`, which is turned into loops and branches so that no later stage meets one.
//!
//! A function with one gets a variable that is zero while the code runs. A `goto` sets it to the number
//! of its label, and statements are skipped until that label clears it. Around each label that is
//! reached backward goes a loop. A statement that is entered in its middle is first spelt out with
//! more labels; any other keeps its shape, so that a loop stays one for the range analysis and the driver.

mod build;
mod labels;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, ty};
use crate::hir::{BinaryOp, FunctionId, Scalar, Span, StmtId, StmtKind, Storage, VarId};
use labels::Jump;
pub(super) use labels::Labels;

/// A label's number, from 1.
type Label = u32;

/// A part of a function, in a list of those that follow one another.
enum Item {
    Label(Label),
    /// A statement, and the labels to which it may leave a jump under way.
    Stmt(StmtId, Vec<Label>),
}

/// The labels that stand for `break` and `continue` in what has been spelt out.
#[derive(Clone, Copy, Default)]
struct Exits {
    breaks: Option<Label>,
    continues: Option<Label>,
}

/// The jumps out of a statement that has no label.
#[derive(Default)]
struct Leaving {
    labels: Vec<Label>,
    /// One is followed by more of the statement, and so needs something to `break` out of.
    needs_block: bool,
}

/// Where a part stands in a statement that has no label.
#[derive(Clone, Copy)]
struct Position {
    exits: Exits,
    is_last: bool,
    is_in_breakable: bool,
}

struct Eliminator<'a, 'c> {
    check: &'a mut Checker<'c>,
    labels: Labels,
    target: VarId,
    span: Span,
    /// The cases of the switches that are being spelt out, innermost last.
    cases: Vec<Vec<(Option<u64>, Label)>>,
    /// The variables whose declarations may be jumped over.
    skipped: Vec<VarId>,
}

impl Checker<'_> {
    pub(super) fn eliminate_goto(&mut self, function: FunctionId, mut labels: Labels) {
        let (Some(body), span) = (
            self.tree.functions[function].body,
            self.tree.functions[function].span,
        ) else {
            return;
        };
        labels.survey(&self.tree, body);
        let target = self.new_variable(None, ty::INT.into(), Storage::Private, span);
        (self.tree.vars[target].name, self.tree.vars[target].align) = (Some("label".into()), 4);
        let mut it = Eliminator {
            check: self,
            labels,
            target,
            span,
            cases: Vec::new(),
            skipped: vec![target],
        };
        let (body, _) = it.region(body, Exits::default());
        // They are zero until written, like any other.
        let mut whole: Vec<StmtId> = std::mem::take(&mut it.skipped)
            .into_iter()
            .map(|var| it.stmt(StmtKind::Declare(var, None)))
            .collect();
        whole.push(body);
        let body = it.stmt(StmtKind::Block(whole));
        self.tree.functions[function].body = Some(body);
    }
}

impl Eliminator<'_, '_> {
    /// A statement that is entered only at its start, and the labels outside it that it may be left for.
    fn region(&mut self, id: StmtId, exits: Exits) -> (StmtId, Vec<Label>) {
        let mut items = Vec::new();
        self.flatten(id, exits, &mut items);
        self.assemble(items)
    }

    fn flatten(&mut self, id: StmtId, exits: Exits, out: &mut Vec<Item>) {
        if !self.labels.are_inside(id) {
            return out.push(self.without_labels(id, exits));
        }
        let span = self.check.tree.stmts[id].span;
        match self.check.tree.stmts[id].kind.clone() {
            _ if let Some(Jump::Label(label)) = self.labels.jump(id) => {
                out.push(Item::Label(label))
            }
            StmtKind::Label(value) => {
                let label = self.labels.fresh();
                self.cases
                    .last_mut()
                    .into_iter()
                    .for_each(|cases| cases.push((value, label)));
                out.push(Item::Label(label));
            }
            StmtKind::Block(children) => children
                .into_iter()
                .for_each(|child| self.flatten(child, exits, out)),
            // A jump may also lead from one arm into another.
            StmtKind::If { arms, otherwise }
                if arms
                    .iter()
                    .map(|arm| arm.1)
                    .chain(otherwise)
                    .any(|arm| self.labels.is_entered(arm)) =>
            {
                let end = self.labels.fresh();
                for (condition, body) in arms {
                    let next = self.labels.fresh();
                    out.push(self.jump_unless(condition, next));
                    self.flatten(body, exits, out);
                    out.extend([self.jump(end), Item::Label(next)]);
                }
                otherwise
                    .into_iter()
                    .for_each(|body| self.flatten(body, exits, out));
                out.push(Item::Label(end));
            }
            StmtKind::If {
                mut arms,
                mut otherwise,
            } => {
                let mut leaving = Vec::new();
                for body in arms.iter_mut().map(|arm| &mut arm.1).chain(&mut otherwise) {
                    let (new, labels) = self.region(*body, exits);
                    *body = new;
                    leaving.extend(labels);
                }
                out.push(Item::Stmt(
                    self.stmt(StmtKind::If { arms, otherwise }),
                    leaving,
                ));
            }
            StmtKind::Loop {
                condition,
                step,
                body,
                test_first,
                unroll,
            } => {
                let [top, next, end] = [(); 3].map(|()| self.labels.fresh());
                let mut round = Vec::new();
                self.flatten(
                    body,
                    Exits {
                        breaks: Some(end),
                        continues: Some(next),
                    },
                    &mut round,
                );
                round.push(Item::Label(next));
                if self.labels.is_entered(id) {
                    let test = condition.map(|condition| self.jump_unless(condition, end));
                    let (before, after) = if test_first {
                        (test, None)
                    } else {
                        (None, test)
                    };
                    let step =
                        step.map(|step| Item::Stmt(self.stmt(StmtKind::Expr(step)), Vec::new()));
                    out.extend(
                        [Item::Label(top)]
                            .into_iter()
                            .chain(before)
                            .chain(round)
                            .chain(step)
                            .chain(after),
                    );
                    self.labels.loops.insert(top, span);
                    out.push(self.jump(top));
                } else {
                    let (mut body, leaving) = self.assemble(round);
                    if !leaving.is_empty() {
                        body = self.then_break(body);
                    }
                    let kind = StmtKind::Loop {
                        condition,
                        step,
                        body,
                        test_first,
                        unroll,
                    };
                    out.push(Item::Stmt(self.check.statement(kind, span), leaving));
                }
                out.push(Item::Label(end));
            }
            StmtKind::Switch { value, body } => {
                let (end, mut inside) = (self.labels.fresh(), Vec::new());
                self.cases.push(Vec::new());
                self.flatten(
                    body,
                    Exits {
                        breaks: Some(end),
                        ..exits
                    },
                    &mut inside,
                );
                let mut cases = self.cases.pop().unwrap_or_default();
                if cases.iter().all(|case| case.0.is_some()) {
                    cases.push((None, end));
                }
                let mut choice = Vec::new();
                for &(value, label) in &cases {
                    choice.extend([
                        self.stmt(StmtKind::Label(value)),
                        self.set(label),
                        self.stmt(StmtKind::Break),
                    ]);
                }
                let body = self.stmt(StmtKind::Block(choice));
                let labels = cases.iter().map(|case| case.1).collect();
                out.push(Item::Stmt(
                    self.stmt(StmtKind::Switch { value, body }),
                    labels,
                ));
                out.extend(inside.into_iter().chain([Item::Label(end)]));
            }
            _ => out.push(Item::Stmt(id, Vec::new())),
        }
    }

    fn without_labels(&mut self, id: StmtId, exits: Exits) -> Item {
        let mut leaving = Leaving::default();
        let mut body = self.redirect(
            id,
            Position {
                exits,
                is_last: true,
                is_in_breakable: false,
            },
            &mut leaving,
        );
        if leaving.needs_block {
            let never = self.check.int(0, Scalar::Int, self.span);
            body = self.repeat(body, never, self.span);
        }
        Item::Stmt(body, leaving.labels)
    }

    /// Has each jump out set the target, and `break` from whatever it is in.
    fn redirect(&mut self, id: StmtId, at: Position, leaving: &mut Leaving) -> StmtId {
        let (mut kind, span) = (
            self.check.tree.stmts[id].kind.clone(),
            self.check.tree.stmts[id].span,
        );
        let label = match (self.labels.jump(id), &kind) {
            (Some(Jump::Goto(label)), _) => Some(label),
            (_, StmtKind::Break) => at.exits.breaks,
            (_, StmtKind::Continue) => at.exits.continues,
            _ => None,
        };
        let (before, is_breakable) = (
            leaving.labels.len(),
            matches!(kind, StmtKind::Loop { .. } | StmtKind::Switch { .. }),
        );
        let inner = |continues| Position {
            exits: Exits {
                breaks: None,
                continues,
            },
            is_last: false,
            is_in_breakable: true,
        };
        leaving.labels.extend(label);
        match &mut kind {
            StmtKind::Block(children) => {
                let count = children.len();
                for (index, child) in children.iter_mut().enumerate() {
                    *child = self.redirect(
                        *child,
                        Position {
                            is_last: at.is_last && index + 1 == count,
                            ..at
                        },
                        leaving,
                    );
                }
            }
            StmtKind::If { arms, otherwise } => {
                for body in arms.iter_mut().map(|arm| &mut arm.1).chain(otherwise) {
                    *body = self.redirect(*body, at, leaving);
                }
            }
            StmtKind::Loop { body, .. } => *body = self.redirect(*body, inner(None), leaving),
            StmtKind::Switch { body, .. } => {
                *body = self.redirect(*body, inner(at.exits.continues), leaving)
            }
            _ => {}
        }
        if leaving.labels.len() == before {
            return id;
        }
        let new = match label {
            Some(label) => self.set(label),
            None => self.check.statement(kind, span),
        };
        if at.is_last || (label.is_none() && !is_breakable) {
            return new;
        }
        leaving.needs_block |= !at.is_in_breakable;
        if is_breakable {
            return self.then_break(new);
        }
        let leave = self.stmt(StmtKind::Break);
        self.stmt(StmtKind::Block(vec![new, leave]))
    }

    /// Makes one statement of a list.
    fn assemble(&mut self, items: Vec<Item>) -> (StmtId, Vec<Label>) {
        // For each label that is reached backward, the last item that jumps to it.
        let (mut seen, mut reached_until) = (FxHashSet::default(), FxHashMap::default());
        for (position, item) in items.iter().enumerate() {
            match item {
                &Item::Label(label) => _ = seen.insert(label),
                Item::Stmt(_, labels) => reached_until.extend(
                    labels
                        .iter()
                        .filter(|it| seen.contains(*it))
                        .map(|&it| (it, position)),
                ),
            }
        }
        let (mut whole, mut run) = (Vec::new(), Vec::new());
        let mut pending: FxHashSet<Label> = FxHashSet::default();
        // Loops that overlap become one: its start in `whole`, its last item, and its labels.
        let mut open: Option<(usize, usize, Vec<Label>)> = None;
        let count = items.len();
        seen.clear();
        for (position, item) in items.into_iter().enumerate() {
            let may_skip = open.is_some() || !pending.is_empty();
            match item {
                Item::Label(label) => {
                    self.flush(&mut run, may_skip, &mut whole);
                    seen.insert(label);
                    let is_awaited = pending.remove(&label);
                    if let Some(&until) = reached_until.get(&label) {
                        let open = open.get_or_insert((whole.len(), until, Vec::new()));
                        open.1 = open.1.max(until);
                        open.2.push(label);
                    } else if !is_awaited {
                        continue;
                    }
                    // Where no other jump can pass, all work-items are seen to come together again.
                    let (arrive, is_alone) = (self.set(0), open.is_none() && pending.is_empty());
                    whole.push(if is_alone {
                        arrive
                    } else {
                        self.when(BinaryOp::Eq, label, arrive)
                    });
                }
                Item::Stmt(stmt, labels) => {
                    run.push(stmt);
                    if !labels.is_empty() || position + 1 == count {
                        self.flush(&mut run, may_skip, &mut whole);
                    }
                    pending.extend(labels.into_iter().filter(|label| !seen.contains(label)));
                    if let Some((start, _, labels)) = open.take_if(|open| open.1 == position) {
                        let body = self.stmt(StmtKind::Block(whole.split_off(start)));
                        whole.push(self.repeat_for(body, &labels));
                    }
                }
            }
        }
        let mut leaving: Vec<Label> = pending.into_iter().collect();
        leaving.sort_unstable();
        (self.stmt(StmtKind::Block(whole)), leaving)
    }

    /// Adds statements that run together, unless a jump is under way.
    fn flush(&mut self, run: &mut Vec<StmtId>, may_skip: bool, whole: &mut Vec<StmtId>) {
        if !may_skip || run.is_empty() {
            return whole.append(run);
        }
        self.skipped.extend(run.iter().filter_map(
            |&stmt| match self.check.tree.stmts[stmt].kind {
                StmtKind::Declare(var, _) => Some(var),
                _ => None,
            },
        ));
        let block = self.stmt(StmtKind::Block(std::mem::take(run)));
        whole.push(self.when(BinaryOp::Eq, 0, block));
    }
}
