//! Errors, on their way to becoming `WebCLException`s.

use napi_derive::napi;
use webcl_shim::ErrorKind;

pub type Result<T> = std::result::Result<T, Failure>;

/// Thrown as an `Error` with these properties, or passed to a callback.
#[napi(object, object_from_js = false)]
pub struct Failure {
    /// The specification's name for it.
    pub code: &'static str,
    pub message: String,
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            code: kind.name(),
            message: message.into(),
        }
    }

    /// The TypeScript half broke a promise, or is of another version.
    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::ImplementationFailure, message)
    }
}

impl From<webcl_shim::Error> for Failure {
    fn from(error: webcl_shim::Error) -> Self {
        Self::new(error.kind(), error.message())
    }
}

impl From<Failure> for napi::JsError<&'static str> {
    fn from(failure: Failure) -> Self {
        napi::Error::new(failure.code, failure.message).into()
    }
}
