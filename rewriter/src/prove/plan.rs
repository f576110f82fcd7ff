//! A kernel's conditions, ready to be evaluated at each launch.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formula::{Formula, Op, Symbol, UNPROVEN, YES};
use super::interval::Interval;
use super::{Proofs, Proven};
use crate::ir::{CheckId, wrap};
use crate::launch::{Arg, Launch};

#[derive(Debug)]
pub(crate) struct Plan {
    /// The first values of an evaluation.
    constants: Vec<Interval>,
    /// Each gives the next value, from two earlier ones.
    steps: Vec<(Op, u32, u32)>,
    /// For each bit of a variant, the value that decides it and the checks that it removes.
    conditions: Vec<(u32, Vec<CheckId>)>,
    /// The checks that this kernel never needs, though another that shares a helper does.
    needless: Vec<CheckId>,
}

impl Plan {
    pub fn new(proofs: &Proofs, kernel: usize) -> Self {
        let mut by_condition: std::collections::BTreeMap<Formula, Vec<CheckId>> =
            Default::default();
        for (&check, &condition) in proofs.kernels.get(kernel).into_iter().flatten() {
            if condition != UNPROVEN && !proofs.always.has(check) {
                by_condition.entry(condition).or_default().push(check);
            }
        }
        let needless = by_condition.remove(&YES).unwrap_or_default();

        let nodes = &proofs.formulas.nodes;
        let mut position: FxHashMap<Formula, u32> = FxHashMap::default();
        let mut work: Vec<Formula> = by_condition.keys().copied().collect();
        while let Some(formula) = work.pop() {
            if position.insert(formula, 0).is_none() {
                work.extend(nodes[formula].operands);
            }
        }
        // Operands are older than their users.
        let mut order: Vec<Formula> = position.keys().copied().collect();
        order.sort_unstable_by_key(|&formula| (nodes[formula].op != Op::Constant, formula));
        position.extend(order.iter().copied().zip(0..));
        let (constants, steps) =
            order.split_at(order.partition_point(|&formula| nodes[formula].op == Op::Constant));
        Self {
            constants: constants
                .iter()
                .map(|&formula| nodes[formula].always)
                .collect(),
            steps: steps
                .iter()
                .map(|&formula| &nodes[formula])
                .map(|node| {
                    (
                        node.op,
                        position[&node.operands[0]],
                        position[&node.operands[1]],
                    )
                })
                .collect(),
            conditions: by_condition
                .into_iter()
                .map(|(formula, checks)| (position[&formula], checks))
                .collect(),
            needless,
        }
    }

    /// One bit for each condition, after `reserved` bits that are left clear.
    pub fn evaluate(&self, launch: &Launch<'_>, reserved: usize) -> SmallVec<[u64; 2]> {
        let mut values: SmallVec<[Interval; 128]> =
            SmallVec::with_capacity(self.constants.len() + self.steps.len());
        values.extend_from_slice(&self.constants);
        for &(op, a, b) in &self.steps {
            let value = match op {
                Op::Symbol(symbol) => value_of(symbol, launch),
                _ => op.apply(values[a as usize], values[b as usize]),
            };
            values.push(value);
        }
        let mut bits: SmallVec<[u64; 2]> =
            smallvec::smallvec![0; (reserved + self.conditions.len()).div_ceil(64)];
        for (bit, (value, _)) in (reserved..).zip(&self.conditions) {
            bits[bit / 64] |= u64::from(values[*value as usize].holds()) << (bit % 64);
        }
        bits
    }

    /// Whether a launch with these bits can do without one check.
    pub fn proves(&self, check: CheckId, bits: &[u64], reserved: usize) -> bool {
        self.needless.contains(&check) || self.met(bits, reserved).any(|&met| met == check)
    }

    fn met(&self, bits: &[u64], reserved: usize) -> impl Iterator<Item = &CheckId> {
        let is_set = |bit: usize| {
            bits.get(bit / 64)
                .is_some_and(|word| word >> (bit % 64) & 1 != 0)
        };
        let met = (reserved..)
            .zip(&self.conditions)
            .filter(move |entry| is_set(entry.0));
        met.flat_map(|(_, (_, checks))| checks)
    }

    /// Whether even a launch that meets no condition can do without some check.
    pub fn always_gains(&self) -> bool {
        !self.needless.is_empty()
    }

    /// The checks that a launch with these bits can do without.
    pub fn proven(&self, always: &Proven, checks: usize, bits: &[u64], reserved: usize) -> Proven {
        let mut proven = always.0.clone();
        proven.resize(checks, false);
        self.met(bits, reserved)
            .chain(&self.needless)
            .for_each(|check| proven[check.index()] = true);
        Proven(proven)
    }
}

/// What the launch says of a symbol. If it says nothing, or nothing possible, the symbol may be anything.
pub(super) fn value_of(symbol: Symbol, launch: &Launch<'_>) -> Interval {
    let arg = |ordinal: u32| {
        launch
            .args
            .get(ordinal as usize)
            .copied()
            .unwrap_or(Arg::Other)
    };
    let value = match symbol {
        Symbol::GlobalSize(dimension) | Symbol::GlobalOffset(dimension)
            if !launch.ids_fit_int(dimension.into()) =>
        {
            None
        }
        Symbol::GlobalSize(dimension) => Some(launch.global[usize::from(dimension)].into()),
        Symbol::GlobalOffset(dimension) => Some(launch.offset[usize::from(dimension)].into()),
        Symbol::LocalSize(dimension) => match (launch.local, launch.global[usize::from(dimension)])
        {
            // OpenCL 2.0 drivers may take a size that does not divide, and make the last group smaller.
            (Some(local), global) => Some(local[usize::from(dimension)])
                .filter(|&size| global.is_multiple_of(size))
                .map(i128::from),
            (None, global @ 1..) => return symbol.range().meet(Interval::new(1, global.into())),
            (None, _) => None,
        },
        Symbol::Integer(ordinal, _)
        | Symbol::Size(ordinal)
        | Symbol::Width(ordinal)
        | Symbol::Height(ordinal)
        | Symbol::ChannelType(ordinal) => match (symbol, arg(ordinal)) {
            (Symbol::Integer(_, scalar), Arg::Integer(bits)) => Some(wrap(bits.into(), scalar)),
            (Symbol::Size(_), Arg::Memory(bytes)) => Some(bytes.into()),
            (Symbol::Width(_), Arg::Image { width, .. }) => Some(width.into()),
            (Symbol::Height(_), Arg::Image { height, .. }) => Some(height.into()),
            (Symbol::ChannelType(_), Arg::Image { channel_type, .. }) => Some(channel_type.into()),
            _ => None,
        },
    };
    let range = symbol.range();
    value
        .map(|value| Interval {
            low: value,
            high: value,
        })
        .filter(|&value| range.contains(value))
        .unwrap_or(range)
}
