//! The extensions that the shim offers. A driver's own never show.

/// One WebCL extension.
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
    const ALL: [Self; 6] = [
        Self::Fp16,
        Self::Fp64,
        Self::ValidationInfo,
        Self::SystemInfo,
        Self::HtmlImage,
        Self::HtmlVideo,
    ];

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

/// A set of extensions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Extensions(u8);

impl Extensions {
    pub(crate) fn with(self, extension: Extension, present: bool) -> Self {
        Self(self.0 | u8::from(present) << extension as u8)
    }

    pub(crate) fn has(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u8 != 0
    }

    /// Those that are in every one of `sets`; none if there are no sets.
    pub(crate) fn common(sets: impl Iterator<Item = Self>) -> Self {
        sets.reduce(|a, b| Self(a.0 & b.0)).unwrap_or_default()
    }

    /// The member called `name`. Case is ignored, as in WebGL.
    pub(crate) fn find(self, name: &str) -> Option<Extension> {
        self.iter()
            .find(|extension| extension.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        self.iter().map(Extension::name).collect()
    }

    fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL
            .into_iter()
            .filter(move |&extension| self.has(extension))
    }
}
