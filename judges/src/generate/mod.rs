//! Seeded programs, each with launches and the results that the promises demand.
//!
//! A family writes source text and picks arguments; it does not know the results. Those come from
//! the [reference interpreter](crate::reference). Driver builds are the cost of a run, so a
//! program is short and gets its variety from many launches, nearly always of one group size.

mod barriers;
mod native;
mod objects;
mod ordinary;
mod ranges;
mod template;
mod tiles;

use crate::case::{Arg, Case, Contents, Form, Launch, Original, Settings};
use crate::reference::{Prediction, Reference};
use crate::scalar::Scalar;

const DOUBLES: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";

/// A kind of program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Every pointer construct, with indices at every edge.
    Objects,
    /// Index arithmetic and control flow, against the range analysis.
    Ranges,
    /// Barriers under every kind of control flow, and all that lives across them.
    Barriers,
    /// Local tiles that are fully, or nearly, written before they are read.
    Tiles,
    /// Reductions, scans, stencils, products, histograms and searches, as people write them.
    Ordinary,
    /// `goto`, struct arguments and asynchronous copies, in OpenCL C 1.2. It is not among those mixed.
    Native,
}

impl Family {
    /// The family of the program with this number, when all are mixed.
    pub fn of(number: u64) -> Self {
        use Family::*;
        [
            Objects, Ranges, Barriers, Ordinary, Ranges, Barriers, Objects, Tiles, Ranges, Barriers,
        ][number as usize % 10]
    }
}

/// The program with this number under this seed. The same three always give the same case.
pub fn generate(seed: u64, number: u64, family: Family) -> Case {
    let mut dice = Dice(fastrand::Rng::with_seed(
        seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ number,
    ));
    loop {
        let (source, launches) = match family {
            Family::Objects => objects::program(&mut dice),
            Family::Ranges => ranges::program(&mut dice),
            Family::Barriers => barriers::program(&mut dice),
            Family::Tiles => tiles::program(&mut dice),
            Family::Ordinary => ordinary::program(&mut dice),
            Family::Native => native::program(&mut dice),
        };
        let source = with_pragmas(source);
        let predictions = predict(&parsed(&source), &launches);
        if predictions.is_empty() {
            continue;
        }
        // A budget is just enough for some launch, or one short.
        let [least, most] = predictions[dice.below(predictions.len())].iterations;
        let budget = dice.pick(&[1 << 20, most, most, least.saturating_sub(1)]);
        // Jumps and copies become loops, whose rounds count too.
        let budget = if family == Family::Native {
            1 << 20
        } else {
            budget
        };
        let settings = Settings {
            profile: (family == Family::Native).then(|| "CL1.2".into()),
            extensions: Vec::from_iter(source.starts_with(DOUBLES).then(|| "KHR_fp64".into())),
            report_faults: dice.percent(10),
            loop_budget: dice.percent(15).then_some(budget.max(1)),
            tripwires: dice.percent(25),
            form: dice.pick(&[Form::Shim, Form::Shim, Form::Named]),
            ..Settings::default()
        };
        return assemble(source, settings, predictions);
    }
}

/// The case of `source` with those of `launches` whose results can be predicted, if there are any.
pub(crate) fn complete(source: &str, settings: &Settings, launches: &[Launch]) -> Option<Case> {
    let predictions = predict(&Reference::new(source).ok()?, launches);
    (!predictions.is_empty()).then(|| assemble(source.into(), settings.clone(), predictions))
}

fn predict(reference: &Reference, launches: &[Launch]) -> Vec<Prediction> {
    launches
        .iter()
        .filter_map(|launch| reference.predict(launch).ok())
        .collect()
}

/// Has each launch expect the status that follows from its prediction.
fn assemble(source: String, settings: Settings, predictions: Vec<Prediction>) -> Case {
    let expect = |Prediction {
                      mut launch,
                      iterations,
                      ..
                  }| {
        let may_stray = settings.report_faults && launch.original != Original::Same;
        launch.status = may_stray.then(|| "?".into());
        let [least, most] = iterations;
        if let Some(budget) = settings.loop_budget.filter(|&budget| budget < most) {
            let buffers = launch.args.iter_mut().filter_map(Arg::contents_mut);
            buffers.for_each(|contents| contents.after.fill(None));
            launch.original = Original::Undefined;
            launch.status = Some(if budget < least { "budget" } else { "?" }.into());
        }
        launch
    };
    let launches = predictions.into_iter().map(expect).collect();
    Case {
        source,
        settings,
        launches,
    }
}

fn with_pragmas(source: String) -> String {
    if source.contains("double") {
        format!("{DOUBLES}{source}")
    } else {
        source
    }
}

fn parsed(source: &str) -> Reference {
    Reference::new(source)
        .unwrap_or_else(|why| panic!("the generator wrote nonsense: {why}\n{source}"))
}

/// The source of all choices.
struct Dice(fastrand::Rng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.u64(..limit as u64) as usize
    }

    fn between(&mut self, least: usize, greatest: usize) -> usize {
        least + self.below(greatest - least + 1)
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// One of the choices that `|` separates. To make one likelier, repeat it.
    fn word<'w>(&mut self, choices: &'w str) -> &'w str {
        self.pick(&choices.split(" | ").collect::<Vec<_>>())
    }

    /// A buffer of `bytes` bytes, none of its elements zero.
    fn buffer(&mut self, element: Scalar, bytes: usize) -> Arg {
        let first = self.below(40);
        let values = (first as i128..).flat_map(|n| element.bytes(element.whole(n % 90 + 1)));
        Arg::Buffer(Contents::new(element, values.take(bytes).collect()))
    }
}

fn value(scalar: Scalar, value: i128) -> Arg {
    Arg::Value(scalar, scalar.bytes(scalar.wrap(value)).collect())
}

fn table(element: Scalar, values: impl IntoIterator<Item = i128>) -> Arg {
    let bytes = values
        .into_iter()
        .flat_map(|value| element.bytes(element.whole(value)));
    Arg::Buffer(Contents::new(element, bytes.collect()))
}

/// A launch with `groups` work-groups of size `local` in each dimension.
fn grid(groups: &[usize], local: &[usize], args: Vec<Arg>) -> Launch {
    let global = groups
        .iter()
        .zip(local)
        .map(|(groups, size)| groups * size)
        .collect();
    Launch {
        global,
        local: local.to_vec(),
        offset: vec![0; local.len()],
        args,
        ..Launch::default()
    }
}

/// Source text, one statement to a line, so that a failing program can be cut down by lines.
#[derive(Default)]
struct Text {
    text: String,
    depth: usize,
}

impl Text {
    /// Adds the lines of `text` that are not blank, and indents them afresh.
    fn lines(&mut self, text: &str) {
        let lines = text.lines().map(str::trim);
        lines
            .filter(|line| !line.is_empty())
            .for_each(|line| self.line(line));
    }

    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.text
            .extend(["    ".repeat(self.depth).as_str(), line, "\n"]);
        self.depth += usize::from(line.ends_with('{'));
    }
}
