//! A launch condition in the author's names. This is for reading: it takes the factors of a product
//! to be positive, and leaves out the side conditions of a bound. Nothing is decided by it.

use std::collections::BTreeMap;

use super::Proofs;
use super::formula::{Formula, Op, Symbol};

/// How many nodes one condition may spell out.
const BUDGET: usize = 600;
const MAX_CLAUSES: usize = 4;

/// A constant plus multiples of pieces of text.
#[derive(Clone, Default, PartialEq)]
struct Sum {
    constant: i128,
    terms: BTreeMap<String, i128>,
}

impl Sum {
    fn of(text: String) -> Self {
        Self {
            constant: 0,
            terms: [(text, 1)].into(),
        }
    }

    fn plus(mut self, factor: i128, other: &Self) -> Self {
        self.constant = self
            .constant
            .saturating_add(other.constant.saturating_mul(factor));
        for (text, &coefficient) in &other.terms {
            let sum = self.terms.entry(text.clone()).or_default();
            *sum = sum.saturating_add(coefficient.saturating_mul(factor));
        }
        self.terms.retain(|_, coefficient| *coefficient != 0);
        self
    }

    fn text(&self) -> String {
        let terms = self.terms.iter().map(|(text, &coefficient)| {
            (
                coefficient,
                if coefficient.unsigned_abs() == 1 {
                    text.clone()
                } else {
                    format!("{} * {text}", coefficient.unsigned_abs())
                },
            )
        });
        let mut parts: Vec<_> = terms
            .chain(
                (self.constant != 0)
                    .then(|| (self.constant, self.constant.unsigned_abs().to_string())),
            )
            .collect();
        parts.sort_by_key(|part| part.0 < 0);
        let signed =
            parts
                .iter()
                .enumerate()
                .map(|(position, (sign, text))| match (position, *sign < 0) {
                    (0, false) => text.clone(),
                    (0, true) => format!("-{text}"),
                    (_, negative) => format!(" {} {text}", if negative { '-' } else { '+' }),
                });
        if parts.is_empty() {
            "0".into()
        } else {
            signed.collect()
        }
    }

    fn factor(&self) -> String {
        if self.terms.len() + usize::from(self.constant != 0) > 1 {
            format!("({})", self.text())
        } else {
            self.text()
        }
    }

    /// `self <= 0`, with what is subtracted on the right.
    fn inequality(&self) -> String {
        let side = |sign: i128| Self {
            constant: self.constant.saturating_mul(sign).max(0),
            terms: self
                .terms
                .iter()
                .filter(|term| term.1.signum() == sign)
                .map(|(text, coefficient)| (text.clone(), coefficient.saturating_abs()))
                .collect(),
        };
        format!("{} <= {}", side(1).text(), side(-1).text())
    }
}

struct Writer<'a> {
    proofs: &'a Proofs,
    names: &'a [&'a str],
    budget: usize,
    depth: usize,
}

impl Proofs {
    /// `names` are those of the kernel's parameters.
    pub fn words(&self, conditions: &[Formula], names: &[&str]) -> String {
        let mut writer = Writer {
            proofs: self,
            names,
            budget: BUDGET,
            depth: 0,
        };
        let (mut clauses, mut overflows, mut is_cut) = (Vec::new(), false, false);
        let mut work: Vec<Formula> = conditions.iter().rev().copied().collect();
        while let Some(formula) = work.pop().filter(|_| writer.spend()) {
            let node = &self.formulas.nodes[formula];
            match node.op {
                Op::Both => work.extend(node.operands.into_iter().rev()),
                // The other alternative is that the code is never reached.
                Op::Either => work.push(node.operands[0]),
                Op::NonPositive => match writer.bound(node.operands[0], true) {
                    Some(excess) if excess.constant.unsigned_abs() >= 1 << 30 => overflows = true,
                    Some(excess) if !clauses.contains(&excess.inequality()) => {
                        clauses.push(excess.inequality())
                    }
                    known => is_cut |= known.is_none(),
                },
                Op::Fits(_) => overflows = true,
                _ => {}
            }
        }
        is_cut |= writer.budget == 0 || clauses.len() > MAX_CLAUSES;
        clauses.truncate(MAX_CLAUSES);
        clauses.extend(overflows.then(|| "the index neither wraps nor is negative".to_owned()));
        clauses.extend(
            (is_cut || clauses.is_empty())
                .then(|| "further bounds on the arguments hold".to_owned()),
        );
        clauses.join(" and ")
    }
}

