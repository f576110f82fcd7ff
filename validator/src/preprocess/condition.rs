//! The arithmetic of `#if` (C99 6.10.1), in 64 bits. Overflow wraps.

use super::{Preprocessor, Result};
use crate::diagnostic::Code;
use crate::source::Span;
use crate::token::{Interner, Token, TokenKind, sym};

impl Preprocessor<'_> {
    /// Whether the expression of an `#if` or `#elif` holds. One that is wrong does not.
    pub(super) fn condition(&mut self, directive: Span, line: &[Token]) -> Result<bool> {
        let end = line.last().map_or(directive, |last| last.span).after();
        let was_damaged = std::mem::take(&mut self.is_damaged);
        self.in_condition = true;
        let tokens = self.expand_condition(line, end)?;
        self.in_condition = false;
        if self.is_damaged {
            return Ok(false);
        }
        self.is_damaged = was_damaged;
        match evaluate(&tokens, &self.names, self.options.limits.nesting) {
            Ok(value) => return Ok(value != 0),
            Err(Fault::TooDeep(span)) => return Err(self.too_deep(span, "the operands of `#if`")),
            Err(Fault::At(token, _)) if token.kind == TokenKind::Stray => self.report_stray(token),
            Err(Fault::At(token, message)) => {
                self.damage(Code::Condition, token.span, message);
            }
        }
        Ok(false)
    }

    /// Expands macros and `defined`. The result ends in `Eof`.
    fn expand_condition(&mut self, line: &[Token], end: Span) -> Result<Vec<Token>> {
        let names = &self.names;
        let compares_version = line.iter().any(|token| {
            matches!(
                token.spelling(names),
                "__OPENCL_VERSION__" | "__OPENCL_C_VERSION__"
            )
        });
        self.fence(line, end);
        let mut tokens = Vec::with_capacity(line.len() + 1);
        loop {
            let mut token = self.next_expanded()?;
            let value = match token.kind {
                TokenKind::Ident if token.is(sym::DEFINED) => Some(self.defined(token)?),
                TokenKind::Ident if self.is_has_include(token) => Some(self.tests_include(token)?),
                TokenKind::Ident if compares_version => {
                    later_version(self.names.text(token.symbol))
                }
                _ => None,
            };
            if let Some(value) = value {
                token.kind = TokenKind::Number;
                token.symbol = self.names.intern(value);
            }
            tokens.push(token);
            if token.kind == TokenKind::Eof {
                return Ok(tokens);
            }
        }
    }

    /// Reads the operand of `defined`, and spells the result.
    fn defined(&mut self, operator: Token) -> Result<&'static str> {
        let is_enclosed = self.eat(TokenKind::LParen)?.is_some();
        match self.eat(TokenKind::Ident)? {
            Some(name) if !is_enclosed || self.eat(TokenKind::RParen)?.is_some() => {
                Ok(if self.is_defined(name) { "1" } else { "0" })
            }
            _ => {
                let message = "`defined` needs the name of a macro, alone or in parentheses";
                self.damage(Code::Condition, operator.span, message);
                Ok("0")
            }
        }
    }

    /// What `defined` and `#ifdef` ask.
    pub(super) fn is_defined(&self, name: Token) -> bool {
        self.macros.is_macro(name.symbol) || self.is_has_include(name)
    }

    fn is_has_include(&self, name: Token) -> bool {
        self.options.files.resolver.is_some() && name.spelling(&self.names) == "__has_include"
    }

    /// Reads the operand of `__has_include`, and spells the result.
    fn tests_include(&mut self, operator: Token) -> Result<&'static str> {
        let (is_open, mut operand) = (self.eat(TokenKind::LParen)?.is_some(), Vec::new());
        let is_end = |next: &Token| matches!(next.kind, TokenKind::RParen | TokenKind::Eof);
        while is_open && !self.pending.last().is_none_or(is_end) {
            let token = self.next_expanded()?;
            if is_end(&token) {
                self.pending.push(token);
            } else {
                operand.push(token);
            }
        }
        match self.header(&operand).zip(self.eat(TokenKind::RParen)?) {
            Some((header, _)) if self.has_include(&header, operator.span)? => return Ok("1"),
            Some(_) => {}
            None => {
                let message = "`__has_include` needs the name of a file in parentheses";
                self.damage(Code::Condition, operator.span, message);
            }
        }
        Ok("0")
    }

    fn eat(&mut self, kind: TokenKind) -> Result<Option<Token>> {
        match self.pending.last() {
            Some(next) if next.kind == kind => self.next_raw().map(Some),
            _ => Ok(None),
        }
    }
}

