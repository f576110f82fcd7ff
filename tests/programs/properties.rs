//! Properties of seeded random inputs. A failure is shrunk. `PROPTEST_RNG_SEED=n` picks others, and
//! `PROPTEST_CASES=n` runs more.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, contextualize_config};
use webcl_validator::{Code, Source};

use crate::samples::{self, Sample};
use webcl_test_support::invariants::check;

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

fn config(cases: u32) -> ProptestConfig {
    contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })
}

fn sample() -> impl Strategy<Value = Sample> {
    select(samples::all())
}

fn fragment() -> impl Strategy<Value = &'static str> {
    select(FRAGMENTS.split(' ').collect::<Vec<_>>())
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

fn meaning(sample: &Sample, text: &str) -> (Vec<Code>, Option<String>) {
    let verdict = check(
        &Source::new(&sample.name, text),
        &sample.options,
        &sample.rewriting,
    );
    let codes = verdict.diagnostics.iter().map(|it| it.code()).collect();
    (codes, verdict.rewritten.map(|it| it.source().to_owned()))
}

#[test]
fn mutated_programs_keep_the_invariants() {
    let edits = vec((0..5, any::<[Index; 2]>(), fragment(), 1..30_usize), 1..4);
    proptest!(config(1000), |(sample in sample(), edits in edits)| {
        let mut pieces = pieces(&sample.text);
        for (kind, places, fragment, length) in edits {
            let [at, other] = places.map(|it| it.index(pieces.len()));
            match kind {
                0 => pieces[at] = "",
                1 => pieces[at] = pieces[other],
                2 => pieces[at] = fragment,
                3 => pieces.insert(at, fragment),
                _ => {
                    let run = pieces[other..pieces.len().min(other + length)].to_vec();
                    pieces.splice(at..at, run);
                }
            }
        }
        keeps_invariants(&sample, &pieces.concat());
    });
}

#[test]
fn truncated_programs_keep_the_invariants() {
    proptest!(config(300), |(sample in sample(), end in any::<Index>())| {
        let text: String = sample.text.chars().take(end.index(sample.text.len())).collect();
        keeps_invariants(&sample, &text);
    });
}

#[test]
fn random_tokens_keep_the_invariants() {
    let opening = select(&[
        "",
        "kernel void k(global int *a, float4 b) {",
        "#define a(b, ...)",
    ]);
    proptest!(config(2000), |(sample in sample(), opening in opening, words in vec(fragment(), 0..30))| {
        keeps_invariants(&sample, &format!("{opening} {}\na(b, 1); }}", words.join(" ")));
    });
}

#[test]
fn random_bytes_keep_the_invariants() {
    let start = select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"/*"]);
    proptest!(config(300), |(sample in sample(), start in start, noise in vec(any::<u8>(), 0..40))| {
        keeps_invariants(&sample, Source::from_bytes("noise.cl", &[start, &noise].concat()).text());
    });
}

/// Splices and trigraphs cannot hide a forbidden word, or change what the driver gets.
#[test]
fn spelling_changes_neither_verdict_nor_output() {
    let splice = proptest::option::weighted(0.125, select(&["\\\n", "\\\r\n", "\\ \n", "??/\n"]));
    proptest!(config(100), |(sample in sample(), choices in vec((splice, any::<bool>()), 1..500))| {
        let mut text = String::new();
        for (c, (splice, is_trigraph)) in sample.text.chars().zip(choices.into_iter().cycle()) {
            // Not within a splice or a trigraph that is there already.
            let is_free = !text.trim_end_matches([' ', '\t']).ends_with(['\\', '?']) && !text.ends_with("??/");
            text.extend(splice.filter(|_| is_free));
            match "#[]{}|".find(c) {
                Some(index) if is_free && is_trigraph => text += ["??=", "??(", "??)", "??<", "??>", "??!"][index],
                _ => text.push(c),
            }
        }
        // These depend on where a line ends.
        if !sample.text.contains("__LINE__") && !sample.text.contains("webcl-allow") {
            prop_assert_eq!(meaning(&sample, &text), meaning(&sample, &sample.text));
        }
    });
}
