//! What a kernel writes to its status buffer, or to its journal. `status.rs` and `journal.rs` read it.

use super::{Printer, put};
use crate::ir::{Access, ImageKind, ImageOp, Report, SiteId, image_extents};

/// Positions in the status buffer, in 32-bit words. Each holds a site plus one, or zero.
pub(crate) const STATUS_FAULT: usize = 0;
pub(crate) const STATUS_BUDGET: usize = 1;
pub(crate) const STATUS_TRIPPED: usize = 14;
/// A kernel that does not name this never writes to its journal.
pub(crate) const JOURNAL_ENTRY: &str = "_wcl_journal_entry";

impl Printer<'_> {
    /// The function that gives a site's entry to the first who asks for it, and counts the others.
    /// A count stops at 2^31, so that it cannot wrap.
    fn journal_entry(&mut self) -> String {
        self.support.add(JOURNAL_ENTRY.into(), |name| {
            format!(
                "global ulong *{name}(_wcl_frame_t *frame, uint site) {{
    global uint *count = frame->status + 16 * (ulong)site;
    if (*count >> 31 || atomic_inc(count) != 0u) return 0;
    frame->status[{STATUS_FAULT}] = 1u;
    ((global ulong *)count)[7] = frame->launch;
    return (global ulong *)count;
}}"
            )
        })
    }

    /// Records a site in a word of the status buffer, unless another has been.
    pub(super) fn report_site(&mut self, word: usize, site: SiteId) {
        let claim = "atomic_cmpxchg(frame->status + word, 0u, site)";
        let body = match self.module.has_journal {
            true => format!("if ({claim} == 0u) {}(frame, site)", self.journal_entry()),
            false => claim.to_owned(),
        };
        let name = self.support.add("_wcl_report".into(), |name| {
            format!("void {name}(_wcl_frame_t *frame, uint word, uint site) {{ {body}; }}")
        });
        put!(
            self.out,
            "{name}(_wcl_frame, {word}u, {}u)",
            site.index() + 1
        );
    }

    /// The first to claim the status buffer, or the site's entry, fills it in. The offset and the size
    /// are still to be printed.
    fn fault(&mut self, site: SiteId, report: Option<Report>) {
        let claim = match self.module.has_journal {
            true => format!(
                "global ulong *words = {}(frame, site);\n    if (!words) return;",
                self.journal_entry()
            ),
            false => format!(
                "if (atomic_cmpxchg(frame->status + {STATUS_FAULT}, 0u, site) != 0u) return;
    global ulong *words = (global ulong *)frame->status;"
            ),
        };
        let name = self.support.add("_wcl_fault".into(), |name| {
            format!(
                "void {name}(_wcl_frame_t *frame, uint site, ulong tag, ulong x, ulong y, ulong z, ulong offset, ulong size) {{
    {claim}
    words[1] = tag; words[2] = offset; words[3] = size;
    words[4] = x; words[5] = y; words[6] = z;
}}"
            )
        });
        put!(self.out, "{name}(_wcl_frame, {}u, ", site.index() + 1);
        report.iter().for_each(|report| self.list(&report.values));
        self.push(", ");
    }

    pub(super) fn report_skip(&mut self, site: SiteId, report: Report) {
        self.fault(site, Some(report));
        self.push("0UL, 0UL)");
    }

    pub(super) fn report_access(&mut self, access: &Access) {
        self.fault(access.site, access.report);
        let (clamp, stride) = (self.clamp_offset(), access.stride);
        put!(self.out, "{clamp}(");
        self.expr(access.index);
        put!(
            self.out,
            ", {}L) * {stride}UL + {}UL, ",
            (1 << 62) / stride,
            access.displacement
        );
        self.expr(access.size);
        self.push(")");
    }

    /// For an image, the offset holds the coordinates and the size its dimensions.
    pub(super) fn report_image(&mut self, op: &ImageOp) {
        self.fault(op.site, op.report);
        if op.shape == ImageKind::D2 {
            self.apply("as_ulong", &[op.coordinates]);
            self.push(", as_ulong(");
            self.apply("get_image_dim", &[op.image]);
            return self.push("))");
        }
        // The tag holds a third axis. Of a first that is alone, the second is a copy.
        let lanes = self.module.ty(op.coordinates).lanes();
        self.push(if lanes == 1 {
            "as_ulong((int2)(as_int("
        } else {
            "as_ulong((("
        });
        self.expr(op.coordinates);
        self.push(if lanes == 1 { ")))" } else { ").s01))" });
        self.push(", as_ulong((int2)(");
        for (axis, extent) in image_extents(op.shape).iter().take(2).enumerate() {
            self.push(if axis == 0 { "(int)" } else { ", (int)" });
            self.apply(extent.name(), &[op.image]);
        }
        self.push(")))");
    }
}
