//! Selecting lanes of a vector by name.

use smallvec::SmallVec;

use super::{Checker, Name};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Scalar, Span};

type Selection = SmallVec<[u8; 16]>;

/// The lanes that `name` spells out or, as `lo` and its kin do, implies for a vector of `lanes`.
fn spelt_lanes(name: &[u8], lanes: u8) -> Option<Selection> {
    // A 3-vector is halved as if it had four lanes.
    let half = lanes.next_power_of_two() / 2;
    let (letters, alphabet): (_, &[u8]) = match name {
        b"lo" => return Some((0..half).collect()),
        b"hi" => return Some((half..2 * half).collect()),
        b"even" => return Some((0..half).map(|lane| 2 * lane).collect()),
        b"odd" => return Some((0..half).map(|lane| 2 * lane + 1).collect()),
        [b's' | b'S', digits @ ..] => (digits, b"0123456789abcdefABCDEF"),
        [b'w'..=b'z', ..] => (name, b"xyzw"),
        _ => (name, b"rgba"),
    };
    let mut selection = Selection::new();
    for letter in letters {
        let lane = alphabet.iter().position(|known| known == letter)? as u8;
        selection.push(if lane < 16 { lane } else { lane - 6 });
    }
    Some(selection)
}

/// The lanes that `name` selects from a vector of `lanes`, or else what is wrong with it.
fn select(name: &str, lanes: u8) -> Result<Selection, String> {
    let selection = spelt_lanes(name.as_bytes(), lanes).ok_or(
        "lanes are named by `xyzw`, by `s` and hexadecimal digits, or by `lo`, `hi`, `even` and `odd`",
    )?;
    if selection.iter().any(|&lane| lane >= lanes) && !matches!(name, "hi" | "odd") {
        return Err(match lanes {
            2..=4 => format!(
                "its last lane is `{}`",
                &"xyzw"[usize::from(lanes) - 1..][..1]
            ),
            _ => format!("its last lane is `s{:x}`", lanes - 1),
        });
    }
    if !matches!(selection.len(), 1..=4 | 8 | 16) {
        return Err("a swizzle selects 1, 2, 3, 4, 8 or 16 lanes".into());
    }
    Ok(selection)
}

impl Checker<'_> {
    pub(super) fn swizzle(
        &mut self,
        base: ExprId,
        (element, lanes): (Scalar, u8),
        name: Name,
        span: Span,
    ) -> ExprId {
        let text = self.names.text(name.symbol);
        let lanes = match select(text, lanes) {
            Ok(selection) => selection,
            Err(help) => {
                let (found, quoted) = (self.spelt(self.type_of(base)), self.quoted(name.symbol));
                let message = format!("{found} has no component {quoted}");
                self.report(Code::InvalidSwizzle, name.span, message)
                    .help(help);
                return self.poison(span);
            }
        };
        if matches!(text.as_bytes(), [b'r' | b'g' | b'b' | b'a', ..]) {
            let usual: String = lanes
                .iter()
                .map(|&lane| ['x', 'y', 'z', 'w'][lane as usize])
                .collect();
            self.report(
                Code::Nonstandard,
                name.span,
                "OpenCL C 1.1 has no `rgba` lane names",
            )
            .help(format!("write `.{usual}`"));
        }
        let values = self.lanes_of(base).and_then(|values| {
            let value = |&lane| values.get(usize::from(lane)).copied();
            lanes.iter().map(value).collect()
        });
        let known = self.known_lanes(values, span);
        let (ty, place) = (self.vector(element, lanes.len() as u8), self.place(base));
        self.add_node(ExprKind::Swizzle { base, lanes }, ty, span, known, place)
    }
}
