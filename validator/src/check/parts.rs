//! Linking: a program whose parts were compiled apart is read as one, a part after the other.
//!
//! Each part starts with an empty program scope. Functions and `constant` variables are shared by name,
//! unless they are `static` or only `inline`. A struct that a later part defines again must be the same,
//! and those without a tag are one type if their members are the same.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Name};
use crate::hir::{FunctionId, Record, RecordId, Span, VarId};
use crate::token::Symbol;
use crate::{Options, Source};

#[derive(Default)]
pub(super) struct Parts {
    /// For each part that is still to come, last first: whether its constants are single-precision.
    to_come: Vec<bool>,
    /// The part in hand is not the first.
    is_later: bool,
    untagged: FxHashMap<Record, RecordId>,
    /// How many records the earlier parts have.
    records: usize,
    /// The names that are this part's own, each with what it means to the others.
    own: FxHashMap<Symbol, (Option<FunctionId>, Option<VarId>)>,
    /// Those of them that are `inline` and not `static`, and have meant nothing before.
    inline: FxHashSet<Symbol>,
    /// For a tagged record that is being defined again: the first one, and both places.
    repeats: FxHashMap<RecordId, (RecordId, Name, Span)>,
}

impl Checker<'_> {
    pub fn expect_parts(&mut self, later: &[(&Source, &Options)]) {
        let flags = later.iter().rev().map(|it| it.1.single_precision_constants);
        self.parts.to_come = flags.collect();
    }

    pub fn next_part(&mut self) {
        for (name, (function, variable)) in self.parts.own.drain() {
            self.functions_by_name.remove(&name);
            self.program_variables.remove(&name);
            self.functions_by_name.extend(function.map(|it| (name, it)));
            self.program_variables.extend(variable.map(|it| (name, it)));
        }
        self.scopes.keep_only_records();
        self.parts.records = self.records.len();
        self.parts.is_later = true;
        self.parts.inline.clear();
        self.single_precision_constants = self.parts.to_come.pop().unwrap_or_default();
    }

    /// Before a name is declared `static` or `inline`.
    pub fn keep_to_part(&mut self, Name { symbol, .. }: Name, is_static: bool) {
        if !self.is_linked() || self.scopes.depth() > 0 || self.scopes.lookup(symbol).is_some() {
            return;
        }
        // In the first part, such a meaning is from a declaration in a block.
        let (mut function, mut variable) = (None, None);
        if self.parts.is_later {
            function = self.functions_by_name.remove(&symbol);
            variable = self.program_variables.remove(&symbol);
        }
        self.parts.own.insert(symbol, (function, variable));
        if !is_static && function.is_none() {
            self.parts.inline.insert(symbol);
        }
    }

    /// Before a name is declared in any other way, which makes an `inline` definition an external one.
    pub fn share_with_parts(&mut self, Name { symbol, .. }: Name) {
        if self.is_linked() && self.scopes.depth() == 0 && self.parts.inline.remove(&symbol) {
            self.parts.own.remove(&symbol);
        }
    }

    fn is_linked(&self) -> bool {
        self.parts.is_later || !self.parts.to_come.is_empty()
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
        if !self.is_linked()
            || records[record].name.is_some()
            || self.records[record.index()].is_wrapper
        {
            return record;
        }
        *self
            .parts
            .untagged
            .entry(records[record].clone())
            .or_insert(record)
    }
}
