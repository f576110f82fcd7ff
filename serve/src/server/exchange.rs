//! A call and its reply, as bytes. Both transports carry the same; `browser/wire.ts` is the other end.
//!
//! ```text
//! call     a frame of JSON, `Call`      then the array, if the request reads it
//! reply    a frame of JSON, the reply   then the rows of the array that were written, packed
//! ```

use serde::Deserialize;
use webcl_host::protocol::{Array, Element, Failure, Request, Result, decode, encode, frame};
use webcl_shim::ErrorKind;

use super::instances::Instances;

/// The most bytes of an array in one call.
const MAX_ARRAY: usize = 256 << 20;
/// The most bytes in a call.
pub const MAX_CALL: usize = MAX_ARRAY + (1 << 20);

#[derive(Deserialize)]
struct Call {
    instance: String,
    request: Request,
    /// The type of the array, if there is one.
    element: Option<Element>,
    /// The length of an array that is to be written, and so is not sent.
    room: Option<usize>,
}

/// Blocks until it has the reply: the frame, and the rows. Those are in `room`, which may be used again.
pub fn exchange<'a>(
    instances: &Instances,
    call: &[u8],
    room: &'a mut Vec<u8>,
) -> (Vec<u8>, &'a [u8]) {
    let (reply, written) = answer(instances, call, room)
        .unwrap_or_else(|failure| (encode(&Result::<()>::Err(failure)), 0));
    let mut head = Vec::new();
    frame::write(&mut head, &reply).expect("a reply is shorter than 4 GiB");
    (head, &room[..written])
}

fn answer(instances: &Instances, mut data: &[u8], room: &mut Vec<u8>) -> Result<(String, usize)> {
    let text = frame::read(&mut data).map_err(|cause| {
        let why = format!("a message is malformed: {cause}");
        Failure::new(ErrorKind::ImplementationFailure, why)
    })?;
    let call: Call = decode(&text)?;
    let instance = instances.get(&call.instance).ok_or_else(Failure::closed)?;
    let mut turn = instance.turn.blocking_lock();
    *turn += 1;

    let length = call.room.unwrap_or(0);
    if length > MAX_ARRAY {
        let why = format!("one call can move at most {} MiB", MAX_ARRAY >> 20);
        return Err(Failure::new(ErrorKind::OutOfHostMemory, why));
    }
    if room.len() < length {
        *room = vec![0; length];
    }
    let array = match (call.element, call.room) {
        (None, _) => Array::None,
        (Some(element), None) => Array::Shared(element, data),
        (Some(element), Some(_)) => Array::Unique(element, &mut room[..length]),
    };
    let reply = instance.host.answer(&call.request, array);

    let written = call.request.output(reply.as_bytes())?;
    let mut packed = 0;
    for row in written
        .and_then(|rows| rows.within(length))
        .into_iter()
        .flatten()
    {
        let start = packed;
        packed += row.len();
        if row.start != start {
            room.copy_within(row, start);
        }
    }
    Ok((reply, packed))
}
