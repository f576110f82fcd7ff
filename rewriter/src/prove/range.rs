//! The range of a form, given the facts that hold where the analysis stands.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::form::{AtomId, Fact, FormId, Forms, Meaning, Value};
use super::formula::{ANY, Formula, Formulas, Op, UNPROVEN, YES};
use super::interval::Interval;
use crate::ir::{Scalar, wrap};

/// How many facts may be chained, and how many of the latest about one atom are tried.
const CHAIN: u8 = 2;
const FACTS_PER_ATOM: usize = 6;
/// Atoms whose meaning nests deeper are replaced by their range.
const MAX_DEPTH: u8 = 8;

pub(super) struct Solver {
    pub formulas: Formulas,
    pub forms: Forms,
    /// Each with the condition that, so far, the launch cannot come here.
    facts: Vec<(Fact, Formula)>,
    /// Positions in `facts`.
    about: FxHashMap<AtomId, SmallVec<[u32; 4]>>,
    /// What follows from each [`Meaning::Flag`] being 0, and being 1.
    flags: Vec<[Vec<Fact>; 2]>,
    /// Ranges under the present facts.
    known: FxHashMap<(FormId, u8), Formula>,
    /// Steps left. Without any, facts are ignored.
    pub fuel: i64,
}

impl Solver {
    pub fn new(fuel: i64) -> Self {
        Self {
            formulas: Formulas::new(),
            forms: Forms::default(),
            facts: Vec::new(),
            about: FxHashMap::default(),
            flags: Vec::new(),
            known: FxHashMap::default(),
            fuel,
        }
    }

    pub fn mark(&self) -> usize {
        self.facts.len()
    }

    pub fn facts_since(&self, mark: usize) -> Vec<Fact> {
        self.facts[mark..]
            .iter()
            .rev()
            .take(16)
            .map(|entry| entry.0)
            .collect()
    }

    pub fn forget(&mut self, mark: usize) {
        if mark < self.facts.len() {
            self.forget_ranges();
        }
        for (fact, _) in self.facts.drain(mark..) {
            for term in &self.forms[fact.form].terms {
                self.about.get_mut(&term.0).and_then(SmallVec::pop);
            }
        }
    }

    fn forget_ranges(&mut self) {
        // Clearing costs as much as the table is large.
        if self.known.capacity() > 256 {
            self.known = FxHashMap::default()
        } else {
            self.known.clear()
        }
    }

    /// The condition that the launch's own values keep every work-item from coming here.
    pub fn unreachable(&self) -> Formula {
        self.facts.last().map_or(UNPROVEN, |entry| entry.1)
    }

    pub fn learn(&mut self, fact: Fact) {
        if fact.given == UNPROVEN {
            return;
        }
        let mut unreachable = self.unreachable();
        if self.forms.is_uniform(fact.form) {
            let range = self.range_by(fact.form, 0);
            let fails = self.formulas.at_least(range, 1);
            let fails = self.formulas.and(fact.given, fails);
            unreachable = self.formulas.or(unreachable, fails);
        }
        for term in &self.forms[fact.form].terms {
            self.about
                .entry(term.0)
                .or_default()
                .push(self.facts.len() as u32);
        }
        self.facts.push((fact, unreachable));
        self.forget_ranges();
        let multiplied = self.without_quotient(fact.form);
        self.learn_form(multiplied, fact.given);
    }

    /// From `rest <= x / c`, for `x >= 0` and a constant `c > 0`: `c * rest <= x`.
    fn without_quotient(&mut self, form: FormId) -> Option<FormId> {
        let (atom, x, c) =
            self.forms[form]
                .terms
                .iter()
                .find_map(
                    |&(atom, coefficient)| match self.forms.atoms[atom].meaning {
                        Meaning::Apply(Op::Div, x, c) if coefficient == -1 => {
                            Some((atom, x, self.forms.as_constant(c).filter(|&c| c > 1)?))
                        }
                        _ => None,
                    },
                )?;
        let (rest, range) = (self.forms.without(form, atom), self.plain_range(x));
        let negated = self
            .forms
            .affine(0, -1, x)
            .filter(|_| self.formulas.nodes[range].always.low >= 0 && self.forms.depth(x) == 0)?;
        self.forms.combine(negated, c, rest)
    }

