//! Names. The author's end in an underscore, as `i_` or `i_2_`, which no keyword or built-in does.
//! Those that a driver links by also begin `_wcl_`, as all of ours do. Kernels have their entry names.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::entry::{ascii, is_plain};
use crate::ir::{FunctionId, Module, ObjectId, ObjectKind, Part, RegId, RowId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entity {
    Reg(RegId),
    Object(ObjectId),
    Row(RowId),
    Function(FunctionId),
}

#[derive(Default)]
struct Scope {
    names: FxHashMap<Entity, String>,
    taken: FxHashSet<String>,
    /// How often each stem has been used.
    uses: FxHashMap<String, usize>,
}

pub(super) struct Names<'a> {
    entries: FxHashSet<&'a str>,
    program: Scope,
    function: Scope,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            entries: module.kernels.iter().map(|it| it.entry.as_str()).collect(),
            program: Scope::default(),
            function: Scope::default(),
        }
    }

    pub fn enter_function(&mut self) {
        self.function = Scope::default();
    }

    /// Names a size parameter as the Khronos validator does.
    pub fn name_size(&mut self, reg: RegId, pointer: &str, ordinal: usize) {
        let name = match is_plain(pointer) {
            true => format!("_wcl_{pointer}_size"),
            false => format!("_wcl_{ordinal}_size"),
        };
        self.function.names.insert(Entity::Reg(reg), name);
    }

    fn get(&mut self, entity: Entity, is_linked: bool, name: &str, suffix: &str) -> &str {
        let scope = if is_linked {
            &mut self.program
        } else {
            &mut self.function
        };
        let vacant = match scope.names.entry(entity) {
            Entry::Occupied(known) => return known.into_mut(),
            Entry::Vacant(vacant) => vacant,
        };
        let name = ascii(name);
        let name = name.trim_matches('_');
        let prefix = match name.bytes().next() {
            None if is_linked => "_wcl_unnamed",
            _ if is_linked => "_wcl_",
            None => "t",
            // It could be a header's guard, or no identifier.
            Some(b'A'..=b'Z') if name.len() > 4 && name == name.to_uppercase() => "v_",
            Some(b'0'..=b'9') => "v_",
            Some(_) => "",
        };
        let stem = format!("{prefix}{name}{suffix}");
        let uses = scope.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let candidate = match *uses {
                _ if stem == "t" && name.is_empty() => format!("t{uses}_"),
                1 => format!("{stem}_"),
                _ => format!("{stem}_{uses}_"),
            };
            if !self.entries.contains(candidate.as_str()) && scope.taken.insert(candidate.clone()) {
                return vacant.insert(candidate);
            }
        }
    }
}

impl Printer<'_> {
    pub(super) fn reg(&mut self, id: RegId) {
        let reg = &self.module.regs[id];
        let suffix = match reg.part {
            None => "",
            Some(Part::Base) => "_base",
            Some(Part::Size) => "_size",
            Some(Part::Tag) => "_tag",
            Some(Part::Bytes) => "_bytes",
            Some(Part::Index) => "_index",
        };
        self.out += self.names.get(Entity::Reg(id), false, &reg.name, suffix);
    }

    pub(super) fn object_name(&mut self, id: ObjectId) -> String {
        let object = &self.module.objects[id];
        let is_data = matches!(object.kind, ObjectKind::Data { .. });
        if is_data {
            self.data.insert(id);
        }
        self.names
            .get(Entity::Object(id), is_data, &object.name, "")
            .to_owned()
    }

    pub(super) fn row_name(&mut self, id: RowId) {
        self.out += self
            .names
            .get(Entity::Row(id), false, &self.module.rows[id].name, "_row");
    }

    pub(super) fn function_name(&mut self, id: FunctionId) {
        self.out += self.names.get(
            Entity::Function(id),
            true,
            &self.module.functions[id].name,
            "",
        );
    }
}
