//! Seeded programs, each with launches and the results that the promises demand.
//!
//! A family writes source text and picks arguments; it does not know the results. Those come from
//! the [reference interpreter](crate::reference). Driver builds are the cost of a run, so a
//! program is short and gets its variety from many launches, nearly always of one group size.

mod barriers;
mod objects;
mod ordinary;
mod ranges;
mod template;
mod tiles;

use crate::case::{Arg, Case, Contents, Form, Launch, Original};
use crate::reference::Reference;
use crate::scalar::Scalar;

const DOUBLES: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
/// A loop budget that no launch which the interpreter finishes can spend.
const AMPLE: u64 = 1 << 20;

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
        };
        let source = with_pragmas(source);
        let reference = parsed(&source);
        let launches = launches
            .iter()
            .filter_map(|launch| reference.predict(launch).ok());
        let mut case = Case {
            source,
            launches: launches.map(|p| p.launch).collect(),
            ..Case::default()
        };
        if case.launches.is_empty() {
            continue;
        }
        if case.source.starts_with(DOUBLES) {
            case.settings.extensions.push("KHR_fp64".into());
        }
        // None of these may change a result, but for a budget that runs out.
        case.settings.report_faults = dice.percent(10);
        case.settings.loop_budget = dice
            .percent(12)
            .then(|| dice.pick(&[AMPLE, AMPLE, AMPLE, AMPLE, 3]));
        case.settings.tripwires = dice.percent(25);
        case.settings.form = dice.pick(&[Form::Shim, Form::Shim, Form::Named]);
        expect_statuses(&mut case);
        return case;
    }
}

/// Has each launch expect the fault report that follows from the conduct of the original.
/// One that may spend its budget must only end, and keep to its buffers.
pub(crate) fn expect_statuses(case: &mut Case) {
    let is_starved = case
        .settings
        .loop_budget
        .is_some_and(|budget| budget < AMPLE);
    for launch in &mut case.launches {
        if is_starved {
            let buffers = launch.args.iter_mut().filter_map(Arg::contents_mut);
            buffers.for_each(|contents| contents.after.fill(None));
            launch.original = Original::Undefined;
        }
        launch.status = match launch.original {
            _ if !case.settings.report_faults && !is_starved => None,
            Original::Same => None,
            Original::Faulty | Original::Undefined => Some("?".into()),
        };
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
