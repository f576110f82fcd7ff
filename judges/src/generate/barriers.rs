//! Work-items that pass values through local memory, under conditions that differ between them.
//!
//! Every exchange is a write, a barrier, a read and a barrier, so there are no races, and each
//! work-item's result `s` records exactly who was on at each one.

use super::{Dice, Text, grid, table, value};
use crate::case::{Arg, Launch};
use crate::scalar::Scalar;

const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

struct Writer<'d> {
    dice: &'d mut Dice,
    text: Text,
    helpers: usize,
    counters: usize,
    /// All conditions are the same for the whole group, so the original is defined.
    uniform: bool,
    in_helper: bool,
    /// Statements that may still be written.
    budget: usize,
}

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let uniform = dice.percent(40);
    let mut writer = Writer {
        dice,
        text: Text::default(),
        helpers: 0,
        counters: 0,
        uniform,
        in_helper: true,
        budget: 0,
    };
    for number in 0..writer.dice.below(3) {
        writer.function(
            &format!("uint f{number}(local uint *t, global const int *x, uint s, int n) {{"),
            3,
        );
        writer.text.line("return s;");
        writer.text.line("}");
        writer.helpers += 1;
    }
    writer.in_helper = false;
    writer.function(
        "kernel void k(global uint *o, global const int *x, local uint *t, int n) {",
        7,
    );
    writer.text.line("o[g] += s;");
    writer.text.line("}");
    let source = writer.text.text;

    let local = dice.pick(&[&[4][..], &[5], &[8], &[3, 2], &[40]]);
    let items: usize = local.iter().product();
    let launches = (0..5).map(|_| {
        let groups = if items > 8 { 1 } else { dice.between(1, 2) };
        let args = vec![
            table(Scalar::UInt, vec![1000; items * groups - dice.below(2)]),
            table(Scalar::Int, (0..items).map(|_| dice.below(4) as i128)),
            Arg::Local(4 * (items - usize::from(dice.percent(20)))),
            value(Scalar::Int, dice.below(items.min(8) + 2) as i128),
        ];
        grid(&[groups, 1], local, args)
    });
    (source, launches.collect())
}

