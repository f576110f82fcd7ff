//! Proves that local memory needs no zeroing, because whatever is read was written first.
//!
//! The analysis keeps the stores that are sure to have happened on the way to where it stands. Each
//! is at an offset that is linear in the local ids, so together the group writes a box of bytes. A
//! barrier that the whole group reaches makes those boxes readable. An object's zeroing is needless
//! if every read of it, in any context, lies in a readable box or is of the work-item's own store.

use super::Analysis;
use super::form::{AtomId, FormId, Meaning, Value};
use super::formula::{Formula, Op, UNPROVEN, YES};
use super::loops::Trip;
use crate::ir::{Access, CheckId, ObjectId, OperationKind, Space};

/// How many of an object's latest stores are tried for each read.
const TRIED: usize = 4;

/// If `given` holds, then for each combination of `0..count` for the atoms of `spans`, and for the
/// local ids that it does not list, some work-item has stored `width` bytes at `offset`.
#[derive(Clone, Debug)]
pub(super) struct Write {
    object: ObjectId,
    offset: FormId,
    width: u64,
    given: Formula,
    spans: Vec<(AtomId, Formula)>,
}

#[derive(Default)]
pub(super) struct Coverage {
    checks: Vec<(ObjectId, CheckId)>,
    writes: Vec<Write>,
    /// How many of `writes` a barrier has made readable.
    readable: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl Coverage {
    pub fn mark(&self) -> Mark {
        Mark(self.writes.len(), self.readable)
    }

    pub fn back_to(&mut self, Mark(writes, readable): Mark) {
        self.writes.truncate(writes);
        self.readable = readable;
    }

    pub fn since(&self, mark: Mark) -> Vec<Write> {
        self.writes[mark.0..]
            .iter()
            .take(2 * TRIED)
            .cloned()
            .collect()
    }

    /// The whole group has passed a barrier with a local fence.
    pub fn publish(&mut self) {
        self.readable = self.writes.len();
    }
}

/// A form as a uniform start and, for each other term, how far it steps and how often.
struct Layout {
    start: FormId,
    steps: Vec<(FormId, Formula)>,
}

impl Analysis<'_> {
    pub(super) fn start_coverage(&mut self, objects: &[(ObjectId, CheckId)]) {
        self.coverage.checks = objects.to_vec();
        objects
            .iter()
            .for_each(|entry| self.record(Some(entry.1), YES));
    }

    /// Takes note of an access, whose object and byte offset may be unknown.
    pub(super) fn cover(
        &mut self,
        access: &Access,
        object: Option<ObjectId>,
        offset: Option<Value>,
        size: Value,
    ) {
        let operation = &access.operation;
        if operation.space != Space::Local {
            return;
        }
        match (&operation.kind, object, offset) {
            (OperationKind::Store(_), Some(object), Some(offset)) if access.guards.is_empty() => {
                // A store that sticks out of its object is dropped whole, so all must be inside.
                let beyond =
                    self.solver
                        .forms
                        .difference(offset.form, size.form, operation.width.into());
                let inside = self.solver.non_positive(beyond);
                let given = self.solver.formulas.all([offset.valid, size.valid, inside]);
                self.add_write(Write {
                    object,
                    offset: offset.form,
                    width: operation.width,
                    given,
                    spans: Vec::new(),
                });
            }
            (OperationKind::Store(_) | OperationKind::StoreLanes(_), ..) => {}
            _ => {
                for (candidate, check) in self.coverage.checks.clone() {
                    if object.is_none_or(|object| object == candidate) && self.is_open(check) {
                        let covered = object.zip(offset).map_or(UNPROVEN, |(object, offset)| {
                            self.is_covered(object, offset, operation.width, size)
                        });
                        self.record(Some(check), covered);
                    }
                }
            }
        }
    }

