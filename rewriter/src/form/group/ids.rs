//! The work-item functions, in terms of the counters of the loops.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    BinaryOp, Block, CheckKind, Counter, ExprId, ExprKind, Module, Query, RegId, Stmt, Ty, walk,
};

const MAX_INT: u64 = i32::MAX as u64;

/// The queries whose answers are not the driver's any more, with names for their parameters.
const REPLACED: [(Query, &str); 4] = [
    (Query::get_local_id, "local_id"),
    (Query::get_global_id, "global_id"),
    (Query::get_local_size, "local_size"),
    (Query::get_global_size, "global_size"),
];

/// Leaves those queries in kernels alone.
pub(super) fn pass_down(module: &mut Module) {
    let mut leaves = Vec::new();
    for (query, name) in REPLACED {
        leaves.extend((0..3).map(|dimension| (module.query(query, dimension), name)));
    }
    module.pass_down(&leaves);
}

pub(super) struct Ids {
    axes: [Axis; 3],
    /// Over the work-items that run.
    loops: Vec<Counter>,
    /// The greatest values of registers that are known to be from 0 to `MAX_INT`.
    ceilings: FxHashMap<RegId, u64>,
}

struct Axis {
    /// The local id, an `int`; none if the size is known to be 1.
    counter: Option<RegId>,
    /// An `int`.
    size: ExprId,
    /// The global id of the first work-item: an `int` if all ids fit one.
    first: ExprId,
    /// The greatest group id, if all ids fit an `int`.
    last_group: Option<u64>,
}

impl Ids {
    /// Adds to `prologue` what works out the size and place of the group. Unless the host launches
    /// one work-item for each and passes `size_param`, all but the first work-item leave there.
    pub fn new(
        m: &mut Module,
        known: Option<[u32; 3]>,
        ids_fit_int: bool,
        size_param: Option<RegId>,
        prologue: &mut Block,
    ) -> Self {
        if size_param.is_none() {
            let [x, y, z] = [0, 1, 2].map(|dimension| m.query(Query::get_local_id, dimension));
            let either = m.binary(BinaryOp::Or, x, y);
            prologue.push(Stmt::when(
                m.binary(BinaryOp::Or, either, z),
                vec![Stmt::Return],
            ));
        }
        let mut ceilings = FxHashMap::default();
        let axes = [(0, "x"), (1, "y"), (2, "z")].map(|(dimension, letter)| {
            let mut define = |m: &mut Module, name: &str, ty, value| {
                let reg = m.named(ty, &format!("{name}_{letter}"));
                prologue.push(Stmt::Assign(reg, m.cast(ty, value)));
                m.reg(reg)
            };
            let size = match (known, size_param) {
                (Some(known), _) => m.int(Ty::INT, known[usize::from(dimension)].into()),
                (None, Some(param)) => {
                    let sizes = m.reg(param);
                    let size = m.lane(sizes, dimension);
                    define(m, "size", Ty::INT, size)
                }
                (None, None) => {
                    let size = m.query(Query::get_local_size, dimension);
                    define(m, "size", Ty::INT, size)
                }
            };
            let [group, offset] = [Query::get_group_id, Query::get_global_offset]
                .map(|query| m.query(query, dimension));
            let wide = m.cast(Ty::ULONG, size);
            let before = m.binary(BinaryOp::Mul, group, wide);
            let first = m.binary(BinaryOp::Add, before, offset);
            let ty = if ids_fit_int { Ty::INT } else { Ty::ULONG };
            let first = define(m, "first", ty, first);
            let counter =
                (m.constant(size) != Some(1)).then(|| m.named(Ty::INT, &format!("item_{letter}")));
            let most = m.constant(size).map_or(MAX_INT, |size| size as u64);
            let last_group = ids_fit_int.then(|| (MAX_INT / most).saturating_sub(1));
            ceilings.extend(counter.map(|counter| (counter, most - 1)));
            if ids_fit_int && let ExprKind::Reg(first) = m.exprs[first].kind {
                ceilings.insert(first, MAX_INT - most);
            }
            Axis {
                counter,
                size,
                first,
                last_group,
            }
        });
        let loops = Vec::new();
        let mut ids = Self {
            axes,
            loops,
            ceilings,
        };
        ids.loops = ids.whole_group(m);
        ids
    }

    /// Notes the ceilings of the registers that hold one value.
    pub fn find_ceilings(&mut self, m: &Module, body: &[Stmt], single: &FxHashSet<RegId>) {
        walk::each(body, &mut |stmt| {
            if let Stmt::Assign(reg, value) = *stmt
                && single.contains(&reg)
                && let Some(ceiling) = self.ceiling(m, value)
            {
                self.ceilings.insert(reg, ceiling);
            }
        });
    }

