//! Declarations, function definitions, and the program.

use super::declarator::{Declarator, Naming};
use super::specifiers::{Context, Specifiers};
use super::{Parsed, Parser};
use crate::Code;
use crate::check::{Declared, Name, Parameter, Spelling, ty};
use crate::hir::{FunctionId, Space, StmtKind, Type};
use crate::token::{TokenKind, sym};

impl Parser<'_> {
    pub(super) fn program(&mut self) {
        while !self.at(TokenKind::Eof) && !self.check.has_given_up() {
            let start = self.checkpoint();
            if self.external_declaration().is_err() && self.recover(start).is_err() {
                return;
            }
            self.statements.clear();
        }
    }

    fn external_declaration(&mut self) -> Parsed<()> {
        let is_name = self.at(TokenKind::Ident) && !self.token.symbol.is_keyword();
        match self.token.symbol {
            _ if self.eat(TokenKind::Semi) || self.eat_keyword(sym::UU_EXTENSION_UU) => Ok(()),
            _ if self.at(TokenKind::EndOfPart) => {
                self.check.next_part();
                self.pack = None;
                self.advance();
                Ok(())
            }
            _ if self.at_assembly() => Err(self.assembly()),
            _ if self.token.is(sym::U_STATIC_ASSERT) => self.static_assertion(),
            _ if self.starts_type(self.token) => self.declaration(),
            _ if is_name
                && self.is_unknown_name(self.token)
                && self.peek(1).kind != TokenKind::Eq =>
            {
                self.declaration()
            }
            _ => Err(self.expected("a declaration or a function")),
        }
    }

    /// A declaration or a function definition. Its statements go to the open block.
    pub(super) fn declaration(&mut self) -> Parsed<()> {
        let specifiers = self.specifiers(Context::Declaration)?;
        if self.eat(TokenKind::Semi) {
            self.declares_nothing(&specifiers);
            return Ok(());
        }
        let mut is_first = true;
        loop {
            let mut declarator = self.declarator(&specifiers, Naming::Required)?;
            let name = declarator.name.ok_or(super::Stop)?;
            let is_static = specifiers.storage == Some(sym::STATIC);
            let is_external = specifiers.is_kernel || specifiers.storage == Some(sym::EXTERN);
            match is_static || specifiers.is_inline && !is_external {
                true => self.check.keep_to_part(name, is_static),
                false => self.check.share_with_parts(name),
            }
            match declarator.parameters.take() {
                Some(_) if specifiers.is_typedef => {
                    declarator.ty = self.function_type(name.span);
                    self.object(name, &specifiers, &declarator)?;
                }
                Some(parameters) => {
                    let function = self.function(name, &specifiers, &declarator, &parameters);
                    if is_first && self.at(TokenKind::LBrace) {
                        return self.function_body(function, name, &parameters);
                    }
                }
                None => self.object(name, &specifiers, &declarator)?,
            }
            if !self.eat(TokenKind::Comma) {
                return self.semicolon().map(drop);
            }
            is_first = false;
        }
    }

    /// Warns of specifiers that are followed by no declarator and declare no tag.
    pub(super) fn declares_nothing(&mut self, specifiers: &Specifiers) {
        let is_tagged = match (self.check.kind(specifiers.ty.ty), specifiers.spelling) {
            (Type::Error, _) => true,
            (_, Spelling::Typedef(_)) => false,
            (Type::Record(_), _) => !specifiers.is_anonymous,
            (_, spelling) => matches!(spelling, Spelling::Enum(_)),
        };
        if !is_tagged {
            let message = "this declares nothing";
            self.refuse(
                Code::Nonstandard,
                specifiers.span,
                message,
                "add a name, or remove it",
            );
        }
    }

    fn function(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        parameters: &[Parameter],
    ) -> FunctionId {
        if specifiers.storage == Some(sym::STATIC)
            && (specifiers.is_kernel || self.check.scopes.depth() > 0)
        {
            let message = "neither a kernel nor a declaration in a function can be `static`";
            self.refuse(Code::Syntax, name.span, message, "delete `static`");
        }
        let returns = self.check.result_type(declarator.ty, name.span);
        let (is_kernel, attributes) = (specifiers.is_kernel, &declarator.attributes);
        let function = self
            .check
            .declare_function(name, returns, parameters, is_kernel, attributes);
        if declarator.is_invalid {
            self.check.invalidate_function(function);
        }
        function
    }

    fn function_body(
        &mut self,
        function: FunctionId,
        name: Name,
        parameters: &[Parameter],
    ) -> Parsed<()> {
        if self.check.scopes.depth() > 0 {
            self.check.invalidate_function(function);
            // One missing `}` puts every later function here.
            if std::mem::replace(&mut self.has_nested_function, true) {
                return Err(super::Stop);
            }
            let message = "a function cannot be defined within another";
            let help = "move it to program scope, or look for a missing `}` above it";
            return Err(self.refuse(Code::Syntax, name.span, message, help));
        }
        self.check.begin_body(function, name, parameters);
        self.enter()?;
        let (start, base) = (self.token.span, self.statements.len());
        let result = self.block_items();
        self.leave();
        let block = StmtKind::Block(self.statements.split_off(base));
        let body = self.check.statement(block, self.since(start));
        self.check
            .finish_body(result.ok().map(|()| body), self.previous);
        result
    }

    /// A variable or a typedef, with its initialiser.
    fn object(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Parsed<()> {
        let mut declared = Declared {
            ty: declarator.ty,
            attributes: declarator.attributes,
        };
        self.check_object_specifiers(name, specifiers, &mut declared);
        if specifiers.is_typedef {
            self.check.declare_typedef(name, &declared);
            return Ok(());
        }
        let has_value = self.eat(TokenKind::Eq);
        if specifiers.storage == Some(sym::EXTERN) && !has_value {
            self.check.declare_extern(name, &declared);
            return Ok(());
        }
        if declared.ty.ty == ty::SAMPLER {
            let value = if has_value {
                Some(self.assignment()?)
            } else {
                None
            };
            self.check.declare_sampler(name, &declared, value);
            return Ok(());
        }
        let var = self.check.begin_variable(name, &declared, has_value);
        let filler = match has_value
            .then(|| self.initializer(self.check.tree.vars[var].ty))
            .transpose()
        {
            Ok(filler) => filler,
            Err(stop) => {
                self.check.abandon_variable(var);
                return Err(stop);
            }
        };
        let statement = self
            .check
            .finish_variable(var, filler, self.since(name.span));
        self.statements.extend(statement);
        Ok(())
    }

    fn check_object_specifiers(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declared: &mut Declared,
    ) {
        if specifiers.is_kernel || specifiers.is_inline {
            let message = "only a function can be `kernel` or `inline`";
            self.refuse(
                Code::Syntax,
                name.span,
                message,
                "remove the word, or add parameters and a body",
            );
        }
        if declared.attributes.lanes.is_some() && !specifiers.is_typedef {
            let message = "`ext_vector_type` applies only to a typedef";
            self.refuse(
                Code::InvalidAttribute,
                name.span,
                message,
                "use a vector type such as `float4`",
            );
        }
        let (in_function, is_constant) = (
            self.check.scopes.depth() > 0,
            declared.ty.space == Some(Space::Constant),
        );
        let fault = match specifiers.storage {
            Some(_) if specifiers.is_typedef => Some((
                Code::Syntax,
                "a typedef cannot be `static` or `extern`",
                "delete the word",
            )),
            Some(sym::EXTERN) if in_function && self.at(TokenKind::Eq) => Some((
                Code::InvalidInitializer,
                "an `extern` variable cannot be defined in a function",
                "define it at program scope",
            )),
            Some(sym::STATIC) if in_function && is_constant => Some((
                Code::Nonstandard,
                "many compilers refuse `static` in a function",
                "delete it; a `constant` variable lasts all the same",
            )),
            Some(sym::STATIC) if in_function => Some((
                Code::InvalidAddressSpace,
                "a variable in a function cannot be `static`",
                "delete it; nothing keeps its value between calls, and a fixed table can be `constant`",
            )),
            _ => None,
        };
        if let Some((code, message, help)) = fault {
            self.refuse(code, name.span, message, help);
        }
        let is_reported = specifiers.has_linkage && !self.at(TokenKind::Eq) || specifiers.is_kernel;
        if is_reported {
            declared.ty.ty = ty::ERROR;
        }
    }

    pub(super) fn static_assertion(&mut self) -> Parsed<()> {
        self.advance();
        self.expect(TokenKind::LParen)?;
        let condition = self.assignment()?;
        let text = match self.eat(TokenKind::Comma) {
            true if self.at(TokenKind::String) => self.string_bytes(),
            true => return Err(self.expected("a string")),
            false => None,
        };
        self.expect(TokenKind::RParen)?;
        self.check.static_assertion(condition, text);
        self.semicolon().map(drop)
    }
}
