//! The words before a declarator: type, qualifiers, address space, storage class.

use super::{Parsed, Parser, Stop};
use crate::check::{Attributes, Qualified, Spelling, ty};
use crate::hir::{ImageAccess, ImageKind, Qualifiers, Scalar, Space, Span, Type, TypeId};
use crate::profile::Construct;
use crate::token::{Symbol, Token, TokenKind, sym};
use crate::{Code, Extension};

#[derive(Clone, Copy, Debug)]
pub(super) struct Specifiers {
    pub ty: Qualified,
    pub spelling: Spelling,
    pub attributes: Attributes,
    pub span: Span,
    pub is_typedef: bool,
    pub is_kernel: bool,
    pub is_inline: bool,
    /// `static` or `extern` has been reported, and what follows from it need not be.
    pub has_linkage: bool,
    /// `static` or `extern`, where the profile has them.
    pub storage: Option<Symbol>,
    /// No type was named, which once meant `int`.
    pub is_implicit: bool,
    /// The type is a struct or union that is defined here without a tag.
    pub is_anonymous: bool,
}

/// Where specifiers stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Declaration,
    Parameter,
    /// A member, or a type name.
    Type,
}

/// The words that make up a type, as far as they have been read.
#[derive(Clone, Copy, Debug, Default)]
struct Words {
    /// The one of `int`, `float` and their like.
    base: Option<Symbol>,
    /// A typedef, struct, union, enum or `__typeof__`.
    named: Option<Qualified>,
    is_signed: bool,
    is_unsigned: bool,
    shorts: u8,
    longs: u8,
    is_repeated: bool,
    access: Option<(Symbol, Span)>,
}

impl Words {
    fn is_empty(&self) -> bool {
        self.base.is_none() && self.named.is_none() && !self.has_modifier()
    }

    fn has_modifier(&self) -> bool {
        self.is_signed || self.is_unsigned || self.shorts > 0 || self.longs > 0
    }

    /// The type that keywords name, if they go together.
    fn keyword_type(&self) -> Option<TypeId> {
        use Scalar::*;
        let (signed, unsigned) = match (self.base.unwrap_or(sym::INT), self.shorts, self.longs) {
            (sym::CHAR, 0, 0) => (Char, UChar),
            (sym::INT, 1, 0) => (Short, UShort),
            (sym::INT, 0, 0) => (Int, UInt),
            (sym::INT, 0, 1 | 2) => (Long, ULong),
            _ if self.has_modifier() => return None,
            (sym::VOID, ..) => return Some(ty::VOID),
            (sym::HALF, ..) => return Some(ty::of(Half)),
            (sym::FLOAT, ..) => return Some(ty::of(Float)),
            (sym::DOUBLE, ..) => return Some(ty::of(Double)),
            _ => return Some(ty::BOOL),
        };
        let scalar = if self.is_unsigned { unsigned } else { signed };
        (!(self.is_signed && self.is_unsigned)).then_some(ty::of(scalar))
    }
}

/// Whether a keyword can be among specifiers.
#[inline]
fn is_specifier(keyword: Symbol) -> bool {
    use sym::*;
    !matches!(
        keyword,
        BREAK
            | CASE
            | CONTINUE
            | DEFAULT
            | DO
            | ELSE
            | FOR
            | GOTO
            | IF
            | RETURN
            | SIZEOF
            | SWITCH
            | WHILE
            | TRUE
            | FALSE
            | VEC_STEP
            | UU_ASM
            | UU_ASM_UU
            | UU_ALIGNOF
            | UU_ALIGNOF_UU
            | U_ALIGNOF
            | UU_EXTENSION_UU
            | U_STATIC_ASSERT
            | UU_BUILTIN_OFFSETOF
    )
}