impl Writer<'_> {
    fn function(&mut self, header: &str, budget: usize) {
        self.text.line(header);
        self.text
            .line("int w = get_local_size(0) * get_local_size(1);");
        self.text
            .line("int l = get_local_id(0) + get_local_id(1) * get_local_size(0);");
        if !self.in_helper {
            self.text.line("int g = get_group_id(0) * w + l;");
            self.text.line("uint s = g + 1;");
            self.text
                .line("int first = l < 1, late = l % 4 > 1, far = l == n / 4 ? g : 200 + g;");
        }
        self.budget = budget;
        while self.budget > 0 {
            self.statement(0, false);
        }
    }

    /// A small number that is not negative.
    fn amount(&mut self) -> String {
        let choices = if self.uniform || self.dice.percent(25) {
            "n % 3 | x[0] | 2 | (int)get_group_id(0) | (n & 1)"
        } else {
            "l % 3 | x[l] | (l & 1) | (int)(s % 3) | (int)get_local_id(0) / 2 % 3 | (l < n)"
        };
        self.dice.word(choices).into()
    }

    fn call(&mut self) -> Option<String> {
        (self.helpers > 0).then(|| {
            let (helper, amount) = (self.dice.below(self.helpers), self.amount());
            format!(
                "f{helper}(t, x, s, {})",
                if self.dice.percent(50) { "n" } else { &amount }
            )
        })
    }

    fn condition(&mut self) -> String {
        let plain = match self.dice.below(3) {
            0 if !self.uniform => self
                .dice
                .word("l < n | l >= n | l == 0 | l != w - 1 | get_global_id(0) < n")
                .into(),
            _ => format!("{} {} 1", self.amount(), self.dice.word("< | == | >= | !=")),
        };
        match self
            .call()
            .filter(|_| !self.uniform && self.dice.percent(25))
        {
            Some(call) => format!("{plain} {} ({call} & 1)", self.dice.pick(&["&&", "||"])),
            None => plain,
        }
    }

    fn exchange(&mut self) {
        let (step, factor) = (self.dice.between(1, 3), self.dice.pick(&[3, 5, 7]));
        let source = self.dice.pick(&[
            format!("(l + {step}) % w"),
            "w - 1 - l".into(),
            format!("l + {step}"),
            "0".into(),
        ]);
        self.text.line(
            self.dice
                .word("t[l] = s; | t[l] += s; | atomic_add(&t[0], s);"),
        );
        self.text.line(BARRIER);
        self.text.line(format!("s = s * {factor} + t[{source}];"));
        self.text.line(BARRIER);
    }

    /// A branch that parts the group between barriers. CPU drivers have been seen to lose these.
    fn own_business(&mut self) {
        let test = self.dice.word("first | late | g < n | 1");
        let work = self.dice.word("o[g] += s; | { if (x[l] < 3) o[g] += s; } | for (int i = 0; i < n; i++) o[g] += s + x[i & 1];");
        // `far` is stray for all but one work-item, so a lost guard shows in the canaries.
        let work = if self.dice.percent(40) {
            &work.replace("o[g]", "o[far]")
        } else {
            work
        };
        self.text.line(format!("if ({test}) {work}"));
    }

    fn block(&mut self, header: String, depth: usize, in_loop: bool) {
        self.text.line(header);
        for _ in 0..self.dice.between(1, 2) {
            self.statement(depth + 1, in_loop);
        }
    }

    fn statement(&mut self, depth: usize, in_loop: bool) {
        self.budget = self.budget.saturating_sub(1);
        let nests = depth < 3 && self.budget > 0;
        match self.dice.below(if nests { 14 } else { 7 }) {
            0 | 1 => self.exchange(),
            2 if self.in_helper => self.exchange(),
            2 => {
                self.text.line(BARRIER);
                self.own_business();
            }
            3 => {
                let (amount, condition) = (self.amount(), self.condition());
                match self.call() {
                    Some(call) if self.dice.percent(50) => {
                        self.text.line(format!("s = {condition} ? {call} : s + 9;"))
                    }
                    Some(call) => self.text.line(format!("s = {call};")),
                    None => self.text.line(format!("s = s * 3 + {amount};")),
                }
            }
            4 | 5 if !self.in_helper => self.own_business(),
            4..=6 => {
                let leave = if self.in_helper {
                    "return s + 1;"
                } else {
                    "return;"
                };
                let jump = if in_loop {
                    self.dice.pick(&["break;", "continue;", leave])
                } else {
                    leave
                };
                let condition = self.condition();
                self.text.line(format!("if ({condition}) {jump}"));
            }
            7..=9 => {
                let condition = self.condition();
                self.block(format!("if ({condition}) {{"), depth, in_loop);
                if self.dice.percent(50) {
                    self.block("} else {".into(), depth, in_loop);
                }
                self.text.line("}");
            }
            10..=12 => self.repeat(depth),
            _ => {
                let amount = self.amount();
                self.text.line(format!("switch ({amount}) {{"));
                let first = self.dice.below(3);
                for position in 0..3 {
                    self.text
                        .line(["case 0:", "default:", "case 1:"][(first + position) % 3]);
                    self.statement(depth + 2, in_loop);
                    if self.dice.percent(60) {
                        self.text.line("break;");
                    }
                }
                self.text.line("}");
            }
        }
    }

    fn repeat(&mut self, depth: usize) {
        self.counters += 1;
        let (i, amount) = (format!("i{}", self.counters), self.amount());
        let (header, footer) = match self.dice.below(5) {
            0 => (
                format!("for (int {i} = {amount}; {i} > 0; {i}--) {{"),
                "}".into(),
            ),
            1 => {
                // A declaration cannot follow a label.
                self.text.line(format!("s++; int {i} = 0;"));
                ("do {".into(), format!("}} while ({i}++ < {amount});"))
            }
            2 => (
                format!(
                    "for (int {i} = 0; {i} < 2 && ({}); {i}++) {{",
                    self.condition()
                ),
                "}".into(),
            ),
            3 => {
                let step = self
                    .call()
                    .map_or(String::new(), |call| format!(", s = {call}"));
                (
                    format!("for (int {i} = 0; {i} < {amount}; {i}++{step}) {{"),
                    "}".into(),
                )
            }
            _ => (
                format!("for (int {i} = 0; {i} <= {amount}; {i}++) {{"),
                "}".into(),
            ),
        };
        self.block(header, depth, true);
        self.text.line(footer);
    }
}
