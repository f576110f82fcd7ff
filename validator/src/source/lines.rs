//! From byte offsets to lines and columns, in a time that does not grow with the length of a line.

use std::ops::Range;

/// Bytes between two counts of characters.
const BLOCK: usize = 256;

pub(super) struct Lines {
    starts: Vec<u32>,
    /// How many characters begin before each block. Empty if the text is ASCII.
    characters: Vec<u32>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        // Offsets are 32 bits wide. A longer text is refused at its first byte.
        let bytes = &text.as_bytes()[..text.len().min(u32::MAX as usize)];
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', bytes).map(|at| at as u32 + 1));
        let mut characters = Vec::new();
        if !bytes.is_ascii() {
            let mut total = 0;
            characters.push(total);
            for block in bytes.chunks(BLOCK) {
                total += count_characters(block);
                characters.push(total);
            }
        }
        Self { starts, characters }
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.starts
            .partition_point(|&start| start as usize <= offset) as u32
    }

    pub fn position(&self, text: &str, offset: usize) -> (u32, u32) {
        let line = self.line(offset);
        let start = self.starts[line as usize - 1] as usize;
        let column = self.characters_before(text, offset) - self.characters_before(text, start);
        (line, column + 1)
    }

    pub fn range(&self, text: &str, line: u32) -> Range<usize> {
        let start_of = |line: u32| {
            let start = self.starts.get(line as usize - 1);
            start.map_or(text.len(), |&start| start as usize)
        };
        let start = start_of(line);
        let contents = text[start..start_of(line + 1)].trim_end_matches(['\n', '\r']);
        start..start + contents.len()
    }

    fn characters_before(&self, text: &str, offset: usize) -> u32 {
        match self.characters.get(offset / BLOCK) {
            Some(before) => {
                before + count_characters(&text.as_bytes()[offset / BLOCK * BLOCK..offset])
            }
            None => offset as u32,
        }
    }
}

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}
