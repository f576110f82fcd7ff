//! Intervals of mathematical integers. Each operation contains every result that its operands
//! allow, and is exact on single values.

use crate::ir::{Scalar, limits, wrap};

/// A bound of this size stands for infinity.
const INFINITY: i128 = 1 << 100;

/// Empty if `low > high`, which means that the code in question cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

/// `value / divisor` for a positive divisor, rounded down or towards zero.
fn quotient(value: i128, divisor: i128, down: bool) -> i128 {
    if value.abs() >= INFINITY {
        return value;
    }
    match (i64::try_from(value), i64::try_from(divisor)) {
        (Ok(value), Ok(divisor)) if down => value.div_euclid(divisor).into(),
        (Ok(value), Ok(divisor)) => (value / divisor).into(),
        _ if down => value.div_euclid(divisor),
        _ => value / divisor,
    }
}

fn product(a: i128, b: i128) -> i128 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
        _ => a.saturating_mul(b),
    }
}

impl Interval {
    pub const ALL: Self = Self {
        low: -INFINITY,
        high: INFINITY,
    };
    pub const EMPTY: Self = Self { low: 1, high: 0 };
    pub const MAYBE: Self = Self { low: 0, high: 1 };

    /// Widens bounds that are too large to be finite.
    pub fn new(low: i128, high: i128) -> Self {
        Self {
            low: low.clamp(-INFINITY, INFINITY - 1),
            high: high.clamp(1 - INFINITY, INFINITY),
        }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn of(scalar: Scalar) -> Self {
        let (low, high) = limits(scalar);
        Self { low, high }
    }

    /// A truth value: 1 if `yes`, 0 if `no`, and otherwise either.
    pub fn truth(yes: bool, no: bool) -> Self {
        Self {
            low: yes.into(),
            high: (yes || !no).into(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether a truth value is true wherever it is reached.
    pub fn holds(self) -> bool {
        self.low >= 1 || self.is_empty()
    }

    pub fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn is_bounded(self, above: bool) -> bool {
        if above {
            self.high < INFINITY
        } else {
            self.low > -INFINITY
        }
    }

    pub fn at_most(self) -> Self {
        Self {
            low: -INFINITY,
            ..self
        }
    }

    pub fn at_least(self) -> Self {
        Self {
            high: INFINITY,
            ..self
        }
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                low: self.low.min(other.low),
                high: self.high.max(other.high),
            },
        }
    }

    // From here on, operands are not empty.

    fn negate(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }

    pub fn add(self, other: Self) -> Self {
        let bounded = |above| self.is_bounded(above) && other.is_bounded(above);
        Self::new(
            if bounded(false) {
                self.low + other.low
            } else {
                -INFINITY
            },
            if bounded(true) {
                self.high + other.high
            } else {
                INFINITY
            },
        )
    }

    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let (a, b) = (op(self.low, other.low), op(self.high, other.low));
        if other.low == other.high {
            return Self::new(a.min(b), a.max(b));
        }
        let (c, d) = (op(self.low, other.high), op(self.high, other.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    pub fn mul(self, other: Self) -> Self {
        self.corners(other, product)
    }

    /// C's division, where dividing by zero is dividing by one, as in the output.
    pub fn div(self, divisor: Self) -> Self {
        let by_positive = |divisor: Self| {
            self.corners(
                Self {
                    low: divisor.low.max(1),
                    high: divisor.high.max(1),
                },
                |a, b| quotient(a, b, false),
            )
        };
        let positive = if divisor.high >= 0 {
            by_positive(divisor)
        } else {
            Self::EMPTY
        };
        if divisor.low < 0 {
            positive.join(by_positive(divisor.negate()).negate())
        } else {
            positive
        }
    }

    /// Division that rounds down; nothing is known unless the divisor is positive.
    pub fn floor_div(self, divisor: Self) -> Self {
        if divisor.low < 1 {
            Self::ALL
        } else {
            self.corners(divisor, |a, b| quotient(a, b, true))
        }
    }

    /// C's remainder, which is zero for a divisor of zero, as in the output.
    pub fn rem(self, divisor: Self) -> Self {
        if divisor.value().is_some_and(|divisor| divisor != 0)
            && let Some(whole) = self.div(divisor).value()
        {
            return self.add(divisor.mul(Self::point(-whole)));
        }
        let size = divisor.abs();
        let most = if size.is_bounded(true) {
            (size.high - 1).max(0)
        } else {
            INFINITY
        };
        Self {
            low: self.low.clamp(-most, 0),
            high: self.high.clamp(0, most),
        }
    }

    pub fn abs(self) -> Self {
        Self {
            low: self.low.max(-self.high).max(0),
            high: self.high.max(-self.low),
        }
    }

    pub fn min(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.max(other.high),
        }
    }

    /// Two to the power of a shift count.
    pub fn power(self) -> Self {
        if Self::new(0, 63).contains(self) {
            Self::new(1 << self.low, 1 << self.high)
        } else {
            Self::ALL
        }
    }

    /// The values that need no more bits than the wider operand, in two's complement.
    fn span(self, other: Self) -> Self {
        let both = self.join(other);
        let size = both.high.max(!both.low);
        if size >= INFINITY / 2 {
            return Self::ALL;
        }
        let mask = (size as u128 + 1).next_power_of_two() as i128 - 1;
        Self {
            low: if both.low < 0 { !mask } else { 0 },
            high: mask,
        }
    }

    pub fn and(self, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.value(), other.value()) {
            return Self::point(a & b);
        }
        // A mask of low bits is a remainder, and one of high bits rounds down.
        for (value, mask) in [(self, other.value()), (other, self.value())] {
            match mask {
                Some(mask @ 0..) if mask & (mask + 1) == 0 && value.low >= 0 => {
                    return value.rem(Self::point(mask + 1));
                }
                Some(mask @ ..0) if !mask & (!mask + 1) == 0 => {
                    return value.floor_div(Self::point(-mask)).mul(Self::point(-mask));
                }
                _ => {}
            }
        }
        let cap = |side: Self| {
            if side.low >= 0 {
                Self {
                    low: 0,
                    high: side.high,
                }
            } else {
                Self::ALL
            }
        };
        self.span(other).meet(cap(self)).meet(cap(other))
    }

    pub fn or(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            (Some(a), Some(b)) => Self::point(a | b),
            _ if self.low >= 0 && other.low >= 0 => {
                self.xor(other).meet(self.max(other).at_least())
            }
            _ => self.span(other),
        }
    }

    pub fn xor(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            (Some(a), Some(b)) => Self::point(a ^ b),
            // Only bits that the smaller operand reaches can change, here or in `or`.
            _ if self.low >= 0 && other.low >= 0 && self.join(other).high < INFINITY / 2 => {
                let smaller = Self::new(0, self.high.min(other.high));
                Self::new(
                    0,
                    (self.high.max(other.high) | smaller.span(smaller).high)
                        .min(self.high + other.high),
                )
            }
            _ => self.span(other),
        }
    }

