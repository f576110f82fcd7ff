//! The journal: a status buffer that many launches of a kernel share, with an entry for each site.
//!
//! It has a header and then the entries, of [`Status::BYTES`] each. An entry holds a count, the details
//! of its first fault as a status buffer would, and the number of that launch.

use webcl_validator::hir::SourceMap;
use webcl_validator::{Code, Diagnostic};

use crate::ir::{FunctionId, Module, Site, SiteKind};
use crate::print::{JOURNAL_ENTRY, STATUS_FAULT};
use crate::status::{self, number};
use crate::{Fault, Status};

/// The journal of one kernel. The host zeroes it, and passes it at the kernel's
/// [`status_index`](crate::KernelInfo::status_index), followed by the number of the launch, a `ulong`
/// that counts from 1.
#[derive(Clone, Copy, Debug)]
pub struct Journal<'a> {
    pub(crate) module: &'a Module,
    pub(crate) sources: &'a SourceMap,
    pub(crate) kernel: FunctionId,
}

/// A place at which something went wrong, as it did the first time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// A stray access, a divergent barrier or a spent loop budget.
    pub diagnostic: Diagnostic,
    /// For an access: its details, and whether it writes.
    pub access: Option<(Fault, bool)>,
    /// The global id. A spent budget has none.
    pub work_item: Option<[u64; 3]>,
    /// The number that the host gave the launch.
    pub launch: u64,
    /// How often it happened, modulo 2^32.
    pub count: u64,
}

impl Journal<'_> {
    /// This much of its start says whether it [is empty](Self::is_empty).
    pub const HEADER_BYTES: usize = 4 * (STATUS_FAULT + 1);

    /// Whether a form may write to its journal. If not, a null buffer will do.
    pub fn is_kept_by(source: &str) -> bool {
        source.contains(JOURNAL_ENTRY)
    }

    /// Whether nothing has been recorded.
    pub fn is_empty(header: &[u8]) -> bool {
        number(header, STATUS_FAULT, 4) == 0
    }

    /// The size of the buffer.
    pub fn bytes(&self) -> usize {
        (self.module.sites.len() + 1) * Status::BYTES
    }

    /// What its contents say, in the order of the launches.
    pub fn read(&self, bytes: &[u8]) -> Vec<Finding> {
        let entries = bytes.chunks(Status::BYTES).skip(1);
        let mut findings: Vec<_> = (self.module.sites.iter().zip(entries))
            .filter_map(|((_, &site), entry)| self.finding(site, entry))
            .collect();
        findings.sort_by_cached_key(|it| (it.launch, it.diagnostic.order()));
        findings
    }

    fn finding(&self, site: Site, entry: &[u8]) -> Option<Finding> {
        // A count may have wrapped to zero, so it is the launch that shows an entry to be in use.
        let launch = Some(number(entry, 7, 8)).filter(|&launch| launch > 0)?;
        let count = u64::from((number(entry, 0, 4) as u32).wrapping_sub(1)) + 1;
        let words @ [.., x, y, z] = [1, 2, 3, 4, 5, 6].map(|at| number(entry, at, 8));
        let (diagnostic, access) = match site.kind {
            SiteKind::Loop => (status::budget_spent(self.sources, site), None),
            SiteKind::Barrier => {
                let message = "only part of a work-group reached this barrier".to_owned();
                let note = format!("work-item ({x}, {y}, {z}) skipped it; the others went on");
                let diagnostic =
                    (self.sources).diagnostic(Code::DivergentBarrier, site.span, message);
                (diagnostic.with_note(note), None)
            }
            SiteKind::Memory { writes, .. } | SiteKind::Image { writes, .. } => {
                let fault = status::fault(self.module, self.sources, self.kernel, site, words)?;
                (fault.diagnostic.clone(), Some((fault, writes)))
            }
        };
        Some(Finding {
            diagnostic,
            access,
            work_item: (site.kind != SiteKind::Loop).then_some([x, y, z]),
            launch,
            count,
        })
    }
}