    fn add_write(&mut self, write: Write) {
        if write.given == UNPROVEN || self.solver.fuel < 0 {
            return;
        }
        // Two stores a uniform distance apart are one box: `t[2 * i]` and `t[2 * i + 1]`.
        let is_twin = |other: &&Write| {
            other.object == write.object
                && other.width == write.width
                && other.spans.is_empty()
                && write.spans.is_empty()
        };
        let twin = self
            .coverage
            .writes
            .iter()
            .rev()
            .take(TRIED)
            .find(is_twin)
            .cloned();
        let pair = twin.and_then(|twin| {
            let distance = self
                .solver
                .forms
                .combine(write.offset, -1, twin.offset)
                .filter(|&distance| self.solver.forms.is_uniform(distance))?;
            let two = self.solver.formulas.point(2);
            let (which, atom) = self.span_atom()?;
            let shift = self.solver.forms.product(which, distance)?;
            let offset = self.solver.forms.combine(twin.offset, 1, shift)?;
            Some(Write {
                offset,
                given: self.solver.formulas.and(twin.given, write.given),
                spans: vec![(atom, two)],
                ..twin
            })
        });
        self.coverage.writes.push(write);
        self.coverage.writes.extend(pair);
    }

    /// A new atom for a write to range over.
    fn span_atom(&mut self) -> Option<(FormId, AtomId)> {
        let form = self.solver.forms.opaque(super::formula::ANY, false);
        Some((form, self.solver.forms.as_atom(form)?))
    }

    /// Keeps the stores of two arms that are sure whichever is taken.
    pub(super) fn join_writes(&mut self, truth: FormId, then: Vec<Write>, otherwise: Vec<Write>) {
        for write in then {
            let is_same = |other: &&Write| {
                (other.object, other.offset, other.width, &other.spans)
                    == (write.object, write.offset, write.width, &write.spans)
            };
            // With spans, other work-items count too, and they may be in the other arm.
            if let Some(other) = otherwise
                .iter()
                .find(is_same)
                .filter(|_| write.spans.is_empty())
            {
                let given = self.solver.formulas.and(write.given, other.given);
                self.add_write(Write { given, ..write });
            } else if let Some(first) = self.first_few(truth, &write) {
                self.add_write(first);
            } else {
                let always = self.always(truth, true);
                let given = self.solver.formulas.and(write.given, always);
                self.add_write(Write { given, ..write });
            }
        }
    }

    /// The store of `if (local_id < count)`, as one by the first `count` work-items.
    fn first_few(&mut self, truth: FormId, write: &Write) -> Option<Write> {
        let (test, false) = self.solver.literal(truth)? else {
            return None;
        };
        let Meaning::Test(Op::NonPositive, excess, valid) = self.solver.forms.atoms[test].meaning
        else {
            return None;
        };
        let (id, size) = self
            .local_ids()
            .into_iter()
            .find(|entry| self.solver.forms[excess].coefficient(entry.0) == 1)?;
        let rest = self.solver.forms.without(excess, id);
        let count = self
            .solver
            .forms
            .affine(1, -1, rest)
            .filter(|&count| self.solver.forms.is_uniform(count) && write.spans.is_empty())?;
        let count = self.solver.range(count);
        let count = self.solver.formulas.binary(Op::Min, count, size);
        Some(Write {
            given: self.solver.formulas.and(write.given, valid),
            spans: vec![(id, count)],
            ..write.clone()
        })
    }

    /// Keeps the stores of a loop's body, as made by all its iterations. `counter` is `start + t * step`.
    pub(super) fn spread_writes(
        &mut self,
        writes: Vec<Write>,
        trip: Trip,
        t: FormId,
        counter: FormId,
    ) {
        for write in writes {
            if let Some(spread) = self.spread(write, trip, t, counter) {
                self.add_write(spread);
            }
        }
    }

