//! Gives each work-item its own copy of what lives from one region to the next.
//!
//! A register or a private object still exists once. A region restores it from *rows*, arrays with an
//! element for each work-item, and saves it there afterwards, so pointers to it need no change. A
//! large object that is only accessed directly lives in its row. No row is read before it is written.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::Ids;
use super::usage::{Usage, Variable, private_object};
use crate::ir::{
    Access, Block, Counter, ExprId, ExprKind, Items, MAX_ALIGN, Module, ObjectId, Operation,
    OperationKind, RegId, Row, RowId, Site, SiteKind, Space, Span, Stmt, Ty, walk,
};
use crate::refusal::{Refusal, Result};
use crate::size::Allowance;

/// An object of up to this many elements gets a row for each, so that it can stay in registers.
const MAX_PIECES: u64 = 64;
/// But only while its elements, times the regions that use it, are this few.
const MAX_MOVES: u64 = 512;
/// The same for all the rows of a kernel, past which a driver would take minutes.
const MAX_KERNEL_MOVES: usize = 1 << 15;

struct Home {
    rows: Vec<RowId>,
    /// The accesses go to the row itself.
    in_place: bool,
    /// The number of the last region that needs what earlier ones left.
    last_read: usize,
}

/// Returns the rows.
pub(super) fn run(
    m: &mut Module,
    body: &mut Block,
    ids: &Ids,
    varying: &FxHashSet<RegId>,
    space: Space,
    allowance: &mut Allowance,
    span: Span,
) -> Result<Vec<RowId>> {
    let mut usages = Vec::new();
    walk::each(body, &mut |stmt| {
        if let Stmt::Items(it) = stmt {
            let mut usage = Usage::of(m, varying, &it.body);
            ids.counters()
                .for_each(|reg| _ = usage.exposed.remove(&Variable::Reg(reg)));
            usages.push(usage);
        }
    });
    let handed_on: FxHashSet<ObjectId> = usages
        .iter()
        .flat_map(|it| &it.handed_on)
        .copied()
        .collect();
    let reachable = indirectly_reachable(m, &usages, &handed_on);
    let (mut last_reads, mut uses) = (BTreeMap::new(), FxHashMap::<Variable, u64>::default());
    for (number, usage) in usages.iter_mut().enumerate() {
        if usage.is_indirect {
            allowance.spend(reachable.len(), span)?;
            usage.exposed.extend(&reachable);
            usage.written.extend(&reachable);
        }
        last_reads.extend(usage.exposed.iter().map(|&variable| (variable, number)));
        for &variable in usage.exposed.union(&usage.written) {
            *uses.entry(variable).or_default() += 1;
        }
    }

    let first_row = m.rows.len();
    let homes = last_reads.into_iter().map(|(variable, last_read)| {
        let is_direct = |object| !handed_on.contains(&object) && !m.objects[object].in_frame;
        let is_direct = matches!(variable, Variable::Object(object) if is_direct(object));
        let most_pieces = MAX_PIECES.min(MAX_MOVES / uses[&variable]).max(1);
        (
            variable,
            home(m, variable, is_direct, most_pieces, last_read),
        )
    });
    let homes: FxHashMap<Variable, Home> = homes.collect();
    let used = usages.iter().flat_map(|it| it.exposed.union(&it.written));
    let moves: usize = used.filter_map(|it| Some(homes.get(it)?.rows.len())).sum();
    if moves > MAX_KERNEL_MOVES {
        let reason = format!(
            "values would be carried across barriers {moves} times, and the limit for this driver is {MAX_KERNEL_MOVES}"
        );
        return Err(Refusal::too_large(span, reason));
    }
    allowance.spend(4 * moves, span)?;
    let mut storage = Storage {
        item: ids.position(m),
        everyone: ids.loops(),
        m,
        space,
        homes,
        usages: usages.into_iter().enumerate(),
        initialised: FxHashSet::default(),
        zeroed: BTreeSet::new(),
    };
    storage.block(body, false);
    let zeroing = storage.zeroing(ids);
    body.splice(0..0, zeroing);
    Ok(m.rows.ids().skip(first_row).collect())
}

/// The objects that a region can reach through a pointer from another.
fn indirectly_reachable(
    m: &Module,
    usages: &[Usage],
    handed_on: &FxHashSet<ObjectId>,
) -> Vec<Variable> {
    let keeps_pointer = usages.iter().flat_map(|usage| &usage.exposed).any(
        |variable| matches!(variable, Variable::Reg(reg) if m.regs[*reg].ty == Ty::Base(Space::Private)),
    );
    let is_reachable = |variable: &&Variable| match **variable {
        Variable::Object(id) => {
            m.objects[id].in_frame || (keeps_pointer && handed_on.contains(&id))
        }
        Variable::Reg(_) => false,
    };
    let all = usages
        .iter()
        .flat_map(|usage| usage.exposed.union(&usage.written));
    let reachable: BTreeSet<Variable> = all.filter(is_reachable).copied().collect();
    reachable.into_iter().collect()
}

fn home(
    m: &mut Module,
    variable: Variable,
    is_direct: bool,
    most_pieces: u64,
    last_read: usize,
) -> Home {
    let (name, element, pieces, in_place) = match variable {
        Variable::Reg(reg) => (&m.regs[reg].name, m.regs[reg].ty, 1, false),
        Variable::Object(id) => {
            let object = &m.objects[id];
            let (size, align) = (object.footprint(), object.align.min(MAX_ALIGN) as u32);
            match size / object.element.size() {
                pieces if pieces <= most_pieces && !object.element.is_half() => {
                    (&object.name, object.element, pieces, false)
                }
                _ => (&object.name, Ty::Blob { size, align }, 1, is_direct),
            }
        }
    };
    let row = Row {
        name: name.clone(),
        element,
    };
    Home {
        rows: (0..pieces).map(|_| m.rows.push(row.clone())).collect(),
        in_place,
        last_read,
    }
}

