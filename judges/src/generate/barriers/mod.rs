//! Work-items that pass values to each other, under conditions that may differ between them.
//!
//! This file writes the control flow, and [`idioms`] has what goes in it. There are no races, and
//! each work-item's sum `s` records who was on at each barrier, and what it carried across.

mod idioms;

use super::template::fill;
use super::{Dice, Text, grid, table, value};
use crate::case::{Arg, Contents, Launch};
use crate::scalar::Scalar;
use idioms::{BUSINESS, CARRIED, Carried, EXCHANGES, KERNEL_EXCHANGES, OPENING, PRELUDE};

const PARAMETERS: &str = "global uint *o, global const int *x, local uint *t, global uint *m, global uint *e, int n, uint axis";
const ARGUMENTS: &str = "o, x, t, m, e";

const SMALL: &[&[usize]] = &[
    &[4],
    &[4],
    &[5],
    &[8],
    &[1],
    &[3, 2],
    &[1, 6],
    &[2, 2, 2],
    &[3, 1, 3],
    &[17],
];
const LARGE: &[&[usize]] = &[
    &[64],
    &[64],
    &[256],
    &[16, 16],
    &[8, 8],
    &[8, 4, 2],
    &[33],
    &[100],
    &[5, 3, 7],
];

struct Writer<'d> {
    dice: &'d mut Dice,
    text: Text,
    helpers: usize,
    names: usize,
    /// Conditions around barriers are the same for the whole group, unless `u` has come to differ.
    uniform: bool,
    /// Some dimensions are known only at run time.
    has_axis: bool,
    /// Every function takes an image and a sampler.
    has_image: bool,
    in_helper: bool,
    /// The variables in scope, by name.
    carried: Vec<(String, &'static Carried)>,
    /// Statements that may still be written.
    budget: usize,
}

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let is_large = dice.percent(30);
    let local = dice.pick(if is_large { LARGE } else { SMALL });
    let is_required = dice.percent(10);
    let mut writer = Writer {
        text: Text::default(),
        helpers: 0,
        names: 0,
        uniform: dice.percent(60),
        has_axis: dice.percent(25),
        has_image: dice.percent(10),
        in_helper: true,
        carried: Vec::new(),
        budget: 0,
        dice,
    };
    writer.write(PRELUDE);
    for _ in 0..writer.dice.below(3) {
        writer.helper();
    }
    writer.kernel(is_required.then_some(local));

    let mut sizes = vec![local; if is_large { 2 } else { 4 }];
    sizes.push(if is_required || writer.dice.percent(60) {
        local
    } else {
        writer.dice.pick(SMALL)
    });
    let has_offset = writer.dice.percent(30);
    let launches = sizes
        .into_iter()
        .map(|local| writer.launch(local, has_offset))
        .collect();
    (writer.text.text, launches)
}

