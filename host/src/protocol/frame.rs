//! Messages on a stream: each is its length, in four bytes with the lowest first, and its text.

use std::io::{self, ErrorKind, Read, Write};

use super::Failure;

/// The most text in one message. Arrays do not count.
pub const MAX_BYTES: usize = 64 << 20;

/// Refuses a message that the peer would take for an attack.
pub fn check_size(text: &str) -> Result<(), Failure> {
    if text.len() <= MAX_BYTES {
        return Ok(());
    }
    Err(Failure::new(
        webcl_shim::ErrorKind::OutOfHostMemory,
        format!(
            "a message of {} bytes is over the limit of {MAX_BYTES}",
            text.len()
        ),
    ))
}

/// Sends one message.
pub fn write(mut stream: impl Write, text: &str) -> io::Result<()> {
    let length = u32::try_from(text.len()).map_err(io::Error::other)?;
    // In one piece, so that the peer is woken once.
    stream.write_all(&[&length.to_le_bytes(), text.as_bytes()].concat())
}

/// Receives one message. Memory is taken as the bytes arrive, whatever length is claimed.
pub fn read(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_BYTES {
        let why = format!("a message of {length} bytes is over the limit of {MAX_BYTES}");
        return Err(io::Error::new(ErrorKind::InvalidData, why));
    }
    let mut text = Vec::with_capacity(length.min(1 << 16));
    if stream.take(length as u64).read_to_end(&mut text)? < length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    Ok(text)
}