impl Writer<'_> {
    fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }

    fn symbol(&self, symbol: Symbol) -> String {
        let name = |ordinal: u32| self.names.get(ordinal as usize).copied().unwrap_or("?");
        match symbol {
            Symbol::Integer(ordinal, _) => name(ordinal).to_owned(),
            Symbol::Size(ordinal) => format!("bytes({})", name(ordinal)),
            Symbol::Width(ordinal) => format!("width({})", name(ordinal)),
            Symbol::Height(ordinal) => format!("height({})", name(ordinal)),
            Symbol::ChannelType(ordinal) => format!("channel_type({})", name(ordinal)),
            Symbol::GlobalSize(dimension) => format!("global_size({dimension})"),
            Symbol::GlobalOffset(dimension) => format!("global_offset({dimension})"),
            Symbol::LocalSize(dimension) => format!("local_size({dimension})"),
        }
    }

    /// The upper or lower bound of a formula; `None` if it has none, or none that can be said.
    fn bound(&mut self, formula: Formula, upper: bool) -> Option<Sum> {
        if !self.spend() || self.depth > 64 {
            return None;
        }
        self.depth += 1;
        let bound = self.spell(formula, upper);
        self.depth -= 1;
        bound
    }

    fn spell(&mut self, formula: Formula, upper: bool) -> Option<Sum> {
        let proofs = self.proofs;
        let nodes = &proofs.formulas.nodes;
        let (node, [a, b]) = (&nodes[formula], nodes[formula].operands);
        let constant = |formula: Formula| nodes[formula].always.value();
        let mut infix = |symbol: &str, right_upper: bool| {
            Some(Sum::of(format!(
                "{} {symbol} {}",
                self.bound(a, upper)?.factor(),
                self.bound(b, right_upper)?.factor()
            )))
        };
        match node.op {
            Op::Constant => node.always.is_bounded(upper).then(|| Sum {
                constant: if upper {
                    node.always.high
                } else {
                    node.always.low
                },
                ..Sum::default()
            }),
            Op::Symbol(symbol) => Some(Sum::of(self.symbol(symbol))),
            Op::Wrap(_) | Op::Abs => self.bound(a, upper),
            Op::AtMost | Op::AtLeast => self
                .bound(a, upper)
                .filter(|_| upper == (node.op == Op::AtMost)),
            Op::Given if !proofs.formulas.is_usual(a) => None,
            Op::Given | Op::Unless => self.bound(b, upper),
            Op::Add => Some(self.bound(a, upper)?.plus(1, &self.bound(b, upper)?)),
            Op::Mul if let Some(factor) = constant(b) => {
                Some(Sum::default().plus(factor, &self.bound(a, upper == (factor >= 0))?))
            }
            Op::Mul | Op::Div | Op::FloorDiv | Op::Rem | Op::And | Op::Or | Op::Xor
                if !upper && node.always.low == 0 =>
            {
                Some(Sum::default())
            }
            Op::Mul => infix("*", upper),
            Op::Div | Op::FloorDiv => {
                infix("/", !upper).map(|quotient| Sum::of(format!("({})", quotient.text())))
            }
            Op::Rem | Op::And if !upper => Some(Sum::default()),
            Op::Rem => Some(self.bound(b, true)?.plus(
                -1,
                &Sum {
                    constant: 1,
                    ..Sum::default()
                },
            )),
            Op::And => self.bound(b, true),
            Op::Or | Op::Xor => Some(Sum::of(format!(
                "({} | {})",
                self.bound(a, true)?.factor(),
                self.bound(b, true)?.factor()
            ))),
            Op::Power => Some(Sum::of(format!(
                "(1 << {})",
                self.bound(a, upper)?.factor()
            ))),
            // A join is from a least value, such as zero, to a greatest.
            Op::Join if constant(a) == Some(0) => {
                if upper {
                    self.bound(b, true)
                } else {
                    Some(Sum::default())
                }
            }
            Op::Max if upper && constant(b) == Some(0) => self.bound(a, true),
            Op::Meet | Op::Join | Op::Min | Op::Max => self.extreme(formula, upper),
            Op::NonPositive | Op::IsZero | Op::Fits(_) | Op::Both | Op::Either => Some(Sum {
                constant: upper.into(),
                ..Sum::default()
            }),
        }
    }

    /// Whether a node's bound is the least of its operands', or the greatest; `None` if it is neither.
    fn takes_least(&self, formula: Formula, upper: bool) -> Option<bool> {
        let node = &self.proofs.formulas.nodes[formula];
        match node.op {
            Op::Min | Op::Max => Some(node.op == Op::Min),
            Op::Meet | Op::Join => Some((node.op == Op::Meet) == upper),
            _ => None,
        }
    }

    /// `min(..)` or `max(..)` of a whole tree of bounds. Where any one of them is enough, the shortest do.
    fn extreme(&mut self, formula: Formula, upper: bool) -> Option<Sum> {
        let least = self.takes_least(formula, upper)?;
        let any_will_do = least == upper;
        let (mut work, mut bounds) = (
            self.proofs.formulas.nodes[formula].operands.to_vec(),
            Vec::<Sum>::new(),
        );
        while let Some(next) = work.pop() {
            if any_will_do && self.takes_least(next, upper) == Some(least) && self.spend() {
                work.extend(self.proofs.formulas.nodes[next].operands);
                continue;
            }
            match self
                .bound(next, upper)
                .filter(|sum| sum.constant.unsigned_abs() < 1 << 30)
            {
                Some(sum) => match bounds.iter_mut().find(|known| known.terms == sum.terms) {
                    Some(known) => {
                        known.constant = if least {
                            known.constant.min(sum.constant)
                        } else {
                            known.constant.max(sum.constant)
                        }
                    }
                    None => bounds.push(sum),
                },
                None if any_will_do => {}
                None => return None,
            }
        }
        bounds.sort_by_cached_key(|sum| sum.text().len());
        let is_long = |sum: &Sum| {
            sum.text().len() > 40 || sum.terms.keys().any(|text| text.starts_with("bytes("))
        };
        match &bounds[..] {
            [a, b, ..] if !(any_will_do && is_long(b)) => {
                // min(n - 1, m - 1) reads better as min(n, m) - 1.
                let shared = Sum {
                    constant: if a.constant == b.constant {
                        a.constant
                    } else {
                        0
                    },
                    ..Sum::default()
                };
                let [a, b] = [a, b].map(|sum| sum.clone().plus(-1, &shared).text());
                Some(
                    Sum::of(format!("{}({a}, {b})", if least { "min" } else { "max" }))
                        .plus(1, &shared),
                )
            }
            _ => bounds.into_iter().next(),
        }
    }
}
