//! From the bytes of a file to text. Nothing here fails: what cannot be decoded becomes a character
//! that the lexer refuses in code and skips in a comment.

/// What Windows-1252 has at 0x80 to 0x9F, where Latin-1 has control characters. Curly quotes and
/// dashes are here, and diagnostics name them.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

pub(super) fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, 1..=0x7F, 0, 0, 0, ..] => {
            utf32(bytes, u32::from_le_bytes)
        }
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => utf32(bytes, u32::from_be_bytes),
        // Without a mark, UTF-16 shows itself by the zero half of the first ASCII characters.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 1..=0xFF, _, 0, ..] | [1..=0x7F, 0, _, 0, ..] => {
            utf16(bytes, u16::from_le_bytes)
        }
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => mixed(bytes),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, rest) = bytes.as_chunks();
    char::decode_utf16(units.iter().copied().map(unit))
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(truncated(rest))
        .collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let (units, rest) = bytes.as_chunks();
    units
        .iter()
        .map(|&bytes| char::from_u32(unit(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(truncated(rest))
        .collect()
}

fn truncated(rest: &[u8]) -> Option<char> {
    (!rest.is_empty()).then_some(char::REPLACEMENT_CHARACTER)
}

/// UTF-8 where it is valid, and Windows-1252 elsewhere: files are pasted together from both.
fn mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        }));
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
