//! Errors, on their way to becoming `WebCLException`s.

use std::fmt;

use serde::{Deserialize, Serialize};
use webcl_shim::ErrorKind;

/// The reply to a request.
pub type Result<T> = std::result::Result<T, Failure>;

/// A `WebCLException`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// The specification's name for it, such as `INVALID_VALUE`.
    pub name: String,
    /// What caused it.
    pub message: String,
    /// Whether the instance is lost, so that every later call fails in the same way.
    pub lost: bool,
}

impl Failure {
    /// A failure of one call.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            name: kind.name().into(),
            message: message.into(),
            lost: false,
        }
    }

    /// The end of an instance.
    pub(crate) fn loss(kind: ErrorKind, why: impl fmt::Display) -> Self {
        Self {
            lost: true,
            ..Self::new(kind, format!("this WebCL instance is lost: {why}"))
        }
    }

    /// The end of an instance that its embedder has closed.
    pub fn closed() -> Self {
        Self::loss(ErrorKind::InvalidOperation, "it was closed")
    }

    /// The end of an instance that never began.
    pub fn unstarted(cause: impl fmt::Display) -> Self {
        let why = format!("cannot start its process: {cause}");
        Self::loss(ErrorKind::ImplementationFailure, why)
    }

    /// The peer broke the protocol, or is of another version.
    pub(crate) fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::ImplementationFailure, message)
    }
}

impl From<webcl_shim::Error> for Failure {
    fn from(error: webcl_shim::Error) -> Self {
        Self::new(error.kind(), error.message())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.message)
    }
}

// As `Display`, so that `unwrap` and `?` in `main` show a build log as lines.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
