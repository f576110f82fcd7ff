//! The files through which the command and the library talk, in the library's own folder.
//!
//! Every process of the application appends to one file and counts in another, so what it has said
//! outlasts a crash, and does not depend on what it does with its own descriptors.
#![allow(missing_docs)]

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};

/// [`Settings`], as JSON.
pub const SETTINGS: &str = "settings";
/// A [`Message`] on each line, as JSON.
pub const MESSAGES: &str = "messages";
const COUNTS: &str = "counts";

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub strict: bool,
    pub loop_budget: Option<u64>,
    /// The libraries that the application's loader may open.
    pub drivers: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// With a key that is the same for each report of one place.
    Fault(u64, Box<Fault>),
    /// The fault with this key has happened so many times more.
    Again(u64, u64),
    Notice(Notice),
}

/// The first fault at a place. The names of the fields are keys of the JSON log.
#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub code: String,
    pub message: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub kernel: String,
    pub launch: u64,
    pub work_item: Option<[u64; 3]>,
    pub access: Option<Access>,
    pub count: u64,
    pub rendered: String,
}

#[derive(Serialize, Deserialize)]
pub struct Access {
    pub writes: bool,
    pub object: Option<String>,
    pub offset: i64,
    pub width: u64,
    pub size: u64,
}

/// Something that cannot be protected.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub cause: Cause,
    pub message: String,
    /// Lines that follow the message: a diagnostic, or advice.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Binary,
    NoSource,
    Language,
    Source,
    Device,
    SharedMemory,
    CommandBuffer,
    Launch,
}

impl Cause {
    pub fn notice(self, message: impl Into<String>, detail: impl Into<String>) -> Notice {
        Notice {
            cause: self,
            message: message.into(),
            detail: detail.into(),
        }
    }
}

/// Launches, over all processes.
#[repr(C)]
#[derive(Serialize)]
pub struct Counts {
    #[serde(skip)]
    pub numbered: AtomicU64,
    pub checked: AtomicU64,
    pub unprotected: AtomicU64,
    pub refused: AtomicU64,
    /// Those of the checked ones whose journals have not been read.
    pub unread: AtomicU64,
}

impl Counts {
    /// The counts in a folder. They start at zero.
    pub fn share(folder: &Path) -> io::Result<&'static Self> {
        let mut options = File::options();
        let file = (options.read(true).write(true).create(true)).open(folder.join(COUNTS))?;
        file.set_len(size_of::<Self>() as u64)?;
        let map = Box::leak(Box::new(memmap2::MmapRaw::map_raw(&file)?));
        // SAFETY: the mapping is never removed, is aligned and large enough, and is only used atomically.
        Ok(unsafe { &*map.as_ptr().cast() })
    }
}
