//! The messages between a WebCL program and whatever holds its objects.
//!
//! A message is JSON, so that a page needs no library to speak it. A request names a method of
//! [`Host`](crate::Host) and lists its arguments, and gets one reply:
//!
//! ```text
//! {"create_sub_buffer":[7,1,0,256]}
//! {"Ok":9}
//! {"Err":{"name":"INVALID_VALUE","message":"...","lost":false}}
//! ```
//!
//! Bulk data is never in the JSON. A request may have one [`Array`] beside it, and each transport
//! moves those bytes in its own best way. A request with a [`Ticket`] is also answered later, by a
//! [`Notice`].

mod array;
mod failure;
pub mod frame;
mod messages;
#[cfg(test)]
mod typescript;
mod values;

pub use array::{Array, Element, Rows};
pub use failure::{Failure, Result};
pub use messages::Request;
pub use values::*;

/// A reply or a notice, as it is sent.
pub fn encode(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("messages have no maps, so JSON can hold them all")
}

/// Reads a message from a peer that is not trusted. Memory is linear in `text`.
pub fn decode<T: serde::de::DeserializeOwned>(text: &[u8]) -> Result<T> {
    serde_json::from_slice(text).map_err(|cause| {
        // The cause may quote any amount of the text.
        Failure::internal(format!(
            "a message is malformed: {:.200}",
            cause.to_string()
        ))
    })
}
