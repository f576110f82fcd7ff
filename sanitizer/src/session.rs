//! The library's end of the [channel](crate::channel).

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::channel::{Counts, MESSAGES, Message, SETTINGS, Settings};

pub struct Session {
    pub settings: Settings,
    pub counts: &'static Counts,
    folder: PathBuf,
}

static SESSION: OnceLock<Session> = OnceLock::new();

/// For hooks, which are installed only once there is one.
pub fn session() -> &'static Session {
    SESSION.wait()
}

impl Session {
    pub fn open() -> io::Result<&'static Self> {
        let folder = own_folder().ok_or(io::ErrorKind::NotFound)?;
        let opened = Self {
            settings: serde_json::from_slice(&fs::read(folder.join(SETTINGS))?)?,
            counts: Counts::share(&folder)?,
            folder,
        };
        Ok(SESSION.get_or_init(|| opened))
    }

    pub fn send(&self, message: &Message) {
        let append = || -> io::Result<()> {
            let line = serde_json::to_string(message)? + "\n";
            let mut file = File::options()
                .append(true)
                .open(self.folder.join(MESSAGES))?;
            file.write_all(line.as_bytes())
        };
        // The command may have ended, if this process has outlived the program.
        if append().is_err() {
            let _ = match message {
                Message::Fault(_, fault) => writeln!(io::stderr(), "{}", fault.rendered),
                Message::Notice(notice) => writeln!(io::stderr(), "webcl-run: {}", notice.message),
                Message::Again(..) => Ok(()),
            };
        }
    }
}

fn own_folder() -> Option<PathBuf> {
    let mut info = std::mem::MaybeUninit::uninit();
    // SAFETY: on success `dladdr` fills `info` in, with a name that lasts as long as the library.
    let name = unsafe {
        (libc::dladdr((&raw const SESSION).cast(), info.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(info.assume_init().dli_fname))?
    };
    Some(
        Path::new(OsStr::from_bytes(name.to_bytes()))
            .parent()?
            .into(),
    )
}
