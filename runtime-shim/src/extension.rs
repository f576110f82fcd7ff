//! The extensions that the shim offers. A driver's own never show.

use enumflags2::{BitFlags, bitflags};

/// One WebCL extension.
#[bitflags]
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    Fp16,
    Fp64,
    ValidationInfo,
    SystemInfo,
    HtmlImage,
    HtmlVideo,
}

impl Extension {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fp16 => "KHR_fp16",
            Self::Fp64 => "KHR_fp64",
            Self::ValidationInfo => "WEBCL_validation_info",
            Self::SystemInfo => "WEBCL_system_info",
            Self::HtmlImage => "WEBCL_html_image",
            Self::HtmlVideo => "WEBCL_html_video",
        }
    }
}

pub(crate) type Extensions = BitFlags<Extension>;

/// Those that are in every one of `sets`; none if there are no sets.
pub(crate) fn common(sets: impl Iterator<Item = Extensions>) -> Extensions {
    sets.reduce(|a, b| a & b).unwrap_or_default()
}

/// The member called `name`. Case is ignored, as in WebGL.
pub(crate) fn find(set: Extensions, name: &str) -> Option<Extension> {
    set.iter().find(|it| it.name().eq_ignore_ascii_case(name))
}

pub(crate) fn names(set: Extensions) -> Vec<&'static str> {
    set.iter().map(Extension::name).collect()
}
