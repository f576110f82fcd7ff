//! What each identifier means, block by block. A look-up is two indexings.

use super::{Checker, Name, Qualified};
use crate::Code;
use crate::hir::{FunctionId, RecordId, Sampler, Scalar, Span, TypeId, VarId};
use crate::token::Symbol;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Variable(VarId),
    Function(FunctionId),
    Typedef(Qualified),
    Enumerator(u64, Scalar),
    /// A sampler variable with a constant value.
    Sampler(Sampler),
    /// Something whose declaration has been reported.
    Invalid,
    RecordTag(RecordId),
    EnumTag(TypeId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub meaning: Meaning,
    pub span: Span,
    name: Symbol,
    /// The binding that this one hides.
    hidden: u32,
}

impl Binding {
    /// Its place in [`Scopes::visible`]. Tags have a name space of their own.
    fn slot(&self) -> usize {
        let is_tag = matches!(self.meaning, Meaning::RecordTag(_) | Meaning::EnumTag(_));
        slot(self.name, is_tag)
    }
}

const NONE: u32 = u32::MAX;

#[inline]
fn slot(name: Symbol, is_tag: bool) -> usize {
    name.index() * 2 + usize::from(is_tag)
}

pub(crate) struct Scopes {
    /// Outermost first.
    bindings: Vec<Binding>,
    /// The innermost binding of each name and tag.
    visible: Vec<u32>,
    /// Where each open block's bindings start.
    starts: Vec<usize>,
}

impl Scopes {
    pub(super) fn new(names: usize) -> Self {
        Self {
            bindings: Vec::new(),
            visible: vec![NONE; names * 2],
            starts: Vec::new(),
        }
    }

    /// The number of open blocks: none at program scope, and one in a function's outermost block.
    #[inline]
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn open(&mut self) {
        self.starts.push(self.bindings.len());
    }

    #[inline]
    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or(self.bindings.len());
        for binding in self.bindings.drain(start..).rev() {
            self.visible[binding.slot()] = binding.hidden;
        }
    }

    /// Forgets all of program scope but the tags of structs and unions.
    pub(super) fn keep_only_records(&mut self) {
        let bindings = std::mem::take(&mut self.bindings);
        for binding in &bindings {
            self.visible[binding.slot()] = NONE;
        }
        for Binding {
            meaning,
            span,
            name: symbol,
            ..
        } in bindings
        {
            if let Meaning::RecordTag(_) = meaning {
                self.bind(Name { symbol, span }, meaning);
            }
        }
    }

    /// Closes the blocks that a syntax error left open.
    pub fn close_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.close();
        }
    }

    #[inline]
    pub fn lookup(&self, name: Symbol) -> Option<&Binding> {
        self.bindings.get(self.visible[slot(name, false)] as usize)
    }

    pub(super) fn lookup_tag(&self, name: Symbol) -> Option<&Binding> {
        self.bindings.get(self.visible[slot(name, true)] as usize)
    }

    /// The binding of a name or tag in the innermost block.
    #[inline]
    pub(super) fn here(&self, name: Symbol, is_tag: bool) -> Option<Binding> {
        let index = self.visible[slot(name, is_tag)] as usize;
        let start = self.starts.last().copied().unwrap_or(0);
        self.bindings.get(index).filter(|_| index >= start).copied()
    }

    #[inline]
    pub(super) fn bind(&mut self, name: Name, meaning: Meaning) {
        let mut binding = Binding {
            meaning,
            span: name.span,
            name: name.symbol,
            hidden: NONE,
        };
        let visible = &mut self.visible[binding.slot()];
        binding.hidden = std::mem::replace(visible, self.bindings.len() as u32);
        self.bindings.push(binding);
    }

    /// The most recent bindings, few enough that suggesting among them is cheap.
    pub(super) fn nearby(&self) -> impl Iterator<Item = (Symbol, Meaning)> {
        let recent = self.bindings.iter().rev().take(2000);
        recent.map(|binding| (binding.name, binding.meaning))
    }
}

impl Checker<'_> {
    /// Binds a name that must be new in its block.
    #[inline]
    pub(super) fn bind(&mut self, name: Name, meaning: Meaning) {
        if let Some(earlier) = self.scopes.here(name.symbol, false) {
            self.redefinition(name, earlier.span);
        }
        self.scopes.bind(name, meaning);
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: Name, earlier: Span) {
        let message = format!("{} is defined twice", self.quoted(name.symbol));
        self.report(Code::Redefinition, name.span, message)
            .label(earlier, "first defined here")
            .help("rename or remove one of them");
    }
}
