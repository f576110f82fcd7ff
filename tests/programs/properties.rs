//! Properties of seeded random inputs. `SEED=n` picks others, and `CASES=n` runs more.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use webcl_validator::{Code, Source};

use crate::invariants::check;
use crate::samples::{self, Sample};

const FRAGMENTS: &str = "\
    ( ) [ ] { } , ; : ? . -> * & + - / % << ! ~ = += ++ == && ... # ## \\ \" ' /* */ // \n \
    0 1 -1 255u 2147483647 0x8000000000000000 1.5f 1e40 1.0h 'a' \"s\" .x .xy .s01 .hi [0] [3] \
    int uint char long float half double bool void float4 int3 size_t image2d_t sampler_t \
    struct union enum typedef const volatile kernel global local constant private inline \
    if else for while do switch case default break continue return sizeof vec_step \
    goto static extern printf event_t \
    barrier(CLK_LOCAL_MEM_FENCE) get_global_id(0) vload4 atomic_add __attribute__((packed)) \
    \n#define \n#if \n#else \n#endif \n#undef \n#line \n#pragma defined _Pragma __VA_ARGS__ \
    __LINE__ NULL a b é \u{a0} \x1b";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Calls `property` on `cases` texts from `make`, and shows the first for which it fails.
fn for_all(
    cases: u64,
    make: impl Fn(&mut Rng, &Sample) -> String,
    property: impl Fn(&Sample, &str),
) {
    let samples = samples::all();
    let seed = setting("SEED", 1);
    let mut rng = Rng::with_seed(seed);
    for case in 0..setting("CASES", cases) {
        let sample = rng.choice(&samples).unwrap();
        let text = make(&mut rng, sample);
        let held = catch_unwind(AssertUnwindSafe(|| property(sample, &text))).is_ok();
        assert!(
            held,
            "seed {seed}, case {case}, from {}:\n{text}",
            sample.name
        );
    }
}

fn keeps_invariants(sample: &Sample, text: &str) {
    check(
        &Source::new(&sample.name, text),
        &sample.options,
        &sample.rewriting,
    );
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Words, and single other characters.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = text.find(|c| !is_word(c)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(length.max(first.len_utf8()));
        pieces.push(piece);
    }
    pieces
}

fn fragments() -> Vec<&'static str> {
    FRAGMENTS.split(' ').collect()
}

#[test]
fn mutated_programs_keep_the_invariants() {
    let fragments = fragments();
    let mutate = |rng: &mut Rng, sample: &Sample| {
        let mut pieces = pieces(&sample.text);
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
            match rng.u8(..5) {
                0 => pieces[at] = "",
                1 => pieces[at] = pieces[other],
                2 => pieces[at] = rng.choice(&fragments).unwrap(),
                3 => pieces.insert(at, rng.choice(&fragments).unwrap()),
                _ => {
                    let run = pieces[other..pieces.len().min(other + rng.usize(1..30))].to_vec();
                    pieces.splice(at..at, run);
                }
            }
        }
        pieces.concat()
    };
    for_all(1000, mutate, keeps_invariants);
}

#[test]
fn truncated_programs_keep_the_invariants() {
    let truncate = |rng: &mut Rng, sample: &Sample| {
        sample
            .text
            .chars()
            .take(rng.usize(..sample.text.len()))
            .collect()
    };
    for_all(300, truncate, keeps_invariants);
}

#[test]
fn random_tokens_keep_the_invariants() {
    let fragments = fragments();
    let soup = |rng: &mut Rng, _: &Sample| {
        let openings = [
            "",
            "kernel void k(global int *a, float4 b) {",
            "#define a(b, ...)",
        ];
        let opening = rng.choice(openings).unwrap();
        let words: Vec<_> = (0..rng.usize(..30))
            .map(|_| *rng.choice(&fragments).unwrap())
            .collect();
        format!("{opening} {}\na(b, 1); }}", words.join(" "))
    };
    for_all(2000, soup, keeps_invariants);
}

#[test]
fn random_bytes_keep_the_invariants() {
    let noise = |rng: &mut Rng, _: &Sample| {
        let mut bytes = rng
            .choice([&b""[..], b"\xff\xfe", b"\xfe\xff", b"/*"])
            .unwrap()
            .to_vec();
        bytes.extend((0..rng.usize(..40)).map(|_| rng.u8(..)));
        Source::from_bytes("noise.cl", &bytes).text().to_owned()
    };
    for_all(300, noise, keeps_invariants);
}

/// Splices and trigraphs cannot hide a forbidden word, or change what the driver gets.
#[test]
fn spelling_changes_neither_verdict_nor_output() {
    let respell = |rng: &mut Rng, sample: &Sample| {
        let mut text = String::new();
        for c in sample.text.chars() {
            // Not within a splice or a trigraph that is there already.
            let is_free = !text.trim_end_matches([' ', '\t']).ends_with(['\\', '?']);
            let is_free = is_free && !text.ends_with("??/");
            if is_free && rng.u8(..8) == 0 {
                text += rng.choice(["\\\n", "\\\r\n", "\\ \n", "??/\n"]).unwrap();
            }
            match "#[]{}|".find(c) {
                Some(index) if is_free && rng.bool() => {
                    text += ["??=", "??(", "??)", "??<", "??>", "??!"][index];
                }
                _ => text.push(c),
            }
        }
        text
    };
    let meaning = |sample: &Sample, text: &str| {
        let verdict = check(
            &Source::new(&sample.name, text),
            &sample.options,
            &sample.rewriting,
        );
        let codes: Vec<Code> = verdict.diagnostics.iter().map(|d| d.code()).collect();
        (
            codes,
            verdict
                .rewritten
                .map(|rewritten| rewritten.source().to_owned()),
        )
    };
    for_all(100, respell, |sample, text| {
        if !sample.text.contains("__LINE__") {
            assert_eq!(meaning(sample, text), meaning(sample, &sample.text));
        }
    });
}
