//! Prints a verified module as OpenCL C 1.1, or 1.2 if the program needs it. docs/emitted-code.md describes the output.
//!
//! It decides nothing: it knows neither proofs nor drivers. Nothing of the author's text is printed
//! but names, reduced to ASCII, and what `printf` is to print.

mod access;
mod data;
mod expr;
mod frame;
mod function;
mod halves;
mod hints;
mod names;
mod report;
mod scope;
mod stmt;
mod support;
mod types;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use frame::VOTE_BYTES;
pub(crate) use report::{JOURNAL_ENTRY, STATUS_BUDGET, STATUS_FAULT, STATUS_TRIPPED};
pub(crate) use stmt::MAX_UNROLL;

use crate::form::Verified;
use crate::ir::{FunctionId, Module, ObjectId, RegId, Space, Ty};

/// Appends to the printer's output, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
use put;

struct Printer<'a> {
    module: &'a Module,
    out: String,
    indent: usize,
    /// Typedefs and small functions, added on first use.
    support: support::Support,
    names: names::Names<'a>,
    frame: frame::Frame,
    /// Program-scope objects that have been named.
    data: BTreeSet<ObjectId>,
    /// The type that each variable is an array of, which for data takes a look at all of it.
    stored: FxHashMap<ObjectId, Ty>,
    /// The address spaces that are accessed through more than one type.
    aliased: FxHashSet<Space>,
    /// The function in hand, and its registers that are declared by their first assignment, until then.
    function: FunctionId,
    undeclared: FxHashSet<RegId>,
}

pub(crate) fn print(verified: &Verified) -> String {
    let module = verified.module();
    let mut printer = Printer {
        module,
        out: String::new(),
        indent: 0,
        support: support::Support::default(),
        names: names::Names::new(module),
        frame: frame::Frame::of(module),
        data: BTreeSet::new(),
        stored: FxHashMap::default(),
        aliased: types::aliased_spaces(module),
        function: FunctionId::new(0),
        undeclared: FxHashSet::default(),
    };
    printer.frame_type();
    let kernels: FxHashSet<FunctionId> = module.kernels.iter().map(|it| it.function).collect();
    let helpers = module.order.iter().filter(|id| !kernels.contains(id));
    helpers.for_each(|&id| printer.helper(id));
    module
        .kernels
        .iter()
        .for_each(|kernel| printer.kernel(kernel));
    let code = std::mem::take(&mut printer.out);
    printer.program_data();

    let mut text = printer.support.pragmas(module.contraction_off);
    // Lookups name the data, and the code names both.
    text.extend([printer.out.trim_start(), printer.support.text(), &code]);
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
        self.push(if self.out.ends_with(' ') { "{" } else { " {" });
        self.indent += 1;
    }

    fn close(&mut self) {
        self.indent -= 1;
        self.line("}");
    }
}
