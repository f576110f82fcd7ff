//! The rules of `-Wall`, for a program without errors.
//!
//! [`wording`] looks at one construct at a time. The others share a walk through each function,
//! which follows integers and pointers as [sums](value) and knows what each condition depends on.
//!
//! The rewriter's range analysis asks whether an access is inside for *every* value that it might
//! have. A warning needs the opposite, a value that it *does* have, so this walk is its own. It
//! decides nothing about safety, and wherever it is unsure it says nothing.

mod arithmetic;
mod bounds;
mod expr;
mod loops;
mod place;
mod sharing;
mod stmt;
mod survey;
mod value;
mod variables;
mod wording;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::Checker;
use crate::Code;
use crate::diagnostic::{Report, quote};
use crate::hir::{ExprId, FunctionId, Span, Tree, Type};
use crate::source::Splices;
use survey::Survey;
use value::{Atoms, Sources, Value};

/// The walk may take this many steps for each expression, so that nests cost no more than linear time.
const FUEL_PER_EXPRESSION: usize = 16;

impl Checker<'_> {
    pub(super) fn find_mistakes(&mut self) {
        self.check_wording();
        let survey = Survey::of(&self.tree);
        let mut walk = Walk {
            fuel: 10_000 + FUEL_PER_EXPRESSION * self.tree.exprs.len(),
            atoms: Atoms::new(),
            variables: variables::Variables::new(self.tree.vars.len()),
            arrays: Vec::new(),
            reported: FxHashSet::default(),
            function: Function::default(),
            survey: &survey,
            check: self,
        };
        walk.check
            .tree
            .functions
            .ids()
            .for_each(|id| walk.function(id));
    }
}

struct Walk<'a, 'c> {
    check: &'a mut Checker<'c>,
    survey: &'a Survey,
    fuel: usize,
    atoms: Atoms,
    variables: variables::Variables,
    arrays: Vec<bounds::Array>,
    reported: FxHashSet<(Code, ExprId)>,
    function: Function,
}

/// Where the walk stands in one function.
#[derive(Default)]
struct Function {
    /// It is a kernel that tells its work-items apart, and so is launched with many.
    has_many_items: bool,
    group_size: Option<[u32; 3]>,
    is_dead: bool,
    /// What the enclosing conditions depend on, and those of the earlier jumps out of this loop and
    /// out of the function.
    enclosing: Sources,
    left_loop: Sources,
    left_function: Sources,
    /// How many conditions stand between the start and here, and how many jumps have been seen.
    conditions: u32,
    jumps: u32,
    loops: Vec<loops::Rounds>,
    shared: sharing::Shared,
}

impl Function {
    /// What decides whether a work-item comes here.
    fn control(&self) -> Sources {
        self.enclosing | self.left_loop | self.left_function
    }
}

impl Walk<'_, '_> {
    fn tree(&self) -> &Tree {
        &self.check.tree
    }

    fn function(&mut self, id: FunctionId) {
        let function = self.tree().functions[id].clone();
        let Some(body) = function
            .body
            .filter(|_| self.check.functions[id.index()].labels.is_none())
        else {
            return;
        };
        let extent = self.survey.extent(body);
        self.function = Function {
            has_many_items: function.is_kernel
                && function.required_group_size != Some([1; 3])
                && self.survey.asks_for_id(&extent),
            group_size: function.required_group_size,
            ..Function::default()
        };
        for param in &function.params {
            let value = match self.check.kind(self.tree().vars[param.var].ty) {
                Type::Pointer { .. } if function.is_kernel => self.argument(param.var),
                _ if function.is_kernel => self.atoms.fresh(Sources::empty()),
                _ => self.atoms.fresh(Sources::UNKNOWN),
            };
            self.variables.set(param.var, value);
        }
        self.stmt(body);
    }

    /// Takes steps from the fuel, and says whether there were enough.
    fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    /// A value that may differ between work-items and between rounds, for all that is known.
    fn unknown(&mut self, sources: Sources) -> Value {
        let rounds = Sources::loops(self.function.loops.len());
        self.atoms.fresh(sources | Sources::UNKNOWN | rounds)
    }

    fn quoted(&self, span: Span) -> String {
        self.check.source_text(span)
    }

    /// Reports at an expression, unless it is dead or has been reported.
    fn warn(&mut self, code: Code, at: ExprId, message: String) -> Option<Report<'_>> {
        let is_new = !self.function.is_dead && self.fuel > 0 && self.reported.insert((code, at));
        is_new.then(|| self.check.report(code, self.check.span(at), message))
    }
}

impl Checker<'_> {
    /// The author's text as the lexer saw it, without splices and trigraphs.
    fn spliced_text(&self, span: Span) -> Cow<'_, str> {
        Splices::apply(self.sink.sources.snippet(span)).0
    }

    /// The author's text in backticks.
    fn source_text(&self, span: Span) -> String {
        let text = self.sink.sources.snippet(span);
        let start = &text[..text.floor_char_boundary(400)];
        quote(&start.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}