    fn spread(
        &mut self,
        mut write: Write,
        trip: Trip,
        t: FormId,
        counter: FormId,
    ) -> Option<Write> {
        let forms = &mut self.solver.forms;
        if !forms.is_uniform(trip.last) || !forms.is_uniform(trip.step) {
            return None;
        }
        write.given = self.solver.formulas.and(write.given, trip.given);
        if forms.is_uniform(trip.start) {
            write.spans.push((forms.as_atom(t)?, trip.count));
            return Some(write);
        }
        // `for (i = local_id; i < n; i += local_size)`: if the starts leave no gap before the second
        // iteration, the counter takes every value from 0 to the last.
        let first = forms[trip.start].terms.first()?.0;
        let multiple = forms[write.offset]
            .coefficient(first)
            .checked_div(forms[trip.start].coefficient(first))?;
        let rest = forms.combine(write.offset, (-multiple).into(), counter)?;
        // The ids that the starts range over are used up: nothing else in the store may depend on them.
        let mut ids = self.local_ids();
        ids.retain(|entry| self.mentions(trip.start, entry.0));
        if ids
            .iter()
            .any(|id| self.mentions(rest, id.0) || write.spans.iter().any(|span| span.0 == id.0))
        {
            return None;
        }
        let one = self.solver.formulas.point(1);
        write.spans.extend(ids.iter().map(|id| (id.0, one)));
        let starts = self
            .layout(trip.start, &[])
            .filter(|layout| self.solver.forms.as_constant(layout.start) == Some(0))?;
        let (reach, step) = (self.extent(1, &starts.steps), self.solver.range(trip.step));
        let gap = self.solver.formulas.sub(step, reach);
        let no_gap = self.solver.formulas.non_positive(gap);
        let (index, atom) = self.span_atom()?;
        let last = self.solver.range(trip.last);
        write
            .spans
            .push((atom, self.solver.formulas.offset(last, 1)));
        Some(Write {
            offset: self.solver.forms.combine(rest, multiple.into(), index)?,
            given: self.solver.formulas.and(write.given, no_gap),

            ..write
        })
    }

    /// Whether a form has `atom` as a term, or as a factor of one.
    fn mentions(&self, form: FormId, atom: AtomId) -> bool {
        self.solver.forms[form].terms.iter().any(|term| {
            self.factors(term.0)
                .is_some_and(|(varying, _)| self.solver.forms[varying].coefficient(atom) != 0)
                || term.0 == atom
        })
    }

    /// The varying and the uniform factor of a product.
    fn factors(&self, atom: AtomId) -> Option<(FormId, FormId)> {
        let forms = &self.solver.forms;
        let Meaning::Apply(Op::Mul, a, b) = forms.atoms[atom].meaning else {
            return None;
        };
        [(a, b), (b, a)]
            .into_iter()
            .find(|&(varying, factor)| forms.is_uniform(factor) && !forms.is_uniform(varying))
    }

    /// `None` unless every varying atom is one that the stores range over, and occurs once.
    fn layout(&mut self, form: FormId, spans: &[(AtomId, Formula)]) -> Option<Layout> {
        let mut free: Vec<(AtomId, Formula)> =
            spans.iter().copied().chain(self.local_ids()).collect();
        let mut layout = Layout {
            start: form,
            steps: Vec::new(),
        };
        for (atom, coefficient) in self.solver.forms[form].terms.clone() {
            if self.solver.forms.atoms[atom].uniform {
                continue;
            }
            let (variable, factor) = match self.factors(atom) {
                Some((varying, factor)) => (self.solver.forms.as_atom(varying)?, factor),
                None => (atom, self.solver.forms.constant(1)),
            };
            let count = free.iter().find(|entry| entry.0 == variable)?.1;
            free.retain(|entry| entry.0 != variable);
            layout.start = self.solver.forms.without(layout.start, atom);
            layout.steps.push((
                self.solver.forms.affine(0, coefficient.into(), factor)?,
                count,
            ));
        }
        // A span that the offset ignores must still not be empty.
        for entry in spans.iter().filter(|entry| free.contains(entry)) {
            layout.steps.push((self.solver.forms.constant(0), entry.1));
        }
        layout
            .steps
            .sort_by_key(|step| self.solver.forms.as_constant(step.0).unwrap_or(i128::MAX));
        Some(layout)
    }

    /// How far from its start a box of `width` is written without a gap, after these steps. It is
    /// of no use unless the launch knows it.
    fn extent(&mut self, width: u64, steps: &[(FormId, Formula)]) -> Formula {
        let mut extent = self.solver.formulas.point(width.into());
        for &(step, count) in steps {
            let step = self.solver.range(step);
            let f = &mut self.solver.formulas;
            let (gap, repeats, forward, runs) = (
                f.sub(step, extent),
                f.offset(count, -1),
                f.at_least(step, 0),
                f.at_least(count, 1),
            );
            let (touches, once) = (f.non_positive(gap), f.non_positive(repeats));
            let joins = f.or(touches, once);
            let (given, gain) = (
                f.all([joins, forward, runs]),
                f.binary(Op::Mul, step, repeats),
            );
            let grown = f.binary(Op::Add, extent, gain);
            extent = f.binary(Op::Given, given, grown);
        }
        extent
    }

