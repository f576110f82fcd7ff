//! A call and its reply, as bytes. Both transports carry the same; `browser/wire.ts` is the other end.
//!
//! ```text
//! call     a frame of JSON, `Call`      then the array, if the request reads it
//! reply    a frame of JSON, the reply   then the rows of the array that were written, packed
//! ```

use std::iter;
use std::time::Instant;

use hyper::body::Bytes;
use serde::Deserialize;
use webcl_host::protocol::{Array, Element, Failure, Request, Result, decode, encode, frame};
use webcl_shim::ErrorKind;

use super::budget::{Budget, Held};
use super::instances::Instances;

/// The most bytes of an array in one call.
const MAX_ARRAY: usize = 256 << 20;
/// The most bytes in a call.
pub const MAX_CALL: usize = MAX_ARRAY + (1 << 20);
/// How many times its length a call's text can take while it is decoded and passed on.
const TEXT_COPIES: usize = 8;

/// Each piece of a reply but the last is a multiple of this. Base64 takes three bytes at a time,
/// and a browser copies shared memory byte by byte unless both sides are aligned to eight.
const UNIT: usize = 24;
/// A long reply goes in pieces, so that the page copies one while the next is on its way.
/// In Chromium, pieces of 256 KiB are an eighth slower, and those of 1 MiB get fresh memory each.
const PIECE: usize = (384 << 10) / UNIT * UNIT;

#[derive(Deserialize)]
struct Call {
    instance: String,
    request: Request,
    /// The type of the array, if there is one.
    element: Option<Element>,
    /// The length of an array that is to be written, and so is not sent.
    room: Option<usize>,
}

/// A call that arrives in pieces. If there is no memory for it, they are dropped, and it is refused.
pub struct Arrival {
    call: Result<Held>,
    /// The bytes that are still to come.
    pub missing: usize,
}

impl Arrival {
    pub fn new(instances: &Instances, length: usize) -> Self {
        Self {
            call: instances.budget.zeros(length),
            missing: length,
        }
    }

    /// What goes beyond the length that was announced is left out.
    pub fn push(&mut self, piece: &[u8]) {
        let count = piece.len().min(self.missing);
        if let Ok(Held { bytes, .. }) = &mut self.call {
            let start = bytes.len() - self.missing;
            bytes[start..][..count].copy_from_slice(&piece[..count]);
        }
        self.missing -= count;
    }

    /// Blocks until it has the reply. With `only`, no other instance can be called.
    pub fn answer(self, instances: &Instances, only: Option<&str>) -> Reply {
        let mut reply = (self.call).and_then(|call| answer(instances, only, &call.bytes));
        loop {
            match reply {
                Ok(reply) => return reply,
                // If it is too long as well, the next failure is short.
                Err(failure) => {
                    let text = encode(&Result::<()>::Err(failure));
                    reply = Reply::new(text, Bytes::new(), &instances.budget);
                }
            }
        }
    }
}

pub struct Reply {
    head: Bytes,
    rows: Bytes,
}

impl Reply {
    fn new(mut text: String, rows: Bytes, budget: &Budget) -> Result<Self> {
        let framed = size_of::<u32>() + text.len();
        text.extend(iter::repeat_n(' ', framed.next_multiple_of(UNIT) - framed));
        let mut head = budget.zeros(size_of::<u32>() + text.len())?;
        frame::write(&mut head.bytes[..], &text).expect("there is room for it");
        let head = Bytes::from_owner(head);
        Ok(Self { head, rows })
    }

    pub fn len(&self) -> usize {
        self.head.len() + self.rows.len()
    }

    pub fn into_pieces(self) -> impl Iterator<Item = Bytes> {
        [self.head, self.rows].into_iter().flat_map(|mut rest| {
            iter::from_fn(move || (!rest.is_empty()).then(|| rest.split_to(rest.len().min(PIECE))))
        })
    }
}

fn answer(instances: &Instances, only: Option<&str>, mut data: &[u8]) -> Result<Reply> {
    let text = frame::read(&mut data).map_err(|cause| {
        let why = format!("a message is malformed: {cause}");
        Failure::new(ErrorKind::ImplementationFailure, why)
    })?;
    let _decoded = instances.budget.share(text.len(), TEXT_COPIES)?;
    let call: Call = decode(&text)?;
    let instance = (instances.get(&call.instance))
        .filter(|_| only.is_none_or(|name| name == call.instance))
        .ok_or_else(Failure::closed)?;

    let length = call.room.unwrap_or(0);
    if length > MAX_ARRAY {
        let why = format!("one call can move at most {} MiB", MAX_ARRAY >> 20);
        return Err(Failure::new(ErrorKind::OutOfHostMemory, why));
    }
    let mut room = instances.budget.zeros(length)?;
    let array = match (call.element, call.room) {
        (None, _) => Array::None,
        (Some(element), None) => Array::Shared(element, data),
        (Some(element), Some(_)) => Array::Unique(element, &mut room.bytes),
    };
    let mut turn = instance.turn.blocking_lock();
    let reply = instance.host.answer(&call.request, array);
    *turn = Instant::now();
    drop(turn);

    let written = call.request.output(reply.as_bytes())?;
    let rows = written.and_then(|rows| rows.within(length));
    let mut packed = 0;
    for row in rows.into_iter().flatten() {
        let start = packed;
        packed += row.len();
        if row.start != start {
            room.bytes.copy_within(row, start);
        }
    }
    let rows = Bytes::from_owner(room).slice(..packed);
    Reply::new(reply, rows, &instances.budget)
}
