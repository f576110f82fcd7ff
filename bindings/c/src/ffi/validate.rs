//! Making programs, their verdict and output, and releasing them.

use std::ffi::{c_char, c_void};
use std::ptr;

use webcl_validator::Source;

use super::options::Options;
use super::{
    CL_SUCCESS, Error, Handle, Out, Result, Text, array, guard, offer, open, output, status, string,
};
use webcl_clv_engine::{Output, Program, Settings};

/// The file name in the log if the host gives none.
const NAMELESS: &str = "<source>";

/// `clv_program_status`, without `CLV_PROGRAM_VALIDATING`.
#[repr(C)]
enum Verdict {
    Illegal = 1,
    AcceptedWithWarnings = 2,
    Accepted = 3,
}

/// `CL_CALLBACK` is `__stdcall` on Windows, and nothing elsewhere.
type Notify = unsafe extern "system" fn(*mut Program, *mut c_void);

#[unsafe(no_mangle)]
extern "C" fn clvGetVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvValidate(
    source: *const c_char,
    extensions: *const *const c_char,
    defines: *const *const c_char,
    notify: Option<Notify>,
    user_data: *mut c_void,
    errcode_ret: Out<'_, i32>,
) -> *mut Program {
    let program = create(errcode_ret, || {
        // SAFETY: the header asks for a string and for two lists of strings that end in null.
        let (source, extensions, defines) =
            unsafe { (string(source)?, strings(extensions)?, strings(defines)?) };
        validate(NAMELESS, source, Settings::khronos(&extensions, &defines))
    });
    if let Some(notify) = notify.filter(|_| !program.is_null()) {
        // SAFETY: the host's own function. It may release the program, which is not touched again.
        unsafe { notify(program, user_data) };
    }
    program
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvValidateWithOptions(
    name: *const c_char,
    source: *const u8,
    length: usize,
    options: Option<&Options>,
    errcode_ret: Out<'_, i32>,
) -> *mut Program {
    create(errcode_ret, || {
        // SAFETY: the header asks for a string or null.
        let name = (!name.is_null()).then(|| unsafe { string(name) });
        // SAFETY: the header asks for `length` bytes.
        let source = unsafe { array(source, length) }.ok_or(Error::InvalidValue)?;
        let source = str::from_utf8(source).map_err(|_| Error::InvalidValue)?;
        let settings = options.map(Options::settings).unwrap_or_default();
        validate(name.unwrap_or(Ok(NAMELESS))?, source, settings)
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvReleaseProgram(program: Option<Box<Program>>) {
    status(|| {
        drop(program);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramStatus(program: Handle<'_>) -> Verdict {
    match program.filter(|program| program.output.is_some()) {
        None => Verdict::Illegal,
        Some(program) if program.log.is_empty() => Verdict::Accepted,
        Some(_) => Verdict::AcceptedWithWarnings,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramValidatedSource(
    program: Handle<'_>,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(open(program)?.output.as_ref().map_or("", Output::source)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramManifest(
    program: Handle<'_>,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(output(program)?.rewritten.manifest().to_json()))
}

fn validate(name: &str, source: &str, settings: Settings) -> Result<Program> {
    if source.is_empty() {
        return Err(Error::InvalidValue);
    }
    Ok(Program::new(Source::new(name, source), settings)?)
}

fn create(errcode_ret: Out<'_, i32>, make: impl FnOnce() -> Result<Program>) -> *mut Program {
    let (program, code) = match guard(make) {
        Ok(program) => (Box::into_raw(Box::new(program)), CL_SUCCESS),
        Err(error) => (ptr::null_mut(), error as i32),
    };
    offer(errcode_ret, code);
    program
}

/// # Safety
///
/// `list` is null, or points to strings that last for `'a` and then to a null pointer.
unsafe fn strings<'a>(mut list: *const *const c_char) -> Result<Vec<&'a str>> {
    let mut all = Vec::new();
    // SAFETY: the walk stops at the null pointer that ends the list.
    unsafe {
        while !list.is_null() && !list.read().is_null() {
            all.push(string(list.read())?);
            list = list.add(1);
        }
    }
    Ok(all)
}
