//! What a form of a kernel pays for beside its guards.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use webcl_validator::hir::SourceMap;

use crate::barriers::uniformity::{self, Rigour};
use crate::ir::{CheckId, CheckKind, ExprId, Module, Span, Stmt, walk};

/// Names or lines that one cost lists.
const LISTED: usize = 8;

/// A defence other than a guard on an access.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Which: `local-zeroing`, `private-zeroing`, `barriers`, `loops`, `wrapping`, `division`,
    /// `conversion` or `loop-budget`.
    pub kind: &'static str,
    /// What is done, and where.
    pub detail: String,
}

/// `module` has been specialised for one kernel.
pub(crate) fn costs(mut module: Module, sources: &SourceMap) -> Vec<Cost> {
    uniformity::run(&mut module, Rigour::Exact);
    let module = &module;
    let [mut local, mut private] = [(); 2].map(|()| BTreeSet::new());
    let [mut barriers, mut loops, mut counted] = [(); 3].map(|()| BTreeSet::new());
    let mut operations = FxHashSet::default();
    let line = |span: Span| sources.location(span).line();
    for &id in &module.order {
        walk::each(&module.functions[id].body, &mut |stmt| {
            stmt.reads(|root| defences(module, root, &mut operations));
            match stmt {
                Stmt::ClearLocal(clear) => {
                    local.extend(clear.objects.iter().map(|it| &*module.objects[it.0].name))
                }
                &Stmt::Zero(object) => private.extend([&*module.objects[object].name]),
                &Stmt::Barrier {
                    divergent: true,
                    span,
                    ..
                } => barriers.extend([line(span)]),
                Stmt::Loop(it) if !it.ends.is_some_and(|check| module.is_needless(check)) => {
                    loops.extend([line(it.span)])
                }
                &Stmt::BudgetSpent(site) => counted.extend([line(module.sites[site].span)]),
                _ => {}
            }
        });
    }
    let names = |names: BTreeSet<&str>| {
        list(
            names
                .into_iter()
                .filter(|name| !name.is_empty())
                .map(|name| format!("`{name}`")),
        )
    };
    let lines = |lines: BTreeSet<u32>| list(lines.into_iter().map(|line| format!("line {line}")));
    let count = |kind| {
        let count = operations
            .iter()
            .filter(|&&check| module.checks[check].kind == kind)
            .count();
        (count > 0).then(|| format!("{count} operation{}", if count == 1 { "" } else { "s" }))
    };
    let all = [
        (
            "local-zeroing",
            "zeroing local memory that may be read before it is written",
            names(local),
        ),
        (
            "private-zeroing",
            "zeroing private memory, unless the driver finds that needless",
            names(private),
        ),
        (
            "barriers",
            "taking the whole group to barriers that some of it may skip",
            lines(barriers),
        ),
        (
            "loops",
            "a side effect in each round of loops that may not end",
            lines(loops),
        ),
        (
            "wrapping",
            "unsigned arithmetic for signed values that may overflow",
            count(CheckKind::Overflow),
        ),
        (
            "division",
            "testing divisors that may be 0 or -1",
            count(CheckKind::Division),
        ),
        (
            "conversion",
            "testing floats that may not fit their integer type",
            count(CheckKind::Conversion),
        ),
        (
            "loop-budget",
            "counting rounds against the loop budget",
            lines(counted),
        ),
    ];
    let cost = |(kind, what, which): (_, &str, Option<String>)| {
        Some(Cost {
            kind,
            detail: format!("{what}: {}", which?),
        })
    };
    all.into_iter().filter_map(cost).collect()
}

fn defences(module: &Module, id: ExprId, found: &mut FxHashSet<CheckId>) {
    let expr = &module.exprs[id];
    found.extend(expr.defence.filter(|&check| !module.is_needless(check)));
    expr.kind
        .each_operand(|operand| defences(module, operand, found));
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items: Vec<String> = items.collect();
    if items.len() > LISTED {
        let others = items.drain(LISTED..).count();
        items.push(format!("and {others} more"));
    }
    (!items.is_empty()).then(|| items.join(", "))
}
