//! The rules about calls, which apply whether or not any kernel reaches them, and each kernel's
//! limits. Every walk here keeps its own stack, since the graph is as deep as the author likes.

use super::Checker;
use crate::Code;
use crate::builtins::{self, Builtin};
use crate::hir::{FunctionId, Span};
use crate::profile::Construct;

/// The kernels of a program may together be this many times the limit for one. That bounds the
/// driver's work, and our own in walking the graph from each of them.
const KERNELS_AT_THE_LIMIT: u64 = 8;

/// What a function amounts to with all that it calls.
#[derive(Clone, Copy, Debug, Default)]
struct Inlined {
    size: u64,
    /// Calls in its longest chain.
    depth: u32,
}

#[derive(Clone, Copy, Debug)]
enum Visit {
    New,
    Open,
    Done(Inlined),
}

impl Checker<'_> {
    pub(super) fn check_calls(&mut self) {
        self.check_callees();
        if let Some(inlined) = self.inline_all() {
            self.check_limits(&inlined);
        }
    }

    fn check_callees(&mut self) {
        let mut is_reported = vec![false; self.functions.len()];
        for caller in 0..self.functions.len() {
            for call in 0..self.functions[caller].calls.len() {
                let (callee, span) = self.functions[caller].calls[call];
                let facts = &self.functions[callee.index()];
                let is_excused = facts.is_defined || facts.is_invalid || self.was_skipped(callee);
                let is_refused =
                    self.tree.functions[callee].is_kernel && self.refuse_kernel_call(callee, span);
                if !is_refused
                    && !is_excused
                    && !std::mem::replace(&mut is_reported[callee.index()], true)
                {
                    self.undefined_function(callee, span);
                }
            }
        }
    }

    /// Whether a function's name was in text that could not be read, which may have been its body.
    fn was_skipped(&self, function: FunctionId) -> bool {
        let name = self.names.get(&self.tree.functions[function].name);
        name.is_some_and(|name| self.unknown.contains(&name))
    }

    #[cold]
    fn refuse_kernel_call(&mut self, callee: FunctionId, span: Span) -> bool {
        let kernel = &self.tree.functions[callee];
        let (name, declared) = (format!("`{}`", kernel.name), kernel.span);
        let report = self.forbid(Construct::KernelCall(&name), span);
        report
            .map(|report| report.label(declared, "declared as a kernel here"))
            .is_some()
    }

    #[cold]
    fn undefined_function(&mut self, callee: FunctionId, span: Span) {
        let function = &self.tree.functions[callee];
        let (name, declared) = (function.name.clone(), function.span);
        if self.forbid(Construct::Function(&name), span).is_some() {
            return;
        }
        let help = match builtins::lookup(&name, self.profile) {
            Some(Builtin::Unavailable(unavailable)) => {
                return self.unavailable(unavailable, &name, span);
            }
            Some(_) => "to call the built-in function, remove this prototype",
            None => "define it in this program: there is no linker",
        };
        self.report(
            Code::UndefinedFunction,
            span,
            format!("`{name}` is called, but has no body"),
        )
        .label(declared, "declared here")
        .help(help);
    }

    /// Sums each function's callees, depth first. `None` if there is recursion.
    fn inline_all(&mut self) -> Option<Vec<Inlined>> {
        let mut visits = vec![Visit::New; self.functions.len()];
        let mut is_acyclic = true;
        // The chain of calls, each with the number of its own calls that have been followed.
        let mut chain: Vec<(FunctionId, usize)> = Vec::new();
        for root in self.tree.functions.ids() {
            if let Visit::New = visits[root.index()] {
                visits[root.index()] = Visit::Open;
                chain.push((root, 0));
            }
            while let Some((function, followed)) = chain.last_mut() {
                let facts = &self.functions[function.index()];
                let Some(&(callee, span)) = facts.calls.get(*followed) else {
                    let mut total = Inlined {
                        size: facts.size,
                        depth: 0,
                    };
                    for (callee, _) in &facts.calls {
                        if let Visit::Done(inner) = visits[callee.index()] {
                            total.size = total.size.saturating_add(inner.size);
                            total.depth = total.depth.max(inner.depth + 1);
                        }
                    }
                    visits[function.index()] = Visit::Done(total);
                    chain.pop();
                    continue;
                };
                *followed += 1;
                match visits[callee.index()] {
                    Visit::New => {
                        visits[callee.index()] = Visit::Open;
                        chain.push((callee, 0));
                    }
                    Visit::Open => {
                        is_acyclic = false;
                        self.recursion(&chain, callee, span);
                    }
                    Visit::Done(_) => {}
                }
            }
        }
        let total = |visit| match visit {
            Visit::Done(total) if is_acyclic => Some(total),
            _ => None,
        };
        visits.into_iter().map(total).collect()
    }

    #[cold]
    fn recursion(&mut self, chain: &[(FunctionId, usize)], callee: FunctionId, span: Span) {
        if self.has_given_up() {
            return;
        }
        let start = chain.iter().rposition(|&(function, _)| function == callee);
        let cycle = &chain[start.unwrap_or(0)..];
        let name = |function: FunctionId| &self.tree.functions[function].name;
        let message = match cycle {
            [.., _, (last, _)] => {
                format!("`{}` calls itself through `{}`", name(callee), name(*last))
            }
            _ => format!("`{}` calls itself", name(callee)),
        };
        let steps = cycle.windows(2).take(4).map(|pair| {
            let [(caller, followed), (next, _)] = [pair[0], pair[1]];
            let (_, span) = self.functions[caller.index()].calls[followed - 1];
            (span, format!("`{}` calls `{}`", name(caller), name(next)))
        });
        let steps: Vec<_> = steps.collect();
        let report = self
            .report(Code::Recursion, span, message)
            .note("OpenCL C has no recursion")
            .help("use a loop, with an array as its stack if it needs one");
        steps
            .into_iter()
            .fold(report, |report, (span, text)| report.label(span, text));
    }

    fn check_limits(&mut self, inlined: &[Inlined]) {
        let limits = self.limits;
        // Each longer chain has a function that is one call too deep.
        let too_deep = inlined
            .iter()
            .position(|total| total.depth > limits.call_depth);
        if let Some(function) = too_deep.map(FunctionId::new) {
            let depth = inlined[function.index()].depth;
            let what = format!("starts a chain of {depth} calls");
            let help = "merge functions that only call the next one";
            self.over_limit(
                Code::CallDepthLimit,
                function,
                &what,
                limits.call_depth.into(),
                help,
            );
        }

        let mut last_reached_from = vec![None; inlined.len()];
        for kernel in self.tree.functions.ids() {
            if !self.tree.functions[kernel].is_kernel {
                continue;
            }
            let size = inlined[kernel.index()].size;
            let help = "drivers inline every call; call a large function from a loop, not from many places";
            if size > limits.inlined_size {
                let what = format!("has {size} or more operations once its calls are inlined");
                self.over_limit(
                    Code::InlinedSizeLimit,
                    kernel,
                    &what,
                    limits.inlined_size,
                    help,
                );
                continue;
            }
            self.tree.inlined_size += size;
            let program_size = self.tree.inlined_size;
            let limit = limits.inlined_size * KERNELS_AT_THE_LIMIT;
            if program_size > limit {
                let what = format!(
                    "brings the program's kernels to {program_size} operations once inlined"
                );
                return self.over_limit(Code::InlinedSizeLimit, kernel, &what, limit, help);
            }

            let [bytes, local_bytes] = self.memory(kernel, &mut last_reached_from);
            if bytes > limits.private_bytes {
                let what = format!("needs {bytes} bytes of private memory");
                let help =
                    "each work-item has its own copy; use a `global` buffer as scratch space";
                self.over_limit(
                    Code::PrivateMemoryLimit,
                    kernel,
                    &what,
                    limits.private_bytes,
                    help,
                );
            }
            let bytes = local_bytes;
            if bytes > limits.local_bytes {
                let what = format!("declares {bytes} bytes of `local` memory");
                let help = "work in smaller tiles";
                self.over_limit(
                    Code::LocalMemoryLimit,
                    kernel,
                    &what,
                    limits.local_bytes,
                    help,
                );
            }
        }
    }

    /// The private and the local variables of a kernel and of each function that it reaches, counted once each.
    fn memory(&self, kernel: FunctionId, reached_from: &mut [Option<FunctionId>]) -> [u64; 2] {
        let (mut bytes, mut pending) = ([0; 2], vec![kernel]);
        while let Some(function) = pending.pop() {
            let facts = &self.functions[function.index()];
            bytes = [bytes[0] + facts.private_bytes, bytes[1] + facts.local_bytes];
            for &(callee, _) in &facts.calls {
                if reached_from[callee.index()].replace(kernel) != Some(kernel) {
                    pending.push(callee);
                }
            }
        }
        bytes
    }

    #[cold]
    fn over_limit(&mut self, code: Code, function: FunctionId, what: &str, limit: u64, help: &str) {
        let function = &self.tree.functions[function];
        let message = format!("`{}` {what}, and the limit is {limit}", function.name);
        self.report(code, function.span, message).help(help);
    }
}
