//! Operators, casts and built-ins applied to operands of every kind, one to a line.
//!
//! Both front ends recover at the end of a statement, so one program gives thousands of verdicts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;
use webcl_validator::{Profile, builtins};

use crate::compare::{Case, Tally, extensions};
use crate::corpus::scale;
use webcl_validate::libclang::Clang;

const ELEMENTS: [&str; 11] = [
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double",
];
const SPACES: [&str; 4] = ["global", "local", "constant", "private"];

/// Operands besides the variables named after each type.
const OTHERS: [&str; 34] = [
    "0",
    "1",
    "1u",
    "1L",
    "1.0f",
    "1.0",
    "'c'",
    "RED",
    "(void *)0",
    "\"text\"",
    "a_bool",
    "an_enum",
    "a_size",
    "a_const",
    "a_struct",
    "a_union",
    "an_array",
    "a_matrix",
    "to_void",
    "to_const",
    "to_volatile",
    "to_struct",
    "to_array",
    "to_pointer",
    "to_unknown",
    "global_int",
    "local_int",
    "private_int",
    "constant_int",
    "global_uint",
    "global_float4",
    "reads",
    "a_sampler",
    "nothing()",
];

const BINARY: [&str; 30] = [
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "==", "!=", "<", "<=", ">",
    ">=", "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", ",",
];

/// Every scalar and vector type.
pub fn numbers() -> impl Iterator<Item = String> {
    let widths = |element| ["", "2", "3", "4", "8", "16"].map(|width| format!("{element}{width}"));
    ELEMENTS.into_iter().flat_map(widths)
}

pub struct Probes {
    profile: Profile,
    rng: Rng,
    lines: BTreeSet<String>,
}

impl Probes {
    fn new(seed: u64) -> Self {
        Self {
            profile: Profile::WebCl,
            rng: Rng::with_seed(seed),
            lines: BTreeSet::new(),
        }
    }

