//! The programs in `testdata/`, and the options that their first lines give.

use std::path::{Path, PathBuf};

use webcl_validator::{Options, Source};

pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata")
}

pub struct Sample {
    /// Such as `accept/vector_add.cl`.
    pub name: String,
    pub text: String,
    pub options: Options,
    pub rewriting: webcl_rewriter::Options,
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
                "--driver" => rewriting = rewriting.driver(value().parse().unwrap()),
                "--emulate-fp16" => rewriting = rewriting.emulate_fp16(true),
                "--report-faults" => rewriting = rewriting.report_faults(true),
                "--loop-budget" => {
                    rewriting = rewriting.loop_budget(Some(value().parse().unwrap()))
                }
                _ if word.starts_with("-D") => {
                    let define = if word == "-D" { value() } else { &word[2..] };
                    let (name, value) = define.split_once('=').unwrap_or((define, "1"));
                    options = options.define(name, value);
                }
                _ => panic!("{name}: unknown option {word}"),
            }
        }
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            options,
            rewriting,
        }
    }

    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

/// The programs of one folder, by name. `FIXTURE=word` keeps only those with that in their name.
pub fn in_folder(folder: &str) -> Vec<Sample> {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut samples = Vec::new();
    for entry in std::fs::read_dir(testdata().join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{folder}/{}", path.file_name().unwrap().to_str().unwrap());
        if name.ends_with(".cl") && name.contains(&wanted) {
            samples.push(Sample::new(&name, &std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(
        !samples.is_empty() || !wanted.is_empty(),
        "testdata/{folder} is empty"
    );
    samples.sort_by(|a, b| a.name.cmp(&b.name));
    samples
}

pub fn all() -> Vec<Sample> {
    ["accept", "reject"]
        .into_iter()
        .flat_map(in_folder)
        .collect()
}
