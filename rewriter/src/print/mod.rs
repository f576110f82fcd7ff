//! Prints a secured module as OpenCL C 1.1. docs/emitted-code.md describes the output.
//!
//! A defence is printed unless its check is proven. Nothing of the author's text is: names are
//! reduced to ASCII and numbered, and all else comes from the tree.

mod access;
mod expr;
mod frame;
mod function;
mod library;
mod names;
mod pocl;
mod scope;
mod stmt;
mod support;
mod types;

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use frame::{STATUS_BUDGET, STATUS_FAULT, VOTE_BYTES, frame_objects};
pub(crate) use names::entry_names;
pub(crate) use stmt::MAX_UNROLL;

use crate::ir::{FunctionId, Module, ObjectId, RegId, Space};
use crate::options::Options;
use crate::prove::Proven;

/// Appends to the printer's output, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
use put;

/// Which form of a program to print.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub options: &'a Options,
    pub proven: &'a Proven,
    /// The kernels wanted, by position.
    pub kernels: &'a [usize],
    /// The names of all kernels.
    pub entries: &'a [String],
    /// No buffer that is written overlaps another.
    pub distinct: bool,
    /// It is known not to be for a CPU.
    pub gpu: bool,
}

struct Printer<'a> {
    module: &'a Module,
    form: Form<'a>,
    out: String,
    indent: usize,
    /// Typedefs and small functions, added on first use.
    support: support::Support,
    /// Program-scope objects that have been named.
    data: FxHashSet<ObjectId>,
    /// The address spaces that are accessed through more than one type.
    aliased: FxHashSet<Space>,
    has_frame: bool,
    has_votes: bool,
    /// Whether functions have the zero that hides arguments.
    has_zero: bool,
    /// For the function in hand: its registers that are declared by their first assignment, until then.
    undeclared: FxHashSet<RegId>,
    /// Registers that have a name of their own: a kernel's size parameters.
    size_names: FxHashMap<RegId, String>,
    function: FunctionId,
    /// It may be part of a kernel that has a barrier, on a CPU.
    in_meeting_kernel: bool,
    /// Every work-item of such a kernel comes to the statement in hand.
    is_unconditional: bool,
}

pub(crate) fn print(module: &Module, form: Form<'_>) -> String {
    let mut wanted = vec![false; module.functions.len()];
    let mut work: Vec<FunctionId> = form
        .kernels
        .iter()
        .flat_map(|&at| &module.functions[module.kernels[at].function].callees)
        .copied()
        .collect();
    while let Some(id) = work.pop() {
        if !std::mem::replace(&mut wanted[id.index()], true) {
            work.extend(&module.functions[id].callees);
        }
    }
    let helpers: Vec<FunctionId> = module
        .order
        .iter()
        .copied()
        .filter(|id| wanted[id.index()])
        .collect();
    let all: Vec<FunctionId> = helpers
        .iter()
        .copied()
        .chain(form.kernels.iter().map(|&at| module.kernels[at].function))
        .collect();

    let needs = frame::Needs::of(module, &all);
    let mut printer = Printer {
        module,
        form,
        out: String::new(),
        indent: 0,
        support: support::Support::default(),
        data: FxHashSet::default(),
        aliased: types::aliased_spaces(module, &all),
        has_frame: needs.table || needs.votes || form.options.has_status(),
        has_votes: needs.votes,
        has_zero: !form.gpu && library::calls_library(module, &all),
        undeclared: FxHashSet::default(),
        size_names: FxHashMap::default(),
        function: FunctionId::new(0),
        in_meeting_kernel: false,
        is_unconditional: false,
    };
    printer.frame_type();
    printer.in_meeting_kernel = all[helpers.len()..]
        .iter()
        .any(|&kernel| printer.meets(kernel));
    helpers.iter().for_each(|&id| printer.helper(id));
    form.kernels.iter().for_each(|&at| printer.kernel(at));
    let code = std::mem::take(&mut printer.out);
    printer.program_data();

    let mut text = String::with_capacity(code.len() + printer.out.len() + 1024);
    printer.support.write_to(&mut text, module.contraction_off);
    let _ = write!(text, "{}{code}", printer.out);
    text.trim_start().to_owned()
}

impl Printer<'_> {
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Starts a line.
    fn line(&mut self, text: &str) {
        self.out.push('\n');
        // Indentation is capped so that the output stays linear in the input.
        self.out
            .extend(std::iter::repeat_n("    ", self.indent.min(12)));
        self.out.push_str(text);
    }

    fn open(&mut self) {
        self.push(" {");
        self.indent += 1;
    }

    fn close(&mut self) {
        self.indent -= 1;
        self.line("}");
    }

    /// What `print` writes, taken out of the output.
    fn capture(&mut self, print: impl FnOnce(&mut Self)) -> String {
        let start = self.out.len();
        print(self);
        self.out.split_off(start)
    }
}
