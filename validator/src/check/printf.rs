//! `printf`. Its format is taken apart here, so a driver gets only conversions of numbers, each
//! defined and with an argument of its exact type.

use super::constant::Known;
use super::{Checker, ty};
use crate::Code;
use crate::diagnostic::quote;
use crate::hir::{ExprId, ExprKind, Padding, Piece, Scalar, Span, Storage, Type};

/// Drivers format a number in a buffer of fixed size. PoCL's has 64 bytes for the digits of an
/// integer, and a greater precision overruns it.
const MAX_PRECISION: u32 = 50;
const MAX_WIDTH: u32 = 255;

/// `%[flags][width][.precision][vN][length]conversion`.
#[derive(Default)]
struct Conversion {
    text: String,
    flags: String,
    width: u32,
    precision: Option<u32>,
    lanes: Option<u32>,
    length: &'static str,
    letter: char,
}

impl Conversion {
    /// Takes one from after its `%`.
    fn parse(rest: &mut &[u8]) -> Self {
        let whole = *rest;
        let mut eat = |word: &str| {
            rest.strip_prefix(word.as_bytes())
                .map(|after| *rest = after)
                .is_some()
        };
        let mut it = Self::default();
        while let Some(flag) = ["-", "+", " ", "#", "0"].into_iter().find(|flag| eat(flag)) {
            if !it.flags.contains(flag) {
                it.flags += flag;
            }
        }
        let mut number_after = |mark: &[u8]| {
            *rest = rest.strip_prefix(mark)?;
            let digits;
            (digits, *rest) =
                rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
            Some(digits.iter().fold(0_u32, |sum, digit| {
                sum.saturating_mul(10).saturating_add((digit - b'0').into())
            }))
        };
        (it.width, it.precision, it.lanes) = (
            number_after(b"").unwrap_or(0),
            number_after(b"."),
            number_after(b"v"),
        );
        let lengths = ["hh", "hl", "h", "ll", "l", "z", "t", "j"];
        it.length = lengths
            .into_iter()
            .find(|length| rest.starts_with(length.as_bytes()))
            .unwrap_or("");
        it.letter = rest.get(it.length.len()).map_or('\0', |&byte| byte.into());
        *rest = rest.get(it.length.len() + 1..).unwrap_or_default();
        it.text = quote(&format!(
            "%{}",
            String::from_utf8_lossy(&whole[..whole.len() - rest.len()])
        ));
        it
    }

    /// The conversion for a driver, with only those flags that C defines for it.
    fn spelt(&self, flags: &str, suffix: &str, has_precision: bool) -> Box<str> {
        let flags: String = self
            .flags
            .chars()
            .filter(|&flag| flags.contains(flag))
            .collect();
        let width = (self.width > 0).then(|| self.width.to_string());
        let precision = self
            .precision
            .filter(|_| has_precision)
            .map(|digits| format!(".{digits}"));
        format!(
            "%{flags}{}{}{suffix}",
            width.unwrap_or_default(),
            precision.unwrap_or_default()
        )
        .into()
    }

    fn padding(&self) -> Padding {
        Padding {
            width: self.width,
            is_after: self.flags.contains('-'),
            most: self.precision,
        }
    }
}