    /// A program up to the inside of a function in which every operand is declared.
    pub fn prelude() -> String {
        let mut text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
            enum Colour { RED, GREEN }; struct S { char c; float4 v; int x; int row[3]; };
            union U { int x; double d; }; struct Unknown; void nothing(void) {}
            void probe(read_only image2d_t reads, write_only image2d_t writes, sampler_t a_sampler) {
            bool a_bool; enum Colour an_enum; size_t a_size; const int a_const = 1;
            struct S a_struct; union U a_union; int an_array[4]; float a_matrix[2][3];
            global void *to_void; global const int *to_const; global volatile int *to_volatile;
            global struct S *to_struct; int (*to_array)[4]; global int **to_pointer;
            global struct Unknown *to_unknown; global const float *to_const_float;\n"
            .to_owned();
        for ty in numbers() {
            write!(text, "{ty} a_{ty};").unwrap();
            for space in SPACES {
                write!(text, " {space} {ty} *{space}_{ty};").unwrap();
            }
            text.push('\n');
        }
        text
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    /// Few widths, so that two vectors often have the same.
    fn number(&mut self) -> String {
        let width = self.pick(&["", "", "", "", "4", "4", "4", "3", "2", "16"]);
        format!("{}{width}", self.pick(&ELEMENTS))
    }

    fn operand(&mut self) -> String {
        match self.rng.u8(..5) {
            0 | 1 => self.pick(&OTHERS).to_owned(),
            _ => format!("a_{}", self.number()),
        }
    }

    /// Often the same operand again, since most pairs at random are simply wrong.
    fn beside(&mut self, first: &str) -> String {
        match self.rng.u8(..5) {
            0 => first.to_owned(),
            _ => self.operand(),
        }
    }

    /// Clang crashes on a cast of a pointer to a floating-point vector.
    fn operand_for(&mut self, target: &str) -> String {
        let is_floating = ["half", "float", "double"]
            .iter()
            .any(|name| target.starts_with(name));
        match is_floating && target.ends_with(char::is_numeric) {
            true => format!("a_{}", self.number()),
            false => self.operand(),
        }
    }

    fn type_name(&mut self) -> String {
        match self.rng.u8(..5) {
            0 => format!(
                "{} {} *",
                self.pick(&SPACES),
                self.pick(&["int", "void", "const float4"])
            ),
            1 => self
                .pick(&[
                    "void",
                    "bool",
                    "struct S",
                    "union U",
                    "enum Colour",
                    "int[4]",
                ])
                .into(),
            _ => self.number(),
        }
    }

    fn add(&mut self, expression: String) {
        self.lines.insert(format!("{expression};"));
    }

    /// Compares the verdict on each line, then the types in the lines that both accept.
    fn run(self) -> Tally {
        const BATCH: usize = 4000;
        let clang = Clang::load().unwrap();
        let mut tally = Tally::new(self.profile);
        let prelude = Self::prelude();
        let run = |lines: &[&str]| {
            let case = Case {
                text: format!("{prelude}{}\n}}", lines.join("\n")),
                profile: self.profile,
                extensions: extensions(self.profile),
                ..Case::default()
            };
            case.run(&clang)
        };
        let lines: Vec<&str> = self.lines.iter().map(String::as_str).collect();
        let mut batches: Vec<&[&str]> = lines.chunks(BATCH).collect();
        while let Some(batch) = batches.pop() {
            let Some(outcome) = run(batch) else {
                match batch {
                    [line] => tally.crashes.push(line.to_string()),
                    _ => batches.extend(batch.chunks(batch.len().div_ceil(2))),
                }
                continue;
            };
            let mut by_line: BTreeMap<u32, (Vec<_>, Vec<_>)> = BTreeMap::new();
            for error in outcome.ours {
                by_line
                    .entry(error.location().line())
                    .or_default()
                    .0
                    .push(error);
            }
            for error in outcome.theirs {
                by_line.entry(error.line).or_default().1.push(error);
            }
            let mut accepted = Vec::new();
            for (&line, number) in batch.iter().zip(prelude.lines().count() as u32 + 1..) {
                let (ours, theirs) = by_line.remove(&number).unwrap_or_default();
                tally.verdicts(&ours, &theirs, || line.to_owned());
                if ours.is_empty() && theirs.is_empty() {
                    accepted.push(line);
                }
            }
            assert!(by_line.is_empty(), "errors outside the probes: {by_line:?}");
            let outcome = run(&accepted).unwrap();
            assert!(
                outcome.types_compared >= accepted.len() / 2,
                "{:?}",
                outcome.ours
            );
            tally.types(&outcome, "probes");
        }
        tally
    }

    fn check(self) {
        let count = self.lines.len();
        let tally = self.run();
        tally.assert_no_faults();
        assert!(tally.accepted > count / 10 && tally.refused > count / 10);
    }
}

#[test]
fn unary_and_postfix_operators() {
    let mut probes = Probes::new(1);
    let variables = numbers().map(|ty| format!("a_{ty}"));
    for operand in variables.chain(OTHERS.map(|other| format!("({other})"))) {
        for prefix in [
            "+",
            "-",
            "~",
            "!",
            "*",
            "&",
            "++",
            "--",
            "sizeof ",
            "vec_step ",
        ] {
            probes.add(format!("{prefix}({operand})"));
        }
        let postfixes = [
            "++",
            "[1]",
            "[a_uchar]",
            "[1.0f]",
            "()",
            ".x",
            "->x",
            ".w",
            ".xx",
            ".xyz",
            ".xyzwx",
            ".s7",
            ".sF0",
            ".s0x",
            ".lo",
            ".hi.odd",
            ".even",
            ".rgb",
            ".xy = 0",
            ".xx = 0",
            "->row",
        ];
        for postfix in postfixes {
            probes.add(format!("{operand}{postfix}"));
        }
        probes.add(format!("&{operand}.x"));
        probes.add(format!("if ({operand}) nothing()"));
        probes.add(format!("while ({operand}) nothing()"));
        probes.add(format!("switch ({operand}) nothing()"));
    }
    probes.check();
}

#[test]
fn binary_and_conditional_operators() {
    let mut probes = Probes::new(2);
    for _ in 0..10_000 * scale() {
        let left = probes.operand();
        let (operator, right) = (probes.pick(&BINARY), probes.beside(&left));
        probes.add(format!("{left} {operator} {right}"));
    }
    for _ in 0..3000 * scale() {
        let (condition, then) = (probes.operand(), probes.operand());
        let otherwise = probes.beside(&then);
        probes.add(format!("{condition} ? {then} : {otherwise}"));
    }
    probes.check();
}

/// They take floating-point operands from OpenCL C 1.2 on.
#[test]
fn logical_operators_in_opencl_1_2() {
    let mut probes = Probes {
        profile: Profile::OpenCl12,
        ..Probes::new(5)
    };
    for _ in 0..2000 * scale() {
        let left = probes.operand();
        let (operator, right) = (probes.pick(&["&&", "||"]), probes.beside(&left));
        probes.add(format!("{left} {operator} {right}"));
        probes.add(format!("!({left})"));
        probes.add(format!("popcount({left})"));
    }
    probes.check();
}

#[test]
fn casts_literals_and_initialisers() {
    let mut probes = Probes::new(3);
    for _ in 0..1500 * scale() {
        let (ty, number, operand) = (probes.type_name(), probes.number(), probes.operand());
        let cast = probes.operand_for(&ty);
        probes.add(format!("({ty}){cast}"));
        // To clang this is a macro, so only an expression around it has a type to compare.
        probes.add(format!("0, as_{number}({operand})"));
        probes.add(format!("convert_{number}({operand})"));
        probes.add(format!("do {{ {number} v = {operand}; }} while (0)"));
        let element = number.trim_end_matches(char::is_numeric);
        let mut parts = Vec::new();
        for _ in 0..probes.rng.u8(1..5) {
            parts.push(match probes.rng.u8(..6) {
                0 => probes.operand_for(&number),
                1 => format!("a_{element}{}", probes.pick(&["2", "3", "8"])),
                _ => format!("a_{}", probes.pick(&ELEMENTS)),
            });
        }
        probes.add(format!("({number})({})", parts.join(", ")));
        probes.add(format!("({ty}){{{}}}", parts.join(", ")));
    }
    probes.check();
}

/// Starts from the arguments of a real overload, and changes some.
#[test]
fn calls_of_built_ins() {
    let mut probes = Probes::new(4);
    let declarations = builtins::declarations(Profile::WebCl);
    let mut overloads: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for declaration in &declarations {
        let (head, params) = declaration.trim_end_matches(')').split_once('(').unwrap();
        let name = head.rsplit(' ').next().unwrap();
        if !crate::differences::is_one_sided(declaration) {
            overloads.entry(name).or_default().push(params);
        }
    }
    for (name, overloads) in &overloads {
        for _ in 0..(10 + overloads.len() / 2) * scale() {
            let params = probes.pick(overloads).split(", ").filter(|p| !p.is_empty());
            let mut arguments = Vec::new();
            for param in params {
                let words: Vec<&str> = param.split(' ').collect();
                arguments.push(match (probes.rng.u8(..8), &words[..]) {
                    (0, _) => probes.operand(),
                    (1, [.., "*"]) => format!("{}_{}", probes.pick(&SPACES), probes.number()),
                    (2, [.., "*"]) => probes
                        .pick(&["to_const_float", "to_volatile", "to_void"])
                        .into(),
                    (1 | 2, _) => format!("a_{}", probes.pick(&ELEMENTS)),
                    (_, [.., space, ty, "*"]) => format!("{space}_{ty}"),
                    (_, ["read_only", _]) => "reads".to_owned(),
                    (_, ["write_only", _]) => "writes".to_owned(),
                    (_, ["sampler_t"]) => "a_sampler".to_owned(),
                    _ => format!("a_{param}"),
                });
            }
            if probes.rng.u8(..40) == 0 {
                arguments.pop();
            }
            probes.add(format!("{name}({})", arguments.join(", ")));
        }
    }
    probes.check();
}
