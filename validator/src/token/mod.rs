//! Tokens, and the interned text that they carry.

mod names;
mod symbol;

pub use names::{keywords, sym};
pub use symbol::{Interner, Symbol};

use crate::Extension;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Spacing and expansion state, which matter only to the preprocessor.
    pub flags: u8,
    /// The spelling of an `Ident`, `Number`, `Char` or `String`. For others, see the kind.
    pub symbol: Symbol,
    pub span: Span,
}

impl Token {
    /// White space comes before it.
    pub const SPACED: u8 = 1;
    /// It is the first on its line.
    pub const LINE_START: u8 = 2;
    /// It named a macro while that macro was being expanded, so it never expands (C99 6.10.3.4).
    pub const PAINTED: u8 = 4;
    /// It was spelt as a digraph.
    pub const DIGRAPH: u8 = 8;
    /// Its spelling is so long that a copy costs more than one token of the budget.
    pub const LONG: u8 = 16;

    #[inline]
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Whether this is the identifier or keyword `name`.
    #[inline]
    pub fn is(self, name: Symbol) -> bool {
        self.kind == TokenKind::Ident && self.symbol == name
    }

    /// How it is written. Empty for the end and for pragmas.
    pub fn spelling(self, names: &Interner) -> &str {
        match self.kind.punctuation() {
            Some(text) if self.flags & Self::DIGRAPH == 0 => text,
            _ if self.kind.is_pragma() => "",
            _ => names.text(self.symbol),
        }
    }

    /// The count of a `PragmaUnroll`, if it gave one.
    pub fn unroll_count(self) -> Option<u32> {
        Some(self.symbol.index() as u32).filter(|&count| count != 0)
    }
}

macro_rules! token_kinds {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            /// An identifier or a keyword; compare its symbol with those of [`sym`].
            Ident,
            /// A preprocessing number, which need not be a valid constant.
            Number,
            /// A character constant, with its quotes and escapes. It may be empty.
            Char,
            /// A string literal, with its quotes and escapes. Neighbours are not yet joined.
            String,
            /// The `float` that `INFINITY` and `HUGE_VALF` stand for.
            FloatInfinity,
            /// The `float` that `NAN` stands for.
            FloatNan,
            /// The `double` that `HUGE_VAL` stands for.
            DoubleInfinity,
            /// `#pragma OPENCL EXTENSION .. : enable`. If the host has not enabled the extension,
            /// that has been reported.
            PragmaEnable(Extension),
            /// `#pragma OPENCL EXTENSION .. : disable`.
            PragmaDisable(Extension),
            /// `#pragma unroll` or `#pragma nounroll`; see [`Token::unroll_count`].
            PragmaUnroll,
            /// `#pragma OPENCL FP_CONTRACT OFF`.
            PragmaContractOff,
            /// `#pragma pack`, with the greatest alignment of members from here on, or zero for none.
            PragmaPack(u8),
            /// Stands between the parts of a linked program.
            EndOfPart,
            /// The last token.
            Eof,
            /// Text that is no token of C. It never leaves the preprocessor.
            Stray,
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl TokenKind {
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LParen "(" RParen ")" LBracket "[" RBracket "]" LBrace "{" RBrace "}"
    Dot "." Arrow "->" Comma "," Semi ";" Colon ":" Question "?" Ellipsis "..."
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" Tilde "~" Bang "!"
    Shl "<<" Shr ">>" Lt "<" Gt ">" Le "<=" Ge ">=" EqEq "==" Ne "!=" AmpAmp "&&" PipePipe "||"
    PlusPlus "++" MinusMinus "--"
    Eq "=" PlusEq "+=" MinusEq "-=" StarEq "*=" SlashEq "/=" PercentEq "%="
    AmpEq "&=" PipeEq "|=" CaretEq "^=" ShlEq "<<=" ShrEq ">>="
    Hash "#" HashHash "##"
}

impl TokenKind {
    /// Pragmas can stand between any two tokens.
    #[inline]
    pub fn is_pragma(self) -> bool {
        matches!(
            self,
            Self::PragmaEnable(_)
                | Self::PragmaDisable(_)
                | Self::PragmaUnroll
                | Self::PragmaContractOff
                | Self::PragmaPack(_)
        )
    }
}
