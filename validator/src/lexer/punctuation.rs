//! The punctuators of C99, digraphs included.

use crate::token::TokenKind;

/// For each byte, the punctuator that it is by itself, or else `Stray`.
static SINGLE: [TokenKind; 256] = {
    let mut kinds = [TokenKind::Stray; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        if let Spelt::Plain(kind, _) = punctuation(&[byte as u8]) {
            kinds[byte] = kind;
        }
        byte += 1;
    }
    kinds
};

/// The punctuator that this byte is when nothing continues it, or else `Stray`.
#[inline]
pub(super) fn single(byte: u8) -> TokenKind {
    SINGLE[usize::from(byte)]
}

pub(super) enum Spelt {
    Plain(TokenKind, usize),
    Digraph(TokenKind, usize),
    Not,
}

pub(super) const fn punctuation(bytes: &[u8]) -> Spelt {
    use TokenKind::*;
    let (kind, length) = match bytes {
        [] => (Eof, 0),
        [b'(', ..] => (LParen, 1),
        [b')', ..] => (RParen, 1),
        [b'[', ..] => (LBracket, 1),
        [b']', ..] => (RBracket, 1),
        [b'{', ..] => (LBrace, 1),
        [b'}', ..] => (RBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semi, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b':', b'>', ..] => return Spelt::Digraph(RBracket, 2),
        [b':', ..] => (Colon, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'+', b'=', ..] => (PlusEq, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'=', ..] => (MinusEq, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'=', ..] => (StarEq, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashEq, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b':', b'%', b':', ..] => return Spelt::Digraph(HashHash, 4),
        [b'%', b':', ..] => return Spelt::Digraph(Hash, 2),
        [b'%', b'>', ..] => return Spelt::Digraph(RBrace, 2),
        [b'%', b'=', ..] => (PercentEq, 2),
        [b'%', ..] => (Percent, 1),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'&', b'=', ..] => (AmpEq, 2),
        [b'&', ..] => (Amp, 1),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'|', b'=', ..] => (PipeEq, 2),
        [b'|', ..] => (Pipe, 1),
        [b'^', b'=', ..] => (CaretEq, 2),
        [b'^', ..] => (Caret, 1),
        [b'!', b'=', ..] => (Ne, 2),
        [b'!', ..] => (Bang, 1),
        [b'=', b'=', ..] => (EqEq, 2),
        [b'=', ..] => (Eq, 1),
        [b'<', b'<', b'=', ..] => (ShlEq, 3),
        [b'<', b'<', ..] => (Shl, 2),
        [b'<', b'=', ..] => (Le, 2),
        [b'<', b':', ..] => return Spelt::Digraph(LBracket, 2),
        [b'<', b'%', ..] => return Spelt::Digraph(LBrace, 2),
        [b'<', ..] => (Lt, 1),
        [b'>', b'>', b'=', ..] => (ShrEq, 3),
        [b'>', b'>', ..] => (Shr, 2),
        [b'>', b'=', ..] => (Ge, 2),
        [b'>', ..] => (Gt, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        _ => return Spelt::Not,
    };
    Spelt::Plain(kind, length)
}
