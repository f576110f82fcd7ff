//! The buffer through which a launch reports a stray access or a spent loop budget.

use webcl_validator::hir::SourceMap;
use webcl_validator::{Code, Diagnostic};

use crate::ir::{FunctionId, Module, Site, SiteId, SiteKind, Space};
use crate::print::{STATUS_BUDGET, STATUS_FAULT, STATUS_TRIPPED};

/// What a launch left in its status buffer.
///
/// With [`report_faults`](crate::Options::report_faults) or a
/// [`loop_budget`](crate::Options::loop_budget), each kernel has one more parameter, at
/// [`status_index`](crate::KernelInfo::status_index): a global buffer of [`Status::BYTES`] bytes that
/// the host zeroes before the launch and hands to
/// [`read_status`](crate::Rewritten::read_status) afterwards.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Status {
    /// The first stray access.
    pub fault: Option<Fault>,
    /// Points at a loop that was running when a work-item's budget ran out.
    pub budget_spent: Option<Diagnostic>,
    /// With [tripwires](crate::Options::tripwires): an access that was wrongly proven safe.
    #[doc(hidden)]
    pub tripped: Option<Diagnostic>,
}

impl Status {
    /// The size of the buffer.
    pub const BYTES: usize = 64;
}

/// An access that was dropped, or gave zero.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The name of the object that the pointer came from; `None` if it had no object.
    pub object: Option<String>,
    /// Where the access began, in bytes from the object's start.
    pub offset: i64,
    /// How many bytes it spanned. For an image this, `offset` and `size` are 0, and the diagnostic
    /// gives the pixel.
    pub width: u64,
    /// The size of the object in bytes.
    pub size: u64,
    /// The work-item's global id.
    pub work_item: [u64; 3],
    /// All of that with the source line, like a compile error.
    pub diagnostic: Diagnostic,
}

/// Reads a status buffer. Any contents are safe to read; a site that does not exist is no report.
pub(crate) fn read(
    module: &Module,
    sources: &SourceMap,
    kernel: FunctionId,
    bytes: &[u8],
) -> Status {
    let number = |at, width| number(bytes, at, width);
    let site = |word: usize| {
        let index = (number(word, 4) as usize).checked_sub(1)?;
        (index < module.sites.len()).then(|| module.sites[SiteId::new(index)])
    };
    let budget_spent = site(STATUS_BUDGET).map(|site| budget_spent(sources, site));
    let words = [1, 2, 3, 4, 5, 6].map(|at| number(at, 8));
    Status {
        fault: site(STATUS_FAULT).and_then(|site| fault(module, sources, kernel, site, words)),
        budget_spent,
        tripped: site(STATUS_TRIPPED).map(|site| {
            let message = "a guard that was proven needless has failed".to_owned();
            sources.diagnostic(Code::StrayAccess, site.span, message)
        }),
    }
}

/// The `at`th integer of `width` bytes, as far as it is there.
pub(crate) fn number(bytes: &[u8], at: usize, width: usize) -> u64 {
    let bytes = bytes.iter().skip(at * width).take(width);
    bytes
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub(crate) fn budget_spent(sources: &SourceMap, site: Site) -> Diagnostic {
    let message = "the loop budget ran out in this loop".to_owned();
    sources
        .diagnostic(Code::LoopBudget, site.span, message)
        .with_note("the work-item left every loop from then on, so the results are incomplete")
}

pub(crate) fn fault(
    module: &Module,
    sources: &SourceMap,
    kernel: FunctionId,
    site: Site,
    [tag, offset, size, x, y, z]: [u64; 6],
) -> Option<Fault> {
    let verb = |writes| if writes { "write" } else { "read" };
    let (object, width, writes, message) = match site.kind {
        SiteKind::Loop | SiteKind::Barrier => return None,
        SiteKind::Image { writes, axes } => {
            let ([at_x, at_y], [width, height], [at_z, depth]) =
                (halves(offset), halves(size), halves(tag));
            let (pixel, extents) = (&[at_x, at_y, at_z][..axes], &[width, height, depth][..axes]);
            let list = |numbers: &[i32], gap| {
                numbers
                    .iter()
                    .map(i32::to_string)
                    .collect::<Vec<_>>()
                    .join(gap)
            };
            let message = if pixel
                .iter()
                .zip(extents)
                .any(|(at, &extent)| !(0..extent).contains(at))
            {
                let what = if writes { "write to" } else { "read of" };
                format!(
                    "stray {what} pixel ({}) of an image of {}",
                    list(pixel, ", "),
                    list(extents, " by ")
                )
            } else {
                format!(
                    "this {} does not suit the image's channel type",
                    verb(writes)
                )
            };
            (None, 0, writes, message)
        }
        SiteKind::Memory {
            space,
            width,
            align,
            writes,
        } => {
            // A null buffer is no object.
            let object = object_name(module, kernel, space, tag).filter(|_| size > 0);
            let (what, start) = (
                format!(
                    "{} of {width} byte{}",
                    verb(writes),
                    if width == 1 { "" } else { "s" }
                ),
                offset as i64,
            );
            let is_inside = offset.checked_add(width).is_some_and(|end| end <= size);
            let message = match &object {
                None => format!("stray {what} through a pointer that has no object"),
                Some(name) if is_inside && offset % align != 0 => {
                    format!("{what} at offset {start} of `{name}` is not aligned to {align} bytes")
                }
                Some(name) if is_inside => {
                    format!("{what} at offset {start} of `{name}` is outside its vector")
                }
                Some(name) => {
                    format!("stray {what} at offset {start} of `{name}`, which has {size} bytes")
                }
            };
            (object, width, writes, message)
        }
    };
    let outcome = if writes {
        "the write was dropped"
    } else {
        "the read gave zero"
    };
    let diagnostic = sources
        .diagnostic(Code::StrayAccess, site.span, message)
        .with_note(format!("in work-item ({x}, {y}, {z}); {outcome}"));
    let (offset, size) = if width == 0 {
        (0, 0)
    } else {
        (offset as i64, size)
    };
    Some(Fault {
        object,
        offset,
        width,
        size,
        work_item: [x, y, z],
        diagnostic,
    })
}

fn halves(pair: u64) -> [i32; 2] {
    [pair as i32, (pair >> 32) as i32]
}

fn object_name(module: &Module, kernel: FunctionId, space: Space, tag: u64) -> Option<String> {
    let is_foreign = |object: &crate::ir::Object| matches!(object.kind, crate::ir::ObjectKind::Argument { kernel: owner, .. } if owner != kernel);
    let (_, object) = module.objects.iter().find(|(_, object)| {
        tag != 0 && u64::from(object.tag) == tag && object.space == space && !is_foreign(object)
    })?;
    Some(if object.name.is_empty() {
        "(unnamed)".to_owned()
    } else {
        object.name.to_string()
    })
}
