//! A case: a program, launches of its kernel, and what each must leave in memory.
//!
//! As text, a case is an OpenCL C file whose `//:` lines hold the launches; docs/evidence.md has
//! the grammar. Written tests, generated programs and reported failures all take this form.

mod read;
mod write;

use crate::scalar::Scalar;
pub(crate) use write::show;

/// The word for each kind of image, with its number of coordinates, in the order in which OpenCL numbers them.
pub const IMAGE_KINDS: [(&str, usize); 6] = [
    ("image", 2),
    ("image3d", 3),
    ("image2d_array", 3),
    ("image1d", 1),
    ("image1d_array", 2),
    ("image1d_buffer", 1),
];

/// Bytes, where `None` stands for one that the promises leave unspecified.
pub type Pattern = Vec<Option<u8>>;

/// A program, and launches of one of its kernels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// The program, without the `//:` lines.
    pub source: String,
    /// How to rewrite it.
    pub settings: Settings,
    /// Each starts from fresh buffers.
    pub launches: Vec<Launch>,
}

/// Options for the validator and the rewriter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The language, if not WebCL.
    pub profile: Option<String>,
    /// Extensions that the host enables. A device without one of them passes the case over.
    pub extensions: Vec<String>,
    /// Macros that the host defines, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The kernel to launch, if not the first.
    pub kernel: Option<String>,
    /// Whether launches report their first stray access.
    pub report_faults: bool,
    /// The loop budget.
    pub loop_budget: Option<u64>,
    /// The kind of host that the source is made for.
    pub form: Form,
    /// The driver that the source is made for, if not the one that runs it.
    pub driver: Option<String>,
    /// Whether guards that were proven needless stay, and report when they fail.
    pub tripwires: bool,
    /// A safety pass to switch off, in a build with the `sabotage` feature.
    pub without: Option<String>,
}

/// What a host tells the rewriter, and so which form of the program it gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// It names its driver, and can launch one work-item for each group.
    #[default]
    Shim,
    /// It names its driver, and launches as the author does.
    Named,
    /// It says nothing of its driver.
    Unknown,
}

impl std::fmt::Display for Form {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One launch, with its expected results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// Work-items in each dimension.
    pub global: Vec<usize>,
    /// Work-items of a group in each dimension.
    pub local: Vec<usize>,
    /// The first global id in each dimension.
    pub offset: Vec<usize>,
    /// The author's arguments.
    pub args: Vec<Arg>,
    /// What the unprotected program does with them.
    pub original: Original,
    /// What the launch must report, if not that all went well.
    pub status: Option<String>,
}

/// What the unprotected program does in a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Original {
    /// Its behaviour is defined, so it gives the same results.
    Same,
    /// It makes an access that Oclgrind must report.
    Faulty,
    /// Nothing is known, and it is not run.
    #[default]
    Undefined,
}

/// A kernel argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    /// A scalar or a vector, as bytes.
    Value(Scalar, Vec<u8>),
    /// A global or constant buffer.
    Buffer(Contents),
    /// The buffer of an earlier argument again, or a sub-buffer over its first bytes.
    Alias {
        /// The earlier argument.
        of: usize,
        /// The sub-buffer's size.
        bytes: Option<usize>,
    },
    /// A null buffer.
    Null,
    /// So many bytes of local memory.
    Local(usize),
    /// An RGBA image.
    Image {
        /// The channel type, as OpenCL names it, without `CL_`.
        channel: String,
        /// One of [`IMAGE_KINDS`].
        kind: &'static str,
        /// Its extent along each coordinate, and 1 along the rest.
        size: [usize; 3],
        /// The pixels, row by row.
        contents: Contents,
    },
    /// A sampler, as the three `CLK_` values that make it, each without that prefix.
    Sampler([String; 3]),
}

/// Memory before and after a launch.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    /// The type to show it as.
    pub element: Scalar,
    /// What the host writes.
    pub before: Vec<u8>,
    /// What the host must read back.
    pub after: Pattern,
}

impl Contents {
    /// Memory that holds `before` and is expected to keep it.
    pub fn new(element: Scalar, before: Vec<u8>) -> Self {
        let after = before.iter().copied().map(Some).collect();
        Self {
            element,
            before,
            after,
        }
    }

    /// Whether memory that was left alone would be refused.
    pub fn must_change(&self) -> bool {
        !self.admits(&self.before)
    }

    /// Whether `found` is what was expected.
    pub fn admits(&self, found: &[u8]) -> bool {
        let mut pairs = self.after.iter().zip(found);
        self.after.len() == found.len() && pairs.all(|(want, got)| want.is_none_or(|b| b == *got))
    }
}

impl Arg {
    /// The memory of a buffer or an image.
    pub fn contents(&self) -> Option<&Contents> {
        match self {
            Arg::Buffer(contents) | Arg::Image { contents, .. } => Some(contents),
            _ => None,
        }
    }

    /// The memory of a buffer or an image, to change.
    pub fn contents_mut(&mut self) -> Option<&mut Contents> {
        match self {
            Arg::Buffer(contents) | Arg::Image { contents, .. } => Some(contents),
            _ => None,
        }
    }
}

impl Launch {
    /// A launch in one dimension.
    pub fn linear(global: usize, local: usize, args: Vec<Arg>) -> Self {
        Self {
            global: vec![global],
            local: vec![local],
            offset: vec![0],
            args,
            ..Self::default()
        }
    }

    /// The size in bytes of the memory that argument `index` points to.
    pub fn size_of(&self, index: usize) -> Option<usize> {
        match &self.args[index] {
            Arg::Buffer(contents) => Some(contents.before.len()),
            Arg::Alias { of, bytes } => bytes.or_else(|| self.size_of(*of)),
            Arg::Null => Some(0),
            Arg::Local(bytes) => Some(*bytes),
            Arg::Value(..) | Arg::Image { .. } | Arg::Sampler(_) => None,
        }
    }
}