    /// Learns `form <= 0`, if there is a form.
    pub fn learn_form(&mut self, form: Option<FormId>, given: Formula) {
        if let Some(form) = form {
            self.learn(Fact { form, given });
        }
    }

    /// For a test of `x / d`, `x % d` or the low bits of `x`, learns `x = d * (x / d) + x % d`, through which the test bounds `x`.
    fn learn_division(&mut self, tested: FormId) -> Option<()> {
        let forms = &self.forms;
        let is_low_bits = |mask| {
            forms
                .as_constant(mask)
                .is_some_and(|bits| bits > 0 && bits & (bits + 1) == 0)
        };
        let (op, pinned, right) =
            forms[tested]
                .terms
                .iter()
                .find_map(|term| match forms.atoms[term.0].meaning {
                    Meaning::Apply(op @ (Op::Div | Op::Rem | Op::And), x, right)
                        if forms.is_uniform(right)
                            && !forms.is_uniform(x)
                            && self.fuel > 0
                            && (op != Op::And || is_low_bits(right)) =>
                    {
                        Some((op, x, right))
                    }
                    _ => None,
                })?;
        let divisor = self.forms.affine((op == Op::And).into(), 1, right)?;
        let parts = match op {
            Op::And => [(Op::FloorDiv, divisor), (Op::And, right)],
            _ => [(Op::Div, divisor), (Op::Rem, divisor)],
        };
        let (x, fits) = self.unpin(pinned, CHAIN);
        let positive = self.at_least(divisor, 1);
        let given = self.formulas.and(fits, positive);
        let [quotient, remainder] =
            parts.map(|(op, right)| self.forms.define(Meaning::Apply(op, pinned, right)));
        let multiple = self.forms.product(quotient, divisor)?;
        let whole = self.forms.combine(multiple, 1, remainder)?;
        for (a, b) in [(x, whole), (whole, x)] {
            let excess = self.forms.difference(a, b, 0);
            self.learn_form(excess, given);
        }
        Some(())
    }

    /// The form behind a pinned one, and the condition that they are equal.
    fn unpin(&mut self, pinned: FormId, chain: u8) -> (FormId, Formula) {
        let Some(&Meaning::Machine(x, valid, scalar)) = self
            .forms
            .as_atom(pinned)
            .map(|atom| &self.forms.atoms[atom].meaning)
        else {
            return (pinned, YES);
        };
        let range = self.range_by(x, chain);
        let fits = self.formulas.fits(range, scalar);
        (x, self.formulas.and(valid, fits))
    }

    /// The atom of a truth value, and whether the value is its negation.
    pub fn literal(&self, truth: FormId) -> Option<(AtomId, bool)> {
        let form = &self.forms[truth];
        let (atom, negated) = match (form.constant, &form.terms[..]) {
            (0, &[(atom, 1)]) => (atom, false),
            (1, &[(atom, -1)]) => (atom, true),
            _ => return None,
        };
        matches!(
            self.forms.atoms[atom].meaning,
            Meaning::Test(..) | Meaning::Both(..) | Meaning::Flag(_)
        )
        .then_some((atom, negated))
    }

