//! Integer expressions and conditions.

use super::Writer;
use crate::scalar::Scalar;

/// An expression that needs no parentheses around it, and its type.
#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub scalar: Scalar,
}

impl Term {
    pub fn new(text: impl Into<String>, scalar: Scalar) -> Self {
        Self {
            text: text.into(),
            scalar,
        }
    }

    fn cast(&self, to: Scalar) -> Term {
        if self.scalar == to {
            self.clone()
        } else {
            Term::new(format!("({to}){}", self.text), to)
        }
    }

    fn apply(&self, op: &str, right: &Term) -> Term {
        let wider = if matches!(op, "<<" | ">>") {
            self.scalar
        } else {
            self.scalar.max(right.scalar)
        };
        Term::new(
            format!("({} {op} {})", self.text, right.text),
            wider.max(Scalar::Int),
        )
    }
}

impl std::fmt::Display for Term {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

impl Writer<'_> {
    fn constant(&mut self, choices: &str) -> Term {
        let digits = self.dice.word(choices);
        match self.dice.below(12) {
            0 if !digits.starts_with('(') => Term::new(format!("{digits}u"), Scalar::UInt),
            _ => Term::new(digits, Scalar::Int),
        }
    }

    /// A variable, more likely a recent one.
    pub(super) fn variable(&mut self) -> Term {
        let count = self.terms.len();
        let back = if self.dice.percent(65) {
            self.dice.below(2.min(count))
        } else {
            self.dice.below(count)
        };
        self.terms[count - 1 - back].clone()
    }

    /// Something that is the same for all work-items, most of the time.
    pub(super) fn bound(&mut self) -> Term {
        match self.dice.below(12) {
            0..=5 => self.terms[self.dice.below(4)].clone(),
            6..=8 => self.constant("1 | 2 | 3 | 4 | 5 | 7 | 8"),
            9 => {
                let function = self
                    .dice
                    .word("global_size | local_size | num_groups | global_offset");
                Term::new(
                    format!(
                        "get_{function}({})",
                        self.dice.below(self.dimensions + 1) / 2
                    ),
                    Scalar::ULong,
                )
            }
            10 => Term::new(
                format!("x[{}]", self.dice.word("0 | 1 | me & 7")),
                Scalar::Int,
            ),
            _ => self.term(1),
        }
    }

    pub(super) fn term(&mut self, depth: usize) -> Term {
        if depth == 0 {
            return match self.dice.below(10) {
                0 => {
                    let (function, dimension) = (
                        self.dice.word("local_id | group_id | global_id"),
                        self.dice.below(self.dimensions),
                    );
                    Term::new(format!("get_{function}({dimension})"), Scalar::ULong)
                }
                _ => self.variable(),
            };
        }
        let left = self.term(depth - 1);
        let right = if self.dice.percent(35) {
            self.term(depth - 1)
        } else {
            self.bound()
        };
        match self.dice.below(29) {
            0..=3 => left.apply("+", &right),
            4 | 5 => left.apply("-", &right),
            6 => right.apply("-", &left),
            7 => left.apply("*", &right),
            8 => left.apply("*", &self.bound()).apply("+", &self.variable()),
            9 => left.apply(
                self.dice.word("/ | %"),
                &self.constant("2 | 3 | 4 | 5 | 8 | (-1) | (-3)"),
            ),
            10 | 11 => self.division(&left, &right),
            12 => left.apply(
                self.dice.word("<< | >>"),
                &self.constant("1 | 1 | 2 | 3 | 28 | 31 | 32 | 33"),
            ),
            13 => self.dice.pick(&[
                left.apply("<<", &right),
                left.apply(">>", &right),
                Term::new("1", Scalar::Int).apply("<<", &left),
            ]),
            14 => left.apply(
                "&",
                &self.constant("1 | 3 | 7 | 8 | 12 | 15 | 255 | (-2) | (-4)"),
            ),
            15 => left.apply("&", &right.apply("-", &self.constant("1 | 1 | 0"))),
            16 => left.apply(self.dice.pick(&["^", "^", "|"]), &right),
            17 => left.cast(self.dice.pick(&Scalar::INTEGERS)),
            18 => match self.dice.word("- | ~ | !") {
                "!" => Term::new(format!("(!{left})"), Scalar::Int),
                sign => Term::new(format!("({sign}{left})"), left.scalar.max(Scalar::Int)),
            },
            19 => {
                let (condition, scalar) = (self.condition(), left.apply("+", &right).scalar);
                Term::new(format!("({condition} ? {left} : {right})"), scalar)
            }
            20 | 21 => self.truth_value(),
            22 | 23 => self.partner(&left),
            24 => {
                let (a, b) = (left.cast(Scalar::Int), right.cast(Scalar::Int));
                let vector = self.dice.pick(&[
                    format!("((int2)({a}, {b})).yx + (int2)(1, m)"),
                    format!("min((int2)({b}, {a}), (int2)(n, 3))"),
                    format!("(int2)({a}) * (int2)({b}, 2)"),
                ]);
                Term::new(
                    format!("({vector}).{}", self.dice.word("x | y")),
                    Scalar::Int,
                )
            }
            _ => self.function(&left, &right),
        }
    }

