//! The frame: what a kernel shares with its helpers. It holds the table that packed pointers are
//! looked up in, the flags for votes, the loop budget and the status buffer.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::types::{qualifier, space_name};
use super::{Printer, put};
use crate::ir::{
    Access, ExprId, ExprKind, FunctionId, ImageOp, Module, ObjectId, ObjectKind, Space, Stmt, Ty,
    walk,
};

/// Positions in the status buffer, in 32-bit words. Each holds a site plus one, or zero.
pub(crate) const STATUS_FAULT: usize = 0;
pub(crate) const STATUS_BUDGET: usize = 1;
/// The local memory that votes take.
pub(crate) const VOTE_BYTES: u64 = 12;

#[derive(Default)]
pub(super) struct Needs {
    pub table: bool,
    pub votes: bool,
}

impl Needs {
    pub fn of(module: &Module, functions: &[FunctionId]) -> Self {
        let mut needs = Self::default();
        for &id in functions {
            walk::each(&module.functions[id].body, &mut |stmt| {
                needs.votes |= matches!(stmt, Stmt::Vote(..));
                stmt.reads(|root| {
                    module.each_node(root, &mut |kind| {
                        needs.table |= matches!(kind, ExprKind::Lookup(..))
                    })
                });
            });
        }
        needs.table |= module
            .objects
            .iter()
            .any(|(_, object)| object.in_frame && object.space == Space::Private);
        needs
    }
}

/// The objects that a kernel lists in its frame.
pub(crate) fn frame_objects(module: &Module, kernel: FunctionId) -> Vec<ObjectId> {
    let mut listed = module.framed.clone();
    if !listed.is_empty() {
        let reachable: BTreeSet<FunctionId> = module.reachable(kernel).into_iter().collect();
        listed.retain(|&id| {
            module.objects[id]
                .owner()
                .is_none_or(|owner| reachable.contains(&owner))
        });
    }
    listed
}

impl Printer<'_> {
    fn slots(&self) -> BTreeSet<(Space, u16)> {
        self.module
            .framed
            .iter()
            .map(|&id| &self.module.objects[id])
            .map(|object| (object.space, object.tag))
            .collect()
    }

    pub(super) fn frame_type(&mut self) {
        if !self.has_frame {
            return;
        }
        let mut fields = String::from("    uint votes;\n");
        if self.has_votes {
            fields.push_str("    volatile local uint *flags;\n");
        }
        if self.form.options.has_status() {
            fields.push_str("    global uint *status;\n    ulong budget;\n");
        }
        for (space, tag) in self.slots() {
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
    pub(super) fn fill_frame(&mut self, kernel: FunctionId, declared: &[ObjectId]) {
        if !self.has_frame {
            return;
        }
        self.line("_wcl_frame_t _wcl_frame[1] = {{0}};");
        for id in frame_objects(self.module, kernel) {
            let object = &self.module.objects[id];
            match object.kind {
                ObjectKind::Variable(_) if !declared.contains(&id) => {
                    self.declare_object(id);
                    // A forged pointer can reach it before its declaration does.
                    self.push(if object.space == Space::Private {
                        " = {0};"
                    } else {
                        ";"
                    });
                }
                ObjectKind::Data { .. } => drop(self.data.insert(id)),
                _ => {}
            }
            let slot = format!("_wcl_frame->{}{}", space_name(object.space), object.tag);
            self.line(&format!("{slot} = ({}uchar *)", qualifier(object.space)));
            self.object_name(id);
            put!(self.out, "; {slot}_bytes = ");
            match object.kind {
                ObjectKind::Argument { size, .. } => self.reg(size),
                _ => put!(self.out, "{}UL", object.size),
            }
            self.push(";");
        }
        if self.form.options.has_status() {
            self.line(&format!(
                "_wcl_frame->status = _wcl_status; _wcl_frame->budget = {}UL;",
                self.form.options.loop_budget.unwrap_or(0)
            ));
        }
        if self.has_votes && self.module.functions[kernel].syncs {
            let clear = self.clear();
            self.line("local uint _wcl_flags[3];");
            self.line("_wcl_frame->flags = _wcl_flags;");
            self.line(&format!(
                "{clear}((local uchar *)_wcl_flags, {VOTE_BYTES}UL);"
            ));
            self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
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
        for (_, tag) in self.slots().into_iter().filter(|slot| slot.0 == space) {
            let _ = writeln!(
                cases,
                "    case {tag}: return frame->{}{tag}{suffix};",
                space_name(space)
            );
        }
        let result = self.type_name(ty);
        self.support.add(name, |name| format!("{result} {name}(_wcl_frame_t *frame, ulong tag) {{\n    switch (tag) {{\n{cases}    default: return 0;\n    }}\n}}"))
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

    pub(super) fn spend(&mut self) -> String {
        self.support.add("_wcl_spend".into(), |name| {
            format!(
                "int {name}(_wcl_frame_t *frame, uint site) {{
    if (frame->budget != 0) {{ frame->budget -= 1; return 0; }}
    atomic_cmpxchg(frame->status + {STATUS_BUDGET}, 0u, site);
    return 1;
}}"
            )
        })
    }

    /// The first to claim the status buffer fills it in. `read_status` knows the layout.
    fn fault(&mut self, site: usize) {
        let name = self.support.add("_wcl_fault".into(), |name| {
            format!(
                "void {name}(_wcl_frame_t *frame, uint site, ulong tag, ulong index, ulong bytes) {{
    if (atomic_cmpxchg(frame->status + {STATUS_FAULT}, 0u, site) != 0u) return;
    global ulong *words = (global ulong *)frame->status;
    words[1] = tag; words[2] = index; words[3] = bytes;
    words[4] = get_global_id(0); words[5] = get_global_id(1); words[6] = get_global_id(2);
}}"
            )
        });
        put!(self.out, "{name}(_wcl_frame, {}u, ", site + 1);
    }

    pub(super) fn report_access(&mut self, access: &Access, tag: ExprId) {
        self.fault(access.site.index());
        self.expr(tag);
        let saturate = self.saturate();
        put!(self.out, ", {saturate}(");
        self.expr(access.index);
        put!(
            self.out,
            ", {}L) * {}UL + {}UL, ",
            (1 << 62) / access.stride,
            access.stride,
            access.displacement
        );
        self.expr(access.size);
        self.push(")");
    }

    /// For an image, the offset holds the coordinates and the size its dimensions.
    pub(super) fn report_image(&mut self, op: &ImageOp) {
        self.fault(op.site.index());
        self.push("0, ");
        self.apply("as_ulong", &[op.coordinates]);
        self.push(", as_ulong(");
        self.apply("get_image_dim", &[op.image]);
        self.push("))");
    }
}
