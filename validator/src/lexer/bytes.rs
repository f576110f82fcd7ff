//! Classes of bytes, and runs of them.
//!
//! Runs are measured eight bytes at a time. That saves few instructions, but it saves the mispredicted
//! branch that would end a loop over each name and each indentation.

/// What can start an identifier.
pub(super) const LETTER: u8 = 1;
/// White space within a line.
pub(super) const BLANK: u8 = 2;
/// What can hide the end of a line, or is one.
pub(super) const SKIP_STOP: u8 = 4;
/// What can start white space or a comment.
pub(super) const SPACE_START: u8 = 8;
/// What can start a token that is longer than one punctuator.
pub(super) const FIRST: u8 = 16;
/// What can come second in such a token.
pub(super) const SECOND: u8 = 32;

static CLASSES: [u8; 256] = {
    let members: [(u8, &[u8]); 6] = [
        (
            LETTER,
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
        ),
        (BLANK, b" \t\r\x0b\x0c"),
        (SKIP_STOP, b"\n/\"'"),
        (SPACE_START, b" \t\r\x0b\x0c\n/\xef"),
        (FIRST, b".:+-*/%&|^!=<>#"),
        (SECOND, b".:+-%&|=<>#0123456789"),
    ];
    let mut classes = [0; 256];
    let mut row = 0;
    while row < members.len() {
        let (class, mut bytes) = members[row];
        while let [byte, rest @ ..] = bytes {
            classes[*byte as usize] |= class;
            bytes = rest;
        }
        row += 1;
    }
    classes
};

#[inline]
pub(super) fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

/// The end of the letters, digits and underscores from `at`.
#[inline]
pub(super) fn word_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, |lanes| {
        within(lanes | splat(0x20), b'a', b'z')
            | within(lanes, b'0', b'9')
            | within(lanes, b'_', b'_')
    })
}

/// The end of the spaces and tabs from `at`.
#[inline]
pub(super) fn indentation_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, |lanes| {
        within(lanes, b' ', b' ') | within(lanes, b'\t', b'\t')
    })
}

/// `members` gets eight 7-bit lanes, and sets the top bit of those that belong to the run.
#[inline(always)]
fn run_end(bytes: &[u8], mut at: usize, members: impl Fn(u64) -> u64) -> usize {
    loop {
        let word = load(&bytes[at..]);
        let others = (word | !members(word & splat(0x7f))) & splat(0x80);
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

/// The first eight bytes, with zeros past the end.
#[inline(always)]
fn load(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => bytes
            .iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

const fn splat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Adding carries into a lane's top bit, and no further, exactly if the lane reaches a bound.
#[inline(always)]
fn within(lanes: u64, least: u8, most: u8) -> u64 {
    (lanes + splat(0x80 - least)) & !(lanes + splat(0x7f - most))
}

#[cfg(test)]
mod tests {
    use super::super::punctuation::{Spelt, punctuation};
    use super::*;

    #[test]
    fn a_run_ends_at_the_first_other_byte_in_any_lane() {
        for byte in 0..=u8::MAX {
            for length in 0..18 {
                let text = |filler| [vec![filler; length], vec![byte]].concat();
                let is_word = byte.is_ascii_alphanumeric() || byte == b'_';
                assert_eq!(word_end(&text(b'z'), 0), length + usize::from(is_word));
                let indents = byte == b' ' || byte == b'\t';
                assert_eq!(
                    indentation_end(&text(b'\t'), 0),
                    length + usize::from(indents)
                );
            }
        }
    }

    #[test]
    fn every_longer_punctuator_has_a_first_and_a_second() {
        for (first, second) in (0..128).flat_map(|a| (0..128).map(move |b| (a, b))) {
            if let Spelt::Plain(_, 2..) | Spelt::Digraph(..) = punctuation(&[first, second, b'.']) {
                assert!(is(first, FIRST) && is(second, SECOND));
            }
        }
    }
}
