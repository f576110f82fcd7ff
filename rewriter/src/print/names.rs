//! Names. A variable has its author's, with an underscore after it if a driver may have a use for that.
//! What a driver links by begins `_wcl_`, as all of ours do, and ends in an underscore, as none of ours
//! does. Kernels have their entry names.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Printer, hints};
use crate::entry::{ascii, is_free, is_plain};
use crate::ir::{Function, FunctionId, Module, ObjectId, ObjectKind, Part, RegId, RowId};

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
    hints: FxHashMap<RegId, String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            entries: module.kernels.iter().map(|it| it.entry.as_str()).collect(),
            program: Scope::default(),
            function: Scope::default(),
            hints: FxHashMap::default(),
        }
    }

    pub fn enter_function(&mut self, module: &Module, function: &Function) {
        self.hints = hints::of(module, function);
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
        let hint = match entity {
            Entity::Reg(reg) => self.hints.get(&reg),
            _ => None,
        };
        let name = ascii(hint.map_or(name, |it| it));
        let name = name.trim_matches('_');
        let prefix = match (entity, name.bytes().next()) {
            (_, None) if is_linked => "_wcl_unnamed",
            (Entity::Row(_), None) => "_wcl_tmp",
            (Entity::Row(_), _) => "_wcl_",
            _ if is_linked => "_wcl_",
            (_, None) => "tmp",
            // It could be a header's guard, or no identifier.
            (_, Some(b'A'..=b'Z')) if name.len() > 4 && name == name.to_uppercase() => "v_",
            (_, Some(b'0'..=b'9')) => "v_",
            _ => "",
        };
        let stem = format!("{prefix}{name}{suffix}");
        let uses = scope.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let mut candidate = match *uses {
                1 => stem.clone(),
                _ => format!("{stem}_{uses}"),
            };
            if !matches!(entity, Entity::Row(_)) && !is_free(&candidate) {
                candidate.push('_');
            }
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
            Some(Part::Index) if reg.name.ends_with("_index") => "",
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
