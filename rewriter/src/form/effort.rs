//! Refuses a kernel that is known to be too much for a CPU driver's compiler.
//!
//! PoCL inlines every call and unrolls as it is told. Its time then grows faster than the kernel does,
//! and it follows chains of operations by recursion until its stack overflows.

use crate::ir::{ExprId, ExprKind, Module, Stmt, Support};
use crate::print::MAX_UNROLL;
use crate::refusal::{Refusal, Result};

const MAX_OPERATIONS: u64 = 1 << 18;
const MAX_BRANCHES: u64 = 1 << 13;
const MAX_CHAIN: u64 = 1 << 13;
/// About what a step of emulated `half` arithmetic becomes once it is inlined.
const HALF_STEP_OPERATIONS: u64 = 16;
const HALF_STEP_CHAIN: u64 = 4;

#[derive(Clone, Copy, Default)]
struct Effort {
    operations: u64,
    branches: u64,
    /// The most operations of which each needs the result of the last.
    chain: u64,
}

pub(crate) fn check(module: &Module) -> Result<()> {
    let mut meter = Meter {
        m: module,
        functions: vec![Effort::default(); module.functions.len()],
        chains: vec![0; module.regs.len()],
    };
    for &id in &module.order {
        meter.functions[id.index()] = meter.block(&module.functions[id].body, 1);
    }
    for kernel in &module.kernels {
        let effort = meter.functions[kernel.function.index()];
        for (count, limit, what) in [
            (effort.operations, MAX_OPERATIONS, "operations"),
            (effort.branches, MAX_BRANCHES, "branches"),
            (effort.chain, MAX_CHAIN, "operations in one chain"),
        ] {
            if count > limit {
                let name = &module.functions[kernel.function].name;
                let reason = format!(
                    "`{name}` has {count} {what} once inlined and unrolled, and the limit for this driver is {limit}"
                );
                return Err(Refusal::too_large(kernel.span, reason));
            }
        }
    }
    Ok(())
}

struct Meter<'a> {
    m: &'a Module,
    functions: Vec<Effort>,
    /// For each register, the chain that ends in its latest value.
    chains: Vec<u64>,
}

impl Meter<'_> {
    /// `copies` is how often unrolling repeats the block.
    fn block(&mut self, block: &[Stmt], copies: u64) -> Effort {
        let mut total = Effort::default();
        for stmt in block {
            let mut own = match stmt {
                Stmt::Call(call) => self.functions[call.callee.index()],
                _ => Effort::default(),
            };
            own.operations += u64::from(matches!(
                stmt,
                Stmt::Unguarded(_) | Stmt::Image(_) | Stmt::Print(_)
            ));
            own.branches += stmt.blocks().iter().filter(|it| !it.is_empty()).count() as u64;
            // It may become a nest of three loops.
            own.branches += 3 * u64::from(matches!(stmt, Stmt::Barrier { .. }));
            let mut longest = 0;
            stmt.reads(|id| longest = self.expr(id, copies, &mut own).max(longest));
            own.chain = own.chain.saturating_mul(copies).saturating_add(longest);
            stmt.assigns(|reg| self.chains[reg.index()] = own.chain);
            total.add(own, copies);
            let rounds = match stmt {
                Stmt::Loop(it) => it.unroll.flatten().unwrap_or(1).clamp(1, MAX_UNROLL),
                _ => 1,
            };
            for inner in stmt.blocks() {
                total.add(self.block(inner, copies.saturating_mul(rounds.into())), 1);
            }
        }
        total
    }

    /// Counts an expression, and returns the chain that ends in it.
    fn expr(&self, id: ExprId, copies: u64, effort: &mut Effort) -> u64 {
        let (kind, mut longest) = (&self.m.exprs[id].kind, None);
        kind.each_operand(|operand| {
            longest = longest.max(Some(self.expr(operand, copies, effort)))
        });
        match (kind, longest) {
            (ExprKind::Reg(reg), _) => self.chains[reg.index()],
            (ExprKind::Cast(_) | ExprKind::Reinterpret(_), _) | (_, None) => longest.unwrap_or(0),
            (ExprKind::Support(Support::Half(_), _), Some(longest)) => {
                effort.operations += HALF_STEP_OPERATIONS;
                longest.saturating_add(copies.saturating_mul(HALF_STEP_CHAIN))
            }
            (_, Some(longest)) => {
                effort.operations += 1;
                effort.branches += u64::from(matches!(kind, ExprKind::Logical(..)));
                longest.saturating_add(copies)
            }
        }
    }
}

impl Effort {
    /// Counts stop far below where adding to them could overflow.
    fn add(&mut self, other: Self, times: u64) {
        let sum = |so_far: u64, each: u64| {
            each.saturating_mul(times)
                .saturating_add(so_far)
                .min(1 << 48)
        };
        self.operations = sum(self.operations, other.operations);
        self.branches = sum(self.branches, other.branches);
        self.chain = self.chain.max(other.chain);
    }
}
