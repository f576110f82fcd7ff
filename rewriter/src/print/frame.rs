//! The frame: what a kernel shares with its helpers. It holds the table that packed pointers are
//! looked up in, the flags for votes, and the status buffer.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::types::{qualifier, space_name};
use super::{Printer, put};
use crate::ir::{Clearing, ExprKind, Kernel, Module, ObjectId, ObjectKind, Space, Stmt, Ty, walk};

/// The local memory that votes take.
pub(crate) const VOTE_BYTES: u64 = 12;

pub(super) struct Frame {
    pub is_needed: bool,
    has_votes: bool,
    /// The space and tag of each object that some kernel lists.
    slots: BTreeSet<(Space, u16)>,
}

impl Frame {
    pub fn of(module: &Module) -> Self {
        let (mut has_votes, mut has_lookups) = (false, false);
        for &id in &module.order {
            let body = &module.functions[id].body;
            has_votes |= walk::any(body, &|stmt| matches!(stmt, Stmt::Vote(..)));
            module.each_node_in(body, &mut |kind| {
                has_lookups |= matches!(kind, ExprKind::Lookup(..))
            });
        }
        let listed = module.kernels.iter().flat_map(|kernel| &kernel.framed);
        let slots: BTreeSet<_> = listed
            .map(|&id| (module.objects[id].space, module.objects[id].tag))
            .collect();
        let holds_variables = slots.iter().any(|slot| slot.0 == Space::Private);
        Self {
            is_needed: has_votes || has_lookups || holds_variables || module.has_status,
            has_votes,
            slots,
        }
    }
}

impl Printer<'_> {
    pub(super) fn frame_type(&mut self) {
        if !self.frame.is_needed {
            return;
        }
        let mut fields = String::from("    uint votes;\n");
        if self.frame.has_votes {
            fields.push_str("    volatile local uint *flags;\n");
        }
        if self.module.has_status {
            fields.push_str("    global uint *status;\n");
        }
        if self.module.has_journal {
            fields.push_str("    ulong launch;\n");
        }
        for &(space, tag) in &self.frame.slots {
            let _ = writeln!(
                fields,
                "    {}uchar *{1}{tag};\n    ulong {1}{tag}_bytes;",
                qualifier(space),
                space_name(space)
            );
        }
        self.support.add("_wcl_frame_t".into(), |name| {
            format!("typedef struct {{\n{fields}}} {name};")
        });
    }

    /// `declared` are the objects that the kernel has declared so far.
    pub(super) fn fill_frame(&mut self, kernel: &Kernel, declared: &[ObjectId]) {
        if !self.frame.is_needed {
            return;
        }
        self.line("_wcl_frame_t _wcl_frame[1] = {{0}};");
        if self.module.null_base != 0 && kernel.framed.len() < self.frame.slots.len() {
            let empty = self.empty_slots();
            self.line(&format!("{empty}(_wcl_frame);"));
        }
        for &id in &kernel.framed {
            let object = &self.module.objects[id];
            if matches!(object.kind, ObjectKind::Variable(_))
                && declared.binary_search(&id).is_err()
            {
                self.declare_object(id);
                // A forged pointer can reach it before its declaration does.
                self.push(if object.space == Space::Private {
                    " = {0};"
                } else {
                    ";"
                });
            }
            let slot = format!("_wcl_frame->{}{}", space_name(object.space), object.tag);
            self.line(&format!("{slot} = ({}uchar *)", qualifier(object.space)));
            let name = self.object_name(id);
            put!(self.out, "{name}; {slot}_bytes = ");
            match object.kind {
                ObjectKind::Argument { size, .. } => self.reg(size),
                _ => put!(self.out, "{}UL", object.size),
            }
            self.push(";");
        }
        if self.module.has_status {
            self.line("_wcl_frame->status = _wcl_status;");
        }
        if self.module.has_journal {
            self.line("_wcl_frame->launch = _wcl_launch;");
        }
        if self.frame.has_votes && self.module.functions[kernel.function].syncs {
            let clear = self.clear(Clearing::OutOfLine, 0);
            self.line("local uint _wcl_flags[3];");
            self.line("_wcl_frame->flags = _wcl_flags;");
            self.line(&format!(
                "{clear}((local uchar *)_wcl_flags, {VOTE_BYTES}UL);"
            ));
            self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
    }

    /// The function that gives every slot the base of no object.
    fn empty_slots(&mut self) -> String {
        let name = "_wcl_empty".to_owned();
        if self.support.has(&name) {
            return name;
        }
        let mut body = String::new();
        for (space, tag) in self.frame.slots.clone() {
            let null = self.null(Ty::Base(space));
            let slot = format!("frame->{}{tag}", space_name(space));
            put!(body, "    {slot} = {null}; {slot}_bytes = 0UL;\n");
        }
        self.support.add(name, |name| {
            format!("void {name}(_wcl_frame_t *frame) {{\n{body}}}")
        })
    }

    /// The function that gives the base, or the size, of the object with some tag.
    pub(super) fn lookup(&mut self, space: Space, ty: Ty) -> String {
        let (column, suffix) = if ty == Ty::ULONG {
            ("bytes", "_bytes")
        } else {
            ("base", "")
        };
        let name = format!("_wcl_{}_{column}", space_name(space));
        if self.support.has(&name) {
            return name;
        }
        let mut cases = String::new();
        for (_, tag) in self.frame.slots.iter().filter(|slot| slot.0 == space) {
            let _ = writeln!(
                cases,
                "    case {tag}: return frame->{}{tag}{suffix};",
                space_name(space)
            );
        }
        // Program-scope data is the same for all kernels, so it needs no slot.
        for (id, object) in self.module.objects.iter() {
            if object.in_frame && object.space == space && object.owner().is_none() {
                let value = match ty {
                    Ty::Base(_) => format!("(constant uchar *){}", self.object_name(id)),
                    _ => format!("{}UL", object.size),
                };
                let _ = writeln!(cases, "    case {}: return {value};", object.tag);
            }
        }
        let result = self.type_name(ty);
        let (nothing, gap) = match ty {
            Ty::Base(_) => (self.null(ty), ""),
            _ => ("0".into(), " "),
        };
        self.support.add(name, |name| format!("{result}{gap}{name}(_wcl_frame_t *frame, ulong tag) {{\n    switch (tag) {{\n{cases}    default: return {nothing};\n    }}\n}}"))
    }

    /// Votes use three flags in turn, so one barrier is enough: a flag is cleared after the barrier
    /// that follows its last reader, and before the one that precedes its next writer.
    pub(super) fn vote(&mut self) -> String {
        self.support.add("_wcl_vote".into(), |name| {
            format!(
                "int {name}(_wcl_frame_t *frame, int on) {{
    uint turn = frame->votes;
    if (on) frame->flags[turn] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    frame->flags[(turn + 2) % 3] = 0;
    frame->votes = (turn + 1) % 3;
    return frame->flags[turn];
}}"
            )
        })
    }
}
