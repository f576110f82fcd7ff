//! Small changes to a program, most of which leave it nearly right.

use std::ops::Range;

use fastrand::Rng;

/// Words that can often stand in each other's place.
const FAMILIES: &[&str] = &[
    "void bool char uchar short ushort int uint long ulong size_t float half double unsigned \
     int2 int4 uint4 uchar4 float2 float3 float4 float8 image2d_t sampler_t",
    "global local constant private __global __local __constant const volatile restrict typedef \
     inline kernel __kernel read_only write_only",
    "+ - * / % << >> & | ^ && || == != < <= > >= = += -= *= <<= |= ,",
    "! ~ ++ -- - * & sizeof",
    ". ->",
    "x y z w xy xyz xx lo hi odd s0 s01 s8",
    "struct union enum",
    "if while switch",
    "break continue return",
    "0 1 2 -1 3u 1L 0x7fffffff 0x80000000 4294967296 1.0f 2.5 'a' \"s\"",
    "min max clamp abs fabs sqrt dot length mad select isnan any convert_int as_uint vload4",
];

const PUNCTUATORS: &[&str] = &[
    "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// A replacement of part of the text.
pub struct Mutation {
    pub range: Range<usize>,
    pub replacement: String,
}

/// The tokens outside comments, near enough.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str, from: usize| {
            rest[from..]
                .find(end)
                .map_or(rest.len(), |found| from + found + end.len())
        };
        let is_number = first.is_ascii_digit();
        let continues = |c: char| c.is_alphanumeric() || c == '_' || (is_number && c == '.');
        let (length, is_token) = match first {
            _ if rest.starts_with("//") => (through("\n", 2), false),
            _ if rest.starts_with("/*") => (through("*/", 2), false),
            '"' | '\'' => (through(&rest[..1], 1), true),
            _ if continues(first) => (rest.find(|c| !continues(c)).unwrap_or(rest.len()), true),
            _ => match PUNCTUATORS.iter().find(|p| rest.starts_with(**p)) {
                Some(punctuator) => (punctuator.len(), true),
                None => (first.len_utf8(), !first.is_whitespace()),
            },
        };
        if is_token {
            tokens.push(at..at + length);
        }
        at += length;
    }
    tokens
}

pub fn mutation(text: &str, tokens: &[Range<usize>], rng: &mut Rng) -> Mutation {
    let index = rng.usize(..tokens.len());
    let range = tokens[index].clone();
    let token = &text[range.clone()];
    let is_word = |token: &str| token.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let from = |family: &'static str, rng: &mut Rng| {
        let words: Vec<&str> = family.split(' ').collect();
        words[rng.usize(..words.len())]
    };
    let any = from(FAMILIES[rng.usize(..FAMILIES.len())], rng);
    let key = if token.starts_with(char::is_numeric) {
        "0"
    } else {
        token
    };
    let family = FAMILIES
        .iter()
        .find(|family| family.split(' ').any(|word| word == key));
    let near = &tokens[index.saturating_sub(40)..tokens.len().min(index + 40)];
    let near = near.iter().map(|range| &text[range.clone()]);
    let words: Vec<&str> = near.filter(|token| is_word(token)).collect();

    let replacement = match (rng.u8(..12), family) {
        (0, _) => String::new(),
        (1, _) => format!("{token} {token}"),
        (2, _) => format!("{any} {token}"),
        (3, _) if is_word(token) => {
            let shapes = [
                "(@)", "@[0]", "@.x", "&@", "*@", "(float)@", "(int4)@", "@()",
            ];
            shapes[rng.usize(..shapes.len())].replace('@', token)
        }
        (_, Some(family)) => from(family, rng).to_owned(),
        _ if is_word(token) => words[rng.usize(..words.len())].to_owned(),
        (3..6, _) => any.to_owned(),
        // Most changes to brackets are plain syntax errors, so try elsewhere.
        _ => return mutation(text, tokens, rng),
    };
    Mutation {
        range,
        replacement: format!(" {replacement} "),
    }
}