    /// Learns what follows from a truth value being `holds`.
    pub fn assume(&mut self, truth: FormId, holds: bool) {
        let Some((atom, negated)) = self.literal(truth) else {
            if self.forms.as_constant(truth) == Some((!holds).into()) {
                let absurd = self.forms.constant(1);
                self.learn_form(Some(absurd), YES);
            }
            return;
        };
        self.fuel -= 1;
        let holds = holds != negated;
        if let Meaning::Test(_, form, _) = self.forms.atoms[atom].meaning {
            self.learn_division(form);
        }
        match self.forms.atoms[atom].meaning {
            _ if self.fuel < 0 => {}
            Meaning::Test(Op::NonPositive, form, given) => {
                let form = if holds {
                    Some(form)
                } else {
                    self.forms.affine(1, -1, form)
                };
                self.learn_form(form, given);
            }
            Meaning::Test(_, form, given) => {
                for sign in [1, -1] {
                    let side = self.forms.affine(0, sign, form);
                    if holds {
                        self.learn_form(side, given);
                    } else if let Some(side) = side {
                        // Not zero, and not above it: so below it.
                        let range = self.range(side);
                        let at_most_zero = self.formulas.non_positive(range);
                        if self.forms[side].terms.len() == 1
                            && !self.formulas.is_usual(at_most_zero)
                        {
                            continue;
                        }
                        let (below, given) = (
                            self.forms.affine(1, 1, side),
                            self.formulas.and(given, at_most_zero),
                        );
                        self.learn_form(below, given);
                    }
                }
            }
            Meaning::Both(a, b) if holds => {
                self.assume(a, true);
                self.assume(b, true);
            }
            Meaning::Flag(position) => {
                for fact in self.flags[position][usize::from(holds)].clone() {
                    self.learn(fact);
                }
            }
            _ => {}
        }
    }

    pub fn range(&mut self, form: FormId) -> Formula {
        self.range_by(
            form,
            if self.facts.is_empty() || self.fuel < 0 {
                0
            } else {
                CHAIN
            },
        )
    }

    /// The range that a form has without any of the facts.
    pub fn plain_range(&mut self, form: FormId) -> Formula {
        self.range_by(form, 0)
    }

    fn facts_about(&self, atom: AtomId) -> SmallVec<[Fact; FACTS_PER_ATOM]> {
        let positions = self.about.get(&atom).map_or(&[][..], |positions| positions);
        positions
            .iter()
            .rev()
            .take(FACTS_PER_ATOM)
            .map(|&at| self.facts[at as usize].0)
            .collect()
    }

    fn range_by(&mut self, id: FormId, chain: u8) -> Formula {
        if let Some(constant) = self.forms.as_constant(id) {
            return self.formulas.point(constant);
        }
        if let Some(&known) = self.known.get(&(id, chain)) {
            return known;
        }
        self.fuel -= 1;
        let range = match self.forms.as_atom(id) {
            Some(atom) => self.atom_range(atom, chain),
            None => self.sum_range(id, chain),
        };
        self.known.insert((id, chain), range);
        range
    }

    /// Narrows a range to one side of a bound, if a condition holds.
    fn narrow(&mut self, range: Formula, side: Op, bound: Formula, given: Formula) -> Formula {
        let bound = self.formulas.unary(side, bound);
        let bound = self.formulas.binary(Op::Given, given, bound);
        self.formulas.binary(Op::Meet, range, bound)
    }

    fn sum_range(&mut self, id: FormId, chain: u8) -> Formula {
        let form = self.forms[id].clone();
        let mut range = self.formulas.point(form.constant);
        for &(atom, coefficient) in &form.terms {
            let atom = self.forms.of_atom(atom);
            let term = self.range_by(atom, chain);
            let term = self.formulas.scale(term, coefficient.into());
            range = self.formulas.binary(Op::Add, term, range);
        }
        if form.terms.len() < 2 {
            return range;
        }
        let mut tried: SmallVec<[FormId; 8]> = SmallVec::new();
        for &(atom, coefficient) in &form.terms {
            if self.forms.atoms[atom].uniform {
                continue;
            }
            if let Some(better) = self.without_remainder(id, atom, chain) {
                range = self.formulas.binary(Op::Meet, range, better);
            }
            // A fact that shares several atoms: form = multiple * fact + rest.
            for fact in self.facts_about(atom).into_iter().filter(|_| chain > 0) {
                let (other, theirs) = (
                    &self.forms[fact.form],
                    self.forms[fact.form].coefficient(atom),
                );
                let shared = other
                    .terms
                    .iter()
                    .filter(|term| form.coefficient(term.0) != 0)
                    .count();
                if shared < 2 || coefficient % theirs != 0 || tried.contains(&fact.form) {
                    continue;
                }
                tried.push(fact.form);
                let multiple = coefficient / theirs;
                if let Some(rest) = self.forms.combine(id, (-multiple).into(), fact.form) {
                    let rest = self.range_by(rest, chain - 1);
                    range = self.narrow(
                        range,
                        if multiple > 0 {
                            Op::AtMost
                        } else {
                            Op::AtLeast
                        },
                        rest,
                        fact.given,
                    );
                }
            }
        }
        range
    }