impl Checker<'_> {
    pub(super) fn call_printf(&mut self, arguments: Vec<ExprId>, span: Span) -> ExprId {
        if arguments.iter().any(|&argument| self.is_poison(argument)) {
            return self.poison(span);
        }
        let at = arguments.first().map_or(span, |&format| self.span(format));
        let Some(format) = arguments
            .first()
            .and_then(|&format| self.constant_string(format))
        else {
            self.report(Code::InvalidFormat, at, "the format of `printf` must be a constant string")
                .help("write a string literal; to choose among several, call `printf` in each arm of an `if`");
            return self.poison(span);
        };
        let (mut given, mut rest) = (arguments[1..].iter().copied(), &format[..]);
        let (mut pieces, mut values) = (Vec::new(), Vec::new());
        while !rest.is_empty() {
            let text;
            (text, rest) = rest.split_at(memchr::memchr(b'%', rest).unwrap_or(rest.len()));
            pieces.push(Piece::Text(text.into()));
            match rest {
                [] => break,
                [b'%', b'%', after @ ..] => {
                    pieces.push(Piece::Text((*b"%").into()));
                    rest = after;
                    continue;
                }
                _ => rest = &rest[1..],
            }
            let conversion = Conversion::parse(&mut rest);
            let Some((piece, value)) = self.piece(&conversion, given.next(), at) else {
                return self.poison(span);
            };
            pieces.push(piece);
            values.extend(value);
        }
        if let Some(extra) = given.clone().next() {
            self.report(
                Code::FormatMismatch,
                self.span(extra),
                "the format has no conversion for this argument",
            )
            .help("add one, or remove the argument");
        }
        values.extend(given);
        self.add(
            ExprKind::Print(pieces.into(), values),
            ty::INT,
            span,
            Known::No,
        )
    }

    /// The characters that a pointer leads to, if they are known.
    fn constant_string(&mut self, pointer: ExprId) -> Option<Vec<u8>> {
        let Known::Address(var, offset) = self.known(pointer) else {
            return None;
        };
        let Storage::Constant(image) = &self.tree.vars[var].storage else {
            return None;
        };
        let bytes = image
            .bytes
            .get(usize::try_from(offset).ok()?..)
            .filter(|_| image.addresses.is_empty() && !self.has_given_up())?;
        let length = memchr::memchr(0, bytes);
        let (cost, string) = (
            length.unwrap_or(bytes.len()),
            length.map(|length| bytes[..length].to_vec()),
        );
        self.charge(cost, self.span(pointer));
        string
    }

    /// What a conversion becomes, and its value if that is needed at run time. `None` has been reported.
    fn piece(
        &mut self,
        conversion: &Conversion,
        argument: Option<ExprId>,
        format: Span,
    ) -> Option<(Piece, Option<ExprId>)> {
        let text = &conversion.text;
        let (span, message, help) = match (
            conversion.letter,
            argument.map(|it| (it, self.kind(self.type_of(it)))),
        ) {
            (letter, _) if !"diouxXcfFeEgGaAsp".contains(letter) => (
                format,
                format!("OpenCL C has no conversion {text}"),
                "it has those of C but `%n` and `*`; for a percent sign, write `%%`",
            ),
            (letter, _) if letter != 's' && conversion.precision > Some(MAX_PRECISION) => (
                format,
                format!("{text} passes the limit of {MAX_PRECISION} on precision"),
                "ask for fewer digits",
            ),
            _ if conversion.width > MAX_WIDTH => (
                format,
                format!("{text} passes the limit of {MAX_WIDTH} on width"),
                "ask for fewer characters",
            ),
            (_, None) => (
                format,
                format!("{text} has no argument"),
                "pass one for each conversion",
            ),
            ('s', Some((pointer, Type::Pointer { .. }))) => {
                return Some(match self.constant_string(pointer) {
                    Some(string) => (Piece::Text(conversion.padding().apply(string).into()), None),
                    None => (Piece::String(conversion.padding()), Some(pointer)),
                });
            }
            // As an integer, a pointer shows its offset and no address.
            ('p', Some((pointer, Type::Pointer { .. }))) => {
                let format = conversion
                    .spelt("-", "lx", false)
                    .replacen('%', "%#", 1)
                    .into();
                return Some((
                    Piece::Number {
                        format,
                        as_type: Scalar::ULong,
                    },
                    Some(self.convert(pointer, ty::ULONG)),
                ));
            }
            ('s' | 'p', Some((other, _))) => (
                self.span(other),
                format!(
                    "{text} takes a pointer, and this is {}",
                    self.spelt(self.type_of(other))
                ),
                "print a number with `%d` or `%f`",
            ),
            (_, Some((value, Type::Scalar(scalar)))) if conversion.lanes.is_none() => {
                return Some((self.number_piece(conversion, scalar, value), Some(value)));
            }
            (_, Some((value, Type::Vector(scalar, lanes))))
                if conversion.lanes == Some(lanes.into()) =>
            {
                return Some((self.number_piece(conversion, scalar, value), Some(value)));
            }
            (_, Some((pointer, Type::Pointer { .. }))) if conversion.lanes.is_none() => {
                self.mismatched(conversion, pointer, "`%p`");
                let value = self.convert(pointer, ty::ULONG);
                return Some((conversion.number(Scalar::ULong), Some(value)));
            }
            (_, Some((other, _))) => (
                self.span(other),
                format!("{text} cannot print {}", self.spelt(self.type_of(other))),
                "a vector needs its lanes and their size, as in `%v4hlf`; print the members of a struct one by one",
            ),
        };
        self.report(Code::InvalidFormat, span, message).help(help);
        None
    }

    fn number_piece(&mut self, conversion: &Conversion, given: Scalar, value: ExprId) -> Piece {
        let piece = conversion.number(given);
        if let Piece::Number { as_type, .. } = piece
            && (as_type.is_float() != given.is_float()
                || (as_type.size() == 8) != (given.size() == 8))
        {
            let better = match given {
                _ if given.is_float() => "`%f`",
                Scalar::Long => "`%ld`",
                Scalar::ULong => "`%lu`",
                _ => "`%d` or `%u`",
            };
            self.mismatched(conversion, value, better);
        }
        piece
    }

    fn mismatched(&mut self, conversion: &Conversion, value: ExprId, better: &str) {
        let message = format!(
            "{} is not for {}",
            conversion.text,
            self.spelt(self.type_of(value))
        );
        self.report(Code::FormatMismatch, self.span(value), message)
            .note("the value is converted here, and other OpenCL hosts may print anything")
            .help(format!("write {better}"));
    }
}