struct Storage<'a> {
    m: &'a mut Module,
    item: ExprId,
    /// The loops of a region that is not narrowed.
    everyone: Vec<Counter>,
    space: Space,
    homes: FxHashMap<Variable, Home>,
    /// For the regions still to come.
    usages: std::iter::Enumerate<std::vec::IntoIter<Usage>>,
    /// What every work-item has saved on the way to where the walk stands.
    initialised: FxHashSet<Variable>,
    /// What may be restored before that.
    zeroed: BTreeSet<Variable>,
}

impl Storage<'_> {
    fn block(&mut self, block: &mut Block, in_loop: bool) {
        let mut initialised = Vec::new();
        for stmt in block {
            if let Stmt::Items(it) = stmt {
                self.region(it, in_loop, &mut initialised);
            } else {
                let in_loop = in_loop || matches!(stmt, Stmt::Loop(_));
                stmt.blocks_mut()
                    .into_iter()
                    .for_each(|inner| self.block(inner, in_loop));
            }
        }
        for variable in initialised {
            self.initialised.remove(&variable);
        }
    }

    fn region(&mut self, it: &mut Items, in_loop: bool, initialised: &mut Vec<Variable>) {
        let Some((number, usage)) = self.usages.next() else {
            return;
        };
        self.redirect(&mut it.body);
        let is_for_all = it.counters == self.everyone;
        let (mut before, mut after) = (Block::new(), Block::new());
        for &variable in usage.exposed.union(&usage.written) {
            let Some(home) = self.homes.get(&variable) else {
                continue;
            };
            let saves = usage.written.contains(&variable) && (in_loop || number < home.last_read);
            let restores =
                usage.exposed.contains(&variable) || (saves && !usage.defined.contains(&variable));
            if restores && !self.initialised.contains(&variable) {
                self.zeroed.insert(variable);
            } else if saves && is_for_all && self.initialised.insert(variable) {
                initialised.push(variable);
            }
            for (piece, &row) in (0..).zip(&home.rows).filter(|_| !home.in_place) {
                let (m, item) = (&mut *self.m, self.item);
                let (reg, object) = match variable {
                    Variable::Reg(reg) => (reg, None),
                    Variable::Object(object) => (m.temp(m.rows[row].element), Some(object)),
                };
                let value = m.reg(reg);
                let mut access = |kind| object.map(|it| piece_of(m, it, piece, reg, kind));
                if restores {
                    before.push(Stmt::Restore { reg, row, item });
                    before.extend(access(OperationKind::Store(value)));
                }
                if saves {
                    after.extend(access(OperationKind::Load(reg)));
                    after.push(Stmt::Save { row, item, value });
                }
            }
        }
        before.append(&mut it.body);
        before.append(&mut after);
        it.body = before;
    }

    /// Sends the accesses of objects that live in their rows there.
    fn redirect(&mut self, body: &mut Block) {
        let (m, item) = (&mut *self.m, self.item);
        let row = |object| {
            let home = self.homes.get(&Variable::Object(object));
            home.filter(|home| home.in_place).map(|home| home.rows[0])
        };
        walk::each_mut(body, &mut |stmt| match stmt {
            Stmt::Access(access)
                if let Some(row) = private_object(m, access.base).and_then(row) =>
            {
                access.base = m.expr(Ty::Base(self.space), ExprKind::Cell(row, item));
                access.operation.space = self.space;
            }
            Stmt::Zero(object) if let Some(row) = row(*object) => {
                let value = m.zero(m.rows[row].element);
                *stmt = Stmt::Save { row, item, value };
            }
            _ => {}
        });
    }

    fn zeroing(self, ids: &Ids) -> Option<Stmt> {
        let (m, item) = (self.m, self.item);
        let rows = self
            .zeroed
            .iter()
            .flat_map(|variable| &self.homes[variable].rows);
        let zero = |&row| Stmt::Save {
            row,
            item,
            value: m.zero(m.rows[row].element),
        };
        let body: Block = rows.map(zero).collect();
        (!body.is_empty()).then(|| {
            Stmt::Items(Box::new(Items {
                stays_scalar: false,
                counters: ids.loops(),
                body,
            }))
        })
    }
}

/// An access to one piece of an object, which has the type of `reg`.
fn piece_of(m: &mut Module, id: ObjectId, piece: u64, reg: RegId, kind: OperationKind) -> Stmt {
    let (ty, space) = (m.regs[reg].ty, Space::Private);
    let (width, align) = (ty.size(), ty.align().min(m.objects[id].align));
    let operation = Operation {
        kind,
        space,
        ty,
        width,
        align,
        volatile: false,
    };
    let writes = operation.writes();
    Stmt::Access(Box::new(Access {
        operation,
        base: m.expr(Ty::Base(space), ExprKind::Base(id)),
        size: m.ulong(m.objects[id].footprint()),
        index: m.ulong(piece),
        stride: width,
        displacement: 0,
        inside: None,
        small: None,
        first: None,
        guards: Vec::new(),
        proofs: Vec::new(),
        site: m.sites.push(Site {
            span: Span::default(),
            kind: SiteKind::Memory {
                space,
                width,
                align,
                writes,
            },
        }),
        report: None,
    }))
}
