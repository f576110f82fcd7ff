//! Whole programs: those of `testdata/` and of the benchmark, and seeded mutations of them.
//!
//! `CLANG_CORPUS` names another directory of programs, and `CLANG_SCALE` multiplies the number of
//! mutations and probes.

use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;
use webcl_validator::{Extension, Profile, Source};

use crate::compare::{Case, Tally, extensions};
use crate::mutate;
use webcl_validate::libclang::Clang;

const CORPUS: [&str; 4] = [
    "testdata/accept",
    "testdata/reject",
    "benches/overhead/kernels",
    "testdata/run/opencl-1.2",
];
const MUTANTS_OF_EACH: usize = 20;

pub fn scale() -> usize {
    env::var("CLANG_SCALE").map_or(1, |scale| scale.parse().expect("CLANG_SCALE is a number"))
}

fn find_programs(directory: &Path, paths: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.ends_with("includes") || path.ends_with("limits") {
            // These need a resolver, or limits of their own.
        } else if path.is_dir() {
            find_programs(&path, paths);
        } else if path.extension().is_some_and(|extension| extension == "cl") {
            paths.push(path);
        }
    }
}

/// Each program gets the macros of its `// options:` line, and the extensions that it enables.
fn cases(profile: Profile) -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = Vec::new();
    match env::var_os("CLANG_CORPUS") {
        Some(directory) => find_programs(Path::new(&directory), &mut paths),
        None => CORPUS
            .iter()
            .for_each(|directory| find_programs(&root.join(directory), &mut paths)),
    }
    paths.sort();
    let case = |path: &PathBuf| {
        let text = Source::from_bytes("", &fs::read(path).unwrap())
            .text()
            .to_owned();
        let options = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// options:"));
        let options = options.unwrap_or_default().replace("-D ", "-D");
        let defines = options
            .split(' ')
            .filter_map(|option| option.strip_prefix("-D"));
        let is_used = |extension: &Extension| text.contains(extension.opencl_name());
        Case {
            name: path.display().to_string(),
            extensions: extensions(profile).into_iter().filter(is_used).collect(),
            profile,
            defines: defines.map(String::from).collect(),
            text,
        }
    };
    paths.iter().map(case).collect()
}

fn compare_all(profile: Profile, cases: impl IntoIterator<Item = Case>) {
    let clang = Clang::load().unwrap();
    let mut tally = Tally::new(profile);
    for case in cases {
        let outcome = case.run(&clang).expect(&case.name);
        tally.verdicts(&outcome.ours, &outcome.theirs, || case.name.clone());
        tally.types(&outcome, &case.name);
    }
    tally.assert_no_faults();
    assert!(tally.accepted > 0 && tally.types_compared > tally.accepted);
}

#[test]
fn programs() {
    for &profile in Profile::ALL {
        compare_all(profile, cases(profile));
    }
}

#[test]
fn snippets() {
    for &profile in Profile::ALL {
        let lines = include_str!("snippets.txt")
            .lines()
            .chain(include_str!("snippets-1.2.txt").lines());
        let programs = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
        compare_all(
            profile,
            programs.map(|line| Case {
                profile,
                name: line.to_owned(),
                text: line.to_owned(),
                ..Case::default()
            }),
        );
    }
}

#[test]
fn mutations() {
    compare_mutations(Profile::WebCl, cases(Profile::WebCl), MUTANTS_OF_EACH);
}

#[test]
fn mutations_in_opencl_1_2() {
    let mut cases = cases(Profile::OpenCl12);
    cases.retain(|case| case.text.contains("std CL1.2"));
    compare_mutations(Profile::OpenCl12, cases, 3 * MUTANTS_OF_EACH);
}

fn compare_mutations(profile: Profile, mut cases: Vec<Case>, each: usize) {
    let clang = Clang::load().unwrap();
    cases.retain(|case| {
        let outcome = case.run(&clang).expect(&case.name);
        outcome.ours.is_empty() && outcome.theirs.is_empty() && outcome.types_compared > 0
    });
    let each = each * scale();
    let mut tally = Tally::new(profile);
    for case in &cases {
        // A seed of its own, so that adding a program does not change the others' mutations.
        let seed = case
            .text
            .bytes()
            .fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
        let mut rng = Rng::with_seed(seed);
        let tokens = mutate::tokens(&case.text);
        for _ in 0..each {
            let mutate::Mutation { range, replacement } =
                mutate::mutation(&case.text, &tokens, &mut rng);
            let line = case.text[..range.start].matches('\n').count();
            let mut mutant = case.clone();
            mutant.text.replace_range(range, &replacement);
            let changed = mutant.text.lines().nth(line).unwrap_or_default().trim();
            let what = format!("{}:{} as `{changed}`", case.name, line + 1);
            let Some(outcome) = mutant.run(&clang) else {
                tally.crashes.push(what);
                continue;
            };
            tally.verdicts(&outcome.ours, &outcome.theirs, || what.clone());
            tally.types(&outcome, &what);
        }
    }
    tally.assert_no_faults();
    assert!(tally.accepted > tally.refused / 10 && tally.refused > tally.accepted / 10);
}
