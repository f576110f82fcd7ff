//! The buffer through which a launch reports a stray access or a spent loop budget.

use webcl_validator::Diagnostic;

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
    /// How many bytes it spanned.
    pub width: u64,
    /// The size of the object in bytes.
    pub size: u64,
    /// The work-item's global id.
    pub work_item: [u64; 3],
    /// All of that with the source line, like a compile error.
    pub diagnostic: Diagnostic,
}
