//! Numbers, characters and strings.

use super::constant::wrap;
use super::{Checker, float, ty};
use crate::Code;
use crate::hir::{ExprId, Scalar, Span};
use crate::token::Symbol;

impl Checker<'_> {
    pub fn number(&mut self, spelling: Symbol, span: Span) -> ExprId {
        let text = self.names.text(spelling);
        let (radix, digits) = match text.as_bytes() {
            &[digit @ b'0'..=b'9'] => return self.int((digit - b'0').into(), Scalar::Int, span),
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', ..] => (8, text),
            _ => (10, text),
        };
        let is_digit = |byte: &u8| byte.is_ascii_digit() || radix == 16 && byte.is_ascii_hexdigit();
        let (whole, rest) = digits.split_at(digits.bytes().take_while(is_digit).count());
        let number = match (radix, rest.as_bytes().first()) {
            (8 | 10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => {
                self.floating(digits, radix == 16, span)
            }
            _ => self.integral(whole, radix, rest, span),
        };
        number.unwrap_or_else(|help| {
            let message = format!("{} is not a valid number", self.quoted(spelling));
            self.report(Code::InvalidLiteral, span, message).help(help);
            self.poison(span)
        })
    }

    fn integral(
        &mut self,
        digits: &str,
        radix: u32,
        suffix: &str,
        span: Span,
    ) -> Result<ExprId, &'static str> {
        let length = suffix
            .strip_prefix(['u', 'U'])
            .or_else(|| suffix.strip_suffix(['u', 'U']));
        let is_unsigned = length.is_some();
        let is_long = match length.unwrap_or(suffix) {
            "" => false,
            "l" | "L" => true,
            "ll" | "LL" => {
                self.long_long(span);
                true
            }
            "f" | "F" | "h" | "H" => return Err("a float needs a point, as in `1.0f`"),
            _ => return Err("an integer may end in `u`, `l` or `ul`"),
        };
        let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
            std::num::IntErrorKind::PosOverflow => "the largest integer has 64 bits",
            _ if radix == 8 => "a leading `0` makes a number octal, with digits up to 7",
            _ => "`0x` needs hexadecimal digits after it, and `0b` binary ones",
        })?;
        let scalar = if !is_long && !is_unsigned && value <= i32::MAX as u64 {
            Scalar::Int
        } else if !is_long && (is_unsigned || radix != 10) && value <= u32::MAX.into() {
            Scalar::UInt
        } else if !is_unsigned && value <= i64::MAX as u64 {
            Scalar::Long
        } else {
            Scalar::ULong
        };
        let literal = self.int(value, scalar, span);
        if scalar == Scalar::ULong && !is_unsigned && radix == 10 {
            self.oversized_decimal = Some((literal, value));
        }
        Ok(literal)
    }

    /// A decimal constant above `LONG_MAX` has no type in C99, and drivers make it signed and 128 bits
    /// wide. It is a `ulong` here, which gives the same results but for its negation, so that is
    /// done exactly: real programs compare with `-9223372036854775808`.
    pub(super) fn negate_oversized(&mut self, operand: ExprId, span: Span) -> Option<ExprId> {
        let (_, value) = self
            .oversized_decimal
            .filter(|&(literal, _)| literal == operand)?;
        if value != i64::MIN as u64 {
            self.report(
                Code::InvalidLiteral,
                span,
                "this number is below `LONG_MIN`",
            )
            .help("write it as a float, or with the suffix `ul` for its 64 bits");
        }
        Some(self.int(value, Scalar::Long, span))
    }

    /// Warns of a type or suffix that OpenCL C reserves and compilers accept.
    pub fn long_long(&mut self, span: Span) {
        self.report(
            Code::Nonstandard,
            span,
            "`long long` is reserved in OpenCL C",
        )
        .note("it is read as `long`, though some compilers give it 128 bits")
        .help("write `long`, or the suffix `L`: it has 64 bits on every device");
    }

    /// The type of `1.0`.
    fn widest_float(&self) -> Scalar {
        if self.is_usable(Scalar::Double) && !self.single_precision_constants {
            Scalar::Double
        } else {
            Scalar::Float
        }
    }

    fn floating(&mut self, text: &str, is_hex: bool, span: Span) -> Result<ExprId, &'static str> {
        let digits = text
            .strip_suffix(['f', 'F', 'h', 'H', 'l', 'L'])
            .unwrap_or(text);
        let scalar = match &text[digits.len()..] {
            "f" | "F" => Scalar::Float,
            "h" | "H" => Scalar::Half,
            "" => self.widest_float(),
            _ => {
                self.report(
                    Code::Nonstandard,
                    span,
                    "`long double` is reserved in OpenCL C",
                )
                .help("remove the suffix");
                self.widest_float()
            }
        };
        let value = match scalar {
            _ if is_hex => float::parse_hex(digits, scalar)
                .ok_or("a hexadecimal float has an exponent, as in `0x1.8p3f`"),
            Scalar::Float => digits.parse::<f32>().map(f64::from).or(Err(FLOAT_FORMS)),
            _ => digits
                .parse()
                .map(|value| float::round(value, scalar))
                .or(Err(FLOAT_FORMS)),
        }?;
        self.require(scalar, span);
        if value.is_infinite() {
            let message = format!("this number is too large for `{}`", scalar.name());
            self.report(Code::ConstantRange, span, message)
                .help("it becomes infinity; write `INFINITY` if that is meant");
        }
        let literal = self.float(value, scalar, span);
        if scalar == Scalar::Float
            && digits.len() == text.len()
            && self.allowed.has(crate::Extension::Fp64)
            && !self.single_precision_constants
            && digits.parse().is_ok_and(|exact: f64| exact != value)
        {
            self.rounded_literals.insert(literal);
        }
        Ok(literal)
    }

    /// `INFINITY`, `NAN` or, if `is_wide`, `HUGE_VAL`.
    pub fn non_finite(&mut self, value: f64, is_wide: bool, span: Span) -> ExprId {
        let scalar = if is_wide {
            self.widest_float()
        } else {
            Scalar::Float
        };
        self.float(value, scalar, span)
    }

    pub fn character(&mut self, spelling: Symbol, span: Span) -> ExprId {
        let mut bytes = Vec::new();
        if !self.unescape(spelling, span, &mut bytes) {
            return self.poison(span);
        }
        let value = match bytes[..] {
            [] => {
                self.report(
                    Code::InvalidLiteral,
                    span,
                    "this character constant is empty",
                )
                .help(r"the null character is `'\0'`");
                return self.poison(span);
            }
            [byte] => wrap(byte.into(), Scalar::Char),
            _ => {
                self.report(
                    Code::Nonstandard,
                    span,
                    "this character constant has several bytes",
                )
                .help("the last four make an `int`; write that number, or a string");
                let packed = bytes
                    .iter()
                    .fold(0, |all, &byte| all << 8 | u64::from(byte));
                wrap(packed, Scalar::Int)
            }
        };
        self.int(value, Scalar::Int, span)
    }

    /// A string literal, from the bytes of its joined pieces.
    pub fn string(&mut self, mut bytes: Vec<u8>, span: Span) -> ExprId {
        bytes.push(0);
        match self.array_of(ty::CHAR, Some(bytes.len() as u64), span) {
            array if array == ty::ERROR => self.poison(span),
            array => self.string_object(array, bytes, span),
        }
    }

    /// Appends the bytes of a quoted token, and says whether it was valid.
    pub fn unescape(&mut self, spelling: Symbol, span: Span, bytes: &mut Vec<u8>) -> bool {
        let text = self.names.text(spelling).as_bytes();
        let mut rest = match text {
            [b'"' | b'\'', inside @ .., _] => inside,
            _ => {
                self.report(
                    Code::InvalidLiteral,
                    span,
                    "OpenCL C has no wide characters",
                );
                return false;
            }
        };
        while let Some((&byte, after)) = rest.split_first() {
            rest = after;
            if byte != b'\\' {
                bytes.push(byte);
            } else if let Err(message) = escape(&mut rest, bytes) {
                self.report(Code::InvalidLiteral, span, message)
                    .help(r"a backslash itself is written `\\`");
                return false;
            }
        }
        true
    }
}