/// OpenCL C 1.1 does not define these, and `#ifdef CL_VERSION_1_2` must say so. But as zero they
/// would make `__OPENCL_VERSION__ >= CL_VERSION_1_2` true, which no author means.
fn later_version(name: &str) -> Option<&'static str> {
    match name.strip_prefix("CL_VERSION_")? {
        "1_2" => Some("120"),
        "2_0" => Some("200"),
        "2_1" => Some("210"),
        "2_2" => Some("220"),
        "3_0" => Some("300"),
        _ => None,
    }
}

pub(super) enum Fault {
    At(Token, &'static str),
    TooDeep(Span),
}

/// The value of tokens that end in `Eof` and have no macros left.
pub(super) fn evaluate(
    tokens: &[Token],
    names: &Interner,
    nesting: u32,
) -> std::result::Result<u64, Fault> {
    let mut evaluator = Evaluator {
        tokens,
        names,
        nesting,
    };
    let value = evaluator.expression(COMMA, true)?;
    evaluator.expect(
        TokenKind::Eof,
        "expected an operator or the end of the condition",
    )?;
    Ok(value.bits)
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn signed(value: impl Into<i64>) -> Self {
        Self {
            bits: value.into() as u64,
            is_unsigned: false,
        }
    }
}

const COMMA: u8 = 1;
const CONDITIONAL: u8 = 2;
const UNARY: u8 = 13;

fn precedence(kind: TokenKind) -> u8 {
    use TokenKind::*;
    match kind {
        Comma => COMMA,
        Question => CONDITIONAL,
        PipePipe => 3,
        AmpAmp => 4,
        Pipe => 5,
        Caret => 6,
        Amp => 7,
        EqEq | Ne => 8,
        Lt | Gt | Le | Ge => 9,
        Shl | Shr => 10,
        Plus | Minus => 11,
        Star | Slash | Percent => 12,
        _ => 0,
    }
}

struct Evaluator<'a> {
    /// What is left, down to the `Eof`.
    tokens: &'a [Token],
    names: &'a Interner,
    /// Levels left.
    nesting: u32,
}

type Evaluated = std::result::Result<Value, Fault>;

