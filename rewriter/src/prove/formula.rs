//! Formulas over what a launch knows. Each evaluates to an [`Interval`].
//!
//! One evaluator serves three purposes. With each symbol as its whole range, it says what holds for
//! every launch. With a launch's values, it says what holds for that one. And with small typical
//! values it guesses which conditions depend on loaded data, and are not worth keeping.

use rustc_hash::FxHashMap;

use super::interval::Interval;
use crate::ir::Scalar;

/// The position of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Formula(u32);

#[derive(Debug, Default)]
pub(crate) struct Nodes(Vec<Node>);

impl Nodes {
    fn push(&mut self, node: Node) -> Formula {
        self.0.push(node);
        Formula(self.0.len() as u32 - 1)
    }
}

impl std::ops::Index<Formula> for Nodes {
    type Output = Node;

    fn index(&self, formula: Formula) -> &Node {
        &self.0[formula.0 as usize]
    }
}

/// The greatest work-group extent and object size that any device is taken to have.
const MAX_GROUP: i128 = 1 << 24;
const MAX_SIZE: i128 = 1 << 56;
/// No typical launch has a value this large that did not come from memory.
const WILD: i128 = 1 << 30;

/// A value that is the same for all work-items of a launch. Parameters are given by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Integer(u32, Scalar),
    /// In bytes.
    Size(u32),
    Width(u32),
    Height(u32),
    ChannelType(u32),
    GlobalSize(u8),
    GlobalOffset(u8),
    LocalSize(u8),
}

impl Symbol {
    pub fn range(self) -> Interval {
        match self {
            Self::Integer(_, scalar) => Interval::of(scalar),
            Self::Size(_) => Interval::new(0, MAX_SIZE),
            Self::Width(_) | Self::Height(_) | Self::ChannelType(_) => {
                Interval::new(0, i32::MAX.into())
            }
            Self::GlobalSize(_) => Interval::new(1, u64::MAX.into()),
            Self::GlobalOffset(_) => Interval::of(Scalar::ULong),
            Self::LocalSize(_) => Interval::new(1, MAX_GROUP),
        }
    }