const FLOAT_FORMS: &str = "a float looks like `1.5f`, `.5f` or `15e-1f`";

/// Reads what follows a backslash.
fn escape(rest: &mut &[u8], bytes: &mut Vec<u8>) -> Result<(), &'static str> {
    let Some((&first, after)) = rest.split_first() else {
        return Err("this escape is incomplete");
    };
    if first.is_ascii_digit() && first < b'8' {
        let (value, _) = digits(rest, 8, 3);
        bytes.push(u8::try_from(value).or(Err("this octal escape does not fit in a `char`"))?);
        return Ok(());
    }
    *rest = after;
    match first {
        b'x' => match digits(rest, 16, usize::MAX) {
            (value @ ..=0xff, 1..) => bytes.push(value as u8),
            _ => return Err(r"`\x` needs hexadecimal digits that fit in a `char`"),
        },
        b'u' | b'U' => {
            let wanted = if first == b'u' { 4 } else { 8 };
            let (value, found) = digits(rest, 16, wanted);
            let character = char::from_u32(value).filter(|_| found == wanted);
            let character = character.ok_or("this escape names no Unicode character")?;
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        b'a' => bytes.push(7),
        b'b' => bytes.push(8),
        b'e' => bytes.push(27),
        b'f' => bytes.push(12),
        b'n' => bytes.push(b'\n'),
        b'r' => bytes.push(b'\r'),
        b't' => bytes.push(b'\t'),
        b'v' => bytes.push(11),
        other => bytes.push(other),
    }
    Ok(())
}

/// Reads at most `most` digits, and gives their value and number.
fn digits(rest: &mut &[u8], radix: u32, most: usize) -> (u32, usize) {
    let found = rest.iter().take(most);
    let found = found.map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count) = found.fold((0u32, 0), |(value, count), digit| {
        (value.saturating_mul(radix).saturating_add(digit), count + 1)
    });
    *rest = &rest[count..];
    (value, count)
}