impl Evaluator<'_> {
    fn next(&mut self) -> Token {
        let token = self.tokens[0];
        if token.kind != TokenKind::Eof {
            self.tokens = &self.tokens[1..];
        }
        token
    }

    fn expect(&mut self, kind: TokenKind, fault: &'static str) -> std::result::Result<(), Fault> {
        match self.next() {
            token if token.kind == kind => Ok(()),
            token => Err(Fault::At(token, fault)),
        }
    }

    /// Operators that bind at least as tightly as `least`. Where `is_live` is false, the value is not
    /// used and division by zero is no fault.
    fn expression(&mut self, least: u8, is_live: bool) -> Evaluated {
        let too_deep = Fault::TooDeep(self.tokens[0].span);
        self.nesting = self.nesting.checked_sub(1).ok_or(too_deep)?;
        let mut left = self.operand(is_live)?;
        while precedence(self.tokens[0].kind) >= least {
            let operator = self.next();
            let holds = left.bits != 0;
            if operator.kind == TokenKind::Question {
                let yes = self.expression(COMMA, is_live && holds)?;
                self.expect(TokenKind::Colon, "expected the `:` of a `?`")?;
                let no = self.expression(CONDITIONAL, is_live && !holds)?;
                left = Value {
                    bits: if holds { yes.bits } else { no.bits },
                    is_unsigned: yes.is_unsigned || no.is_unsigned,
                };
                continue;
            }
            let is_needed = match operator.kind {
                TokenKind::AmpAmp => holds,
                TokenKind::PipePipe => !holds,
                _ => true,
            };
            let right = self.expression(precedence(operator.kind) + 1, is_live && is_needed)?;
            let divides = matches!(operator.kind, TokenKind::Slash | TokenKind::Percent);
            if divides && right.bits == 0 && is_live {
                return Err(Fault::At(operator, "division by zero in a condition"));
            }
            left = binary(operator.kind, left, right);
        }
        self.nesting += 1;
        Ok(left)
    }

    fn operand(&mut self, is_live: bool) -> Evaluated {
        let token = self.next();
        let text = token.spelling(self.names);
        let fault = |message| Fault::At(token, message);
        match token.kind {
            TokenKind::Number => {
                integer(text).ok_or(fault("a condition takes only 64-bit integers"))
            }
            TokenKind::Char => character(text).ok_or(fault("this is not a single character")),
            TokenKind::Ident if text == "sizeof" => Err(fault(
                "a condition cannot use `sizeof`, since the preprocessor knows no types",
            )),
            TokenKind::Ident if self.tokens[0].kind == TokenKind::LParen => Err(fault(
                "this is not a macro with parameters, and a condition cannot call anything else",
            )),
            TokenKind::Ident => Ok(Value::signed(token.is(sym::TRUE))),
            TokenKind::LParen => {
                let value = self.expression(COMMA, is_live)?;
                self.expect(TokenKind::RParen, "expected `)`")?;
                Ok(value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.expression(UNARY, is_live)?;
                let bits = match token.kind {
                    TokenKind::Bang => return Ok(Value::signed(value.bits == 0)),
                    TokenKind::Minus => value.bits.wrapping_neg(),
                    TokenKind::Tilde => !value.bits,
                    _ => value.bits,
                };
                Ok(Value { bits, ..value })
            }
            _ => Err(fault("expected an integer in this condition")),
        }
    }
}

fn binary(operator: TokenKind, left: Value, right: Value) -> Value {
    use TokenKind::*;
    let is_unsigned = match operator {
        Shl | Shr => left.is_unsigned,
        _ => left.is_unsigned || right.is_unsigned,
    };
    let widen = |value: Value| match is_unsigned {
        true => i128::from(value.bits),
        false => i128::from(value.bits as i64),
    };
    let (a, b) = (widen(left), widen(right));
    let exact = match operator {
        Comma => return right,
        PipePipe => return Value::signed(a != 0 || b != 0),
        AmpAmp => return Value::signed(a != 0 && b != 0),
        EqEq => return Value::signed(a == b),
        Ne => return Value::signed(a != b),
        Lt => return Value::signed(a < b),
        Gt => return Value::signed(a > b),
        Le => return Value::signed(a <= b),
        Ge => return Value::signed(a >= b),
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        Shl => a << right.bits.min(64),
        Shr => a >> right.bits.min(64),
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b).unwrap_or(0),
        _ => a.checked_rem(b).unwrap_or(0),
    };
    Value {
        bits: exact as u64,
        is_unsigned,
    }
}

fn integer(text: &str) -> Option<Value> {
    let text = text.to_ascii_lowercase();
    let number = text.trim_end_matches(['u', 'l']);
    let suffix = &text[number.len()..];
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x', ..] => (&number[2..], 16),
        [b'0', b'b', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    matches!(suffix, "" | "u" | "l" | "ul" | "lu" | "ll" | "ull" | "llu").then_some(Value {
        bits,
        is_unsigned: suffix.contains('u') || bits > i64::MAX as u64,
    })
}

fn character(text: &str) -> Option<Value> {
    let inner = &text[1..text.len() - 1];
    let byte = match inner.as_bytes() {
        [byte] => *byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] if inner.len() <= 4 => u8::from_str_radix(&inner[1..], 8).ok()?,
        [b'\\', letter] => match b"abtnvfr".iter().position(|known| known == letter) {
            Some(index) => 7 + index as u8,
            None => *letter,
        },
        _ => return None,
    };
    Some(Value::signed(byte as i8))
}
