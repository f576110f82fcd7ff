//! The two languages, and all that one of them forbids and the other has.
//!
//! The other stages read all of OpenCL C 1.2, and ask here before they accept a [`Construct`].

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::quote;

/// Which language programs are in. Either is rewritten to keep every promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// What a browser accepts: OpenCL C 1.1 with the restrictions of WebCL.
    #[default]
    WebCl,
    /// All of OpenCL C 1.2.
    OpenCl12,
}

impl Profile {
    /// Every profile.
    pub const ALL: &'static [Profile] = &[Profile::WebCl, Profile::OpenCl12];

    /// `webcl` or `CL1.2`.
    pub fn name(self) -> &'static str {
        match self {
            Profile::WebCl => "webcl",
            Profile::OpenCl12 => "CL1.2",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes [`Profile::name`] in any case.
impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = Profile::ALL.iter().copied();
        all.find(|profile| name.eq_ignore_ascii_case(profile.name()))
            .ok_or_else(|| UnknownProfile(name.to_owned()))
    }
}

/// A name that is not that of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownProfile(String);

impl fmt::Display for UnknownProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = quote(&self.0);
        write!(f, "unknown profile {name}; there are `webcl` and `CL1.2`")
    }
}

impl std::error::Error for UnknownProfile {}
