//! Identifiers in expressions, and what to say about those that mean nothing.

use super::constant::Known;
use super::node::Place;
use super::{Checker, Meaning, ty};
use crate::Code;
use crate::builtins::{self, Builtin};
use crate::hir::{ExprId, ExprKind, Space, Span, Storage, VarId};
use crate::profile::Construct;
use crate::token::Symbol;

/// Types of other dialects, and OpenCL C's names for them.
const FOREIGN_TYPES: &[(&str, &str)] = &[
    ("int8_t", "char"),
    ("uint8_t", "uchar"),
    ("int16_t", "short"),
    ("uint16_t", "ushort"),
    ("int32_t", "int"),
    ("uint32_t", "uint"),
    ("int64_t", "long"),
    ("uint64_t", "ulong"),
    ("vec2", "float2"),
    ("vec3", "float3"),
    ("vec4", "float4"),
    ("ivec2", "int2"),
    ("ivec3", "int3"),
    ("ivec4", "int4"),
    ("__global__", "kernel"),
    ("__shared__", "local"),
    ("__constant__", "constant"),
];

impl Checker<'_> {
    /// An identifier that is not being called.
    #[inline]
    pub fn identifier(&mut self, name: Symbol, span: Span) -> ExprId {
        match self.scopes.lookup(name).map(|binding| binding.meaning) {
            Some(Meaning::Variable(var)) => self.variable(var, span),
            Some(Meaning::Enumerator(value, scalar)) => self.int(value, scalar, span),
            Some(Meaning::Sampler(sampler)) => {
                self.add(ExprKind::Sampler(sampler), ty::SAMPLER, span, Known::No)
            }
            meaning => {
                self.not_a_value(name, meaning, span);
                self.poison(span)
            }
        }
    }

    #[inline]
    pub(super) fn variable(&mut self, id: VarId, span: Span) -> ExprId {
        let var = &self.tree.vars[id];
        let (space, known) = match var.storage {
            Storage::Private => (Space::Private, Known::No),
            Storage::Local => (Space::Local, Known::No),
            Storage::Constant(_) => (Space::Constant, Known::Address(id, 0)),
        };
        let place = Place::new(space, var.qualifiers);
        self.add_node(ExprKind::Var(id), var.ty, span, known, Some(place))
    }

    #[cold]
    fn not_a_value(&mut self, name: Symbol, meaning: Option<Meaning>, span: Span) {
        let is_function = match meaning {
            Some(Meaning::Invalid) => return,
            Some(meaning) => matches!(meaning, Meaning::Function(_)),
            None => matches!(
                builtins::lookup(self.names.text(name), self.profile),
                Some(
                    Builtin::Function(_)
                        | Builtin::Conversion(_)
                        | Builtin::Printf
                        | Builtin::Copy(_)
                )
            ),
        };
        let quoted = self.quoted(name);
        if self.is_type_name(name) {
            let text = self.names.text(name);
            self.report(
                Code::Syntax,
                span,
                format!("expected a value, found the type {quoted}"),
            )
            .help(format!(
                "a cast or a vector literal is written `({text})(...)`"
            ));
        } else if is_function {
            let message = format!("{quoted} is a function, and can only be called");
            self.report(Code::FunctionPointer, span, message)
                .note("OpenCL C has no function pointers")
                .help("call it; to choose among functions, pass an `enum` and `switch` on it");
        } else if self.is_new_unknown(name) {
            let is_value = |meaning| {
                matches!(
                    meaning,
                    Meaning::Variable(_) | Meaning::Enumerator(..) | Meaning::Sampler(_)
                )
            };
            let text = self.names.text(name);
            let help = match self.similar(name, is_value) {
                Some(similar) => format!("did you mean `{similar}`?"),
                None if text.bytes().any(|byte| byte.is_ascii_lowercase()) => {
                    "declare it before it is used".into()
                }
                None => format!("if the host defines it, pass `-D {text}=...`"),
            };
            self.report(Code::Undeclared, span, format!("{quoted} is not declared"))
                .help(help);
        }
    }

    /// Notes a name in text that could not be read. That text may have declared it, so it is not
    /// reported later as unknown.
    pub fn skip_name(&mut self, name: Symbol) {
        self.unknown.insert(name);
    }

    /// Whether this is the first time that `name` turns out to mean nothing.
    pub(super) fn is_new_unknown(&mut self, name: Symbol) -> bool {
        !self.has_given_up() && self.unknown.insert(name)
    }

    /// A declared name that `name` may be a slip for.
    pub(super) fn similar(&self, name: Symbol, fits: impl Fn(Meaning) -> bool) -> Option<String> {
        let nearby = self.scopes.nearby().filter(|&(_, meaning)| fits(meaning));
        let candidates = nearby.map(|(name, _)| self.names.text(name));
        builtins::closest(self.names.text(name), candidates).map(String::from)
    }

    /// Reports a name that stands where a type must.
    #[cold]
    pub(super) fn unknown_type(&mut self, name: Symbol, span: Span) {
        if !self.is_new_unknown(name)
            || self
                .forbid(Construct::Type(self.names.text(name)), span)
                .is_some()
        {
            return;
        }
        let (text, quoted) = (self.names.text(name), self.quoted(name));
        let (code, message, help) = match later_version(text) {
            Some((version, help)) => (
                Code::LaterVersion,
                self.profile.too_new(&quoted, version),
                help.into(),
            ),
            _ => (
                Code::Undeclared,
                format!("{quoted} is not a type"),
                self.type_help(name),
            ),
        };
        self.report(code, span, message).help(help);
    }

    fn type_help(&self, name: Symbol) -> String {
        let text = self.names.text(name);
        let is_builtin = |text: &str| {
            let name = self.names.get(text);
            name.is_some_and(|name| name.is_keyword() || self.is_type_name(name))
        };
        let foreign = FOREIGN_TYPES.iter().find(|(foreign, _)| *foreign == text);
        let host = || text.strip_prefix("cl_").filter(|rest| is_builtin(rest));
        if let Some(native) = foreign.map(|(_, native)| *native).or_else(host) {
            return format!("in OpenCL C it is `{native}`");
        }
        match self.scopes.lookup_tag(name).map(|binding| binding.meaning) {
            Some(Meaning::RecordTag(record)) => {
                return format!("write `{}`, or add a typedef", self.spell_record(record));
            }
            Some(_) => return format!("write `enum {text}`, or add a typedef"),
            None => {}
        }
        let known = (0..self.names.len()).map(Symbol::from_index);
        let known = known.take_while(|&name| name < Symbol::of_predefined(0));
        let known = known
            .map(|name| self.names.text(name))
            .filter(|text| is_builtin(text));
        let similar = self
            .similar(name, |meaning| matches!(meaning, Meaning::Typedef(_)))
            .or_else(|| builtins::closest(text, known).map(String::from));
        match similar {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => "declare it with `typedef` before it is used".into(),
        }
    }
}

/// The version of OpenCL that added a type, and what to use instead.
fn later_version(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "image2d_depth_t" | "image2d_array_depth_t" => ("2.0", "use an `image2d_t`"),
        "atomic_int" | "atomic_uint" | "atomic_long" | "atomic_ulong" | "atomic_float"
        | "atomic_flag" => ("2.0", "use a `volatile int` with `atomic_add` and its kin"),
        "pipe" | "reserve_id_t" => ("2.0", "pass the data in a buffer"),
        "queue_t" | "ndrange_t" | "clk_event_t" => ("2.0", "launch kernels from the host"),
        "generic" => (
            "2.0",
            "name the address space: `global`, `local` or `private`",
        ),
        _ => return None,
    })
}
