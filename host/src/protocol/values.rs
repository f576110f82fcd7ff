//! The plain values that messages are made of.

use serde::{Deserialize, Serialize};

use super::Failure;

/// The number of an object. None is used twice.
///
/// The caller makes an empty event by choosing a number below zero that it has not used.
pub type Id = i64;

/// The specification's `webcl`, which every instance starts with.
pub const ROOT: Id = 0;

/// The caller's number for a callback. Once its request is sent, it comes back in one [`Notice`].
pub type Ticket = u64;

/// Gives each type what a message needs, and TypeScript a declaration of it.
macro_rules! values {
    ($($item:item)*) => {
        $(
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
            #[serde(rename_all = "camelCase")]
            #[allow(missing_docs, reason = "the fields are named as in the specification")]
            $item
        )*
    };
}

values! {
    /// What the embedder allows and asks for. No message carries it, so a page cannot change it.
    #[derive(Copy, Default)]
    #[serde(default)]
    pub struct Options {
        pub system_info: bool,
        pub report_faults: bool,
        pub loop_budget: Option<u64>,
        pub memory_limit: Option<u64>,
        /// On unless this says otherwise.
        pub emulate_fp16: Option<bool>,
        pub cpu_as_gpu: bool,
        pub offer_html: bool,
    }

    /// The news that a ticket's callback is due, or never will be.
    pub struct Notice {
        pub ticket: Ticket,
        /// False if the request was refused, or the object has been released.
        pub due: bool,
        /// What the work ended in, if it failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub failure: Option<Failure>,
    }

    /// The answer to a query.
    pub enum Info {
        Nothing,
        Flag(bool),
        Number(f64),
        Text(String),
        Sizes([usize; 3]),
        Object(Id),
        Objects(Vec<Id>),
    }

    /// The events that a command waits for, and the empty one that it fills in.
    #[derive(Default)]
    pub struct Events {
        pub wait_list: Vec<Id>,
        pub event: Option<Id>,
    }

    /// Where a box starts, as `[byte, row, slice]`. A pitch of zero means no gaps.
    #[derive(Copy)]
    pub struct Rect {
        pub origin: [usize; 3],
        pub row_pitch: usize,
        pub slice_pitch: usize,
    }

    /// A part of a memory object, and where it lies in a host array.
    #[derive(Copy)]
    pub enum Region {
        Span { buffer: Id, offset: usize, bytes: usize },
        Rect { buffer: Id, device: Rect, host: Rect, size: [usize; 3] },
        Image { image: Id, origin: [usize; 2], size: [usize; 2], pitch: usize },
    }

    /// The work-items of a launch.
    pub struct NdRange {
        pub dimensions: usize,
        pub offset: Option<Vec<usize>>,
        pub global: Vec<usize>,
        pub local: Option<Vec<usize>>,
    }

    /// The format and size of an image.
    #[derive(Copy)]
    pub struct ImageDescriptor {
        pub channel_order: u32,
        pub channel_type: u32,
        pub width: usize,
        pub height: usize,
        pub row_pitch: usize,
    }

    /// A kernel's parameter, as its author declared it.
    pub struct ArgInfo {
        pub name: String,
        pub type_name: String,
        pub address_qualifier: String,
        pub access_qualifier: String,
    }

    /// The outcome of a program's latest validation.
    pub struct Validation {
        pub status: i32,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub errors: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warnings: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub info: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub source: Option<String>,
    }

    /// What an editor shows of a source.
    pub struct Explanation {
        pub remarks: Vec<Remark>,
        /// The safe source, unless the program is rejected.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub source: Option<String>,
    }

    /// A diagnostic, or what became of an access's check.
    pub struct Remark {
        pub kind: RemarkKind,
        pub message: String,
        /// A line and a column, from 1, in characters.
        pub start: [u32; 2],
        pub end: [u32; 2],
    }

    /// What a remark is.
    #[derive(Copy)]
    pub enum RemarkKind {
        Error,
        Warning,
        Proven,
        ProvenAtLaunch,
        Checked,
    }

    /// Something that went wrong in a kernel: a stray access if it has one, or else a spent loop budget.
    pub struct Fault {
        pub message: String,
        pub line: u32,
        pub column: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub access: Option<StrayAccess>,
    }

    /// An access outside its object, in bytes.
    pub struct StrayAccess {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub object: Option<String>,
        pub offset: f64,
        pub width: f64,
        pub size: f64,
        pub work_item: [f64; 3],
    }
}
