//! Spoils well-formed messages.

/// `text` with a few bytes changed, removed, repeated or added.
pub fn mutate(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    const WORDS: [&str; 10] = [
        "-",
        "0",
        "9999999999",
        "18446744073709551615",
        "1e999",
        "null",
        "[",
        "\"",
        ",",
        "\\ud800",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..3) {
        let at = random.usize(..=bytes.len());
        let span = at..bytes.len().min(at + random.usize(..4));
        let with = match random.u8(..6) {
            0 => vec![random.u8(..)],
            1 => Vec::new(),
            2 => bytes[span.clone()].repeat(random.usize(2..2000)),
            3 => vec![random.u8(b'0'..=b'9')],
            _ => random.choice(WORDS).unwrap().into(),
        };
        bytes.splice(span, with);
    }
    bytes
}

/// `text` behind its length.
pub fn framed(text: &[u8]) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text].concat()
}
