//! The parts of a condition that one launch fails. This is for reading, and decides nothing.

use rustc_hash::FxHashMap;

use super::Proofs;
use super::formula::{Formula, Op};
use super::interval::Interval;
use super::plan::value_of;
use crate::launch::Launch;

/// Parts of one condition that are looked at.
const REACH: usize = 2000;

/// The values of formulas at one launch.
pub(crate) struct Evaluation<'a> {
    proofs: &'a Proofs,
    launch: &'a Launch<'a>,
    values: FxHashMap<Formula, Interval>,
}

impl<'a> Evaluation<'a> {
    pub fn new(proofs: &'a Proofs, launch: &'a Launch<'a>) -> Self {
        Self {
            proofs,
            launch,
            values: FxHashMap::default(),
        }
    }

    /// The clauses of these conditions that do not hold.
    pub fn unmet(&mut self, conditions: &[Formula]) -> Vec<Formula> {
        let (mut unmet, mut work) = (Vec::new(), conditions.to_vec());
        for _ in 0..REACH {
            let Some(formula) = work.pop() else { break };
            let node = &self.proofs.formulas.nodes[formula];
            match node.op {
                _ if self.value(formula).holds() => {}
                Op::Both => work.extend(node.operands),
                // The other alternative is that the code is never reached.
                Op::Either => work.push(node.operands[0]),
                _ => unmet.push(formula),
            }
        }
        unmet.reverse();
        unmet.extend(work.into_iter().filter(|&rest| !self.value(rest).holds()));
        unmet
    }

    fn value(&mut self, root: Formula) -> Interval {
        let mut work = vec![root];
        while let Some(formula) = work.pop() {
            let node = &self.proofs.formulas.nodes[formula];
            let value = match (
                node.op,
                node.operands.map(|operand| self.values.get(&operand)),
            ) {
                (Op::Constant, _) => node.always,
                (Op::Symbol(symbol), _) => value_of(symbol, self.launch),
                (op, [Some(&a), Some(&b)]) => op.apply(a, b),
                _ => {
                    work.push(formula);
                    work.extend(
                        node.operands
                            .iter()
                            .filter(|it| !self.values.contains_key(it)),
                    );
                    continue;
                }
            };
            self.values.insert(formula, value);
        }
        self.values[&root]
    }
}
