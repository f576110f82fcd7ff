//! The answers to `getInfo` and its kin.

use crate::error::{Error, error};
use crate::{Buffer, Context, Device, Platform, Program, Queue};

/// The answer to a query. Its variant is fixed by the query, as the specification's tables say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Info {
    /// `null`
    Null,
    /// `CLboolean`
    Bool(bool),
    /// `CLint`: a build status or an execution status.
    Int(i32),
    /// `CLuint`, `CLulong` or `CLenum`
    UInt(u64),
    /// `DOMString`
    String(String),
    /// One size for each dimension.
    Sizes([usize; 3]),
    /// `WebCLPlatform`
    Platform(Platform),
    /// `WebCLDevice`
    Device(Device),
    /// `sequence<WebCLDevice>`
    Devices(Vec<Device>),
    /// `WebCLContext`
    Context(Context),
    /// `WebCLCommandQueue`
    Queue(Queue),
    /// `WebCLBuffer`
    Buffer(Buffer),
    /// `WebCLProgram`
    Program(Program),
}

impl Info {
    /// The number, if this is a [`Info::UInt`].
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::UInt(value) => Some(*value),
            _ => None,
        }
    }

    /// The text, if this is a [`Info::String`].
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn size(value: usize) -> Self {
        Self::UInt(value as u64)
    }

    pub(crate) fn number(value: impl Into<u32>) -> Self {
        Self::UInt(value.into().into())
    }

    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::String(text.into())
    }
}

/// The error for a `name` that `object` does not answer.
pub(crate) fn unknown_query(object: &str, name: u32) -> Error {
    error!(
        InvalidValue,
        "name is {name:#x}, which is not a query of {object}"
    )
}
