//! Writing, without a panic on a closed pipe and without half a file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use webcl_validator::printable;

use crate::inputs::Input;

/// Writes to standard error. If that fails, there is nobody left to tell.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Reports a problem that is not in a program.
pub fn complain(problem: &str) {
    to_stderr(&format!("error: {}\n", printable(problem)));
}

pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Where `-o` points, which must not be at one of the inputs.
    pub fn new(path: Option<&Path>, inputs: &[Input]) -> Result<Self, String> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::Stdout);
        };
        if path.is_file()
            && let Ok(target) = path.canonicalize()
            && let mut sources = inputs
                .iter()
                .filter_map(|input| input.path()?.canonicalize().ok())
            && sources.any(|source| source == target)
        {
            return Err(format!(
                "`-o` would overwrite the input `{}`",
                path.display()
            ));
        }
        Ok(Self::File(path.to_owned()))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), String> {
        let (result, name) = match self {
            Self::Stdout => {
                let mut stdout = io::stdout().lock();
                let result = stdout.write_all(bytes).and_then(|()| stdout.flush());
                (result, "standard output".to_owned())
            }
            Self::File(path) => (replace(path, bytes), format!("`{}`", path.display())),
        };
        match result {
            // A reader that has seen enough, such as `head`, does not change the verdict.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write {name}: {error}"))
            }
            _ => Ok(()),
        }
    }
}

/// Writes a new file beside `path`, and renames it into place.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
    {
        // A device or a pipe must stay what it is.
        return fs::write(path, bytes);
    }
    // A link stays too, and its target is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    // Opened like any new file, so that the umask decides its permissions.
    let mut file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        if existing.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
