//! Inlines the helpers that have a barrier, and small ones, whose results may then be found uniform.
//!
//! There is no recursion, so all copies of a helper can share its registers and objects.

use rustc_hash::FxHashMap;

use crate::ir::walk::{self, Jumps};
use crate::ir::{Block, Call, ExprKind, FunctionId, Module, Part, RegId, Stmt, Ty};
use crate::refusal::{Refusal, Result};
use crate::size::Allowance;

/// A helper of up to this many statements, with those that it calls, is small.
const SMALL: usize = 96;
/// Drivers take 256 levels of braces, and the later steps add a few.
const MAX_NESTING: usize = 224;

/// A function with every call inlined.
#[derive(Clone, Copy, Default)]
struct Extent {
    statements: usize,
    nesting: usize,
}

pub(super) fn run(module: &mut Module, kernels: &[usize], allowance: &mut Allowance) -> Result<()> {
    let mut extents = vec![Extent::default(); module.functions.len()];
    for &id in &module.order {
        extents[id.index()] = measure(&module.functions[id].body, &extents);
    }
    for &position in kernels {
        let (function, span) = (
            module.kernels[position].function,
            module.kernels[position].span,
        );
        let body = std::mem::take(&mut module.functions[function].body);
        allowance.spend(walk::count(&body), span)?;
        let mut inliner = Inliner {
            m: module,
            extents: &extents,
            allowance,
        };
        module.functions[function].body = inliner.block(body, 0)?;
    }
    module.order_functions();
    Ok(())
}

fn measure(block: &[Stmt], extents: &[Extent]) -> Extent {
    let mut total = Extent::default();
    for stmt in block {
        let callee = match stmt {
            Stmt::Call(call) => Some(extents[call.callee.index()]),
            _ => None,
        };
        let inner = stmt
            .blocks()
            .into_iter()
            .map(|inner| measure(inner, extents));
        total.statements = total.statements.saturating_add(1);
        for part in inner.chain(callee) {
            total.statements = total.statements.saturating_add(part.statements);
            total.nesting = total.nesting.max(part.nesting + 2);
        }
    }
    total
}

struct Inliner<'a> {
    m: &'a mut Module,
    extents: &'a [Extent],
    allowance: &'a mut Allowance,
}

impl Inliner<'_> {
    fn is_wanted(&self, callee: FunctionId, nesting: usize) -> bool {
        let extent = self.extents[callee.index()];
        let is_small = extent.statements <= SMALL && nesting + extent.nesting < MAX_NESTING;
        self.m.functions[callee].syncs || (is_small && self.allowance.is_ample())
    }

    fn block(&mut self, block: Block, nesting: usize) -> Result<Block> {
        let mut out = Block::with_capacity(block.len());
        for stmt in block {
            match stmt {
                Stmt::Call(call) if self.is_wanted(call.callee, nesting) => {
                    self.call(&call, nesting, &mut out)?
                }
                mut stmt => {
                    for inner in stmt.blocks_mut() {
                        *inner = self.block(std::mem::take(inner), nesting + 1)?;
                    }
                    out.push(stmt);
                }
            }
        }
        Ok(out)
    }

    fn call(&mut self, call: &Call, nesting: usize, out: &mut Block) -> Result<()> {
        let mut callee = self.m.functions[call.callee].clone();
        let added = walk::count(&callee.body) + callee.params.len() + callee.results.len();
        self.allowance.spend(added, call.span)?;
        if nesting + depth(&callee.body) > MAX_NESTING {
            let reason = format!(
                "the statements around a barrier, with those of its callers, nest past the limit of {MAX_NESTING}"
            );
            return Err(Refusal::too_large(call.span, reason));
        }
        // The size of a variable or an argument is used as it is, so that its bound is worked out once.
        let (steady, mut sizes) = (
            self.m.unchanged_params(call.callee, &callee.body),
            FxHashMap::default(),
        );
        for (&param, &arg) in callee.params.iter().zip(&call.args) {
            let is_known =
                self.m.is_atom(arg) && !self.m.mentions(arg, &|reg| !self.m.regs[reg].fixed);
            let is_size =
                self.m.regs[param].part == Some(Part::Size) && !callee.results.contains(&param);
            match is_known && is_size && steady.contains(&param) {
                true => sizes.extend([(param, arg)]),
                false => out.push(Stmt::Assign(param, arg)),
            }
        }
        self.m
            .substitute_in(&mut callee.body, |m, id| match m.exprs[id].kind {
                ExprKind::Reg(reg) => sizes.get(&reg).copied(),
                _ => None,
            });
        for &result in callee
            .results
            .iter()
            .filter(|reg| !callee.params.contains(reg))
        {
            out.push(Stmt::Assign(result, self.m.zero(self.m.regs[result].ty)));
        }
        let body = without_returns(self.m, callee.body);
        out.append(&mut self.block(body, nesting + 1)?);
        for (&outer, &inner) in call.results.iter().zip(&callee.results) {
            out.push(Stmt::Assign(outer, self.m.reg(inner)));
        }
        Ok(())
    }
}

fn depth(block: &[Stmt]) -> usize {
    let inner = block.iter().flat_map(Stmt::blocks);
    inner.map(|inner| depth(inner) + 1).max().unwrap_or(0)
}

/// The same statements, with each `return` going to their end.
pub(super) fn without_returns(m: &mut Module, mut body: Block) -> Block {
    if !Jumps::of(&body).returns {
        return body;
    }
    let (returned, zero) = (m.named(Ty::INT, "returned"), m.int(Ty::INT, 0));
    break_out(m, &mut body, returned, false);
    vec![Stmt::Assign(returned, zero), Stmt::breakable(zero, body)]
}

/// Says whether there was a `return`. If the block is `enclosed`, one `break` is not enough.
fn break_out(m: &mut Module, block: &mut Block, returned: RegId, enclosed: bool) -> bool {
    let mut found = false;
    for mut stmt in std::mem::take(block) {
        if let Stmt::Return = stmt {
            block.extend(enclosed.then(|| Stmt::Assign(returned, m.int(Ty::INT, 1))));
            block.push(Stmt::Break);
            return true;
        }
        let stops_break = matches!(stmt, Stmt::Loop(_) | Stmt::Switch(_));
        let mut inside = false;
        for inner in stmt.blocks_mut() {
            inside |= break_out(m, inner, returned, enclosed || stops_break);
        }
        block.push(stmt);
        if inside && stops_break {
            block.push(Stmt::when(m.reg(returned), vec![Stmt::Break]));
        }
        found |= inside;
    }
    found
}
