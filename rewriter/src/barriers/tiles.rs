//! Conditions that mention a local id, and that a group still takes one way. This spares a warning,
//! and takes arithmetic not to wrap, so no defence rests on it.
//!
//! In `group * 32 + id * 4 < n / 32 * 32`, with at most eight ids, the group's values lie within one
//! tile of 32 and the limit lies between two tiles.

use crate::ir::flow::{Flow, Source};
use crate::ir::{BinaryOp, ExprId, ExprKind, FunctionId, Module, Query, UnaryOp};

/// How far a value is followed.
const DEPTH: u32 = 10;

pub(super) struct Tiles {
    /// The value of each register that has only one.
    values: Vec<Option<ExprId>>,
    /// For each function, the greatest required size of the groups that run it.
    group_sizes: Vec<[u32; 3]>,
}

/// A uniform multiple of `unit`, plus from 0 to `spread`.
#[derive(Clone, Copy)]
struct Tile {
    unit: i128,
    spread: i128,
}

impl Tiles {
    pub fn of(module: &Module) -> Self {
        let only = |sources: &[Source]| match *sources {
            [Source::Expr(value)] => Some(value),
            _ => None,
        };
        let mut group_sizes = vec![[0; 3]; module.functions.len()];
        for kernel in &module.kernels {
            group_sizes[kernel.function.index()] =
                kernel.required_group_size.unwrap_or([u32::MAX; 3]);
        }
        for &caller in module.order.iter().rev() {
            for callee in &module.functions[caller].callees {
                let [outer, inner] = [caller, *callee].map(|id| group_sizes[id.index()]);
                group_sizes[callee.index()] = std::array::from_fn(|at| outer[at].max(inner[at]));
            }
        }
        Self {
            values: Flow::new(module)
                .sources
                .iter()
                .map(|it| only(it))
                .collect(),
            group_sizes,
        }
    }

    /// Whether a condition in `function` is the same for a whole group.
    pub fn agree(
        &self,
        m: &Module,
        function: FunctionId,
        id: ExprId,
        varies: &impl Fn(ExprId) -> bool,
    ) -> bool {
        let agree = |id| self.agree(m, function, id, varies);
        match m.exprs[id].kind {
            _ if !varies(id) => true,
            ExprKind::Logical(_, a, b) => agree(a) && agree(b),
            ExprKind::Unary(UnaryOp::Not, a) => agree(a),
            ExprKind::Binary(BinaryOp::Lt | BinaryOp::Ge, value, limit)
            | ExprKind::Binary(BinaryOp::Gt | BinaryOp::Le, limit, value) => {
                let tile = |id| self.tile(m, self.group_sizes[function.index()], id, varies, DEPTH);
                let pair = tile(value).zip(tile(limit)).filter(|_| !varies(limit));
                pair.is_some_and(|(value, limit)| value.spread < gcd(value.unit, limit.unit))
            }
            _ => false,
        }
    }

    fn tile(
        &self,
        m: &Module,
        sizes: [u32; 3],
        id: ExprId,
        varies: &impl Fn(ExprId) -> bool,
        depth: u32,
    ) -> Option<Tile> {
        let inner = |id| self.tile(m, sizes, id, varies, depth.checked_sub(1)?);
        m.ty(id).integer()?;
        let tile = match m.exprs[id].kind {
            ExprKind::Int(_) => m.constant(id).map(|value| Tile {
                unit: value.abs(),
                spread: 0,
            }),
            ExprKind::Query(Query::get_local_id, dimension) => Some(Tile {
                unit: 0,
                spread: i128::from(sizes[usize::from(dimension)]) - 1,
            }),
            ExprKind::Reg(reg) => self.values[reg.index()].and_then(inner),
            ExprKind::Cast(operand) if m.ty(id).size() >= 4 => inner(operand),
            ExprKind::Binary(BinaryOp::Add, a, b) => inner(a).zip(inner(b)).map(|(a, b)| Tile {
                unit: gcd(a.unit, b.unit),
                spread: a.spread.saturating_add(b.spread),
            }),
            ExprKind::Binary(BinaryOp::Mul, a, b) => {
                let (factor, other) = if m.constant(a).is_some() {
                    (a, b)
                } else {
                    (b, a)
                };
                let scaled = |(factor, it): (i128, Tile)| {
                    Some(Tile {
                        unit: it.unit.checked_mul(factor)?,
                        spread: it.spread.checked_mul(factor)?,
                    })
                };
                m.constant(factor)
                    .filter(|&factor| factor > 0)
                    .zip(inner(other))
                    .and_then(scaled)
            }
            _ => None,
        };
        tile.or_else(|| (!varies(id)).then_some(Tile { unit: 1, spread: 0 }))
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
