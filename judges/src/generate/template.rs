//! Text with choices in it.
//!
//! `<{a | b}>` is one of `a` and `b`, and such choices nest. `$name` is a hole, for its user to fill.

use super::Dice;

impl Dice {
    /// `template` with each of its choices made.
    pub(super) fn choose(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(start) = text.rfind("<{") {
            let length = text[start..].find("}>").expect("a choice ends");
            let chosen = self.word(&text[start + 2..start + length]).to_owned();
            text.replace_range(start..start + length + 2, &chosen);
        }
        text
    }
}

/// `text` with each hole replaced by what `filler` gives for its name.
pub fn fill(text: &str, mut filler: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(
            part.find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(part.len()),
        );
        filled += &filler(name);
        filled += rest;
    }
    filled
}
