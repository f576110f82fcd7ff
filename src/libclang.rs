//! libclang, loaded at run time, as a second opinion on OpenCL C 1.1.
//!
//! It reads files through `#include` and can take its host down, so the command shows it only what
//! the rewriter printed.

use std::ffi::{CStr, CString, c_int, c_ulong};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clang_sys::{
    CXDiagnostic_Error, CXError_Success, CXIndex, CXString, CXTranslationUnit,
    CXTranslationUnit_None, CXUnsavedFile, SharedLibrary,
};

const FILE_NAME: &CStr = c"program.cl";

/// SPIR is the target with 64-bit pointers and every extension.
const ARGUMENTS: [&str; 5] = [
    "-xcl",
    "-cl-std=CL1.1",
    "-target",
    "spir64",
    "-fno-caret-diagnostics",
];

/// libclang, ready for use on this thread.
pub struct Clang {
    index: CXIndex,
    /// An option that names the library's own headers, if they were found.
    headers: Option<String>,
}

impl Clang {
    /// Finds the library, once in the life of the process.
    pub fn load() -> Result<Self, String> {
        static LIBRARY: OnceLock<Option<Arc<SharedLibrary>>> = OnceLock::new();
        let library = LIBRARY.get_or_init(|| clang_sys::load_manually().ok().map(Arc::new));
        let library = library.clone().ok_or(
            "libclang was not found; install it (on Debian, `apt install libclang-dev`), \
             or set LIBCLANG_PATH to its directory",
        )?;
        let path = library.path().to_owned();
        // clang-sys keeps its table of functions per thread.
        clang_sys::set_library(Some(library));
        // SAFETY: the library is loaded on this thread, and the call takes only flags.
        let index = unsafe { clang_sys::clang_createIndex(0, 0) };
        // SAFETY: the string is fresh from the library.
        let banner = unsafe { take_string(clang_sys::clang_getClangVersion()) };
        let headers = header_directory(&path, &banner)
            .map(|directory| format!("-isystem{}", directory.display()));
        Ok(Self { index, headers })
    }

    /// Parses and checks a program. Errors in the program are in the [`Unit`], not in the `Err`.
    pub fn parse(&self, text: &str, arguments: &[&str]) -> Result<Unit<'_>, String> {
        let arguments = ARGUMENTS
            .iter()
            .chain(arguments)
            .copied()
            .chain(self.headers.as_deref())
            .map(CString::new);
        let arguments = arguments
            .collect::<Result<Vec<_>, _>>()
            .map_err(|e| e.to_string())?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let mut file = CXUnsavedFile {
            Filename: FILE_NAME.as_ptr(),
            Contents: text.as_ptr().cast(),
            Length: text.len() as c_ulong,
        };
        let mut raw = std::ptr::null_mut();
        // SAFETY: the index is live, and every pointer is to as many elements as its count says, all
        // of which outlive the call. libclang copies the contents of the file.
        let code = unsafe {
            clang_sys::clang_parseTranslationUnit2(
                self.index,
                FILE_NAME.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as c_int,
                &mut file,
                1,
                CXTranslationUnit_None,
                &mut raw,
            )
        };
        if code != CXError_Success {
            return Err(format!("libclang failed, with the error code {code}"));
        }
        Ok(Unit {
            raw,
            clang: PhantomData,
        })
    }
}

/// Where the headers that declare OpenCL C's types are. libclang looks beside itself, which is
/// wrong where a distribution has moved the library, as Debian does.
fn header_directory(library: &Path, banner: &str) -> Option<PathBuf> {
    let (_, rest) = banner.split_once("version ")?;
    let version = rest
        .split(|c: char| c != '.' && !c.is_ascii_digit())
        .next()?;
    let major = version.split('.').next()?;
    let roots = library.ancestors().skip(1).take(2);
    roots
        .chain([Path::new("/usr/lib")])
        .flat_map(|root| [version, major].map(|name| root.join(format!("clang/{name}/include"))))
        .find(|directory| directory.join("opencl-c-base.h").is_file())
}

impl Drop for Clang {
    fn drop(&mut self) {
        // SAFETY: the index is live, and its units borrow `self`, so they are gone.
        unsafe { clang_sys::clang_disposeIndex(self.index) }
    }
}

/// A parsed program.
pub struct Unit<'a> {
    raw: CXTranslationUnit,
    clang: PhantomData<&'a Clang>,
}

impl Unit<'_> {
    /// The handle, valid while `self` lives.
    pub fn raw(&self) -> CXTranslationUnit {
        self.raw
    }

    /// Each error as `program.cl:line:column: error: message`.
    pub fn errors(&self) -> Vec<String> {
        let position =
            clang_sys::CXDiagnostic_DisplaySourceLocation | clang_sys::CXDiagnostic_DisplayColumn;
        let mut errors = Vec::new();
        // SAFETY: the unit is live, each index is below the count, and each diagnostic and string is
        // disposed of once, after its last use.
        unsafe {
            for index in 0..clang_sys::clang_getNumDiagnostics(self.raw()) {
                let diagnostic = clang_sys::clang_getDiagnostic(self.raw(), index);
                if clang_sys::clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error {
                    errors.push(take_string(clang_sys::clang_formatDiagnostic(
                        diagnostic, position,
                    )));
                }
                clang_sys::clang_disposeDiagnostic(diagnostic);
            }
        }
        errors
    }
}

impl Drop for Unit<'_> {
    fn drop(&mut self) {
        // SAFETY: the unit is live, and nothing else disposes of it.
        unsafe { clang_sys::clang_disposeTranslationUnit(self.raw) }
    }
}

/// Copies and disposes of a string.
///
/// # Safety
///
/// The string must have come from libclang on this thread, and must not be used again.
pub unsafe fn take_string(string: CXString) -> String {
    // SAFETY: the string is live, so its pointer is null or to text that ends in NUL.
    unsafe {
        let pointer = clang_sys::clang_getCString(string);
        let text = match pointer.is_null() {
            true => String::new(),
            false => CStr::from_ptr(pointer).to_string_lossy().into_owned(),
        };
        clang_sys::clang_disposeString(string);
        text
    }
}
