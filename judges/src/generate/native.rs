//! What OpenCL C 1.2 adds: `goto` from anywhere to anywhere, a struct as an argument, and asynchronous
//! copies of counts that fit or do not.

use super::{Dice, Text, grid, table, value};
use crate::case::{Arg, Launch};
use crate::scalar::Scalar;

const LABELS: usize = 4;

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let element = dice.pick(&[Scalar::Int, Scalar::UChar, Scalar::Long, Scalar::Short]);
    let (tile, local) = (
        dice.between(4, 20),
        dice.pick(&[&[4][..], &[7], &[3, 2], &[2, 2, 2]]),
    );
    let mut walk = Walk {
        dice,
        text: Text::default(),
        unplaced: (0..LABELS).rev().collect(),
        loops: 0,
    };
    walk.text.lines(&format!(
        "typedef struct {{ char tag; int count; short steps[3]; long stride; }} Job;
         uint walk(uint x, Job job, local {element} *t) {{
         uint sum = 0;
         int fuel = 6, i0 = 0, i1 = 0, i2 = 0;"
    ));
    walk.block(3, false);
    while !walk.unplaced.is_empty() {
        walk.statement(1, false);
    }
    let copy = |dice: &mut Dice, to, from, event| {
        dice.choose(&format!(
            "<{{async_work_group_copy({to}, {from}, job.count, {event}) | async_work_group_strided_copy({to}, {from}, job.count, job.stride, {event})}}>"
        ))
    };
    let first = copy(
        walk.dice,
        "t + <{0 | 0 | 1 | job.tag}>",
        "in + <{0 | get_group_id(0) | job.steps[0]}>",
        "0",
    );
    let second = copy(walk.dice, "back + get_group_id(0) * 48", "t", "<{0 | e}>");
    walk.text.lines(&format!(
        "return sum;
         }}
         kernel void k(global uint *o, global const {element} *in, global {element} *back, Job job) {{
         local {element} t[{tile}];
         event_t e = {first};
         wait_group_events(1, &e);
         uint g = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
         job.steps[g % 4] += g;
         o[g] = walk(g, job, t);
         e = {second};
         wait_group_events(1, &e);
         }}"
    ));
    let source = walk.text.text;
    let launches =
        [tile - 1, tile, 2, tile + 3, 0].map(|count| launch(dice, element, local, count));
    (source, launches.into())
}

fn launch(dice: &mut Dice, element: Scalar, local: &[usize], count: usize) -> Launch {
    use Scalar::{Char, Int, Long, Short, UChar, UInt};
    let members = [
        (Char, dice.pick(&[0, 2, -1])),
        (Char, 0),
        (Short, 0),
        (Int, count as i128),
    ];
    let steps = [0; 4].map(|_| (Short, dice.below(5) as i128));
    let mut job = Vec::new();
    for (scalar, number) in members
        .into_iter()
        .chain(steps)
        .chain([(Long, dice.pick(&[1, 2]))])
    {
        if let Arg::Value(_, bytes) = value(scalar, number) {
            job.extend(bytes);
        }
    }
    let [read, written] = [dice.pick(&[64, 64, 9]), dice.pick(&[96, 96, 50])];
    let args = vec![
        table(UInt, [0; 16]),
        dice.buffer(element, read * element.size()),
        dice.buffer(element, written * element.size()),
        Arg::Value(UChar, job),
    ];
    grid(&[2, 1, 1][..local.len()], local, args)
}

/// The body of a function whose result tells which statements ran, and in what order.
struct Walk<'d> {
    dice: &'d mut Dice,
    text: Text,
    unplaced: Vec<usize>,
    loops: usize,
}

impl Walk<'_> {
    fn block(&mut self, depth: usize, can_break: bool) {
        (0..self.dice.between(2, 4)).for_each(|_| self.statement(depth, can_break));
    }

    fn nested(&mut self, head: String, depth: usize, can_break: bool) {
        self.text.line(head);
        self.block(depth - 1, can_break);
    }

    fn statement(&mut self, depth: usize, can_break: bool) {
        if self.dice.percent(18)
            && let Some(label) = self.unplaced.pop()
        {
            self.text.line(format!("l{label}: ;"));
        }
        let test = self.dice.choose(
            "<{(x + sum) % 3 == 0 | x & 1 | sum & 4 | job.tag | x > job.steps[1] | sum % 5 < 3}>",
        );
        let counter = format!("i{}", self.loops);
        match self.dice.below(if depth == 0 { 6 } else { 11 }) {
            // Fuel keeps a backward jump from going on for ever.
            0 | 1 => self.text.line(format!(
                "if (({test}) && fuel-- > 0) goto l{};",
                self.dice.below(LABELS)
            )),
            2 if can_break => self.text.line(format!("if ({test}) break;")),
            3 if self.loops > 0 => self.text.line(format!("if ({test}) continue;")),
            4 if self.dice.percent(15) => self.text.line(format!("if ({test}) return sum;")),
            6 | 7 => {
                self.nested(format!("if ({test}) {{"), depth, can_break);
                if self.dice.percent(60) {
                    let head = self.dice.word("} else { | } else if (x & 2) {");
                    self.nested(head.into(), depth, can_break);
                }
                self.text.line("}");
            }
            8 | 9 => {
                let is_for = self.dice.percent(65);
                self.loops += 1;
                self.nested(
                    if is_for {
                        format!("for ({counter} = 0; {counter} < 2; {counter}++) {{")
                    } else {
                        "do {".into()
                    },
                    depth,
                    true,
                );
                self.loops -= 1;
                self.text.line(if is_for {
                    "}".into()
                } else {
                    format!("}} while ({counter}++ < 1);")
                });
            }
            10 => {
                self.text.line("switch ((x + sum) % 4) {");
                for label in ["case 1:", self.dice.word("default: | case 0:"), "case 3:"] {
                    self.text.line(label);
                    self.statement(depth - 1, true);
                }
                self.text.line("}");
            }
            _ => {
                let term = self
                    .dice
                    .choose("<{x | 7 | t[x] | t[sum % 24] | job.steps[x % 4] | job.count | i0}>");
                self.text.line(format!(
                    "sum = sum * {} + {term};",
                    self.dice.pick(&[3, 5, 7])
                ));
            }
        }
    }
}
