//! Estimates how much memory each function needs.
//!
//! CPU drivers inline every call, cut the kernel at barriers and around loops, and keep a copy for
//! each work-item of every array and of every value that crosses a cut. Hosts bound their stacks
//! by this estimate, so it counts as they do.

use rustc_hash::FxHashMap;

use crate::ir::{ExprId, ExprKind, MAX_ALIGN, Module, ObjectKind, RegId, Space, Stmt, Ty};
use crate::print::MAX_UNROLL;

/// What a `#pragma unroll` without a count is taken to mean.
const USUAL_UNROLL: u32 = 16;
/// An optimiser also carries common subexpressions across a barrier. One part in this many of what
/// a function computes is counted for that; hosts leave a margin for the rest.
const HOISTED_SHARE: u64 = 2;

/// Drivers align each `local` variable for the widest type.
pub(crate) fn padded(bytes: u64) -> u64 {
    bytes.next_multiple_of(MAX_ALIGN)
}

/// Bytes by function. Private memory includes that of callees.
pub(crate) struct Memory {
    pub private: Vec<u64>,
    pub local: Vec<u64>,
    pub padding: Vec<u64>,
    pub constant: u64,
}

impl Memory {
    pub fn of(module: &Module) -> Self {
        let functions = module.functions.len();
        let mut memory = Self {
            private: vec![0; functions],
            local: vec![0; functions],
            padding: vec![0; functions],
            constant: 0,
        };
        for (_, object) in module.objects.iter() {
            match (&object.kind, object.space) {
                (ObjectKind::Data { .. }, _) => memory.constant += object.footprint(),
                (ObjectKind::Variable(owner), Space::Local) => {
                    memory.local[owner.index()] += object.footprint();
                    memory.padding[owner.index()] +=
                        padded(object.footprint()) - object.footprint();
                }
                (ObjectKind::Variable(owner), _) if !object.in_frame => {
                    memory.private[owner.index()] += object.footprint()
                }
                _ => {}
            }
        }
        let mut has_cuts = vec![false; functions];
        for &id in &module.order {
            let mut tally = Tally {
                module,
                private: &memory.private,
                has_cuts: &has_cuts,
                assigned_after: FxHashMap::default(),
                cuts: 0,
                bytes: 0,
                computed: 0,
            };
            tally.block(&module.functions[id].body, 1);
            let Tally {
                cuts,
                mut bytes,
                computed,
                ..
            } = tally;
            if module.functions[id].syncs {
                bytes = bytes.saturating_add(computed / HOISTED_SHARE);
            }
            has_cuts[id.index()] = cuts > 0;
            memory.private[id.index()] = memory.private[id.index()].saturating_add(bytes);
        }
        memory
    }
}

struct Tally<'a> {
    module: &'a Module,
    private: &'a [u64],
    has_cuts: &'a [bool],
    /// For each register whose latest value has not been counted: the cuts before it, and its copies.
    assigned_after: FxHashMap<RegId, (usize, u64)>,
    cuts: usize,
    bytes: u64,
    /// The bytes of the results of all operations.
    computed: u64,
}

impl Tally<'_> {
    fn add(&mut self, bytes: u64, copies: u64) {
        self.bytes = self.bytes.saturating_add(bytes.saturating_mul(copies));
    }

    /// `copies` is how often unrolling repeats the block.
    fn block(&mut self, block: &[Stmt], copies: u64) {
        let module = self.module;
        for stmt in block {
            stmt.reads(|root| {
                self.computed = self
                    .computed
                    .saturating_add(result_bytes(module, root).saturating_mul(copies));
                module.each_node(root, &mut |kind| {
                    if let ExprKind::Reg(reg) = *kind
                        && let Some(&(cuts, copies)) =
                            self.assigned_after.get(&reg).filter(|_| self.cuts > 0)
                        && cuts != self.cuts
                    {
                        self.assigned_after.remove(&reg);
                        self.add(module.regs[reg].ty.size(), copies);
                    }
                });
            });
            let mut inner_copies = copies;
            match stmt {
                Stmt::Barrier { .. } | Stmt::Vote(..) => self.cuts += 1,
                Stmt::Call(call) => {
                    self.add(self.private[call.callee.index()], copies);
                    self.cuts += usize::from(self.has_cuts[call.callee.index()]);
                }
                Stmt::Loop(it) => {
                    self.cuts += 1;
                    let unroll = it.unroll.map_or(1, |count| {
                        count.unwrap_or(USUAL_UNROLL).clamp(1, MAX_UNROLL)
                    });
                    inner_copies = copies.saturating_mul(unroll.into());
                }
                _ => {}
            }
            stmt.blocks()
                .into_iter()
                .for_each(|inner| self.block(inner, inner_copies));
            self.cuts += usize::from(matches!(stmt, Stmt::Loop(_)));
            stmt.assigns(|reg| match module.regs[reg].ty {
                Ty::Blob { size, .. } => self.add(size, 1),
                _ => {
                    self.assigned_after.insert(reg, (self.cuts, copies));
                }
            });
        }
    }
}

fn result_bytes(module: &Module, id: ExprId) -> u64 {
    let expr = &module.exprs[id];
    let mut bytes = if matches!(
        expr.kind,
        ExprKind::Binary(..) | ExprKind::Call(..) | ExprKind::Convert { .. }
    ) {
        expr.ty.size()
    } else {
        0
    };
    expr.kind
        .each_operand(|operand| bytes += result_bytes(module, operand));
    bytes
}