impl Writer<'_> {
    fn launch(&mut self, local: &[usize], has_offset: bool) -> Launch {
        let dice = &mut *self.dice;
        let items: usize = local.iter().product();
        let mut groups = vec![1; local.len()];
        for _ in 0..dice.below(if items > 8 { 2 } else { 3 }) {
            groups[dice.below(local.len())] += 1;
        }
        let all = items * groups.iter().product::<usize>();
        let mut args = vec![
            table(Scalar::UInt, vec![1000; (all - dice.below(2)).max(1)]),
            table(
                Scalar::Int,
                (0..items.max(2)).map(|_| dice.below(4) as i128),
            ),
            Arg::Local(4 * (items - usize::from(dice.percent(20))).max(1)),
            table(Scalar::UInt, (0..all).map(|_| dice.below(6) as i128)),
            table(Scalar::UInt, [0; 4]),
            value(Scalar::Int, dice.below(items.min(6) + 2) as i128),
            value(Scalar::UInt, dice.pick(&[0, 0, 1, 1, 2, 3, -1])),
        ];
        if self.has_image {
            let pixels = (1..=24).flat_map(|channel| Scalar::UInt.bytes(channel));
            let address = dice.word("ADDRESS_CLAMP | ADDRESS_CLAMP_TO_EDGE");
            args.extend([
                Arg::Image {
                    channel: "UNSIGNED_INT32".into(),
                    kind: "image",
                    size: [3, 2, 1],
                    contents: Contents::new(Scalar::UInt, pixels.collect()),
                },
                Arg::Sampler(
                    ["NORMALIZED_COORDS_FALSE", address, "FILTER_NEAREST"].map(String::from),
                ),
            ]);
        }
        let mut launch = grid(&groups, local, args);
        if has_offset {
            launch
                .offset
                .fill_with(|| dice.pick(&[1, 3, 64, 1000, 70_000]));
        }
        launch
    }

    /// `template`, with its choices made and its holes filled.
    fn expand(&mut self, template: &str) -> String {
        let text = self.dice.choose(template);
        fill(&text, |hole| {
            let template = match hole {
                "B" => "barrier(CLK_LOCAL_MEM_FENCE|CLK_GLOBAL_MEM_FENCE);",
                "leave" if self.in_helper => "return s + 1;",
                "leave" => "return;",
                "dimension" if self.has_axis => "<{axis | axis | n % 3}>",
                "dimension" => "0",
                // A small number that is not negative.
                "amount" if self.uniform => "$same",
                "amount" => "<{$same | $own | $own | $own}>",
                "value" if self.has_image && self.dice.percent(40) => {
                    "read_imageui(image, sampler, (int2)(l - 1, $same)).y"
                }
                "parameters" if self.has_image => ", read_only image2d_t image, sampler_t sampler",
                "arguments" if self.has_image => ", image, sampler",
                "parameters" | "arguments" => "",
                _ => idioms::rule(hole),
            };
            self.expand(template)
        })
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn write(&mut self, template: &str) {
        let name = self.name();
        let text = self.expand(&template.replace('@', &name));
        self.text.lines(&text);
    }

    fn helper(&mut self) {
        let number = self.helpers;
        self.write(&format!(
            "uint f{number}({PARAMETERS}$parameters, uint s, uint *r) {{"
        ));
        self.body(3);
        self.write("<{*r += s; | *r = l; | }>\nreturn s;\n}");
        self.helpers += 1;
    }

    fn kernel(&mut self, required: Option<&[usize]>) {
        self.in_helper = false;
        let attribute = required.map_or(String::new(), |sizes| {
            let [x, y, z] = [0, 1, 2].map(|dimension| sizes.get(dimension).unwrap_or(&1));
            format!("__attribute__((reqd_work_group_size({x}, {y}, {z}))) ")
        });
        self.write(&format!(
            "kernel {attribute}void k({PARAMETERS}$parameters) {{"
        ));
        self.write(
            "local uint count, few[4];\nuint s = get_global_id(0) + 1, kept = 0, *r = &kept;",
        );
        self.body(7);
        self.write("o[g] += s + 3 * kept;\n}");
    }

    fn body(&mut self, budget: usize) {
        self.write(OPENING);
        self.budget = budget;
        self.scope(3, |writer| {
            while writer.budget > 0 {
                writer.statement(0, false);
            }
        });
    }

    /// Declares up to `most` variables before what `inside` writes, and adds them to `s` after it.
    fn scope(&mut self, most: usize, inside: impl FnOnce(&mut Self)) {
        let known = self.carried.len();
        for _ in 0..self.dice.below(most + 1) {
            let (name, kind) = (self.name(), &CARRIED[self.dice.below(CARRIED.len())]);
            self.write(&kind.declaration.replace('@', &name));
            if self.dice.percent(50) {
                self.write(&kind.change.replace('@', &name));
            }
            self.carried.push((name, kind));
        }
        inside(self);
        for (name, kind) in self.carried.split_off(known) {
            self.write(&format!("s = s * 3 + {};", kind.read.replace('@', &name)));
        }
    }

    fn call(&mut self) -> Option<String> {
        (self.helpers > 0).then(|| {
            let helper = self.dice.below(self.helpers);
            format!("f{helper}({ARGUMENTS}, <{{n | $amount}}>, axis$arguments, s, r)")
        })
    }

    fn condition(&mut self) -> String {
        let plain = match self.dice.below(3) {
            0 if !self.uniform => "$region",
            _ => "$amount <{< | == | >= | !=}> 1",
        };
        match self
            .call()
            .filter(|_| !self.uniform && self.dice.percent(25))
        {
            Some(call) => format!("{plain} <{{&& | ||}}> ({call} & 1)"),
            None => plain.into(),
        }
    }

    fn block(&mut self, header: &str, depth: usize, in_loop: bool) {
        self.write(header);
        let most = usize::from(self.dice.percent(40));
        self.scope(most, |writer| {
            for _ in 0..writer.dice.between(1, 2) {
                writer.statement(depth + 1, in_loop);
            }
        });
    }

    fn idiom(&mut self, idioms: &[&str]) {
        let idiom = self.dice.pick(idioms);
        self.write(idiom);
    }

    fn statement(&mut self, depth: usize, in_loop: bool) {
        self.budget = self.budget.saturating_sub(1);
        if !self.carried.is_empty() && self.dice.percent(50) {
            let (name, kind) = self.dice.pick(&self.carried);
            self.write(&kind.change.replace('@', &name));
        }
        let nests = depth < 3 && self.budget > 0;
        match self.dice.below(if nests { 17 } else { 10 }) {
            0 if !self.in_helper => self.idiom(KERNEL_EXCHANGES),
            0 | 1 => self.write(EXCHANGES[0]),
            2 | 3 => self.idiom(EXCHANGES),
            4 => {
                self.write("$B");
                self.idiom(BUSINESS);
            }
            5..=7 => self.idiom(BUSINESS),
            8 if let Some(call) = self.call() => {
                let condition = self.condition();
                self.write(&format!("s = <{{{call} | {condition} ? {call} : s + 9}}>;"));
            }
            8 => self.idiom(EXCHANGES),
            9 => {
                let jump = if in_loop {
                    "<{break; | continue; | $leave}>"
                } else {
                    "$leave"
                };
                let condition = self.condition();
                self.write(&format!("if ({condition}) {jump}"));
            }
            10..=12 => {
                let condition = self.condition();
                self.block(&format!("if ({condition}) {{"), depth, in_loop);
                if self.dice.percent(50) {
                    self.block("} else {", depth, in_loop);
                }
                self.write("}");
            }
            13..=15 => self.repeat(depth),
            _ => {
                self.write("switch ($amount) {");
                let first = self.dice.below(3);
                for position in 0..3 {
                    self.write(["case 0: {", "default: {", "case 1: {"][(first + position) % 3]);
                    self.statement(depth + 2, in_loop);
                    self.write("<{break; | break; | }>\n}");
                }
                self.write("}");
            }
        }
    }

    fn repeat(&mut self, depth: usize) {
        let (header, footer): (String, _) = match self.dice.below(9) {
            0 => ("for (int @ = $amount; @ > 0; @--) {".into(), "}"),
            1 => (
                "int @ = 0;\ndo {".into(),
                "} while (@++ < $amount && @ < 4);",
            ),
            2 => (
                format!("for (int @ = 0; @ < 2 && ({}); @++) {{", self.condition()),
                "}",
            ),
            3 => {
                let step = self
                    .call()
                    .map_or(String::new(), |call| format!(", s = {call}"));
                (format!("for (int @ = 0; @ < $amount; @++{step}) {{"), "}")
            }
            4 | 5 => ("for (int @ = 0; @ <= $amount; @++) {".into(), "}"),
            // An optimiser removes these.
            6 => ("$once {".into(), "}"),
            7 => ("for (int @ = 0; @ <= $amount; @++) $once {".into(), "}"),
            _ => ("do {".into(), "} while (0);"),
        };
        let counter = self.name();
        self.block(&header.replace('@', &counter), depth, true);
        self.write(&footer.replace('@', &counter));
    }
}
