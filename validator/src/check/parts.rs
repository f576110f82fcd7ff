//! Linking: a program whose parts were compiled apart is read as one, a part after the other.
//!
//! Each part starts with an empty program scope. Functions and `constant` variables are shared by name,
//! unless they are `static` or `inline`. A struct that a later part defines again must be the same.

use rustc_hash::FxHashMap;

use super::{Checker, Name};
use crate::hir::{FunctionId, RecordId, Span, VarId};
use crate::token::Symbol;

#[derive(Default)]
pub(super) struct Parts {
    /// The part in hand is not the first.
    is_later: bool,
    /// How many records the earlier parts have.
    records: usize,
    /// The names that are this part's own, each with what it means to the others.
    own: Vec<(Symbol, Option<FunctionId>, Option<VarId>)>,
    /// For a tagged record that is being defined again: the first one, and both places.
    repeats: FxHashMap<RecordId, (RecordId, Name, Span)>,
}

impl Checker<'_> {
    pub fn next_part(&mut self) {
        for (name, function, variable) in self.parts.own.drain(..) {
            self.functions_by_name.remove(&name);
            self.program_variables.remove(&name);
            self.functions_by_name.extend(function.map(|it| (name, it)));
            self.program_variables.extend(variable.map(|it| (name, it)));
        }
        self.scopes.keep_only_records();
        self.parts.records = self.records.len();
        self.parts.is_later = true;
    }

    /// Before a name is declared `static` or `inline`.
    pub fn keep_to_part(&mut self, Name { symbol, .. }: Name) {
        if self.scopes.depth() > 0 || self.scopes.lookup(symbol).is_some() {
            return;
        }
        // In the first part, such a meaning is from a declaration in a block.
        let (mut function, mut variable) = (None, None);
        if self.parts.is_later {
            function = self.functions_by_name.remove(&symbol);
            variable = self.program_variables.remove(&symbol);
        }
        self.parts.own.push((symbol, function, variable));
    }

    pub(super) fn is_from_earlier_part(&self, record: RecordId) -> bool {
        record.index() < self.parts.records
    }

    /// A record to read the members into. The tag goes on naming the first, for those that point to it.
    pub(super) fn repeat_record(&mut self, first: RecordId, tag: Name, earlier: Span) -> RecordId {
        let records = &self.tree.types.records;
        let (name, is_union) = (records[first].name.clone(), records[first].is_union);
        let record = self.new_record(None, is_union);
        self.tree.types.records[record].name = name;
        self.parts.repeats.insert(record, (first, tag, earlier));
        record
    }

    /// The record of an earlier part that this one repeats; otherwise itself.
    pub(super) fn as_in_earlier_part(&mut self, record: RecordId) -> RecordId {
        let records = &self.tree.types.records;
        if let Some((first, tag, earlier)) = self.parts.repeats.remove(&record) {
            if records[first] != records[record] {
                self.redefinition(tag, earlier);
            }
            return first;
        }
        let is_plain =
            |id: RecordId| records[id].name.is_none() && !self.records[id.index()].is_wrapper;
        let mut earlier = (0..self.parts.records).map(RecordId::new);
        let same =
            earlier.find(|&it| is_plain(record) && is_plain(it) && records[it] == records[record]);
        same.unwrap_or(record)
    }
}
