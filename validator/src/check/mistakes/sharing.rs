//! The rules for memory that work-items share: a missing barrier, and an update that races.

use rustc_hash::FxHashSet;

use super::Walk;
use super::place::Place;
use super::value::{Atom, Sources, Sum};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Space, VarId};

/// Accesses since the last barrier that are remembered. After more, the rule says nothing until the next.
const MAX_ACCESSES: usize = 64;

/// How many work-items away a neighbour is. One further away may be meant as another part of the array.
const NEIGHBOURS: i64 = 4;

#[derive(Clone)]
struct Access {
    place: ExprId,
    address: Sum,
    control: Sources,
    writes: bool,
}

/// The accesses to local memory since the group last met.
#[derive(Default)]
pub(super) struct Shared {
    accesses: Vec<Access>,
    meetings: u32,
    is_overfull: bool,
    /// The `local` variables that some way has written.
    written: FxHashSet<VarId>,
    pub may_hold_lock: bool,
}

/// A position among the accesses.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    length: usize,
    meetings: u32,
}

/// The accesses of the ways of a fork, which are kept from the other ways.
pub(super) struct Hidden {
    start: Mark,
    accesses: Vec<Access>,
}

impl Shared {
    /// At what may be a barrier.
    pub fn meet(&mut self) {
        self.accesses.clear();
        self.meetings += 1;
        self.is_overfull = false;
    }

    pub fn may_be_written(&self, var: VarId) -> bool {
        self.written.contains(&var)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            length: self.accesses.len(),
            meetings: self.meetings,
        }
    }

    fn position(&self, mark: Mark) -> usize {
        if mark.meetings == self.meetings {
            mark.length.min(self.accesses.len())
        } else {
            0
        }
    }

    pub fn begin_fork(&self) -> Hidden {
        Hidden {
            start: self.mark(),
            accesses: Vec::new(),
        }
    }

    pub fn end_way(&mut self, hidden: &mut Hidden) {
        let start = self.position(hidden.start);
        hidden.accesses.extend(self.accesses.drain(start..));
    }

    pub fn join(&mut self, hidden: Hidden) {
        if hidden.start.meetings == self.meetings {
            hidden
                .accesses
                .into_iter()
                .for_each(|access| self.add(access));
        }
    }

    pub fn end_loop(&mut self, start: Mark, has_barrier: bool) {
        if has_barrier && start.meetings == self.meetings {
            self.meet();
        }
    }

    fn add(&mut self, access: Access) {
        self.is_overfull |= self.accesses.len() == MAX_ACCESSES;
        if !self.is_overfull {
            self.accesses.push(access);
        }
    }
}

fn is_local_id(atom: Atom) -> bool {
    atom.local_id().is_some()
}

impl Walk<'_, '_> {
    /// An access to local memory. One that is `volatile` is taken to rely on lock-step on purpose.
    fn shared_access(&self, place: &Place, writes: bool) -> Option<Access> {
        let facts = self.check.place(place.expr)?;
        let is_watched =
            facts.space == Space::Local && !facts.qualifiers.is_volatile && !self.function.is_dead;
        is_watched.then(|| Access {
            place: place.expr,
            address: place.address.sum.clone(),
            control: self.function.control(),
            writes,
        })
    }

    pub(super) fn note_shared_write(&mut self, place: &Place) {
        if self.space(place) == Space::Local {
            self.function.shared.written.extend(place.root);
        }
        self.shared_access(place, true)
            .into_iter()
            .for_each(|write| self.function.shared.add(write));
    }

    pub(super) fn check_shared_read(&mut self, place: &Place) {
        let Some(read) = self.shared_access(place, false) else {
            return;
        };
        let shared = &self.function.shared;
        let writes = || shared.accesses.iter().filter(|access| access.writes);
        let is_own =
            |write: &Access| write.address == read.address && !self.is_broadcast(write, &read);
        if !shared.is_overfull
            && !writes().any(is_own)
            && let Some(write) = writes()
                .rfind(|write| self.is_broadcast(write, &read) || self.is_of_another(write, &read))
        {
            self.missing_barrier(read.place, write.place, "");
        }
        // Only a reduction's reads are looked at again.
        if self
            .atoms
            .sources(&read.address)
            .intersects(Sources::STRIDE)
        {
            self.function.shared.add(read);
        }
    }

    /// At the end of a loop without a barrier: a reduction reads what its last round wrote.
    pub(super) fn check_next_round(&mut self, start: Mark) {
        let shared = &self.function.shared;
        let accesses = shared.accesses[shared.position(start)..].to_vec();
        for read in accesses.iter().filter(|access| !access.writes) {
            let is_read = |write: &&Access| write.writes && self.is_one_stride_away(write, read);
            if let Some(write) = accesses.iter().find(is_read) {
                self.missing_barrier(read.place, write.place, ", in the round before");
            }
        }
    }

    fn missing_barrier(&mut self, read: ExprId, write: ExprId, when: &str) {
        let (text, write) = (self.quoted(self.check.span(read)), self.check.span(write));
        let message =
            format!("{text} reads what another work-item writes, with no barrier between");
        if let Some(report) = self.warn(Code::MissingBarrier, read, message) {
            report
                .label(write, format!("written here{when}"))
                .help("call `barrier(CLK_LOCAL_MEM_FENCE)` between them, where the whole group reaches it");
        }
    }

    /// Whether one work-item writes a place that all then read.
    fn is_broadcast(&self, write: &Access, read: &Access) -> bool {
        write.address == read.address
            && !self
                .atoms
                .sources(&read.address)
                .intersects(Sources::VARYING)
            && write.control.intersects(Sources::LEADER)
            && !read
                .control
                .intersects(Sources::VARYING.difference(Sources::GLOBAL_BOUND))
    }