impl Conversion {
    /// For a number, or each lane of a vector, of the type `given`.
    fn number(&self, given: Scalar) -> Piece {
        let (letter, is_signed) = (self.letter, matches!(self.letter, 'd' | 'i'));
        if "fFeEgGaA".contains(letter) {
            let as_type = if given == Scalar::Double {
                given
            } else {
                Scalar::Float
            };
            return Piece::Number {
                format: self.spelt("-+ #0", &letter.to_string(), true),
                as_type,
            };
        } else if letter == 'c' {
            return Piece::Number {
                format: self.spelt("-", "c", false),
                as_type: Scalar::Char,
            };
        }
        let size = match self.length {
            "hh" => 1,
            "h" => 2,
            "" if self.lanes.is_some() => given.size(),
            "" | "hl" => 4,
            _ => 8,
        };
        let types = [
            [Scalar::UChar, Scalar::Char],
            [Scalar::UShort, Scalar::Short],
            [Scalar::UInt, Scalar::Int],
            [Scalar::ULong, Scalar::Long],
        ];
        let flags = if is_signed {
            "-+ 0"
        } else if letter == 'u' {
            "-0"
        } else {
            "-#0"
        };
        Piece::Number {
            format: self.spelt(
                flags,
                &format!("{}{letter}", if size == 8 { "l" } else { "" }),
                true,
            ),
            as_type: types[size.ilog2() as usize][usize::from(is_signed)],
        }
    }
}

impl Padding {
    fn apply(self, mut text: Vec<u8>) -> Vec<u8> {
        text.truncate(self.most.map_or(usize::MAX, |most| most as usize));
        let spaces = vec![b' '; (self.width as usize).saturating_sub(text.len())];
        if self.is_after {
            [text, spaces]
        } else {
            [spaces, text]
        }
        .concat()
    }
}
