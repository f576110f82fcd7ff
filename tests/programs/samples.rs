//! The programs in `testdata/`, and the options that their first lines give.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use webcl_rewriter::Driver;
use webcl_validate::disk::Disk;
use webcl_validator::{Limits, Options, Source};

pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata")
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Such as `accept/language/vector_add.cl`.
    pub name: String,
    pub text: String,
    pub options: Options,
    pub rewriting: webcl_rewriter::Options,
    pub driver: Option<Driver>,
    pub shows_manifest: bool,
    pub spoils_cross_check: bool,
    /// A status buffer to show the reading of.
    pub status: Vec<u8>,
}

impl Sample {
    /// Reads a first line such as `// options: --enable KHR_fp64 -D N=4 --report-faults`.
    pub fn new(name: &str, text: &str) -> Self {
        let line = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// options:"));
        let mut words = line.unwrap_or("").split_whitespace();
        let (mut options, mut rewriting) = (Options::new(), webcl_rewriter::Options::new());
        let (mut sample, mut limits) = (Self::default(), Limits::new());
        while let Some(word) = words.next() {
            let mut value = || {
                words
                    .next()
                    .unwrap_or_else(|| panic!("{name}: {word} needs a value"))
            };
            match word {
                "--enable" => options = options.enable(value().parse().unwrap()),
                "--std" => options = options.profile(value().parse().unwrap()),
                "-Wall" => options = options.all_warnings(true),
                "-D" => options = options.definition(value()),
                "-I" => options = options.resolver(in_testdata).include_path(value()),
                "--limit" => limits = lower(limits, value()),
                "--driver" => sample.driver = Some(value().parse().unwrap()),
                "--emulate-fp16" => rewriting = rewriting.emulate_fp16(true),
                "--report-faults" => rewriting = rewriting.report_faults(true),
                "--journal" => rewriting = rewriting.journal(),
                "--loop-budget" => {
                    rewriting = rewriting.loop_budget(Some(value().parse().unwrap()))
                }
                "--manifest" => sample.shows_manifest = true,
                "--spoil-cross-check" => sample.spoils_cross_check = true,
                "--status" => {
                    let words = value().split(',').map(|it| it.parse::<i32>().unwrap());
                    sample.status = words.flat_map(i32::to_le_bytes).collect();
                }
                _ => panic!("{name}: unknown option {word}"),
            }
        }
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            options: options.limits(limits),
            rewriting: sample
                .driver
                .into_iter()
                .fold(rewriting, |it, driver| it.driver(driver)),
            ..sample
        }
    }

    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

fn in_testdata(path: &Path) -> std::io::Result<Option<Vec<u8>>> {
    webcl_validator::Resolver::read(&Disk, &testdata().join(path))
}

/// Applies a setting such as `tokens=20`.
fn lower(limits: Limits, setting: &str) -> Limits {
    let (name, value) = setting.split_once('=').unwrap();
    let value: u32 = value.parse().unwrap();
    match name {
        "source_bytes" => limits.source_bytes(value as usize),
        "include_depth" => limits.include_depth(value),
        "tokens" => limits.tokens(value as usize),
        "nesting" => limits.nesting(value),
        "expansion_tokens" => limits.expansion_tokens(value as usize),
        "inlined_size" => limits.inlined_size(value.into()),
        "call_depth" => limits.call_depth(value),
        "diagnostics" => limits.diagnostics(value as usize),
        _ => panic!("unknown limit {name}"),
    }
}

/// The programs below one folder, by name. `FIXTURE=word` keeps only those with that in their name.
pub fn in_folder(folder: &str) -> Vec<Sample> {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut samples = Vec::new();
    for entry in WalkDir::new(testdata().join(folder)).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(testdata()).unwrap().to_str().unwrap();
        if name.ends_with(".cl") && name.contains(&wanted) {
            samples.push(Sample::new(name, &std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(
        !samples.is_empty() || !wanted.is_empty(),
        "testdata/{folder} is empty"
    );
    samples
}

/// Those that mean the same however they are spelt or saved: not the ones near a limit.
pub fn all() -> Vec<Sample> {
    let all = ["accept", "reject"].into_iter().flat_map(in_folder);
    all.filter(|it| !it.name.contains("/limits/")).collect()
}