    /// The range of a form that has both `x` and `x % d`, with `x - d * (x / d)` for the latter.
    /// Sorting networks and FFTs index so. A mask of low bits counts as a remainder.
    fn without_remainder(&mut self, id: FormId, atom: AtomId, chain: u8) -> Option<Formula> {
        let Meaning::Apply(op @ (Op::Rem | Op::And), pinned, right) =
            self.forms.atoms[atom].meaning
        else {
            return None;
        };
        let (x, mut given) = self.unpin(pinned, chain);
        let cancels = |term: &(AtomId, i64)| {
            !self.forms.atoms[term.0].uniform && self.forms[id].coefficient(term.0) != 0
        };
        if !self.forms.is_uniform(right)
            || !self.forms[x].terms.iter().any(cancels)
            || self.fuel < 0
        {
            return None;
        }
        let divisor = self.forms.affine((op == Op::And).into(), 1, right)?;
        let divisors = self.range_by(divisor, chain);
        let positive = self.formulas.at_least(divisors, 1);
        given = self.formulas.and(given, positive);
        if op == Op::And {
            let masks = self.range_by(right, chain);
            let overlap = self.formulas.binary(Op::And, masks, divisors);
            let is_power = self.formulas.unary(Op::IsZero, overlap);
            given = self.formulas.and(given, self.formulas.condition(is_power));
        }
        let quotient = self.forms.define(Meaning::Apply(
            if op == Op::And { Op::FloorDiv } else { Op::Div },
            pinned,
            divisor,
        ));
        let multiple = self.forms.product(quotient, divisor)?;
        let remainder = self.forms.combine(x, -1, multiple)?;
        let (rest, coefficient) = (
            self.forms.without(id, atom),
            self.forms[id].coefficient(atom),
        );
        let replaced = self.forms.combine(rest, coefficient.into(), remainder)?;
        let range = self.range_by(replaced, chain);
        Some(self.formulas.binary(Op::Given, given, range))
    }

    fn atom_range(&mut self, atom: AtomId, chain: u8) -> Formula {
        let mut range = self.defined_range(atom, chain);
        for fact in self.facts_about(atom).into_iter().filter(|_| chain > 0) {
            // A launch knows a uniform atom exactly; bounding it by a varying one is wasted work.
            if self.forms.atoms[atom].uniform && !self.forms.is_uniform(fact.form) {
                continue;
            }
            // coefficient * atom <= -rest
            let coefficient = self.forms[fact.form].coefficient(atom);
            let rest = self.forms.without(fact.form, atom);
            let Some(negated) = self.forms.affine(0, -1, rest) else {
                continue;
            };
            let (room, size) = (
                self.range_by(negated, chain - 1),
                self.formulas.point(coefficient.abs().into()),
            );
            let bound = self.formulas.binary(Op::FloorDiv, room, size);
            let bound = self.formulas.scale(bound, coefficient.signum().into());
            range = self.narrow(
                range,
                if coefficient > 0 {
                    Op::AtMost
                } else {
                    Op::AtLeast
                },
                bound,
                fact.given,
            );
        }
        range
    }