    /// The most that an expression can be, if it and all its parts are from 0 to `MAX_INT`, in types
    /// that hold as much. So nothing in it wraps.
    pub fn ceiling(&self, m: &Module, id: ExprId) -> Option<u64> {
        m.ty(id).integer().filter(|scalar| scalar.size() >= 4)?;
        let of = |operand| self.ceiling(m, operand);
        let ceiling = match m.exprs[id].kind {
            ExprKind::Int(bits) => bits,
            ExprKind::Reg(reg) => *self.ceilings.get(&reg)?,
            ExprKind::Query(Query::get_group_id, at) => self.axes[usize::from(at)].last_group?,
            ExprKind::Cast(operand) => of(operand)?,
            ExprKind::Binary(BinaryOp::Add, a, b) => of(a)? + of(b)?,
            ExprKind::Binary(BinaryOp::Mul, a, b) => of(a)? * of(b)?,
            _ => return None,
        };
        (ceiling <= MAX_INT).then_some(ceiling)
    }

    pub fn substitute(&self, m: &mut Module, body: &mut Block) {
        m.substitute_in(body, |m, id| {
            let ExprKind::Query(query, dimension) = m.exprs[id].kind else {
                return None;
            };
            let axis = &self.axes[usize::from(dimension)];
            let value = match query {
                Query::get_local_id => axis.id(m),
                Query::get_local_size => axis.size,
                Query::get_global_id => {
                    let id = axis.id(m);
                    let id = m.cast(m.ty(axis.first), id);
                    exact(m, BinaryOp::Add, axis.first, id)
                }
                Query::get_global_size => {
                    let groups = m.query(Query::get_num_groups, dimension);
                    let size = m.cast(Ty::ULONG, axis.size);
                    m.binary(BinaryOp::Mul, groups, size)
                }
                Query::get_group_id | Query::get_num_groups | Query::get_global_offset => {
                    return None;
                }
            };
            Some(m.cast(Ty::ULONG, value))
        });
    }

    pub fn counters(&self) -> impl Iterator<Item = RegId> {
        self.axes.iter().filter_map(|axis| axis.counter)
    }

    /// Takes the place of the group out of `body`, in the dimensions in which nothing asks for it.
    pub fn drop_unread(&self, m: &Module, body: &mut Block) {
        let register = |axis: &Axis| match m.exprs[axis.first].kind {
            ExprKind::Reg(reg) => Some(reg),
            _ => None,
        };
        let mut unread: Vec<RegId> = self.axes.iter().filter_map(register).collect();
        m.each_node_in(body, &mut |kind| {
            if let ExprKind::Reg(read) = kind {
                unread.retain(|reg| reg != read);
            }
        });
        body.retain(|stmt| !matches!(stmt, Stmt::Assign(reg, _) if unread.contains(reg)));
    }

    /// Loops over the whole group, outermost first.
    pub fn whole_group(&self, m: &mut Module) -> Vec<Counter> {
        let zero = m.int(Ty::INT, 0);
        let counter = |axis: &Axis| {
            let range = [zero, axis.size];
            axis.counter.map(|reg| Counter { reg, range })
        };
        self.axes.iter().rev().filter_map(counter).collect()
    }

    /// Loops over all the work-items that run.
    pub fn loops(&self) -> Vec<Counter> {
        self.loops.clone()
    }

    /// From now on, only the work-items of these loops run.
    pub fn restrict(&mut self, loops: Vec<Counter>) {
        self.loops = loops;
    }

    /// The position of the work-item in its group.
    pub fn position(&self, m: &mut Module) -> ExprId {
        let zero = m.int(Ty::INT, 0);
        self.axes.iter().rev().fold(zero, |outer, axis| {
            let (before, id) = (exact(m, BinaryOp::Mul, outer, axis.size), axis.id(m));
            exact(m, BinaryOp::Add, before, id)
        })
    }

    /// Makes a kernel do nothing in a group that its rows have no room for.
    pub fn refuse_above(&self, m: &mut Module, capacity: u64) -> Stmt {
        let one = m.ulong(1);
        let count = self.axes.iter().fold(one, |count, axis| {
            let size = m.cast(Ty::ULONG, axis.size);
            m.binary(BinaryOp::Mul, count, size)
        });
        Stmt::when(
            m.with(count, BinaryOp::Gt, capacity.into()),
            vec![Stmt::Return],
        )
    }
}

impl Axis {
    fn id(&self, m: &mut Module) -> ExprId {
        match self.counter {
            Some(counter) => m.reg(counter),
            None => m.int(Ty::INT, 0),
        }
    }
}

/// Arithmetic whose result is an id or a size, and so fits its type.
pub(super) fn exact(m: &mut Module, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
    let (ty, kind) = (m.ty(left), ExprKind::Binary(op, left, right));
    m.fold(ty, &kind).unwrap_or_else(|| {
        let id = m.node(ty, kind);
        m.exprs[id].defence = Some(m.granted(CheckKind::Overflow));
        id
    })
}