    fn typical(self) -> i128 {
        match self {
            Self::Size(_) => 1 << 16,
            Self::GlobalOffset(_) => 0,
            Self::LocalSize(_) | Self::Integer(..) => 4,
            _ => 16,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant,
    Symbol(Symbol),

    // With one operand.
    Abs,
    Power,
    Wrap(Scalar),
    AtMost,
    AtLeast,
    /// The truth of `a <= 0`, of `a == 0`, and of `a` being a value of the type.
    NonPositive,
    IsZero,
    Fits(Scalar),

    // With two.
    Add,
    Mul,
    Div,
    FloorDiv,
    Rem,
    And,
    Or,
    Xor,
    Min,
    Max,
    Meet,
    Join,
    /// Whether both conditions hold, and whether either does.
    Both,
    Either,
    /// `b` if `a` holds; otherwise anything.
    Given,
    /// `b`, but nothing if `a` holds.
    Unless,
}

impl Op {
    /// One-operand operations ignore `b`. Leaves are not evaluated here.
    pub fn apply(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Join => a.join(b),
            Self::Both => Interval::truth(a.holds() && b.holds(), false),
            Self::Either => Interval::truth(a.holds() || b.holds(), false),
            Self::Given if a.holds() => b,
            Self::Unless if a.holds() => Interval::EMPTY,
            Self::Unless => b,
            Self::Given | Self::Constant | Self::Symbol(_) => Interval::ALL,
            _ if a.is_empty() || b.is_empty() => Interval::EMPTY,
            Self::Abs => a.abs(),
            Self::Power => a.power(),
            Self::Wrap(scalar) => a.wrap(scalar),
            Self::AtMost => a.at_most(),
            Self::AtLeast => a.at_least(),
            Self::NonPositive => Interval::truth(a.high <= 0, a.low > 0),
            Self::IsZero => Interval::truth(a.value() == Some(0), a.low > 0 || a.high < 0),
            Self::Fits(scalar) => Interval::truth(Interval::of(scalar).contains(a), false),
            Self::Add => a.add(b),
            Self::Mul => a.mul(b),
            Self::Div => a.div(b),
            Self::FloorDiv => a.floor_div(b),
            Self::Rem => a.rem(b),
            Self::And => a.and(b),
            Self::Or => a.or(b),
            Self::Xor => a.xor(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Meet => a.meet(b),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub operands: [Formula; 2],
    /// Contains the value at every launch.
    pub always: Interval,
    typical: Interval,
}

#[derive(Debug)]
pub(crate) struct Formulas {
    pub nodes: Nodes,
    operations: FxHashMap<(Op, [Formula; 2]), Formula>,
    constants: FxHashMap<Interval, Formula>,
}

/// The condition that holds, the one of which nothing is known, and the range of any integer.
pub(crate) const YES: Formula = Formula(0);
pub(crate) const UNPROVEN: Formula = Formula(1);
pub(crate) const ANY: Formula = Formula(2);

impl Formulas {
    pub fn new() -> Self {
        let mut formulas = Self {
            nodes: Nodes::default(),
            operations: FxHashMap::default(),
            constants: FxHashMap::default(),
        };
        for interval in [Interval::point(1), Interval::MAYBE, Interval::ALL] {
            formulas.constant(interval);
        }
        formulas
    }

    pub fn constant(&mut self, always: Interval) -> Formula {
        let node = Node {
            op: Op::Constant,
            operands: [YES; 2],
            always,
            typical: always,
        };
        *self
            .constants
            .entry(always)
            .or_insert_with(|| self.nodes.push(node))
    }

    pub fn point(&mut self, value: i128) -> Formula {
        self.constant(Interval::point(value))
    }

    pub fn symbol(&mut self, symbol: Symbol) -> Formula {
        let node = Node {
            op: Op::Symbol(symbol),
            operands: [YES; 2],
            always: symbol.range(),
            typical: Interval::point(symbol.typical()),
        };
        *self
            .operations
            .entry((node.op, node.operands))
            .or_insert_with(|| self.nodes.push(node))
    }

    /// Whether a condition holds at a typical launch.
    pub fn is_usual(&self, condition: Formula) -> bool {
        self.nodes[condition].typical.holds()
    }

    pub fn unary(&mut self, op: Op, a: Formula) -> Formula {
        self.binary(op, a, a)
    }

    pub fn binary(&mut self, op: Op, a: Formula, b: Formula) -> Formula {
        let (left, right) = (&self.nodes[a], &self.nodes[b]);
        let is = |node: &Node, value| node.op == Op::Constant && node.always.value() == Some(value);
        let covers = |node: &Node, other: &Node| {
            node.op == Op::Constant && node.always.contains(other.always)
        };
        match op {
            Op::Add if is(left, 0) => return b,
            Op::Add if is(right, 0) => return a,
            Op::Mul | Op::Div | Op::FloorDiv if is(right, 1) => return a,
            Op::Meet | Op::Join | Op::Min | Op::Max if a == b => return a,
            Op::Meet if covers(right, left) => return a,
            Op::Meet if covers(left, right) => return b,
            Op::Given if left.always.holds() => return b,
            Op::Given if left.op == Op::Constant || b == ANY => return ANY,
            Op::Add if a == ANY || b == ANY => return ANY,
            Op::Unless if left.op == Op::Constant && !left.always.holds() => return b,
            Op::Wrap(scalar) if Interval::of(scalar).contains(left.always) => return a,
            _ => {}
        }
        if let Some(&known) = self.operations.get(&(op, [a, b])) {
            return known;
        }
        let always = op.apply(left.always, right.always);
        if (left.op == Op::Constant && right.op == Op::Constant) || always.low >= always.high {
            return self.constant(always);
        }
        // A typical launch is taken to meet its side conditions.
        let typical = match op {
            Op::Given => right.typical,
            Op::Wrap(_) if Interval::new(-WILD, WILD).contains(left.typical) => left.typical,
            _ => op.apply(left.typical, right.typical),
        };
        let formula = self.nodes.push(Node {
            op,
            operands: [a, b],
            always,
            typical,
        });
        self.operations.insert((op, [a, b]), formula);
        formula
    }

    pub fn scale(&mut self, a: Formula, factor: i128) -> Formula {
        let factor = self.point(factor);
        self.binary(Op::Mul, a, factor)
    }

    pub fn offset(&mut self, a: Formula, amount: i128) -> Formula {
        let amount = self.point(amount);
        self.binary(Op::Add, a, amount)
    }

    pub fn sub(&mut self, a: Formula, b: Formula) -> Formula {
        let negated = self.scale(b, -1);
        self.binary(Op::Add, a, negated)
    }

    /// A truth value as a condition: `YES`, `UNPROVEN`, or one that depends on the launch.
    pub fn condition(&self, truth: Formula) -> Formula {
        match self.nodes[truth] {
            node if node.always.holds() => YES,
            node if node.op == Op::Constant => UNPROVEN,
            _ => truth,
        }
    }

    /// The condition that a range stays within `limits`, as `test` tests. It is given up if loaded
    /// data decides it.
    fn bounded(&mut self, test: Op, range: Formula, limits: Interval) -> Formula {
        let node = &self.nodes[range];
        if limits.contains(node.always) {
            YES
        } else if node.typical.is_empty()
            || limits
                .join(Interval::new(-WILD, WILD))
                .contains(node.typical)
        {
            let truth = self.unary(test, range);
            self.condition(truth)
        } else {
            UNPROVEN
        }
    }

    pub fn fits(&mut self, range: Formula, scalar: Scalar) -> Formula {
        self.bounded(Op::Fits(scalar), range, Interval::of(scalar))
    }

    pub fn non_positive(&mut self, range: Formula) -> Formula {
        self.bounded(Op::NonPositive, range, Interval::point(0).at_most())
    }

    /// The condition that every value of a range is at least `least`.
    pub fn at_least(&mut self, range: Formula, least: i128) -> Formula {
        if self.nodes[range].always.low >= least {
            return YES;
        }
        let least = self.point(least);
        let shortfall = self.sub(least, range);
        self.non_positive(shortfall)
    }

    /// Conditions are combined by whether they hold, so an unreachable one does not hide the other.
    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        match (a, b) {
            (YES, other) | (other, YES) => other,
            (UNPROVEN, _) | (_, UNPROVEN) => UNPROVEN,
            _ if a == b
                || (self.nodes[a].op == Op::Both && self.nodes[a].operands.contains(&b)) =>
            {
                a
            }
            _ => self.binary(Op::Both, a, b),
        }
    }

    pub fn all<const N: usize>(&mut self, conditions: [Formula; N]) -> Formula {
        conditions
            .into_iter()
            .fold(YES, |all, condition| self.and(all, condition))
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        match (a, b) {
            (UNPROVEN, other) | (other, UNPROVEN) => other,
            (YES, _) | (_, YES) => YES,
            _ if a == b => a,
            _ => self.binary(Op::Either, a, b),
        }
    }

    /// Frees what only building needs.
    pub fn finish(&mut self) {
        (self.operations, self.constants) = Default::default();
    }
}
