//! `convert_<type>[_sat][_<rounding>]` and `as_<type>`: thousands of names, so parsed, not listed.

use super::form::Shape;
use crate::hir::{Rounding, Scalar, Type};

/// An explicit conversion or a reinterpretation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conversion {
    target: Shape,
    /// It is `as_<type>`, which keeps the bytes, and not `convert_<type>`, which keeps the value.
    pub(crate) reinterprets: bool,
    pub(crate) saturate: bool,
    pub(crate) rounding: Option<Rounding>,
}

/// Why an operand cannot be converted.
#[derive(Clone, Debug)]
pub(crate) struct BadConversion {
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

/// A name is not that of a conversion, though it may be a slip for the one held here.
#[derive(Clone, Copy, Debug)]
pub(super) struct NotConversion(pub(super) Option<Conversion>);

const ROUNDINGS: [(&str, Rounding); 4] = [
    ("rte", Rounding::NearestEven),
    ("rtz", Rounding::Zero),
    ("rtp", Rounding::Up),
    ("rtn", Rounding::Down),
];

pub(super) const ELEMENTS: [Scalar; 11] = [
    Scalar::Char,
    Scalar::UChar,
    Scalar::Short,
    Scalar::UShort,
    Scalar::Int,
    Scalar::UInt,
    Scalar::Long,
    Scalar::ULong,
    Scalar::Half,
    Scalar::Float,
    Scalar::Double,
];

pub(super) const WIDTHS: [(&str, u8); 6] =
    [("", 1), ("2", 2), ("3", 3), ("4", 4), ("8", 8), ("16", 16)];

impl Conversion {
    pub(super) fn parse(name: &str) -> Result<Self, NotConversion> {
        let plain = |target, reinterprets| Self {
            target,
            reinterprets,
            saturate: false,
            rounding: None,
        };
        if let Some(target) = name.strip_prefix("as_") {
            let target = match target {
                "size_t" | "uintptr_t" => "ulong",
                "ptrdiff_t" | "intptr_t" => "long",
                other => other,
            };
            return shape(target)
                .map(|target| plain(target, true))
                .ok_or(NotConversion(None));
        }
        let mut words = name
            .strip_prefix("convert_")
            .ok_or(NotConversion(None))?
            .split('_');
        let target = words.next().and_then(shape).ok_or(NotConversion(None))?;
        let mut conversion = plain(target, false);
        let mut is_well_formed = true;
        for word in words {
            is_well_formed &= conversion.rounding.is_none();
            match ROUNDINGS.iter().find(|(suffix, _)| *suffix == word) {
                Some(&(_, rounding)) => conversion.rounding = Some(rounding),
                None => {
                    let saturates = word.starts_with("sat") && !target.element.is_float();
                    is_well_formed &= saturates && word == "sat" && !conversion.saturate;
                    conversion.saturate |= saturates;
                }
            }
        }
        if is_well_formed {
            Ok(conversion)
        } else {
            Err(NotConversion(Some(conversion)))
        }
    }

    /// The type of the result.
    pub(crate) const fn target(self) -> Type {
        self.target.ty()
    }

    /// The element type of the result, which may need an extension.
    pub(crate) const fn element(self) -> Scalar {
        self.target.element
    }

    /// Checks the operand's type, and gives the type to convert it to first: `bool` is widened.
    pub(crate) fn operand(self, operand: Type) -> Result<Type, BadConversion> {
        let name = self.name();
        let bad = |message, help| Err(BadConversion { message, help });
        let Some(from) = Shape::of(operand) else {
            let help = matches!(operand, Type::Pointer { .. })
                .then(|| "a pointer becomes an integer by a cast: `(uintptr_t)p`".into());
            return bad(format!("`{name}` takes a scalar or a vector"), help);
        };
        let target = self.target;
        if self.reinterprets && from.size() != target.size() {
            let convert = Shape {
                lanes: from.lanes,
                ..target
            };
            return bad(
                format!(
                    "`{name}` takes an operand of size {}, and `{from}` has size {}",
                    target.size(),
                    from.size()
                ),
                Some(format!(
                    "to keep the value and not the bytes, use `convert_{convert}`"
                )),
            );
        }
        if !self.reinterprets && from.lanes != target.lanes {
            let mut fitting = self;
            fitting.target.lanes = from.lanes;
            let help = match from.lanes {
                1 => format!(
                    "to fill every lane, write `({target})({}(x))`",
                    fitting.name()
                ),
                _ => format!("use `{}`, or pick lanes with a swizzle", fitting.name()),
            };
            return bad(
                format!("`{name}` cannot change the number of lanes of `{from}`"),
                Some(help),
            );
        }
        Ok(match from.element {
            Scalar::Bool if self.reinterprets => Type::Scalar(Scalar::UChar),
            Scalar::Bool => Type::Scalar(Scalar::Int),
            _ => operand,
        })
    }

    pub(super) fn name(self) -> String {
        let verb = if self.reinterprets { "as" } else { "convert" };
        let mut name = format!("{verb}_{}", self.target);
        if self.saturate {
            name.push_str("_sat");
        }
        if let Some((suffix, _)) = ROUNDINGS.iter().find(|(_, r)| Some(*r) == self.rounding) {
            name.push('_');
            name.push_str(suffix);
        }
        name
    }
}

fn shape(name: &str) -> Option<Shape> {
    let (element, width) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let element = ELEMENTS
        .into_iter()
        .find(|scalar| scalar.name() == element)?;
    let (_, lanes) = WIDTHS.into_iter().find(|(digits, _)| *digits == width)?;
    Some(Shape { element, lanes })
}
