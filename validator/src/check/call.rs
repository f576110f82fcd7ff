//! Calls of the program's functions and of built-ins.

use smallvec::SmallVec;

use super::constant::Known;
use super::convert::Purpose;
use super::{Checker, Meaning, Name, ty};
use crate::builtins::{
    self, Argument, Builtin, Conversion, Floats, Function, Mismatch, MismatchKind, Origin,
    Signature, Unavailable,
};
use crate::hir::{ExprId, ExprKind, FunctionId, Scalar, Span, Type, TypeId};
use crate::profile::Construct;
use crate::{Code, Extension};

impl Checker<'_> {
    /// `name(arguments)`; `span` is the whole call.
    pub fn call(&mut self, name: Name, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        for argument in &mut arguments {
            *argument = self.value(*argument);
        }
        match self
            .scopes
            .lookup(name.symbol)
            .map(|binding| binding.meaning)
        {
            Some(Meaning::Function(own)) => {
                let builtin = self.functions[own.index()].overloads;
                match builtin.filter(|builtin| self.prefers_builtin(own, builtin, &arguments)) {
                    Some(builtin) => self.call_builtin(builtin, name, arguments, span),
                    None => self.call_function(own, name, arguments, span),
                }
            }
            None => match builtins::lookup(self.names.text(name.symbol), self.profile) {
                Some(Builtin::Printf) => self.call_printf(arguments, span),
                Some(Builtin::Copy(function)) => self.call_copy(function, name, arguments, span),
                Some(Builtin::Function(function)) => {
                    self.call_builtin(function, name, arguments, span)
                }
                Some(Builtin::Conversion(conversion)) => {
                    self.call_conversion(conversion, name, &arguments, span)
                }
                Some(Builtin::Unavailable(unavailable)) => {
                    self.unavailable(unavailable, self.names.text(name.symbol), name.span);
                    self.poison(span)
                }
                None if self
                    .forbid(Construct::Function(self.names.text(name.symbol)), name.span)
                    .is_some() =>
                {
                    self.poison(span)
                }
                None => self.unknown_function(name, span),
            },
            Some(_) => {
                let callee = self.identifier(name.symbol, name.span);
                self.not_callable(callee, span)
            }
        }
    }

    /// Reports a call of anything but a function's name.
    #[cold]
    pub fn not_callable(&mut self, callee: ExprId, span: Span) -> ExprId {
        if !self.is_poison(callee) {
            let found = self.spelt(self.type_of(callee));
            let hides_builtin = match self.tree.exprs[callee].kind {
                ExprKind::Var(var) => self.tree.vars[var]
                    .name
                    .as_deref()
                    .and_then(|name| builtins::lookup(name, self.profile)),
                _ => None,
            };
            let help = match hides_builtin {
                Some(_) => "this variable hides the built-in function; rename it",
                None => "look for a missing operator before the `(`",
            };
            let message = format!("this is {found}, not a function");
            self.report(Code::InvalidOperands, self.span(callee), message)
                .help(help);
        }
        self.poison(span)
    }

    #[cold]
    fn unknown_function(&mut self, name: Name, span: Span) -> ExprId {
        if self.is_type_name(name.symbol) {
            return self.identifier(name.symbol, name.span);
        }
        if self.is_new_unknown(name.symbol) {
            let similar = self
                .similar(name.symbol, |meaning| {
                    matches!(meaning, Meaning::Function(_))
                })
                .or_else(|| builtins::suggest(self.names.text(name.symbol)));
            let help = match similar {
                Some(similar) => format!("did you mean `{similar}`?"),
                None => "define the function, or write its prototype, above its first call".into(),
            };
            let message = format!("no function {} is declared", self.quoted(name.symbol));
            self.report(Code::Undeclared, name.span, message).help(help);
        }
        self.poison(span)
    }

    #[cold]
    pub(super) fn unavailable(&mut self, function: Unavailable, name: &str, span: Span) {
        let (code, message) = match function.origin {
            Origin::Version(version) => (
                Code::LaterVersion,
                self.profile.too_new(&format!("`{name}`"), version),
            ),
            Origin::Extension(extension) => (
                Code::UnavailableFunction,
                format!(
                    "`{name}` belongs to {extension}, which {} does not offer",
                    if self.profile.declares_1_2() {
                        "this toolchain"
                    } else {
                        "WebCL"
                    }
                ),
            ),
            Origin::CLibrary => (
                Code::UnavailableFunction,
                format!("`{name}` belongs to the C library, which OpenCL C does not have"),
            ),
        };
        self.report(code, span, message).help(function.help);
    }

    /// A function named like a built-in is one more overload of it. It is the one called, unless the
    /// built-in fits the arguments exactly and it does not, or it cannot take them at all.
    fn prefers_builtin(
        &mut self,
        own: FunctionId,
        builtin: &Function,
        arguments: &[ExprId],
    ) -> bool {
        let given: SmallVec<[TypeId; 4]> = arguments.iter().map(|&a| self.type_of(a)).collect();
        let params = &self.tree.functions[own].params;
        if params.len() != given.len() {
            return !given.contains(&ty::ERROR) && self.resolve(builtin, arguments).is_ok();
        }
        let wanted = params.iter().map(|param| self.tree.vars[param.var].ty);
        if given.contains(&ty::ERROR) || wanted.clone().eq(given.iter().copied()) {
            return false;
        }
        let can_take =
            wanted
                .zip(&given)
                .all(|(to, &from)| match (self.kind(from), self.kind(to)) {
                    (Type::Scalar(_), Type::Scalar(_) | Type::Vector(..)) => true,
                    (Type::Pointer { space: a, .. }, Type::Pointer { space: b, .. }) => a == b,
                    _ => from == to,
                });
        let signature = self.resolve(builtin, arguments);
        signature.is_ok_and(|signature| !can_take || signature.params[..] == given[..])
    }

    fn call_function(
        &mut self,
        callee: FunctionId,
        name: Name,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let function = &self.tree.functions[callee];
        let (returns, wanted, declared) = (function.returns, function.params.len(), function.span);
        if self.functions[callee.index()].is_invalid {
            return self.poison(span);
        }
        if arguments.len() != wanted {
            let message = self.arity_message(name, wanted, arguments.len());
            self.report(Code::ArgumentCount, span, message)
                .label(declared, "declared here");
            return self.poison(span);
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let param = self.tree.functions[callee].params[index].var;
            *argument = self.coerce(*argument, self.tree.vars[param].ty, Purpose::Argument);
        }
        if let Type::Record(_) = self.kind(returns) {
            let Some(layout) = self.layout(returns, span, "the result of a call") else {
                return self.poison(span);
            };
            self.use_private_memory(layout.size);
        }
        if let (Some(caller), false) = (self.function, self.is_unevaluated) {
            self.functions[caller.index()]
                .calls
                .push((callee, name.span));
        }
        self.add(ExprKind::Call(callee, arguments), returns, span, Known::No)
    }

    pub(super) fn arity_message(&self, name: Name, wanted: usize, given: usize) -> String {
        let (name, plural) = (self.quoted(name.symbol), if wanted == 1 { "" } else { "s" });
        format!("{name} takes {wanted} argument{plural}, and this call has {given}")
    }

    fn resolve(
        &mut self,
        function: &Function,
        arguments: &[ExprId],
    ) -> Result<Signature, Mismatch> {
        let describe = |&value| Argument {
            ty: self.without_wrapper(self.type_of(value)),
            is_null: self.is_null(value),
        };
        let arguments: SmallVec<[Argument; 4]> = arguments.iter().map(describe).collect();
        let floats = Floats {
            half: self.is_usable(Scalar::Half),
            double: self.is_usable(Scalar::Double),
        };
        function.resolve(&arguments, floats, &mut self.tree.types)
    }

    fn call_builtin(
        &mut self,
        function: &'static Function,
        name: Name,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        // An argument whose extension is missing has been reported where it got its type.
        let is_reported = |&argument: &ExprId| match self.shape(self.type_of(argument)) {
            Some((element, _)) => !self.is_usable(element) && self.sink.has_errors(),
            None => self.is_poison(argument),
        };
        if arguments.iter().any(is_reported) {
            return self.poison(span);
        }
        match self.resolve(function, &arguments) {
            Ok(signature) => {
                for (argument, &param) in arguments.iter_mut().zip(&signature.params) {
                    *argument = self.coerce(*argument, param, Purpose::Argument);
                }
                if self.profile.declares_1_2()
                    && function.name().starts_with("atom_")
                    && [ty::LONG, ty::ULONG].contains(&signature.returns)
                {
                    let extension = match function.name() {
                        "atom_min" | "atom_max" | "atom_and" | "atom_or" | "atom_xor" => {
                            Extension::Int64ExtendedAtomics
                        }
                        _ => Extension::Int64BaseAtomics,
                    };
                    self.require_extension(extension, name.span);
                }
                let kind = ExprKind::Builtin(function.name(), arguments);
                self.add(kind, signature.returns, span, Known::No)
            }
            Err(mismatch) => {
                self.no_overload(mismatch, name, &arguments, span);
                self.poison(span)
            }
        }
    }

    #[cold]
    fn no_overload(
        &mut self,
        mut mismatch: Mismatch,
        name: Name,
        arguments: &[ExprId],
        span: Span,
    ) {
        let quoted = self.quoted(name.symbol);
        let given = || {
            let types = arguments.iter().map(|&a| self.spell(self.type_of(a)));
            format!("`({})`", types.take(8).collect::<Vec<_>>().join(", "))
        };
        let (code, message) = match mismatch.kind {
            MismatchKind::Needs(scalar) => return self.require(scalar, span),
            MismatchKind::Arity(wanted) => (
                Code::ArgumentCount,
                self.arity_message(name, wanted, arguments.len()),
            ),
            MismatchKind::NoMatch => (
                Code::NoOverload,
                format!("no overload of {quoted} takes {}", given()),
            ),
            MismatchKind::Ambiguous => (
                Code::NoOverload,
                format!("several overloads of {quoted} fit {} equally well", given()),
            ),
            MismatchKind::SamplerlessRead => {
                let Some(refusal) = self.profile.refusal(Construct::SamplerlessRead(&quoted))
                else {
                    unreachable!("a profile that has such reads has overloads for them");
                };
                mismatch.help = Some(refusal.help.into());
                (refusal.code, refusal.message)
            }
        };
        let report = self.report(code, span, message).maybe_help(mismatch.help);
        let notes = mismatch
            .near
            .iter()
            .map(|near| format!("there is `{near}`"));
        notes.fold(report, |report, note| report.note(note));
    }

    fn call_conversion(
        &mut self,
        conversion: Conversion,
        name: Name,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        self.require(conversion.element(), name.span);
        let operand = match *arguments {
            [operand] if self.is_poison(operand) => return self.poison(span),
            [operand] => operand,
            _ => {
                let message = self.arity_message(name, 1, arguments.len());
                self.report(Code::ArgumentCount, span, message);
                return self.poison(span);
            }
        };
        let operand = match conversion.operand(self.kind(self.type_of(operand))) {
            Ok(from) => {
                let from = self.tree.types.intern(from);
                self.convert(operand, from)
            }
            Err(bad) => {
                self.report(Code::NoOverload, span, bad.message)
                    .maybe_help(bad.help);
                return self.poison(span);
            }
        };
        let kind = match conversion.reinterprets {
            true => ExprKind::Reinterpret(operand),
            false => ExprKind::ConvertBuiltin {
                operand,
                saturate: conversion.saturate,
                rounding: conversion.rounding,
            },
        };
        let ty = self.tree.types.intern(conversion.target());
        self.add(kind, ty, span, Known::No)
    }
}