    fn defined_range(&mut self, atom: AtomId, chain: u8) -> Formula {
        match self.forms.atoms[atom].meaning {
            Meaning::Within(range) => range,
            Meaning::Flag(_) => UNPROVEN,
            Meaning::Apply(op, a, b) => {
                let (a, b) = (self.range_by(a, chain), self.range_by(b, chain));
                self.formulas.binary(op, a, b)
            }
            // The second may exist only where the first is 1, so its range says nothing here.
            Meaning::Both(..) => UNPROVEN,
            Meaning::Machine(form, valid, scalar) => {
                self.given(form, valid, chain, Op::Wrap(scalar))
            }
            Meaning::Test(op, form, valid) => self.given(form, valid, chain, op),
        }
    }

    fn given(&mut self, form: FormId, valid: Formula, chain: u8, op: Op) -> Formula {
        let range = if valid == UNPROVEN {
            ANY
        } else {
            self.range_by(form, chain)
        };
        let range = self.formulas.binary(Op::Given, valid, range);
        self.formulas.unary(op, range)
    }

    /// The range of a machine integer.
    pub fn values(&mut self, value: Value, scalar: Scalar) -> Formula {
        let exact = self.exact(value, scalar);
        self.given(exact.form, exact.valid, CHAIN, Op::Wrap(scalar))
    }

    /// Any value of a type.
    pub fn unknown(&mut self, scalar: Scalar) -> Value {
        let range = self.formulas.constant(Interval::of(scalar));
        self.forms.opaque(range, false).into()
    }

    /// The same integer, by a form that equals it wherever `valid` holds.
    pub fn exact(&mut self, value: Value, scalar: Scalar) -> Value {
        if let Some(constant) = self.forms.as_constant(value.form) {
            return Value {
                form: self.forms.constant(wrap(constant, scalar)),
                ..value
            };
        }
        // Most values fit without the help of any fact.
        let plain = self.range_by(value.form, 0);
        let mut fits = self.formulas.fits(plain, scalar);
        if fits != YES {
            let range = self.range(value.form);
            fits = self.formulas.fits(range, scalar);
        }
        match self.formulas.and(value.valid, fits) {
            UNPROVEN => self.machine(value, scalar).into(),
            valid => Value {
                form: value.form,
                valid,
            },
        }
    }

    /// A form that equals the integer at every launch.
    pub fn pin(&mut self, value: Value, scalar: Scalar) -> FormId {
        match self.exact(value, scalar) {
            Value { form, valid: YES } => form,
            _ => self.machine(value, scalar),
        }
    }

    fn machine(&mut self, value: Value, scalar: Scalar) -> FormId {
        let form = self
            .forms
            .define(Meaning::Machine(value.form, value.valid, scalar));
        self.shallow(form)
    }

    /// Bounds how deeply `range` recurses, by forgetting how a deep form was made.
    pub fn shallow(&mut self, form: FormId) -> FormId {
        if self.forms.depth(form) <= MAX_DEPTH {
            return form;
        }
        let (range, uniform) = (self.range(form), self.forms.is_uniform(form));
        self.forms.opaque(range, uniform)
    }

    /// A new truth value, from which the first facts follow if it is 0, and the second if it is 1.
    pub fn flag(&mut self, facts: [Vec<Fact>; 2]) -> FormId {
        self.flags.push(facts);
        self.forms.define(Meaning::Flag(self.flags.len() - 1))
    }

    /// Like `shallow`, but keeps what follows from the truth value.
    pub fn shallow_truth(&mut self, truth: FormId) -> FormId {
        if self.forms.depth(truth) <= MAX_DEPTH {
            return truth;
        }
        let facts = [false, true].map(|holds| {
            let mark = self.mark();
            self.assume(truth, holds);
            let facts = self.facts_since(mark);
            self.forget(mark);
            facts
        });
        self.flag(facts)
    }

    /// The condition that `form <= 0` here. There is none if there is no form.
    pub fn non_positive(&mut self, form: Option<FormId>) -> Formula {
        let range = form.map_or(ANY, |form| self.range(form));
        self.formulas.non_positive(range)
    }

    /// The condition that `form >= least` here.
    pub fn at_least(&mut self, form: FormId, least: i128) -> Formula {
        let range = self.range(form);
        self.formulas.at_least(range, least)
    }
}
