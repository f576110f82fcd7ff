//! `async_work_group_copy` and its kin, whose two pointers are in different address spaces.
//!
//! An `event_t` is a pointer to a struct without members: it can be kept and passed on, starts as `0`,
//! and has no arithmetic. A copy is done by the time that the group waits, so it is always null.

use super::constant::Known;
use super::convert::Purpose;
use super::{Checker, Name, ty};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Qualifiers, Scalar, Space, Span, Type, TypeId};

impl Checker<'_> {
    pub(super) fn event_type(&mut self) -> TypeId {
        if let Some(known) = self.event {
            return known;
        }
        let record = self.new_record(None, false);
        let record = self.record_type(record);
        let event = self.pointer(record, Space::Private, Qualifiers::default());
        *self.event.insert(event)
    }

    /// `function` is one of the three names.
    pub(super) fn call_copy(
        &mut self,
        function: &'static str,
        name: Name,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let event = self.event_type();
        let (returns, mut params) = match function {
            "wait_group_events" => (
                ty::VOID,
                vec![
                    ty::INT,
                    self.pointer(event, Space::Private, Qualifiers::default()),
                ],
            ),
            "async_work_group_copy" => (event, vec![ty::VOID, ty::VOID, ty::ULONG, event]),
            _ => (event, vec![ty::VOID, ty::VOID, ty::ULONG, ty::ULONG, event]),
        };
        if arguments.iter().any(|&argument| self.is_poison(argument)) {
            return self.poison(span);
        } else if arguments.len() != params.len() {
            let message = self.arity_message(name, params.len(), arguments.len());
            self.report(Code::ArgumentCount, span, message);
            return self.poison(span);
        }
        if returns == event {
            let given = [0, 1].map(|index| self.type_of(arguments[index]));
            let Some(pointers) = self.copied_pointers(given) else {
                let [to, from] = given.map(|ty| self.spelt(ty));
                self.report(
                    Code::NoOverload,
                    span,
                    format!("no overload of `{function}` copies to {to} from {from}"),
                )
                .help(
                    "it copies scalars or vectors of one type, between `global` and `local` memory",
                );
                return self.poison(span);
            };
            params[..2].copy_from_slice(&pointers);
        }
        for (argument, param) in arguments.iter_mut().zip(params) {
            *argument = self.coerce(*argument, param, Purpose::Argument);
        }
        self.add(
            ExprKind::Builtin(function, arguments),
            returns,
            span,
            Known::No,
        )
    }

    /// The types of the destination and the source, if a copy can be between these.
    fn copied_pointers(&mut self, given: [TypeId; 2]) -> Option<[TypeId; 2]> {
        let [
            Type::Pointer {
                pointee: to, space, ..
            },
            Type::Pointer {
                pointee: from,
                space: other,
                ..
            },
        ] = given.map(|ty| self.kind(ty))
        else {
            return None;
        };
        let [to, from] = [to, from].map(|ty| self.unwrapped(ty));
        let element = if to == ty::VOID { from } else { to };
        let (scalar, _) = self.shape(element)?;
        let fits = matches!(
            (space, other),
            (Space::Global, Space::Local) | (Space::Local, Space::Global)
        ) && (from == element || from == ty::VOID)
            && scalar != Scalar::Bool
            && self.is_usable(scalar);
        let read_only = Qualifiers {
            is_const: true,
            ..Qualifiers::default()
        };
        fits.then(|| {
            [
                self.pointer(element, space, Qualifiers::default()),
                self.pointer(element, other, read_only),
            ]
        })
    }
}