impl Parser<'_> {
    #[inline]
    pub(super) fn starts_type(&self, token: Token) -> bool {
        token.kind == TokenKind::Ident
            && match token.symbol.is_keyword() {
                true => is_specifier(token.symbol),
                false => self.check.is_type_name(token.symbol),
            }
    }

    /// Whether a token is an identifier that the program has not declared.
    #[inline]
    pub(super) fn is_unknown_name(&self, token: Token) -> bool {
        token.kind == TokenKind::Ident
            && !token.symbol.is_keyword()
            && self.check.scopes.lookup(token.symbol).is_none()
    }

    /// Whether the current identifier, though it names no type, stands where one would.
    pub(super) fn at_unknown_type(&self) -> bool {
        self.is_unknown_name(self.token)
            && matches!(self.peek(1).kind, TokenKind::Ident | TokenKind::Star)
    }

    pub(super) fn specifiers(&mut self, context: Context) -> Parsed<Specifiers> {
        let mut found = Specifiers {
            ty: ty::INT.into(),
            spelling: Spelling::Plain,
            attributes: Attributes::default(),
            span: self.token.span,
            is_typedef: false,
            is_kernel: false,
            is_inline: false,
            has_linkage: false,
            storage: None,
            is_implicit: false,
            is_anonymous: false,
        };
        let mut words = Words::default();
        while self.at(TokenKind::Ident) {
            match self.token.symbol {
                sym::STRUCT | sym::UNION | sym::ENUM | sym::UU_TYPEOF | sym::UU_TYPEOF_UU => {
                    let named = self.nested_specifier(&mut found)?;
                    words.is_repeated |= words.named.replace(named).is_some();
                }
                sym::UU_ATTRIBUTE | sym::UU_ATTRIBUTE_UU => {
                    self.attributes(&mut found.attributes)?
                }
                _ => {
                    if !self.flat_specifier(context, &mut found, &mut words) {
                        break;
                    }
                }
            }
        }
        self.resolve_specifiers(&mut found, &words);
        Ok(found)
    }

    fn nested_specifier(&mut self, found: &mut Specifiers) -> Parsed<Qualified> {
        self.enter()?;
        let ty = match self.token.symbol {
            sym::STRUCT | sym::UNION => self.record(found)?.into(),
            sym::ENUM => self.enumeration(found)?.into(),
            _ => {
                self.advance();
                self.type_of_operand()?
            }
        };
        self.leave();
        Ok(ty)
    }

    /// Takes a specifier of one word, and says whether there was one.
    fn flat_specifier(
        &mut self,
        context: Context,
        found: &mut Specifiers,
        words: &mut Words,
    ) -> bool {
        if self.qualifier(&mut found.ty) {
            return true;
        }
        let (word, span) = (self.token.symbol, self.token.span);
        match word {
            sym::VOID
            | sym::CHAR
            | sym::INT
            | sym::FLOAT
            | sym::DOUBLE
            | sym::HALF
            | sym::BOOL
            | sym::U_BOOL => {
                if word == sym::DOUBLE {
                    self.check.require(Scalar::Double, span);
                }
                words.is_repeated |= words.base.replace(word).is_some();
            }
            sym::SHORT => words.shorts = words.shorts.saturating_add(1),
            sym::LONG => words.longs = words.longs.saturating_add(1),
            sym::SIGNED | sym::UU_SIGNED | sym::UU_SIGNED_UU => words.is_signed = true,
            sym::UNSIGNED => words.is_unsigned = true,
            sym::READ_ONLY
            | sym::UU_READ_ONLY
            | sym::WRITE_ONLY
            | sym::UU_WRITE_ONLY
            | sym::READ_WRITE
            | sym::UU_READ_WRITE => {
                // Asking for both is asking for `read_write`.
                let conflicts = words
                    .access
                    .is_some_and(|(other, _)| access(other) != access(word));
                words.access = Some((if conflicts { sym::READ_WRITE } else { word }, span));
            }
            sym::TYPEDEF if context == Context::Declaration => found.is_typedef = true,
            sym::KERNEL | sym::UU_KERNEL if context == Context::Declaration => {
                found.is_kernel = true
            }
            sym::INLINE | sym::UU_INLINE | sym::UU_INLINE_UU if context == Context::Declaration => {
                found.is_inline = true;
            }
            sym::STATIC | sym::EXTERN => {
                let in_function = self.check.scopes.depth() > 0;
                let construct = if word == sym::STATIC {
                    Construct::Static { in_function }
                } else {
                    Construct::Extern
                };
                if self.check.forbid(construct, span).is_some() {
                    found.has_linkage = true;
                } else if context != Context::Declaration
                    || found
                        .storage
                        .replace(word)
                        .is_some_and(|other| other != word)
                {
                    self.refuse_specifier(word, span);
                }
            }
            _ if word.is_keyword() => {
                if !is_specifier(word) {
                    return false;
                }
                self.refuse_specifier(word, span);
            }
            _ if words.is_empty()
                && (self.check.is_type_name(word) || self.is_meant_as_type(context)) =>
            {
                words.named = Some(self.check.named_type(word, span));
                found.spelling = Spelling::Typedef(word);
            }
            _ => return false,
        }
        self.advance();
        true
    }

    /// Whether an identifier that follows no type is a type that is missing, and not the declared
    /// name of an implicit `int`.
    fn is_meant_as_type(&self, context: Context) -> bool {
        match self.peek(1).kind {
            TokenKind::Ident | TokenKind::Star => true,
            TokenKind::RParen => context == Context::Type,
            _ => false,
        }
    }

    /// Takes `const`, `volatile`, `restrict` or an address space, and says whether there was one.
    #[inline]
    pub(super) fn qualifier(&mut self, ty: &mut Qualified) -> bool {
        match self.token.symbol {
            _ if !self.at(TokenKind::Ident) => return false,
            sym::CONST | sym::UU_CONST | sym::UU_CONST_UU => ty.qualifiers.is_const = true,
            sym::VOLATILE | sym::UU_VOLATILE | sym::UU_VOLATILE_UU => {
                ty.qualifiers.is_volatile = true
            }
            sym::RESTRICT | sym::UU_RESTRICT | sym::UU_RESTRICT_UU => {
                ty.qualifiers.is_restrict = true
            }
            sym::GLOBAL | sym::UU_GLOBAL => self.place_in(ty, Space::Global, self.token.span),
            sym::LOCAL | sym::UU_LOCAL => self.place_in(ty, Space::Local, self.token.span),
            sym::CONSTANT | sym::UU_CONSTANT => self.place_in(ty, Space::Constant, self.token.span),
            sym::PRIVATE | sym::UU_PRIVATE => self.place_in(ty, Space::Private, self.token.span),
            _ => return false,
        }
        self.advance();
        true
    }

    fn place_in(&mut self, ty: &mut Qualified, space: Space, span: Span) {
        if *ty.space.get_or_insert(space) != space {
            let message = "this type has two address spaces";
            self.refuse(Code::InvalidAddressSpace, span, message, "keep one of them");
        }
    }

    #[cold]
    pub(super) fn refuse_specifier(&mut self, word: Symbol, span: Span) -> Stop {
        let name = self.check.quoted(word);
        let (code, message, help) = match word {
            sym::UU_GENERIC => (
                Code::LaterVersion,
                self.check.profile.too_new(&name, "2.0"),
                "write `global`, `local` or `private`",
            ),
            sym::AUTO | sym::REGISTER => (
                Code::Unsupported,
                format!("OpenCL C does not have {name}"),
                "delete it",
            ),
            sym::U_COMPLEX | sym::U_IMAGINARY => (
                Code::Unsupported,
                format!("OpenCL C does not have {name}"),
                "keep the two parts in a `float2`",
            ),
            _ => (
                Code::Syntax,
                format!("{name} cannot stand here"),
                "it belongs at the start of a declaration",
            ),
        };
        self.refuse(code, span, &message, help)
    }

    /// Makes the type from its words. `found.ty` holds the qualifiers that were written.
    fn resolve_specifiers(&mut self, found: &mut Specifiers, words: &Words) {
        found.span = self.since(found.span);
        found.is_implicit = words.is_empty();
        let base = match words.named {
            _ if words.is_repeated => None,
            Some(named) => (words.base.is_none() && !words.has_modifier()).then_some(named),
            None => words.keyword_type().map(Qualified::from),
        };
        let written = found.ty;
        found.ty = base.unwrap_or_else(|| self.invalid_words(words, found.span));
        if words.longs == 2 && base.is_some() {
            self.check.long_long(found.span);
        }
        found.ty.qualifiers = Qualifiers::union(found.ty.qualifiers, written.qualifiers);
        if let Some(space) = written.space {
            self.place_in(&mut found.ty, space, found.span);
        }
        if let Some((word, span)) = words.access {
            found.ty.ty = self.with_access(found.ty, word, span);
            found.ty.has_access = true;
        }
    }

    #[cold]
    fn invalid_words(&mut self, words: &Words, span: Span) -> Qualified {
        let (message, help) = match (words.base, words.named) {
            (Some(sym::DOUBLE), None) if words.longs > 0 => {
                ("`long double` is reserved in OpenCL C", "write `double`")
            }
            (_, Some(named)) if named.ty == ty::ERROR => return named,
            // In `float half = ...` the fault is the name, which the declarator reports.
            (Some(sym::HALF), _) if self.at(TokenKind::Eq) => return ty::ERROR.into(),
            (None, Some(_)) if words.is_unsigned => (
                "`unsigned` cannot go with the name of a type",
                "the unsigned types are `uint`, `uchar4` and so on",
            ),
            _ => (
                "these words do not make one type",
                "remove one, or look for a missing `;` before them",
            ),
        };
        self.refuse(Code::InvalidType, span, message, help);
        ty::ERROR.into()
    }

    fn with_access(&mut self, image: Qualified, word: Symbol, span: Span) -> TypeId {
        let name = self.check.quoted(word);
        let (code, message, help) = match (self.check.kind(image.ty), access(word)) {
            (Type::Error, _) => return ty::ERROR,
            (Type::Image(..), None) => (
                Code::LaterVersion,
                self.check
                    .profile
                    .too_new("an image that is both read and written", "2.0"),
                "use a `read_only` image and a `write_only` one",
            ),
            (Type::Image(..), _) if image.has_access => (
                Code::InvalidImage,
                "this typedef already says how the image is accessed".into(),
                "remove this qualifier",
            ),
            (Type::Image(kind, _), Some(access)) => {
                if (kind, access) == (ImageKind::D3, ImageAccess::WriteOnly) {
                    self.check.require_extension(Extension::Image3dWrites, span);
                }
                return self.check.tree.types.intern(Type::Image(kind, access));
            }
            _ => (
                Code::InvalidImage,
                format!("only an image can be {name}"),
                "remove it; a buffer that is only read can be `const`",
            ),
        };
        self.refuse(code, span, &message, help);
        ty::ERROR
    }
}

/// What an access qualifier allows; `None` is both reading and writing.
fn access(word: Symbol) -> Option<ImageAccess> {
    match word {
        sym::READ_ONLY | sym::UU_READ_ONLY => Some(ImageAccess::ReadOnly),
        sym::WRITE_ONLY | sym::UU_WRITE_ONLY => Some(ImageAccess::WriteOnly),
        _ => None,
    }
}
