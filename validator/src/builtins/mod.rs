//! The built-in functions of WebCL C, and the choice among their overloads.
//!
//! Everything here is constant data, so the first validation costs no more than any other. This
//! module reports nothing itself: it tells the type checker what a name is and which overload a
//! call means, and the checker converts the arguments as for any prototype.

mod conversion;
mod form;
mod resolve;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod unavailable;

pub(crate) use conversion::Conversion;
pub(crate) use resolve::{Argument, Floats, Mismatch, MismatchKind, Signature};
pub use spelling::closest;
pub(crate) use spelling::suggest;
pub(crate) use unavailable::{Origin, Unavailable};

use form::Form;

/// What an identifier that the program does not declare stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    /// A function of the table.
    Function(&'static Function),
    /// `convert_float4_rte`, `as_uint` and the like.
    Conversion(Conversion),
    /// A function that some OpenCL C has and WebCL has not.
    Unavailable(Unavailable),
}

/// A built-in function with all its overloads.
#[derive(Debug)]
pub(crate) struct Function {
    name: &'static str,
    forms: &'static [Form],
}

impl Function {
    /// The name for the typed program. It is the author's, but for the scalar `vloada_half` and
    /// `vstorea_half`, which not every driver declares and which mean the same without the `a`.
    pub(crate) fn name(&self) -> &'static str {
        match self.name {
            "vloada_half" => "vload_half",
            "vstorea_half" => "vstore_half",
            "vstorea_half_rte" => "vstore_half_rte",
            "vstorea_half_rtz" => "vstore_half_rtz",
            "vstorea_half_rtp" => "vstore_half_rtp",
            "vstorea_half_rtn" => "vstore_half_rtn",
            name => name,
        }
    }
}

/// Looks a name up among the built-ins.
pub(crate) fn lookup(name: &str) -> Option<Builtin> {
    table::find(name)
        .map(Builtin::Function)
        .or_else(|| Conversion::parse(name).ok().map(Builtin::Conversion))
        .or_else(|| unavailable::find(name).map(Builtin::Unavailable))
}

/// Every overload of every function, spelt like `float4 vload4(ulong, const global float *)`.
/// Tests hold this against a compiler's declarations.
pub fn declarations() -> Vec<String> {
    let spell = |function: &'static Function| {
        let overloads = function.forms.iter().flat_map(Form::overloads);
        overloads.map(|overload| overload.spell(function.name))
    };
    table::FUNCTIONS.iter().flat_map(spell).collect()
}
