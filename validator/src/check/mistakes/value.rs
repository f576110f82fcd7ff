//! Values as sums of multiples of atoms, and what each atom depends on.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::hir::BinaryOp;

/// A longer sum becomes an atom.
const MAX_TERMS: usize = 8;

bitflags::bitflags! {
    /// What a value, or the reaching of a statement, depends on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Sources: u32 {
        /// A work-item's id, in any way. As a condition, it may single out one work-item.
        const ID = 1;
        /// A test such as `get_global_id(0) < n`, which many work-items pass.
        const GLOBAL_BOUND = 2;
        /// The same for a local id.
        const LOCAL_BOUND = 4;
        /// Memory at an address that differs between work-items.
        const DATA = 8;
        const UNKNOWN = 16;
        /// A loop's counter that is halved or doubled, as in a reduction.
        const STRIDE = 32;
        /// A test that one work-item of each group passes, such as `get_local_id(0) == 0`.
        const LEADER = 64;
        /// All that can tell work-items apart.
        const VARYING = 31 | 64;
    }
}

impl Sources {
    /// The round of the loop at this depth.
    pub fn round(depth: usize) -> Self {
        Self::from_bits_retain(1 << (8 + depth).min(31))
    }

    /// The rounds of this many enclosing loops.
    pub fn loops(count: usize) -> Self {
        (0..count.min(24)).map(Self::round).collect()
    }
}

/// A value that is not taken apart. The first are the local ids, and then the global ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Atom(u32);

impl Atom {
    pub fn id(is_global: bool, dimension: u32) -> Self {
        Self(3 * u32::from(is_global) + dimension)
    }

    /// Its dimension, if it is a local id.
    pub fn local_id(self) -> Option<usize> {
        (self.0 < 3).then_some(self.0 as usize)
    }

    pub fn is_id(self) -> bool {
        self.0 < 6
    }
}

/// An integer, or an address in bytes. Arithmetic on it is taken not to wrap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    pub constant: i64,
    /// In order of their atoms.
    pub terms: SmallVec<[(Atom, i64); 2]>,
}

impl Sum {
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        sum.constant = sum
            .constant
            .checked_add(other.constant.checked_mul(factor)?)?;
        for &(atom, coefficient) in &other.terms {
            let coefficient = coefficient.checked_mul(factor)?;
            match sum.terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => sum.terms[at].1 = sum.terms[at].1.checked_add(coefficient)?,
                Err(at) => sum.terms.insert(at, (atom, coefficient)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        // The least integer has no opposite.
        let is_usable = sum.constant != i64::MIN && sum.terms.iter().all(|term| term.1 != i64::MIN);
        (is_usable && sum.terms.len() <= MAX_TERMS).then_some(sum)
    }

    /// The terms whose atoms pass a test, and the rest with the constant.
    pub fn split(&self, test: impl Fn(Atom) -> bool) -> (Self, Self) {
        let (chosen, terms) = self.terms.iter().copied().partition(|term| test(term.0));
        (
            Self {
                constant: 0,
                terms: chosen,
            },
            Self { terms, ..*self },
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Value {
    pub sum: Sum,
    /// For a pointer, the position of its [array](super::bounds::Array), if that is known.
    pub array: Option<usize>,
}

impl From<Sum> for Value {
    fn from(sum: Sum) -> Self {
        Self { sum, array: None }
    }
}

impl From<i64> for Value {
    fn from(constant: i64) -> Self {
        Sum {
            constant,
            terms: SmallVec::new(),
        }
        .into()
    }
}

impl From<Atom> for Value {
    fn from(atom: Atom) -> Self {
        Sum {
            constant: 0,
            terms: smallvec![(atom, 1)],
        }
        .into()
    }
}

/// What makes two atoms the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Operation(BinaryOp, Sum, Sum),
    Query(&'static str, i64),
    Variable(usize),
}

pub(super) struct Atoms {
    sources: Vec<Sources>,
    known: FxHashMap<Origin, Atom>,
}

impl Atoms {
    pub fn new() -> Self {
        Self {
            sources: vec![Sources::ID; 6],
            known: FxHashMap::default(),
        }
    }

    pub fn atom(&mut self, sources: Sources) -> Atom {
        self.sources.push(sources);
        Atom(self.sources.len() as u32 - 1)
    }

    pub fn fresh(&mut self, sources: Sources) -> Value {
        self.atom(sources).into()
    }

    pub fn named(&mut self, origin: Origin, sources: Sources) -> Value {
        let next = Atom(self.sources.len() as u32);
        let atom = *self.known.entry(origin).or_insert(next);
        if atom == next {
            self.sources.push(sources);
        }
        atom.into()
    }

    pub fn sources(&self, sum: &Sum) -> Sources {
        let each = sum.terms.iter().map(|term| self.sources[term.0.0 as usize]);
        each.fold(Sources::empty(), Sources::union)
    }

    /// `a + factor * b`, in the array of `a`.
    pub fn add(&mut self, a: &Value, factor: i64, b: &Sum) -> Value {
        let sum = a.sum.plus(factor, b);
        let sum = sum.unwrap_or_else(|| self.fresh(self.sources(&a.sum) | self.sources(b)).sum);
        Value {
            sum,
            array: a.array,
        }
    }
}
