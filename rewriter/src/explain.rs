//! What each access costs, for authors.

use webcl_validator::Location;

/// One access to memory or to an image, as one kernel reaches it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// The kernel's name.
    pub kernel: String,
    /// Where the access is written.
    pub location: Location,
    /// Its source text.
    pub text: String,
    /// Whether it writes.
    pub writes: bool,
    /// What became of its check.
    pub verdict: Verdict,
}

/// What became of a check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It can never fail, and is in no form of the kernel.
    Proven,
    /// Launches that meet this condition, given in the author's names, run without it.
    ProvenAtLaunch(String),
    /// It stays, for this reason.
    Checked(String),
}