    fn is_covered(&mut self, object: ObjectId, offset: Value, width: u64, size: Value) -> Formula {
        let latest = self
            .coverage
            .writes
            .iter()
            .enumerate()
            .rev()
            .take(16 * TRIED);
        let candidates: Vec<(usize, Write)> = latest
            .filter(|entry| entry.1.object == object)
            .map(|(at, write)| (at, write.clone()))
            .collect();
        let (mut covered, mut tried) = (UNPROVEN, 0);
        for (position, write) in candidates {
            let within =
                if write.spans.is_empty() && write.offset == offset.form && write.width >= width {
                    offset.valid
                } else if position < self.coverage.readable
                    && tried < TRIED
                    && let Some(layout) = self.layout(write.offset, &write.spans)
                {
                    tried += 1;
                    self.is_within(&layout, write.width, offset, width, size)
                } else {
                    continue;
                };
            let within = self.solver.formulas.and(within, write.given);
            covered = self.solver.formulas.or(covered, within);
        }
        covered
    }

    /// Whether a read lies in a box: one run of bytes, or rows with padding between them.
    fn is_within(
        &mut self,
        layout: &Layout,
        written: u64,
        offset: Value,
        width: u64,
        size: Value,
    ) -> Formula {
        let Some(relative) = self.solver.forms.combine(offset.form, -1, layout.start) else {
            return UNPROVEN;
        };
        let extent = self.extent(written, &layout.steps);
        let run = self.is_in_run(relative, width, extent);
        let mut within = self.solver.formulas.and(run, offset.valid);
        if self.solver.forms.as_constant(layout.start) == Some(0) {
            // A read that stays in the object, as its guard sees to, is in a box that fills it.
            let bytes = self.solver.range(size.form);
            let shortfall = self.solver.formulas.sub(bytes, extent);
            let fills = self.solver.formulas.non_positive(shortfall);
            let fills = self.solver.formulas.and(fills, size.valid);
            within = self.solver.formulas.or(within, fills);
        }
        let pitch = layout
            .steps
            .iter()
            .filter_map(|step| self.solver.forms.as_constant(step.0))
            .find(|&step| step > written.into());
        if let Some(rows) =
            pitch.and_then(|pitch| self.is_in_rows(layout, written, pitch, relative, width))
        {
            let rows = self.solver.formulas.and(rows, offset.valid);
            within = self.solver.formulas.or(within, rows);
        }
        within
    }

    fn is_in_run(&mut self, offset: FormId, width: u64, extent: Formula) -> Formula {
        let offsets = self.solver.range(offset);
        let f = &mut self.solver.formulas;
        let end = f.offset(offsets, width.into());
        let beyond = f.sub(end, extent);
        let (after_start, before_end) = (f.at_least(offsets, 0), f.non_positive(beyond));
        f.and(after_start, before_end)
    }

    fn is_in_rows(
        &mut self,
        layout: &Layout,
        written: u64,
        pitch: i128,
        offset: FormId,
        width: u64,
    ) -> Option<Formula> {
        let (mut across, mut down) = (Vec::new(), Vec::new());
        for &(step, count) in &layout.steps {
            match self.solver.forms.as_constant(step)? {
                step if step != 0 && step % pitch == 0 => {
                    down.push((self.solver.forms.constant(step / pitch), count))
                }
                _ => across.push((step, count)),
            }
        }
        // offset = row * pitch + column
        let mut row = self.solver.forms[offset].clone();
        row.terms.retain(|term| i128::from(term.1) % pitch == 0);
        row.terms
            .iter_mut()
            .for_each(|term| term.1 = (i128::from(term.1) / pitch) as i64);
        row.constant = row.constant.div_euclid(pitch);
        let row = self.solver.forms.intern(row);
        let column = self.solver.forms.combine(offset, -pitch, row)?;
        let (columns, rows) = (self.extent(written, &across), self.extent(1, &down));
        let (in_row, in_column) = (
            self.is_in_run(column, width, columns),
            self.is_in_run(row, 1, rows),
        );
        Some(self.solver.formulas.and(in_row, in_column))
    }
}
