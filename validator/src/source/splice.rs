//! Translation phases 1 and 2 of C99: trigraphs and line splices.
//!
//! Both are undone before the lexer starts, so that no later stage can be led to read a name
//! differently from a compiler. Spans are offsets in the result, and [`Splices`] takes them back.

use std::borrow::Cow;

/// For each edit, the offset in the spliced text at which it takes effect, and the bytes removed
/// by it and all before it.
#[derive(Debug, Default)]
pub(crate) struct Splices(Vec<Edit>);

#[derive(Debug)]
struct Edit {
    /// Twice the offset: plus one for a splice, which lies between the end of one character and the
    /// start of the next. A trigraph lies before both.
    key: u32,
    removed: u32,
}

impl Splices {
    /// The text without trigraphs and splices. As in GCC and clang, blanks may follow the backslash.
    pub fn apply(text: &str) -> (Cow<'_, str>, Splices) {
        let bytes = text.as_bytes();
        let mut spliced = String::new();
        let mut edits = Vec::new();
        let mut copied = 0;
        for at in memchr::memchr2_iter(b'\\', b'?', bytes) {
            let (character, after) = match bytes[at..] {
                [b'\\', ..] => ('\\', at + 1),
                [b'?', b'?', third, ..] => match trigraph(third) {
                    Some(character) => (character, at + 3),
                    None => continue,
                },
                _ => continue,
            };
            let line_end = (character == '\\')
                .then(|| line_end(bytes, after))
                .flatten();
            if line_end.is_none() && after == at + 1 {
                continue;
            }
            if edits.is_empty() {
                spliced.reserve(text.len());
            }
            spliced.push_str(&text[copied..at]);
            if line_end.is_none() {
                spliced.push(character);
            }
            copied = line_end.unwrap_or(after);
            edits.push(Edit {
                key: 2 * spliced.len() as u32 + u32::from(line_end.is_some()),
                removed: (copied - spliced.len()) as u32,
            });
        }
        if edits.is_empty() {
            return (Cow::Borrowed(text), Splices(edits));
        }
        spliced.push_str(&text[copied..]);
        (Cow::Owned(spliced), Splices(edits))
    }

    /// Where in the source the character at `offset` starts.
    pub fn start(&self, offset: u32) -> usize {
        self.original(offset, 2 * offset + 1)
    }

    /// Where in the source the character before `offset` ends.
    pub fn end(&self, offset: u32) -> usize {
        self.original(offset, 2 * offset)
    }

    fn original(&self, offset: u32, key: u32) -> usize {
        let edits = &self.0[..self.0.partition_point(|edit| edit.key <= key)];
        (offset + edits.last().map_or(0, |edit| edit.removed)) as usize
    }
}

fn trigraph(third: u8) -> Option<char> {
    let index = b"=(/)'<!>-".iter().position(|&byte| byte == third)?;
    Some(char::from(b"#[\\]^{|}~"[index]))
}

/// The start of the next line, if only blanks come before it.
fn line_end(bytes: &[u8], from: usize) -> Option<usize> {
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c);
    match bytes[from..].iter().position(|byte| !is_blank(byte)) {
        Some(blanks) => (bytes[from + blanks] == b'\n').then_some(from + blanks + 1),
        None => Some(bytes.len()),
    }
}