    /// The values of a type that are congruent to these.
    pub fn wrap(self, scalar: Scalar) -> Self {
        let all = Self::of(scalar);
        if all.contains(self) {
            return self;
        }
        let (low, high) = (wrap(self.low, scalar), wrap(self.high, scalar));
        let is_finite = self.is_bounded(false) && self.is_bounded(true);
        if is_finite && high - low == self.high - self.low {
            Self { low, high }
        } else {
            all
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Case = (
        &'static str,
        fn(Interval, Interval) -> Interval,
        fn(i128, i128) -> Option<i128>,
    );

    const CASES: [Case; 13] = [
        ("add", Interval::add, |a, b| Some(a + b)),
        ("mul", Interval::mul, |a, b| a.checked_mul(b)),
        ("div", Interval::div, |a, b| {
            Some(a.checked_div(b).unwrap_or(a))
        }),
        ("floor_div", Interval::floor_div, |a, b| {
            (b > 0).then(|| a.div_euclid(b))
        }),
        ("rem", Interval::rem, |a, b| {
            Some(a.checked_rem(b).unwrap_or(0))
        }),
        ("and", Interval::and, |a, b| Some(a & b)),
        ("or", Interval::or, |a, b| Some(a | b)),
        ("xor", Interval::xor, |a, b| Some(a ^ b)),
        ("min", Interval::min, |a, b| Some(a.min(b))),
        ("max", Interval::max, |a, b| Some(a.max(b))),
        ("abs", |a, _| a.abs(), |a, _| Some(a.abs())),
        (
            "power",
            |a, _| a.power(),
            |a, _| (0..64).contains(&a).then(|| 1 << a),
        ),
        (
            "wrap",
            |a, b| a.mul(b).wrap(Scalar::Char),
            |a, b| a.checked_mul(b).map(|product| (product as i8).into()),
        ),
    ];

    /// Every interval between two of `values` must contain the result for all of `values` in it.
    fn check(values: &[i128], exact: bool) {
        let spans = || {
            (0..values.len())
                .flat_map(|from| (from..values.len()).map(move |to| &values[from..=to]))
        };
        let interval = |span: &[i128]| Interval::new(span[0], span[span.len() - 1]);
        for (name, on_intervals, on_values) in CASES {
            for (left, right) in spans().flat_map(|left| spans().map(move |right| (left, right))) {
                let result = on_intervals(interval(left), interval(right));
                for value in left
                    .iter()
                    .flat_map(|&a| right.iter().filter_map(move |&b| on_values(a, b)))
                {
                    assert!(
                        result.contains(Interval::point(value)),
                        "{name} {left:?} {right:?}: {value} is outside {result:?}"
                    );
                    if exact && left.len() == 1 && right.len() == 1 {
                        assert_eq!(result.value(), Some(value), "{name} {left:?} {right:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn small_intervals_are_sound_and_points_are_exact() {
        check(&(-6..=9).collect::<Vec<_>>(), true);
    }

    #[test]
    fn large_and_infinite_bounds_are_sound() {
        check(
            &[
                -1 << 110,
                -1 << 99,
                -1 << 63,
                -(1 << 31) - 1,
                -8,
                -1,
                0,
                1,
                7,
                1 << 32,
                (1 << 64) - 1,
                1 << 99,
                1 << 110,
            ],
            false,
        );
    }
}
