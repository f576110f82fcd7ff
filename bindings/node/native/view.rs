//! Borrows the bytes of a typed array or a `DataView` for the length of one call.
//!
//! The engine is asked where they are at that moment, so an array that has been detached or shrunk
//! shows as the little that is left, whatever its properties claim. No JavaScript runs during a
//! call, so nothing can detach or shrink it meanwhile. Another thread can write to shared memory,
//! but then only data changes: the shim copies what it must check.

use std::ptr::{NonNull, null_mut};

use napi::bindgen_prelude::FromNapiValue;
use napi::{check_status, sys};
use webcl_host::protocol::{Array, Element};

/// A parameter of type `ArrayBufferView`. It must not be kept after the call, and must be the last
/// parameter: converting another could run a getter that a program has put on `Object.prototype`.
pub struct HostArray {
    element: Element,
    bytes: NonNull<[u8]>,
}

impl HostArray {
    pub fn borrow(&mut self) -> Array<'_> {
        // SAFETY: the bytes stay in place during the call (see the module's documentation), and
        // a call takes one array, so nothing else borrows them.
        Array::Unique(self.element, unsafe { self.bytes.as_mut() })
    }
}

/// Node-API's number for `Float16Array`, which older versions lack.
const FLOAT16_ARRAY: sys::napi_typedarray_type = 11;

fn element_type(kind: sys::napi_typedarray_type) -> napi::Result<Element> {
    use sys::TypedarrayType as Kind;
    Ok(match kind {
        Kind::int8_array => Element::I8,
        Kind::uint8_array | Kind::uint8_clamped_array => Element::U8,
        Kind::int16_array => Element::I16,
        // The shim takes a `half` as its bits.
        Kind::uint16_array | FLOAT16_ARRAY => Element::U16,
        Kind::int32_array => Element::I32,
        Kind::uint32_array => Element::U32,
        Kind::bigint64_array => Element::I64,
        Kind::biguint64_array => Element::U64,
        Kind::float32_array => Element::F32,
        Kind::float64_array => Element::F64,
        _ => return Err(napi::Error::from_reason("unknown kind of typed array")),
    })
}

impl FromNapiValue for HostArray {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        let (mut typed, mut kind, mut length, mut data) = (false, -1, 0, null_mut());
        // SAFETY: the caller gives a live value of `env`; these calls check its type, and skip
        // the outputs that are null.
        let status = unsafe {
            sys::napi_is_typedarray(env, value, &mut typed);
            if typed {
                sys::napi_get_typedarray_info(
                    env,
                    value,
                    &mut kind,
                    &mut length,
                    &mut data,
                    null_mut(),
                    null_mut(),
                )
            } else {
                sys::napi_get_dataview_info(
                    env,
                    value,
                    &mut length,
                    &mut data,
                    null_mut(),
                    null_mut(),
                )
            }
        };
        check_status!(status, "expected a typed array or a DataView")?;

        let element = if typed {
            element_type(kind)?
        } else {
            Element::U8
        };
        let bytes = match NonNull::new(data.cast()) {
            Some(start) if length > 0 => {
                NonNull::slice_from_raw_parts(start, length * element.size())
            }
            _ => NonNull::slice_from_raw_parts(NonNull::dangling(), 0),
        };
        Ok(Self { element, bytes })
    }
}
