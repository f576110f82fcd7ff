//! The labels of a function and the jumps to them, as they are read. In the tree each is an empty block.

use rustc_hash::FxHashMap;

use super::Label;
use crate::Code;
use crate::check::{Checker, Name};
use crate::hir::{Span, StmtId, StmtKind, Tree};
use crate::token::Symbol;

#[derive(Clone, Copy, Debug)]
pub(super) enum Jump {
    Label(Label),
    Goto(Label),
}

#[derive(Debug, Default)]
pub(in crate::check) struct Labels {
    named: FxHashMap<Symbol, Named>,
    jumps: FxHashMap<StmtId, Jump>,
    count: Label,
    /// What a report is to call the loop that a label may start.
    pub(super) loops: FxHashMap<Label, Span>,
    inside: FxHashMap<StmtId, Inside>,
}

#[derive(Clone, Copy, Debug)]
struct Named {
    label: Label,
    first_use: Span,
    /// The first and the last `goto` to it.
    sources: Option<[StmtId; 2]>,
}

/// The labels in a statement, whose parts are the statements from `first` to itself.
#[derive(Clone, Copy, Debug)]
struct Inside {
    first: StmtId,
    sources: Option<[StmtId; 2]>,
    /// It has a `case` of a switch around it.
    has_case: bool,
}

fn join(a: Option<[StmtId; 2]>, b: Option<[StmtId; 2]>) -> Option<[StmtId; 2]> {
    a.into_iter()
        .chain(b)
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

impl Labels {
    pub fn has_goto(&self) -> bool {
        self.named.values().any(|named| named.sources.is_some())
    }

    pub(super) fn fresh(&mut self) -> Label {
        self.count += 1;
        self.count
    }

    fn named(&mut self, name: Name) -> &mut Named {
        let label = self.fresh();
        self.named.entry(name.symbol).or_insert(Named {
            label,
            first_use: name.span,
            sources: None,
        })
    }

    pub(super) fn jump(&self, id: StmtId) -> Option<Jump> {
        self.jumps.get(&id).copied()
    }

    /// Finds what each statement of a function has inside.
    pub(super) fn survey(&mut self, tree: &Tree, body: StmtId) {
        let sources: FxHashMap<_, _> = self
            .named
            .values()
            .map(|named| (named.label, named.sources))
            .collect();
        self.visit(tree, body, &sources);
    }

    fn visit(
        &mut self,
        tree: &Tree,
        id: StmtId,
        sources: &FxHashMap<Label, Option<[StmtId; 2]>>,
    ) -> Inside {
        let kind = &tree.stmts[id].kind;
        let mut inside = Inside {
            first: id,
            sources: None,
            has_case: matches!(kind, StmtKind::Label(_)),
        };
        if let Some(Jump::Label(label)) = self.jump(id) {
            inside.sources = sources[&label];
        }
        kind.each_child(|child| {
            let child = self.visit(tree, child, sources);
            inside.first = inside.first.min(child.first);
            inside.sources = join(inside.sources, child.sources);
            inside.has_case |= child.has_case && !matches!(kind, StmtKind::Switch { .. });
        });
        if inside.sources.is_some() || inside.has_case {
            self.inside.insert(id, inside);
        }
        inside
    }

    /// Whether a statement has a label that is jumped to, or a `case` of a switch around it.
    pub(super) fn are_inside(&self, id: StmtId) -> bool {
        self.inside.contains_key(&id)
    }

    /// Whether a jump from outside leads into a statement.
    pub(super) fn is_entered(&self, id: StmtId) -> bool {
        let is_from_outside = |it: &Inside| {
            it.sources
                .is_some_and(|[first, last]| first < it.first || last > id)
        };
        self.inside
            .get(&id)
            .is_some_and(|it| it.has_case || is_from_outside(it))
    }
}

impl Checker<'_> {
    /// `name:`.
    pub fn named_label(&mut self, name: Name) -> StmtId {
        let (label, id) = (
            self.labels.named(name).label,
            self.statement(StmtKind::Block(Vec::new()), name.span),
        );
        if let Some(earlier) = self.labels.loops.insert(label, name.span) {
            self.redefinition(name, earlier);
        }
        self.labels.jumps.insert(id, Jump::Label(label));
        self.flow.is_live = true;
        id
    }

    pub fn goto(&mut self, name: Name, span: Span) -> StmtId {
        let id = self.statement(StmtKind::Block(Vec::new()), span);
        let named = self.labels.named(name);
        named.sources = join(named.sources, Some([id; 2]));
        let jump = Jump::Goto(named.label);
        self.labels.jumps.insert(id, jump);
        self.flow.is_live = false;
        id
    }

    /// At the end of a function: its labels, if it has a `goto`.
    pub(in crate::check) fn finish_labels(&mut self) -> Option<Labels> {
        let labels = std::mem::take(&mut self.labels);
        let is_missing = |(_, named): &(&Symbol, &Named)| {
            !labels.loops.contains_key(&named.label) && !self.has_skipped_text
        };
        let mut missing: Vec<_> = labels.named.iter().filter(is_missing).collect();
        missing.sort_unstable_by_key(|(_, named)| named.label);
        for (&name, named) in missing {
            let message = format!("this function has no label {}", self.quoted(name));
            self.report(Code::Undeclared, named.first_use, message)
                .help("a label is a name and a `:` before a statement");
        }
        labels.has_goto().then_some(labels)
    }
}
