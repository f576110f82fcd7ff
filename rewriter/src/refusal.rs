//! Why a valid program is refused.

use webcl_validator::Code;

use crate::ir::Span;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub code: Code,
    pub span: Span,
    pub reason: String,
}

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn unguardable(span: Span, reason: impl Into<String>) -> Self {
        Self {
            code: Code::Unguardable,
            span,
            reason: reason.into(),
        }
    }

    pub fn too_large(span: Span, reason: String) -> Self {
        Self {
            code: Code::RewriteLimit,
            span,
            reason,
        }
    }
}