    fn is_one_stride_away(&self, write: &Access, read: &Access) -> bool {
        let distance = read.address.plus(-1, &write.address).unwrap_or_default();
        let sources = self.atoms.sources(&distance);
        // A sorting network spreads its work-items by the stride, so that the pairs are apart.
        let spread = self.atoms.sources(&write.address.split(is_local_id).1);
        matches!(distance.terms[..], [(_, step)] if distance.constant == 0
            && write.address.terms.iter().any(|term| is_local_id(term.0) && term.1 == step.abs()))
            && sources.intersects(Sources::STRIDE)
            && !spread.intersects(Sources::STRIDE)
            && !sources.intersects(Sources::VARYING)
    }

    /// Whether each work-item writes a place of its own, and one then reads another's.
    fn is_of_another(&self, write: &Access, read: &Access) -> bool {
        let ((own, written), (others, wanted)) = (
            write.address.split(is_local_id),
            read.address.split(is_local_id),
        );
        let all_write = !write
            .control
            .intersects(Sources::VARYING.difference(Sources::GLOBAL_BOUND));
        let Some(distance) = wanted
            .plus(-1, &written)
            .filter(|_| all_write && !own.terms.is_empty())
        else {
            return false;
        };
        let steps = || own.terms.iter().map(|term| term.1);
        let is_near = |bytes: i64| {
            bytes % own.terms[0].1 == 0 && (bytes / own.terms[0].1).abs() <= NEIGHBOURS
        };
        let is_round = |atom| {
            self.function
                .loops
                .iter()
                .any(|rounds| rounds.count == atom)
        };
        let all_read = !read
            .control
            .intersects(Sources::VARYING.difference(Sources::GLOBAL_BOUND));
        // The ids of the write that the read has the same, and the place of each other one.
        let is_transposed =
            own.terms.len() == 2 && steps().rev().eq(others.terms.iter().map(|term| term.1));
        let is_mirrored = matches!((&own.terms[..], &others.terms[..]), ([(a, step)], [(b, back)]) if a == b && *step == -back);
        match distance.terms[..] {
            // `t[l + 1]`, `t[y - 1][x]` and `t[y + 1][x + 1]`.
            [] if own == others => {
                let rows = steps().flat_map(|step| {
                    (-NEIGHBOURS..=NEIGHBOURS).filter_map(move |rows| step.checked_mul(rows))
                });
                distance.constant != 0
                    && rows
                        .filter_map(|row| distance.constant.checked_sub(row))
                        .any(|rest| rest == 0 || (own.terms.len() > 1 && is_near(rest)))
            }
            // `t[0]`.
            [] if others.terms.is_empty() => {
                all_read && own.terms.len() == 1 && is_near(distance.constant)
            }
            [] => {
                (is_transposed && distance.constant == 0)
                    || (is_mirrored && distance.constant % own.terms[0].1 == 0)
            }
            // `t[j]`, `t[y][j]` and `t[l + j]`, for a loop's counter.
            [(atom, step)] if is_round(atom) => {
                steps().any(|own| own == step)
                    && is_near(distance.constant)
                    && others
                        .terms
                        .iter()
                        .all(|term| steps().any(|own| own == term.1))
            }
            // `t[get_local_size(0) - 1 - l]`.
            [(_, step)] if is_mirrored => step == own.terms[0].1 && distance.constant == -step,
            _ => self.is_one_stride_away(write, read),
        }
    }

    /// `x = x + ..` is an update too.
    pub(super) fn check_assignment(&mut self, id: ExprId, place: &Place, value: ExprId) {
        if !matches!(self.space(place), Space::Global | Space::Local) {
            return;
        }
        let tree = self.tree();
        let target = tree.exprs[place.expr].span;
        let is_target = |operand: ExprId| {
            let operand = &tree.exprs[operand];
            matches!(operand.kind, ExprKind::Load(_))
                && !target.is_expanded()
                && self.check.spliced_text(operand.span) == self.check.spliced_text(target)
        };
        let reads_target = match &tree.exprs[value].kind {
            &ExprKind::Binary(_, left, right) => is_target(left) || is_target(right),
            ExprKind::Builtin("min" | "max" | "fmin" | "fmax", args) => {
                args.iter().any(|&arg| is_target(arg))
            }
            _ => false,
        };
        if reads_target {
            self.check_update(id, place, false);
        }
    }

    /// `counts` says that it adds or takes one, as a histogram does.
    pub(super) fn check_update(&mut self, id: ExprId, place: &Place, counts: bool) {
        let (function, address) = (&self.function, self.atoms.sources(&place.address.sum));
        let may_be_alone = function
            .control()
            .intersects(Sources::ID | Sources::LEADER | Sources::UNKNOWN);
        if !matches!(self.space(place), Space::Global | Space::Local)
            || !function.has_many_items
            || may_be_alone
            || function.shared.may_hold_lock
        {
            return;
        }
        let text = self.quoted(self.check.span(place.expr));
        let message = if !address.intersects(Sources::VARYING) {
            format!("many work-items update {text} at once")
        } else if counts && !address.intersects(Sources::VARYING.difference(Sources::DATA)) {
            format!("work-items whose data is alike update {text} at once")
        } else {
            return;
        };
        let help = match self.check.is_integer(self.check.type_of(place.expr)) {
            true => "use `atomic_add` or one of its kin, or give each work-item a place of its own",
            false => {
                "give each work-item a place of its own, and combine them after a barrier or in another kernel"
            }
        };
        self.warn(Code::DataRace, id, message)
            .map(|report| report.note("some of the updates are lost").help(help));
    }
}
