//! The two languages, and all that one of them forbids and the other has.
//!
//! The other stages read all of OpenCL C 1.2, and ask here before they accept a [`Construct`].

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::quote;
use crate::{Code, Extension};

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

/// What OpenCL C 1.2 has and WebCL has not. Names are in backticks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Construct<'a> {
    Goto,
    Static {
        in_function: bool,
    },
    Extern,
    /// A parameter of a kernel, with its type.
    StructArgument(&'a str),
    KernelCall(&'a str),
    /// `!`, `&&` or `||`, and the floating-point type that it is given.
    FloatLogic(&'a str, &'a str),
    /// `CLK_ADDRESS_NONE`, and a sampler that means it.
    AddressNone,
    NoAddressing,
    /// An identifier of this many characters.
    LongIdentifier(usize),
    /// A type by its name: `event_t`, or an image that is not 2D.
    Type(&'a str),
    /// A function of OpenCL C 1.2 by its name.
    Function(&'a str),
    SamplerlessRead(&'a str),
    /// `({ ... });` as a whole statement. It is in no standard, but drivers take it.
    ParenthesizedBlock,
}

/// Why a program is refused.
pub(crate) struct Refusal {
    pub code: Code,
    pub message: String,
    pub help: &'static str,
}

/// WebCL 1.0, 4.3: identifiers have fewer than 256 characters.
pub(crate) const LONGEST_IDENTIFIER: usize = 255;

impl Profile {
    /// Whether a host can enable an extension for programs in this language.
    pub fn has_extension(self, extension: Extension) -> bool {
        self == Profile::OpenCl12 || matches!(extension, Extension::Fp16 | Extension::Fp64)
    }

    /// Whether the types, functions and macros that OpenCL C 1.2 declares are there.
    pub(crate) fn declares_1_2(self) -> bool {
        self == Profile::OpenCl12
    }

    /// Whether a program must ask for an extension that the host has enabled.
    pub(crate) fn needs_pragma(self, extension: Extension) -> bool {
        self == Profile::WebCl || extension == Extension::Fp16
    }

    /// Whether the pragma for an extension that is not there is only a warning.
    pub(crate) fn ignores_missing_extensions(self) -> bool {
        self == Profile::OpenCl12
    }

    /// The message for something that came with another version of OpenCL.
    pub(crate) fn too_new(self, what: &str, version: &str) -> String {
        match self {
            Profile::WebCl => format!("{what} is from OpenCL {version}, and WebCL is based on 1.1"),
            Profile::OpenCl12 => {
                format!("{what} is from OpenCL {version}, and the language is OpenCL C 1.2")
            }
        }
    }

    /// `None` if the language has the construct.
    pub(crate) fn refusal(self, construct: Construct<'_>) -> Option<Refusal> {
        if self == Profile::OpenCl12 {
            return None;
        }
        let later = |what: &str| self.too_new(what, "1.2");
        let (code, message, help) = match construct {
            Construct::Goto => (
                Code::Goto,
                "WebCL does not allow `goto`".into(),
                "use a loop with `break` or `continue`, a flag, or a function with `return`",
            ),
            Construct::Static { in_function: true } => (
                Code::LaterVersion,
                later("`static`"),
                "delete it; nothing keeps its value between calls, and a fixed table can be `constant`",
            ),
            Construct::Static { .. } => (
                Code::LaterVersion,
                later("`static`"),
                "delete it; the program is compiled alone, so nothing changes",
            ),
            Construct::Extern => (
                Code::LaterVersion,
                later("`extern`"),
                "delete it, and define everything in this program",
            ),
            Construct::StructArgument(ty) => (
                Code::StructArgument,
                format!("WebCL cannot pass {ty} to a kernel by value"),
                "pass a `constant` or `global` pointer to it, or its members one by one",
            ),
            Construct::KernelCall(name) => (
                Code::KernelCall,
                format!("{name} is a kernel, and WebCL lets only the host call one"),
                "move its body to an ordinary function, and call that from both",
            ),
            Construct::FloatLogic(symbol, ty) => (
                Code::LaterVersion,
                format!("`{symbol}` takes {ty} only from OpenCL 1.2 on"),
                "compare it with zero: `x != 0.0f`, or `x == 0.0f` for `!x`",
            ),
            Construct::AddressNone => (
                Code::AddressNone,
                "WebCL does not allow `CLK_ADDRESS_NONE`".into(),
                "use `CLK_ADDRESS_CLAMP_TO_EDGE`, which is the same inside the image",
            ),
            Construct::NoAddressing => (
                Code::AddressNone,
                "this sampler has no addressing mode, which means `CLK_ADDRESS_NONE`".into(),
                "add `| CLK_ADDRESS_CLAMP_TO_EDGE`",
            ),
            Construct::LongIdentifier(length) => (
                Code::LongIdentifier,
                format!(
                    "this identifier has {length} characters, and WebCL allows {LONGEST_IDENTIFIER}"
                ),
                "use a shorter name",
            ),
            Construct::SamplerlessRead(name) => (
                Code::LaterVersion,
                later(&format!("{name} without a sampler")),
                "pass a sampler of `CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST` as the second argument",
            ),
            Construct::ParenthesizedBlock => (
                Code::Unsupported,
                STATEMENT_EXPRESSION.into(),
                "use a function",
            ),
            Construct::Type(name) => match name {
                "image3d_t" => (
                    Code::Image3d,
                    "WebCL has no 3D images".into(),
                    "keep the volume in a buffer, or its slices side by side in an `image2d_t`",
                ),
                "event_t" => (
                    Code::AsyncCopy,
                    "WebCL has no asynchronous copies, and so no `event_t`".into(),
                    COPY_IN_A_LOOP,
                ),
                "image1d_t" | "image1d_buffer_t" => (
                    Code::LaterVersion,
                    later(&quote(name)),
                    "use a buffer, or an `image2d_t` of height 1",
                ),
                "image1d_array_t" | "image2d_array_t" => (
                    Code::LaterVersion,
                    later(&quote(name)),
                    "put the layers in one `image2d_t`",
                ),
                _ => return None,
            },
            Construct::Function(name) => {
                let absent = || format!("WebCL does not have `{name}`");
                match name {
                    "async_work_group_copy" | "async_work_group_strided_copy" => {
                        (Code::AsyncCopy, absent(), COPY_IN_A_LOOP)
                    }
                    "wait_group_events" => (
                        Code::AsyncCopy,
                        absent(),
                        "after copying in a loop, call `barrier`",
                    ),
                    "get_image_depth" => (
                        Code::Image3d,
                        format!("WebCL has no 3D images, and so no `{name}`"),
                        "keep the volume in a buffer or in a 2D image",
                    ),
                    "printf" => (
                        Code::LaterVersion,
                        later(&quote(name)),
                        "write the values to a buffer and print them on the host",
                    ),
                    "popcount" => (
                        Code::LaterVersion,
                        later(&quote(name)),
                        "count with `for (n = 0; x; x &= x - 1) n++;`",
                    ),
                    "get_image_array_size" => (
                        Code::LaterVersion,
                        later(&quote(name)),
                        "pass each layer as an `image2d_t`",
                    ),
                    _ => return None,
                }
            }
        };
        Some(Refusal {
            code,
            message,
            help,
        })
    }
}

pub(crate) const STATEMENT_EXPRESSION: &str =
    "statements within an expression are an extension of GNU C";

const COPY_IN_A_LOOP: &str = "copy in a loop over `get_local_id(0)`, then call `barrier`";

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
