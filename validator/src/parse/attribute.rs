//! `__attribute__((...))`. Those that bear on layout or on a launch are kept, and the rest dropped.

use super::{Parsed, Parser};
use crate::Code;
use crate::check::Attributes;
use crate::hir::Span;
use crate::token::{TokenKind, sym};

/// What a bare `aligned` means, as on the 64-bit targets of drivers.
const DEFAULT_ALIGNMENT: u32 = 16;
const GREATEST_ALIGNMENT: u32 = 1 << 16;

/// Hints that compilers know, and that can go without a word.
const HINTS: &[&str] = &[
    "always_inline",
    "cold",
    "const",
    "deprecated",
    "endian",
    "fallthrough",
    "flatten",
    "hot",
    "max_constant_size",
    "may_alias",
    "noinline",
    "nosvm",
    "nothrow",
    "pure",
    "unused",
    "used",
    "vec_type_hint",
    "warn_unused_result",
    "work_group_size_hint",
];

/// Attributes without which the program would mean something else, and what to write instead.
const REFUSED: &[(&str, &str)] = &[
    (
        "address_space",
        "write `global`, `constant`, `local` or `private`",
    ),
    (
        "cleanup",
        "call the function where the variable's block ends",
    ),
    ("mode", "name the type of that width"),
    ("vector_size", "use a vector type such as `float4`"),
];

impl Parser<'_> {
    #[inline]
    pub(super) fn at_attribute(&self) -> bool {
        self.token.is(sym::UU_ATTRIBUTE_UU) || self.token.is(sym::UU_ATTRIBUTE)
    }

    /// Adds any attributes that stand here to `found`.
    #[inline]
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Parsed<()> {
        while self.at_attribute() {
            self.attribute_list(found)?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, found: &mut Attributes) -> Parsed<()> {
        self.advance();
        self.expect(TokenKind::LParen)?;
        self.expect(TokenKind::LParen)?;
        loop {
            if self.at(TokenKind::Ident) {
                self.attribute(found)?;
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RParen)?;
        self.expect(TokenKind::RParen).map(drop)
    }

    fn attribute(&mut self, found: &mut Attributes) -> Parsed<()> {
        let (text, start) = (self.check.names.text(self.token.symbol), self.advance());
        let bare = text
            .strip_prefix("__")
            .and_then(|rest| rest.strip_suffix("__"));
        let name = bare.unwrap_or(text);
        match name {
            "packed" => found.is_packed = true,
            "unused" => found.may_be_unused = true,
            "aligned" | "reqd_work_group_size" | "ext_vector_type" | "opencl_unroll_hint" => {
                if let Some(values) = self.attribute_values()? {
                    self.apply_attribute(name, &values, self.since(start), found);
                }
            }
            _ => {
                self.drop_attribute(name, start);
                if self.at(TokenKind::LParen) {
                    self.skip_parentheses()?;
                }
            }
        }
        Ok(())
    }

    /// An attribute's arguments, with zero for one that is out of range. `None` has been reported.
    fn attribute_values(&mut self) -> Parsed<Option<Vec<u32>>> {
        let arguments = if self.at(TokenKind::LParen) {
            self.arguments()?
        } else {
            Vec::new()
        };
        let values = arguments.into_iter().map(|argument| {
            let value = self
                .check
                .constant_integer(argument, "an attribute's argument");
            value.map(|value| value.try_into().unwrap_or(0))
        });
        Ok(values.collect())
    }

    fn apply_attribute(&mut self, name: &str, values: &[u32], span: Span, found: &mut Attributes) {
        match (name, values) {
            ("aligned", []) => found.align = found.align.max(Some(DEFAULT_ALIGNMENT)),
            ("aligned", &[align @ ..=GREATEST_ALIGNMENT]) if align.is_power_of_two() => {
                found.align = found.align.max(Some(align));
            }
            ("reqd_work_group_size", &[x, y, z]) if !values.contains(&0) => {
                found.group_size = Some([x, y, z])
            }
            ("ext_vector_type", &[lanes @ (2 | 3 | 4 | 8 | 16)]) => found.lanes = Some(lanes as u8),
            ("opencl_unroll_hint", []) => found.unroll = Some(0),
            ("opencl_unroll_hint", &[count]) if count > 0 => found.unroll = Some(count),
            _ => {
                let wanted = match name {
                    "aligned" => format!("a power of two up to {GREATEST_ALIGNMENT}"),
                    "reqd_work_group_size" => "three positive integers".into(),
                    "ext_vector_type" => "2, 3, 4, 8 or 16".into(),
                    _ => "a positive integer".into(),
                };
                self.check.report(
                    Code::InvalidAttribute,
                    span,
                    format!("`{name}` takes {wanted}"),
                );
            }
        }
    }

    fn drop_attribute(&mut self, name: &str, span: Span) {
        let quoted = crate::diagnostic::quote(name);
        if let Some((_, help)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
            let message = format!("the attribute {quoted} is not part of OpenCL C");
            self.refuse(Code::Unsupported, span, &message, help);
        } else if !HINTS.contains(&name) && self.check.wants_warnings() {
            let kept = ["aligned", "packed", "reqd_work_group_size"];
            let similar = crate::builtins::closest(name, kept.iter().chain(HINTS).copied());
            self.check
                .report(
                    Code::UnknownAttribute,
                    span,
                    format!("the attribute {quoted} is ignored"),
                )
                .maybe_help(similar.map(|similar| format!("did you mean `{similar}`?")));
        }
    }
}
