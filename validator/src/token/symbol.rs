//! Interned text.
//!
//! The names of [`sym`](super::sym) are hashed at compile time, so a new interner costs one copy of
//! a small table. The author chooses all other names and could make them collide, so an interner
//! that meets a long run of collisions moves to a keyed hash.

use std::hash::{BuildHasher, RandomState};

use super::names::NAMES;

/// A piece of text in an [`Interner`]. Indices are dense, so a `Vec` can stand in for a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The first eight bytes, which with the length are the whole of most names.
    head: u64,
    start: u32,
    len: u32,
}

const SLOTS: usize = 2048;
const VACANT: u32 = u32::MAX;
/// In a table at most half full, a fair hash all but never probes this far.
const LONGEST_PROBE: usize = 64;

static KNOWN: ([u32; SLOTS], [Entry; NAMES.len()]) = {
    assert!(NAMES.len() < SLOTS / 2);
    let mut slots = [VACANT; SLOTS];
    let mut entries = [Entry {
        head: 0,
        start: 0,
        len: 0,
    }; NAMES.len()];
    let mut index = 0;
    while index < NAMES.len() {
        let bytes = NAMES[index].as_bytes();
        entries[index].head = head(bytes);
        entries[index].len = bytes.len() as u32;
        let mut slot = quick_hash(head(bytes), bytes) % SLOTS;
        while slots[slot] != VACANT {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = index as u32;
        index += 1;
    }
    (slots, entries)
};

#[inline]
const fn head(bytes: &[u8]) -> u64 {
    if let Some(word) = bytes.first_chunk() {
        return u64::from_le_bytes(*word);
    }
    let (mut word, mut at) = (0, 0);
    while at < bytes.len() {
        word |= (bytes[at] as u64) << (8 * at);
        at += 1;
    }
    word
}

#[inline]
const fn quick_hash(head: u64, bytes: &[u8]) -> usize {
    const fn mix(word: u64) -> u64 {
        let product = word as u128 * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    }
    let mut hash = mix(head);
    let mut rest = bytes;
    while rest.len() > 8 {
        rest = rest.split_at(8).1;
        let word = match (rest.first_chunk(), bytes.last_chunk()) {
            (Some(word), _) | (None, Some(word)) => u64::from_le_bytes(*word),
            (None, None) => 0,
        };
        hash = mix(hash ^ word);
    }
    (hash >> 24) as usize
}

pub struct Interner {
    slots: Vec<u32>,
    entries: Vec<Entry>,
    text: String,
    key: Option<RandomState>,
}

impl Interner {
    pub fn new() -> Self {
        let mut entries = Vec::with_capacity(SLOTS / 2);
        entries.extend_from_slice(&KNOWN.1);
        Self {
            slots: KNOWN.0.to_vec(),
            entries,
            text: String::with_capacity(4096),
            key: None,
        }
    }

    /// One more than the highest index.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        match NAMES.get(symbol.index()) {
            Some(name) => name,
            None => {
                let Entry { start, len, .. } = self.entries[symbol.index()];
                &self.text[start as usize..][..len as usize]
            }
        }
    }

    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(head(text.as_bytes()), text.as_bytes()).ok()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_within(text, 0, text.len())
    }

    /// Interns `text[start..end]`. What follows it lets a short name be read in one load.
    #[inline(always)]
    pub fn intern_within(&mut self, text: &str, start: usize, end: usize) -> Symbol {
        let bytes = &text.as_bytes()[start..end];
        let head = match text.as_bytes()[start..].first_chunk() {
            Some(word) if !bytes.is_empty() => {
                u64::from_le_bytes(*word) & u64::MAX >> (64 - 8 * bytes.len().min(8))
            }
            _ => head(bytes),
        };
        match self.find(head, bytes) {
            Ok(symbol) => symbol,
            Err(slot) => self.insert(head, &text[start..end], slot),
        }
    }

    #[inline]
    fn home(&self, head: u64, bytes: &[u8]) -> usize {
        let hash = match &self.key {
            None => quick_hash(head, bytes),
            Some(key) => keyed_hash(key, bytes),
        };
        hash & (self.slots.len() - 1)
    }

    /// The symbol, or else the slot for it.
    #[inline(always)]
    fn find(&self, head: u64, bytes: &[u8]) -> Result<Symbol, usize> {
        let mut slot = self.home(head, bytes);
        loop {
            let symbol = Symbol(self.slots[slot]);
            let Some(entry) = self.entries.get(symbol.index()) else {
                return Err(slot);
            };
            if entry.head == head
                && entry.len as usize == bytes.len()
                && (bytes.len() <= 8 || self.text(symbol).as_bytes() == bytes)
            {
                return Ok(symbol);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(never)]
    fn insert(&mut self, head: u64, text: &str, slot: usize) -> Symbol {
        let symbol = Symbol::from_index(self.entries.len());
        self.entries.push(Entry {
            head,
            start: self.text.len() as u32,
            len: text.len() as u32,
        });
        self.text.push_str(text);
        self.slots[slot] = symbol.0;
        let probes = slot.wrapping_sub(self.home(head, text.as_bytes())) & (self.slots.len() - 1);
        if probes > LONGEST_PROBE && self.key.is_none() {
            self.key = Some(RandomState::new());
            self.rebuild(self.slots.len() * 2);
        } else if self.entries.len() * 2 > self.slots.len() {
            self.rebuild(self.slots.len() * 4);
        }
        symbol
    }

    fn rebuild(&mut self, slots: usize) {
        self.slots = vec![VACANT; slots];
        for (index, entry) in self.entries.iter().enumerate() {
            let text = self.text(Symbol::from_index(index));
            let mut slot = self.home(entry.head, text.as_bytes());
            while self.slots[slot] != VACANT {
                slot = (slot + 1) & (slots - 1);
            }
            self.slots[slot] = index as u32;
        }
    }
}

#[cold]
fn keyed_hash(key: &RandomState, bytes: &[u8]) -> usize {
    key.hash_one(bytes) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_are_distinct_and_found() {
        let mut names = Interner::new();
        for (index, name) in NAMES.iter().enumerate() {
            assert_eq!(names.intern(name).index(), index, "{name}");
        }
    }

    #[test]
    fn colliding_names_switch_to_a_keyed_hash() {
        let colliding: Vec<_> = (0..)
            .map(|n| format!("v{n}"))
            .filter(|name| quick_hash(head(name.as_bytes()), name.as_bytes()) % SLOTS == 7)
            .take(2 * LONGEST_PROBE)
            .collect();
        let mut names = Interner::new();
        let symbols: Vec<_> = colliding.iter().map(|name| names.intern(name)).collect();
        assert!(names.key.is_some());
        for (name, symbol) in colliding.iter().zip(symbols) {
            assert_eq!(names.get(name), Some(symbol));
            assert_eq!(names.text(symbol), name);
        }
    }
}
