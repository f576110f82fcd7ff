//! The host's function that supplies included files.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::{io, ptr};

use super::{CL_SUCCESS, array};

/// `clv_resolver`.
pub(super) type Callback =
    unsafe extern "system" fn(*mut c_void, *const c_char, *mut *const u8, *mut usize) -> i32;

pub(super) struct Resolver {
    pub callback: Callback,
    pub user_data: *mut c_void,
}

// SAFETY: the header asks for a function and data that can be used from any thread.
unsafe impl Send for Resolver {}
// SAFETY: likewise, and from as many at once as validate with these options.
unsafe impl Sync for Resolver {}

impl webcl_validator::Resolver for Resolver {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let (mut text, mut length) = (ptr::null(), 0);
        // SAFETY: the host's own function, with pointers that last for the call.
        let code = unsafe {
            (self.callback)(
                self.user_data,
                path.as_ptr(),
                &raw mut text,
                &raw mut length,
            )
        };
        if code != CL_SUCCESS {
            return Err(io::Error::other(format!("the host gave the error {code}")));
        }
        // SAFETY: the header asks for null, or `length` bytes that last until the next call.
        Ok(unsafe { array(text, length) }
            .filter(|_| !text.is_null())
            .map(<[u8]>::to_vec))
    }
}
