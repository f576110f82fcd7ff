//! Queries about the log.

use std::ffi::c_char;
use std::ops::Range;

use webcl_validator::{Code, Diagnostic};

use super::{Error, Handle, Out, Result, Text, count, give, guard, open, status, string, truth};
use webcl_clv_engine::{Level, Message};

/// `clv_location`.
#[repr(C)]
struct Location {
    offset: u64,
    length: u64,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

fn entry(program: Handle<'_>, message: u32) -> Result<&Message> {
    let entry = open(program)?.log.get(message as usize);
    entry.ok_or(Error::InvalidValue)
}

fn line(program: Handle<'_>, message: u32) -> Result<Range<usize>> {
    let line = entry(program, message)?.line();
    line.ok_or(Error::InvalidOperation)
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramLogMessageCount(program: Handle<'_>) -> i32 {
    count(|| Ok(open(program)?.log.len()))
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramLogMessageLevel(program: Handle<'_>, message: u32) -> Level {
    entry(program, message).map_or(Level::Error, |entry| entry.level)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramLogMessageText(
    program: Handle<'_>,
    message: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(&entry(program, message)?.text))
}

#[unsafe(no_mangle)]
extern "C" fn clvProgramLogMessageHasSource(program: Handle<'_>, message: u32) -> u32 {
    truth(|| Ok(entry(program, message)?.location.is_some()))
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramLogMessageSourceOffset(program: Handle<'_>, message: u32) -> i64 {
    guard(|| line(program, message)).map_or_else(|error| error as i64, |line| line.start as i64)
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramLogMessageSourceLen(program: Handle<'_>, message: u32) -> usize {
    guard(|| line(program, message)).map_or_else(|error| error as usize, |line| line.len())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramLogMessageSourceText(
    program: Handle<'_>,
    message: u32,
    offset: i64,
    length: usize,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| {
        line(program, message)?;
        let source = entry(program, message)?.source.text().as_bytes();
        // An offset outside the source gives the empty string, as it did.
        let rest = usize::try_from(offset).ok().and_then(|at| source.get(at..));
        let rest = rest.unwrap_or_default();
        text.set(&rest[..length.min(rest.len())])
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramLog(
    program: Handle<'_>,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| {
        let diagnostics = open(program)?.diagnostics.iter();
        text.set(diagnostics.map(Diagnostic::render).collect::<String>())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramLogMessageCode(
    program: Handle<'_>,
    message: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(entry(program, message)?.code.as_str()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramLogMessageFile(
    program: Handle<'_>,
    message: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(entry(program, message)?.source.name()))
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramLogMessageLocation(
    program: Handle<'_>,
    message: u32,
    location_ret: Out<'_, Location>,
) -> i32 {
    status(|| {
        let location = entry(program, message)?.location;
        let location = location.ok_or(Error::InvalidOperation)?;
        let location = Location {
            offset: location.range().start as u64,
            length: location.range().len() as u64,
            line: location.line(),
            column: location.column(),
            end_line: location.end_line(),
            end_column: location.end_column(),
        };
        give(location_ret, location)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvExplainCode(
    code: *const c_char,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string, and for `buf_size` bytes or null.
        let (code, text) = unsafe { (string(code)?, Text::new(buf_size, buf, size_ret)) };
        let code = Code::from_name(code).ok_or(Error::InvalidValue)?;
        text.set(code.explanation())
    })
}
