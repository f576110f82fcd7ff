//! The language through the public interface: verdicts, diagnostics, and the values in the tree.

mod accepted;
mod constants;
mod includes;
mod layout;
mod limits;
mod mistakes;
mod parts;
mod profiles;
mod recovery;
mod refused;
mod subscripts;
mod tree;

use webcl_validator::hir::{Image, Storage, Tree};
use webcl_validator::{Extension, Options, Source, Validation, validate};

const FP16: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
const FP64: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";

/// The host enables both extensions; a program has them once it writes the pragmas.
fn run(text: &str) -> Validation {
    let options = Options::new()
        .enable(Extension::Fp16)
        .enable(Extension::Fp64);
    validate(&Source::new("test.cl", text), &options)
}

/// The code of each diagnostic, in order and parted by spaces.
fn codes(text: &str) -> String {
    let validation = run(text);
    let codes: Vec<_> = validation
        .diagnostics()
        .iter()
        .map(|d| d.code().as_str())
        .collect();
    codes.join(" ")
}

/// A kernel with this body, and a parameter of most kinds.
fn kernel(body: &str) -> String {
    format!(
        "kernel void k(global int *a, constant int *c, local int *l, int n, uint u, float f, float4 v, \
         int4 i, read_only image2d_t in, write_only image2d_t out, sampler_t s) {{\n{body}\n}}"
    )
}

/// Asserts the codes that each program draws, and lists every program that draws others.
#[track_caller]
fn expect<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) {
    let wrong = cases
        .into_iter()
        .filter(|(text, wanted)| codes(text) != *wanted);
    let describe = |(text, wanted): (String, &str)| {
        let validation = run(&text);
        let found: String = validation
            .diagnostics()
            .iter()
            .map(|d| d.render())
            .collect();
        format!("{text}\nwanted [{wanted}], found:\n{found}\n")
    };
    let report: String = wrong.map(describe).collect();
    assert!(report.is_empty(), "{report}");
}

#[track_caller]
fn programs(wanted: &str, texts: &[&str]) {
    expect(texts.iter().map(|text| (text.to_string(), wanted)));
}

#[track_caller]
fn bodies(wanted: &str, bodies: &[&str]) {
    expect(bodies.iter().map(|body| (kernel(body), wanted)));
}

#[track_caller]
fn tree(text: &str) -> Tree {
    let validation = run(text);
    let found: String = validation
        .diagnostics()
        .iter()
        .map(|d| d.render())
        .collect();
    validation
        .into_program()
        .unwrap_or_else(|| panic!("{text}\n{found}"))
        .tree
}

/// The contents of the `constant` variable `x`.
#[track_caller]
fn image(text: &str) -> Image {
    let tree = tree(text);
    let mut vars = tree.vars.iter().map(|(_, var)| var);
    match &vars
        .find(|var| var.name.as_deref() == Some("x"))
        .unwrap()
        .storage
    {
        Storage::Constant(image) => *image.clone(),
        other => panic!("{other:?}"),
    }
}

/// The contents of `x`, as `int`s.
#[track_caller]
fn ints(text: &str) -> Vec<i32> {
    let int = |bytes: &[u8]| i32::from_le_bytes(bytes.try_into().unwrap());
    image(text).bytes.chunks(4).map(int).collect()
}
