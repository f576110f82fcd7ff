//! Declarators: the pointers, brackets and parameters around a name.

use super::specifiers::{Context, Specifiers};
use super::{Parsed, Parser};
use crate::Code;
use crate::check::{Attributes, Meaning, Name, Parameter, Qualified, ty};
use crate::hir::{Span, Type};
use crate::token::{TokenKind, sym};

/// One step from a name outwards to the type of its specifiers.
#[derive(Debug)]
pub(super) enum Derivation {
    /// The qualifiers and space are the pointer's own.
    Pointer(Qualified, Span),
    Array(Option<u64>, Span),
    Function(Vec<Parameter>, Span),
    /// One that has been reported.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    Optional,
    Absent,
}

#[derive(Debug)]
pub(super) struct Declarator {
    pub name: Option<Name>,
    /// Of a function, what it returns.
    pub ty: Qualified,
    /// With those of the specifiers.
    pub attributes: Attributes,
    /// Present if it declares a function.
    pub parameters: Option<Vec<Parameter>>,
    /// It ends in `...`, or has a parameter that has been reported.
    pub is_invalid: bool,
}

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<Qualified> {
        let specifiers = self.specifiers(Context::Type)?;
        let is_plain = !specifiers.is_implicit && !specifiers.ty.qualifiers.is_restrict;
        if is_plain && self.at(TokenKind::RParen) {
            return Ok(specifiers.ty);
        }
        Ok(self.object_declarator(&specifiers, Naming::Absent)?.ty)
    }

    /// A declarator that may not be that of a function.
    pub(super) fn object_declarator(
        &mut self,
        specifiers: &Specifiers,
        naming: Naming,
    ) -> Parsed<Declarator> {
        let mut declarator = self.declarator(specifiers, naming)?;
        if declarator.parameters.take().is_some() {
            declarator.ty = self.function_type(self.since(specifiers.span));
        }
        Ok(declarator)
    }

    pub(super) fn declarator(
        &mut self,
        specifiers: &Specifiers,
        naming: Naming,
    ) -> Parsed<Declarator> {
        let base = self.derivations.len();
        let mut declarator = Declarator {
            name: None,
            ty: specifiers.ty,
            attributes: specifiers.attributes,
            parameters: None,
            is_invalid: false,
        };
        self.derivations_of(&mut declarator, naming)?;
        if self.token.is(sym::UU_ASM) || self.token.is(sym::UU_ASM_UU) || self.token.is(sym::ASM) {
            return Err(self.assembly());
        }
        if specifiers.is_implicit {
            self.implicit_int(specifiers, &mut declarator);
        }
        self.derive(&mut declarator, base);
        Ok(declarator)
    }

    #[cold]
    fn implicit_int(&mut self, specifiers: &Specifiers, declarator: &mut Declarator) {
        let span = declarator.name.map_or(specifiers.span, |name| name.span);
        if specifiers.is_kernel {
            let message = "this kernel has no return type; a kernel returns `void`";
            self.refuse(Code::KernelReturn, span, message, "write `kernel void`");
            declarator.ty.ty = ty::VOID;
        } else {
            let message = "no type is named, so it is `int`";
            self.refuse(Code::Nonstandard, span, message, "write the type");
        }
    }

    /// Reads a declarator, and stacks its derivations with the one nearest to the name first.
    fn derivations_of(&mut self, declarator: &mut Declarator, naming: Naming) -> Parsed<()> {
        self.enter()?;
        self.attributes(&mut declarator.attributes)?;
        if self.at(TokenKind::Star) {
            let (span, mut own) = (self.advance(), Qualified::from(ty::VOID));
            while self.qualifier(&mut own) || self.at_attribute() {
                self.attributes(&mut declarator.attributes)?;
            }
            self.derivations_of(declarator, naming)?;
            self.derivations.push(Derivation::Pointer(own, span));
        } else {
            if self.at(TokenKind::LParen) && self.is_grouping(naming) {
                self.advance();
                self.derivations_of(declarator, naming)?;
                self.expect(TokenKind::RParen)?;
            } else if naming == Naming::Required {
                declarator.name = Some(self.name("a name")?);
            } else if naming == Naming::Optional {
                declarator.name = self.optional_name();
            }
            self.suffixes(declarator)?;
        }
        self.leave();
        Ok(())
    }

    /// Whether a `(` where a name could be groups a declarator, or else starts parameters.
    fn is_grouping(&self, naming: Naming) -> bool {
        let next = self.peek(1);
        naming == Naming::Required || next.kind != TokenKind::RParen && !self.starts_type(next)
    }

    fn suffixes(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        loop {
            let derivation = match self.token.kind {
                TokenKind::LBracket => self.brackets()?,
                TokenKind::LParen => self.parameters(&mut declarator.is_invalid)?,
                _ => return self.attributes(&mut declarator.attributes),
            };
            self.derivations.push(derivation);
        }
    }

    fn brackets(&mut self) -> Parsed<Derivation> {
        let start = self.advance();
        // In a parameter these describe the pointer that the array becomes, and can be dropped.
        while self.qualifier(&mut ty::VOID.into()) || self.token.is(sym::STATIC) {
            self.eat_keyword(sym::STATIC);
        }
        if self.eat(TokenKind::RBracket) {
            return Ok(Derivation::Array(None, self.since(start)));
        }
        let length = self.assignment()?;
        let span = start.to(self.expect(TokenKind::RBracket)?);
        Ok(match self.check.array_length(length) {
            Some(length) => Derivation::Array(Some(length), span),
            None => Derivation::Invalid,
        })
    }

    fn parameters(&mut self, is_invalid: &mut bool) -> Parsed<Derivation> {
        let start = self.advance();
        let mut parameters = Vec::new();
        self.check.scopes.open();
        if self.at_void() && self.peek(1).kind == TokenKind::RParen {
            self.advance();
        } else if !self.at(TokenKind::RParen) {
            loop {
                if self.at(TokenKind::Ellipsis) {
                    *is_invalid = true;
                    self.variadic();
                    break;
                }
                parameters.push(self.parameter()?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
        }
        self.check.scopes.close();
        if !self.eat(TokenKind::RParen) {
            return Err(self.expected("`,` or `)`"));
        }
        Ok(Derivation::Function(parameters, self.since(start)))
    }

    /// Whether the current token is `void`, or a typedef of it.
    fn at_void(&self) -> bool {
        let binding = || self.check.scopes.lookup(self.token.symbol);
        self.token.is(sym::VOID)
            || self.at(TokenKind::Ident)
                && matches!(binding().map(|binding| binding.meaning),
                    Some(Meaning::Typedef(named)) if named.ty == ty::VOID)
    }

    #[cold]
    fn variadic(&mut self) {
        let span = self.advance();
        let message = "OpenCL C has no functions with a variable number of arguments";
        self.refuse(
            Code::VariadicFunction,
            span,
            message,
            "use a variadic macro, or pass an array",
        );
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let (start, position) = (self.token.span, self.position);
        let specifiers = self.specifiers(Context::Parameter)?;
        if self.position == position {
            return Err(self.expected("the type of a parameter"));
        }
        let declarator = self.object_declarator(&specifiers, Naming::Optional)?;
        let span = self.since(start);
        Ok(Parameter {
            var: self.check.parameter(declarator.name, declarator.ty, span),
            name: declarator.name,
            span,
            base: (specifiers.ty.ty, specifiers.spelling),
        })
    }

    /// Applies the derivations above `base` to the type of the specifiers.
    fn derive(&mut self, declarator: &mut Declarator, base: usize) {
        let mut ty = declarator.ty;
        self.check_restrict(&mut ty);
        while self.derivations.len() > base {
            let is_last = self.derivations.len() == base + 1;
            match self.derivations.pop() {
                Some(Derivation::Pointer(own, span)) => {
                    ty = Qualified {
                        ty: self.check.pointer_to(ty, span),
                        ..own
                    };
                }
                Some(Derivation::Array(length, span)) => {
                    ty.ty = self.check.array_of(ty.ty, length, span)
                }
                Some(Derivation::Function(parameters, _)) if is_last => {
                    declarator.parameters = Some(parameters);
                }
                Some(Derivation::Function(_, span)) => {
                    ty = self.function_type(declarator.name.map_or(span, |name| name.span));
                }
                Some(Derivation::Invalid) | None => ty.ty = ty::ERROR,
            }
        }
        declarator.ty = ty;
    }

    fn check_restrict(&mut self, ty: &mut Qualified) {
        if ty.qualifiers.is_restrict
            && !matches!(
                self.check.kind(ty.ty),
                Type::Pointer { .. } | Type::Array { .. } | Type::Error
            )
        {
            ty.qualifiers.is_restrict = false;
            let help = "write it after the `*`: `global float *restrict p`";
            self.refuse(
                Code::InvalidType,
                self.previous,
                "only a pointer can be `restrict`",
                help,
            );
        }
    }

    /// Reports a function type that is not that of a declared function.
    #[cold]
    pub(super) fn function_type(&mut self, span: Span) -> Qualified {
        let help = "to choose among functions, pass an `enum` and `switch` on it";
        self.refuse(
            Code::FunctionPointer,
            span,
            "OpenCL C has no function pointers or function types",
            help,
        );
        ty::ERROR.into()
    }
}
