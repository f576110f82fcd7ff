//! Linear forms over atoms: how the analysis names integers.
//!
//! An atom is a mathematical integer that does not change once it exists, so a fact about it never
//! goes stale. It is either opaque, with a range, or a function of older forms.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formula::{Formula, Op, YES};
use crate::ir::{Arena, Id, Scalar};

pub(super) type AtomId = Id<Atom>;
pub(super) type FormId = Id<Form>;
pub(super) type Terms = SmallVec<[(AtomId, i64); 3]>;

/// Longer forms become opaque.
const MAX_TERMS: usize = 10;

/// `constant + Σ coefficient * atom`, with terms in order of atom and no zero coefficient.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub constant: i128,
    pub terms: Terms,
}

impl Form {
    pub fn coefficient(&self, atom: AtomId) -> i64 {
        self.terms
            .iter()
            .find(|term| term.0 == atom)
            .map_or(0, |term| term.1)
    }
}

/// What is known of a machine integer: if `valid` holds, it is congruent to `form` modulo the range
/// of its type. Sums and products can therefore wrap freely; only a use of the value itself needs
/// the form to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub form: FormId,
    pub valid: Formula,
}

impl From<FormId> for Value {
    fn from(form: FormId) -> Self {
        Self { form, valid: YES }
    }
}

/// If `given` holds, `form <= 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    pub form: FormId,
    pub given: Formula,
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub meaning: Meaning,
    /// It has one value throughout a launch.
    pub uniform: bool,
    /// How deeply its meaning nests.
    pub depth: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    /// Some value in this range.
    Within(Formula),
    Apply(Op, FormId, FormId),
    /// The machine integer of this type that is known by this form and condition.
    Machine(FormId, Formula, Scalar),
    /// 1 or 0. If the condition holds, it is the truth of `NonPositive` or `IsZero` for the form.
    Test(Op, FormId, Formula),
    /// Whether two truth values are both 1.
    Both(FormId, FormId),
    /// 1 or 0, with the position of the facts that follow from each.
    Flag(usize),
}

#[derive(Default)]
pub(super) struct Forms {
    pub atoms: Arena<Atom>,
    forms: Arena<Form>,
    interned: FxHashMap<Form, FormId>,
    named: FxHashMap<Meaning, FormId>,
}

impl std::ops::Index<FormId> for Forms {
    type Output = Form;

    fn index(&self, id: FormId) -> &Form {
        &self.forms[id]
    }
}

impl Forms {
    pub fn intern(&mut self, form: Form) -> FormId {
        *self
            .interned
            .entry(form)
            .or_insert_with_key(|form| self.forms.push(form.clone()))
    }

    pub fn constant(&mut self, constant: i128) -> FormId {
        self.intern(Form {
            constant,
            terms: Terms::new(),
        })
    }

    pub fn as_constant(&self, id: FormId) -> Option<i128> {
        self[id].terms.is_empty().then_some(self[id].constant)
    }

    pub fn of_atom(&mut self, atom: AtomId) -> FormId {
        self.intern(Form {
            constant: 0,
            terms: Terms::from_slice(&[(atom, 1)]),
        })
    }

    pub fn as_atom(&self, id: FormId) -> Option<AtomId> {
        match (self[id].constant, &self[id].terms[..]) {
            (0, &[(atom, 1)]) => Some(atom),
            _ => None,
        }
    }

    pub fn is_uniform(&self, id: FormId) -> bool {
        self[id].terms.iter().all(|term| self.atoms[term.0].uniform)
    }

    pub fn depth(&self, id: FormId) -> u8 {
        self[id]
            .terms
            .iter()
            .map(|term| self.atoms[term.0].depth)
            .max()
            .unwrap_or(0)
    }

    /// A new atom with some value in a range.
    pub fn opaque(&mut self, range: Formula, uniform: bool) -> FormId {
        let atom = self.atoms.push(Atom {
            meaning: Meaning::Within(range),
            uniform,
            depth: 0,
        });
        self.of_atom(atom)
    }

    /// An atom with this meaning. It is an existing one only if the meaning settles the value.
    pub fn define(&mut self, meaning: Meaning) -> FormId {
        let (operands, settled) = match meaning {
            Meaning::Apply(_, a, b) | Meaning::Both(a, b) => (Some([a, b]), true),
            Meaning::Machine(a, valid, _) | Meaning::Test(_, a, valid) => {
                (Some([a, a]), valid == YES)
            }
            Meaning::Within(_) | Meaning::Flag(_) => (None, false),
        };
        if let Some(&known) = self.named.get(&meaning).filter(|_| settled) {
            return known;
        }
        let uniform = settled
            && operands.is_some_and(|forms| forms.iter().all(|&form| self.is_uniform(form)));
        let depth = operands.map_or(0, |[a, b]| {
            self.depth(a).max(self.depth(b)).saturating_add(1)
        });
        let atom = self.atoms.push(Atom {
            meaning: meaning.clone(),
            uniform,
            depth,
        });
        let form = self.of_atom(atom);
        if settled {
            self.named.insert(meaning, form);
        }
        form
    }

    /// `a + factor * b`, unless that is too large to keep.
    pub fn combine(&mut self, a: FormId, factor: i128, b: FormId) -> Option<FormId> {
        let mut sum = self[a].clone();
        sum.constant = sum
            .constant
            .checked_add(self[b].constant.checked_mul(factor)?)
            .filter(|constant| constant.unsigned_abs() < 1 << 96)?;
        for &(atom, coefficient) in &self[b].terms {
            let scaled = i128::from(coefficient).checked_mul(factor)?;
            match sum.terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => {
                    sum.terms[at].1 = scaled
                        .checked_add(sum.terms[at].1.into())?
                        .try_into()
                        .ok()?
                }
                Err(at) => sum.terms.insert(at, (atom, scaled.try_into().ok()?)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        let is_small =
            sum.terms.len() <= MAX_TERMS && sum.terms.iter().all(|term| term.1 != i64::MIN);
        is_small.then(|| self.intern(sum))
    }

    /// `constant + factor * form`.
    pub fn affine(&mut self, constant: i128, factor: i128, form: FormId) -> Option<FormId> {
        let constant = self.constant(constant);
        self.combine(constant, factor, form)
    }

    /// `a - b + constant`.
    pub fn difference(&mut self, a: FormId, b: FormId, constant: i128) -> Option<FormId> {
        let rest = self.affine(constant, -1, b)?;
        self.combine(a, 1, rest)
    }

    pub fn product(&mut self, a: FormId, b: FormId) -> Option<FormId> {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(factor), _) => self.affine(0, factor, b),
            (_, Some(factor)) => self.affine(0, factor, a),
            _ => Some(self.define(Meaning::Apply(Op::Mul, a.min(b), a.max(b)))),
        }
    }

    /// The form without its term for `atom`.
    pub fn without(&mut self, id: FormId, atom: AtomId) -> FormId {
        let mut rest = self[id].clone();
        rest.terms.retain(|term| term.0 != atom);
        self.intern(rest)
    }
}
