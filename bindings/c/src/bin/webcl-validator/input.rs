//! Reading the program, and the files that `-include` puts before it.
//!
//! Those files are chosen by whoever runs the command, so their own `#include` lines are followed.
//! The program's never are: the validator refuses them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use webcl_validator::Source;

/// Reading stops here, far beyond what the validator accepts, so that no input is endless.
const MOST_BYTES: usize = 64 << 20;

/// The decoded text of a file, or for `-` of the standard input.
pub(crate) fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let mut drain = |input: &mut dyn Read| input.take(MOST_BYTES as u64).read_to_end(&mut bytes);
    let result = if path == Path::new("-") {
        drain(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| drain(&mut file))
    };
    result.map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
    Ok(Source::from_bytes("", &bytes).text().to_owned())
}

/// Appends the first file called `name` in the directories, with the files that it includes.
pub(crate) fn include(name: &Path, directories: &[&Path], text: &mut String) -> Result<(), String> {
    let path = find(name, directories.iter().copied())
        .ok_or_else(|| format!("cannot find `{}` to include", name.display()))?;
    append(path, directories, &mut Vec::new(), text)
}

/// `open` holds the files that are being appended, to which a cycle adds nothing.
fn append(
    path: PathBuf,
    directories: &[&Path],
    open: &mut Vec<PathBuf>,
    text: &mut String,
) -> Result<(), String> {
    if open.contains(&path) || text.len() > MOST_BYTES {
        return Ok(());
    }
    open.push(path.clone());
    for line in read(&path)?.lines() {
        let places = path.parent().into_iter().chain(directories.iter().copied());
        match included(line).and_then(|name| find(name, places)) {
            Some(inner) => append(inner, directories, open, text)?,
            None => *text += line,
        }
        text.push('\n');
    }
    open.pop();
    Ok(())
}

/// The file that a line names, if it is an `#include`.
fn included(line: &str) -> Option<&Path> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let operand = directive.strip_prefix("include")?.trim_start();
    let (name, _) = operand.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some(Path::new(name))
}

fn find<'a>(name: &Path, directories: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let mut places = directories.map(|directory| directory.join(name));
    places.find(|path| path.is_file())?.canonicalize().ok()
}
