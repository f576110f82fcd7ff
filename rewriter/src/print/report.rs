//! What a kernel writes to its status buffer, or to its journal. `status.rs` and `journal.rs` read it.

use super::{Printer, put};
use crate::ir::{ExprId, Report, SiteId, SiteKind, Space};

/// Positions in the status buffer, in 32-bit words. Each holds a site plus one, or zero.
pub(crate) const STATUS_FAULT: usize = 0;
pub(crate) const STATUS_BUDGET: usize = 1;
pub(crate) const STATUS_TRIPPED: usize = 14;
/// A kernel that does not name this never writes to its journal.
pub(crate) const JOURNAL_ENTRY: &str = "_wcl_journal";

const DETAILS: &str = "ulong tag, ulong x, ulong y, ulong z, ulong offset, ulong size";
const FILL_IN: &str = "words[1] = tag; words[2] = offset; words[3] = size;
    words[4] = x; words[5] = y; words[6] = z;";

impl Printer<'_> {
    /// A call that fills a site's entry in, or if that has been done only counts.
    fn journal(&mut self, details: &str, suffix: &str) -> String {
        let attribute = if suffix.is_empty() {
            ""
        } else {
            "__attribute__((noinline)) "
        };
        let name = self
            .support
            .add(format!("{JOURNAL_ENTRY}{suffix}"), |name| {
                format!(
                "{attribute}void {name}(global uint *status, ulong launch, uint site, {DETAILS}) {{
    global uint *count = status + 16 * (ulong)site;
    if (atomic_inc(count) != 0u) return;
    global ulong *words = (global ulong *)count;
    status[{STATUS_FAULT}] = 1u; words[7] = launch;
    {FILL_IN}
}}"
            )
            });
        format!("{name}(frame->status, frame->launch, site, {details})")
    }

    /// Records a site in a word of the status buffer, unless another has been. In a journal, that word
    /// holds the last launch that has.
    pub(super) fn report_site(&mut self, word: usize, site: SiteId) {
        let body = match self.module.has_journal {
            true => format!(
                "if (atomic_xchg(frame->status + word, (uint)frame->launch) != (uint)frame->launch) {}",
                self.journal("0, 0, 0, 0, 0, 0", "")
            ),
            false => "atomic_cmpxchg(frame->status + word, 0u, site)".to_owned(),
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

    /// Without a journal, the first to claim the status buffer fills it in.
    pub(super) fn fault(&mut self, site: SiteId, report: Report, place: [ExprId; 2]) {
        let (module, kind) = (self.module, self.module.sites[site].kind);
        let is_private = matches!(
            kind,
            SiteKind::Memory {
                space: Space::Private,
                ..
            }
        );
        let is_apart = module.has_journal && module.outlines_private_faults && is_private;
        let suffix = if is_apart { "_apart" } else { "" };
        let body = match module.has_journal {
            true => self.journal("tag, x, y, z, offset, size", suffix) + ";",
            false => format!(
                "if (atomic_cmpxchg(frame->status + {STATUS_FAULT}, 0u, site) != 0u) return;
    global ulong *words = (global ulong *)frame->status;
    {FILL_IN}"
            ),
        };
        let name = self.support.add(format!("_wcl_fault{suffix}"), |name| {
            format!("void {name}(_wcl_frame_t *frame, uint site, {DETAILS}) {{\n    {body}\n}}")
        });
        put!(self.out, "{name}(_wcl_frame, {}u, ", site.index() + 1);
        self.list(&[&report.values[..], &place].concat());
        self.push(")");
    }
}
