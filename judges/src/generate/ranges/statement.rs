//! The control flow on the way to an access, and the access.

use super::index::Term;
use super::{Buffer, Writer};
use crate::scalar::Scalar;

const COUNTERS: [Scalar; 9] = {
    use Scalar::*;
    [Int, Int, Int, Int, UInt, UInt, ULong, UChar, Short]
};

impl Writer<'_> {
    pub(super) fn name(&mut self, prefix: char) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(super) fn declare(&mut self, scalar: Scalar, value: &str) -> Term {
        let term = Term::new(self.name('i'), scalar);
        self.text.line(format!("{scalar} {term} = {value};"));
        self.terms.push(term.clone());
        term
    }

    /// Writes a block that begins with `header`.
    fn block(&mut self, header: &str, inside: impl FnOnce(&mut Self)) {
        let known = self.terms.len();
        self.text.line(header);
        inside(self);
        self.text.line("}");
        self.terms.truncate(known);
    }

    /// Changes a variable, so that whatever was known of it is stale.
    fn disturb(&mut self, term: &Term) {
        let (amount, condition) = (self.bound(), self.condition());
        let line = match self.dice.below(9) {
            0 => format!("{term}++;"),
            1 => format!("{term}--;"),
            2 => format!(
                "{term} {} {amount};",
                self.dice.word("+= | -= | = | *= | ^=")
            ),
            3 => format!(
                "if ({condition}) {term} {} {amount};",
                self.dice.word("= | += | -=")
            ),
            4 => format!("s += ({condition}) && ++{term};"),
            5 => {
                let helper = self.name('f');
                self.helpers
                    .line(format!("void {helper}({} *p) {{ *p += 2; }}", term.scalar));
                format!("{helper}(&{term});")
            }
            6 => format!(
                "if ({term} {} {amount}) {term} = {amount};",
                self.dice.word("> | >= | <")
            ),
            7 => format!("while ({term} > {amount} && ++fuel < 9) {term} -= 2;"),
            _ => format!("{term} = {};", self.term(1)),
        };
        self.text.line(line);
    }

    /// Writes `depth` steps of control flow, and then an access to `buffer`.
    pub(super) fn approach(&mut self, buffer: &Buffer, depth: usize) {
        if depth == 0 {
            return self.access(buffer);
        }
        let onward = |writer: &mut Self| writer.approach(buffer, depth - 1);
        match self.dice.below(18) {
            0..=2 => {
                let (scalar, depth) = (self.dice.pick(&COUNTERS), self.dice.between(1, 2));
                let value = self.term(depth);
                self.declare(scalar, &value.text);
                onward(self);
            }
            3..=6 => {
                let subject = self.variable();
                let condition = self.condition_on(&subject);
                let stale = |writer: &mut Self| {
                    if writer.dice.percent(25) {
                        let changed = if writer.dice.percent(70) {
                            subject.clone()
                        } else {
                            writer.terms[0].clone()
                        };
                        writer.disturb(&changed);
                    }
                    onward(writer);
                };
                match self.dice.below(4) {
                    0 => {
                        self.text
                            .line(format!("if ({condition}) {{ o[me] += s; return; }}"));
                        stale(self);
                    }
                    1 => self.block(&format!("if ({condition}) {{ s++; }} else {{"), stale),
                    _ => self.block(&format!("if ({condition}) {{"), stale),
                }
            }
            7 => {
                let changed = self.variable();
                self.disturb(&changed);
                onward(self);
            }
            8 => {
                let subject = self.variable();
                self.block(&format!("switch ({subject}) {{"), |writer| {
                    writer.text.line(writer.dice.word(
                        "case 0: s++; break; | case 5: s++; | case 1: case 6: | case 7: return;",
                    ));
                    writer
                        .text
                        .line(writer.dice.word("case 2: | case 3: | default:"));
                    writer.block("{", onward);
                });
            }
            9 => self.walk(buffer),
            10 => {
                // A test whose result is kept, and acted on after its operands may have changed.
                let (subject, test) = (self.variable(), self.truth_value());
                let flag = self.declare(Scalar::Int, &test.text);
                self.terms.pop();
                if self.dice.percent(40) {
                    self.disturb(&subject);
                }
                let sense = self.dice.pick(&["", "", "!"]);
                self.block(&format!("if ({sense}{flag}) {{"), onward);
            }
            11 => self.sweep(onward),
            _ => self.repeat(onward),
        }
    }

    /// One loop, or one test of a value that may have wrapped, and then a simple index.
    pub(super) fn approach_plainly(&mut self, buffer: &Buffer) {
        let access = |writer: &mut Self| {
            let (newest, other) = (
                writer.terms[writer.terms.len() - 1].clone(),
                writer.variable(),
            );
            let index = match writer.dice.below(8) {
                0..=2 => newest.text,
                3 => other.text,
                4 => format!("{} - {newest}", writer.dice.word("n | m | 12")),
                5 => format!("{newest} + 4"),
                _ => format!("{newest} - m"),
            };
            writer
                .text
                .line(touch(buffer, &format!("{}[{index}]", buffer.name)));
        };
        if self.dice.percent(70) {
            return self.repeat(access);
        }
        let (scalar, value) = (self.dice.pick(&COUNTERS), self.term(1));
        let subject = self.declare(scalar, &value.text);
        let condition = self.condition_on(&subject);
        let header = if self.dice.percent(70) {
            format!("if ({condition}) {{")
        } else {
            "{".into()
        };
        self.block(&header, access);
    }

    fn loop_header(&mut self, counter: &Term) -> (String, String, String) {
        let (start, bound) = (
            self.dice.pick(&[
                "0".into(),
                "0".into(),
                "1".into(),
                self.terms[self.terms.len() - 1].text.clone(),
            ]),
            self.bound(),
        );
        let start = if self.dice.percent(if self.plain { 50 } else { 10 }) {
            "m".into()
        } else {
            start
        };
        let bound = if self.plain && self.dice.percent(60) {
            self.terms[self.dice.pick(&[0, 0, 2])].clone()
        } else {
            bound
        };
        let (stride, below) = (self.bound(), self.dice.word("< | < | <="));
        let i = counter;
        match self.dice.below(13) {
            0..=2 => (start, format!("{i} {below} {bound}"), format!("{i}++")),
            3 => (
                start,
                format!("{i} {below} {bound}"),
                format!("{i} += {stride}"),
            ),
            4 => (
                "get_global_id(0)".into(),
                format!("{i} {below} {bound}"),
                format!("{i} += get_global_size(0)"),
            ),
            5 => (
                format!("{bound} - 1"),
                format!("{i} {} 0", self.dice.word(">= | >")),
                format!("{i}--"),
            ),
            6 => (
                bound.text,
                format!("{i} >= {start}"),
                format!("{i} -= {stride}"),
            ),
            7 => (
                if start == "0" { "1".into() } else { start },
                format!("{i} {below} {bound}"),
                format!("{i} {}", self.dice.word("*= 2 | <<= 1 | *= 3")),
            ),
            8 => (
                bound.text,
                format!("{i} {} 0", self.dice.word("> | !=")),
                format!("{i} {}", self.dice.word("/= 2 | >>= 1")),
            ),
            9 => (
                start,
                format!("{i} != {bound}"),
                format!("{i} {}", self.dice.word("+= 1 | += 2 | -= 1")),
            ),
            10 => (bound.text, format!("{i}-- > 0"), String::new()),
            11 => (
                format!("-{stride}"),
                format!("{i} {below} {stride}"),
                format!("++{i}"),
            ),
            _ => (
                "x[me & 3]".into(),
                format!("{i} {below} x[(me & 3) + 1]"),
                format!("{i}++"),
            ),
        }
    }

    fn repeat(&mut self, onward: impl FnOnce(&mut Self)) {
        let counter = Term::new(self.name('i'), self.dice.pick(&COUNTERS));
        let (start, test, step) = self.loop_header(&counter);
        let declaration = format!("{} {counter} = {start};", counter.scalar);
        let companion = self
            .dice
            .percent(20)
            .then(|| self.declare(Scalar::Int, "0"));
        let form = self.dice.below(8);
        let header = match form {
            0 => format!("{declaration} while ({test}) {{"),
            1 => format!("{declaration} do {{"),
            2 => format!("{declaration} for (; {test}; {step}) {{"),
            _ => format!("for ({declaration} {test}; {step}) {{"),
        };
        let known = self.terms.len();
        self.text.line(header);
        self.terms.push(counter.clone());
        // With this, a counter can wrap and the launch still end.
        if self.dice.percent(if self.plain { 80 } else { 50 }) {
            self.text.line(
                self.dice
                    .word("if (++fuel > 9) break; | if (++fuel > 9) { o[me] += s; return; }"),
            );
        }
        if self.dice.percent(15) {
            let (condition, jump) = (
                self.condition(),
                if form < 2 {
                    "break"
                } else {
                    self.dice.word("break | continue")
                },
            );
            self.text.line(format!("if ({condition}) {jump};"));
        }
        let disturbed = if self.dice.percent(70) {
            counter.clone()
        } else {
            self.variable()
        };
        let when = self.dice.below(if self.plain { 8 } else { 12 });
        if when == 0 {
            self.disturb(&disturbed);
        }
        // A counter that outlives its loop is also used after it.
        let mut onward = Some(onward);
        if let Some(inside) = onward.take_if(|_| form > 2 || self.dice.percent(55)) {
            inside(self);
        }
        if when == 1 {
            self.disturb(&disturbed);
        }
        if let Some(companion) = companion {
            let guard = if self.dice.percent(35) {
                format!("if ({}) ", self.condition())
            } else {
                String::new()
            };
            self.text.line(format!(
                "{guard}{companion} += {};",
                self.dice.word("1 | 2 | m | -1")
            ));
        }
        if form < 2 {
            self.text.line(format!("{step};"));
        }
        self.text.line(if form == 1 {
            format!("}} while ({test});")
        } else {
            "}".into()
        });
        self.terms.truncate(known + usize::from(form <= 2));
        onward.into_iter().for_each(|after| after(self));
    }

    /// The loop of a scan: one variable halves while another doubles or toggles.
    fn sweep(&mut self, onward: impl FnOnce(&mut Self)) {
        let (bound, scalar) = (self.bound(), self.dice.pick(&[Scalar::Int, Scalar::UInt]));
        let (down, counter) = (self.dice.percent(50), Term::new(self.name('i'), scalar));
        let other = self.declare(scalar, if down { "1" } else { &bound.text });
        let header = match down {
            true => {
                format!("for ({scalar} {counter} = {bound}; {counter} > 0; {counter} >>= 1) {{")
            }
            false => {
                format!("for ({scalar} {counter} = 1; {counter} < {bound}; {counter} *= 2) {{")
            }
        };
        let change = format!(
            "{other} {};",
            self.dice.word(if down {
                "*= 2 | <<= 1 | ^= 1 | += 3"
            } else {
                ">>= 1 | /= 2 | ^= 1"
            })
        );
        let (early, after) = (self.dice.percent(50), self.dice.percent(20));
        let mut onward = Some(onward);
        self.block(&header, |writer| {
            writer.terms.push(counter);
            if early {
                writer.text.line(&change);
            }
            onward
                .take_if(|_| !after)
                .into_iter()
                .for_each(|inside| inside(writer));
            if !early {
                writer.text.line(&change);
            }
        });
        onward.into_iter().for_each(|after| after(self));
    }

    /// Reaches the buffer through a pointer that moves.
    fn walk(&mut self, buffer: &Buffer) {
        let (p, pointer, name) = (self.name('p'), buffer.pointer_type(), &buffer.name);
        let (start, count, stride) = (self.term(0), self.bound(), self.bound());
        let header = match self.dice.below(5) {
            0 => format!("for ({pointer}{p} = {name} + {start}; {p} < {name} + {count}; {p}++) {{"),
            1 => format!("for ({pointer}{p} = {name} + {count}; {p} >= {name}; {p} -= 2) {{"),
            2 => format!("for ({pointer}{p} = {name}; {p} != {name} + {count}; ++{p}) {{"),
            _ => {
                let i = self.name('i');
                self.text.line(format!("{pointer}{p} = &{name}[{start}];"));
                format!("for (int {i} = 0; {i} < {count}; {i}++, {p} += {stride}) {{")
            }
        };
        self.block(&header, |writer| {
            if writer.dice.percent(30) {
                writer.text.line("if (++fuel > 9) break;");
            }
            let place = writer.dice.pick(&[
                format!("(*{p})"),
                format!("{p}[1]"),
                format!("{p}[-1]"),
                format!("{p}[0]"),
            ]);
            writer.text.line(touch(buffer, &place));
        });
    }

    fn access(&mut self, buffer: &Buffer) {
        let depth = self.dice.pick(&[0, 0, 1, 1, 1, 2]);
        let (index, name, pointer) = (self.term(depth), &buffer.name, buffer.pointer_type());
        let line = match self.dice.below(16) {
            0 => {
                let (helper, scalar, other) =
                    (self.name('f'), self.dice.pick(&COUNTERS), self.term(1));
                let guard = self.dice.word("1 | i < n | i >= 0 | i > 0 && i <= n");
                let body = touch(buffer, self.dice.word("p[i] | p[i - 1] | p[i + n]"));
                self.helpers.line(format!("uint {helper}({pointer}p, {scalar} i, int n) {{ uint s = 0; if ({guard}) {body} return s; }}"));
                self.text
                    .line(format!("s += {helper}({name}, {index}, n);"));
                format!(
                    "s += {helper}({name} + {}, {other}, m);",
                    self.dice.below(3)
                )
            }
            1 => {
                let (helper, scalar) = (self.name('f'), self.dice.pick(&COUNTERS));
                let bodies = "return i * 2 + n; | if (i >= n) return n - 1; return i; | return i < 0 ? 0 : i; | if (i < n) return i; | i++; return i % 5;";
                self.helpers.line(format!(
                    "{scalar} {helper}(int i, int n) {{ {} }}",
                    self.dice.word(bodies)
                ));
                touch(
                    buffer,
                    &format!("{name}[{helper}({index}, n) + {helper}(m, 3)]"),
                )
            }
            2 if buffer.lanes == 1 => match (self.dice.between(2, 4), buffer.written) {
                (lanes, true) => format!(
                    "vstore{lanes}(({}{lanes})(-1), {index}, {name});",
                    buffer.element
                ),
                (lanes, false) => format!("s = s * 3 + vload{lanes}({index}, {name}).y;"),
            },
            3 => {
                self.text.line(touch(buffer, &format!("{name}[{index}]")));
                touch(
                    buffer,
                    &format!(
                        "{name}[{index} {}]",
                        self.dice.word("+ 1 | - 1 | + 2 | + m")
                    ),
                )
            }
            4 => touch(buffer, &format!("({name} + {})[{index}]", self.bound())),
            5 => {
                let view = Buffer {
                    element: Scalar::Short,
                    lanes: self.dice.pick(&[1, 4]),
                    ..buffer.clone()
                };
                let base = self.dice.pick(&[name.clone(), format!("({name} + m)")]);
                touch(
                    &view,
                    &format!("(({}){base})[{index}]", view.pointer_type()),
                )
            }
            6 if !buffer.written && buffer.lanes == 1 => {
                let (condition, form) = (self.condition_on(&index), self.dice.below(3));
                let forms = [
                    format!("? {name}[{index}] : 1"),
                    format!("&& {name}[{index}]"),
                    format!("|| {name}[{index}]"),
                ];
                format!("s = s * 3 + (({condition}) {});", forms[form])
            }
            7 | 8 => {
                // The index of the buffer comes from a declared array, which has an edge too.
                let (array, length) = (self.name('t'), self.dice.pick(&[3, 4, 7, 8, 9, 15]));
                let values: Vec<String> = (1..=length).map(|value| value.to_string()).collect();
                let declaration = format!("int {array}[{length}] = {{{}}};", values.join(", "));
                match self.dice.percent(50) {
                    true => self.helpers.line(format!("constant {declaration}")),
                    false => {
                        let changed = self.variable();
                        self.text
                            .line(format!("{declaration} {array}[{changed}] = 20;"));
                    }
                }
                let index = self.declare(index.scalar, &index.text);
                touch(buffer, &format!("{name}[{array}[{index}]]"))
            }
            9 => touch(
                buffer,
                &format!("{name}[{}{}]", self.variable(), self.dice.word("++ | --")),
            ),
            10 => {
                // Rows a pitch in bytes apart, which may or may not keep elements aligned.
                let (row, pitch) = (
                    self.variable(),
                    self.dice.word("n | m | u | (n * 2) | (m * 4) | (n * 16)"),
                );
                touch(
                    buffer,
                    &format!(
                        "(({pointer})(({} char *){name} + {row} * {pitch}))[{index}]",
                        buffer.space
                    ),
                )
            }
            _ => touch(buffer, &format!("{name}[{index}]")),
        };
        self.text.line(line);
    }
}

/// Reads or writes `place`. All writes store one value, so that they cannot race.
pub(super) fn touch(buffer: &Buffer, place: &str) -> String {
    match (buffer.written, buffer.lanes) {
        (true, _) => format!("{place} = -1;"),
        (false, 1) => format!("s = s * 3 + {place};"),
        (false, _) => format!("s = s * 3 + {place}.y;"),
    }
}