    pub(super) fn truth_value(&mut self) -> Term {
        let first = self.condition();
        let text = match self.dice.below(4) {
            0 => format!(
                "(({first}) {} ({}))",
                self.dice.pick(&["&", "|", "&&", "||"]),
                self.condition()
            ),
            1 => format!("(({first}) ? 0 : ({}))", self.condition()),
            _ => format!("({first})"),
        };
        Term::new(text, Scalar::Int)
    }

    /// The index arithmetic of sorting networks and FFTs.
    fn partner(&mut self, index: &Term) -> Term {
        let span = if self.dice.percent(50) {
            self.bound()
        } else {
            self.variable()
        };
        let rest = match self.dice.percent(60) {
            true => index.apply("&", &span.apply("-", &self.constant("1"))),
            false => index.apply("%", &span),
        };
        let pair = index
            .apply("*", &self.constant("2 | 2 | 1 | 4"))
            .apply("-", &rest);
        if self.dice.percent(50) {
            pair.apply("+", &span)
        } else {
            pair
        }
    }

    fn division(&mut self, left: &Term, right: &Term) -> Term {
        let quotient = left.apply(self.dice.word("/ | % | %"), right);
        match self.dice.word("none | none | != 0 | > 0 | >= 0") {
            "none" => quotient,
            guard => Term::new(
                format!("({right} {guard} ? {quotient} : 1)"),
                quotient.scalar,
            ),
        }
    }

    fn function(&mut self, left: &Term, right: &Term) -> Term {
        let name = self
            .dice
            .word("min | min | max | clamp | clamp | abs | mul24 | mad24 | other | float");
        let scalar = match name {
            "mul24" | "mad24" if left.scalar != Scalar::UInt => Scalar::Int,
            _ => left.scalar,
        };
        let (a, b) = (left.cast(scalar), right.cast(scalar));
        let call = |name: &str, args: String| Term::new(format!("{name}({args})"), scalar);
        match name {
            "clamp" => {
                let low = self.constant("0 | 0 | 0 | 1 | (-1)").cast(scalar);
                call(
                    name,
                    format!(
                        "{a}, {low}, {}",
                        right.apply("-", &self.constant("1 | 1 | 0")).cast(scalar)
                    ),
                )
            }
            "abs" => Term::new(
                format!("abs({})", left.apply("-", right).cast(scalar)),
                scalar.unsigned(),
            ),
            "mad24" => call(name, format!("{a}, {b}, {}", self.variable().cast(scalar))),
            "float" => Term::new(
                format!(
                    "(int)((float){left} * {})",
                    self.dice.word("0.5f | 2.0f | 1.5f")
                ),
                Scalar::Int,
            ),
            "other" => match self
                .dice
                .word("hadd | add_sat | sub_sat | mul_hi | rotate | clz | abs_diff | select | sat")
            {
                "clz" => call("clz", a.text),
                "abs_diff" => Term::new(format!("abs_diff({a}, {b})"), scalar.unsigned()),
                "select" => call(
                    "select",
                    format!("{a}, {b}, ({scalar})({})", self.condition()),
                ),
                "sat" => Term::new(format!("convert_uchar_sat({left})"), Scalar::UChar),
                name => call(name, format!("{a}, {b}")),
            },
            _ => call(name, format!("{a}, {b}")),
        }
    }

    pub(super) fn condition(&mut self) -> String {
        let subject = if self.dice.percent(75) {
            self.variable()
        } else {
            self.term(1)
        };
        self.condition_on(&subject)
    }

    pub(super) fn condition_on(&mut self, subject: &Term) -> String {
        let bound = self.bound();
        let op = self
            .dice
            .word("< | < | < | <= | <= | > | >= | >= | == | !=");
        match self.dice.below(12) {
            0 | 1 => format!(
                "{subject} >= 0 && {subject} {} {bound}",
                self.dice.word("< | <=")
            ),
            2 => format!(
                "{subject} < 0 || {subject} {} {bound}",
                self.dice.word("> | >=")
            ),
            3 => format!("(uint){subject} {op} (uint){bound}"),
            4 => format!("!({subject} {op} {bound})"),
            5 => format!("{bound} {op} {subject}"),
            6 => format!(
                "{subject} {} {} {op} {bound}",
                self.dice.word("+ | - | *"),
                self.bound()
            ),
            7 => format!(
                "{subject} {op} {bound} {} ({})",
                self.dice.pick(&["&&", "||"]),
                self.condition()
            ),
            8 if self.dice.percent(40) => format!(
                "{} {op} {bound}",
                subject.cast(self.dice.pick(&Scalar::INTEGERS))
            ),
            9 if self.dice.percent(50) => format!("{}{subject}", self.dice.pick(&["!", "!!"])),
            _ => format!("{subject} {op} {bound}"),
        }
    }
}
