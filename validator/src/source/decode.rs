//! From the bytes of a file to text. Nothing here fails: what cannot be decoded becomes a character
//! that the lexer refuses in code and skips in a comment.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(super) fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, 1..=0x7F, 0, 0, 0, ..] => {
            utf32(bytes, u32::from_le_bytes)
        }
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => utf32(bytes, u32::from_be_bytes),
        // Without a mark, UTF-16 shows itself by the zero half of the first ASCII characters.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 1..=0xFF, _, 0, ..] | [1..=0x7F, 0, _, 0, ..] => {
            UTF_16LE.decode_without_bom_handling(bytes).0.into()
        }
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, ..] => {
            UTF_16BE.decode_without_bom_handling(bytes).0.into()
        }
        _ => mixed(bytes),
    }
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let (units, rest) = bytes.as_chunks();
    units
        .iter()
        .map(|&bytes| char::from_u32(unit(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain((!rest.is_empty()).then_some(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// UTF-8 where it is valid, and Windows-1252 elsewhere: files are pasted together from both.
fn mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

/// Drops the byte order mark, and leaves `\n` as the last byte of every line ending.
pub(super) fn normalize(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    let bytes = text.as_bytes();
    let is_lone = |at: usize| bytes.get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', bytes).any(is_lone) {
        return text;
    }
    text.char_indices()
        .map(|(at, c)| if c == '\r' && is_lone(at) { '\n' } else { c })
        .collect()
}
